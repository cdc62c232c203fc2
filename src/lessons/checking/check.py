"""The way in to checking: `check_answer` runs an answer, gathers evidence, and judges it."""

from dataclasses import replace

from lessons.checking.answers.answer import Answer
from lessons.checking.answers.versions import Answers
from lessons.checking.compare import outcomes_of
from lessons.checking.judge import judge
from lessons.checking.result import Attempt, Result, Status
from lessons.checking.running.runner import Guard
from lessons.checking.running.scratch import scratch_space


def check_answer(answer: Answer, answers: Answers, explain: bool = True) -> Result:
    """Judge one of a notebook's answers, and return the Result for its card.

    Without `explain`, a failing case is not described, which is much quicker. In an exam, no replay
    or repair is looked for.
    """
    lesson = answer.lesson
    attempt = attempt_of(answer, answers, with_evidence=explain and not lesson.is_exam)
    return judge(answer.exercise, attempt, lesson, explain)


def status_of(answer: Answer) -> Status:
    if answer.passes and answer.exercise.kind == "code":
        return Status.PASS  # A game asks after every cell, so the cases are not compared again.
    return judge(answer.exercise, answer.attempt, answer.lesson, explain=False).status


def attempt_of(answer: Answer, answers: Answers, with_evidence: bool) -> Attempt:
    """Return what an answer did. With evidence, a failure also gets a replay and any repairs.

    That runs the learner's code again, so the grader calls this in the student's process.
    """
    attempt, guard = answer.attempt, Guard()
    if not attempt.is_started:
        return replace(answers.why_not_started(answer.exercise), text=attempt.text)
    is_traceable = attempt.sources and attempt.observations and not attempt.blocked
    if answer.passes or not (with_evidence and is_traceable):
        return attempt
    outcomes = outcomes_of(answer.exercise, attempt.observations)
    failing = next((index for index, outcome in enumerate(outcomes) if outcome.fault), None)
    if failing is None:
        return attempt
    # Feedback is large, so it is loaded only once an answer has failed.
    from lessons.checking.feedback.exceptions import STOPS
    from lessons.checking.feedback.repair.search import find_repairs
    from lessons.checking.feedback.replay import record_failure

    problem, skipped = outcomes[failing].seen.problem, attempt.skipped
    if (problem and problem.kind == "slow") or (skipped and skipped.kind in STOPS):
        return attempt  # Each further run would take as long.
    with scratch_space(answer.exercise.materials):
        attempt = guard.call(record_failure, answer, attempt, failing) or attempt
        attempt = guard.call(find_repairs, answer, attempt, outcomes) or attempt
    return replace(attempt, errors=guard.errors)
