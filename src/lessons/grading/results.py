"""What grading gives: plain records, which can be sent from another machine."""

from dataclasses import dataclass, field
from typing import Any

from lessons.checking.explaining.verdict import Status
from lessons.grading.intake.handins import HandIn
from lessons.language import ENGLISH


class CannotGrade(Exception):
    """The whole run must stop, through no student's fault. The message is for the teacher."""


@dataclass(frozen=True)
class Mark:
    status: str
    message: str  # The card as text, in English.
    diagnosis: str | None  # Its id.
    line: str | None  # The student's line that the card points at.
    topic: str  # What the teacher may want to teach again.
    card: str  # As HTML, in the student's language.


@dataclass(frozen=True)
class Grade:
    """One notebook's, for one lesson."""

    lesson: str
    marks: dict[str, Mark] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    notes_html: list[str] = field(default_factory=list)  # In the student's language.
    language: str = ENGLISH
    cause: str = ""  # Why there are no marks.

    @property
    def score(self) -> int | None:
        return None if self.cause else sum(m.status == Status.PASS for m in self.marks.values())

    @property
    def out_of(self) -> int | None:
        return None if self.cause else len(self.marks)


@dataclass(frozen=True)
class Result:
    grades: list[Grade]

    @classmethod
    def ungraded(cls, handin: HandIn, cause: str) -> "Result":
        return cls([Grade(lesson, cause=cause) for lesson in handin.lessons or [""]])

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Result":
        def marks(grade: dict[str, Any]) -> dict[str, Mark]:
            return {name: Mark(**mark) for name, mark in grade["marks"].items()}

        return cls([Grade(**grade | {"marks": marks(grade)}) for grade in data["grades"]])


@dataclass(frozen=True)
class Row:
    """A line of the gradebook."""

    handin: HandIn
    grade: Grade

    @property
    def notes(self) -> list[str]:
        return [note for note in (self.grade.cause, *self.handin.notes, *self.grade.notes) if note]
