"""Reads a notebook file: its cells, its language, and which lessons it holds.

Code is searched with patterns and never parsed, because a cell with a syntax error still counts.
"""

import json
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lessons import catalogue, folders, language
from lessons.checking.answers.cells import read_cell
from lessons.checking.answers.versions import is_blank
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.running.source import STRINGS_AND_COMMENTS
from lessons.checking.running.values import escape_surrogates
from lessons.language import UserError, _

Cell = tuple[int, str]  # Its number among all the notebook's cells, from 1, and its text.


class NotebookCell(NamedTuple):
    number: int
    is_code: bool
    text: str


MAX_CODE_LENGTH = 2_000_000
CONFLICT_MARKER = re.compile(r"^<{7} .*\n(?s:.*)^>{7} ", re.MULTILINE)
GOLF_CELL = re.compile(r"^ *%+ ?golf\b", re.MULTILINE)  # Even a damaged one binds no name.
IMPORTS = re.compile(r"\bfrom +lessons\b(?:.*\([^()]*\)|.*)|\bimport +(?:[\w.]+ *, *)*lessons\b.*")
OTHER_FORMATS = {  # Each is known by the start of the file, or by the end of its name.
    (r"%pdf", r"\.pdf"): _("The file is a PDF. Hand in the .ipynb notebook itself."),
    (r"<(?s:.*)html", r"\.html?"): _(
        "The file is an HTML page. Hand in the .ipynb notebook itself."
    ),
    (r"#!.*python", r"\.py(\.txt)?"): _(
        "The file is a Python script. Hand in the .ipynb notebook itself."
    ),
    (r"7z¼¯", r"\.7z"): _("The file is a 7z archive. Hand in the .ipynb notebook, or a .zip."),
    (r"rar!", r"\.rar"): _("The file is a RAR archive. Hand in the .ipynb notebook, or a .zip."),
    (r"(?s:.{257})ustar", r"\.(tar|tgz|tar\.\w+)"): _(
        "The file is a tar archive. Hand in the .ipynb notebook, or a .zip."
    ),
}


def read_notebook(content: bytes, file_name: str) -> list[NotebookCell]:
    """Return a notebook's cells.

    Raises UserError, with advice for the student, if the file is not a readable notebook, or has
    more than MAX_CODE_LENGTH characters of code.
    """
    match _parse_json(content, file_name):
        case {"cells": list(cells)} | {"worksheets": [{"cells": list(cells)}, *_]}:  # nbformat 4, 3
            numbered = [(n, cell) for n, cell in enumerate(cells, 1) if isinstance(cell, dict)]
        case _:
            raise UserError(_("The file is JSON, but not a notebook."))
    found = [NotebookCell(n, c.get("cell_type") == "code", _cell_text(c)) for n, c in numbered]
    if sum(len(cell.text) for cell in found if cell.is_code) > MAX_CODE_LENGTH:
        raise UserError(
            _("The notebook has over {most} characters of code, the limit.", most=MAX_CODE_LENGTH)
        )
    return found


def decode_text(content: bytes) -> str:
    """Decode a text file that is in UTF-8, UTF-16 or Windows-1252."""
    encoding = json.detect_encoding(content)
    try:
        return content.decode(encoding)
    except UnicodeDecodeError:
        fallback = "cp1252" if encoding == "utf-8" else encoding  # What Notepad calls ANSI.
        return content.decode(fallback, errors="replace")


def _parse_json(content: bytes, file_name: str) -> object:
    """Parse a notebook file without its outputs, or raise UserError to say what the file is."""
    text = decode_text(_without_outputs(content))
    start = text[:2_000].strip("\ufeff\0 \t\r\n").lower()
    if not start:
        raise UserError(_("The file is empty."))
    is_json = start.startswith("{")
    for (beginning, ending), advice in OTHER_FORMATS.items():
        if not is_json and (re.match(beginning, start) or re.search(f"(?i){ending}$", file_name)):
            raise UserError(advice)
    try:
        return json.loads(text.strip("\ufeff\0\x1a"), strict=False)
    except (ValueError, RecursionError) as error:
        cause = _("The file is truncated or damaged. Download it from Jupyter again.")
        if CONFLICT_MARKER.search(text):
            cause = _(
                "The file has git's conflict markers in it. Finish the merge, and hand in a "
                "notebook that opens in Jupyter."
            )
        elif not is_json:
            cause = _("The file is not a notebook.")
        raise UserError(cause) from error


def _without_outputs(content: bytes) -> bytes:
    """Cut the stored outputs and attached pictures out of a notebook's JSON.

    They play no part in a grade, and parsing them can take ten times the file's size in memory.
    What the pattern does not match, such as a damaged output, is left for `json` to judge.
    """
    # `*+` and `++` never backtrack, so they need no memory. `\Z` is for a truncated file.
    string = rb'"(?:[^"\\]++|\\.?)*+(?:"|\Z)'
    value = string
    for _depth in range(20):  # Each round allows one more level of lists and objects.
        value = rb"[\[{](?:[\s\w,:.+-]++|%b|%b)*+(?:[\]}]|\Z)" % (string, value)
    return re.sub(rb'("outputs"|"attachments")\s*:\s*' + value, rb"\1:[]", content)


