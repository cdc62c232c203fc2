"""Canvas's gradebook export, and the zip for Re-upload Submissions."""

import io
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping

from lessons import language
from lessons.checking.exercise import Lesson
from lessons.grading.reports.roster import Entry, Table, number_in, plain, squared
from lessons.grading.results import Person, Row
from lessons.jupyter.rendering import render
from lessons.language import UserError

FIRST_COLUMNS = "student id |lastname firstname id"
ASSIGNMENT = re.compile(r"(?s)\s*(?P<title>.*\S)\s*\((?P<id>\d+)\)\s*")


class Canvas:
    name = "Canvas"
    encoding = "utf-8"
    where = (
        "In Canvas, give {grades} to Grades > Import, and {feedback} to Re-Upload Submissions on "
        "the assignment's page."
    )

    @staticmethod
    def header_in(table: Table) -> int | None:
        for place, row in enumerate(table):
            cells = list(map(plain, row))
            if re.match(FIRST_COLUMNS, " ".join(cells[:3])) and "section" in cells:
                return place
        return None

    def __init__(self, table: Table, column: str | None) -> None:
        header, *rows = self.table = squared(table)
        points = next((row for row in rows if "points possible" in plain(row[0])), None)
        if points is None:
            raise UserError("The export has lost its Points Possible row.")
        choices = {
            place: found
            for place, found in enumerate(map(ASSIGNMENT.fullmatch, header))
            if found and "read only" not in points[place]
        }
        chosen = [
            place
            for place, found in choices.items()
            if not column or plain(column) in map(plain, (found[0], found["title"], found["id"]))
        ]
        if len(chosen) != 1:
            listed = "".join(f"\n  {found[0].strip()}" for found in choices.values())
            raise UserError(
                f"Name one of the export's assignments with --column:{listed}"
                if choices
                else "The export has no assignment's column."
            )
        [self.column], ids = chosen, list(map(plain, header)).index("id")
        maximum = points[self.column]
        self.decimal_sign = "," if re.search(r",\d*\s*$", maximum) else "."
        most = number_in(maximum)
        self.entries = [
            Entry(", ".join(row[:ids]), row[ids].strip().removesuffix(".0"), row, most)
            for row in rows
            if row is not points and (row[ids] + row[0]).strip()
        ]

    def comment(self, entry: Entry, person: Person, score: int, total: int) -> None:
        """The export has no column for one."""

    def feedback(
        self, person: Person, lessons: Mapping[str, Lesson]
    ) -> Iterator[tuple[str, bytes]]:
        """Canvas shows it under the name of the student's own file, so it must be of that kind."""
        by_file = defaultdict(list)
        for row in person.rows:
            by_file[row.handin.student.label].append(row)
        for name, rows in by_file.items():
            notebook = _notebook(rows, person.language, lessons)
            name = re.sub(r"_(link[^_]*)$", r"_-\1", name)  # Canvas would take it for a link.
            if name.lower().endswith(".zip"):
                yield name, zipped({"feedback.ipynb": notebook})
            elif any(row.grade.marks for row in rows) or name.lower().endswith(".ipynb"):
                yield name, notebook


def zipped(files: Mapping[str, bytes], comment: bytes = b"") -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = comment
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def _notebook(rows: list[Row], spoken: str, lessons: Mapping[str, Lesson]) -> bytes:
    """Each answer is a cell, with its card as that cell's output."""
    cells: list[dict[str, object]] = []
    for row in rows:
        with language.speaking(spoken):
            heading = render("grading/heading.html", row=row, lessons=lessons)
        # On one line: after a blank one, the student's text would be read as Markdown.
        cells.append({"cell_type": "markdown", "source": " ".join(heading.split())})
        for mark in row.grade.marks.values():
            html = render("grading/card.html", mark=mark, grade=row.grade)
            card = {"output_type": "display_data", "metadata": {}, "data": {"text/html": html}}
            code = {"cell_type": "code", "execution_count": None, "source": mark.code}
            cells.append(code | {"outputs": [card]})
    notebook = {"cells": [cell | {"metadata": {}} for cell in cells], "metadata": {}}
    return json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 4}, indent=1).encode()
