"""Turns an Attempt into a Result. It runs none of the learner's code."""

import inspect
import re
from dataclasses import replace

from lessons.checking.compare import outcomes_of
from lessons.checking.exercise import Exercise, Lesson, Outcome
from lessons.checking.feedback import exceptions
from lessons.checking.feedback.failure import Failure
from lessons.checking.feedback.ranking import Diagnosis, diagnose
from lessons.checking.feedback.style import indented_commands, style_tips
from lessons.checking.result import Attempt, Result, Status
from lessons.checking.running.problem import Problem
from lessons.checking.running.runner import call_once
from lessons.checking.running.snippet import Snippet
from lessons.checking.running.source import text_of
from lessons.checking.running.values import format_call, short_repr, shorten, type_name
from lessons.language import Message, _, diagnosis, ngettext

BORROWED = diagnosis(
    "borrowed", "This is the course's own model answer, or it calls one. Only your own code counts."
)
BANNED = diagnosis("banned", "Your code uses `{name}`, which this exercise does not allow.")
BLOCKED = diagnosis(
    "blocked",
    "During a check, your code can use only the lesson's files and the ones that it makes, by "
    "their plain names. It cannot open other folders, start programs or use the internet.",
)
SKIPPED = _("This line did not finish, so I went on without it: `{line}`. {what}")
HELPER_REPLACED = _(
    "Your `{name}` still needs mending, so for this check I used a right one in its place."
)


def judge(exercise: Exercise, attempt: Attempt, lesson: Lesson, explain: bool = True) -> Result:
    """Decide whether an attempt is right. With `explain`, also find what to say if it is not.

    An answer that uses a banned name or runs a model answer is wrong, and is always told why. In an
    exam, any other result has no diagnoses, marked lines or tips, and a pass is labelled "Passes
    the examples".
    """
    name = exercise.name
    if attempt.banned:
        return Result(name, Status.WRONG, diagnoses=[BANNED.about(name=attempt.banned)])
    if any(seen.ran_forbidden for seen in attempt.observations):
        return Result(name, Status.WRONG, diagnoses=[BORROWED])
    if attempt.problem:
        result = _stopped(name, attempt.problem)
    elif not attempt.is_started:
        result = _not_started(name, attempt)
    elif attempt.obstacle:
        result = _not_callable(exercise, attempt)
    elif exercise.kind != "code":
        result = _judge_variable(exercise, attempt)
    else:
        result = _judge_code(exercise, attempt, lesson, explain)
    if attempt.skipped and result.status in (Status.WRONG, Status.ERROR):
        result = _with_skipped_line(result, attempt.skipped)
    if attempt.blocked and result.status in (Status.WRONG, Status.ERROR):
        result = replace(result, diagnoses=[BLOCKED])
    if not lesson.is_exam:
        return result
    label = _("Passes the examples") if result.status is Status.PASS else result.own_label
    return replace(result, diagnoses=(), locations=(), tips=(), own_label=label)


def _judge_code(exercise: Exercise, attempt: Attempt, lesson: Lesson, explain: bool) -> Result:
    name, seen = exercise.name, attempt.observations
    outcomes = [] if attempt.is_like_the_model else outcomes_of(exercise, seen)
    tips = [HELPER_REPLACED.about(name=helper) for helper in attempt.replaced_helpers]
    if failing := next((outcome for outcome in outcomes if outcome.fault), None):
        problem = failing.fault == "problem" and failing.seen.problem
        raises_another_kind = problem and problem.is_raised and failing.model.problem
        status = Status.ERROR if problem and not raises_another_kind else Status.WRONG
        result = Result(name, status, tips=tips)
        if not explain:
            return result
        return _explained(result, Failure(exercise, lesson, attempt, outcomes, failing))
    if len(seen) != len(exercise.cases):  # No point is given for a part of the cases.
        return _stopped(name, Problem("crash"))

    passed = ngettext(
        "Your function passed {count} test out of {count}.",
        "Your function passed {count} tests out of {count}.",
        len(seen),
    )
    if inspect.isclass(exercise.model):
        passed = _("Your class passed every test.")
    tips += [finding.message for finding in indented_commands(attempt.sources)][:1]
    if exercise.tip and (tip := exercise.tip(attempt.code)):
        tips.append(tip)
    return Result(name, Status.PASS, [passed], tips=[*tips, *style_tips(attempt.code)])


