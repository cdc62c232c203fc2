"""Watches a learner's code line by line, and stops it when its budget of lines is spent."""

import dis
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from types import CodeType, FrameType
from typing import Any

from lessons.checking.running.problem import Problem, is_learners

JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])
# The functions behind input() and exit() in a kernel. One would hang it, the other end it.
KERNEL_TRAPS = {"raw_input": "input", "getpass": "input", "ask_exit": "exit"}
KERNEL_TRAPS |= {"Interpreter.input.<locals>.<lambda>": "input", "ExitAutocall.__call__": "exit"}


class Stopped(BaseException):
    """Not an Exception, so that `except Exception` in an answer does not catch it."""


@contextmanager
def tracing_left_on() -> Iterator[None]:
    """From Python 3.12, each switch on or off makes all code be instrumented again."""
    before = sys.gettrace()
    if sys.version_info >= (3, 12) and before is None:
        sys.settrace(lambda *_event: None)
    try:
        yield
    finally:
        sys.settrace(before)


class Meter:
    def __init__(
        self, function: Callable[..., Any], lines: int, models: Iterable[Callable[..., Any]] = ()
    ) -> None:
        self.function = function
        # By name, because a notebook and its grader each have a copy of a teacher's lesson.
        self._models = {(model.__module__, model.__name__) for model in models}
        self._budget = self.lines_left = lines
        self._theirs: dict[int, CodeType] = {}
        self.calls = 0
        self.stopped_because = ""
        self.borrowed = False
        self.called: set[str] = set()

    def call(self, *args: Any) -> Any:
        """Call the function with a full budget."""
        self.calls += 1
        self.lines_left = self._budget
        before = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            result = self.function(*args)
        finally:
            sys.settrace(before)
        if self.stopped_because:
            raise Stopped
        return result

    def stop(self, reason: str) -> None:
        """End the call at its next line. Any thread may ask."""
        self.stopped_because = self.stopped_because or reason
        self._budget = self.lines_left = -1

    def problem_with(self, error: BaseException) -> Problem:
        problem = Problem.of(error)
        if self.stopped_because or isinstance(error, SystemExit):
            return replace(problem, kind=self.stopped_because or "exit", text="", names={})
        return problem

    def _on_call(self, frame: FrameType, _event: str, _arg: object) -> Any:
        code = frame.f_code
        if id(code) not in self._theirs:
            self.borrowed |= (frame.f_globals.get("__name__"), code.co_name) in self._models
            if not is_learners(frame):
                if trap := KERNEL_TRAPS.get(code.co_name) or KERNEL_TRAPS.get(code.co_qualname):
                    self.stop(trap)
                    self._interrupt(frame)
                return None
            if sys.version_info < (3, 12) and JUMP_TO_ITSELF in code.co_code:
                frame.f_trace_opcodes = True  # There, `while True: pass` reports no lines.
            else:
                self._theirs[id(code)] = code
        self.called.add(code.co_name)
        return self._on_line

    def _on_line(self, frame: FrameType, event: str, _arg: object) -> None:
        self.lines_left -= 1
        if self.lines_left < 0 and event in ("line", "opcode"):
            self.stop("endless")
            self._interrupt(frame)

    def _interrupt(self, frame: FrameType) -> None:
        frame.f_trace = _Tripwire(frame, self._on_call, self._on_line)
        raise Stopped


class _Tripwire:
    """Turns tracing back on, or a loop with a bare `except:` in it would run for ever.

    When a tracer raises, Python turns tracing off and then drops the frame's tracer: this object.
    """

    def __init__(self, frame: FrameType, on_call: Any, on_line: Any) -> None:
        self._frame, self._on_call, self._on_line = frame, on_call, on_line

    def __call__(self, *_event: object) -> None:
        pass

    def __del__(self) -> None:
        sys.settrace(self._on_call)
        self._frame.f_trace = self._on_line
