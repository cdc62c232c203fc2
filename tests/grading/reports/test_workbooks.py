"""Excel's workbooks, wherever a table is read or written."""

import zipfile
from pathlib import Path

import openpyxl
import pytest

from lessons.language import UserError
from lessons_teacher.grading.platforms.roster import read_records
from tests.authors import notebook_after, write_lesson
from tests.grading.downloads import fill, read_gradebook


def save(path, *rows):
    book = openpyxl.Workbook()
    book.active.append(["My notes"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(path)


def test_a_class_is_graded_marked_and_added_up_in_workbooks(lessons):
    questions = "Value('n', 3, points=1.5), Written('why', points=3)"
    write_lesson("mine", "", questions, "@setup\n## What is <n>?\n@exercise n\n@exercise why")
    lessons("build mine")
    work = notebook_after("mine/mine.ipynb", "n = 3", "why = '=1+1'")
    fill(Path("in"), {"007.ipynb": work})
    assert lessons("grade in --lesson mine --gradebook g.xlsx")[0] == 0
    marks = openpyxl.load_workbook("g-marks.xlsx")
    assert [(c.value, c.data_type) for c in marks.active[2][::5]] == [("007", "s"), ("=1+1", "s")]
    marks.active["C2"] = 3
    marks.active.insert_rows(1, 2)
    marks.active["A1"] = "Class 7"
    marks.save("g-marks.xlsx")
    assert lessons("grade in --lesson mine --gradebook g.xlsx --reports out")[0] == 0
    sheet = openpyxl.load_workbook("g.xlsx").active
    assert (sheet["A2"].value, sheet["D2"].value, sheet.freeze_panes) == ("007", 4.5, "B2")
    assert not Path("earlier").exists()
    assert "<strong>What is &lt;n&gt;?</strong>" in Path("out/007.html").read_text("utf-8")
    assert lessons("term g.xlsx g-marks.xlsx --gradebook t.xlsx")[0] == 0
    assert read_records(Path("t.xlsx"), ["percent"])[0]["percent"] == "100"


def test_a_title_empty_rows_and_another_sheet_change_nothing(tmp_path):
    save(
        tmp_path / "a.xlsx", ["Marks"], [], ["Student ", "POINTS"], [None, " "], [4103.0, 0.1 + 0.2]
    )
    assert read_records(tmp_path / "a.xlsx", ["student"]) == [{"student": "4103", "points": "0.3"}]


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"<", "damaged"), (b" " * 30_000_000, "too big")],
    ids=["damaged", "huge"],
)
def test_a_damaged_or_huge_workbook_is_refused(tmp_path, content, words):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("[Content_Types].xml", content)
    with pytest.raises(UserError, match=words):
        read_records(tmp_path / "a.xlsx", ["student"])


def test_the_term_has_maxima_percentages_and_weights(lessons):
    head = ["student", "file", "lesson", "score", "out_of"]
    save(
        "hw.xlsx",
        head,
        ["Ann", "a", "x", 5, 10],
        ["Bo", "b", "x", 10, 10],
        ["Cy", "c", "x", 0, 10],
        ["Cy", "d", "y", 5, 40],
    )
    save("test.xlsx", head, ["Ann", "a", "z", 30, 30])

    def percentages(options):
        assert lessons(f"term hw.xlsx test.xlsx {options}")[0] == 0
        return [row["percent"] for row in read_gradebook(Path("term.csv"))]

    assert percentages("") == ["87.5", "25.0", "6.2"]
    assert percentages("--weight test=40% --weight hw.xlsx=60") == ["70.0", "60.0", "6.0"]
    ann = read_gradebook(Path("term.csv"))[0]
    assert (ann["hw out of"], ann["hw %"], ann["out_of"]) == ("10", "50.0", "40")
    assert "--weight test=1" in lessons("term hw.xlsx test.xlsx --weight hw=2")[1]
