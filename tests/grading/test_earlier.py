"""No command destroys a file: what is not as we left it moves to earlier/."""

from pathlib import Path

import pytest

from tests.grading.downloads import fill, read_gradebook, solved
from tests.grading.platforms.samples import WRONG


@pytest.fixture(autouse=True)
def the_class(lessons):
    fill(Path(), {"in/Ann.ipynb": solved(), "in/Bo.ipynb": WRONG, "late/Cy.ipynb": solved()})


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("grade in", "grades.csv"),
        ("grade in --json g.json", "g.json"),
        ("grade in --reports out", "out/Ann.html"),
        ("term hw.csv", "term.csv"),
    ],
)
def test_a_teachers_own_file_and_their_edits_are_kept(lessons, command, file):
    lessons("grade in --gradebook hw.csv")
    path, earlier = Path(file), Path(file).parent / "earlier" / Path(file).name
    fill(Path(), {file: b"my own notes"})
    assert str(earlier) in lessons(command)[1]
    path.write_bytes(edited := path.read_bytes() + b",see me")
    assert lessons(command)[0] == 0
    assert [each.read_bytes() for each in sorted(earlier.parent.iterdir())] == [
        edited,
        b"my own notes",
    ]


def test_what_is_as_we_left_it_is_just_replaced(lessons):
    lessons("grade in --reports out")
    fill(Path(), {"in/Bo.ipynb": solved(), "in/Di.ipynb": solved()})
    assert "earlier" not in lessons("grade in --reports out")[1].replace(Path.cwd().name, "")
    assert not list(Path().rglob("earlier"))


@pytest.mark.parametrize("second", ["grade late", "grade in --only can_spy"])
def test_a_gradebook_that_would_lose_results_is_kept(lessons, second):
    lessons("grade in")
    whole_class = Path("grades.csv").read_bytes()
    assert "had results that this run does not" in lessons(second)[1]
    assert Path("earlier/grades.csv").read_bytes() == whole_class


def test_earlier_is_no_student(lessons, monkeypatch):
    monkeypatch.chdir("in")
    lessons("grade .")
    Path("grades.csv").write_bytes(Path("grades.csv").read_bytes() + b"see me")
    lessons("grade ."), lessons("grade .")
    assert Path("earlier/grades.csv").exists()
    assert [row["student"] for row in read_gradebook(Path("grades.csv"))] == ["Ann", "Bo"]


def test_a_site_keeps_an_edited_file_outside_what_is_published(lessons, without_jupyterlite):
    lessons("site site")
    fill(Path(), {"site/files/mine.txt": b"mine", "site/files/01_annalyn.ipynb": b"edited"})
    lessons("site site")
    kept = {each.name: each.read_bytes() for each in Path("earlier/site/files").iterdir()}
    assert kept == {"mine.txt": b"mine", "01_annalyn.ipynb": b"edited"}
