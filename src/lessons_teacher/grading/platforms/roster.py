"""Reads a class's roster from a spreadsheet's file, and matches its rows to the students."""

import csv
import io
import re
from abc import ABC, abstractmethod
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from lessons.language import UserError
from lessons_teacher.grading.intake.archives import decode
from lessons_teacher.grading.intake.students import Student, letters, name_orders, one_line, words
from lessons_teacher.grading.workbooks import is_workbook, read_workbook

Table = list[list[str]]
NAME_HEADER = re.compile(
    r"((first|last|full|sur|student) ?)?names?|students?|student[ei]|alunn[oi]|nominativo"
    r"|(cognome|nome)( e)?( cognome| nome| completo)?"
)


@dataclass(frozen=True, eq=False)
class Entry:
    """One student's row of a roster."""

    name: str
    id: str  # The platform's own. A plain list of names has none.
    cells: list[str]
    late: bool = False
    draft: bool = False
    why_locked: str = ""  # Why their mark must be left alone, if it must.

    @property
    def email(self) -> str:
        """The first cell that is an e-mail address and nothing else, or ""."""
        cells = (cell.strip() for cell in self.cells)
        return next((cell for cell in cells if re.fullmatch(r"[^\s@<>]+@[^\s@<>]+", cell)), "")

    def __str__(self) -> str:
        return one_line(f"{self.name} ({self.id})" if self.id else self.name)


