"""What the judge decided, ready to be shown in any language."""

from collections.abc import Sequence
from contextlib import ContextDecorator
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from lessons.checking.attempt import Step
from lessons.checking.exercise import Figure
from lessons.checking.running.problem import Place, Problem
from lessons.checking.running.runner import Case
from lessons.checking.running.source import Source
from lessons.language import Message, _


class Explaining(ContextDecorator):
    """A fault in what only explains must cost no grade, and show the learner no traceback."""

    faults: ClassVar[tuple[type[Exception], ...]] = (Exception,)  # The tests let them through.

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: object, _traceback: object) -> bool:
        return isinstance(error, self.faults)


class Status(StrEnum):
    PASS = "pass"
    WRONG = "wrong"
    ERROR = "error"
    NOT_STARTED = "not started"

    @property
    def label(self) -> Message:
        return {
            Status.PASS: _("Right"),
            Status.WRONG: _("Not right yet"),
            Status.ERROR: _("Could not finish"),
            Status.NOT_STARTED: _("Not started"),
        }[self]

    @property
    def sign(self) -> str:
        return {Status.PASS: "✓", Status.WRONG: "✗", Status.ERROR: "!"}.get(self, "○")

    @property
    def tone(self) -> str:
        return {Status.PASS: "right", Status.NOT_STARTED: "note"}.get(self, "wrong")


@dataclass(frozen=True)
class Finding:
    """Something true about the learner's code, and the lines that bear it out."""

    message: Message
    places: Sequence[Place] = ()


@dataclass(frozen=True)
class Result:
    exercise: str
    status: Status
    story: Sequence[Message]
    diagnoses: Sequence[Message] = ()
    places: Sequence[Place] = ()  # The lines that the card points at.
    why: Message | None = None
    figure: Figure | None = None
    failing_case: Case | None = None
    problem: Problem | None = None
    printed: str = ""
    tips: Sequence[Message] = ()
    sources: Sequence[Source] = ()
    replay: Sequence[Step] = ()
    was_run: bool = True

    @property
    def label(self) -> Message:
        return self.status.label if self.was_run else _("Not run yet")

    def __str__(self) -> str:
        lines = [f"    {place.line.strip()}" for place in self.places]
        headline = f"{self.status.sign} {self.exercise}: {self.label}"
        parts = [headline, *self.story, self.why, *lines, *self.diagnoses, *self.tips]
        return "\n".join(str(part) for part in parts if part)
