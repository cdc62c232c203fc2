"""The judge: a pure function from what an answer did to a verdict. It runs no learner's code."""

from collections.abc import Sequence
from dataclasses import replace

from lessons.checking.attempt import Attempt
from lessons.checking.exercise import Exercise, Explanation, Outcome
from lessons.checking.result import Explaining, Result, Status
from lessons.checking.running.problem import Place, Problem
from lessons.checking.running.source import first_line
from lessons.checking.running.values import shorten, shown, shown_call
from lessons.language import Message, _, diagnosis, ngettext

BORROWED = diagnosis(
    "borrowed", "This is the course's own model answer, or it calls one. Only your own code counts."
)
RED_CELL = _(
    "The cell of `{name}` stopped with an error, so Python does not know this version of your "
    "code. Mend the line, and run that cell again."
)


def judge(exercise: Exercise, attempt: Attempt) -> Result:
    # Not at the top: a set-up cell has no need of all that explains a failure.
    from lessons.checking.feedback import muddles, style

    name = exercise.name
    if attempt.problem:
        return _not_tried(name, attempt, attempt.problem)
    if not attempt.started:
        return _not_started(name, attempt)
    if not attempt.is_function or not attempt.fits:
        return _uncallable(exercise, attempt)
    if any(seen.borrowed for seen in attempt.observations):
        return Result(name, Status.WRONG, [], [BORROWED])

    outcomes = list(exercise.outcomes(attempt.observations))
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
    indented = [found.message for each in attempt.sources for found in muddles.commands_in(each)]
    tips = [*indented[:1], *style.style_tips(attempt.code)]
    return Result(name, Status.PASS, [passed], tips=tips)


def _not_tried(name: str, attempt: Attempt, problem: Problem) -> Result:
    from lessons.checking.feedback import exceptions

    story, cause = exceptions.what_happened(problem), exceptions.cause_of(problem)
    if problem.stack and attempt.defined:
        story.insert(0, RED_CELL.about(name=attempt.culprit or name))
    said, places = ([cause.message], cause.places) if cause else ([], problem.stack[-1:])
    return Result(name, Status.ERROR, story, said, places, problem=problem)


def _not_started(name: str, attempt: Attempt) -> Result:
    verdict = Result(name, Status.NOT_STARTED, [], places=attempt.heading)
    if attempt.lookalike:
        misnamed = diagnosis(
            "misnamed",
            "I found a function called `{found}`. The game looks for `{name}`, spelt exactly so.",
            found=attempt.lookalike,
            name=name,
        )
        return replace(verdict, diagnoses=[misnamed])
    if attempt.twice:
        taken = diagnosis(
            "redefines-another",
            "I found a second `{other}`, which has replaced the first. If it was meant to be "
            "`{name}`, mend the name after `def`, and run both cells again.",
            other=attempt.twice,
            name=name,
        )
        return replace(verdict, diagnoses=[taken])
    if attempt.defined:
        unwritten = _("Replace the `...` with your code, and run its cell again.")
        return replace(verdict, story=[unwritten])
    unmet = _(
        "Python has not met `{name}` yet. Run the cell that defines it. If that cell shows an "
        "error, mend the error first.",
        name=name,
    )
    return replace(verdict, story=[unmet], was_run=False)


def _uncallable(exercise: Exercise, attempt: Attempt) -> Result:
    start = _("The game cannot call this. Begin with: `{line}`", line=first_line(exercise.model))
    why = diagnosis(
        "not-a-function", "`{name}` holds a value now, and is not a function.", name=exercise.name
    )
    if attempt.is_function:
        why = ngettext(
            "The game passes {count} value to this function, and your parameters do not match.",
            "The game passes {count} values to this function, and your parameters do not match.",
            exercise.arguments,
        )
        why = replace(why, id="wrong-parameters")
    return Result(exercise.name, Status.ERROR, [start], [why], attempt.heading)


def _failed(
    exercise: Exercise, attempt: Attempt, failure: Outcome, outcomes: Sequence[Outcome]
) -> Result:
    from lessons.checking.feedback import exceptions
    from lessons.checking.feedback.ranking import diagnose

    problem = failure.seen.problem
    explanation, effect = Explanation(), None
    said: list[Message] = []
    places: list[Place] = []
    with Explaining():
        explanation = exercise.explanation(failure, outcomes)
    with Explaining():
        said, places, effect = diagnose(exercise, attempt, failure, outcomes)
    call = shown_call(exercise.name, failure.args)
    story = [explanation.situation or _("I tried `{call}`.", call=call)]
    if problem:
        story += exceptions.what_happened(problem)
    else:
        story.append(explanation.results or _results(exercise, failure))
    is_about_the_result = exercise.fault_in(failure) == "result"
    story += [effect] if effect and effect != explanation.why else []
    return Result(
        exercise.name,
        Status.ERROR if problem else Status.WRONG,
        story,
        said,
        places,
        why=explanation.why if is_about_the_result and explanation.why not in said else None,
        figure=None if problem else explanation.figure,
        failing_case=failure.args,
        problem=problem,
        printed=shorten(failure.seen.printed, 600),
        sources=attempt.sources,
        replay=attempt.replay,
    )


def _results(exercise: Exercise, outcome: Outcome) -> Message:
    seen, model = outcome.seen, outcome.model
    match exercise.fault_in(outcome):
        case "printed":
            return _(
                "Your function printed `{got}`. It should print `{expected}`.",
                got=shown(seen.printed.rstrip()),
                expected=shown(model.printed.rstrip()),
            )
        case "arguments" if not exercise.may_change_arguments:
            return _(
                "The result is right, but your function changed what it was given. Leave that as "
                "it is, and build something new."
            )
        case "arguments":
            left = seen.arguments if type(seen.arguments) is tuple else [seen.arguments]
            return _(
                "Afterwards, what it was given is `{got}`. It should be `{expected}`.",
                got=list(map(shown, left)),
                expected=list(map(shown, model.arguments or ())),
            )
    return _(
        "Your function returned `{got}`. It should return `{expected}`.",
        got=shown(seen.value),
        expected=shown(outcome.expected),
    )
