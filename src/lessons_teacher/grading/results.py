"""The records that grading produces. They are plain data, so another machine can send them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lessons.checking.exercise import total_of
from lessons.checking.result import Result, Status
from lessons.checking.running.values import escape_controls
from lessons.jupyter.widgets.cards import render_result
from lessons.language import ENGLISH, Message, speaking
from lessons_teacher.grading.intake.handins import HandIn
from lessons_teacher.grading.intake.students import Student
from lessons_teacher.grading.notes import Note, note


@dataclass(frozen=True)
class Mark:
    """The result of one exercise in one notebook."""

    status: str
    message: str = ""  # The card as text, in English.
    diagnosis: str | None = None  # The id of the mistake that was recognised, such as `boundary`.
    line: str | None = None  # The student's line that the card points at.
    topic: str = ""  # What the teacher may want to teach again.
    card: str = ""  # As HTML, in the student's language.
    code: str = ""  # The student's answer.
    points: float = 0  # What it earned.
    out_of: float = 1
    parts: Sequence[tuple[str, float, float]] = ()  # Each one's name, points and maximum.
    is_teachers: bool = False  # The points come from --marks.
    comment: str = ""  # The teacher's.

    @property
    def tone(self) -> str:
        """The CSS class that colours this mark's card."""
        return Status(self.status).tone


@dataclass(frozen=True)
class Grade:
    """The marks that one notebook earned in one lesson, or the reason why it has none."""

    lesson: str
    marks: dict[str, Mark] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)  # For the teacher.
    notes_html: list[str] = field(default_factory=list)  # For the student, in their language.
    language: str = ENGLISH
    cause: str = ""  # Why there are no marks.
    whole: Mark | None = None  # The teacher's points or comment for the lesson as a whole.

    @classmethod
    def withheld(cls, lesson: str, cause: Message, language: str) -> "Grade":
        """Return a grade with no score, which tells the teacher and the student the cause."""
        return cls(lesson, {}, [], [as_html(cause, language)], language, in_english(cause))

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Grade":
        marks = {name: Mark(**mark) for name, mark in data["marks"].items()}
        return replace(cls(**data), marks=marks, notes=list(map(Note.from_json, data["notes"])))

    @property
    def score(self) -> float | None:
        """The points earned: the teacher's for the whole lesson, or else the sum of the marks.

        It is None if the notebook could not be graded, and the teacher gave no whole score.
        """
        if self.whole and self.whole.is_teachers:
            return self.whole.points
        return None if self.cause else total_of(mark.points for mark in self.marks.values())

    @property
    def out_of(self) -> float | None:
        if self.whole and self.whole.is_teachers:
            return self.whole.out_of
        return None if self.cause else total_of(mark.out_of for mark in self.marks.values())

    @property
    def unmarked(self) -> list[str]:
        """The names of the written answers still to mark: none if the teacher set the score."""
        if self.whole and self.whole.is_teachers:
            return []
        return [name for name, mark in self.marks.items() if mark.status == Status.TO_MARK]

    @property
    def highest_possible(self) -> float:
        """The score if every answer still to mark were given full points."""
        return total_of([self.score or 0, *(self.marks[name].out_of for name in self.unmarked)])

    @property
    def teachers_notes(self) -> list[Note]:
        """A note for the gradebook on each of the teacher's own marks and comments."""
        notes = []
        for name, mark in [*self.marks.items(), ("the whole score", self.whole)]:
            if mark and mark.is_teachers:
                notes.append(note("your-mark", name, mark.points, mark.out_of, mark.comment))
            elif mark and mark.comment:
                notes.append(note("your-comment", name, mark.comment))
        return notes


def ungraded(handin: HandIn, cause: Message) -> list[Grade]:
    """Return a grade with no score for each lesson of a hand-in that cannot be graded.

    A hand-in that holds no lesson gets one such grade, with "" as its lesson.
    """
    return [Grade.withheld(name, cause, handin.language) for name in handin.lessons or [""]]


@dataclass(frozen=True)
class Row:
    """A row of the gradebook: a hand-in, and its grade in one lesson."""

    handin: HandIn
    grade: Grade

    @property
    def notes(self) -> list[Note]:
        """All that the teacher is told about this row, starting with why it has no score."""
        grade = self.grade
        notes = [note("no-score", grade.cause)] if grade.cause else []
        notes += [note("to-mark", ", ".join(grade.unmarked))] if grade.unmarked else []
        return [*notes, *grade.teachers_notes, *self.handin.notes, *grade.notes]


@dataclass(frozen=True)
class StudentResults:
    """One student's rows of the gradebook."""

    rows: list[Row]

    @property
    def student(self) -> Student:
        return self.rows[0].handin.student

    def best_row(self, lesson: str) -> Row | None:
        """Return their highest-scoring row for a lesson, if any. On a tie, one that was on time.

        Answers still to mark count as full points here, so that no other row is uploaded while
        they could yet beat it.
        """
        graded = [r for r in self.rows if r.grade.lesson == lesson and r.grade.score is not None]
        graded.sort(key=lambda row: (-row.grade.highest_possible, row.handin.student.late))
        return graded[0] if graded else None

    @property
    def language(self) -> str:
        """The language to write to them in, which is that of their best notebook."""
        return max(self.rows, key=lambda row: row.grade.score or 0).grade.language


def by_student(rows: Sequence[Row]) -> list[StudentResults]:
    """Group the gradebook's rows by student, in the order in which the students first appear."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.handin.student.key].append(row)
    return [StudentResults(group) for group in groups.values()]


def in_english(note: Message) -> str:
    """Return a message as English text without markup, for the teacher."""
    with speaking(ENGLISH):
        return escape_controls(str(note).replace("`", ""))


def card_for(result: Result, language: str) -> str:
    """Return the inside of a result's card as HTML in the given language, for the student."""
    with speaking(language):
        return escape_controls(render_result(result))


def as_html(note: Message, language: str) -> str:
    """Return a message as HTML in the given language, for the student."""
    with speaking(language):
        return escape_controls(note.__html__())
