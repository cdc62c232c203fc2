"""Learn Python by writing the rules of small games."""

from importlib import import_module as _import_module

from lessons import catalogue as _catalogue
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
from lessons.jupyter.kernel import connect as _connect

____ = ...  # The blank in a handout's cells, which the learner replaces.

__all__ = [
    "____",
    "check",
    "hint",
    "predict",
    "progress",
    "set_language",
    "solution",
    "starter",
    "watch",
]


def __getattr__(name: str) -> object:
    """Import a lesson when it is first named, so that `lessons.sorry.explore()` just works."""
    if name not in _catalogue.CHECKABLE:
        raise AttributeError(f"module 'lessons' has no attribute {name!r}")
    return _import_module(f"lessons.{name}")


_connect()
