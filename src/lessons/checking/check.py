"""The way in to checking: `check_answer` runs an answer, gathers evidence, and judges it."""

from dataclasses import replace
from functools import lru_cache

from lessons.checking.answer import Answer, find_answer, intended_exercise
from lessons.checking.compare import outcomes_of
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.feedback.repair.search import find_repairs
from lessons.checking.feedback.replay import record_failure
from lessons.checking.judge import judge
from lessons.checking.result import Attempt, Result, Status
from lessons.checking.running.namespace import Namespace
from lessons.checking.running.runner import Guard


def check_answer(
    exercise: Exercise, namespace: Namespace, lesson: Lesson, explain: bool = True
) -> Result:
    """Check the learner's answer to an exercise of a lesson, and return the Result for its card.

    Without `explain`, a failing case is not described, which is much quicker. In an exam, no replay
    or repair is looked for. The run is cached, as `find_answer` describes.
    """
    answer = find_answer(exercise, namespace, lesson)
    attempt = gather_evidence(answer) if explain and not lesson.is_exam else answer.attempt
    return judge(exercise, attempt, lesson, explain)


def status_of(exercise: Exercise, namespace: Namespace, lesson: Lesson) -> Status:
    """Return an answer's status. The answer is run again only if it, or what it uses, changes."""
    return _status(find_answer(exercise, namespace, lesson, assume_deterministic=True))


@lru_cache(maxsize=64)
def _status(answer: Answer) -> Status:
    return judge(answer.exercise, answer.attempt, answer.lesson, explain=False).status


@lru_cache(maxsize=32)
def gather_evidence(answer: Answer) -> Attempt:
    """Return the answer's attempt, with a replay and any repairs added if it fails.

    It also notes whether the function looks like another exercise's, under the wrong name. Nothing
    is added if the answer ran out of time, or if its text is unknown. The learner's code is run
    again, so the grader calls this in the student's process.
    """
    attempt, guard = answer.attempt, Guard()
    if not attempt.sources:
        return attempt
    outcomes = outcomes_of(answer.exercise, attempt.observations)
    failing = next((index for index, outcome in enumerate(outcomes) if outcome.fault), None)
    if failing is None:
        return attempt
    problem = outcomes[failing].seen.problem
    if problem and problem.kind == "slow":  # Each further run would take as long.
        return attempt
    if intended := intended_exercise(answer.function, answer.lesson):
        attempt = replace(attempt, confused_with=intended.name)
    with answer.contained():
        attempt = guard.call(record_failure, answer, attempt, failing) or attempt
        attempt = guard.call(find_repairs, answer, attempt, outcomes) or attempt
    return replace(attempt, errors=guard.errors)
