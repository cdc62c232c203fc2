"""Calls a learner's function safely and writes down what it did, as plain data."""

import io
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from types import FrameType
from typing import Any

from lessons.checking.running.isolation import switched_streams, use_console
from lessons.checking.running.limits import Meter, Stopped, tracing_left_on
from lessons.checking.running.problem import Problem
from lessons.checking.running.values import MOST_CHARACTERS, escape_surrogates, plain

Function = Callable[..., Any]
Case = tuple[Any, ...]

LINE_BUDGET = 2_000_000
LINES_PER_PRINT = 20
MOST_PROBLEMS = 16  # After so many, further cases would tell nothing new.


@dataclass(frozen=True)
class Observation:
    value: Any = None
    printed: str = ""
    problem: Problem | None = None
    borrowed: bool = False  # A model answer ran.
    reused: bool = False  # It returned the very object that the call before did.
    shared: str = ""  # A notebook variable that it changed or returned.
    arguments: Case | None = None  # As it left them, if anyone asked.


def call_once(function: Function, *args: Any) -> Any:
    return function(*args)


@contextmanager
def seeded() -> Iterator[None]:
    """The same answer always gets the same verdict, and the learner gets their own dice back."""
    learners_dice = random.getstate()
    random.seed(0)
    try:
        yield
    finally:
        random.setstate(learners_dice)


class Experiment:
    """Running it is a plain call. A thread or a process round it is the caller's choice."""

    def __init__(
        self,
        meter: Meter,
        cases: Sequence[Case],
        trial: Function = call_once,
        watches_arguments: bool = False,
    ) -> None:
        self.meter, self._cases, self._trial = meter, cases, trial
        self._watches_arguments = watches_arguments
        self._outside = _outside_collections(meter.function)
        self._last_result: object = None
        self._observations: list[Observation] = []
        self._finished = False
        self.called: list[set[str]] = []  # For each case, the learner's functions that ran.

    def run(self) -> list[Observation]:
        """One observation a case, up to the first call that had to be stopped."""
        problems = 0
        with switched_streams(), tracing_left_on():
            for case in self._cases:
                self._observations.append(seen := self.observe(case))
                problems += seen.problem is not None
                if self.meter.stopped_because or problems == MOST_PROBLEMS:
                    break
        self._finished = True
        return self._observations

    def so_far(self, frames: Iterable[tuple[FrameType, int]]) -> list[Observation]:
        """For a caller that will wait no longer. The frames say where the answer is now."""
        seen = list(self._observations)
        if len(seen) < len(self._cases) and not self._finished:
            seen.append(Observation(problem=Problem.at("slow", "", frames)))
        return seen

    def observe(self, case: Case) -> Observation:
        meter, console = self.meter, _Console(self.meter)
        use_console(console)
        meter.called = set()
        self.called.append(meter.called)
        result = value = problem = after = None
        shared = ""
        try:
            before = {name: plain(outside) for name, outside in self._outside.items()}
            arguments = tuple(map(plain, case))
            result = self._trial(meter.call, *arguments)
            value = plain(result)
            after = plain(arguments) if self._watches_arguments else None
            for name, outside in self._outside.items():
                if result is outside or plain(outside) != before[name]:
                    shared = name
        except BaseException as error:
            problem = meter.problem_with(error)
        reused = result is self._last_result and type(value) in (dict, list)
        self._last_result = result
        printed = escape_surrogates(console.text)
        return Observation(value, printed, problem, meter.borrowed, reused, shared, after)


class _Console(io.TextIOBase):
    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self.text = ""

    def write(self, text: str) -> int:
        self._meter.lines_left -= LINES_PER_PRINT
        if len(self.text) < MOST_CHARACTERS // 20:
            self.text += text[: MOST_CHARACTERS // 20]
        return len(text)

    def read(self, _size: int | None = -1, /) -> Any:
        self._meter.stop("input")
        raise Stopped

    readline = read


def _outside_collections(function: Function) -> dict[str, object]:
    """The notebook's dicts and lists that the function mentions."""
    home = getattr(function, "__globals__", {})
    names = getattr(getattr(function, "__code__", None), "co_names", ())
    return {name: home[name] for name in names if type(home.get(name)) in (dict, list)}
