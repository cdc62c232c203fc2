"""The list of lessons. Each is loaded when it is asked for."""

import re
from functools import cache
from importlib import import_module
from pathlib import Path

from lessons.checking.exercise import Lesson

NAMES = ["annalyn", "virtual_pet", "sorry"]
CHECKABLE = ["warm_up", *NAMES]  # The warm-up is checked like a lesson, but never graded.


def load(name: str) -> Lesson:
    lesson: Lesson = import_module(f"lessons.{name}").LESSON
    return lesson


def graded() -> dict[str, Lesson]:
    return {name: load(name) for name in NAMES}


@cache
def rules_of(name: str) -> list[str]:
    """The names of a lesson's model answers, without loading it."""
    rules = Path(__file__).parent / name / "rules.py"
    return re.findall(r"(?m)^def (\w+)", rules.read_text(encoding="utf-8"))
