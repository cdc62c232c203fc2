"""The list of lessons."""

from importlib import import_module

from lessons import warm_up
from lessons.checking.exercise import Lesson

NAMES = ["annalyn", "virtual_pet", "sorry"]

LESSONS: dict[str, Lesson] = {name: import_module(f"lessons.{name}").LESSON for name in NAMES}
# The warm-up can be checked like a lesson, but it is never graded.
CHECKABLE = [warm_up.LESSON, *LESSONS.values()]
EXERCISES = {exercise.name: exercise for lesson in CHECKABLE for exercise in lesson.exercises}
