"""The teacher's own marks: reads the --marks file, applies it, and offers one to fill in."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lessons.checking.exercise import Lesson, total_of
from lessons.checking.result import Result, Status
from lessons.checking.running.values import closest_name, escape_controls
from lessons.grading.intake.handins import HandIn
from lessons.grading.intake.students import Student, one_line
from lessons.grading.platforms.roster import read_records
from lessons.grading.reports.gradebook import as_spreadsheet, comparable_text
from lessons.grading.results import Grade, Mark, Row, by_student, card_for
from lessons.language import UserError


@dataclass(frozen=True)
class OwnMark:
    """One row of the file. With no points, it only adds a comment."""

    points: float | None
    comment: str


class OwnMarks:
    """The rows of a --marks file. Making one raises UserError for any row that is not clear.

    `lessons` are the ones being graded, and `known` has every exercise, whatever --only says.
    """

    def __init__(
        self,
        path: Path,
        handins: Sequence[HandIn],
        lessons: Mapping[str, Lesson],
        known: Mapping[str, Lesson],
    ) -> None:
        self._lessons = lessons
        self._left_out = _clues_in(known) - _clues_in(lessons)  # By --only.
        self._students = students_by_clue(handins)
        self._handed_in: dict[str, set[str]] = defaultdict(set)  # Each student's lessons.
        for handin in handins:
            self._handed_in[handin.student.key] |= lessons.keys() & handin.lessons
        # By the student's key, the lesson and the exercise, which is "" for the whole score.
        self._marks: dict[tuple[str, str, str], OwnMark] = {}
        for record in read_records(path, ["student", "exercise", "points"]):
            try:
                self._add(record)
            except ValueError as mistake:
                row = ", ".join(record[title] for title in ("student", "exercise", "points"))
                raise UserError(one_line(f"{path}, the row `{row}`: {mistake}")) from None

    def _add(self, record: Mapping[str, str]) -> None:
        """Store one row's mark, or raise ValueError to say what is wrong with the row.

        A row with no points and no comment is ignored, as is an exercise that --only left out.
        """
        points, comment = record["points"].replace(",", "."), record.get("comment", "")
        is_blank = not points and not comment  # It is still to be filled in.
        if is_blank or record["exercise"].casefold() in self._left_out:
            return
        if points and not re.fullmatch(r"\d+\.?\d*|\.\d+", points):
            raise ValueError("the points must be a number, from 0 up.")
        if points.isdecimal() and comment.isdecimal():
            raise ValueError(f"if that is {points}.{comment}, a comma has split it. Use a dot.")
        key = self._student_named(record["student"]).key
        lesson, exercise = self._exercise_named(record["exercise"], key)
        possible = {each.name: each.points for each in lesson.exercises} | {"": lesson.points}
        if points and float(points) > possible[exercise]:
            raise ValueError(f"that is more than the {possible[exercise]} that it is worth.")
        mark = OwnMark(total_of([float(points)]) if points else None, escape_controls(comment))
        if self._marks.setdefault((key, lesson.name, exercise), mark) != mark:
            raise ValueError("an earlier row says something else about the same answer.")

    def _student_named(self, clue: str) -> Student:
        students = list(self._students.get(comparable_text(clue), {}).values())
        if not students:
            raise ValueError("no student who handed something in has that name, id or e-mail.")
        if len(students) > 1:
            raise ValueError(
                f"{len(students)} students match. Give their platform_id, e-mail or file, as the "
                "gradebook has it."
            )
        return students[0]

    def _exercise_named(self, given: str, student_key: str) -> tuple[Lesson, str]:
        """Return the lesson and the exercise that a cell names. For a whole score, that is "".

        Raises ValueError if it names nothing that the student handed in, or several things.
        """
        # A hand-in that could not be read has no lesson, and so may be any that the class did.
        theirs = self._handed_in[student_key] or set().union(*self._handed_in.values())
        options = defaultdict(list)
        for lesson in sorted(theirs):
            for clue in ("", lesson):
                options[clue.casefold()].append((self._lessons[lesson], ""))
        for lesson in sorted(self._handed_in[student_key]):
            for name in self._lessons[lesson].names:
                for clue in (name, f"{lesson}.{name}"):
                    options[clue.casefold()].append((self._lessons[lesson], name))
        found = options.get(given.casefold(), [])
        if not found:
            near = closest_name(given, filter(None, options))
            advice = f" Did you mean {near}?" if near else ""
            raise ValueError(f"this student handed in no exercise of that name.{advice}")
        if len(found) > 1:
            choices = " or ".join(f"{lesson.name}.{name}".rstrip(".") for lesson, name in found)
            raise ValueError(f"it could be several things. As the exercise, write {choices}.")
        return found[0]

    def apply(self, row: Row) -> Row:
        """Return a copy of a gradebook row, with the teacher's marks and comments in it.

        A mark applies to every hand-in of that lesson by the student. If none of their files holds
        a lesson that is being graded, the row takes the one that the teacher scored.
        """
        grade, key = row.grade, row.handin.student.key
        if not self._handed_in[key]:
            marked = (lesson for lesson in self._lessons if (key, lesson, "") in self._marks)
            grade = replace(grade, lesson=next(marked, grade.lesson))
        marks = {
            name: _marked(name, mark, self._marks.get((key, grade.lesson, name)), grade)
            for name, mark in grade.marks.items()
        }
        whole = None
        if own := self._marks.get((key, grade.lesson, "")):
            unchanged = Mark(Status.MARKED.value, out_of=self._lessons[grade.lesson].points)
            whole = _marked("", unchanged, own, grade)
        return Row(row.handin, replace(grade, marks=marks, whole=whole))


def _clues_in(lessons: Mapping[str, Lesson]) -> set[str]:
    """Return, in lower case, every way to name one of these lessons or their exercises."""
    pairs = [(lesson, name) for lesson in lessons for name in lessons[lesson].names]
    return {clue.casefold() for pair in pairs for clue in (*pair, ".".join(pair))}


def _marked(exercise: str, mark: Mark, own: OwnMark | None, grade: Grade) -> Mark:
    """Return an exercise's mark with the teacher's points and comment, where `own` has them.

    Points also turn a written answer from "to mark" to "marked", with a new card.
    """
    if own is None:
        return mark
    if own.points is None:
        return replace(mark, comment=own.comment)
    if mark.status == Status.TO_MARK:
        result = Result(exercise, Status.MARKED)
        card = card_for(result, grade.language)
        mark = replace(mark, status=Status.MARKED.value, message=str(result), card=card)
    return replace(mark, points=own.points, is_teachers=True, comment=own.comment)


def students_by_clue(handins: Sequence[HandIn]) -> dict[str, dict[str, Student]]:
    """Map each name, id, e-mail address and file to the students who have it, by their keys."""
    students: dict[str, dict[str, Student]] = defaultdict(dict)
    for handin in handins:
        student = handin.student
        for clue in filter(None, (student.name, student.id, student.email, handin.file)):
            students[comparable_text(clue)][student.key] = student
    return students


def marks_to_fill_in(rows: Sequence[Row]) -> bytes:
    """Return a --marks file with a row for each unmarked answer, or no bytes if there is none.

    Only each student's best hand-in of a lesson is looked at.
    """
    students, records = students_by_clue([row.handin for row in rows]), []
    for results in by_student(rows):
        lessons = {row.grade.lesson for row in results.rows}
        for row in filter(None, map(results.best_row, sorted(lessons))):
            student = results.student
            clues = filter(None, (student.name, student.id, row.handin.file))
            clue = next((c for c in clues if len(students[comparable_text(c)]) == 1), student.name)
            for name in row.grade.unmarked:
                exercise = name if len(lessons) == 1 else f"{row.grade.lesson}.{name}"
                mark = row.grade.marks[name]
                record = {"student": clue, "exercise": exercise, "points": "", "comment": ""}
                records.append(record | {"out_of": mark.out_of, "answer": mark.code})
    records.sort(key=lambda record: str(record["exercise"]))
    return as_spreadsheet(records) if records else b""
