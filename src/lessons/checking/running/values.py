"""Plain values: what is left of a learner's result once it can no longer run any code."""

import re
import reprlib
from itertools import islice
from types import FunctionType
from typing import Any

FOREIGN = "<object>"
MOST_ITEMS = 20_000
MOST_CHARACTERS = 5_000
CONTROLS = re.compile(
    r"[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def plain(value: Any, room: int = MOST_ITEMS) -> Any:
    """A copy made of JSON's types alone, so an object that equals everything equals nothing."""
    kind = type(value)
    if value is None or kind is bool or kind is float:
        return value
    if issubclass(kind, int):
        return int.__int__(value) if int.bit_length(value) < 1_000 else {FOREIGN: "int"}
    if issubclass(kind, str):
        return printable(str.__getitem__(value, slice(MOST_CHARACTERS)))
    if issubclass(kind, dict | list | tuple):
        return _plain_collection(value, room)
    if kind.__module__ == "numpy" and getattr(value, "shape", None) == ():
        return plain(value.item(), room)
    if kind is FunctionType:
        return {FOREIGN: value.__name__}
    return {FOREIGN: printable(reprlib.repr(value))}


def _plain_collection(collection: Any, room: int) -> Any:
    # Each level shares out its room, so even a list that holds itself has a small copy.
    if room < 1:
        return {FOREIGN: "..."}
    room_each = room // (len(collection) + 3)
    if isinstance(collection, dict):
        if type(collection) is dict and len(collection) <= room and _is_tally(collection):
            return collection.copy()
        items = islice(collection.items(), room)
        return {_plain_key(key): plain(item, room_each) for key, item in items}
    return [plain(item, room_each) for item in islice(collection, room)]


def _is_tally(collection: dict[Any, Any]) -> bool:
    """Short words and small numbers, like a pet: checks copy thousands of those."""
    for key, number in collection.items():
        if type(key) is not str or type(number) is not int or not key.isascii():
            return False
        if len(key) > 100 or not -(2**60) < number < 2**60:
            return False
    return True


def _plain_key(key: object) -> str:
    return str(plain(key)) if isinstance(key, str) else f"<{reprlib.repr(key)}>"


def printable(text: str) -> str:
    """Without lone surrogates, which no file or browser accepts."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def harmless(text: str) -> str:
    """With control and direction characters spelt out, so that they cannot act on a screen."""
    return CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def same(first: Any, second: Any) -> bool:
    """Equality of plain values in which 1 is not True and 7.0 is not 7."""
    if type(first) is not type(second) or first != second:
        return False
    if isinstance(first, dict):
        return all(map(same, first.values(), map(second.get, first)))
    return not isinstance(first, list) or all(map(same, first, second))


def shown(value: Any, type_name: str = "") -> str:
    """The value as a learner would type it."""
    if isinstance(value, dict) and FOREIGN in value:
        return shorten(str(value[FOREIGN]))
    return shorten(repr(tuple(value) if type_name == "tuple" and type(value) is list else value))


def shorten(text: str, length: int = 200) -> str:
    return text if len(text) <= length else text[:length] + "…"
