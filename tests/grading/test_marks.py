"""The teacher's own marks outlast every regrade, and reach every result."""

import json
import zipfile
from pathlib import Path

import openpyxl
import pytest

from tests.authors import hand_in, write_lesson
from tests.grading.downloads import fill, notebook, read_gradebook, solved, zipped
from tests.grading.platforms.samples import WRONG, as_csv
from tests.support import answers

HEADER = ["student", "exercise", "points", "comment"]
CLASS = {
    "Al One_1_assignsubmission_file_/a.ipynb": WRONG,
    "Bo Two_2_assignsubmission_file_/a.ipynb": WRONG,
    "Bo Two_3_assignsubmission_file_/a.ipynb": solved(),
    "Cy Tré_4_assignsubmission_file_/a.pdf": b"%PDF",
}
WORKSHEET = [
    ["Identifier", "Full name", "Email address", "Grade", "Maximum Grade", "Last modified (grade)"],
    ["Participant 1", "Al One", "al@example.org", "8.75", "10.00", "-"],
    ["Participant 2", "Bo Two", "bo@example.org", "", "10.00", "-"],
    ["Participant 3", "Bo Two", "bo.two@example.org", "", "10.00", "-"],
    ["Participant 4", "Cy Tré", "", "", "10.00", "-"],
]
GRADE = "grade in.zip --roster r.csv --upload up --reports out --json g.json"


@pytest.fixture(autouse=True)
def the_class(lessons):
    fill(Path(), {"in.zip": zipped(CLASS), "r.csv": as_csv(WORKSHEET)})


def uploaded():
    return [row["Grade"] for row in read_gradebook(Path("up/grades.csv"))]


@pytest.mark.parametrize(
    ("half", "saving"),
    [
        ("0.5", {}),
        ("0,5", {"delimiter": ";", "encoding": "cp1252", "above": "Marks, 4B\r\n;;;\r\n"}),
        (" ,50 ", {"delimiter": "\t", "encoding": "utf-16"}),
    ],
)
def test_marks_reach_the_gradebook_the_sheet_the_json_and_the_upload(lessons, half, saving):
    rows = [
        [title.title() for title in HEADER],
        ["al  ONE", "Can_Spy", half, "Half for the <i>idea"],
        ["", "", "", ""],
        ["BO@example.org", "", "3", "Late"],
        ["3", "can_spy", "", "Neat"],
        ["Cy Tré", "", "4"],
    ]
    marks = fill(Path(), {"m.csv": as_csv(rows, **saving)}) / "m.csv"
    before = marks.read_bytes()
    assert lessons(f"{GRADE} --marks m.csv --replace-marks")[0] == 0
    assert [row["score"] for row in read_gradebook(Path("grades.csv"))] == ["4.5", "3", "5", "4"]
    assert (uploaded(), marks.read_bytes()) == (["9.00", "6.00", "10.00", "8.00"], before)
    record = json.loads(Path("g.json").read_bytes())[0]["exercises"]["can_spy"]
    assert (record["status"], record["points"], record["comment"]) == ("wrong", 0.5, rows[1][3])
    with zipfile.ZipFile("up/feedback.zip") as feedback:
        sheets = [feedback.read(name).decode() for name in feedback.namelist()]
    expected = [
        "0.5 out of 1.</b> Half for the &lt;i&gt;idea",
        "3 out of 5.</b> Late",
        "Neat",
        "4 out of 5",
    ]
    assert [words in sheet for words, sheet in zip(expected, sheets, strict=True)] == [True] * 4


def test_a_mark_that_the_platform_has_is_left_alone_unless_asked(lessons):
    assert "Left out: Al One (1) has 8.75 already, and this run gives 8.00" in lessons(GRADE)[1]
    assert uploaded() == ["8.00", "10.00"]
    with zipfile.ZipFile("up/feedback.zip") as feedback:
        assert not [name for name in feedback.namelist() if "Al One" in name]
    assert "To be changed: Al One (1) has 8.75" in lessons(f"{GRADE} --replace-marks")[1]
    assert uploaded() == ["8.00", "8.00", "10.00"]


def test_the_teacher_is_told_who_has_a_zero_that_moodle_may_drop(lessons):
    Path("m.csv").write_text("student,exercise,points\n2,,0", "utf-8")
    assert "Enter by hand: Bo Two (2) has 0" in lessons(f"{GRADE} --marks m.csv")[1]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("Di Four,,4,", "the row `Di Four, , 4`: no student"),
        ("Bo Two,,4,", "the row `Bo Two, , 4`: 2 students match"),
        ("Al One,can_spi,1,", "Did you mean can_spy?"),
        ("Di Four,,4,\nAl One Senior,,4,", "Did you mean Al One?"),
        ("Al One,can_spy: errors,1,", "a part has no mark of its own"),
        ("Al One,feed,1,", "no exercise of that name"),
        ("Al One,can_spy,2,", "more than the 1"),
        ("Al One,can_spy,-1,", "must be a number"),
        ("Al One,can_spy,0,5", "a comma has split it"),
        ("Al One,can_spy,0,5,Half", "more cells than its header"),
        ("Al One,can_spy,1,\n1,can_spy,0,", "an earlier row"),
    ],
)
def test_a_row_that_is_not_clear_stops_the_run(lessons, rows, words):
    Path("m.csv").write_text(f"{','.join(HEADER)}\n{rows}\n", "utf-8")
    status, said = lessons(f"{GRADE} --marks m.csv")
    assert (status, words in said, Path("grades.csv").exists()) == (2, True, False)


