"""The two limits on a learner's code: a count of the lines that it runs, and a timeout.

The line limit does most of the work, because it does not depend on the machine's load.
The timeout is for code that waits and runs no lines.
"""

import dis
import sys
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from threading import Thread
from time import monotonic, process_time, sleep
from types import CodeType, FrameType
from typing import Any

from lessons.checking.running.problem import Problem, is_learners_code

Function = Callable[..., Any]

IN_A_BROWSER = sys.platform == "emscripten"  # There, Python has no threads.
LINE_LIMIT = 2_000_000
TIMEOUT = 10.0  # Seconds for one call. All the calls together get five times as long.
PROCESSOR_SECONDS = 20.0  # For all the calls together.
POLL_SECONDS = 0.05
BUSY_LINES = 5_000  # Code that runs so many lines between two polls is busy, and not waiting.
JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])
# The functions behind input() and exit() in a kernel. One would hang it, the other end it.
KERNEL_TRAPS = {"raw_input": "input", "getpass": "input", "ask_exit": "exit"}
KERNEL_TRAPS |= {"Interpreter.input.<locals>.<lambda>": "input", "ExitAutocall.__call__": "exit"}


@dataclass(frozen=True)
class Limits:
    """How many lines one call may run, and for how many seconds it may wait."""

    lines: int = LINE_LIMIT
    timeout: float | None = TIMEOUT  # With None, the code runs in the caller's own thread.


class Stopped(BaseException):
    """Ends a call that is past a limit. An answer's `except Exception` does not catch it."""


class Tracer:
    """Calls a function, counts the learner's lines as they run, and stops it at the line limit.

    It also notices if any of the `forbidden` functions runs, which are the model answers.
    """

    def __init__(self, function: Function, lines: int, forbidden: Iterable[Function] = ()) -> None:
        self.function = function
        # By name, because a notebook and its grader each have a copy of a teacher's lesson.
        self._forbidden = {(each.__module__, each.__name__) for each in forbidden}
        self._limit = self.lines_left = lines
        self._known_code: dict[int, tuple[CodeType, Any]] = {}  # By id, each with its line tracer.
        self.calls = 0
        self.stopped_because = ""  # The kind of Problem.
        self.ran_forbidden = False

    def call(self, /, *args: Any, **keywords: Any) -> Any:
        """Call the tracer's own function, as `trace` does."""
        return self.trace(self.function, *args, **keywords)

    def trace(self, function: Function, /, *args: Any, **keywords: Any) -> Any:
        """Call a function with a fresh count of lines. Raises Stopped past a limit."""
        self.calls += 1
        self.lines_left = self._limit
        outer_tracer = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            result = function(*args, **keywords)
        finally:
            sys.settrace(outer_tracer)
        if self.stopped_because:
            raise Stopped
        return result

    def stop(self, reason: str) -> None:
        """Make this call, and any later one, raise Stopped at its next line. Any thread may ask.

        The first reason that is given is kept in `stopped_because`.
        """
        self.stopped_because = self.stopped_because or reason
        self._limit = self.lines_left = -1

    def problem_from(self, error: BaseException) -> Problem:
        """Return the Problem for the exception that ended a call.

        If we stopped the call, its kind is our reason, such as "endless". For SystemExit it is
        "exit".
        """
        problem = Problem.from_exception(error)
        if self.stopped_because or isinstance(error, SystemExit):
            kind = self.stopped_because or "exit"
            return replace(
                problem, kind=kind, text="", known_names={}, base_kinds=(), is_raised=False
            )
        return problem

    def _on_call(self, frame: FrameType, _event: str, _arg: object) -> Any:
        code = frame.f_code
        if known := self._known_code.get(id(code)):
            return known[1]
        definition = frame.f_globals.get("__name__"), code.co_qualname.partition(".")[0]
        self.ran_forbidden |= definition in self._forbidden
        on_line = self._on_line if is_learners_code(frame) else None
        trap = KERNEL_TRAPS.get(code.co_name) or KERNEL_TRAPS.get(code.co_qualname)
        if trap and not on_line:
            self.stop(trap)
            self._interrupt(frame)
        if on_line and sys.version_info < (3, 12) and JUMP_TO_ITSELF in code.co_code:
            frame.f_trace_opcodes = True  # There, `while True: pass` reports no lines.
        else:
            self._known_code[id(code)] = code, on_line
        return on_line

    def _on_line(self, frame: FrameType, event: str, _arg: object) -> None:
        self.lines_left -= 1
        if self.lines_left < 0 and event in ("line", "opcode"):
            self.stop("endless")
            self._interrupt(frame)

    def _interrupt(self, frame: FrameType) -> None:
        frame.f_trace = _TracingRestorer(frame, self._on_call, self._on_line)
        raise Stopped


