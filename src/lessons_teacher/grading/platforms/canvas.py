"""Reads Canvas's download and its gradebook export, and names the feedback that goes back.

A hand-in is `lastfirst[_LATE]_USERID_FILEID_FILE`, or `[LATE_]anon_CODE_FILEID_FILE` when grading
is anonymous. A typed text or a link ends in `_text.html` or `_link.html`, and has no FILEID.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from lessons.language import UserError
from lessons_teacher.grading.intake.students import (
    Owners,
    Student,
    letters,
    match_paths,
    name_orders,
    stem,
)
from lessons_teacher.grading.platforms.roster import (
    Entry,
    Table,
    Worksheet,
    pad_rows,
    parse_number,
    simplify,
)

DATE = r"\d\d?_20\d\d_|20\d\d_\d\d?_|\d\d?_\d\d?_20\d\d\b"  # Its numbers are not ids.
NAMED = rf"(?:(?P<name>(?:(?!_\d+_).)*?)_)??(?P<late>LATE_|late_)?(?!{DATE})(?P<id>[1-9]\d*)"
FILE_NAME = re.compile(
    rf"(?:(?P<late_anon>LATE_)?anon_(?P<code>[A-Za-z0-9]{{5}})|(?=.*[^\W\d_].*_\d){NAMED})"
    r"_(?:(?P<file_id>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)$"
)
FIRST_HEADERS = "student id |lastname firstname id"
ASSIGNMENT_HEADER = re.compile(r"(?s)\s*(?P<title>.*\S)\s*\((?P<id>\d+)\)\s*")


def find_owners(paths: Sequence[str]) -> Owners:
    """Yield each path that Canvas named, with its student.

    Anyone can put two numbers in a file's name. So at least half of the paths must fit, each
    USERID must go with one name, and each FILEID with one file.
    """
    matches = match_paths(FILE_NAME, paths)
    names, files = defaultdict(set), defaultdict(set)
    for match in matches.values():
        names[match["id"]].add(match["name"])
        files[match.group("id", "code", "file_id")].add(stem(match["file"] or ""))
    matches = {
        path: match
        for path, match in matches.items()
        if len(names[match["id"]]) == 1 and len(files[match.group("id", "code", "file_id")]) == 1
        if match["code"] or match["name"] or match["late"]
    }
    if 2 * len(matches) < len(paths):
        return
    for path, match in matches.items():
        id = match["code"] or match["id"]
        student = Student(
            name=f"anon_{id}" if match["code"] else match["name"] or id,
            key=f"Canvas {id}",
            platform="Canvas",
            id=id,
            late=bool(match["late"] or match["late_anon"]),
            anonymous=bool(match["code"]),
            filed_as=match[0],
            is_extra=not match["file"],
            note="" if match["file"] else "online-text",
        )
        yield path, student


def read_roster(table: Table, column: str | None) -> Worksheet | None:
    """Read a table as Canvas's gradebook export, or return None if it is not one."""
    for index, row in enumerate(table):
        titles = list(map(simplify, row))
        if re.match(FIRST_HEADERS, " ".join(titles[:3])) and "section" in titles:
            return CanvasExport(table[index:], column)
    return None


class CanvasExport(Worksheet):
    """Canvas's gradebook export, which has a column for every assignment of the course.

    Making one picks the assignment that `column` names, or the only one. It raises UserError if
    that is unclear, or the Points Possible row is missing.
    """

    platform = "Canvas"
    encoding = "utf-8"
    instructions = (
        "In Canvas, give {grades} to Grades > Import, and {feedback} to Re-Upload Submissions on "
        "the assignment's page."
    )

    def __init__(self, table: Table, column: str | None) -> None:
        header, *rows = pad_rows(table)
        points = next((row for row in rows if "points possible" in simplify(row[0])), None)
        if points is None:
            raise UserError("The export has lost its Points Possible row.")
        self._header, self._points = header, points
        self.mark_column = self._choose_column(column)
        self.decimal_sign = "," if re.search(r",\d*\s*$", points[self.mark_column]) else "."
        titles = list(map(simplify, header))
        id_column, self._student_columns = titles.index("id"), titles.index("section") + 1
        entries = []
        for row in rows:
            name, id = ", ".join(row[:id_column]), row[id_column].strip().removesuffix(".0")
            why_locked = "they are excused." if simplify(row[self.mark_column]) == "ex" else ""
            if row is not points and (id or row[0].strip()):
                entries.append(Entry(name.strip(), id, row, why_locked=why_locked))
        super().__init__(entries)

    def _choose_column(self, wanted: str | None) -> int:
        """Return the index of the assignment with this title or id, or of the only one.

        Raises UserError if that leaves no column, or several.
        """
        assignments, chosen = [], []
        for index, title in enumerate(self._header):
            match = ASSIGNMENT_HEADER.fullmatch(title)
            if match and "read only" not in self._points[index]:
                assignments.append(title.strip())
                if not wanted or simplify(wanted) in map(simplify, [title, *match.groups()]):
                    chosen.append(index)
        if not assignments:
            raise UserError("The export has no assignment's column.")
        if len(chosen) != 1:
            listed = "\n  ".join(assignments)
            raise UserError(f"Name one of the export's assignments with --column:\n  {listed}")
        return chosen[0]

    def match(self, students: Sequence[Student]) -> dict[str, Entry]:
        """Match students to rows by Canvas's id. Raises UserError for a group assignment.

        Canvas files a group's work under the group's name, with the id of one member.
        """
        matches = super().match(students)
        named = [each for each in students if each.key in matches and each.name != each.id]
        groups = [
            each.name
            for each in named
            if not any(letters(each.name) in o for o in name_orders(matches[each.key].name))
        ]
        if 2 * len(groups) > len(named) and len(matches) < len(self.entries):
            raise UserError(
                f"This looks like a group assignment: the hand-ins have names such as {groups[0]}, "
                "and the export does not say who is in which group. Grade it without --roster, "
                "and enter each group's mark in SpeedGrader."
            )
        return matches

    def confirms(self, student: Student, entry: Entry) -> bool:
        return not student.anonymous  # An anonymous code may be all digits, like somebody's id.

    def why_unmatched(self, student: Student) -> str:
        if student.anonymous and student.platform == self.platform:
            return "Canvas imports no marks while grading is anonymous."
        return super().why_unmatched(student)

    def maximum(self) -> float:
        return parse_number(self._points[self.mark_column])

    def table_to_upload(self, marked: Sequence[Entry]) -> Table:
        """Return these students' rows, with only the columns that name them and the marks.

        Canvas imports every column, so any other would undo what was entered since the export.
        """
        rows = [self._header, self._points, *(entry.cells for entry in marked)]
        return [[*row[: self._student_columns], row[self.mark_column]] for row in rows]

    def feedback_name(self, student: Student, is_matched: bool) -> str:
        """Return the name of the student's own file, in which Canvas finds the ids it needs.

        A typed text or a link gives "", and so gets no feedback. `is_matched` makes no difference.
        """
        if student.is_extra:
            return ""
        # Canvas would take a file whose name starts with `link` for a link.
        return re.sub(r"_(link[^_]*)$", r"_-\1", student.filed_as)
