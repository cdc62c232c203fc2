"""Turns an Attempt into a Result. It runs none of the learner's code."""

from dataclasses import replace

from lessons.checking.compare import outcomes_of
from lessons.checking.exercise import Exercise, Lesson, Outcome
from lessons.checking.feedback import exceptions
from lessons.checking.feedback.failure import Failure
from lessons.checking.feedback.ranking import diagnose
from lessons.checking.feedback.style import indented_commands, style_tips
from lessons.checking.result import Attempt, Result, Status
from lessons.checking.running.problem import Problem
from lessons.checking.running.source import text_of
from lessons.checking.running.values import format_call, short_repr, shorten
from lessons.language import Message, _, diagnosis, ngettext

BORROWED = diagnosis(
    "borrowed", "This is the course's own model answer, or it calls one. Only your own code counts."
)
BROKEN_CELL = _(
    "The cell of `{name}` stopped with an error, so Python does not know this version of your "
    "code. Mend the line, and run that cell again."
)
HELPER_REPLACED = _(
    "Your `{name}` still needs mending, so for this check I used a right one in its place."
)


def judge(exercise: Exercise, attempt: Attempt, lesson: Lesson, explain: bool = True) -> Result:
    """Decide whether an attempt is right. With `explain`, also find what to say if it is not."""
    name = exercise.name
    if attempt.problem:
        return _stopped(name, attempt, attempt.problem)
    if attempt.obstacle in ("undefined", "stub"):
        return _not_started(name, attempt)
    if attempt.obstacle:
        return _not_callable(exercise, attempt)
    if any(seen.ran_forbidden for seen in attempt.observations):
        return Result(name, Status.WRONG, diagnoses=[BORROWED])

    outcomes = outcomes_of(exercise, attempt.observations)
    tips = [HELPER_REPLACED.about(name=helper) for helper in attempt.replaced_helpers]
    if failing := next((outcome for outcome in outcomes if outcome.fault), None):
        result = Result(name, Status.ERROR if failing.seen.problem else Status.WRONG, tips=tips)
        if not explain:
            return result
        return _explained(result, Failure(exercise, lesson, attempt, outcomes, failing))
    if len(outcomes) != len(exercise.cases):  # No point is given for a part of the cases.
        return _stopped(name, attempt, Problem("crash"))

    passed = ngettext(
        "Your function passed {count} test out of {count}.",
        "Your function passed {count} tests out of {count}.",
        len(outcomes),
    )
    tips += [finding.message for finding in indented_commands(attempt.sources)][:1]
    if exercise.tip and (tip := exercise.tip(attempt.code)):
        tips.append(tip)
    return Result(name, Status.PASS, [passed], tips=[*tips, *style_tips(attempt.code)])


def _stopped(name: str, attempt: Attempt, problem: Problem) -> Result:
    """Judge an answer that never ran, because its cell or its process stopped first."""
    story = exceptions.what_happened(problem)
    if attempt.broken_cell and problem.stack:
        story.insert(0, BROKEN_CELL.about(name=attempt.broken_cell))
    result = Result(name, Status.ERROR, story, locations=problem.stack[-1:], problem=problem)
    if cause := exceptions.cause_of(problem):
        return replace(result, diagnoses=[cause.message], locations=cause.locations)
    return result


def _not_started(name: str, attempt: Attempt) -> Result:
    result = Result(name, Status.NOT_STARTED, locations=attempt.heading)
    if attempt.similar_name:
        misnamed = diagnosis(
            "misnamed",
            "I found a function called `{found}`. The check looks for `{name}`, spelt exactly so.",
            found=attempt.similar_name,
            name=name,
        )
        return replace(result, diagnoses=[misnamed])
    if attempt.confused_with:
        second = diagnosis(
            "redefines-another",
            "I found a second `{other}`, which has replaced the first. If it was meant to be "
            "`{name}`, mend the name after `def`, and run both cells again.",
            other=attempt.confused_with,
            name=name,
        )
        return replace(result, diagnoses=[second])
    if attempt.obstacle == "stub":
        unwritten = _("Replace the blank with your code, and run its cell again.")
        return replace(result, story=[unwritten])
    undefined = _(
        "Python has not met `{name}` yet. Run the cell that defines it. If that cell shows an "
        "error, mend the error first.",
        name=name,
    )
    return replace(result, story=[undefined], is_defined=False)


def _not_callable(exercise: Exercise, attempt: Attempt) -> Result:
    advice = _("I cannot call this. Begin with: `{line}`", line=text_of(exercise.model).heading)
    why = diagnosis(
        "not-a-function", "`{name}` holds a value now, and is not a function.", name=exercise.name
    )
    if attempt.obstacle == "wrong parameters":
        why = ngettext(
            "This function is given {count} value, and your parameters do not match.",
            "This function is given {count} values, and your parameters do not match.",
            exercise.argument_count,
        )
        why = replace(why, id="wrong-parameters")
    return Result(exercise.name, Status.ERROR, [advice], [why], attempt.heading)


def _explained(result: Result, failure: Failure) -> Result:
    """Fill in a failing result: the case, what happened, and the diagnosis."""
    outcome, attempt, problem = failure.outcome, failure.attempt, failure.problem
    explanation = failure.explanation
    found = diagnose(failure)
    call = format_call(result.exercise, outcome.args)
    story = [explanation.situation or _("I tried `{call}`.", call=call)]
    if problem:
        story += exceptions.what_happened(problem, marked=found.locations)
    else:
        story.append(explanation.results or _got_and_expected(failure.exercise, outcome))
    # The lesson's reason is for the result, and so beside the point for any other fault.
    why = explanation.why if outcome.fault == "result" else None
    return replace(
        result,
        story=[*story, *(fact for fact in found.facts if fact != why)],
        diagnoses=found.messages,
        locations=found.locations,
        why=None if why in found.messages else why,
        figure=None if problem else explanation.figure,
        failing_case=outcome.args,
        problem=problem,
        printed=shorten(outcome.seen.printed, 600),
        sources=attempt.sources,
        replay=attempt.replay,
        mended="\n\n".join(dict.fromkeys(repair.mended for repair in attempt.repairs)),
        errors=[*attempt.errors, *failure.guard.errors],
    )


def _got_and_expected(exercise: Exercise, outcome: Outcome) -> Message:
    seen, model = outcome.seen, outcome.model
    match outcome.fault:
        case "printed":
            return _(
                "Your function printed `{got}`. It should print `{expected}`.",
                got=short_repr(seen.printed.rstrip()),
                expected=short_repr(model.printed.rstrip()),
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
                got=list(map(short_repr, left)),
                expected=list(map(short_repr, model.arguments or ())),
            )
    return _(
        "Your function returned `{got}`. It should return `{expected}`.",
        got=short_repr(seen.value),
        expected=short_repr(outcome.expected),
    )
