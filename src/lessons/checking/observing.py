"""Calls a learner's function safely and writes down what it did, as plain data."""

import io
import linecache
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

from lessons.checking.meter import Meter, Stopped
from lessons.checking.streams import switched_streams, use_console
from lessons.checking.values import MOST_CHARACTERS, plain, printable, shorten

Function = Callable[..., Any]
Case = tuple[Any, ...]

LINE_BUDGET = 2_000_000
LINES_PER_PRINT = 20
BUSY_LINES = 5_000  # In one look at the worker, a twentieth of a second.
PATIENCE = 2.0  # Seconds for one call. All the calls together get five times as long.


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


def observe(
    function: Function,
    cases: Sequence[Case],
    *,
    trial: Function = call_once,
    models: Iterable[Function] = (),
    helpers: Mapping[str, object] | None = None,
    lines: int = LINE_BUDGET,
    patience: float = PATIENCE,
) -> list[Observation]:
    """One observation a case, up to the first call that had to be stopped."""
    codes = {f.__code__: name for name, f in (helpers or {}).items() if hasattr(f, "__code__")}
    meter = Meter(function, lines, [model.__code__ for model in models], codes)
    worker = _Worker(function, cases, trial, meter)
    with switched_streams():
        worker.start()
        try:
            _wait(worker, meter, patience)
            seen = list(worker.observations)
            if len(seen) < len(cases) and not worker.was_stopped:
                stuck_at = sys._current_frames().get(worker.ident or 0)
                stack = reversed(list(traceback.walk_stack(stuck_at))) if stuck_at else ()
                seen.append(Observation(problem=_locate("slow", "", stack, meter)))
        finally:
            meter.stop("slow")
    return seen


def _wait(worker: threading.Thread, meter: Meter, patience: float) -> None:
    in_all = in_this_call = 0.0
    while worker.is_alive() and in_this_call < patience and in_all < 5 * patience:
        calls, lines, began = meter.calls, meter.lines_left, time.monotonic()
        worker.join(0.05)
        waited = min(time.monotonic() - began, 0.5)  # A stalled machine is not the answer's fault.
        in_all += waited
        if meter.calls != calls:
            in_this_call = 0.0
        elif lines - meter.lines_left < BUSY_LINES:  # Busy code is left to the budget of lines.
            in_this_call += waited


class _Worker(threading.Thread):
    """A thread, so that we can walk away from an answer that is stuck outside Python."""

    def __init__(
        self, function: Function, cases: Sequence[Case], trial: Function, meter: Meter
    ) -> None:
        super().__init__(name="lessons-answer", daemon=True)
        self._cases, self._trial, self._meter = cases, trial, meter
        self._outside = _outside_collections(function)
        self._last_result: object = None
        self.observations: list[Observation] = []
        self.was_stopped = False

    def run(self) -> None:
        for case in self._cases:
            self.observations.append(self._observe(case))
            if self._meter.stopped_because:
                self.was_stopped = True
                return

    def _observe(self, case: Case) -> Observation:
        meter, console = self._meter, _Console(self._meter)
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


def _locate(kind: str, text: str, stack: Iterable[tuple[FrameType, int]], meter: Meter) -> Problem:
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
