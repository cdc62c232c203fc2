"""Copies, compares and shows the values that a learner's code returns.

A value is "plain" if it is made of Python's built-in types alone, and so can run no code.
"""

import re
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import takewhile
from math import isclose
from types import FunctionType
from typing import Any

MAX_ITEMS = 100_000
MAX_CHARACTERS = 100_000
CONTROLS = re.compile(
    r"[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


@dataclass(frozen=True)
class Placeholder:
    """Takes the place of a value that has no plain copy: an object, or something far too big."""

    type_name: str
    text: str

    def __repr__(self) -> str:
        return self.text


class _TooBig(Exception):
    pass


def plain_copy(value: Any) -> Any:
    """Return a deep copy in built-in types alone, with a Placeholder for anything else.

    Subclasses lose their methods, so an object that claims to equal everything equals nothing. A
    value that is too big or too deeply nested becomes one Placeholder as a whole.
    """
    if is_small_and_flat(value):
        return value.copy() if type(value) is dict else value
    try:
        return _copy(value, [MAX_ITEMS], 0)
    except _TooBig:
        return Placeholder(type(value).__name__, f"<{type(value).__name__} …>")


def is_plain(value: Any) -> bool:
    """Whether the value is made of built-in types alone, so that `plain_copy` loses nothing."""
    if type(value) is dict:
        return all(map(is_plain, value.items()))
    if type(value) in (list, tuple, set, frozenset):
        return all(map(is_plain, value))
    return type(value) is not Placeholder and type(plain_copy(value)) is type(value)


def is_small_and_flat(value: Any) -> bool:
    """Whether the value is None, a boolean, a small int, or a short dict from str to small ints.

    Checks copy thousands of such values, so they get a fast path.
    """
    kind = type(value)
    if kind is not dict:
        return value is None or kind is bool or (kind is int and -(2**60) < value < 2**60)
    for key, number in value.items():
        if type(key) is not str or type(number) is not int or not -(2**60) < number < 2**60:
            return False
    return len(value) < 100


def _copy(value: Any, items_left: list[int], depth: int) -> Any:
    kind = type(value)
    if value is None or kind in (bool, Placeholder):
        return value
    if issubclass(kind, str) and str.__len__(value) <= MAX_CHARACTERS:
        return str.__getitem__(value, slice(None)) if kind is not str else value
    if issubclass(kind, int) and int.bit_length(value) < 10_000:
        return int.__int__(value)
    if issubclass(kind, float):
        return float.__float__(value)
    if issubclass(kind, bytes) and bytes.__len__(value) <= MAX_CHARACTERS:
        return bytes(memoryview(value))
    for base in (list, dict, tuple, set, frozenset):
        if issubclass(kind, base):
            items_left[0] -= base.__len__(value) + 1
            if items_left[0] < 0 or depth > 50:
                raise _TooBig
            items = value.items() if base is dict else base.__iter__(value)
            return base(_copy(item, items_left, depth + 1) for item in items)
    if issubclass(kind, str | int | bytes):
        raise _TooBig
    if kind.__module__ == "numpy" and getattr(value, "shape", None) == ():
        return _copy(value.item(), items_left, depth)
    text = value.__name__ if kind is FunctionType else reprlib.repr(value)
    without_address = re.sub(r"\w* ?at 0x\w+|\.\.\.\w+>", "…", text)
    return Placeholder(kind.__name__, escape_surrogates(without_address))


def values_match(got: Any, expected: Any) -> bool:
    """Whether two plain values are equal and of the same types: 1 is not True, nor 7.0 7.

    Where a float is expected, any number that differs only by rounding matches. A Placeholder
    matches nothing.
    """
    kind = type(expected)
    if kind is float and type(got) in (int, float):
        is_close = abs(got) < 1e308 and isclose(got, expected, abs_tol=1e-12)
        return is_close or repr(got) == repr(expected)
    if type(got) is not kind or kind is Placeholder:
        return False
    if kind is dict:
        if got.keys() != expected.keys():
            return False
        theirs, ours = list(map(got.__getitem__, expected)), list(expected.values())
        if theirs == ours and {*map(type, theirs), *map(type, ours)} <= {int, str}:
            return True
        return all(map(values_match, theirs, ours))
    if kind in (list, tuple):
        return len(got) == len(expected) and all(map(values_match, got, expected))
    if kind in (set, frozenset):
        return {(type(each), each) for each in got} == {(type(each), each) for each in expected}
    return bool(got == expected)


def type_name(value: Any) -> str:
    """Return the name of the value's type, or of the type that a Placeholder stands for."""
    return value.type_name if isinstance(value, Placeholder) else type(value).__name__


def general_type(value: Any) -> str:
    """Return the name of a value's type, but "number" for any number, and "list" for a tuple."""
    name = type_name(value)
    return {"int": "number", "float": "number", "tuple": "list"}.get(name, name)


def with_plain_numbers(value: Any) -> Any:
    """Return a value with floats for its fractions and decimals, and lists for NumPy's arrays."""
    if type(value) in (list, tuple):
        return type(value)(map(with_plain_numbers, value))
    if type(value).__module__ in ("fractions", "decimal"):
        return int(value) if value == int(value) else float(value)
    return value.tolist() if type(value).__module__ == "numpy" else value


def short_repr(value: Any, length: int = 200) -> str:
    return shorten(repr(value), length)


def format_call(function: str, arguments: Iterable[Any]) -> str:
    return f"{function}({', '.join(map(short_repr, arguments))})"


def shorten(text: str, length: int = 200) -> str:
    return text if len(text) <= length else text[:length] + "…"


def shared_prefix_length(lists: Sequence[Sequence[str]]) -> int:
    """Count the items at the start that all the lists, or all the strings, have in common."""
    columns = zip(*lists, strict=False)
    return len(list(takewhile(lambda column: len(set(column)) == 1, columns)))


def escape_surrogates(text: str) -> str:
    """Spell out lone surrogates as escapes, because no file or browser accepts them."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def escape_controls(text: str) -> str:
    """Spell out control and direction characters, so that they cannot act on a screen."""
    return CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def closest_name(name: str, candidates: Iterable[str]) -> str:
    """Return the candidate of which `name` is a misspelling, or "" if there is none.

    A name with a word of its own, as `is_not_awake` has beside `is_awake`, is no misspelling.
    """
    squeezed = {candidate.replace("_", "").lower(): candidate for candidate in candidates}
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower())
    for match in get_close_matches(name.replace("_", "").lower(), squeezed, cutoff=0.75):
        its_words = [match, *squeezed[match].lower().split("_")]
        if all(word in match or get_close_matches(word, its_words, cutoff=0.6) for word in words):
            return squeezed[match]
    return ""
