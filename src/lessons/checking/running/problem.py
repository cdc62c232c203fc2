"""Describes why some code gave no result, and where in the learner's code it stopped."""

import ast
import dis
import linecache
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from types import FrameType
from typing import Any

from lessons.checking.running import snippet
from lessons.checking.running.values import escape_surrogates, shorten

PACKAGE_FOLDER = __file__.rpartition("checking")[0]
# The grader's package lies beside this one. Each of these ends in a slash.
OUR_FOLDERS = (PACKAGE_FOLDER, f"{PACKAGE_FOLDER[:-1]}_teacher{PACKAGE_FOLDER[-1]}")
MAX_CELL_LENGTH = 20_000
# What IPython makes of a `!`, which it takes for the start of a shell command.
SHELL_CALL = re.compile(r"""get_ipython\(\)\.(?:getoutput|system)\((['"].*['"])\)$""", re.M)


@dataclass(frozen=True)
class Location:
    """A line of the learner's code, and optionally the part of it to point at."""

    function: str  # Empty at the top level of a cell.
    number: int  # Counted within the cell, from 1.
    line: str
    start: int = 0  # The columns of the part. Both are 0 for the whole line.
    end: int = 0
    is_blamed: bool = True  # Otherwise it is only quoted, in an account of what happened.

    @property
    def key(self) -> tuple[str, int]:
        """A value that is equal for all the locations on one line."""
        return self.function, self.number

    @property
    def part(self) -> str:
        return self.line[self.start : self.end]


@dataclass(frozen=True)
class Problem:
    """Why some code gave no result: an exception, or a limit that it ran into."""

    kind: str  # An exception's name, or "endless", "slow", "input", "exit" or "crash".
    text: str = ""
    stack: list[Location] = field(default_factory=list)  # The learner's frames, outermost first.
    cell: str = ""  # After a syntax error, the whole text of the cell.
    known_names: dict[str, list[str]] = field(default_factory=dict)  # A dict's has its keys.
    local_names: list[str] = field(default_factory=list)
    inside: str = ""  # The function that the last line of the stack called, if it happened in one.
    is_raised: bool = False  # It comes from a `raise` in a learner's or an author's code.
    base_kinds: Sequence[str] = ()  # The exception is also one of each of these.
    snippet_line: int = 0  # The line of the snippet that was running, if one was.
    authors_line: int = 0  # The outermost line of a teacher's own files that was running.

    @property
    def location(self) -> Location | None:
        """The innermost line of the learner's that was running."""
        return self.stack[-1] if self.stack else None

    @property
    def missing_name(self) -> str:
        """The name that Python did not know, if this is a NameError, or else ""."""
        return "".join(re.findall(r"^name '(\w+)", self.text)) if self.kind == "NameError" else ""

    @classmethod
    def from_exception(cls, error: BaseException, cell: str = "") -> "Problem":
        """Describe an exception. If it came from running a whole cell, give that cell's text."""
        if isinstance(error, SyntaxError) and cell:
            return _from_syntax_error(error, cell)
        frames, trace = [], error.__traceback__
        while trace:
            frames.append((trace.tb_frame, trace.tb_lasti))
            trace = trace.tb_next
        problem = cls.from_frames(type(error).__name__, error_text(error), frames)
        return replace(problem, base_kinds=base_kinds(error))

    @classmethod
    def from_frames(
        cls, kind: str, text: str, frames: Iterable[tuple[FrameType, int]]
    ) -> "Problem":
        """Describe a problem from a call stack: each frame, and the instruction that it reached.

        The frames come outermost first. The Problem keeps only the learner's last eight, without
        repeats, and the names that the innermost of those can see.
        """
        frames = list(frames)
        problem = cls(kind, text, is_raised=kind != "AssertionError" and _ends_in_raise(frames))
        theirs: list[tuple[FrameType, int]] = []
        for frame, at in reversed(frames):
            if frame.f_code.co_filename == snippet.FILENAME:
                problem = replace(problem, snippet_line=_location_in(frame, at).number)
            elif is_learners_code(frame) and _is_a_lessons(frame):
                problem = replace(problem, authors_line=_location_in(frame, at).number)
            elif is_learners_code(frame):
                theirs.insert(0, (frame, at))
        # A frame that has only just been entered has done nothing wrong yet.
        theirs = [(frame, at) for frame, at in theirs if at > 0] or theirs
        if not theirs:
            return problem
        distinct = {(frame.f_code, at): frame for frame, at in theirs}  # Recursion repeats them.
        stack = [_location_in(frame, at) for (_code, at), frame in distinct.items()]
        innermost = theirs[-1][0]
        visible = {**innermost.f_globals, **innermost.f_locals}
        names = [name for name in list(visible)[-200:] if name[:1].isalpha()]
        known = {name: _keys_of(visible[name]) for name in names}
        local = [name for name in innermost.f_code.co_varnames if name in innermost.f_locals]
        later = frames[frames.index(theirs[-1]) + 1 :]
        deeper = [each for each in later if each[0].f_globals is not innermost.f_globals]
        inside = deeper[0][0].f_code.co_qualname.partition(".")[0] if deeper else ""
        local = [name for name in local if name in known][:8]
        return replace(
            problem, stack=stack[-8:], known_names=known, local_names=local, inside=inside
        )