class _TracingRestorer:
    """Turns tracing back on after Stopped, or a loop with a bare `except:` would run for ever.

    When a tracer raises, Python turns tracing off and then drops the frame's tracer: this object.
    """

    def __init__(self, frame: FrameType, on_call: Any, on_line: Any) -> None:
        self._frame, self._on_call, self._on_line = frame, on_call, on_line

    def __call__(self, *_event: object) -> None:
        pass

    def __del__(self) -> None:
        sys.settrace(self._on_call)
        self._frame.f_trace = self._on_line


@contextmanager
def tracing_left_on() -> Iterator[None]:
    """Keep tracing switched on between the calls in a block, which makes them much quicker.

    From Python 3.12, each switch on or off makes all code be instrumented again.
    """
    outer_tracer = sys.gettrace()
    if sys.version_info >= (3, 12) and outer_tracer is None:
        sys.settrace(lambda *_event: None)
    try:
        yield
    finally:
        sys.settrace(outer_tracer)


def run_with_timeout(work: Callable[[], None], tracer: Tracer, timeout: float) -> Problem | None:
    """Do the work in a thread. Return None if it ends in time, or else a Problem that says where.

    One call may wait `timeout` seconds. All together get five times that, and PROCESSOR_SECONDS of
    computing. The tracer is then stopped. A browser has no threads, so there sleeps are added up,
    too many stop the tracer, and the result is always None.
    """
    if IN_A_BROWSER:
        _run_counting_sleeps(work, tracer, timeout)
        return None
    thread = Thread(target=work, name="lessons-answer", daemon=True)
    thread.start()
    in_all = in_this_call = 0.0
    processor_deadline = process_time() + PROCESSOR_SECONDS
    try:
        while in_this_call < timeout and in_all < 5 * timeout:
            calls, lines_left, began = tracer.calls, tracer.lines_left, monotonic()
            thread.join(POLL_SECONDS)
            if not thread.is_alive() or process_time() > processor_deadline:
                break
            waited = min(monotonic() - began, 0.5)  # A stalled machine is nobody's fault.
            in_all += waited
            if tracer.calls != calls:
                in_this_call = 0.0
            elif lines_left - tracer.lines_left < BUSY_LINES:
                in_this_call += waited
        stuck_at = sys._current_frames().get(thread.ident or 0)
        if not stuck_at or not thread.is_alive():
            return None
        frames = [(frame, frame.f_lasti) for frame, _line in traceback.walk_stack(stuck_at)]
        return Problem.from_frames("slow", "", reversed(frames))
    finally:
        tracer.stop("slow")


_sleep_functions: list[Callable[[float], None]] = [sleep]  # The last is the one in use.


def browser_sleep(seconds: float) -> None:
    """Sleep, as a browser's `time.sleep`. During a check, only count the seconds."""
    _sleep_functions[-1](seconds)


def _run_counting_sleeps(work: Callable[[], None], tracer: Tracer, timeout: float) -> None:
    waited_in_call = defaultdict[int, float](float)

    def count(seconds: float) -> None:
        waited_in_call[tracer.calls] += seconds
        if waited_in_call[tracer.calls] >= timeout or sum(waited_in_call.values()) >= 5 * timeout:
            tracer.stop("slow")

    _sleep_functions.append(count)
    try:
        work()
    finally:
        _sleep_functions.pop()