def _judge_variable(exercise: Exercise, attempt: Attempt) -> Result:
    """Judge the answer to a Value or a Written. The result never gives the right one away.

    A Written, or a Value whose right answer is not known here, gets the status TO_MARK.
    """
    [outcome] = outcomes_of(exercise, attempt.observations)
    story = [_("Your answer is `{got}`.", got=short_repr(outcome.seen.value))]
    if exercise.kind == "written":
        return Result(exercise.name, Status.TO_MARK, [_("Your teacher will read and mark it.")])
    if outcome.expected is ...:
        return Result(exercise.name, Status.TO_MARK, [*story, _("It is marked after you hand in.")])
    theirs, ours = type_name(outcome.seen.value), type_name(outcome.expected)
    if outcome.fault and theirs != ours and {theirs, ours} != {"int", "float"}:
        other = _("That is {kind}, and the question asks for another kind of value.")
        story.append(other.about(kind=exceptions.describe_type(theirs)))
    return Result(exercise.name, Status.WRONG if outcome.fault else Status.PASS, story)


def _stopped(name: str, problem: Problem) -> Result:
    """Return the ERROR result for an answer whose own statement, or whose process, stopped.

    It says what happened, and gives the likely cause if that is one we know.
    """
    story = exceptions.what_happened(problem)
    result = Result(name, Status.ERROR, story, locations=problem.stack[-1:], problem=problem)
    if cause := exceptions.cause_of(problem):
        return replace(result, diagnoses=[cause.message], locations=cause.locations)
    return result


def _with_skipped_line(result: Result, skipped: Problem) -> Result:
    """Return a failing result that also names a statement which the answer needs, and which failed.

    If the answer then lacks a name that is on that line, the line's own error is the diagnosis.
    """
    line = skipped.stack[0].line.strip() if skipped.stack else "…"
    told = SKIPPED.about(line=line, what=exceptions.what_happened(skipped)[0])
    missing = result.problem.missing_name if result.problem else ""
    if not missing or missing not in re.findall(r"\w+", skipped.cell or line):
        return replace(result, tips=[*result.tips, told])
    cause = _stopped(result.exercise, skipped)
    story = [*result.story, told]
    return replace(result, story=story, diagnoses=cause.diagnoses, locations=cause.locations)


def _not_started(name: str, attempt: Attempt) -> Result:
    result = Result(name, Status.NOT_STARTED, locations=attempt.heading)
    if attempt.similar_name:
        misnamed = diagnosis(
            "misnamed",
            "I found `{found}`. The check looks for `{name}`, spelt exactly so.",
            found=attempt.similar_name,
            name=name,
        )
        return replace(result, diagnoses=[misnamed])
    if attempt.confused_with:
        second = diagnosis(
            "redefines-another",
            "I found `{other}` where `{name}` should be. If it was meant to be `{name}`, fix the "
            "name after `def`, and run the cell again.",
            other=attempt.confused_with,
            name=name,
        )
        return replace(result, diagnoses=[second])
    if attempt.obstacle == "blank":
        unwritten = _("Replace the blank with your code, and run its cell again.")
        return replace(result, story=[unwritten])
    undefined = _(
        "Python has not met `{name}` yet. Run the cell that defines it. If that cell shows an "
        "error, mend the error first.",
        name=name,
    )
    return replace(result, story=[undefined], own_label=_("Not run yet"))


