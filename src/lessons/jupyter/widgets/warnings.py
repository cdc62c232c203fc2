"""Warnings that the function which Python has is not the one that a grader would find."""

from dataclasses import replace

from lessons.checking.check import status_of
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.result import Status
from lessons.checking.running.namespace import Dependencies
from lessons.jupyter.session import session
from lessons.language import Message, _


def deletion_warning(dependencies: Dependencies) -> Message | None:
    """Return a warning if the code uses a function whose `def` has left the notebook, or None."""
    if not dependencies.deleted:
        return None
    return _(
        "The cell that defined `{name}` has changed or gone. Python still has the old function, "
        "but will forget it at the next restart. If you need it, run a cell that defines it.",
        name=dependencies.deleted[0],
    )


def duplicate_warning(exercise: Exercise, lesson: Lesson) -> Message | None:
    """Return a warning if several cells define an exercise's function, and only some are right.

    It runs the tests on each copy to find out. Otherwise, and for any drill, it returns None.
    """
    name = exercise.name
    copies = session.definitions_of(name)
    if len(copies) < 2 or name not in lesson.names:
        return None
    namespace, passes = session.namespace(), {}
    for count, function in copies.items():
        with_copy = replace(namespace, variables=namespace.variables | {name: function})
        passes[count] = status_of(exercise, with_copy, lesson) is Status.PASS
    right = [count for count in passes if passes[count]]
    wrong = [count for count in passes if not passes[count]]
    if not right or not wrong:
        return None
    return _(
        "There is a second `{name}`, in cell [{wrong}], and it is not right. The one in cell "
        "[{right}] is. Grading keeps the one that is lower on the page, so cell [{wrong}] can cost "
        "you this point. Delete that copy, and run the right one again.",
        name=name,
        wrong=wrong[0],
        right=right[0],
    )
