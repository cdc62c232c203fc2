"""Prepares a teacher's own lessons for a student's process, which must not learn their answers."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lessons import catalogue, folders
from lessons.checking.exercise import Lesson
from lessons.language import UserError
from lessons_teacher.authoring.private import public_files
from lessons_teacher.authoring.validate import load_and_validate


@dataclass(frozen=True, eq=False)
class OwnLesson(Lesson):
    """A teacher's lesson, with the packed copies of it that students' processes are sent."""

    packed: str = ""
    packed_with_hidden_inputs: str = ""  # Empty if it has no hidden cases.


def known_lessons(own: Iterable[str] | None, here: Path) -> dict[str, Lesson]:
    """Return the course's lessons and those in the teacher's folders, by name.

    Raises UserError if a folder has a mistake in it, or two lessons have one name.
    """
    lessons = catalogue.graded()
    for folder in dict.fromkeys((here / each).resolve() for each in own or ()):
        lesson = load_and_validate(folder)
        if lesson.is_a_teachers and not isinstance(lessons.get(lesson.name), OwnLesson):
            lessons[lesson.name] = for_grading(lesson, folder)
        elif lessons[lesson.name] is not lesson:
            raise UserError(f"Two lessons are called {lesson.name}. Rename the one in {folder}.")
    return lessons


def for_grading(lesson: Lesson, folder: Path) -> OwnLesson:
    """Return a teacher's lesson with packed copies of it, to send to students' processes.

    The copies have no model answers. If those cannot be taken out, a lesson with hidden cases
    raises UserError, and any other lesson is packed whole.
    """
    if any(exercise.hidden for exercise in lesson.exercises):
        public, hidden = (folders.pack(public_files(folder, (), each)) for each in (False, True))
        return OwnLesson(**vars(lesson), packed=public, packed_with_hidden_inputs=hidden)
    try:
        files = public_files(folder)
    except UserError:  # So it cannot have been built as private, and students have these already.
        files = folders.all_in(folder, lesson)
    return OwnLesson(**vars(lesson), packed=folders.pack(files))
