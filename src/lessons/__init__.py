"""Learn Python by writing the rules of three small games."""

from lessons import commands as _commands
from lessons import notebook as _notebook
from lessons.commands import check, hint, progress, set_language, solution, starter

__all__ = ["check", "hint", "progress", "set_language", "solution", "starter"]

if _shell := _notebook.shell():
    _shell.register_magic_function(_commands.golf_cell, "cell", "golf")
    _shell.events.register("post_run_cell", _notebook.after_cell)
