"""Says how a wrong result differs from the right one. It takes no guess, so it is always true."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from lessons.checking.compare import outcome_of
from lessons.checking.exercise import Outcome, is_expected
from lessons.checking.feedback.exceptions import TYPES, describe_type
from lessons.checking.feedback.failure import Failure
from lessons.checking.result import Finding
from lessons.checking.running.values import (
    Placeholder,
    shared_prefix_length,
    short_repr,
    type_name,
    values_match,
)
from lessons.language import Message, diagnosis

COLLECTIONS = (list, tuple, set, frozenset)
MAX_LISTED = 6
SHORT = 16  # Characters. Two values as short as this are compared at a glance.
MAX_NEAR_MATCHES = 50  # Each takes a search of the whole collection.
WRONG_TYPES = {  # By the name of the type that was returned, and of the one that is needed.
    ("int", "bool"): diagnosis(
        "number-for-boolean",
        "That is a number. This rule answers with a boolean: `True` or `False`.",
    ),
    ("float", "int"): diagnosis(
        "decimal-result",
        "That is a decimal number. It must be a whole number, with no dot in it.",
    ),
}
MISSING = diagnosis("items-missing", "Yours lacks: `{missing}`.")
EXTRA = diagnosis("items-extra", "Yours has these too many: `{extra}`.")
MISSING_AND_EXTRA = diagnosis(
    "items-differ", "Yours lacks `{missing}`, and it should not have `{extra}`."
)


def difference(failure: Failure) -> Iterator[Finding]:
    """Yield a finding on how the failing case's result, printing or arguments are wrong.

    There is none for an error, for a result that the author's `explain` describes, for arguments
    that had to stay unchanged, or where showing both values says it all.
    """
    outcome, message = failure.outcome, None
    seen, model = outcome.seen, outcome.model
    is_function = type_name(seen.value) == "function"
    has_own_rule = failure.exercise.accepts is not is_expected
    if (line := failure.mismatch) and line.got and line.expected:
        message = (
            describe(line.got, line.expected) if failure.exercise.printing == "exact" else None
        )
    elif outcome.fault == "arguments" and failure.exercise.may_change_arguments:
        left = seen.arguments if type(seen.arguments) is tuple else ()  # Or it was far too big.
        pairs = zip(left, model.arguments or (), strict=False)
        message = next((describe(a, b) for a, b in pairs if not values_match(a, b)), None)
    elif outcome.fault == "result" and (
        is_function or not (failure.explanation.results or has_own_rule)
    ):
        message = _constant_offset(failure.outcomes) or describe(seen.value, _expected(failure))
    if message:
        yield Finding(message)


def _expected(failure: Failure) -> Any:
    """Return the right result, as the learner's kind of collection if the exercise takes that."""
    outcome = failure.outcome
    kind = type(outcome.seen.value)
    if kind in (list, tuple) and type(outcome.expected) in COLLECTIONS:
        converted = replace(outcome.model, value=kind(outcome.expected))
        if not outcome_of(failure.exercise, outcome.args, converted, outcome.model).fault:
            return converted.value
    return outcome.expected


def describe(got: Any, expected: Any) -> Message | None:
    """Say how two plain values differ, or return None if showing both says it all."""
    if got is None or values_match(got, expected):  # An author's comparison may be stricter.
        return None
    if type(got) is not type(expected) and (type(got), type(expected)) != (int, float):
        return _of_types(got, expected)
    if type(got) in COLLECTIONS:
        return _of_collections(got, expected)
    if type(got) is dict:
        return _of_dicts(got, expected)
    if type(got) is str:
        return _of_texts(got, expected)
    if type(got) in (int, float) and got == -expected:
        return diagnosis("wrong-sign", "That is the right size, with the opposite sign.")
    return None


def _constant_offset(outcomes: Sequence[Outcome]) -> Message | None:
    """Return a message if several results are wrong, all whole numbers out by the same amount."""
    wrong = [outcome for outcome in outcomes if outcome.fault]
    if not all(type(each.seen.value) is type(each.expected) is int for each in wrong):
        return None
    offsets = {each.seen.value - each.expected for each in wrong}
    if len(wrong) < 2 or len(offsets) > 1 or 0 in offsets:
        return None
    [offset] = offsets
    if offset > 0:
        message = diagnosis("too-many", "Whenever yours is wrong, it is exactly {amount} too high.")
    else:
        message = diagnosis("too-few", "Whenever yours is wrong, it is exactly {amount} too low.")
    return message.about(amount=short_repr(abs(offset), 30))


