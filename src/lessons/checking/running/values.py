"""Plain values: what is left of a learner's result once it can no longer run any code."""

import difflib
import math
import re
import reprlib
from collections.abc import Iterable
from dataclasses import dataclass
from types import FunctionType
from typing import Any

MOST_ITEMS = 100_000
MOST_CHARACTERS = 100_000
CONTROLS = re.compile(
    r"[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


@dataclass(frozen=True)
class Foreign:
    """Stands in for what is not plain: an object, a function, or something far too big."""

    kind: str
    text: str

    def __repr__(self) -> str:
        return self.text


class _TooBig(Exception):
    pass


def plain(value: Any) -> Any:
    """A copy in Python's own types alone, so an object that equals everything equals nothing."""
    if is_simple(value):
        return value.copy() if type(value) is dict else value
    try:
        return _copy(value, [MOST_ITEMS], 0)
    except _TooBig:
        return Foreign(type(value).__name__, f"<{type(value).__name__} …>")


def is_plain(value: Any) -> bool:
    """Whether a copy loses nothing."""
    if type(value) is dict:
        return all(map(is_plain, value.items()))
    if type(value) in (list, tuple, set, frozenset):
        return all(map(is_plain, value))
    return type(plain(value)) is type(value) is not Foreign


def is_simple(value: Any) -> bool:
    """A small scalar, or words with small numbers, like a pet: checks copy thousands of those."""
    kind = type(value)
    if kind is not dict:
        return value is None or kind is bool or (kind is int and -(2**60) < value < 2**60)
    for key, number in value.items():
        if type(key) is not str or type(number) is not int or not -(2**60) < number < 2**60:
            return False
    return len(value) < 100


def _copy(value: Any, room: list[int], depth: int) -> Any:
    kind = type(value)
    if value is None or kind is bool:
        return value
    if issubclass(kind, str) and str.__len__(value) <= MOST_CHARACTERS:
        return str.__getitem__(value, slice(None)) if kind is not str else value
    if issubclass(kind, int) and int.bit_length(value) < 10_000:
        return int.__int__(value)
    if issubclass(kind, float):
        return float.__float__(value)
    if issubclass(kind, bytes) and bytes.__len__(value) <= MOST_CHARACTERS:
        return bytes(memoryview(value))
    for base in (list, dict, tuple, set, frozenset):
        if issubclass(kind, base):
            room[0] -= base.__len__(value) + 1
            if room[0] < 0 or depth > 50:
                raise _TooBig
            items = value.items() if base is dict else base.__iter__(value)
            return base(_copy(item, room, depth + 1) for item in items)
    if issubclass(kind, str | int | bytes):
        raise _TooBig
    if kind.__module__ == "numpy" and getattr(value, "shape", None) == ():
        return _copy(value.item(), room, depth)
    text = value.__name__ if kind is FunctionType else reprlib.repr(value)
    return Foreign(kind.__name__, escape_surrogates(re.sub(r"\w* ?at 0x\w+|\.\.\.\w+>", "…", text)))


def same(got: Any, expected: Any) -> bool:
    """Equality in which 1 is not True, 7.0 is not 7, and decimals may be rounded differently."""
    kind = type(expected)
    if kind is float and type(got) in (int, float):
        close = abs(got) < 1e308 and math.isclose(got, expected, abs_tol=1e-12)
        return close or repr(got) == repr(expected)
    if type(got) is not kind or kind is Foreign:
        return False
    if kind is dict:
        if got.keys() != expected.keys():
            return False
        theirs, ours = list(map(got.__getitem__, expected)), list(expected.values())
        if theirs == ours and {*map(type, theirs), *map(type, ours)} <= {int, str}:
            return True
        return all(map(same, theirs, ours))
    if kind in (list, tuple):
        return len(got) == len(expected) and all(map(same, got, expected))
    if kind in (set, frozenset):
        return {(type(each), each) for each in got} == {(type(each), each) for each in expected}
    return bool(got == expected)


def kind_of(value: Any) -> str:
    return value.kind if isinstance(value, Foreign) else type(value).__name__


def shown(value: Any, length: int = 200) -> str:
    """The value as a learner would type it."""
    return shorten(repr(value), length)


def shown_call(function: str, arguments: Iterable[Any]) -> str:
    return f"{function}({', '.join(map(shown, arguments))})"


def closest_name(name: str, candidates: Iterable[str]) -> str:
    """The candidate that is this name misspelt or in camelCase, if there is one."""
    squeezed = {candidate.replace("_", "").lower(): candidate for candidate in candidates}
    matches = difflib.get_close_matches(name.replace("_", "").lower(), squeezed, 1, cutoff=0.75)
    return squeezed[matches[0]] if matches else ""


def shorten(text: str, length: int = 200) -> str:
    return text if len(text) <= length else text[:length] + "…"


def escape_surrogates(text: str) -> str:
    """Without lone surrogates, which no file or browser accepts."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def escape_controls(text: str) -> str:
    """With control and direction characters spelt out, so that they cannot act on a screen."""
    return CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)
