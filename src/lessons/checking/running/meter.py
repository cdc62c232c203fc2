"""Watches a learner's code line by line, and stops it when its budget of lines is spent."""

import dis
import inspect
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from lessons.checking.running.values import plain

OUR_FILES = str(Path(__file__).parents[2] / "_")[:-1]
MOST_HELPER_CALLS = 40
JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])
# The functions behind input() and exit() in a kernel. One would hang it, the other end it.
KERNEL_TRAPS = {"raw_input": "input", "getpass": "input", "ask_exit": "exit"}


class Stopped(BaseException):
    """Not an Exception, so that `except Exception` in an answer does not catch it."""


class Meter:
    def __init__(
        self,
        function: Callable[..., Any],
        lines: int,
        models: Iterable[CodeType],
        helpers: Mapping[CodeType, str],
    ) -> None:
        self._function = function
        self._home = getattr(function, "__globals__", None)
        self._models = set(map(id, models))  # Equal code objects need not be the same.
        self._helpers = helpers
        self._budget = self.lines_left = lines
        self.calls = 0
        self.stopped_because = ""
        self.borrowed = False
        self.helper_calls: list[list[Any]] = []

    def call(self, *args: Any) -> Any:
        """Call the function with a full budget."""
        self.calls += 1
        self.lines_left = self._budget
        sys.settrace(self._on_call)
        try:
            result = self._function(*args)
        finally:
            sys.settrace(None)
        if self.stopped_because:
            raise Stopped
        return result

    def stop(self, reason: str) -> None:
        """End the call at its next line. Any thread may ask."""
        self.stopped_because = self.stopped_because or reason

    def is_learners(self, frame: FrameType) -> bool:
        home = frame.f_globals
        at_home = home is self._home or home.get("__name__") == "__main__"
        return at_home and not frame.f_code.co_filename.startswith(OUR_FILES)

    def _on_call(self, frame: FrameType, _event: str, _arg: object) -> Any:
        code = frame.f_code
        if id(code) in self._models:
            self.borrowed = True
        if self.is_learners(frame):
            if sys.version_info < (3, 12) and JUMP_TO_ITSELF in code.co_code:
                frame.f_trace_opcodes = True  # There, `while True: pass` reports no lines.
            if code in self._helpers and len(self.helper_calls) < MOST_HELPER_CALLS:
                return self._follow_helper(frame)
            return self._on_line
        if code.co_name in KERNEL_TRAPS:
            self.stop(KERNEL_TRAPS[code.co_name])
            self._interrupt(frame)
        return None

    def _on_line(self, frame: FrameType, event: str, _arg: object) -> None:
        self.lines_left -= 1
        if (self.lines_left < 0 or self.stopped_because) and event in ("line", "opcode"):
            self.stop("endless")
            self._interrupt(frame)

    def _follow_helper(self, frame: FrameType) -> Any:
        """Record the helper's name, arguments and result, so that blame can go where it is due."""
        given = inspect.getargvalues(frame)
        record = [self._helpers[frame.f_code], [plain(given.locals[a]) for a in given.args], None]
        self.helper_calls.append(record)

        def on_event(frame: FrameType, event: str, result: object) -> None:
            if event == "return":
                record[2] = plain(result)
            self._on_line(frame, event, result)

        return on_event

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
