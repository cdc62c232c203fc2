"""Reads Moodle's download and its grading worksheet, and names the feedback that goes back.

A hand-in is `NAME_ID_assignsubmission_file`, as a folder or before a file's name. In a group
assignment, NAME and ID are the group's, and that ID may also be some student's.
"""

import re
from collections.abc import Sequence
from statistics import mode

from lessons.language import UserError, _
from lessons_teacher.grading.intake.students import Owners, Student, letters, match_paths
from lessons_teacher.grading.platforms.roster import (
    Entry,
    Table,
    Worksheet,
    pad_rows,
    parse_number,
    simplify,
)

FILE_NAME = re.compile(r"(?P<who>(?P<name>.+?)(_(?P<id>\d+))?)_assignsubmission_(?P<kind>[a-z]+)")
BLIND_NAME = re.compile(r"Participante?|Partecipante|Teilnehmer\S*")
IDENTIFIER = re.compile(r"\s*[^\W\d]\D*(?P<id>\d+)\s*")  # `Participant 4101`
HEADERS = {  # In English and Italian. Other languages need --column.
    "identifier": "identifier|identificativo|identificatore",
    "name": "full name|nome( completo| e cognome)?",
    "status": "status|stato",
    "group": "group|gruppo",
    "grade": "grade|valutazione|voto",
    "maximum": "maximum grade|valutazione massima|voto massimo",
    "editable": "grade can be changed|.* puo essere (cambiat|modificat).",
    "modified": "last modified grade|ultima modifica (valutazione|voto)",
    "comment": "feedback comments|commenti( di feedback)?|feedback con commenti",
}
OUR_COMMENT = re.compile(r"(<p>)?[^<]*feedback\.html\.(</p>)?")
GROUP_ASSIGNMENT = (
    "This worksheet is of a group assignment. Its download has the groups' ids, not the "
    "students', so marks cannot be matched safely."
)


def find_owners(paths: Sequence[str]) -> Owners:
    """Yield each path that Moodle named, with its student.

    Under blind marking, the student is anonymous and named `NAME_ID`. An online text is marked as
    an extra, and not as work.
    """
    matches = match_paths(FILE_NAME, paths)
    names = {match["name"] for match in matches.values()}
    people = {match["who"] for match in matches.values()}
    # Blind marking puts one translated word for every name.
    is_one_word_for_all = len(people) > 1 and len(names) == 1 and " " not in min(names)
    for path, match in matches.items():
        is_blind = is_one_word_for_all or bool(BLIND_NAME.fullmatch(match["name"]))
        is_text = match["kind"] != "file" and not path.lower().endswith(".ipynb")
        student = Student(
            name=match["who"] if is_blind else match["name"],
            key=f"Moodle {match['who']}",
            platform="Moodle",
            id=match["id"] or "",
            anonymous=is_blind,
            filed_as=match["who"],
            is_extra=is_text,
            note="online-text" if is_text else "",
        )
        yield path, student


def read_roster(table: Table, column: str | None) -> Worksheet | None:
    """Read a table as Moodle's grading worksheet, in any language, or return None if it is not.

    Raises UserError for a worksheet that cannot be used, such as a group assignment's.
    """
    for index, header in enumerate(table[:-1]):
        columns = _find_columns(header)
        if "identifier" in columns and columns.keys() & {"grade", "maximum", "modified"}:
            return MoodleWorksheet(table[index:], column)
        # In another language, the first full row is the header if `Teilnehmer/in4101` follows.
        if len(header) > 5 and all(cell.strip() for cell in header[:5]):
            is_moodle = IDENTIFIER.fullmatch(table[index + 1][0])
            return MoodleWorksheet(table[index:], column) if is_moodle else None
    return None


def _name_in_download(student: Student) -> str:
    """Return the NAME of the `NAME_ID` under which Moodle filed a hand-in."""
    return student.filed_as.removesuffix(f"_{student.id}")


def _find_columns(header: Sequence[str]) -> dict[str, int]:
    """Map each key of HEADERS to the index of its column, if the header has it."""
    return {
        key: index
        for index, title in enumerate(map(simplify, header))
        for key, pattern in HEADERS.items()
        if re.fullmatch(pattern, title)
    }


