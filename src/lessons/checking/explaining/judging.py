"""The judge: a pure function from what an answer did to a verdict. It runs no learner's code."""

from collections.abc import Sequence

from lessons.checking.exercise import Exercise, Outcome
from lessons.checking.explaining import problems
from lessons.checking.explaining.diagnosis import diagnose
from lessons.checking.explaining.proofreading import style_tips
from lessons.checking.explaining.verdict import Status, Verdict
from lessons.checking.running.attempt import Attempt
from lessons.checking.running.source import first_line
from lessons.checking.running.values import shorten, shown
from lessons.language import Message, _, diagnosis, ngettext

BORROWED = diagnosis(
    "borrowed", "This is the course's own model answer, or it calls one. Only your own code counts."
)


def judge(exercise: Exercise, attempt: Attempt) -> Verdict:
    name = exercise.name
    if problem := attempt.problem:
        story, advice = problems.what_happened(problem), problems.advice(problem)
        return Verdict(name, Status.ERROR, story, advice, problem=problem)
    if not attempt.started:
        return Verdict(name, Status.NOT_STARTED, [_not_started(name, attempt)])
    if not attempt.is_function or not attempt.fits:
        start = _(
            "The game cannot call this. Begin with: `{line}`", line=first_line(exercise.model)
        )
        return Verdict(name, Status.ERROR, [start], [_uncallable(exercise, attempt)])
    if any(seen.borrowed for seen in attempt.observations):
        return Verdict(name, Status.WRONG, [], [BORROWED])

    outcomes = list(map(exercise.outcome, exercise.cases, attempt.observations))
    for outcome in outcomes:
        if not exercise.is_right(outcome):
            return _failed(exercise, attempt, outcome, outcomes)
    if len(outcomes) != len(exercise.cases):
        raise ValueError(f"{name} was tried on {len(outcomes)} of {len(exercise.cases)} cases")
    passed = ngettext(
        "Your function passed {count} test out of {count}.",
        "Your function passed {count} tests out of {count}.",
        len(outcomes),
    )
    return Verdict(name, Status.PASS, [passed], tips=style_tips(attempt.code))


def _not_started(name: str, attempt: Attempt) -> Message:
    if attempt.lookalike:
        return _(
            "I found a function called `{found}`. The game looks for `{name}`, spelt exactly so.",
            found=attempt.lookalike,
            name=name,
        )
    if attempt.defined:
        return _("Replace the `...` with your code, run that cell, and then run this check again.")
    return _(
        "Python has not met `{name}` yet. Run the cell that defines it. If that cell shows an "
        "error, mend the error first.",
        name=name,
    )


def _uncallable(exercise: Exercise, attempt: Attempt) -> Message:
    if not attempt.is_function:
        return _("`{name}` holds a value now, and is not a function.", name=exercise.name)
    return ngettext(
        "The game passes {count} value to this function, and your parameters do not match.",
        "The game passes {count} values to this function, and your parameters do not match.",
        len(exercise.parameters),
    )


def _failed(
    exercise: Exercise, attempt: Attempt, failure: Outcome, outcomes: Sequence[Outcome]
) -> Verdict:
    problem = failure.seen.problem
    explanation = exercise.explain(failure, outcomes)
    story = [explanation.situation or _("I tried `{call}`.", call=call_text(exercise, failure))]
    if problem:
        story += problems.what_happened(problem)
    else:
        story.append(explanation.results or results(failure))
    return Verdict(
        exercise.name,
        Status.ERROR if problem else Status.WRONG,
        story,
        diagnose(exercise, attempt, failure, outcomes),
        why=None if problem else explanation.why,
        figure=None if problem else explanation.figure,
        failing_case=failure.args,
        problem=problem,
        printed=shorten(failure.seen.printed, 600),
    )


def call_text(exercise: Exercise, outcome: Outcome) -> str:
    return f"{exercise.name}({', '.join(map(shown, outcome.args))})"


def results(outcome: Outcome, expected_type: str = "") -> Message:
    return _(
        "Your function returned `{got}`. It should return `{expected}`.",
        got=shown(outcome.seen.value, outcome.seen.type_name),
        expected=shown(outcome.expected, expected_type),
    )
