"""The plain data that checking produces: an Attempt from running, and a Result from judging."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from textwrap import indent
from typing import Any

from lessons.checking.exercise import Exercise, Figure, total_of
from lessons.checking.running.problem import Location, Problem
from lessons.checking.running.runner import Observation
from lessons.checking.running.snippet import Snippet
from lessons.checking.running.source import Source
from lessons.language import Message, _

# The commands that a notebook's set-up cell imports.
COMMANDS = {"check", "hint", "predict", "progress", "set_language", "solution", "starter", "watch"}


@dataclass(frozen=True)
class Finding:
    """Something true about the learner's code, with the lines to mark, if any are to blame."""

    message: Message
    locations: Sequence[Location] = ()
    fixed: str = ""  # The function's code after a repair that passes every case, for `hint`.
    is_lint: bool = False  # A lint rule suspected it, and an edit bore that out.


@dataclass(frozen=True)
class Step:
    """One line of a replay, once it has run."""

    function: str
    number: int
    event: str  # "call", "line", "true", "false", "round", "return", "end", "error" or "folded".
    value: str = ""  # What was returned, or how many steps were folded, or what was called.
    variables: dict[str, str] = field(default_factory=dict)
    changed: list[str] = field(default_factory=list)
    parts: list[tuple[str, str]] = field(default_factory=list)  # Of a condition, with their values.
    printed: str = ""
    call: int = 0  # The steps of one call of a function share this number.
    values: dict[str, str] = field(
        default_factory=dict
    )  # Of the line's expressions, by their code.


@dataclass(frozen=True)
class Attempt:
    """All that the judge needs to know about one answer, gathered where that answer lives.

    It is plain data, so the grader can judge it outside the student's process.
    """

    observations: list[Observation] = field(default_factory=list)
    is_like_the_model: bool = False  # Each observation is exactly the model's.
    # Why it was not run: "undefined", "blank", "not callable", "wrong parameters" or "banned".
    obstacle: str = ""
    banned: str = ""  # The banned name that it uses.
    lacking: str = ""  # The required name that it does not use.
    problem: Problem | None = None  # Why its own statement, or its process, did not finish.
    # The rest only helps to explain. No point depends on it.
    text: str = ""  # The statements that were judged.
    skipped: Problem | None = None  # The first error in a statement that it needs.
    blocked: str = ""  # The first path, or audit event, that it was kept from using.
    sources: list[Source] = field(default_factory=list)  # The answer, then their own helpers.
    replaced_helpers: Sequence[str] = ()  # Wrong exercises for which their models stood in.
    wrong_helpers: Sequence[str] = ()  # Wrong exercises that no model could stand in for.
    unwritten_helpers: Sequence[str] = ()
    similar_name: str = ""  # A function whose name is nearly the exercise's.
    confused_with: str = ""  # Another exercise whose `def` stands where this one's should.
    handout_differs: bool = False  # The grader saw that the teacher has since changed the tests.
    repairs: Sequence[Finding] = ()  # The one or two edits that make every case pass.
    partial_repair: Finding | None = None  # Failing that, a mistake that a lint rule found.
    replay: Sequence[Step] = ()
    errors: Sequence[str] = ()  # Faults of ours while this was gathered.

    @property
    def is_started(self) -> bool:
        return self.obstacle not in ("undefined", "blank")

    @property
    def code(self) -> str:
        """The text of the answer's own function or class, or "" if it has none."""
        return "\n".join(self.sources[0].lines) if self.sources else ""

    @property
    def heading(self) -> list[Location]:
        """The answer's `def` line, as a list of one, or an empty list if its text is unknown."""
        return [source.location(source.tree()) for source in self.sources[:1]]


class Status(StrEnum):
    """Whether an answer is right. The values are those of the gradebook."""

    PASS = "pass"
    WRONG = "wrong"
    ERROR = "error"
    NOT_STARTED = "not started"
    TO_MARK = "to mark"  # It is recorded, and only the teacher can say whether it is right.
    MARKED = "marked"  # The teacher has given it its points.

    @property
    def label(self) -> Message:
        return {
            Status.PASS: _("Right"),
            Status.WRONG: _("Not right yet"),
            Status.ERROR: _("Could not finish"),
            Status.NOT_STARTED: _("Not started"),
            Status.TO_MARK: _("Answer recorded"),
            Status.MARKED: _("Marked by your teacher"),
        }[self]

    @property
    def sign(self) -> str:
        signs = {Status.PASS: "✓", Status.WRONG: "✗", Status.ERROR: "!", Status.NOT_STARTED: "○"}
        return signs.get(self, "●")

    @property
    def tone(self) -> str:
        """The CSS class that gives a card its colour."""
        tones = {Status.PASS: "right", Status.WRONG: "wrong", Status.ERROR: "wrong"}
        return tones.get(self, "note")


@dataclass(frozen=True)
class Result:
    """The judgement on one answer, with all that its card shows, in no language yet."""

    exercise: str
    status: Status
    story: Sequence[Message] = ()  # What was tried, and what happened.
    diagnoses: Sequence[Message] = ()
    locations: Sequence[Location] = ()  # The lines that the card shows.
    account: Sequence[Message] = ()  # What the learner's code did, with its values.
    why: Message | None = None
    figure: Figure | None = None
    failing_case: Any = None
    problem: Problem | None = None
    printed: str = ""
    tips: Sequence[Message] = ()
    sources: Sequence[Source] = ()
    replay: Sequence[Step] = ()
    fixed: str = ""  # Their code after a repair. Only `hint` shows it.
    snippet: Snippet | None = None  # The failing case, if the card is to show its lines.
    transcript: Sequence[tuple[str, str | None]] = ()  # Of a program: text, and the typed line.
    parts: Sequence[tuple[str, float, float]] = ()  # Each one's name, points and maximum.
    own_label: Message | None = None  # In place of the status's.
    errors: Sequence[str] = ()  # Faults in an author's hooks, or in ours. No learner sees them.

    @property
    def label(self) -> Message:
        return self.own_label or self.status.label

    def points_of(self, exercise: Exercise) -> float:
        """Return the points that it earns: those of its parts, or else all or none."""
        if self.parts:
            return total_of(points for _name, points, _maximum in self.parts)
        return exercise.points if self.status is Status.PASS else 0

    @property
    def part_marks(self) -> list[Message]:
        mark = _("{part}: {points} out of {total}.")
        return [mark.about(part=name, points=a, total=b) for name, a, b in self.parts]

    @property
    def snippet_heading(self) -> Message:
        if self.transcript:
            return _("I ran your program:")
        if self.snippet and self.snippet.typed:
            lines = list(map(repr, self.snippet.typed))
            return _("I ran this code, and typed `{lines}`:", lines=lines)
        return _("I ran this code:")

    def __str__(self) -> str:
        lines = {each.key: f"{each.number:4}  {each.line.strip()}" for each in self.locations}
        headline = f"{self.status.sign} {self.exercise}: {self.label}"
        snippet = [self.snippet_heading, indent(self.snippet.code, "    ")] if self.snippet else []
        if screen := "".join(
            f"{text}{typed}\n" if typed is not None else text for text, typed in self.transcript
        ):
            snippet = [self.snippet_heading, indent(screen.rstrip(), "    ")]
        parts = [
            headline,
            *self.part_marks,
            *snippet,
            *self.story,
            self.why,
            *map(lines.get, sorted(lines)),
        ]
        parts += [*self.account, *self.diagnoses, *self.tips]
        return "\n".join(str(part) for part in parts if part)
