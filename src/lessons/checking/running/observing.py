"""Calls a learner's function safely and writes down what it did, as plain data."""

import io
import linecache
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

from lessons.checking.running.meter import Meter, Stopped
from lessons.checking.running.streams import switched_streams, use_console
from lessons.checking.running.values import MOST_CHARACTERS, plain, printable, shorten

Function = Callable[..., Any]
Case = tuple[Any, ...]
Stack = Iterable[tuple[FrameType, int]]

LINE_BUDGET = 2_000_000
LINES_PER_PRINT = 20


@dataclass(frozen=True)
class Problem:
    """Why there is no result: an exception's name, or endless, slow, input, exit or crash."""

    kind: str
    text: str = ""
    line_number: int = 0
    line: str = ""
    function: str = ""
    calling_line: str = ""  # If it happened in another function: the answer's line that led there.

    @classmethod
    def from_syntax_error(cls, error: SyntaxError) -> "Problem":
        line = printable(shorten((error.text or "").strip()))
        return cls("SyntaxError", error.msg, error.lineno or 0, line)


@dataclass(frozen=True)
class Observation:
    value: Any = None
    type_name: str = "NoneType"
    printed: str = ""
    problem: Problem | None = None
    borrowed: bool = False  # A model answer ran.
    reused: bool = False  # It returned the very object that the call before did.
    shared: str = ""  # A notebook variable that it changed or returned.
    helper_calls: list[list[Any]] = field(default_factory=list)


def call_once(function: Function, *args: Any) -> Any:
    return function(*args)


class Experiment:
    """Running it is a plain call. A thread or a process round it is the caller's choice."""

    def __init__(
        self,
        function: Function,
        cases: Sequence[Case],
        *,
        trial: Function = call_once,
        models: Iterable[Function] = (),
        helpers: Mapping[str, object] | None = None,
        lines: int = LINE_BUDGET,
    ) -> None:
        codes = {f.__code__: name for name, f in (helpers or {}).items() if hasattr(f, "__code__")}
        self.meter = Meter(function, lines, [model.__code__ for model in models], codes)
        self._cases, self._trial = cases, trial
        self._outside = _outside_collections(function)
        self._last_result: object = None
        self._observations: list[Observation] = []
        self._finished = False

    def run(self) -> list[Observation]:
        """One observation a case, up to the first call that had to be stopped."""
        with switched_streams():
            for case in self._cases:
                self._observations.append(self._observe(case))
                if self.meter.stopped_because:
                    break
        self._finished = True
        return self._observations

    def so_far(self, stack: Stack) -> list[Observation]:
        """For a caller that will wait no longer. The stack says where the answer is now."""
        seen = list(self._observations)
        if len(seen) < len(self._cases) and not self._finished:
            seen.append(Observation(problem=_locate("slow", "", stack, self.meter)))
        return seen

    def _observe(self, case: Case) -> Observation:
        meter, console = self.meter, _Console(self.meter)
        use_console(console)
        meter.helper_calls = []
        result = value = problem = None
        shared = ""
        try:
            before = {name: plain(outside) for name, outside in self._outside.items()}
            result = self._trial(meter.call, *map(plain, case))
            value = plain(result)
            for name, outside in self._outside.items():
                if result is outside or plain(outside) != before[name]:
                    shared = name
        except BaseException as error:
            problem = _problem(error, meter)
        reused = result is self._last_result and type(value) in (dict, list)
        self._last_result = result
        return Observation(
            value,
            type(result).__name__,
            printable(console.text),
            problem,
            meter.borrowed,
            reused,
            shared,
            meter.helper_calls,
        )


class _Console(io.TextIOBase):
    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self.text = ""

    def write(self, text: str) -> int:
        self._meter.lines_left -= LINES_PER_PRINT
        self.text += text[: MOST_CHARACTERS - len(self.text)]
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


def _problem(error: BaseException, meter: Meter) -> Problem:
    stack = traceback.walk_tb(error.__traceback__)
    if meter.stopped_because or isinstance(error, SystemExit):
        return _locate(meter.stopped_because or "exit", "", stack, meter)
    return _locate(type(error).__name__, error_text(error), stack, meter)


def error_text(error: BaseException) -> str:
    try:
        return printable(shorten(str(error)))
    except Exception:  # Even an exception's __str__ can be the learner's.
        return ""


def _locate(kind: str, text: str, stack: Stack, meter: Meter) -> Problem:
    """The problem, at the innermost line that the learner wrote."""
    theirs = [(frame.f_code, number or 0) for frame, number in stack if meter.is_learners(frame)]
    if not theirs:
        return Problem(kind, text)
    (code, number), (outer_code, outer_number) = theirs[-1], theirs[0]
    function, outer_function = (each.co_qualname.split(".")[0] for each in (code, outer_code))
    calling_line = _line(outer_code, outer_number) if function != outer_function else ""
    return Problem(kind, text, number, _line(code, number), function, calling_line)


def _line(code: CodeType, number: int) -> str:
    return shorten(linecache.getline(code.co_filename, number).strip())
