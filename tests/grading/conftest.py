from types import SimpleNamespace

import pytest

from lessons_teacher import cli
from lessons_teacher.grading.grade import grade_one
from lessons_teacher.grading.intake.handins import HandIn, gather
from lessons_teacher.grading.intake.notebooks import is_untouched
from lessons_teacher.grading.runner.supervisor import Runner
from tests.grading.downloads import fill, read_zip, zipped
from tests.support import LESSONS


@pytest.fixture(params=["folder", "zip"])
def read(request, tmp_path):
    def read(files):
        if request.param == "zip":
            return read_zip(tmp_path, zipped(files))
        return gather([fill(tmp_path / "handins", files)], LESSONS)

    return read


@pytest.fixture
def grade_zip(tmp_path, monkeypatch, capsys):
    """Run `lessons grade` on a zip of these files, with the roster saved as r.csv."""
    monkeypatch.chdir(tmp_path)

    def grade_zip(download, options, roster=b"Ann"):
        fill(tmp_path, {"in.zip": zipped(download), "r.csv": roster})
        status = cli.main(["grade", "in.zip", *options.split()])
        return SimpleNamespace(status=status, said="".join(capsys.readouterr()))

    return grade_zip


@pytest.fixture(scope="module")
def runner():
    with Runner() as runner:
        yield runner


@pytest.fixture
def grade_of(runner):
    def grade_of(*cells, lesson="annalyn", text_cells=()):
        handin = HandIn("a.ipynb", list(enumerate(cells, 1)), [lesson], list(text_cells))
        handin.is_untouched = is_untouched(handin.cells, [LESSONS[lesson]])
        [grade] = grade_one(handin, LESSONS, runner)
        assert grade.cause == ""
        return grade

    return grade_of


@pytest.fixture
def grade(grade_of):
    """The exercises that lost their point, and the notes."""

    def grade(*cells, **options):
        graded = grade_of(*cells, **options)
        lost = {name: mark.status for name, mark in graded.marks.items() if mark.status != "pass"}
        return lost, "\n".join(map(str, graded.notes))

    return grade
