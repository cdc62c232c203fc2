"""What the judge decided, ready to be shown in any language."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from lessons.checking.exercise import Figure
from lessons.checking.running.observing import Case, Problem
from lessons.language import Message, _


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
class Verdict:
    exercise: str
    status: Status
    story: Sequence[Message]
    diagnoses: Sequence[Message] = ()
    why: Message | None = None
    figure: Figure | None = None
    failing_case: Case | None = None
    problem: Problem | None = None
    printed: str = ""
    tips: Sequence[Message] = ()

    def __str__(self) -> str:
        line = f"    {self.problem.line}" if self.problem and self.problem.line else ""
        headline = f"{self.status.sign} {self.exercise}: {self.status.label}"
        parts = [headline, *self.story, line, self.why, *self.diagnoses, *self.tips]
        return "\n".join(str(part) for part in parts if part)
