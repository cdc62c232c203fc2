"""`pytest --nbval`, run for real. These are also the contract with nbval's internals."""

import re
import shutil
import xml.etree.ElementTree as ET

import pytest

from lessons.annalyn.exercises import AND_FOR_OR
from tests.grading.downloads import RIGHT, SETUP, fill, notebook, solved
from tests.support import LESSONS, NOTEBOOKS, answers, run_module

WRONG = "def can_spy(k, a, p): return k and a and p"


def pytest_nbval(folder, *arguments):
    run = run_module("pytest", "--nbval", "-p", "no:cacheprovider", *arguments, cwd=folder)
    run.scores = {file: score for score, file in re.findall(r"Score: (.*?)  (.*)", run.stdout)}
    return run


def test_a_solved_notebook_passes_with_one_test_for_each_exercise(tmp_path):
    fill(tmp_path, {"mine [1].ipynb": solved("print(id(1))")})
    run = pytest_nbval(tmp_path, "mine [1].ipynb", "--junitxml=results.xml")
    names = [case.get("name") for case in ET.parse(tmp_path / "results.xml").iter("testcase")]
    assert (run.returncode, run.scores) == (0, {"mine [1].ipynb": "5/5 annalyn"})
    assert names == [re.match(r"def (\w+)", answer)[1] for answer in RIGHT]


def test_blank_and_wrong_hand_ins_fail_and_other_notebooks_are_left_to_nbval(tmp_path):
    shutil.copy(NOTEBOOKS / "01_annalyn.ipynb", tmp_path / "blank.ipynb")
    fill(
        tmp_path,
        {
            "unchecked.ipynb": solved(instead=[f"# NBVAL_SKIP\n{WRONG}"]),
            "two.ipynb": notebook(SETUP, *RIGHT, *answers("sorry")[:2]),
            "other.ipynb": notebook("x = 1", "x += 1", "assert x == 2"),
        },
    )
    run = pytest_nbval(tmp_path, "-n2", "-rA")
    assert run.returncode == 1
    assert run.scores == {
        "blank.ipynb": "0/5 annalyn",
        "unchecked.ipynb": "4/5 annalyn",
        "two.ipynb": "2/4 sorry",
    }
    assert "Score: 5/5 annalyn  two.ipynb" in run.stdout
    assert "PASSED other.ipynb::Cell 2" in run.stdout
    assert str(AND_FOR_OR) in run.stdout


def test_a_listed_handout_is_recognised_by_a_roundabout_path(tmp_path):
    files = {
        "elsewhere/pytest.ini": b"",
        "course/pyproject.toml": b'[tool.lessons]\nhandouts = ["h.ipynb"]',
        "course/h.ipynb": notebook(SETUP, *(each.starter for each in LESSONS["annalyn"].exercises)),
        "course/solutions/.keep": b"",
    }
    roundabout = fill(tmp_path, files) / "course/solutions/../h.ipynb"
    run = pytest_nbval(tmp_path / "elsewhere", "-c", "pytest.ini", roundabout)
    assert run.returncode == 0
    assert "6 passed, 5 skipped" in run.stdout
    assert list(run.scores.values()) == ["0/5 annalyn"]


def test_listed_notebooks_are_both_run_by_nbval_and_graded(tmp_path):
    stale = solved("print(1)").replace(b'"execution_count": null', b'"execution_count": 1')
    listing = b'[tool.lessons]\nhandouts = ["h*.ipynb"]\nsolutions = ["s.ipynb"]'
    begun = notebook(SETUP, RIGHT[0])
    fill(
        tmp_path,
        {"pyproject.toml": listing, "s.ipynb": stale, "h1.ipynb": stale, "h2.ipynb": begun},
    )
    failed = re.findall(r"FAILED (\S+)::(Cell \d|\w+)", pytest_nbval(tmp_path, "-rf").stdout)
    assert [file for file, _test in failed] == ["h2.ipynb"] * 4 + ["s.ipynb"]
    assert failed[-1][1] == "Cell 1"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing", "--gradebook=g.csv"], "no file or folder"),
        ([".", "--gradebook=g.csv", "--junitxml=a.ipynb"], "would overwrite"),
    ],
)
def test_bad_options_are_refused_before_grading(tmp_path, arguments, words):
    run = pytest_nbval(fill(tmp_path, {"a.ipynb": solved()}), *arguments)
    assert (run.returncode, words in run.stderr) == (4, True)
    assert (tmp_path / "a.ipynb").read_bytes() == solved()


def test_a_gradebook_is_replaced_only_by_a_complete_one(tmp_path):
    fill(tmp_path, {"in/a.ipynb": solved(), "in/conftest.py": b"1 / 0", "g.csv": b"old"})
    run = pytest_nbval(tmp_path, "in", "--gradebook", "g.csv", "-k", "can_spy")
    assert "nothing was written" in run.stdout
    assert (tmp_path / "g.csv").read_bytes() == b"old"


def test_another_project_may_have_options_of_the_same_names(tmp_path):
    own = (
        "def pytest_addoption(parser):\n    parser.addoption('--json'), parser.addoption('--only')"
    )
    fill(tmp_path, {"conftest.py": own.encode(), "test_it.py": b"def test_it(): pass"})
    assert run_module("pytest", "--json=a", "--only=b", cwd=tmp_path).returncode == 0