class MoodleWorksheet(Worksheet):
    """Moodle's offline grading worksheet, which has a row for each student of one assignment.

    Making one raises UserError for a group assignment, or if a column that it needs is missing.
    """

    platform = "Moodle"
    encoding = "utf-8-sig"
    may_drop_zero = True
    instructions = (
        "In Moodle, open the assignment's submissions. Under Actions (or Grading action), give "
        "{grades} to Upload grading worksheet, and then {feedback} to Upload multiple feedback "
        "files in a zip. Moodle skips a student whose grade has changed since the worksheet was "
        "downloaded, so regrade from a fresh worksheet. If it still skips them, tick "
        '"Allow updating records that have been modified more recently in Moodle than in the '
        'spreadsheet".'
    )

    def __init__(self, table: Table, column: str | None) -> None:
        self._header, *rows = pad_rows(table)
        self._columns = columns = _find_columns(self._header)
        if "identifier" in columns and "grade" in columns and "modified" not in columns:
            raise UserError("The worksheet has lost Last modified (grade), which Moodle needs.")
        if "group" in columns:
            raise UserError(GROUP_ASSIGNMENT)
        titles = list(map(simplify, self._header))
        if column and simplify(column) in titles:
            columns["grade"] = titles.index(simplify(column))
        if "grade" not in columns:
            raise UserError(f"Name the worksheet's grade column with --column: {self._header}.")
        self.mark_column = columns["grade"]
        columns.setdefault("identifier", 0)
        columns.setdefault("maximum", self.mark_column + 1)
        super().__init__([self._entry(row) for row in rows])
        # Moodle reads a mark in the site's language, whatever Excel has done to the others.
        maximum, title = self._cell(rows[0], "maximum"), titles[self.mark_column]
        has_comma = "," in maximum or ("." not in maximum and title in ("valutazione", "voto"))
        self.decimal_sign = "," if has_comma and title != "grade" else "."

    def _cell(self, row: list[str], key: str) -> str:
        """Return a row's cell in the column with this key of HEADERS, or "" if there is none."""
        index = self._columns.get(key, len(row))
        return row[index].strip() if index < len(row) else ""

    def _entry(self, row: list[str]) -> Entry:
        """Return a student's row as an entry, or raise UserError if it has no id number."""
        identifier, status = self._cell(row, "identifier"), simplify(self._cell(row, "status"))
        if not (match := IDENTIFIER.fullmatch(identifier)):
            raise UserError(f"The worksheet's identifier {identifier!r} has no number in it.")
        is_draft = status.startswith(("draft", "bozza"))
        is_locked = simplify(self._cell(row, "editable")) == "no"
        return Entry(
            name=self._cell(row, "name") or identifier,
            id=match["id"],
            cells=row,
            # In Italian, an overdue draft is `in ritardo` too, though it was never submitted.
            late=not is_draft and bool(re.search(r"\b(late|in ritardo)\b", status)),
            draft=is_draft,
            why_locked="the worksheet says that it cannot be changed." if is_locked else "",
        )

    def _full_name(self, entry: Entry) -> str:
        """Return the cell where Moodle puts a row's name. A blind worksheet has a status there."""
        return entry.cells[self._columns.get("name", 1)].strip()

    def match(self, students: Sequence[Student]) -> dict[str, Entry]:
        """Match students to rows by Moodle's id, as `Worksheet.match` does.

        It also raises UserError if a hand-in is filed under a group's name.
        """
        # In any language, the column of groups lies between the names and the grades.
        cells = {letters(cell) for e in self.entries for cell in e.cells[2 : self.mark_column]}
        cells -= {letters(self._full_name(entry)) for entry in self.entries} | {""}
        for student in students:
            if student.platform == self.platform and letters(_name_in_download(student)) in cells:
                raise UserError(GROUP_ASSIGNMENT)
        return super().match(students)

    def confirms(self, student: Student, entry: Entry) -> bool:
        """Whether a hand-in has its row's name. Under blind marking, the id alone is trusted."""
        identifier = self._cell(entry.cells, "identifier")
        is_blind = student.anonymous or letters(student.filed_as) == letters(identifier)
        # Excel saves `?` for each letter that Windows-1252 does not have.
        as_excel_saves = student.name.encode("cp1252", "replace").decode("cp1252")
        has_the_name = self.spelling(student, entry) or as_excel_saves == self._full_name(entry)
        return is_blind or bool(has_the_name)

    def spelling(self, student: Student, entry: Entry) -> str:
        """Return the row's name if it is the student's, and otherwise "".

        Case, accents and punctuation are ignored. It is also enough that one name, of two words or
        more, is part of the other, because a site may show middle names in only one place.
        """
        name = self._full_name(entry)
        in_download = set(map(letters, student.name.split())) - {""}
        in_row = set(map(letters, name.replace("_", " ").split())) - {""}
        shorter, longer = sorted([in_download, in_row], key=len)
        is_part = len(shorter) > 1 and shorter <= longer
        return name if is_part or letters(name) == letters(student.name) else ""

    def maximum(self) -> float:
        """Return the Maximum Grade, or raise UserError naming a row that differs from the rest.

        It is 0 if no row has a number there.
        """
        cells = {entry: self._cell(entry.cells, "maximum") for entry in self.entries}
        numbers = list(filter(None, map(parse_number, cells.values())))
        maximum = mode(numbers) if numbers else 0
        for entry, cell in cells.items():
            if parse_number(cell) != maximum:
                raise UserError(
                    f"The worksheet's row for {entry} has {cell!r} as its maximum grade, where "
                    f"others have {maximum:g}. Correct it, or download the worksheet again."
                )
        return maximum

    def write_comment(self, entry: Entry, score: float, total: float) -> None:
        """Put the score in a row's feedback comment, unless the teacher has written one.

        It does nothing if the worksheet has no column for comments.
        """
        before = self._cell(entry.cells, "comment")
        if "comment" in self._columns and (not before or OUR_COMMENT.fullmatch(before)):
            comment = _("{score} out of {total}. The details are in feedback.html.")
            html = comment.about(score=score, total=total).__html__()
            entry.cells[self._columns["comment"]] = f"<p>{html}</p>"

    def table_to_upload(self, marked: Sequence[Entry]) -> Table:
        return [self._header, *(entry.cells for entry in marked)]

    def feedback_name(self, student: Student, is_matched: bool) -> str:
        # Moodle takes the id from between the first two underscores.
        name = re.sub(r"[_\\/]", " ", _name_in_download(student))
        return f"{name}_{student.id}_assignsubmission_file/feedback.html" if is_matched else ""
