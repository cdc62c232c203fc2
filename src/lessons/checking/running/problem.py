"""Why some code gave no result, and where in the learner's code that was."""

import linecache
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from types import FrameType
from typing import Any

from lessons.checking.running.values import escape_surrogates, shorten

OUR_FILES = __file__.rpartition("checking")[0]
LONGEST_CELL = 20_000


@dataclass(frozen=True)
class Place:
    function: str  # Empty at the top level of a cell.
    number: int  # Of the line, in its cell.
    line: str
    start: int = 0  # Where the part at fault begins and ends, if that is known.
    end: int = 0

    @property
    def key(self) -> tuple[str, int]:
        return self.function, self.number

    @property
    def part(self) -> str:
        return self.line[self.start : self.end]


@dataclass(frozen=True)
class Problem:
    kind: str  # An exception's name, or endless, slow, input, exit or crash.
    text: str = ""
    stack: list[Place] = field(default_factory=list)  # The outermost first.
    cell: str = ""  # Its whole text, if Python could not read it.
    names: dict[str, list[str]] = field(default_factory=dict)  # Each known name, with its keys.
    own: list[str] = field(default_factory=list)  # Those of the function in which it happened.

    @property
    def place(self) -> Place | None:
        return self.stack[-1] if self.stack else None

    @classmethod
    def of(cls, error: BaseException, cell: str = "") -> "Problem":
        if isinstance(error, SyntaxError) and cell:
            cell = "".join(linecache.getlines(error.filename or "")) or cell
            line = "".join(cell.split("\n")[(error.lineno or 0) - 1 :][:1])
            start = max(0, (error.offset or 0) - 1)
            end = (error.end_offset or 0) - 1 if error.end_lineno == error.lineno else 0
            place = Place("", error.lineno or 0, _tidy(line), start, max(end, start + 1))
            return cls(
                type(error).__name__, error.msg, [place], escape_surrogates(cell[:LONGEST_CELL])
            )
        frames, trace = [], error.__traceback__
        while trace:
            frames.append((trace.tb_frame, trace.tb_lasti))
            trace = trace.tb_next
        return cls.at(type(error).__name__, error_text(error), frames)

    @classmethod
    def at(cls, kind: str, text: str, frames: Iterable[tuple[FrameType, int]]) -> "Problem":
        """Each frame comes with the instruction that it had reached."""
        theirs = [(frame, at) for frame, at in frames if is_learners(frame)]
        theirs = [(frame, at) for frame, at in theirs if at > 0] or theirs  # Not one just entered.
        if not theirs:
            return cls(kind, text)
        places = {(frame.f_code, at): frame for frame, at in theirs}  # Recursion repeats them.
        stack = [_place(frame, at) for (_code, at), frame in places.items()]
        innermost = theirs[-1][0]
        known = {**innermost.f_globals, **innermost.f_locals}
        names = {name: _keys(known[name]) for name in list(known)[-200:] if name[:1].isalpha()}
        own = [name for name in innermost.f_code.co_varnames if name in innermost.f_locals]
        return cls(kind, text, stack[-8:], names=names, own=[n for n in own if n in names][:8])


def is_learners(frame: FrameType) -> bool:
    """A cell's, or that of a file which they wrote and imported."""
    file = frame.f_code.co_filename
    is_library = file.startswith((sys.base_prefix, "<")) or "site-packages" in file
    at_home = frame.f_globals.get("__name__") == "__main__"
    return (at_home or not is_library) and not file.startswith(OUR_FILES)


def error_text(error: BaseException) -> str:
    try:
        return escape_surrogates(shorten(str(error)))
    except Exception:  # Even an exception's __str__ can be the learner's.
        return ""


def _place(frame: FrameType, instruction: int) -> Place:
    code = frame.f_code
    first, last, start, end = next(islice(code.co_positions(), max(0, instruction) // 2, None))
    number = first or frame.f_lineno or code.co_firstlineno
    line = linecache.getline(code.co_filename, number).rstrip()
    function = "" if code.co_qualname[:1] == "<" else code.co_qualname.split(".")[0]
    end = end if first == last else start
    return Place(function, number, _tidy(line), column(line, start), column(line, end))


def column(line: str, offset: int | None) -> int:
    """Python counts its offsets in bytes."""
    return len(line.encode(errors="ignore")[: offset or 0].decode(errors="ignore"))


def _tidy(line: str) -> str:
    return escape_surrogates(shorten(line.rstrip(), 300))


def _keys(value: Any) -> list[str]:
    keys = islice(value, 20) if type(value) is dict else ()
    return [escape_surrogates(shorten(key, 40)) for key in keys if type(key) is str]
