"""Moodle's grading worksheet and its zip of feedback files."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from lessons import language
from lessons.checking.exercise import Lesson
from lessons.grading.reports.roster import Entry, Table, number_in, plain, squared
from lessons.grading.reports.sheets import sheet
from lessons.grading.results import Person
from lessons.language import UserError, _

IDENTIFIER = re.compile(r"\s*[^\W\d]\D*(\d+)\s*")  # A translated word, and the download's id.
HEADERS = {
    "identifier": "identifier|identificativo|identificatore",
    "name": "full name|nome( completo| e cognome)?",
    "status": "status|stato",
    "group": "group|gruppo",
    "grade": "grade|valutazione|voto",
    "maximum": "maximum grade|valutazione massima|voto massimo",
    "open": "grade can be changed|.* puo essere (cambiat|modificat).",
    "modified": "last modified grade|ultima modifica (valutazione|voto)",
    "comment": "feedback comments|commenti( di feedback)?|feedback con commenti",
}
OUR_COMMENT = re.compile(r"(<p>)?[^<]*feedback\.html\.(</p>)?")


class Moodle:
    name = "Moodle"
    encoding = "utf-8-sig"
    where = (
        "In Moodle, open the assignment's submissions. Under Actions (or Grading action), give "
        "{grades} to Upload grading worksheet, and then {feedback} to Upload multiple feedback "
        "files in a zip."
    )

    @staticmethod
    def header_in(table: Table) -> int | None:
        """In any language, it is the row above the first `Participant 4101`."""
        for place, (header, row) in enumerate(pairwise(table)):
            named = any(re.fullmatch(HEADERS["identifier"], plain(cell)) for cell in header)
            is_wide = len(header) > 5 and all(cell.strip() for cell in header[:5])
            if (named and len(header) > 2) or (is_wide and IDENTIFIER.fullmatch(row[0])):
                return place
        return None

    def __init__(self, table: Table, column: str | None) -> None:
        header, *rows = self.table = squared(table)
        self._columns = at = {
            role: place
            for role, pattern in HEADERS.items()
            for place, cell in enumerate(header)
            if re.fullmatch(pattern, plain(cell))
        }
        if column and plain(column) in map(plain, header):
            at["grade"] = list(map(plain, header)).index(plain(column))
        if "grade" not in at:
            raise UserError(f"Name the worksheet's grade column with --column: {header}.")
        at.setdefault("maximum", at["grade"] + 1)
        if "identifier" in at and "modified" not in at:
            raise UserError("The worksheet has lost Last modified (grade), which Moodle needs.")
        if "group" in at:
            raise UserError(
                "This worksheet is of a group assignment. Its download has the groups' ids, not "
                "the students', so marks cannot be matched safely."
            )
        self.entries = [self._entry(row) for row in rows]
        # Moodle reads a mark in the site's language, whatever Excel has done to the others.
        maximum, title = self._cell(rows[0], "maximum"), plain(header[at["grade"]])
        has_comma = "," in maximum or ("." not in maximum and title in ("valutazione", "voto"))
        self.decimal_sign = "," if has_comma and title != "grade" else "."
        self.column = at["grade"]

    def _cell(self, row: list[str], role: str) -> str:
        return "".join(row[self._columns.get(role, len(row)) :][:1])

    def _entry(self, row: list[str]) -> Entry:
        identifier = row[self._columns.get("identifier", 0)]
        if not (found := IDENTIFIER.fullmatch(identifier)):
            raise UserError(f"The worksheet's identifier {identifier!r} has no number in it.")
        return Entry(
            self._cell(row, "name") or identifier,
            found[1],
            row,
            number_in(self._cell(row, "maximum")),
            late=bool(re.search(r"\b(late|in ritardo)\b", self._cell(row, "status"))),
            locked=plain(self._cell(row, "open")) == "no",
        )

    def comment(self, entry: Entry, person: Person, score: int, total: int) -> None:
        """Unless the teacher has written one."""
        before = self._cell(entry.cells, "comment").strip()
        if "comment" in self._columns and (not before or OUR_COMMENT.fullmatch(before)):
            said = _(
                "{score} out of {total}. The details are in feedback.html.",
                score=score,
                total=total,
            )
            with language.speaking(person.language):
                entry.cells[self._columns["comment"]] = f"<p>{said.__html__()}</p>"

    def feedback(
        self, person: Person, lessons: Mapping[str, Lesson]
    ) -> Iterator[tuple[str, bytes]]:
        # Moodle takes the id from between the first two underscores.
        name = re.sub(r"[_\\/]", " ", person.student.label.rpartition("_")[0])
        if person.student.id:
            folder = f"{name}_{person.student.id}_assignsubmission_file"
            yield f"{folder}/feedback.html", sheet(person, lessons).encode()
