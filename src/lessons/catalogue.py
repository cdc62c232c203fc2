"""The list of the course's own lessons. Each is loaded only when it is asked for."""

import re
from functools import cache
from importlib import import_module
from pathlib import Path

from lessons.checking.exercise import Lesson

NAMES = ["annalyn", "virtual_pet", "sorry", "race", "your_game"]
CHECKABLE = ["warm_up", *NAMES]  # The warm-up is checked like a lesson, but never graded.


@cache  # A teacher's lesson may later take the place of the module `lessons.your_game`.
def load(name: str) -> Lesson:
    lesson: Lesson = import_module(f"lessons.{name}").LESSON
    return lesson


def graded() -> dict[str, Lesson]:
    """Load the course's own graded lessons, and return them by name."""
    return {name: load(name) for name in NAMES}


def folder_of(name: str) -> Path:
    """Return the folder of one of the course's own lessons."""
    return Path(__file__).resolve().parent / name


def lessons_by_function(with_drills: bool = False) -> dict[str, str]:
    """Map the name of each model answer to the name of its lesson, without loading any lesson.

    Drills count only if `with_drills` is true.
    """
    files = ["drills.py", "rules.py"] if with_drills else ["rules.py"]
    return {
        function: name
        for name in CHECKABLE
        for file in files
        for function in _functions_in(folder_of(name) / file)
    }


@cache
def _functions_in(path: Path) -> list[str]:
    return re.findall(r"(?m)^def (\w+)", path.read_text("utf-8")) if path.exists() else []