def _of_types(got: Any, expected: Any) -> Message:
    theirs, ours = type_name(got), type_name(expected)
    types = {"got": describe_type(theirs), "needed": describe_type(ours)}
    if type(got) is Placeholder and theirs in TYPES and "function" not in theirs:
        message = diagnosis("too-big", "That is {got} of enormous size.")
    elif expected is None:
        message = diagnosis("result-spare", "Here the result must be `None`, which means nothing.")
    elif theirs in ("function", "builtin_function_or_method", "method"):
        message = diagnosis(
            "function-result",
            "That is a function, and not its result. A call has round brackets after the name.",
        )
    elif theirs == "str" and got.strip().lower() == str(expected).lower():
        message = diagnosis(
            "text-for-value", "That is a piece of text. Return the value itself, with no quotes."
        )
    elif type(got) in COLLECTIONS and values_match(list(got), [expected]):
        message = diagnosis(
            "wrapped", "That is {got} with the right result inside. Return just the result."
        )
    else:
        general = diagnosis("wrong-kind", "That is {got}, and it must be {needed}.")
        message = WRONG_TYPES.get((theirs, ours), general)
    return message.about(**types)


def _of_collections(got: Any, expected: Any) -> Message | None:
    if type(got) in (set, frozenset):
        got, expected = sorted(got, key=repr), sorted(expected, key=repr)
    theirs, ours = (sorted({type_name(item) for item in each}) for each in (got, expected))
    if len(ours) == 1 and (strangers := [name for name in theirs if name not in ours]):
        return diagnosis(
            "wrong-items",
            "An item of yours is {got}, and each must be {needed}.",
            got=describe_type(strangers[0]),
            needed=describe_type(ours[0]),
        )
    missing, extra = _without(expected, got), _without(got, expected)
    for item in missing[:MAX_NEAR_MATCHES]:  # Such as 0.3 and 0.1 + 0.2, whose reprs differ.
        if twins := [n for n, other in enumerate(extra) if values_match(other, item)]:
            missing.remove(item)
            del extra[twins[0]]
    if not missing and not extra:
        if list(got) == list(expected)[::-1]:
            return diagnosis("items-reversed", "Yours has the right items, in reverse order.")
        return diagnosis("items-reordered", "Yours has the right items, in another order.")
    if len(got) != len(expected) or len(missing) > 2:
        return _missing_and_extra(missing, extra)
    if len(repr(got)) < SHORT:
        return None
    index = next(n for n, item in enumerate(got) if not values_match(item, expected[n]))
    return diagnosis(
        "item-differs",
        "At position {index}, counting from 0, yours has `{got}` in place of `{expected}`.",
        index=index,
        got=short_repr(got[index], 60),
        expected=short_repr(expected[index], 60),
    )


def _without(items: Sequence[Any], others: Sequence[Any]) -> list[Any]:
    """Return the items that are left when one is taken out for each match among the others."""
    positions: dict[str, list[int]] = {}
    for position, item in enumerate(items):
        positions.setdefault(repr(item), []).append(position)
    taken = {positions[repr(other)].pop() for other in others if positions.get(repr(other))}
    return [item for position, item in enumerate(items) if position not in taken]


def _missing_and_extra(missing: Sequence[Any], extra: Sequence[Any]) -> Message:
    def listed(items: Sequence[Any]) -> str:
        shown = ", ".join(short_repr(item, 40) for item in items[:MAX_LISTED])
        return f"{shown}, …" if len(items) > MAX_LISTED else shown

    message = MISSING_AND_EXTRA if missing and extra else MISSING if missing else EXTRA
    return message.about(missing=listed(missing), extra=listed(extra))


def _of_dicts(got: dict[Any, Any], expected: dict[Any, Any]) -> Message | None:
    missing = [key for key in expected if key not in got]
    extra = [key for key in got if key not in expected]
    if missing and {repr(key).lower() for key in missing} == {repr(key).lower() for key in extra}:
        return diagnosis("keys-capitals", "The keys differ in their capital letters, which count.")
    if missing or extra:
        keys = diagnosis("keys-differ", "The keys differ. {how}")
        return keys.about(how=_missing_and_extra(missing, extra))
    message = diagnosis("value-differs", "For `{key}`, yours has `{got}` in place of `{expected}`.")
    for key, value in expected.items():
        if not values_match(got[key], value):
            values = {"got": short_repr(got[key], 60), "expected": short_repr(value, 60)}
            return message.about(key=short_repr(key, 60), **values)
    return None


def _of_texts(got: str, expected: str) -> Message | None:
    if got.lower() == expected.lower():
        return diagnosis("text-capitals", "The two differ only in their capital letters.")
    if "".join(got.split()) == "".join(expected.split()):
        return diagnosis("text-spaces", "The two differ only in their spaces or line breaks.")
    same = shared_prefix_length([got, expected])
    if same < 3:
        return None
    return diagnosis(
        "text-differs",
        "The two agree as far as `{start}`. Then yours has `{got}` in place of `{expected}`.",
        start=repr(expected[:same][-20:]),
        got=short_repr(got[same:], 20),
        expected=short_repr(expected[same:], 20),
    )
