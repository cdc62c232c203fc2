"""What grading gives: plain records, which can be sent from another machine."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lessons.checking.result import Status
from lessons.checking.running.values import escape_controls
from lessons.grading.intake.handins import HandIn
from lessons.grading.intake.students import Student
from lessons.language import ENGLISH, Message, speaking


@dataclass(frozen=True)
class Mark:
    status: str
    message: str  # The card as text, in English.
    diagnosis: str | None  # Its id.
    line: str | None  # The student's line that the card points at.
    topic: str  # What the teacher may want to teach again.
    card: str  # As HTML, in the student's language.
    code: str

    @property
    def tone(self) -> str:
        return Status(self.status).tone


@dataclass(frozen=True)
class Grade:
    """One notebook's, for one lesson."""

    lesson: str
    marks: dict[str, Mark] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    notes_html: list[str] = field(default_factory=list)  # In the student's language.
    language: str = ENGLISH
    cause: str = ""  # Why there are no marks.

    @classmethod
    def withheld(cls, lesson: str, cause: Message, language: str) -> "Grade":
        return cls(lesson, {}, [], [as_html(cause, language)], language, in_english(cause))

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Grade":
        marks = {name: Mark(**mark) for name, mark in data["marks"].items()}
        return replace(cls(**data), marks=marks)

    @property
    def score(self) -> int | None:
        return None if self.cause else sum(m.status == Status.PASS for m in self.marks.values())

    @property
    def out_of(self) -> int | None:
        return None if self.cause else len(self.marks)


def ungraded(handin: HandIn, cause: Message) -> list[Grade]:
    """Return a grade with no score for each lesson of a hand-in that cannot be graded."""
    return [Grade.withheld(name, cause, handin.language) for name in handin.lessons or [""]]


@dataclass(frozen=True)
class Row:
    """A line of the gradebook."""

    handin: HandIn
    grade: Grade

    @property
    def notes(self) -> list[str]:
        return [note for note in (self.grade.cause, *self.handin.notes, *self.grade.notes) if note]


@dataclass(frozen=True)
class Person:
    student: Student
    rows: list[Row]

    def best(self, lesson: str) -> Row | None:
        graded = [row for row in self.rows if row.grade.lesson == lesson and row.grade.marks]
        # On a tie, one that was on time.
        return max(graded, key=lambda r: (r.grade.score, not r.handin.student.late), default=None)

    @property
    def language(self) -> str:
        return max(self.rows, key=lambda row: row.grade.score or 0).grade.language


def people_in(rows: Sequence[Row]) -> list[Person]:
    own = defaultdict(list)
    for row in rows:
        own[row.handin.student.key].append(row)
    return [Person(rows[0].handin.student, rows) for rows in own.values()]


def in_english(note: Message) -> str:
    with speaking(ENGLISH):
        return escape_controls(str(note).replace("`", ""))


def as_html(note: Message, language: str) -> str:
    with speaking(language):
        return escape_controls(note.__html__())
