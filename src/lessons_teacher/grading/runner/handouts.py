"""Compares a teacher's lesson, as the grader has it, with the copy in a student's handout."""

import inspect
from dataclasses import replace
from functools import cache

from lessons.checking.answers.answer import Answer
from lessons.checking.compare import answer_key, is_right
from lessons.checking.exercise import Exercise, Lesson


@cache
def as_the_student_had_it(lesson: Lesson, handout: Lesson | None) -> Lesson:
    """Return a lesson with today's cases, and with all else that the student's checks could use.

    The grader sends a worker no model answer and no value. But those that the handout holds stood
    in for wrong helpers, and told the versions of an answer apart. The grade must agree with that.
    """
    if not handout:
        return lesson
    theirs = {each.name: each for each in handout.exercises}
    # An answer imports the handout's classes and data, so the snippets must use those too.
    for name, value in handout.rules.items():
        if inspect.isclass(value) and name not in lesson.names and name in lesson.rules:
            lesson.rules[name] = value

    def merged(now: Exercise) -> Exercise:
        then = theirs.get(now.name)
        if not then or then.kind != now.kind:
            return now
        if now.kind != "code":
            return then
        materials = replace(now.materials, data=[*now.materials.data, *then.materials.data])
        merged = replace(
            now, model=then.model if handout.is_open else now.model, materials=materials
        )
        object.__setattr__(merged, "rules", merged.rules | now.rules)
        return merged

    exercises = list(map(merged, lesson.exercises))
    return replace(lesson, exercises=exercises, is_open=lesson.is_open or handout.is_open)


def tests_differently(handout: Lesson, answer: Answer) -> bool:
    """Whether a handout tests an answer's exercise otherwise than the lesson now does.

    It does if it lacks the exercise, has other cases or results, or accepts results that are now
    wrong. Only functions and classes are compared.
    """
    now, seen = answer.exercise, answer.attempt.observations
    then = next((each for each in handout.exercises if each.name == now.name), None)
    if now.kind != "code":
        return False
    if not then or then.cases != now.cases:
        return True
    if not is_right(now, answer_key(then).observations):
        return True
    return not is_right(now, seen) and is_right(then, seen)
