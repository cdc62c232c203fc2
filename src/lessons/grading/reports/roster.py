"""Reads a table as a spreadsheet saved it, and a plain list of names."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lessons.grading.intake.handins import one_line
from lessons.grading.intake.notebooks import decoded
from lessons.grading.intake.students import Student, words
from lessons.language import UserError

Table = list[list[str]]
NAME_HEADER = re.compile(
    r"((first|last|full|sur|student) ?)?names?|students?|student[ei]|alunn[oi]|nominativo"
    r"|(cognome|nome)( e)?( cognome| nome| completo)?"
)


@dataclass(frozen=True)
class Entry:
    """One student of the roster."""

    name: str
    id: str
    cells: list[str]  # Their row of the table.
    maximum: float = 0
    late: bool = False
    locked: bool = False

    def __str__(self) -> str:
        return one_line(f"{self.name} ({self.id})" if self.id else self.name)


def tables_in(path: Path) -> list[Table]:
    """The file as each separator would split it, the likeliest first."""
    content = path.read_bytes()
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise UserError(f"{path} is not a text file. Save the roster as CSV.")
    text = re.sub(r"\A\"?sep=.\"?\r?\n", "", decoded(content).strip("\ufeff\0\x1a"))
    csv.field_size_limit(2**30)  # A worksheet holds each student's online text.
    tables = [
        [row for row in csv.reader(io.StringIO(text, ""), delimiter=sign) if "".join(row).strip()]
        for sign in ",;\t"
    ]
    if not tables[0]:
        raise UserError(f"The roster {path} is empty.")
    return sorted(tables, key=lambda table: -sum(len(row) > 1 for row in table))


def plain(cell: str) -> str:
    return " ".join(words(cell))


def squared(table: Table) -> Table:
    """Excel drops empty cells at the end of a row, or adds some."""
    width = max(place for place, cell in enumerate(table[0], 1) if cell.strip())
    for row in table:
        if "".join(row[width:]).strip():
            raise UserError(
                f"The roster's row `{one_line(row[0])}` has more cells than its header."
            )
    return [(row + [""] * width)[:width] for row in table]


def number_in(cell: str) -> float:
    """0 if there is none. Of a dot and a comma, the last is the decimal sign."""
    text = re.sub(r"[\s']|[.,](?=.*[.,])", "", cell).replace(",", ".")
    return float(text) if re.fullmatch(r"\d+(\.\d*)?", text) else 0


def names_in(table: Table) -> list[Entry]:
    headers = (row for row in table if any(NAME_HEADER.fullmatch(plain(cell)) for cell in row))
    header = next(headers, [])
    wanted = [place for place, cell in enumerate(header) if NAME_HEADER.fullmatch(plain(cell))]
    entries = []
    for row in table[table.index(header) + 1 :] if header else table:
        # One column of `Rossi, Maria` has been split at its comma.
        named = [c for n, c in enumerate(row) if n in wanted or n >= len(header)]
        named = [re.sub(r"^\s*\d+[.)]?\s+(?=\D+$)", "", cell) for cell in named]  # `1. Ann Lee`
        named = [cell.strip() for cell in named if not re.search(r"[@\d]", cell)] or row[:1]
        entries.append(Entry(one_line(" ".join(named).strip()), "", row))
    return entries


def could_be(entry: Entry, student: Student) -> bool:
    """For a list of names only: no mark ever depends on it. Canvas writes `rossimaria`."""
    if student.id and student.id in (cell.strip() for cell in entry.cells):
        return True
    parts: Sequence[str] = words(entry.name)
    turned = ("".join([*parts[place:], *parts[:place]]) for place in range(len(parts)))
    return bool({"".join(words(name)) for name in (student.name, student.label)} & set(turned))
