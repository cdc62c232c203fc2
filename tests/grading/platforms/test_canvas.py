"""Marks and feedback, from Canvas's download and back to Canvas."""

import io
import zipfile

import nbformat

from lessons.annalyn.exercises import AND_FOR_OR
from tests.grading.downloads import fill, read_gradebook, solved, zipped
from tests.grading.platforms import importers
from tests.grading.platforms.samples import CANVAS, UPLOAD, WRONG, as_csv
from tests.support import run_module


def test_canvas_imports_the_marks_and_feedback_that_pytest_wrote(tmp_path):
    download = {
        "rossimaria_LATE_12_901_link.ipynb": WRONG,
        "rossimaria_11_902_a.zip": zipped({"a.ipynb": solved()}),
        "rossimaria_11_903_a.pdf": b"%PDF",
        "verdiugo_13_904_a.ipynb": WRONG,
    }
    fill(tmp_path, {"in.zip": zipped(download), "r.csv": as_csv(CANVAS, ";")})
    options = "in.zip --roster=r.csv --upload=up --column=88 --replace-marks --only=can_spy,can_fast_attack -n2"
    run = run_module("pytest", "--nbval", *options.split(), cwd=tmp_path)
    assert "Rossi, Maria (11) has 6,00, and the upload gives 7.00." in run.stdout
    assert "Re-Upload Submissions" in run.stdout
    content = (tmp_path / "up/grades.csv").read_bytes()
    assert importers.canvas_grades(content) == {11: {88: "7.00"}, 12: {88: "3.50"}}
    assert "No mark for Verdi, Ugo (13): they are excused." in run.stdout
    expected = [CANVAS[0], *CANVAS[2:5]]
    assert sorted(row[:-1] for row in importers.rows_of(content)) == sorted(r[:5] for r in expected)
    feedback = importers.canvas_feedback(tmp_path / "up/feedback.zip")
    assert sorted(feedback) == [("11", "902"), ("12", "901"), ("13", "904")]
    assert zipfile.is_zipfile(io.BytesIO(feedback["11", "902"]))
    sheet = nbformat.reads(feedback["12", "901"].decode(), 4)
    nbformat.validate(sheet)
    assert "1 out of 2" in sheet.cells[0].source
    assert sheet.cells[2].source.endswith("# <b>mine")
    assert AND_FOR_OR.__html__() in sheet.cells[2].outputs[0].data["text/html"]


def test_anonymous_canvas_gets_feedback_but_no_marks(grade_zip, tmp_path):
    run = grade_zip(
        {"anon_Ab3dE_5_a.ipynb": WRONG}, "--roster r.csv --upload up --column quiz", as_csv(CANVAS)
    )
    assert "no marks while grading is anonymous" in run.said
    assert importers.canvas_grades((tmp_path / "up/grades.csv").read_bytes()) == {}
    assert list(importers.canvas_feedback(tmp_path / "up/feedback.zip")) == [("Ab3dE", "5")]
    assert (
        grade_zip(
            {"rossimaria_11_5_a.ipynb": WRONG},
            "--roster r.csv --upload up --column 7",
            as_csv(CANVAS),
        ).status
        == 0
    )


def test_an_anonymous_code_of_digits_is_not_taken_for_an_id(grade_zip, tmp_path):
    grade_zip({"anon_00011_5_a.ipynb": WRONG}, f"{UPLOAD} --column quiz", as_csv(CANVAS))
    assert importers.canvas_grades((tmp_path / "up/grades.csv").read_bytes()) == {}


def test_only_the_student_columns_and_the_chosen_one_go_back(grade_zip, tmp_path):
    export = [
        [
            "LastName",
            "FirstName",
            "ID",
            "Section",
            "Notes",
            "Camp (88)",
            "Quiz (7)",
            "Override Score",
        ],
        ["Points Possible", "", "", "", "", "10", "5", ""],
        ["D'Angelo", "Ugo", "11", "A", "Keen", "", "3", "90"],
        ["Away", "Al", "12", "A", "", "", "", ""],
    ]
    grade_zip({"dangelougo_11_5_a.ipynb": WRONG}, f"{UPLOAD} --column camp", as_csv(export))
    assert importers.rows_of((tmp_path / "up/grades.csv").read_bytes()) == [
        ["LastName", "FirstName", "ID", "Section", "Camp (88)"],
        ["Points Possible", "", "", "", "10"],
        ["D'Angelo", "Ugo", "11", "A", "8.00"],
    ]
    assert read_gradebook(tmp_path / "grades.csv")[0]["student"] == "D'Angelo, Ugo"


def test_a_group_assignment_is_refused_and_nobody_is_called_absent(grade_zip):
    run = grade_zip({"teamrocket_11_5_a.ipynb": WRONG}, "--roster r.csv --column 7", as_csv(CANVAS))
    assert (run.status, "group assignment" in run.said, "Absent" in run.said) == (2, True, False)
