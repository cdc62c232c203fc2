"""Works out whose hand-in a file is."""

import ast
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from lessons.checking.values import printable, shorten
from lessons.grading.reading import Cell

MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(file|onlinetext)")
CANVAS = re.compile(
    r"(?P<name>(?:(?!_\d+_).)+?)(?P<late>_LATE|_late)?_(?!(19|20)\d\d_\d\d_\d\d_|0)(?P<id>\d+)_\d+_.+"
)
NAME_CELL = re.compile(r"^student_name *= *(.*)", re.MULTILINE)
ENDINGS = re.compile(r"( ?\(\d+\))?(\.(ipynb|txt|json|zip|pdf|html?|py|docx?))*$", re.IGNORECASE)
# Files and folders that are named after the work, not after whoever did it.
NOT_A_NAME = re.compile(
    r"0\d_(start_here|annalyn|virtual_pet|sorry)|build|dist|notebooks|my-course|\.*"
)


@dataclass(frozen=True)
class Student:
    name: str
    id: str = ""  # From Canvas or Moodle, where two students may share a name.
    late: bool = False


def identify(path: str, cells: Sequence[Cell], shared_folders: int = 0) -> Student:
    """`shared_folders` is how many folders at the start of the path hold the whole class."""
    parts = path.split("/")
    for part in parts:
        if moodle := MOODLE.match(part):
            blind = moodle["name"] == "Participant"
            return Student(f"Participant_{moodle['id']}" if blind else moodle["name"], moodle["id"])
    own_parts = parts[shared_folders:]
    for part in parts:
        is_file = part is parts[-1] or part.lower().endswith(".zip")
        if is_file and (canvas := CANVAS.fullmatch(part)):
            return Student(canvas["name"], canvas["id"], late=bool(canvas["late"]))
    candidates = [ENDINGS.sub("", part, 1) for part in own_parts + parts[:shared_folders][::-1]]
    named = (candidate for candidate in candidates if not NOT_A_NAME.fullmatch(candidate))
    return Student(_name_in(cells) or next(named, ENDINGS.sub("", parts[-1], 1)))


def _name_in(cells: Sequence[Cell]) -> str:
    typed = (text for _number, code in cells for text in NAME_CELL.findall(code))
    return next(filter(None, map(_unquoted, typed)), "")


def _unquoted(typed: str) -> str:
    try:
        name = str(ast.literal_eval(typed.strip()) or "")
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        name = typed.split("#")[0].strip(" \"'“”‘’")  # No quotes, or the wrong ones.  # noqa: RUF001
    return shorten(unicodedata.normalize("NFC", " ".join(printable(name).split())), 100)