def base_kinds(error: BaseException) -> list[str]:
    """Return the names of an exception's base classes, except those that every error has."""
    return [each.__name__ for each in type(error).__mro__[1:] if not issubclass(Exception, each)]


def _is_a_lessons(frame: FrameType) -> bool:
    """Whether the frame runs a file of a lesson's folder."""
    return str(frame.f_globals.get("__name__")).startswith("lessons.")


def _ends_in_raise(frames: list[tuple[FrameType, int]]) -> bool:
    """Whether the innermost frame is at a `raise`, and is no library's."""
    for frame, at in frames[-1:]:
        is_written_here = is_learners_code(frame) or frame.f_code.co_filename == snippet.FILENAME
        return is_written_here and frame.f_code.co_code[at] == dis.opmap["RAISE_VARARGS"]
    return False


def _from_syntax_error(error: SyntaxError, cell: str) -> Problem:
    # The line numbers are those of the text that IPython compiled, which is in the line cache.
    cell = as_typed("".join(linecache.getlines(error.filename or "")) or cell)
    if error.msg == "incomplete input":  # Python's own parser says which bracket is open.
        try:
            ast.parse(cell)
        except SyntaxError as clearer:
            error = clearer
    lines, number = cell.split("\n"), error.lineno or 0
    line = lines[number - 1] if number <= len(lines) else ""
    start = max(0, (error.offset or 0) - 1)
    end = (error.end_offset or 0) - 1 if error.end_lineno == number else 0
    location = Location("", number, _tidy(line), start, max(end, start + 1))
    cell = escape_surrogates(cell[:MAX_CELL_LENGTH])
    return Problem(type(error).__name__, error.msg, [location], cell)


def as_typed(code: str) -> str:
    """Undo IPython's rewriting of `!` into a call, so that we quote what the learner typed."""
    return SHELL_CALL.sub(lambda call: "!" + call[1][1:-1], code)


def is_learners_code(frame: FrameType) -> bool:
    """Whether the frame runs a cell, or a learner's or teacher's file, and not a library.

    Files inside our own packages, such as the course's own model answers, do not count.
    """
    file = frame.f_code.co_filename
    is_library = file.startswith((sys.base_prefix, "<")) or "site-packages" in file
    is_in_notebook = frame.f_globals.get("__name__") == "__main__"
    return (is_in_notebook or not is_library) and not file.startswith(OUR_FOLDERS)


def error_text(error: BaseException) -> str:
    """Return an exception's message, shortened, or "" if it cannot give one."""
    try:
        return escape_surrogates(shorten(str(error)))
    except Exception:  # Even an exception's __str__ can be the learner's.
        return ""


def column_at(line: str, byte_offset: int | None) -> int:
    """Convert one of Python's offsets, which count bytes, to an index into the line."""
    return len(line.encode(errors="ignore")[: byte_offset or 0].decode(errors="ignore"))


def _location_in(frame: FrameType, instruction: int) -> Location:
    code = frame.f_code
    first, last, start, end = next(islice(code.co_positions(), max(0, instruction) // 2, None))
    number = first or frame.f_lineno or code.co_firstlineno
    line = as_typed(linecache.getline(code.co_filename, number).rstrip())
    function = "" if code.co_qualname.startswith("<") else code.co_qualname.split(".")[0]
    if first != last:
        end = start
    return Location(function, number, _tidy(line), column_at(line, start), column_at(line, end))


def _tidy(line: str) -> str:
    return escape_surrogates(shorten(line.rstrip(), 300))


def _keys_of(value: Any) -> list[str]:
    if type(value) is not dict:
        return []
    return [escape_surrogates(shorten(key, 40)) for key in islice(value, 20) if type(key) is str]
