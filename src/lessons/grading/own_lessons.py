"""A teacher's own lessons, made ready for a process that must not learn their answers."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lessons import catalogue, folders
from lessons.checking.exercise import Lesson
from lessons.folders.private import public_files
from lessons.folders.validate import load_and_validate
from lessons.language import UserError


@dataclass(frozen=True, eq=False)
class OwnLesson(Lesson):
    public: str = ""  # Packed, for the student's process.
    with_hidden_inputs: str = ""


def known_lessons(own: Iterable[str] | None, here: Path) -> dict[str, Lesson]:
    lessons = catalogue.graded()
    for folder in dict.fromkeys((here / each).resolve() for each in own or ()):
        lesson = load_and_validate(folder)
        if lesson.name in lessons and lessons[lesson.name] is not lesson:
            raise UserError(f"Two lessons are called {lesson.name}. Rename the one in {folder}.")
        if lesson.name not in lessons:
            lessons[lesson.name] = for_grading(lesson, folder)
    return lessons


def for_grading(lesson: Lesson, folder: Path) -> OwnLesson:
    if any(exercise.hidden for exercise in lesson.exercises):
        packs = [folders.pack(public_files(folder, (), hidden)) for hidden in (False, True)]
        return OwnLesson(**vars(lesson), public=packs[0], with_hidden_inputs=packs[1])
    try:
        files = public_files(folder)
    except UserError:  # So it cannot have been built as private, and students have these already.
        files = folders.code_in(folder)
    return OwnLesson(**vars(lesson), public=folders.pack(files))
