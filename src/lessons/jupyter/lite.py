"""Adapts the kernel to JupyterLite, which runs in a browser and has no threads."""

import ast
import math
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Any

from lessons import language
from lessons.checking.answers.needs import Notebook, Scope
from lessons.checking.running import isolation, limits
from lessons.checking.running.runner import run
from lessons.jupyter.session import CellRun, session
from lessons.jupyter.widgets import display
from lessons.language import _

# A browser freezes under endless output, so there each cell has room for this many characters.
OUTPUT_ROOM = 100_000
PRINT_COST, DISPLAY_COST = 50, 400  # Each piece of output takes up room, however short it is.
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Assign)
LIMITS = limits.Limits(lines=100_000, timeout=2)


def adapt(shell: Any) -> None:
    """Cap each cell's output, show errors as plain output, and stand in for threads and sleep."""
    _output_cap.install(shell)
    shell.events.register("pre_run_cell", _use_the_folders_language)
    shell.Completer.use_jedi = False
    shell._showtraceback = _show_traceback
    Thread.start = _run_at_once  # type: ignore[method-assign, assignment]
    Thread.join = lambda *_args, **_options: None  # type: ignore[method-assign]
    isolation.ORIGINALS[time]["sleep"] = limits.browser_sleep
    isolation.restore_libraries()


def resume(cells: dict[str, str]) -> None:
    """Bring back the definitions in a returning pupil's cells, given by id, and what those need.

    Nothing else runs. A statement that asks for input, or does not end soon, is skipped.
    """
    earlier: dict[object, CellRun] = {cell: CellRun(text) for cell, text in cells.items()}
    session.cells |= earlier
    notebook = Notebook(list(cells.values()))
    definitions = [each for each in notebook.statements if isinstance(each.node, DEFINITIONS)]
    names = {name for each in definitions for name in each.names.binds}
    for index in notebook.needs(names, notebook.end, Scope.NEEDS)[0]:
        if not (statement := notebook.statements[index]).problem:
            run(partial(exec, statement.compile(), session.variables), [()], LIMITS, seed=None)


def _use_the_folders_language(_info: object) -> None:
    """Before the first cell, choose the language of the site's folder that the notebook is in."""
    session.shell.events.unregister("pre_run_cell", _use_the_folders_language)
    if (folder := Path.cwd().name) in language.available():
        language.set_default(folder)


def _show_traceback(_kind: type, _error: BaseException, lines: list[str]) -> None:
    """Show a traceback as an ordinary output, because JupyterLite ends Run All at a real one."""
    text = "\n".join(lines)
    _output_cap.lift()
    session.shell.display_pub.publish({"application/vnd.jupyter.stderr": text, "text/plain": text})


def _run_at_once(thread: Thread) -> None:
    """Stand in for `Thread.start`: say that there are no threads, and run it to its end."""
    display.say(
        _(
            "In a browser, Python has no threads. So here the function runs to its end first, and "
            "only then does the next line run."
        )
    )
    thread.run()


class _OutputCap:
    """Hides what a cell shows once it has used up its room, and says so. The cell runs on."""

    _room: float = math.inf

    def install(self, shell: Any) -> None:
        stream, screen = import_module("pyodide_kernel.display").LiteStream, shell.display_pub
        stream.write = self._capped(stream.write, PRINT_COST)
        screen.clear_output = self._capped(screen.clear_output, PRINT_COST)
        screen.publish = self._capped(screen.publish, DISPLAY_COST)
        shell.events.register("pre_run_cell", self.impose)
        shell.events.register("post_run_cell", self.lift)

    def impose(self, _info: object) -> None:
        self._room = OUTPUT_ROOM

    def lift(self, _result: object = None) -> None:
        self._room = math.inf

    def _capped(self, send: Callable[..., None], cost: int) -> Callable[..., None]:
        def capped(*args: Any, **kwargs: Any) -> None:
            if self._room < 0:
                return
            self._room -= cost + sum(len(each) for each in args if isinstance(each, str))
            if self._room >= 0:
                send(*args, **kwargs)
                return
            self.lift()
            advice = _(
                "That is too much to show, so the rest is hidden. If it never ends, press ■."
            )
            display.say(advice, tone="wrong")
            self._room = -1

        return capped


_output_cap = _OutputCap()
