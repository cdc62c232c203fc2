"""Works out whose hand-in a file is."""

import ast
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from lessons.checking.running.values import printable, shorten
from lessons.grading.intake.notebooks import Cell

MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(file|onlinetext)")
BLIND_MARKING = re.compile(r"Participante?|Partecipante|Teilnehmer.*")
DATE = r"0|\d\d?_20\d\d_|20\d\d_\d\d?_|\d\d?_\d\d?_20\d\d\b"
CANVAS = re.compile(
    rf"(?P<name>\D(?:(?!_\d+_).)*?)(?P<late>_LATE|_late)?_(?!{DATE})(?P<id>\d+)_\d+_.+"
)
NAME_CELL = re.compile(r"^student_name *= *(.*)", re.MULTILINE)
ENDINGS = re.compile(
    r"( ?\(\d+\))?(\.(ipynb|txt|json|zip|pdf|html?|py|docx?|7z|rar|tar|t?gz))*$", re.IGNORECASE
)
# Files and folders that are named after the work, not after whoever did it.
NOT_A_NAME = re.compile(
    r"0\d_(start_here|annalyn|virtual_pet|sorry).*|build|dist|notebooks|solutions|my-course|it|\.*"
    r"|submissions|handins|late|final|old|new|untitled\d*"
    r"|(period|section|class|group|week|lesson|version|v)[ _-]?\d\w?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Student:
    name: str
    id: str = ""  # From Canvas or Moodle, where two students may share a name.
    late: bool = False


def identify(path: str, cells: Sequence[Cell], shared_folders: int) -> Student:
    """`shared_folders` is how many folders at the start of the path hold the whole class."""
    parts = path.split("/")
    if moodle := next(filter(None, map(MOODLE.match, parts)), None):
        name, number = moodle["name"], moodle["id"]
        return Student(f"{name}_{number}" if BLIND_MARKING.fullmatch(name) else name, number)
    *folders, file = parts[shared_folders:]
    files = [*(part for part in folders if part.lower().endswith(".zip")), file]
    if canvas := next(filter(None, map(CANVAS.fullmatch, files)), None):
        return Student(canvas["name"], canvas["id"], late=bool(canvas["late"]))
    names = [ENDINGS.sub("", part, 1) for part in (*folders, file, *parts[:shared_folders][::-1])]
    from_path = next(
        (name for name in names if not NOT_A_NAME.fullmatch(name)), names[len(folders)]
    )
    return Student(_name_in(cells) or from_path)


def _name_in(cells: Sequence[Cell]) -> str:
    typed = (text for _number, code in cells for text in NAME_CELL.findall(code))
    return next(filter(None, map(_unquoted, typed)), "")


def _unquoted(typed: str) -> str:
    try:
        name = str(ast.literal_eval(typed.strip()) or "")
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        # No quotes, or the wrong ones. But `input("Name?")` is nobody's name.
        name = "" if "(" in typed else typed.split("#")[0].strip(" \"'“”‘’")  # noqa: RUF001
    return shorten(unicodedata.normalize("NFC", " ".join(printable(name).split())), 100)
