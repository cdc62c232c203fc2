"""All that an author needs: a lesson's exercises, with their cases, hints and known mistakes."""

import inspect
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from lessons.checking.running.isolation import switched_streams, use_console
from lessons.checking.running.runner import (
    LINE_BUDGET,
    Case,
    Function,
    Observation,
    call_once,
    seeded,
)
from lessons.checking.running.source import starter_code
from lessons.checking.running.values import plain, same
from lessons.language import Message, as_message

Cases = Iterable[Case] | Callable[[], Iterable[Case]]


@dataclass(frozen=True)
class Outcome:
    """One case: what went in, what should have come out, and what did."""

    args: Case
    expected: Any
    seen: Observation
    model: Observation = Observation()  # All that the model answer did.  # noqa: RUF009

    @property
    def wrong_keys(self) -> list[Any]:
        """Empty unless both results are dictionaries."""
        got, expected = self.seen.value, self.expected
        keys = expected if type(got) is type(expected) is dict else ()
        return [key for key in keys if not same(got.get(key), expected[key])]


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
    diagnosis: Message | str


def is_expected(outcome: Outcome) -> bool:
    return same(outcome.seen.value, outcome.expected)


@dataclass(frozen=True, eq=False)
class Exercise:
    model: Function
    make_cases: Cases  # The simplest first: the first failure is shown.
    hints: Sequence[Message | str] = ()
    explain: Callable[[Outcome, Sequence[Outcome]], Explanation | str] = lambda *_: Explanation()
    mistakes: Sequence[Mistake] = ()
    mistakes_at_once: int = 1
    diagnose: Callable[[Sequence[Outcome]], Message | str | None] = lambda _: None
    accepts: Callable[[Outcome], bool] = is_expected
    helpers: Sequence["Exercise"] = field(default=(), repr=False)  # Those that it may call.
    trial: Function = call_once
    lines: int = LINE_BUDGET
    compare: Callable[[Any, Any], bool] | None = None  # Given their result, and then the model's.
    may_change_arguments: bool = True
    hidden: Cases = field(default=(), repr=False)  # More cases, which only the grader tries.
    start: str = ""  # The starter's lines, in place of `...`.
    # In place of a model: what it returned, printed, and left of its arguments.
    recorded: Sequence[tuple[Any, str, Case]] = field(default=(), repr=False)
    neighbours: set[str] = field(default_factory=set, init=False, repr=False)  # Its lesson's.

    @property
    def name(self) -> str:
        return self.model.__name__

    @property
    def models(self) -> list[Function]:
        """The model answers that would do this exercise's work, or a part of it."""
        return [each.model for each in (*self.helpers, self)]

    @property
    def starter(self) -> str:
        code = starter_code(self.model)
        return code.removesuffix("    ...") + self.start if self.start else code

    @property
    def is_one_call(self) -> bool:
        return self.trial is call_once

    @cached_property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.model).parameters)

    @property
    def arguments(self) -> int:
        """How many the answer is given."""
        return len(self.cases[0] if self.is_one_call else self.parameters)

    @cached_property
    def cases(self) -> Sequence[Case]:
        return _listed(self.make_cases)

    @cached_property
    def with_hidden_cases(self) -> "Exercise":
        if not self.hidden:
            return self
        whole = replace(self, make_cases=[*self.cases, *_listed(self.hidden)], hidden=())
        whole.neighbours.update(self.neighbours)
        return whole

    @cached_property
    def expected(self) -> list[Observation]:
        if self.recorded:
            return [Observation(value, text, arguments=left) for value, text, left in self.recorded]
        with seeded(), switched_streams():
            return [self.observe(self.model, case) for case in self.cases]

    @cached_property
    def prints(self) -> bool:
        """Then an answer must print the same."""
        return any(seen.printed for seen in self.expected)

    @cached_property
    def watches_arguments(self) -> bool:
        """A model that returns nothing does its work on its arguments."""
        return not self.may_change_arguments or all(seen.value is None for seen in self.expected)

    def observe(self, function: Function, case: Case) -> Observation:
        """For the author's functions only: nothing guards this call."""
        arguments = tuple(map(plain, case))
        with switched_streams():
            use_console(console := io.StringIO())
            value = plain(self.trial(function, *arguments))
        return Observation(value, console.getvalue(), arguments=arguments)

    def outcome(self, case: Case, seen: Observation) -> Outcome:
        model = self.observe(self.model, case)
        return Outcome(case, model.value, seen, model)

    def outcomes(self, observations: Iterable[Observation]) -> Iterable[Outcome]:
        for case, model, seen in zip(self.cases, self.expected, observations, strict=False):
            yield Outcome(case, model.value, seen, model)

    def explanation(self, failure: Outcome, outcomes: Sequence[Outcome]) -> Explanation:
        own = self.explain(failure, outcomes)
        return own if isinstance(own, Explanation) else Explanation(why=as_message(own))

    def fault_in(self, outcome: Outcome) -> str:
        """problem, result, printed or arguments. It is empty if all is right."""
        seen, model = outcome.seen, outcome.model
        if seen.problem:
            return "problem"
        if not self._accepts(outcome):
            return "result"
        if self.prints and _lines(seen.printed) != _lines(model.printed):
            return "printed"
        if seen.arguments is not None and self.watches_arguments:
            wanted = model.arguments if self.may_change_arguments else outcome.args
            return "" if same(seen.arguments, wanted) else "arguments"
        return ""

    def is_right(self, outcome: Outcome) -> bool:
        return not self.fault_in(outcome)

    def _accepts(self, outcome: Outcome) -> bool:
        if self.compare is None:
            return self.accepts(outcome)
        try:
            return bool(self.compare(plain(outcome.seen.value), plain(outcome.expected)))
        except Exception:  # `sorted(None)`: the result is not even of the right kind.
            return False


def _listed(cases: Cases) -> list[Case]:
    with seeded():  # Random cases are the same for everyone.
        listed = cases() if callable(cases) else cases
        return [tuple(case) if isinstance(case, list) else case for case in listed]


def _lines(printed: str) -> list[str]:
    return [line.rstrip() for line in printed[:5_000].rstrip().split("\n")]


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
    title: Message | str
    exercises: Sequence[Exercise]
    golf: Golf | None = None
    after_failure: Callable[[Exercise, Case], None] | None = None
    is_open: bool = True  # Learners have its model answers.
    drills: Sequence[Exercise] = ()

    def __post_init__(self) -> None:
        for exercise in self.exercises:
            exercise.neighbours.update(each.name for each in self.exercises)
