"""The record of who handed a file in, and helpers that find and compare people's names."""

import ast
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lessons.checking.running.values import CONTROLS, escape_controls, shared_prefix_length, shorten
from lessons_teacher.grading.intake.notebooks import Cell

NAME_LINE = re.compile(r"^student_name *= *(.*)", re.MULTILINE)
EXTENSIONS = re.compile(r"(?i)(\.(ipynb|txt|json|zip|pdf|html?|py|docx?|7z|rar|tar|t?gz|md))+$")
COPY_NUMBER = re.compile(r" ?\(\d+\)$")


@dataclass(frozen=True)
class Student:
    """Who handed one file in, and what the download says about that file."""

    name: str
    key: str  # The same for all of one person's files, and for nobody else's.
    platform: str = ""
    id: str = ""  # The platform's own.
    late: bool = False
    anonymous: bool = False
    filed_as: str = ""  # The file's or folder's name. A platform wants that on its feedback.
    is_extra: bool = False  # The file only came with the work, as a receipt or a comment does.
    note: str = ""  # The kind of a note for the teacher.
    email: str = ""  # From the roster.


Owners = Iterator[tuple[str, Student]]  # Paths of a download, each with whose file it is.


def match_paths(pattern: re.Pattern[str], paths: Sequence[str]) -> dict[str, re.Match[str]]:
    """Find the paths in which a folder's or file's name fits a pattern, each with its match.

    The outermost name that fits is taken, but folders around the whole download are tried last.
    """
    shared = shared_prefix_length([path.split("/")[:-1] for path in paths])
    matches = {}
    for path in paths:
        parts = path.split("/")
        for part in parts[shared:] + parts[:shared]:
            if match := pattern.match(part):
                matches[path] = match
                break
    return matches


def without_shared_prefix(names: set[str], separator: str) -> dict[str, str]:
    """Map each name to what follows the words that all share: `hw_1_ann` to `ann`.

    A name always keeps its last word, so a name that is alone keeps only that.
    """
    split = {name: name.split(separator) for name in names}
    shared = shared_prefix_length([parts[:-1] for parts in split.values()])
    return {name: separator.join(parts[shared:]) for name, parts in split.items()}


def stem(file_name: str) -> str:
    """Return a file's name without its extensions and copy number: `ann (1).ipynb` gives `ann`."""
    return COPY_NUMBER.sub("", EXTENSIONS.sub("", file_name))


def words(text: str) -> list[str]:
    """Split text into words and numbers, without accents, capitals or punctuation."""
    unaccented = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+|\d+", "".join(unaccented).casefold())


def letters(name: str) -> str:
    """Reduce a name to its bare letters and digits: `Zoë D'Angelo` gives `zoedangelo`."""
    return "".join(words(name))


def name_key(name: str) -> str:
    """Reduce a name to a form that is the same in any order of its words: `Rossi, Maria`."""
    return " ".join(sorted(words(name.replace("'", "").replace("’", ""))))


def name_orders(name: str) -> set[str]:
    """Return a name's letters, starting from each of its words: `mariarossi`, `rossimaria`."""
    parts = words(name)
    return {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}


def names_agree(first: str, second: str) -> bool:
    """Whether one name is a part of the other, as `Maria` is of `Maria Rossi`."""
    shorter, longer = sorted([{*words(first)}, {*words(second)}], key=len)
    return bool(shorter) and shorter <= longer


def one_line(text: str) -> str:
    """Make text safe to print on one line, with its control characters spelt out."""
    return escape_controls(text).replace("\n", " ").replace("\t", " ")


def typed_name(cells: Sequence[Cell]) -> str:
    """Return the name that the student typed after `student_name =`, or "" if there is none.

    The first such line that has a name counts, and the name is cut to 100 characters.
    """
    for _number, code in cells:
        for typed in NAME_LINE.findall(code):
            name = " ".join(CONTROLS.sub(" ", _unquote(typed)).split())
            if words(name):
                return shorten(unicodedata.normalize("NFC", name), 100)
    return ""


def _unquote(typed: str) -> str:
    """Return the text in a Python string, even if its quotes are wrong or missing.

    Code with a bracket in it, such as `input("Name?")`, gives "".
    """
    try:
        return str(ast.literal_eval(typed.strip()) or "")
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        is_a_call = "(" in typed  # `input("Name?")` is nobody's name.
        return "" if is_a_call else typed.split("#")[0].strip(" \"'“”‘’")  # noqa: RUF001