class Roster:
    """A list of a class's students. It shows who is missing, and no mark depends on it."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries

    def match(self, students: Sequence[Student]) -> dict[str, Entry]:
        """Find each student's row, and return the rows by the students' keys. None is used twice.

        A platform's id is tried first, then the name, and then an id in any cell of the row.
        """
        rows_with: defaultdict[tuple[str, str], deque[Entry]] = defaultdict(deque)
        for entry in self.entries:
            rows_with["id", entry.id.casefold()].append(entry)
            for name in name_orders(entry.name):
                rows_with["name", name].append(entry)
            for cell in entry.cells:
                rows_with["cell", cell.strip()].append(entry)
        clues = [(each, "id", each.id.casefold()) for each in students]
        clues += [(each, "name", letters(each.name)) for each in students]
        clues += [(each, "name", letters(each.filed_as)) for each in students]
        clues += [(each, "cell", each.id) for each in students]
        matches, taken = dict[str, Entry](), set()
        for student, kind, text in clues:
            candidates = rows_with[kind, text]
            while text and candidates and student.key not in matches:
                entry = candidates.popleft()
                if entry not in taken:
                    matches[student.key] = entry
                    taken.add(entry)
        return matches

    def spelling(self, student: Student, entry: Entry) -> str:
        """Return the row's name if the row has the student's id or name, and otherwise ""."""
        has_their_id = bool(entry.id) and entry.id.casefold() == student.id.casefold()
        has_their_name = letters(student.name) in name_orders(entry.name)
        return entry.name if has_their_id or has_their_name else ""

    def why_unmatched(self, student: Student) -> str:
        """Return "", because a student who matches no row of a plain list is simply not listed.

        A subclass may return a sentence that gives another reason.
        """
        return ""


class Worksheet(Roster, ABC):
    """A roster with a platform's ids and a column for marks, which the platform can import.

    Each platform's subclass supplies the attributes and the abstract methods. Making one raises
    UserError if two rows have the same id.
    """

    platform: str  # As in `Student.platform`.
    encoding: str  # Of the file that the platform imports.
    instructions: str  # Where the teacher uploads the files, which are {grades} and {feedback}.
    mark_column: int
    decimal_sign: str
    may_drop_zero = False  # Its import may take a mark of 0 for no mark.

    def __init__(self, entries: Sequence[Entry]) -> None:
        super().__init__(entries)
        for id, count in Counter(entry.id.lstrip("0") for entry in entries).items():
            if id and count > 1:
                raise UserError(f"The roster has {count} rows with the id {one_line(id)}.")
        self._by_id = {entry.id.lstrip("0"): entry for entry in entries if entry.id}

    def match(self, students: Sequence[Student]) -> dict[str, Entry]:
        """Find each student's row by the platform's id, and return the rows by students' keys.

        A student is left out if another has the same id, or `confirms` rejects the row.
        Raises UserError if no hand-in has an id from this platform.
        """
        with_ids = [each for each in students if each.platform == self.platform and each.id]
        if not with_ids:
            raise UserError(
                f"The roster is from {self.platform}, but the hand-ins are not a {self.platform} "
                "download, so they have no ids to match."
            )
        id_counts = Counter(student.id.lstrip("0") for student in with_ids)
        matches = {}
        for student in with_ids:
            id = student.id.lstrip("0")
            if id in self._by_id and id_counts[id] == 1 and self.confirms(student, self._by_id[id]):
                matches[student.key] = self._by_id[id]
        return matches

    def why_unmatched(self, student: Student) -> str:
        entry = self._by_id.get(student.id.lstrip("0"))
        if entry and student.platform == self.platform:
            return f"Its id is that of {entry}, but it may be someone else's, so it gets no mark."
        return ""

    @abstractmethod
    def confirms(self, student: Student, entry: Entry) -> bool:
        """Whether the row that has a student's id can be trusted to be theirs.

        Each subclass supplies this.
        """

    @abstractmethod
    def maximum(self) -> float:
        """Return the assignment's full marks: 0 if it is not graded in points.

        Each subclass supplies this.
        """

    @abstractmethod
    def table_to_upload(self, marked: Sequence[Entry]) -> Table:
        """Return the table for the platform to import, with only these students' rows.

        Each subclass supplies this.
        """

    @abstractmethod
    def feedback_name(self, student: Student, is_matched: bool) -> str:
        """Return the path that a file's feedback needs in the zip to upload, or "" to send none.

        Each subclass supplies this. The path's extension decides whether the feedback is a web
        page, a notebook or a zip.
        """

    def write_comment(self, entry: Entry, score: float, total: float) -> None:
        """Do nothing. A subclass whose platform has a column for comments puts the score there."""


def read_tables(path: Path) -> list[Table]:
    """Return the tables that a file may hold, the likeliest first, without their empty rows.

    They are a workbook's sheets, or a CSV file as split at commas, at semicolons and at tabs.
    Raises UserError if the file is empty, or is neither.
    """
    content = path.read_bytes()
    if is_workbook(path) and content.startswith(b"PK"):
        tables = read_workbook(path)
    elif content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise UserError(f"{path} is not a table that can be read. Save it as .xlsx or CSV.")
    else:
        text = re.sub(r"\A\"?sep=.\"?\r?\n", "", decode(content, "cp1252").rstrip("\x1a"))
        csv.field_size_limit(2**30)  # A worksheet holds each student's online text.
        tables = [list(csv.reader(io.StringIO(text, ""), delimiter=sign)) for sign in ",;\t"]
        tables.sort(key=lambda table: -sum(len(row) > 1 for row in table if "".join(row).strip()))
    tables = [[row for row in table if "".join(row).strip()] for table in tables]
    if not any(tables):
        raise UserError(f"The file {path} is empty.")
    return list(filter(None, tables))


def read_records(path: Path, needed: Sequence[str]) -> list[dict[str, str]]:
    """Read a table that has these columns, and return each row as a dict by column title.

    Titles become lower-case words (`platform id`), cells are stripped, and rows above the header
    are ignored. Raises UserError unless just one sheet has those titles, or if a row has
    too many cells.
    """
    found = []
    for table in read_tables(path):
        headers = (n for n, row in enumerate(table) if set(needed) <= set(map(simplify, row)))
        found += [table[index:] for index in islice(headers, 1)]
    if not found:
        raise UserError(f"{path} needs a header row with the columns: {', '.join(needed)}.")
    if is_workbook(path) and len(found) > 1:
        raise UserError(f"{path} has {len(found)} sheets with these columns. Keep just one.")
    titles, *rows = pad_rows(found[0], str(path))
    return [dict(zip(map(simplify, titles), map(str.strip, row), strict=True)) for row in rows]


def read_list_of_names(table: Table) -> Roster:
    """Read a table of names, with or without a header, and ignore its numbers and addresses."""
    header = next((row for row in table if any(map(_is_name_header, row))), [])
    other_columns = {index for index, title in enumerate(header) if not _is_name_header(title)}
    rows = table[table.index(header) + 1 :] if header else table
    entries = []
    for row in rows:
        # Cells beyond the header are kept, because `Rossi, Maria` is split at its comma.
        cells = [cell for index, cell in enumerate(row) if index not in other_columns]
        cells = [re.sub(r"^\s*\d+[.)]?\s+(?=\D+$)", "", cell) for cell in cells]  # `1. Ann Lee`
        cells = [cell.strip() for cell in cells if not re.search(r"[@\d]", cell)] or row[:1]
        entries.append(Entry(" ".join(cells).strip(), "", row))
    return Roster(entries)


def simplify(cell: str) -> str:
    """Reduce a cell to lower-case words, to compare it: ` SIS_User ID` gives `sis user id`."""
    return " ".join(words(cell))


def pad_rows(table: Table, file: str = "The roster") -> Table:
    """Make every row as wide as the header. Excel drops empty cells at the end, or adds some.

    Raises UserError for a row that has text beyond the last column.
    """
    width = max(number for number, cell in enumerate(table[0], 1) if cell.strip())
    for row in table:
        if "".join(row[width:]).strip():
            name = one_line(row[0])
            raise UserError(f"{file} has a row, `{name}`, with more cells than its header.")
    return [(row + [""] * width)[:width] for row in table]


def parse_number(cell: str) -> float:
    """Return the number in a cell, or 0. Its last dot or comma is taken as the decimal sign.

    Anything but a plain number, such as `-3` or `80%`, gives 0.
    """
    text = re.sub(r"[\s']|[.,](?=.*[.,])", "", cell).replace(",", ".")
    return float(text) if re.fullmatch(r"\d+(\.\d*)?", text) else 0


def _is_name_header(cell: str) -> bool:
    return bool(NAME_HEADER.fullmatch(simplify(cell)))
