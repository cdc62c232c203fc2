"""Names the misconception behind a failure, or keeps quiet: a diagnosis must be true."""

from collections.abc import Sequence

from lessons.checking.exercise import Exercise, Outcome
from lessons.checking.explaining import problems
from lessons.checking.explaining.mistakes import known_mistakes
from lessons.checking.explaining.proofreading import slip_in
from lessons.checking.running.attempt import Attempt
from lessons.checking.running.observing import Observation
from lessons.checking.running.source import first_line
from lessons.checking.running.values import plain, same
from lessons.language import Message, diagnosis


def diagnose(
    exercise: Exercise, attempt: Attempt, failure: Outcome, outcomes: Sequence[Outcome]
) -> list[Message]:
    if blame := _swapped_parameters(exercise, attempt) or _wrong_helper(exercise, failure):
        return [blame]
    if problem := failure.seen.problem:
        return problems.advice(problem)
    if slip := _wrong_kind_of_result(failure, outcomes):
        return [slip]
    # A pattern can be trusted only if every case gave a result.
    complete = len(outcomes) == len(exercise.cases) and not any(o.seen.problem for o in outcomes)
    if complete and (mistakes := known_mistakes(exercise, outcomes)):
        return mistakes
    pattern = exercise.diagnose(outcomes) if complete else None
    shared = _shared_variable(failure.seen.shared) if failure.seen.shared else None
    return [message for message in (pattern, shared or slip_in(attempt.code)) if message]


def _swapped_parameters(exercise: Exercise, attempt: Attempt) -> Message | None:
    theirs, ours = attempt.parameters, exercise.parameters
    if theirs == ours or sorted(theirs) != sorted(ours):
        return None
    return diagnosis(
        "swapped-parameters",
        "Your parameters are in a different order. The game fills them in this order: `{line}`",
        line=first_line(exercise.model),
    )


def _wrong_helper(exercise: Exercise, failure: Outcome) -> Message | None:
    helpers = {helper.name: helper for helper in exercise.helpers}
    # Innermost first: a helper may itself have been let down by one that it called.
    for name, args, value in reversed(failure.seen.helper_calls):
        helper = helpers[name]
        case = next((case for case in helper.cases if same(plain(case), args)), None)
        if case is not None and not helper.is_right(helper.outcome(case, Observation(value))):
            return diagnosis(
                "wrong-helper",
                "`{name}` calls your `{helper}` here, and `{helper}` does not give the right "
                "result. Mend `{helper}` first.",
                name=exercise.name,
                helper=name,
            )
    return None


def _wrong_kind_of_result(failure: Outcome, outcomes: Sequence[Outcome]) -> Message | None:
    value, expected = failure.seen.value, failure.expected
    if value is None:
        if any(outcome.seen.value is not None for outcome in outcomes):
            return diagnosis(
                "path-without-return",
                "Your function returns something in some cases, but nothing in this one. "
                "Every way through it needs a `return`.",
            )
        if failure.seen.printed:
            return diagnosis(
                "print-for-return",
                "Your function prints, but returns nothing. `print` shows a value to you; "
                "only `return` hands it to the game.",
            )
        return diagnosis(
            "no-return", "Your function hands nothing back. Put `return` in front of its result."
        )
    if failure.seen.type_name == "function":
        return diagnosis(
            "function-not-called",
            "That is a function, not its result. Call it, with brackets after its name.",
        )
    if type(value) is str and type(expected) in (bool, int):
        return diagnosis(
            "quoted-value",
            "Quotes make a piece of text. Return the value itself, with no quotes round it.",
        )
    if type(value) is int and type(expected) is bool:
        return diagnosis(
            "number-for-boolean",
            "That is a number. This rule answers with a boolean: `True` or `False`.",
        )
    if type(value) is float and type(expected) is int:
        return diagnosis(
            "decimal-for-whole",
            "That is a decimal number. The game needs a whole number, with no dot in it.",
        )
    return None


def _shared_variable(name: str) -> Message:
    return diagnosis(
        "shared-variable",
        "Your function changes or returns `{name}`, which lives outside it and is shared by "
        "every call. Work only on your parameters, and on things made inside the function.",
        name=name,
    )
