"""Turns an Attempt into a Result. It runs none of the learner's code.

`feedback/` is large, so it is imported only where an answer has failed.
"""

import inspect
from dataclasses import replace

from lessons.checking.compare import outcomes_of, part_marks
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.result import Attempt, Result, Status
from lessons.checking.running.problem import Problem
from lessons.checking.running.source import text_of
from lessons.checking.running.values import general_type, short_repr
from lessons.checking.style import indented_commands, style_tips
from lessons.language import _, diagnosis, ngettext

BORROWED = diagnosis(
    "borrowed", "This is the course's own model answer, or it calls one. Only your own code counts."
)
BANNED = diagnosis("banned", "Your code uses `{name}`, which this exercise does not allow.")
BLOCKED = diagnosis(
    "blocked",
    "During a check, your code can use only the lesson's files and the ones that it makes, by "
    "their plain names. It cannot open other folders, start programs or use the internet.",
)
LACKING = diagnosis("required", "This exercise asks you to use `{name}`, and your code does not.")
NOT_RECURSIVE = diagnosis("not-recursive", "This asks for recursion: `{name}` must call itself.")
HELPER_REPLACED = _(
    "Your `{name}` still needs fixing, so for this check I used a right one in its place."
)


def judge(exercise: Exercise, attempt: Attempt, lesson: Lesson, explain: bool = True) -> Result:
    """Decide whether an attempt is right. With `explain`, also find what to say if it is not.

    An answer that breaks a rule of method or runs a model answer is wrong, and is always told why.
    In an exam, any other result has no diagnoses, marked lines or tips, and a pass is labelled
    "Passes the examples".
    """
    name = exercise.name
    refused = Result(name, Status.WRONG, parts=[] if lesson.is_exam else part_marks(exercise, []))
    if attempt.banned:
        return replace(refused, diagnoses=[BANNED.about(name=attempt.banned)])
    if any(seen.ran_forbidden for seen in attempt.observations):
        return replace(refused, diagnoses=[BORROWED])
    if attempt.problem:
        result = _stopped(exercise, attempt.problem)
    elif not attempt.is_started:
        result = _not_started(exercise, attempt)
    elif attempt.obstacle:
        result = _not_callable(exercise, attempt)
    elif exercise.kind != "code":
        result = _judge_variable(exercise, attempt)
    else:
        result = _judge_code(exercise, attempt, lesson, explain)
    if not lesson.is_exam:
        result = replace(result, parts=part_marks(exercise, attempt.observations))
    if attempt.lacking and (result.status is Status.PASS or result.points_of(exercise)):
        rule = NOT_RECURSIVE if attempt.lacking == name else LACKING
        story = [_("The results are right.")] if result.status is Status.PASS else []
        return replace(refused, story=story, diagnoses=[rule.about(name=attempt.lacking)])
    if attempt.skipped and result.status in (Status.WRONG, Status.ERROR):
        from lessons.checking.feedback.explain import with_skipped_line

        result = with_skipped_line(result, attempt.skipped)
    if attempt.blocked and result.status in (Status.WRONG, Status.ERROR):
        result = replace(result, diagnoses=[BLOCKED])
    if not lesson.is_exam or not attempt.is_started:  # A slip in a name is not being examined.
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
        from lessons.checking.feedback.explain import explained
        from lessons.checking.feedback.failure import Failure

        return explained(result, Failure(exercise, lesson, attempt, outcomes, failing))
    if len(seen) != len(exercise.cases):  # No point is given for a part of the cases.
        return _stopped(exercise, Problem("crash"))

    passed = ngettext(
        "Your function passed {count} test out of {count}.",
        "Your function passed {count} tests out of {count}.",
        len(seen),
    )
    if inspect.isclass(exercise.model):
        passed = _("Your class passed every test.")
    if exercise.is_program:
        passed = _("Your program passed every test.")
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
    if exercise.wanted_type not in ("", theirs := general_type(outcome.seen.value)):
        from lessons.checking.feedback.exceptions import describe_type

        other = _("That is {kind}, and the question asks for {wanted}.")
        story += [
            other.about(kind=describe_type(theirs), wanted=describe_type(exercise.wanted_type))
        ]
    if outcome.expected is ...:
        return Result(exercise.name, Status.TO_MARK, [*story, _("It is marked after you hand in.")])
    return Result(exercise.name, Status.WRONG if outcome.fault else Status.PASS, story)


def _stopped(exercise: Exercise, problem: Problem) -> Result:
    from lessons.checking.feedback.explain import stopped

    return stopped(exercise.name, problem, exercise.is_program)


def _not_started(exercise: Exercise, attempt: Attempt) -> Result:
    name = exercise.name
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
        if exercise.kind != "code":
            unwritten = _("Replace the blank with your answer, and run its cell again.")
        return replace(result, story=[unwritten])
    undefined = _(
        "Python has not met `{name}` yet. Run the cell that defines it. If that cell shows an "
        "error, fix the error first.",
        name=name,
    )
    if exercise.from_scratch:
        unwritten = _("Write `{name}` above the `check` line, and run the cell.", name=name)
        return replace(result, story=[unwritten])
    if exercise.is_program:
        undefined = _("Run a cell whose first line is `{line}`.", line="%%program " + name)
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
