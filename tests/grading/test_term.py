"""`lessons term` joins gradebooks, and never gives one student another's score."""

import shutil
from pathlib import Path

import pytest

from tests.grading.downloads import fill, notebook, read_gradebook, solved, zipped
from tests.grading.platforms.samples import WRONG, as_csv
from tests.support import ROOT, answers

HEADER = ["student", "file", "lesson", "score", "out_of", "notes", "platform_id", "late", "e-mail"]


def gradebook(*rows, **saving):
    """Each row is a name, an id, an e-mail address and a score."""
    table = [
        [name, f"{id}.ipynb", "annalyn", score, 5, "", id, "", email]
        for name, id, email, score in rows
    ]
    return as_csv([HEADER, *table], **saving)


def term(lessons, first, second):
    fill(Path(), {"hw1.csv": first, "hw2.csv": second})
    status, said = lessons("term hw1.csv hw2.csv --gradebook term.csv")
    assert status == 0, said
    return [tuple(row.values())[:4] for row in read_gradebook(Path("term.csv"))], said


def test_two_moodle_homeworks_are_one_table(lessons):
    for homework, first_id, work in [("hw1", 10, solved()), ("hw2", 20, WRONG)]:
        roster = [["Identifier", "Full name", "Email address", "Grade", "Last modified (grade)"]]
        download = {}
        for id, email in enumerate(["bo@example.org", "two@example.org"], first_id):
            roster.append([f"Participant {id}", "Bo Two", email, "", "-"])
            download[f"Bo Two_{id}_assignsubmission_file_/a.ipynb"] = work if id % 2 else WRONG
        fill(Path(), {f"{homework}.zip": zipped(download), "r.csv": as_csv(roster)})
        assert lessons(f"grade {homework}.zip --roster r.csv --gradebook {homework}.csv")[0] == 0
    assert "Students: 2." in lessons("term hw1.csv hw2.csv")[1]
    rows = read_gradebook(Path("term.csv"))
    assert list(rows[0])[:4] == ["student", "hw1", "hw2", "total"]
    assert {row["e-mail"]: row["total"] for row in rows} == {
        "bo@example.org": "8",
        "two@example.org": "9",
    }
    assert "lessons term" in lessons("grade hw1.zip hw2.zip")[1]


def test_students_are_matched_on_e_mail_or_on_a_name_that_only_one_has(lessons):
    first = gradebook(
        ("Al One", 1, "", 5),
        ("Cy Old", 2, "cy@x.org", 2),
        ("Di Four", 3, "", 1),
        ("Di Four", 3, "", 3),
    )
    second = gradebook(
        ("ONE, Al", 3, "al@x.org", "4,5"), ("Cy New", 1, "CY@x.org", 1), ("'=Ed", 2, "", ""), delimiter=";", encoding="cp1252"
    )  # fmt: skip
    rows, said = term(lessons, first, second)
    assert rows == [
        ("'=Ed", "", "", "0"),
        ("Cy New", "2", "1", "3"),
        ("Di Four", "3", "", "3"),
        ("ONE, Al", "5", "4.5", "9.5"),
    ]
    assert "Di Four: No hand-in in hw2." in said


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([("Bo Two", 1, "", 5), ("Bo Two", 2, "", 4)], [("Bo Two", 1, "", 3)]),
        ([("Bo Two", 1, "a@x.org", 5), ("Bo Two", 2, "b@x.org", 4)], [("Bo Two", 7, "", 3)]),
        ([("Bo", 1, "", 5), ("Al One", 2, "", 4)], [("Bo Two", 1, "", 3)]),
        ([("Bo Two", 1, "a@x.org", 5)], [("Bo Two", 7, "b@x.org", 4), ("Bo Two", 8, "", 3)]),
    ],
)
def test_in_doubt_rows_are_kept_apart_and_it_says_so(lessons, first, second):
    rows, said = term(lessons, gradebook(*first), gradebook(*second))
    assert sorted(row[3] for row in rows) == ["3", "4", "5"]
    assert "may be the same student" in said


