"""Who handed a file in, and the names that they go by."""

import ast
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from lessons.checking.running.values import CONTROLS, shorten
from lessons.grading.intake.notebooks import Cell

NAME_LINE = re.compile(r"^student_name *= *(.*)", re.MULTILINE)
ENDINGS = re.compile(r"(?i)(\.(ipynb|txt|json|zip|pdf|html?|py|docx?|7z|rar|tar|t?gz|md))+$")
COPY = re.compile(r" ?\(\d+\)$")


@dataclass(frozen=True)
class Student:
    name: str
    key: str  # The same for all of one person's files, and for nobody else's.
    platform: str = ""
    id: str = ""
    late: bool = False
    anonymous: bool = False
    label: str = ""  # What the download calls it. A platform wants that on its feedback.
    is_aside: bool = False  # This file came with their hand-in, and is not one.
    note: str = ""


def matches(pattern: re.Pattern[str], paths: Sequence[str]) -> Iterator[tuple[str, re.Match[str]]]:
    """Each path's outermost part that fits. Folders round the whole download come last."""
    shared = shared_start([path.split("/")[:-1] for path in paths])
    for path in paths:
        parts = path.split("/")
        if found := next(filter(None, map(pattern.match, parts[shared:] + parts[:shared])), None):
            yield path, found


def shared_start(lists: Sequence[Sequence[str]]) -> int:
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*lists, strict=False))))


def after_shared_start(names: set[str], separator: str) -> dict[str, str]:
    """`Homework_1_ann` and `Homework_1_bob` give `ann` and `bob`."""
    split = {name: name.split(separator) for name in names}
    shared = shared_start([parts[:-1] for parts in split.values()])
    return {name: separator.join(parts[shared:]) for name, parts in split.items()}


def stem(file: str) -> str:
    return COPY.sub("", ENDINGS.sub("", file))


def words(name: str) -> list[str]:
    """Without accents, capitals or punctuation."""
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+|\d+", "".join(letters).casefold())


def typed_name(cells: Sequence[Cell]) -> str:
    typed = (text for _number, code in cells for text in NAME_LINE.findall(code))
    return next(filter(None, map(_unquoted, typed)), "")


def _unquoted(typed: str) -> str:
    try:
        name = str(ast.literal_eval(typed.strip()) or "")
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        # No quotes, or the wrong ones. But `input("Name?")` is nobody's name.
        name = "" if "(" in typed else typed.split("#")[0].strip(" \"'“”‘’")  # noqa: RUF001
    name = " ".join(CONTROLS.sub(" ", name).split())
    return shorten(unicodedata.normalize("NFC", name), 100) if words(name) else ""
