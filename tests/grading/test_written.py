"""A written answer reaches the teacher wherever it was typed, and their mark stays with its text."""

import json
from pathlib import Path

import pytest

from tests.authors import write_lesson
from tests.grading.downloads import fill, read_gradebook
from tests.grading.platforms.samples import as_csv

GRADE = "grade in --lesson mine"
SOURCE = """@setup
Why does it wait?

Say it briefly.
@exercise why
How long? Write it like this:

week = 1
@exercise week
@include hand_in"""


@pytest.fixture(autouse=True)
def the_lesson(lessons):
    write_lesson("mine", "", "Written('why', points=3), Value('week', 7)", SOURCE)
    assert lessons("build mine")[0] == 0


def hand_in(student, change):
    """`change` gets the handout's cells, and the index of the written answer's."""
    notebook = json.loads(Path("mine/mine.ipynb").read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    change(notebook["cells"], 2)
    fill(Path(), {f"in/{student}.ipynb": json.dumps(notebook).encode()})


def writes(text, **more):
    return lambda cells, at: cells[at].update(
        source=cells[at]["source"].replace("____", text), **more
    )


def adds(text, kind="markdown"):
    return lambda cells, at: cells.insert(at + 1, {"cell_type": kind, "source": text})


def give(points, file="grades-marks.csv"):
    rows = read_gradebook(Path(file))
    filled = [(row | {"points": each}).values() for row, each in zip(rows, points, strict=True)]
    Path(file).write_bytes(as_csv([list(rows[0]), *filled], ";", encoding="cp1252"))


def graded():
    return [(row["score"], row["why"]) for row in read_gradebook(Path("grades.csv"))]


PLACES = {
    "over the starter": lambda cells, at: cells[at].update(source='It waits.\n\ncheck("why")'),
    "over the whole cell": lambda cells, at: cells[at].update(source="It waits."),
    "turned into Markdown": writes("It waits.", cell_type="markdown"),
    "in a text cell below": adds("It waits."),
    "in a code cell below": adds("It waits.", "code"),
    "in the question": lambda c, at: c[at - 1].update(source=c[at - 1]["source"] + "\n\nIt waits."),
    "on the next line": lambda c, at: c[at - 1].update(source=c[at - 1]["source"] + "\nIt waits."),
    "at the end": lambda cells, _at: cells.append({"cell_type": "markdown", "source": "It waits."}),
    "above the next": lambda c, at: c[at + 1].update(source="It waits.\n\n" + c[at + 1]["source"]),
}


def test_prose_is_found_wherever_it_was_typed(lessons):
    for place, change in PLACES.items():
        hand_in(place, change)
    lessons(GRADE)
    found = {row["student"]: row["answer"] for row in read_gradebook(Path("grades-marks.csv"))}
    assert found == dict.fromkeys(PLACES, "It waits.")
    assert graded() == [("0", "to mark")] * len(PLACES)


def test_the_handouts_own_text_is_nobodys_answer(lessons):
    hand_in("Ann", lambda _cells, _at: None)
    hand_in("Bo", writes("First.\n\nSecond."))
    lessons(GRADE)
    ann, bo = read_gradebook(Path("grades.csv"))
    assert (ann["why"], "untouched" in ann["notes"]) == ("not started", True)
    assert bo["notes"] == "The score is not complete. Still to mark: why."


def test_prose_beside_an_answer_and_a_value_in_a_text_cell_get_notes(lessons):
    hand_in("Ann", lambda *place: (writes("See below")(*place), adds("It waits.")(*place)))
    hand_in("Bo", lambda cells, _at: cells[4].update(cell_type="markdown", source="week = 7"))
    lessons(GRADE)
    ann, bo = read_gradebook(Path("grades.csv"))
    assert "they also wrote: It waits." in ann["notes"]
    assert "week: It is in cell 5, a Markdown or raw cell" in bo["notes"]


def test_marks_apply_unasked_until_the_answer_changes(lessons):
    hand_in("Ann", writes("It waits → é"))
    hand_in("Bo", writes("No idea"))
    lessons(GRADE)
    rows = Path("grades-marks.csv").read_text("utf-8").replace("→", "?")  # As Excel saves it.
    Path("grades-marks.csv").write_text(rows, "utf-8")
    give(["3", "0"])
    first = Path("grades-marks.csv").read_bytes()
    assert "grades-marks.csv were used" in lessons(GRADE)[1]
    assert graded() == [("3", "marked"), ("0", "marked")]

    hand_in("Bo", writes("It waits for a key"))
    hand_in("Cy", writes("Late"))
    assert "fill in" in lessons(GRADE)[1]
    assert graded() == [("3", "marked"), ("0", "to mark"), ("0", "to mark")]
    lessons(GRADE)
    give(["2", "1"], "grades-marks-2.csv")
    lessons(GRADE)
    assert graded() == [("3", "marked"), ("2", "marked"), ("1", "marked")]
    lessons(f"{GRADE} --gradebook hw.csv --marks grades-marks.csv --marks grades-marks-2.csv")
    assert Path("hw.csv").read_bytes() == Path("grades.csv").read_bytes()
    assert Path("grades-marks.csv").read_bytes() == first
    assert lessons("term " + " ".join(map(str, Path().glob("grades*.csv"))))[0] == 0
    assert [row["total"] for row in read_gradebook(Path("term.csv"))] == ["3", "2", "1"]


def test_marks_never_pass_to_another_class(lessons):
    hand_in("Ann", writes("It waits"))
    lessons(GRADE)
    give(["3"])
    with Path("grades-marks.csv").open("a", encoding="cp1252") as file:
        file.write("Ann;week;1;;;\n")
    hand_in("Ann", writes("A namesake's words"))
    for _run in range(2):
        assert "was not used" in lessons(GRADE)[1]
        assert graded() == [("0", "to mark")]


def test_a_lone_students_marks_apply_while_their_answer_is_the_same(lessons):
    hand_in("Ann", writes("It waits.\n\nThen it goes on → é"))
    lessons(GRADE)
    rows = Path("grades-marks.csv").read_text("utf-8").replace("→", "?")  # As Excel saves it.
    Path("grades-marks.csv").write_text(rows, "utf-8")
    give(["3"])
    lessons(GRADE)
    assert graded() == [("3", "marked")]


def add_row(row):
    with Path("grades-marks.csv").open("a", encoding="cp1252") as file:
        file.write(f"{row}\n")


@pytest.fixture
def marked(lessons):
    """Ann and Bo have 3 for `why`, and an added row gives Ann the point for `week`."""
    for student in ("Ann Lee", "Bo"):
        hand_in(student, writes("It waits"))
    lessons(GRADE)
    give(["3", "3"])
    add_row("Ann Lee;week;1")


def scores():
    return [row["score"] for row in read_gradebook(Path("grades.csv"))]


def test_marks_never_pass_to_a_namesake_in_another_class(lessons, marked):
    Path("in/Bo.ipynb").rename("in/Cy.ipynb")
    for _run in range(2):
        assert "was made for other students" in lessons(GRADE)[1]
        assert graded() == [("0", "to mark")] * 2


def test_marks_never_pass_to_another_lesson(lessons, marked):
    write_lesson("next", "", "Written('why', points=3), Value('week', 7)", SOURCE)
    lessons("build next")
    work = Path("next/next.ipynb").read_bytes().replace(b'"____', b'"It waits')
    fill(Path("in"), dict.fromkeys(["Ann Lee.ipynb", "Bo.ipynb"], work))
    assert "was made for mine" in lessons("grade in --lesson next")[1]
    assert graded() == [("0", "to mark")] * 2
    hand_in("Cy", writes("The old one, by mistake"))
    assert "was not used" in lessons("grade in --lesson next --lesson mine")[1]
    assert scores() == ["0"] * 3


def test_an_added_row_corrects_a_mark(lessons, marked):
    add_row("Bo;why;1;On appeal")
    lessons(GRADE)
    assert scores() == ["4", "1"]


def test_marks_outlast_a_roster_only_and_changed_answers(lessons, marked):
    Path("r.csv").write_text("Name\nLee Ann\nBo", "utf-8")
    lessons(f"{GRADE} --roster r.csv")
    assert sorted(scores()) == ["3", "4"]
    lessons(f"{GRADE} --only week")
    assert scores() == ["1", "0"]
    for student in ("Ann Lee", "Bo"):
        hand_in(student, writes("Second thoughts"))
    lessons(GRADE)
    assert graded() == [("1", "to mark"), ("0", "to mark")]


def test_a_comment_alone_cancels_no_points_and_a_row_that_is_not_used_is_named(lessons, marked):
    add_row("Cy;why;2;;;It waits")
    Path("m.csv").write_text("student,exercise,points,Comments\nBo,why,,Nice", "utf-8")
    assert "Not used: " in (said := lessons(f"{GRADE} --marks m.csv")[1])
    assert ("`Cy, why, 2`" in said, scores()) == (True, ["4", "3"])
    assert "3 of 3. Nice" in read_gradebook(Path("grades.csv"))[1]["notes"]
