"""Fills in a failing answer's card: what was tried, what happened, and why."""

import re
from dataclasses import replace

from lessons.checking.exercise import Outcome, is_expected
from lessons.checking.feedback import exceptions
from lessons.checking.feedback.failure import Failure
from lessons.checking.feedback.ranking import Diagnosis, diagnose
from lessons.checking.printing import first_lines, transcript_of
from lessons.checking.result import Result, Status
from lessons.checking.running.problem import Problem
from lessons.checking.running.runner import call_once
from lessons.checking.running.snippet import Snippet
from lessons.checking.running.values import format_call, short_repr
from lessons.language import Message, _, diagnosis

SKIPPED = _("This line did not finish, so I went on without it: `{line}`. {what}")
RETURN_IN_A_PROGRAM = diagnosis(
    "return-in-program", "A program has no `return`. It shows its answer with `print`."
)
OWN_VARIABLES = _(
    "A program cannot change a variable of another cell. Give each variable its first value "
    "inside the program."
)
NUMBERS_ONLY = _(
    "The words are yours to choose, but print just the numbers that the task asks for."
)


def stopped(name: str, problem: Problem, is_program: bool = False) -> Result:
    """Return the ERROR result for an answer whose own statement, or whose process, stopped.

    It says what happened, and gives the likely cause if that is one we know.
    """
    story = exceptions.what_happened(problem)
    result = Result(name, Status.ERROR, story, locations=problem.stack[-1:], problem=problem)
    if is_program and "'return' outside" in problem.text and "def " not in problem.cell:
        return replace(result, diagnoses=[RETURN_IN_A_PROGRAM])
    if cause := exceptions.cause_of(problem):
        return replace(result, diagnoses=[cause.message], locations=cause.locations)
    return result


def with_skipped_line(result: Result, skipped: Problem) -> Result:
    """Return a failing result that also names a statement which the answer needs, and which failed.

    If the answer then lacks a name that is on that line, the line's own error is the diagnosis.
    """
    line = skipped.stack[0].line.strip() if skipped.stack else "…"
    told = SKIPPED.about(line=line, what=exceptions.what_happened(skipped)[0])
    missing = result.problem.missing_name if result.problem else ""
    if not missing or missing not in re.findall(r"\w+", skipped.cell or line):
        return replace(result, tips=[*result.tips, told])
    cause = stopped(result.exercise, skipped)
    story = [*result.story, told]
    return replace(result, story=story, diagnoses=cause.diagnoses, locations=cause.locations)


def explained(result: Result, failure: Failure) -> Result:
    """Return a failing result with the case, what happened, and the diagnosis filled in.

    In an exam there is no diagnosis, and the line on which an error happened is not named.
    """
    outcome, attempt, problem = failure.outcome, failure.attempt, failure.problem
    explanation = failure.explanation
    is_exam, is_snippet = failure.lesson.is_exam, isinstance(outcome.args, Snippet)
    found = Diagnosis() if is_exam else diagnose(failure)
    is_program = failure.exercise.is_program
    story = [explanation.situation] if explanation.situation else _what_was_tried(failure)
    if problem and failure.is_a_symptom:
        story.append(_("Later on, your code could not finish."))
    elif problem:
        told = replace(problem, stack=[]) if is_exam else problem
        story += exceptions.what_happened(told, found.locations)
        story += _what_should_have_happened(outcome, problem)
        if is_program and problem.kind == "UnboundLocalError" and len(problem.stack) == 1:
            story.append(OWN_VARIABLES)
    else:
        story.append(explanation.results or _got_and_expected(failure))
    if failure.mismatch and failure.mismatch.got and failure.exercise.printing == "numbers":
        story.append(NUMBERS_ONLY)
    # The lesson's reason is for the result, and so beside the point for any other fault.
    why = explanation.why if outcome.fault == "result" else None
    return replace(
        result,
        story=[*story, *(fact for fact in found.facts if fact != why)],
        diagnoses=found.messages,
        account=found.account,
        locations=found.locations,
        why=None if why in found.messages else why,
        figure=None if problem else explanation.figure,
        failing_case=outcome.args,
        snippet=outcome.args if is_snippet and not (explanation.situation or is_program) else None,
        transcript=transcript_of(outcome.seen) if is_program else (),
        problem=problem,
        printed="" if is_program else first_lines(outcome.seen.printed),
        sources=attempt.sources,
        replay=attempt.replay,
        fixed="\n\n".join(dict.fromkeys(repair.fixed for repair in attempt.repairs)),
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
    if line := failure.mismatch:
        values = {"got": short_repr(line.got), "expected": short_repr(line.expected)}
        if line.got is None:
            return _("That did not print the line `{expected}`.", **values)
        if line.got == "":
            return _("That printed an empty line where there should be none.")
        if line.expected is None:
            return _("That printed `{got}`, which is one line too many.", **values)
        return _("That printed `{got}`. It should print `{expected}`.", **values)
    has_own_rule = exercise.accepts is not is_expected or values["got"] == values["expected"]
    match outcome.fault:
        case "result" if has_own_rule:  # The model's result is then not the only right one.
            return _("The result was `{got}`, and the test does not accept that.", **values)
        case "error" if model.problem:
            due = _("That gave `{got}`. It should stop with the error `{kind}`.", **values)
            return due.about(kind=model.problem.kind)
        case "result" if isinstance(outcome.args, Snippet):
            return _("The last line gave `{got}`. It should give `{expected}`.", **values)
        case "result" if exercise.trial is not call_once:
            return _("The test's result was `{got}`. It should be `{expected}`.", **values)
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
