"""The list of lessons. Each is loaded when it is asked for."""

import re
from functools import cache
from importlib import import_module
from pathlib import Path

from lessons.checking.exercise import Lesson
from lessons.jupyter.session import session

NAMES = ["annalyn", "virtual_pet", "sorry", "race"]
CHECKABLE = ["warm_up", *NAMES]  # The warm-up is checked like a lesson, but never graded.


def load(name: str) -> Lesson:
    lesson: Lesson = session.own_lessons.get(name) or import_module(f"lessons.{name}").LESSON
    return lesson


def graded() -> dict[str, Lesson]:
    return {name: load(name) for name in NAMES}


def folder_of(name: str) -> Path:
    return Path(__file__).resolve().parent / name


def homes(file: str = "rules.py") -> dict[str, str]:
    """Each model answer's lesson, without loading any. A teacher's own has the last word."""
    ours = {rule: name for name in CHECKABLE for rule in _functions_in(folder_of(name) / file)}
    return ours | {
        exercise.name: name
        for name, lesson in session.own_lessons.items()
        for exercise in (lesson.exercises if file == "rules.py" else lesson.drills)
    }


@cache
def _functions_in(path: Path) -> list[str]:
    return re.findall(r"(?m)^def (\w+)", path.read_text("utf-8")) if path.exists() else []