def test_a_released_gradebook_is_read(lessons):
    for name in ("a", "b"):
        Path(name).mkdir()
        shutil.copy(ROOT / "tests/releases/1/grades.csv", name)
    assert lessons("term a/grades.csv b/grades.csv")[0] == 0
    rows = {row["student"]: row for row in read_gradebook(Path("term.csv"))}
    assert (len(rows), rows["right_it"]["a/grades.csv"], rows["right_it"]["total"]) == (
        6,
        "20",
        "40",
    )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("hw1.csv hw1.csv", "named twice"),
        ("hw1.csv --gradebook hw1.csv", "named twice"),
        ("hw1.csv --gradebook hw2.csv", "would overwrite"),
        ("hw1.csv hw2.csv", "the score of Al One, `five`, is not a number"),
        ("hw1.csv names.csv", "needs a header row"),
        ("hw1.csv hw9.csv", "There is no file"),
    ],
)
def test_bad_input_is_named_and_nothing_is_lost(lessons, line, words):
    files = {
        "hw1.csv": gradebook(("Al One", 1, "", 5)),
        "hw2.csv": gradebook(("Al One", 1, "", "five")),
        "names.csv": b"Al",
    }
    fill(Path(), files)
    status, said = lessons(f"term {line}")
    assert (status, words in said) == (2, True)
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == files


@pytest.mark.parametrize("label", ["Total", "TOTALE", "Class average", "Media", ""])
def test_a_row_that_the_teacher_added_under_the_students_is_nobody(lessons, label):
    table = [HEADER, ["Media", "m.ipynb", "annalyn", 3], [label, "", "", "=SUM(D2:D2)"]]
    rows, _said = term(lessons, as_csv(table), gradebook(("Media", "1", "", 4)))
    assert rows == [("Media", "3", "4", "7")]


def test_namesakes_whom_the_roster_spells_alike_are_kept_apart(lessons):
    files = {"in/Maria Rossi/a.ipynb": solved(), "in/Rossi Maria/a.ipynb": WRONG}
    fill(Path(), files | {"r.csv": b"Maria Rossi\nMaria Rossi"})
    lessons("grade in --roster r.csv --gradebook hw1.csv")
    assert "Students: 2." in lessons("term hw1.csv")[1]
    assert sorted(row["total"] for row in read_gradebook(Path("term.csv"))) == ["4", "5"]


def test_a_teachers_comment_never_splits_a_student(lessons):
    comment = "Ask yourself why the parameter has this name | Another hand-in has this name."
    files = {"in/Ann/01_annalyn.ipynb": solved(), "in/Ann/b.ipynb": notebook(*answers("sorry"))}
    fill(
        Path(),
        files
        | {
            "m.csv": as_csv(
                [["student", "exercise", "points", "comment"], ["Ann", "can_spy", "", comment]]
            )
        },
    )
    lessons("grade in --marks m.csv")
    lessons("term grades.csv")
    assert [(row["student"], row["total"]) for row in read_gradebook(Path("term.csv"))] == [
        ("Ann", "9")
    ]


def test_the_notes_of_a_stored_gradebook_still_keep_namesakes_apart(lessons):
    note = "Handed in late. | Another hand-in has this name. It may be a repeat or a namesake's."
    stored = as_csv([HEADER, *(["Bo", f"{n}.ipynb", "annalyn", n, 5, note] for n in (4, 5))])
    rows, _said = term(lessons, stored, gradebook(("Al", 1, "", 3)))
    assert [row[3] for row in rows] == ["3", "4", "5"]


def test_a_row_that_was_added_by_hand_is_no_second_lesson(lessons):
    first = gradebook(("Ann", "", "", 3)) + b"Ann,,,4,5\r\n"
    rows, said = term(lessons, first, gradebook(("Ann", 1, "", 45)))
    assert (rows, "hw2 is above the maximum" in said) == ([("Ann", "4", "45", "49")], True)


def test_one_gradebook_in_two_formats_does_not_count_twice(lessons):
    fill(Path(), dict.fromkeys(["hw1.csv", "hw1.xlsx"], gradebook(("Ann", 1, "", 3))))
    assert "may be one gradebook" in lessons("term hw1.csv hw1.xlsx")[1]
