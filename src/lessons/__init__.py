"""Learn Python by writing the rules of four small games."""

from importlib import import_module as _import_module

from lessons import catalogue as _catalogue
from lessons.jupyter import commands as _commands
from lessons.jupyter.commands import (
    check,
    hint,
    predict,
    progress,
    set_language,
    solution,
    starter,
    watch,
)
from lessons.jupyter.session import IN_A_BROWSER as _IN_A_BROWSER
from lessons.jupyter.session import session as _session
from lessons.jupyter.widgets import cards as _cards

__all__ = ["check", "hint", "predict", "progress", "set_language", "solution", "starter", "watch"]


def __getattr__(name: str) -> object:
    """`import lessons` is enough for `lessons.sorry.explore()`."""
    if name not in _catalogue.NAMES:
        raise AttributeError(f"module 'lessons' has no attribute {name!r}")
    return _import_module(f"lessons.{name}")


if _shell := _session.shell:
    _shell.register_magic_function(_commands.golf_cell, "cell", "golf")
    _shell.events.register("pre_run_cell", _session.before_cell)
    _shell.events.register("post_run_cell", _session.after_cell)
    _shell.events.register("post_run_cell", _cards.explain_cell)
    if _IN_A_BROWSER:
        _import_module("lessons.jupyter.browser").adapt(_shell)
