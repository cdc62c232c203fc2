"""The gradebook's rows: as CSV in which nothing is a formula, as JSON, and as JUnit XML."""

import csv
import io
import json
import re
import xml.etree.ElementTree as ET
from collections import Counter
from collections.abc import Mapping, Sequence

from lessons.checking.exercise import Lesson
from lessons.checking.result import Status
from lessons.grading.results import Grade, Row

OWN_COLUMNS = ["student", "file", "lesson", "score", "out_of", "notes", "platform_id", "late"]
OWN_COLUMNS += ["exercises"]  # In the JSON.
# Also after a semicolon or a line break, which start a new cell in some countries' Excel.
FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")  # noqa: RUF001


def columns(rows: Sequence[Row], lessons: Mapping[str, Lesson]) -> list[dict[str, object]]:
    present = {row.grade.lesson for row in rows}
    exercises = [
        (name, e.name) for name in lessons if name in present for e in lessons[name].exercises
    ]
    uses = Counter([*OWN_COLUMNS, *(name for _lesson, name in exercises)])
    titles = {each: ".".join(each) if uses[each[1]] > 1 else each[1] for each in exercises}
    return [
        {
            "student": row.handin.student.name,
            "file": row.handin.file,
            "lesson": row.grade.lesson,
            "score": row.grade.score,
            "out_of": row.grade.out_of,
            **dict.fromkeys(titles.values(), ""),
            **{
                titles[row.grade.lesson, name]: mark.status
                for name, mark in row.grade.marks.items()
            },
            "notes": " | ".join(row.notes),
            "platform_id": row.handin.student.id,
            "late": "yes" if row.handin.student.late else "",
        }
        for row in rows
    ]


def as_csv(rows: Sequence[Row], lessons: Mapping[str, Lesson]) -> bytes:
    table, text = columns(rows, lessons), io.StringIO()
    cells = ([_as_text(value) for value in line.values()] for line in table)
    csv.writer(text).writerows([table[0], *cells])
    return text.getvalue().encode("utf-8-sig")  # Excel needs the BOM for accents.


def _as_text(value: object) -> object:
    return FORMULA_START.sub(r"\1'", value) if isinstance(value, str) else value


def as_json(rows: Sequence[Row], lessons: Mapping[str, Lesson]) -> bytes:
    table = columns(rows, lessons)
    for line, row in zip(table, rows, strict=True):
        line["exercises"] = {
            name: {key: vars(mark)[key] for key in ("status", "message", "diagnosis", "line")}
            for name, mark in row.grade.marks.items()
        }
    return json.dumps(table, ensure_ascii=False, indent=1).encode()


def as_junit(rows: Sequence[Row], _lessons: Mapping[str, Lesson]) -> bytes:
    suite = ET.SubElement(root := ET.Element("testsuites"), "testsuite", name="lessons")
    for row in rows:
        for name in row.grade.marks or ["notebook"]:
            file = row.handin.file.replace("/", ".")
            case = ET.SubElement(suite, "testcase", classname=file, name=name)
            if text := failure(row.grade, name):
                ET.SubElement(case, "failure", message=text.partition("\n")[0]).text = text
    failures = len(suite.findall("*/failure"))
    suite.attrib |= {"tests": f"{len(suite)}", "failures": f"{failures}", "errors": "0"}
    return bytes(ET.tostring(root, "utf-8", xml_declaration=True))


def failure(grade: Grade, exercise: str) -> str:
    """What a test of this exercise fails with. It is empty for a pass."""
    if grade.cause or grade.marks[exercise].status == Status.PASS:
        return grade.cause
    return "\n".join([grade.marks[exercise].message, *grade.notes])
