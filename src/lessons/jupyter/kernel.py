"""Connects the package to IPython."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from lessons import language
from lessons.checking.running import limits
from lessons.checking.running.isolation import is_inside_a_run
from lessons.jupyter.commands import golf_cell, program_cell
from lessons.jupyter.session import session
from lessons.jupyter.widgets import cards


def connect() -> None:
    """Have IPython tell us of every cell that runs. In plain Python, do nothing."""
    if not (shell := session.shell):
        return
    session.catch_up()
    shell.register_magic_function(golf_cell, "cell", "golf")
    shell.register_magic_function(program_cell, "cell", "program")
    if limits.IN_A_BROWSER:
        from lessons.jupyter.lite import adapt

        adapt(shell)  # First, so that its cap on output is lifted before our cards are shown.
    shell.events.register("pre_run_cell", session.before_cell)
    shell.events.register("post_run_cell", session.after_cell)
    shell.events.register("post_run_cell", cards.explain_cell)
    shell.input_transformers_cleanup.append(_magic_line_first)
    _show_nothing_in_checks(shell.display_formatter)


def _show_nothing_in_checks(formatter: Any) -> None:
    """Keep an answer's `plt.show()` or `display()` from drawing, each time that it is tried."""
    usual = formatter.format

    def format_unless_checking(*args: object, **options: object) -> Any:
        return ({}, {}) if is_inside_a_run() else usual(*args, **options)

    formatter.format = format_unless_checking


def _magic_line_first(lines: list[str]) -> list[str]:
    """Move one of our magics up past any comments, because IPython looks for it on line 1 only."""
    first = next((n for n, line in enumerate(lines) if line.strip()[:1] not in ("", "#")), 0)
    if first and lines[first].startswith(("%%golf", "%%program")):
        return [lines[first], *["\n"] * first, *lines[first + 1 :]]
    return lines


def use_the_notebooks_language() -> None:
    """Choose the language that the saved notebook sets, before any of its cells has run."""
    with suppress(OSError):
        saved = Path(os.environ.get("JPY_SESSION_NAME", "")).read_text("utf-8", "replace")
        language.set_default(language.chosen_in(saved) or language.ENGLISH)
