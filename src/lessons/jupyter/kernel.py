"""Connects the package to IPython, and adapts it to JupyterLite, where there are no threads."""

import math
import os
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Any

from lessons import language
from lessons.checking.running import isolation, limits
from lessons.jupyter.commands import golf_cell
from lessons.jupyter.session import session
from lessons.jupyter.widgets import cards, display
from lessons.language import _

# A browser freezes under endless output, so there each cell has room for this many characters.
OUTPUT_ROOM = 100_000
PRINT_COST, DISPLAY_COST = 50, 400  # Each piece of output takes up room, however short it is.


def connect() -> None:
    """Have IPython tell us of every cell that runs. In plain Python, do nothing."""
    if not (shell := session.shell):
        return
    session.catch_up()
    shell.register_magic_function(golf_cell, "cell", "golf")
    if limits.IN_A_BROWSER:
        _output_cap.install(shell)  # First, so that it is lifted before our cards are shown.
    shell.events.register("pre_run_cell", session.before_cell)
    shell.events.register("post_run_cell", session.after_cell)
    shell.events.register("post_run_cell", cards.update_heartbeat)
    shell.events.register("post_run_cell", cards.explain_cell)
    shell.input_transformers_cleanup.append(_golf_line_first)
    if limits.IN_A_BROWSER:
        shell.events.register("pre_run_cell", _use_the_folders_language)
        shell.Completer.use_jedi = False
        shell._showtraceback = _show_traceback
        Thread.start = _run_at_once  # type: ignore[method-assign, assignment]
        isolation.ORIGINALS[time]["sleep"] = limits.browser_sleep
        isolation.restore_libraries()


def _golf_line_first(lines: list[str]) -> list[str]:
    """Move a `%%golf` line up past any comments, because IPython looks for it on line 1 only."""
    first = next((n for n, line in enumerate(lines) if line.strip()[:1] not in ("", "#")), 0)
    if first and lines[first].startswith("%%golf"):
        return [lines[first], *["\n"] * first, *lines[first + 1 :]]
    return lines


def use_the_notebooks_language() -> None:
    """Choose the language that the saved notebook sets, before any of its cells has run."""
    with suppress(OSError):
        saved = Path(os.environ.get("JPY_SESSION_NAME", "")).read_text("utf-8", "replace")
        language.set_default(language.chosen_in(saved) or language.ENGLISH)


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
