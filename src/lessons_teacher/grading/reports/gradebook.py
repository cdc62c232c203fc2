"""Writes the gradebook as a spreadsheet, as JSON and as JUnit XML."""

import csv
import io
import json
import re
import unicodedata
import xml.etree.ElementTree as ET
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from lessons.checking.exercise import Lesson
from lessons.checking.result import Status
from lessons.language import UserError
from lessons_teacher.grading.intake.students import letters
from lessons_teacher.grading.platforms.roster import read_records, simplify
from lessons_teacher.grading.results import Grade, Row
from lessons_teacher.grading.workbooks import as_workbook, is_workbook

FIXED_COLUMNS = ["student", "file", "lesson", "score", "out_of", "notes", "platform_id", "late"]
FIXED_COLUMNS += ["exercises"]  # Only in the JSON.
JSON_MARK_KEYS = ["status", "message", "diagnosis", "line", "points", "out_of", "comment"]
# Also after a semicolon or a line break, which start a new cell in some countries' Excel.
CELL_START, FORMULA = r"(^|[;\t\r\n])", r"(?=[\s\"]*[=+\-@＝＋－＠])"  # noqa: RUF001
LOST_RESULTS = (
    "results that this run does not. To add a late hand-in, put it with the others, and grade "
    "them all."
)
LOST_MARKS = "marks or comments of yours that this run does not. Did you leave out --marks?"


def as_spreadsheet(records: Sequence[Mapping[str, object]], path: Path) -> bytes:
    """Return some rows, each a dict by column, as a workbook or as CSV, by the path's name.

    No cell can be a formula.
    """
    if is_workbook(path):
        return as_workbook(records)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(records[0].keys())
    writer.writerows(map(_escape_formula, record.values()) for record in records)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the BOM for accents.


def as_json(rows: Sequence[Row], lessons: Mapping[str, Lesson]) -> bytes:
    """Return the gradebook as a JSON list, with the details of each exercise in each row."""
    records = records_of(rows, lessons)
    for record, row in zip(records, rows, strict=True):
        record["exercises"] = {
            name: {key: getattr(mark, key) for key in JSON_MARK_KEYS}
            | (
                {"parts": {part: {"points": a, "out_of": b} for part, a, b in mark.parts}}
                if mark.parts
                else {}
            )
            for name, mark in row.grade.marks.items()
        }
    return json.dumps(records, ensure_ascii=False, indent=1).encode()


def as_junit(rows: Sequence[Row], _lessons: Mapping[str, Lesson]) -> bytes:
    """Return JUnit XML with a test for each exercise, and a failing one for an ungraded file.

    A written answer that is marked, or awaits marking, counts as passing whatever its points.
    """
    root = ET.Element("testsuites")
    suite = ET.SubElement(root, "testsuite", name="lessons")
    for row in rows:
        for name in row.grade.marks or ["notebook"]:
            file = row.handin.file.replace("/", ".")
            case = ET.SubElement(suite, "testcase", classname=file, name=name)
            if text := failure_message(row.grade, name):
                ET.SubElement(case, "failure", message=text.partition("\n")[0]).text = text
    failures = len(suite.findall("*/failure"))
    suite.attrib |= {"tests": f"{len(suite)}", "failures": f"{failures}", "errors": "0"}
    return bytes(ET.tostring(root, "utf-8", xml_declaration=True))


def failure_message(grade: Grade, exercise: str) -> str:
    """Return the text with which a test of this exercise fails, or "" if it passed.

    A written answer that is marked, or awaits marking, also gives "". The teacher's points make no
    difference. If the notebook could not be graded, the text is the cause.
    """
    if grade.cause:
        return grade.cause
    mark = grade.marks[exercise]
    if mark.status in (Status.PASS, Status.TO_MARK, Status.MARKED):
        return ""
    return "\n".join([mark.message, *map(str, grade.notes)])


