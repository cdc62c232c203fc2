"""IPython's shell with nothing on screen, and with no commands for the teacher's machine."""

import ast
import shlex
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

# These run the student's Python, or change what it sees. The rest are skipped.
MAGICS = {"time", "capture", "prun", "run", "writefile", "file", "pwd"}
MAGICS |= {"reset", "reset_selective", "xdel"}
KERNEL_MAGICS = {"clear", "cls", "less", "more", "man", "connect_info", "qtconsole", "autosave"}


class Shell(InteractiveShell):
    # A run fills these in.
    around_statement: Callable[[ast.stmt, Callable[[], Awaitable[Any]]], Awaitable[bool]]
    on_skipped: Callable[[str], None]
    forgiving = False
    could_differ = False  # Something has happened that a forgiving run would do otherwise.
    _may_have_extensions = False

    def __init__(self) -> None:
        self.on_skipped = lambda _command: None  # Before 9.17, IPython runs `%colors` as it starts.
        super().__init__(config=Config({"HistoryManager": {"enabled": False}}))

    async def run_ast_nodes(self, nodelist: list[ast.stmt], *args: Any, **options: Any) -> bool:
        """One statement at a time, so that each has its own limits. True means an error."""
        for node in nodelist:
            is_last = node is nodelist[-1]
            own = options if is_last else options | {"interactivity": "none"}
            run = partial(super().run_ast_nodes, [node], *args, **own)
            if await self.around_statement(node, run) and not self.forgiving:
                self.could_differ |= not is_last
                return True
        return False

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if self._runs(magic_name, line, self.find_line_magic(magic_name)):
            return super().run_line_magic(magic_name, line, _stack_depth + 1)
        return self.on_skipped(f"%{magic_name} {line}")

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if self._runs(magic_name, line, self.find_cell_magic(magic_name)):
            return super().run_cell_magic(magic_name, line, cell)
        return self.on_skipped(f"%%{magic_name} {line}")

    def _runs(self, name: str, line: str, known: object) -> bool:
        self._may_have_extensions |= name.endswith("load_ext")
        if self.forgiving:
            return name == "time"
        if not known:  # A misspelt one ends its cell, as in Jupyter.
            return not self._may_have_extensions and name not in KERNEL_MAGICS
        if name in ("writefile", "file"):
            words = [word.strip("'\"") for word in shlex.split(line, posix=False)]
            if not all(Path(w).expanduser().resolve().is_relative_to(Path.cwd()) for w in words):
                return False
            for word in words:  # `%mkdir` was skipped.
                Path(word).expanduser().parent.mkdir(parents=True, exist_ok=True)
        self.could_differ |= name in MAGICS
        return name in MAGICS

    def system(self, cmd: str, *_args: Any, **_options: Any) -> SList:
        self.on_skipped(f"!{cmd}")
        return SList()

    getoutput = system

    def showtraceback(self, *_args: Any, **_options: Any) -> None:
        """Nobody is looking, and tracebacks are slow to draw."""

    showsyntaxerror = showindentationerror = showtraceback
