"""What a lesson declares: its exercises, with their cases, hints and known mistakes."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lessons.checking.running.observing import LINE_BUDGET, Case, Function, Observation, call_once
from lessons.checking.running.values import plain, same
from lessons.language import Message


@dataclass(frozen=True)
class Outcome:
    """One case: what went in, what should have come out, and what did."""

    args: Case
    expected: Any
    seen: Observation


@dataclass(frozen=True)
class Figure:
    template: str
    data: Mapping[str, object]


@dataclass(frozen=True)
class Explanation:
    """A failing case in the game's words. What is left out is told in general words."""

    situation: Message | None = None
    results: Message | None = None
    why: Message | None = None
    figure: Figure | None = None


@dataclass(frozen=True)
class Mistake:
    """A model answer with some of its text replaced, and what to tell whoever behaves like it."""

    model: Function
    edits: Mapping[str, str]
    diagnosis: Message


def is_expected(outcome: Outcome) -> bool:
    return same(outcome.seen.value, outcome.expected)


@dataclass(frozen=True, eq=False)
class Exercise:
    model: Function
    make_cases: Callable[[], Sequence[Case]]  # The simplest first: the first failure is shown.
    hints: Sequence[Message]
    explain: Callable[[Outcome, Sequence[Outcome]], Explanation] = lambda *_: Explanation()
    mistakes: Sequence[Mistake] = ()
    mistakes_at_once: int = 1
    diagnose: Callable[[Sequence[Outcome]], Message | None] = lambda _: None
    accepts: Callable[[Outcome], bool] = is_expected
    helpers: Sequence["Exercise"] = field(default=(), repr=False)  # Those that it may call.
    trial: Function = call_once
    lines: int = LINE_BUDGET

    @property
    def name(self) -> str:
        return self.model.__name__

    @property
    def models(self) -> list[Function]:
        """The model answers that would do this exercise's work, or a part of it."""
        return [each.model for each in (*self.helpers, self)]

    @cached_property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.model).parameters)

    @cached_property
    def cases(self) -> Sequence[Case]:
        return self.make_cases()

    def result_of(self, function: Function, case: Case) -> Any:
        """For functions of ours only: nothing guards this call."""
        return plain(self.trial(function, *map(plain, case)))

    def outcome(self, case: Case, seen: Observation) -> Outcome:
        return Outcome(case, self.result_of(self.model, case), seen)

    def is_right(self, outcome: Outcome) -> bool:
        return outcome.seen.problem is None and self.accepts(outcome)


@dataclass(frozen=True)
class Golf:
    """A shortest-program challenge, judged by the cases of the lesson's own exercises."""

    exercises: Sequence[Exercise]
    our_program: str  # The name of a template, which holds the mark to beat.
    whole_program: bool = False  # It reads a list and prints, where others define functions.
    remark: Message | None = None


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    title: Message
    exercises: Sequence[Exercise]
    golf: Golf | None = None
    after_failure: Callable[[Exercise, Case], None] | None = None