def what_would_be_lost(path: Path, rows: Sequence[Row]) -> str:
    """Say what a table or JSON file that we wrote has, and `rows` lack, or else return ""."""
    try:
        content = path.read_bytes() if path.is_file() else b"[]"
        old = json.loads(content) if content[:1] == b"[" else read_records(path, ["student"])
        then = Counter((_any_spelling(each["student"]), each["lesson"]) for each in old)
        judged = {title for each in old for title, cell in each.items() if cell in list(Status)}
        marks = sum(
            (each.get("note kinds") or each.get("note-kinds", "")).count("your-") for each in old
        )
    except (ValueError, LookupError, TypeError, AttributeError, csv.Error, UserError):
        return ""  # It is not as we left it, and so it is kept in any case.
    now = Counter((_any_spelling(row.handin.student.name), row.grade.lesson) for row in rows)
    exercises = tuple({f" {simplify(name)}" for row in rows for name in row.grade.marks})
    lost = [t for t in judged - {"student", "file"} if not f" {simplify(t)}".endswith(exercises)]
    if then - now or lost:
        return LOST_RESULTS
    return LOST_MARKS if marks > sum(len(row.grade.teachers_notes) for row in rows) else ""


def _any_spelling(name: str) -> str:
    """Return a name's letters, sorted, so that Canvas's `leeann` equals a roster's `Ann Lee`."""
    return "".join(sorted(letters(name)))


def records_of(rows: Sequence[Row], lessons: Mapping[str, Lesson]) -> list[dict[str, object]]:
    """Return each row as a dict from the gradebook's column titles, in order, to its values."""
    titles = _exercise_titles(rows, lessons)

    def part_points(grade: Grade) -> dict[str, object]:
        marks = grade.marks.items()
        return {f"{titles[grade.lesson, n]}: {p}": got for n, m in marks for p, got, _ in m.parts}

    parts = {title: "" for row in rows for title in part_points(row.grade)}
    return [
        {
            "student": row.handin.student.name,
            "file": row.handin.file,
            "lesson": row.grade.lesson,
            "score": row.grade.score,
            "out_of": row.grade.out_of,
            **dict.fromkeys(titles.values(), ""),
            **{titles[row.grade.lesson, name]: m.status for name, m in row.grade.marks.items()},
            **parts | part_points(row.grade),
            "notes": " | ".join(map(str, row.notes)),
            "platform_id": row.handin.student.id,
            "late": "yes" if row.handin.student.late else "",
            "e-mail": row.handin.student.email,  # With its hyphen, it can be no exercise's name.
            "note-kinds": " ".join(each.kind for each in row.notes),
        }
        for row in rows
    ]


def _exercise_titles(
    rows: Sequence[Row], lessons: Mapping[str, Lesson]
) -> dict[tuple[str, str], str]:
    """Map each (lesson, exercise) of the lessons that were handed in to its column's title.

    The title is the exercise's name, or `lesson.name` if another column has that name too.
    """
    handed_in = {row.grade.lesson for row in rows}
    pairs = [(n, each.name) for n in lessons if n in handed_in for each in lessons[n].exercises]
    uses = Counter(FIXED_COLUMNS + [name for _lesson, name in pairs])
    return {
        (lesson, name): name if uses[name] == 1 else f"{lesson}.{name}" for lesson, name in pairs
    }


def unescaped(cell: str) -> str:
    """Return a cell of a file that we wrote, without the `'` that kept it from being a formula."""
    return re.sub(f"{CELL_START}'{FORMULA}", r"\1", cell)


def comparable_text(cell: str) -> str:
    """Return a cell's text in a form that letter case, spacing and our escapes do not change."""
    text = unicodedata.normalize("NFC", unescaped(cell)).replace("’", "'")
    return " ".join(text.casefold().split())


def _escape_formula(value: object) -> object:
    """Put a `'` before any text that a spreadsheet could run as a formula."""
    return re.sub(CELL_START + FORMULA, r"\1'", value) if isinstance(value, str) else value
