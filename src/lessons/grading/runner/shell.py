"""The IPython shell that runs a notebook's cells, and the splitting of a cell into statements."""

import ast
import re
import shlex
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from lessons.grading.intake.notebooks import GOLF_CELL

# These run the student's Python, or change what it sees. The rest are skipped.
ALLOWED_MAGICS = {"time", "capture", "prun", "run", "writefile", "file", "pwd"}
ALLOWED_MAGICS |= {"reset", "reset_selective", "xdel"}
# A Jupyter kernel has these, and plain IPython does not.
KERNEL_MAGICS = {"clear", "cls", "less", "more", "man", "connect_info", "qtconsole", "autosave"}
# These cell magics run the rest of their cell as ordinary Python.
WRAPPER_MAGIC = re.compile(r"\A\s*%%(time|capture|prun)\b.*")
# A line that cannot be the first of a top-level statement.
CONTINUATION = re.compile(r"[\s#)\]}]|$|(else|elif|except|finally)\b")
MAX_STATEMENT_LINES = 60  # Only unindented lines count.


class Shell(InteractiveShell):
    """An IPython shell that draws no traceback, and skips `!` commands and most magics.

    The worker sets two hooks. `around_statement(node, run)` runs one top-level statement, and
    returns whether it failed. `on_skipped(command)` hears of each command that was skipped.
    """

    around_statement: Callable[[ast.stmt, Callable[[], Awaitable[Any]]], Awaitable[bool]]
    forgiving = False  # Go on with a cell after one of its statements has failed.
    could_differ = False  # Something has happened that a forgiving run would do otherwise.
    _may_have_extensions = False

    def __init__(self) -> None:
        # It is needed at once: before version 9.17, IPython runs `%colors` as it starts.
        self.on_skipped: Callable[[str], None] = lambda _command: None
        super().__init__(config=Config({"HistoryManager": {"enabled": False}}))
        # The first cell's value must be `Out[1]`, and IPython's versions count cells differently.
        self.execution_count -= self.displayhook.prompt_count

    async def run_ast_nodes(self, nodelist: list[ast.stmt], *args: Any, **options: Any) -> bool:
        """Run a cell's statements one at a time, and return whether an error ended the cell.

        If `forgiving` is set, it goes on past errors, and always returns False.
        """
        for node in nodelist:
            is_last = node is nodelist[-1]
            # As in Jupyter, only the last statement's value is displayed.
            node_options = options if is_last else options | {"interactivity": "none"}
            run = partial(super().run_ast_nodes, [node], *args, **node_options)
            if await self.around_statement(node, run) and not self.forgiving:
                self.could_differ |= not is_last
                return True
        return False

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if self._allows(magic_name, line, self.find_line_magic(magic_name) is not None):
            return super().run_line_magic(magic_name, line, _stack_depth + 1)
        return self.on_skipped(f"%{magic_name} {line}")

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if self._allows(magic_name, line, self.find_cell_magic(magic_name) is not None):
            return super().run_cell_magic(magic_name, line, cell)
        return self.on_skipped(f"%%{magic_name} {line}")

    def _allows(self, magic: str, arguments: str, exists: bool) -> bool:
        """Return whether IPython should run this magic: one of ALLOWED_MAGICS, or a misspelt one.

        A forgiving run allows only `time`. `writefile` must stay within the working folder, and the
        folders that it needs are made here. An allowed magic also sets `could_differ`.
        """
        self._may_have_extensions |= magic.endswith("load_ext")
        if self.forgiving:
            return magic == "time"
        if not exists:  # If it is misspelt, IPython raises and the cell ends, as in Jupyter.
            return not self._may_have_extensions and magic not in KERNEL_MAGICS
        if magic in ("writefile", "file"):
            words = [word.strip("'\"") for word in shlex.split(arguments, posix=False)]
            paths = [Path(word).expanduser().resolve() for word in words]
            # Both sides are resolved: Windows can give this folder by its short name (RUNNER~1).
            if not all(path.is_relative_to(Path.cwd().resolve()) for path in paths):
                return False
            for path in paths:  # The notebook's own `%mkdir` was skipped.
                path.parent.mkdir(parents=True, exist_ok=True)
        self.could_differ |= magic in ALLOWED_MAGICS
        return magic in ALLOWED_MAGICS

    def system(self, cmd: str, *_args: Any, **_options: Any) -> SList:
        """Skip a `!` command, which would run on the teacher's machine. Its output is empty."""
        self.on_skipped(f"!{cmd}")
        return SList()

    getoutput = system

    def showtraceback(self, *_args: Any, **_options: Any) -> None:
        """Do nothing, because tracebacks are slow to draw and nobody would see them."""

    showsyntaxerror = showindentationerror = showtraceback


def as_python(cell: str) -> str:
    """Return a cell's code as plain Python, with IPython's `!` and `%` lines turned into calls.

    A leading `%%time`, `%%capture` or `%%prun` is dropped. A cell that IPython cannot convert is
    otherwise returned as it is.
    """
    cell = WRAPPER_MAGIC.sub("#", cell)
    try:
        return str(TransformerManager().transform_cell(cell))
    except Exception:  # IPython's tokenizer gives up on some damaged cells.
        return cell


def split_at_syntax_errors(cell: str) -> Iterator[str]:
    """Yield a cell as plain Python: whole if it parses, and otherwise statement by statement.

    A syntax error then costs only its own statement. Each piece keeps its line numbers.
    A `%%golf` cell gives one empty piece.
    """
    code = "" if GOLF_CELL.search(cell) else as_python(cell)
    lines = code.split("\n")
    starts = [n for n, line in enumerate(lines) if n and not CONTINUATION.match(line)]
    edges = [0, len(lines)] if _parses(code) else [0, *starts, len(lines)]
    end = 0
    for index, (start, next_edge) in enumerate(pairwise(edges), 1):
        if start >= end:
            # A statement can run past the next edge, as a long string does. Take the shortest.
            candidates = edges[index : index + MAX_STATEMENT_LINES]
            end = next((n for n in candidates if _parses("\n".join(lines[start:n]))), next_edge)
            yield "#\n" * start + "\n".join(lines[start:end])


def _parses(code: str) -> bool:
    try:
        return bool(ast.parse(code))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