def _not_callable(exercise: Exercise, attempt: Attempt) -> Result:
    advice = _("I cannot call this. Begin with: `{line}`", line=text_of(exercise.model).heading)
    why = diagnosis(
        "not-a-function", "`{name}` holds a value now, and is not a function.", name=exercise.name
    )
    if attempt.obstacle == "wrong parameters":
        why = ngettext(
            "This function is given {count} value, and your parameters do not match.",
            "This function is given {count} values, and your parameters do not match.",
            exercise.argument_count or 0,
        )
        why = replace(why, id="wrong-parameters")
    return Result(exercise.name, Status.ERROR, [advice], [why], attempt.heading)


def _explained(result: Result, failure: Failure) -> Result:
    """Return a failing result with the case, what happened, and the diagnosis filled in.

    In an exam there is no diagnosis, and the line on which an error happened is not named.
    """
    outcome, attempt, problem = failure.outcome, failure.attempt, failure.problem
    explanation = failure.explanation
    is_exam, is_snippet = failure.lesson.is_exam, isinstance(outcome.args, Snippet)
    found = Diagnosis([], [], []) if is_exam else diagnose(failure)
    story = [explanation.situation] if explanation.situation else _what_was_tried(failure)
    if problem:
        told = replace(problem, stack=[]) if is_exam else problem
        story += exceptions.what_happened(told, found.locations)
        story += _what_should_have_happened(outcome, problem)
    else:
        story.append(explanation.results or _got_and_expected(failure))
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
        snippet=outcome.args if is_snippet and not explanation.situation else None,
        problem=problem,
        printed=shorten(outcome.seen.printed, 600),
        sources=attempt.sources,
        replay=attempt.replay,
        mended="\n\n".join(dict.fromkeys(repair.mended for repair in attempt.repairs)),
        errors=[*attempt.errors, *failure.guard.errors],
    )


def _what_was_tried(failure: Failure) -> list[Message]:
    """Return a sentence on which case failed. A snippet gets none: the card shows its lines."""
    case = failure.outcome.args
    if isinstance(case, Snippet):
        return []
    if failure.exercise.trial is call_once:
        return [_("I tried `{call}`.", call=format_call(failure.exercise.name, case))]
    return [_("I ran this lesson's test of your code, with `{values}`.", values=short_repr(case))]


def _what_should_have_happened(outcome: Outcome, problem: Problem) -> list[Message]:
    """Return sentences that say where a snippet stopped, and which error, if any, was due.

    The line is named only if the snippet has several. That no error was due is said only if the
    error came from a `raise`.
    """
    story = []
    if problem.snippet_line and len(lines := outcome.args.code.split("\n")) > 1:
        line = lines[problem.snippet_line - 1].strip()
        story.append(_("The test had got to `{line}`.", line=line))
    if outcome.model.problem:
        story.append(_("The error should be `{kind}`.", kind=outcome.model.problem.kind))
    elif problem.is_raised:
        story.append(_("In this case there should be no error."))
    return story


def _got_and_expected(failure: Failure) -> Message:
    exercise, outcome = failure.exercise, failure.outcome
    seen, model = outcome.seen, outcome.model
    values = {"got": short_repr(seen.value), "expected": short_repr(outcome.expected)}
    if outcome.fault == "printed":
        values["got"] = short_repr(seen.printed.rstrip())
        values["expected"] = short_repr(model.printed.rstrip())
    match outcome.fault:
        case "error" if model.problem:
            due = _("That gave `{got}`. It should stop with the error `{kind}`.", **values)
            return due.about(kind=model.problem.kind)
        case "result" if isinstance(outcome.args, Snippet):
            return _("The last line gave `{got}`. It should give `{expected}`.", **values)
        case "result" if exercise.trial is not call_once:
            return _("The test's result was `{got}`. It should be `{expected}`.", **values)
        case "printed" if not failure.is_one_call:
            return _("That printed `{got}`. It should print `{expected}`.", **values)
        case "printed":
            return _("Your function printed `{got}`. It should print `{expected}`.", **values)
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
    return _("Your function returned `{got}`. It should return `{expected}`.", **values)