def test_the_marks_file_is_never_written_to(lessons):
    Path("m.csv").write_text(",".join(HEADER), "utf-8")
    assert "cannot both be" in lessons("grade in.zip --marks m.csv --gradebook m.csv")[1]


def test_written_answers_come_in_a_file_that_is_ready_to_fill_in(lessons):
    write_lesson(
        "mine", "", "Written('why', points=3), Value('n', 4)", "@setup\n@exercise why\n@exercise n"
    )
    assert lessons("build mine --exam")[0] == 0
    for student in ("Ann", "=Bo"):
        hand_in("mine/mine.ipynb", f"in/{student}.ipynb")
        path = Path(f"in/{student}.ipynb")
        path.write_text(path.read_text("utf-8").replace('"____', '"=It waits'), "utf-8")
    assert "grades-marks.csv" in lessons("grade in --lesson mine")[1]
    rows = read_gradebook(Path("grades-marks.csv"))
    assert [(row["student"], row["answer"]) for row in rows] == [
        ("'=Bo", "'=It waits"),
        ("Ann", "'=It waits"),
    ]
    filled = as_csv([list(rows[0]), (rows[0] | {"points": "2"}).values(), rows[1].values()])
    Path("grades-marks.csv").write_bytes(filled)
    lessons("grade in --lesson mine")
    lessons("grade in --lesson mine --marks grades-marks.csv")
    assert Path("grades-marks.csv").read_bytes() == filled
    graded = [(row["score"], row["why"]) for row in read_gradebook(Path("grades.csv"))]
    assert graded == [("2", "marked"), ("0", "to mark")]


@pytest.mark.parametrize(
    ("rows", "only", "score"),
    [
        ("Al One,can_spy,0.5\nAl One,Annalyn,1", "virtual_pet", ""),
        ("Al One,can_spy,0.5\nAl One,annalyn.can_fast_attack,0.25", "can_fast_attack", "0.25"),
        ("Al One,,4", "virtual_pet", "4"),
    ],
)
def test_only_the_marks_for_what_is_being_graded_count(lessons, rows, only, score):
    pet = notebook(*answers("virtual_pet"))
    fill(Path(), {"in.zip": zipped(CLASS | {"Di Four_5_assignsubmission_file_/a.ipynb": pet})})
    Path("m.csv").write_text(f"{','.join(HEADER)}\n{rows}\n", "utf-8")
    assert lessons(f"grade in.zip --marks m.csv --only {only}")[0] == 0
    assert read_gradebook(Path("grades.csv"))[0]["score"] == score


def test_an_answer_that_was_given_full_marks_is_nothing_to_teach_again(lessons):
    Path("m.csv").write_text(f"{','.join(HEADER)}\n1,can_spy,1,\n2,can_spy,1,\n", "utf-8")
    for options, is_listed in {"": True, "--marks m.csv": False}.items():
        assert lessons(f"grade in.zip --reports out {options}")[0] == 0
        assert ("What to teach again" in Path("out/index.html").read_text("utf-8")) is is_listed


@pytest.mark.parametrize("book", ["g.csv", "g.xlsx"])
def test_a_regrade_that_forgets_the_marks_says_so_and_keeps_the_gradebook(lessons, book):
    Path("m.csv").write_text("student,exercise,points\nAl One,can_spy,1", "utf-8")
    for _run in range(2):
        assert "leave out" not in lessons(f"grade in.zip --gradebook {book} --marks m.csv")[1]
    marked = Path(book).read_bytes()
    assert "Did you leave out --marks?" in lessons(f"grade in.zip --gradebook {book}")[1]
    assert Path("earlier", book).read_bytes() == marked


def test_a_mark_for_one_file_leaves_the_students_other_files_alone(lessons):
    folder = "Al One_1_assignsubmission_file_"
    fill(Path("in"), {f"{folder}/a.ipynb": WRONG, f"{folder}/b.ipynb": solved()})
    lessons("grade in")
    first = read_gradebook(Path("grades.csv"))[0]["file"]
    Path("m.csv").write_text(f"student,exercise,points\n{first},can_spy,0.5", "utf-8")
    lessons("grade in --marks m.csv")
    assert [row["score"] for row in read_gradebook(Path("grades.csv"))] == ["4.5", "5"]


def test_marks_on_a_second_sheet_are_not_passed_over(lessons):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet()):
        sheet.append(HEADER)
    book.save("m.xlsx")
    assert "has 2 sheets" in lessons("grade in.zip --marks m.xlsx")[1]