def _cell_text(cell: dict[str, object]) -> str:
    source = cell.get("source") or cell.get("input") or ""
    text = "".join(map(str, source)) if isinstance(source, list) else str(source)
    return re.sub(r"\r\n?", "\n", escape_surrogates(text)).removeprefix("\ufeff")


def guess_language(content: bytes) -> str:
    """Return the code of a notebook's language, by its `set_language` or its commonest words.

    It is "" if neither tells. It works on the file's text, so that the owner of a damaged
    notebook is told in their language.
    """
    text = decode_text(content[:200_000])
    if chosen := language.chosen_in(text):
        return chosen
    # Translators: short words that are common in your language, and in no other edition's.
    common_words = _("the and you is of").text
    counts = {}
    for code in language.available():
        words = language.translations(code).gettext(common_words).split()
        counts[code] = len(re.findall(f" (?:{'|'.join(words)}) ", text))
    likeliest = max(counts, key=lambda code: counts[code])
    return likeliest if counts[likeliest] > 2 else ""


def lessons_in(
    cells: Sequence[Cell], lessons: Mapping[str, Lesson], needs_import: bool
) -> list[str]:
    """Return the names of the lessons that a notebook's code belongs to.

    A set-up cell that unpacks a teacher's lesson settles it. Otherwise it goes by the exercises
    that the code defines and the lesson modules that it uses or, failing those, imports.
    With `needs_import`, a built-in lesson counts only if the code imports this package.
    """
    if packed := packed_lessons_in(cells):
        return [name for name in lessons if name in packed]
    code = _bare_code([cell for cell in cells if not GOLF_CELL.search(cell[1])])
    imports = "\n".join(IMPORTS.findall(code))
    teachers_own = set(lessons) - set(catalogue.NAMES)
    defined = {
        name: {each.name for each in lesson.exercises if _defines(code, each)}
        for name, lesson in lessons.items()
        if imports or not needs_import or name in teachers_own
    }
    used = {name for name in defined if _uses_module(code, imports, name)}
    answered = {name for name in defined if _clearly_answers(code, lessons[name], defined[name])}
    answered |= {name for name in teachers_own if defined[name]}
    # From the strongest sign to the weakest. One import line often names every lesson.
    names = (
        [name for name in defined if name in answered or name in used]
        or [name for name in defined if imports and defined[name]]
        or [name for name in defined if re.search(rf"\b{name}\b", imports)]
    )
    # Where two lessons share their exercises' names, the one with the stronger claim has them.
    claims = {name: (len(defined[name]), name in used, name in teachers_own) for name in names}

    def loses_to(name: str, rival: str) -> bool:
        is_covered = bool(defined[name]) and defined[name] <= defined[rival]
        return is_covered and claims[rival] > claims[name]

    return [name for name in names if not any(loses_to(name, rival) for rival in names)]


def packed_lessons_in(cells: Sequence[Cell]) -> list[str]:
    """Return the names of the teacher's own lessons that a handout's set-up cell unpacks."""
    return list(folders.packed_in(code for _number, code in cells))


def is_untouched(cells: Sequence[Cell], lessons: Sequence[Lesson]) -> bool:
    """Whether every exercise of these lessons is still blank. With no lessons, it is False."""
    statements = [each for _number, code in cells for each in read_cell(code)]
    return bool(lessons) and all(
        is_blank(statement, exercise)
        for lesson in lessons
        for exercise in lesson.exercises
        for statement in statements
        if exercise.name in statement.names.binds
    )


def _bare_code(cells: Sequence[Cell]) -> str:
    """Join cells into one text, without their strings and comments."""
    return "\n".join(STRINGS_AND_COMMENTS.sub("", code) for _number, code in cells)


def _uses_module(code: str, imports: str, lesson: str) -> bool:
    """Whether the code imports a lesson's module and takes something from it."""
    names = "|".join([lesson, *re.findall(rf"\b{lesson} +as +(\w+)", imports)])
    used = re.search(rf"\b({names})\.\w|\blessons\.{lesson} +import", code)
    return bool(used and re.search(rf"\b{lesson}\b|\*|import +lessons", imports))


def _clearly_answers(code: str, lesson: Lesson, defined: set[str]) -> bool:
    """Whether the exercises that the code defines are too like a lesson's to be a coincidence.

    Any program may have a `describe` of its own, so one common word is not enough. It takes two
    names, a name with an underscore, or the right first parameter.
    """
    if len(defined) > 1 or any("_" in name for name in defined):
        return True
    return any(
        re.search(rf"def +{each.name} *\( *{each.parameters[0]}\b", code)
        for each in lesson.exercises
        if each.name in defined and each.parameters
    )


def _defines(code: str, exercise: Exercise) -> bool:
    """Whether the code defines an exercise's name, by `def`, `class` or a top-level assignment.

    For a name with no underscore, a method does not count, and only a `lambda` may be assigned.
    """
    name = exercise.name
    if "_" in name:
        return bool(re.search(rf"(?m)\b(def|class) +{name}\b|^{name} *=", code))
    pattern = rf"(?m)\b(def|class) +{name}\b(?! *\( *self\b)|^{name} *= *lambda\b"
    return bool(re.search(pattern, code))
