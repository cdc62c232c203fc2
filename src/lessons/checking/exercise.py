"""What an author writes to describe a lesson. docs/writing.md explains every field."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lessons.checking.running.isolation import seeded
from lessons.checking.running.limits import LINE_LIMIT, Function
from lessons.checking.running.runner import Case, Observation, call_once
from lessons.checking.running.source import BLANK, with_body
from lessons.checking.running.values import values_match
from lessons.language import Message

Cases = Iterable[Case] | Callable[[], Iterable[Case]]


@dataclass
class Outcome:
    """One case of an exercise: its arguments, the right result, and what the answer did."""

    args: Case
    expected: Any
    seen: Observation
    model: Observation = Observation()  # All that the model answer did.  # noqa: RUF009
    fault: str = ""  # What is wrong: "problem", "result", "printed" or "arguments".

    @property
    def wrong_keys(self) -> list[Any]:
        """The keys whose values differ, if both results are dictionaries."""
        got, expected = self.seen.value, self.expected
        if type(got) is not dict or type(expected) is not dict:
            return []
        return [key for key in expected if not values_match(got.get(key), expected[key])]


@dataclass(frozen=True)
class Figure:
    """A picture or table for a card: a template's name, and the data to fill it with."""

    template: str
    data: Mapping[str, object]


@dataclass(frozen=True)
class Explanation:
    """A failing case in the lesson's own words. A part that is left out gets general words."""

    situation: Message | None = None  # In place of "I tried `f(1)`."
    results: Message | None = None  # In place of "Your function returned …"
    why: Message | None = None  # Why the right result is right.
    figure: Figure | None = None


@dataclass(frozen=True)
class Mistake:
    """A model answer with some of its text replaced, and what to tell whoever behaves like it."""

    model: Function
    edits: Mapping[str, str]
    diagnosis: Message | str


def is_expected(outcome: Outcome) -> bool:
    """Whether the answer returned what the model did. It is the default for `accepts`."""
    return values_match(outcome.seen.value, outcome.expected)


@dataclass(frozen=True, eq=False)
class Exercise:
    """A function for the learner to write: its model answer, its test cases, and its help."""

    model: Function
    make_cases: Cases  # The simplest first: the first failure is shown.
    hints: Sequence[Message | str] = ()
    explain: Callable[[Outcome, Sequence[Outcome]], Explanation | Message | str] | None = None
    mistakes: Sequence[Mistake] = ()
    mistakes_at_once: int = 1  # How many of those one answer may be found to combine.
    diagnose: Callable[[Sequence[Outcome]], Message | str | None] | None = None
    accepts: Callable[[Outcome], bool] = is_expected
    helpers: Sequence["Exercise"] = field(default=(), repr=False)  # Those that it may call.
    trial: Function = call_once
    lines: int = LINE_LIMIT
    compare: Callable[[Any, Any], bool] | None = None  # Given their result, and then the model's.
    may_change_arguments: bool = True
    hidden: Cases = field(default=(), repr=False)  # More cases, which only the grader tries.
    start: str = ""  # The starter's lines, in place of a blank.
    tip: Callable[[str], Message | None] | None = None  # Given a right answer's code.
    # For a private handout, which has no model: what that returned, printed, and left of its
    # arguments, on each case.
    recorded: Sequence[tuple[Any, str, Case]] = field(default=(), repr=False)

    @property
    def name(self) -> str:
        return self.model.__name__

    @cached_property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.model).parameters)

    @cached_property
    def cases(self) -> list[Case]:
        return list_cases(self.make_cases)

    @property
    def argument_count(self) -> int:
        """How many arguments the answer is called with."""
        return len(self.cases[0] if self.trial is call_once else self.parameters)

    @property
    def models(self) -> list[Function]:
        """The model answers of this exercise's helpers, and last its own."""
        return [each.model for each in (*self.helpers, self)]

    @property
    def starter(self) -> str:
        """The code that the handout's cell begins with."""
        return with_body(self.model, self.start or f"    {BLANK}")


def list_cases(cases: Cases) -> list[Case]:
    """Return the cases as a list of tuples. Random ones come out the same for everyone."""
    with seeded():
        given = cases() if callable(cases) else cases
        return [tuple(case) if isinstance(case, list) else case for case in given]


@dataclass(frozen=True)
class Golf:
    """A shortest-program challenge, judged by the cases of the lesson's own exercises."""

    exercises: Sequence[Exercise]
    our_program: str  # The name of the template that holds the program to beat.
    whole_program: bool = False  # It reads a list and prints, where others define functions.
    remark: Message | None = None


@dataclass(frozen=True, eq=False)
class Lesson:
    """The graded exercises of one notebook, in order, with its ungraded extras."""

    name: str
    title: Message | str
    exercises: Sequence[Exercise]
    golf: Golf | None = None
    is_open: bool = True  # Learners have its model answers.
    drills: Sequence[Exercise] = ()

    @property
    def names(self) -> list[str]:
        """The names of the graded exercises."""
        return [each.name for each in self.exercises]
