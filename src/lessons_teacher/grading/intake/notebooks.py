"""Reads a notebook file: its cells, its language, and which lessons it holds."""

import ast
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from lessons import folders, language
from lessons.checking.answers.cells import Statement, read_cell
from lessons.checking.answers.versions import is_blank
from lessons.checking.exercise import Lesson
from lessons.checking.running.values import escape_surrogates
from lessons.language import UserError, _

Cell = tuple[int, str]  # Its number among all the notebook's cells, from 1, and its text.

MAX_CODE_LENGTH = 2_000_000
CONFLICT_MARKER = re.compile(r"^<{7} .*\n(?s:.*)^>{7} ", re.MULTILINE)
OTHER_FORMATS = {
    (".pdf",): _("The file is a PDF. Hand in the .ipynb notebook itself."),
    (".htm", ".html"): _("The file is an HTML page. Hand in the .ipynb notebook itself."),
    (".py",): _("The file is a Python script. Hand in the .ipynb notebook itself."),
    (".7z",): _("The file is a 7z archive. Hand in the .ipynb notebook, or a .zip."),
    (".rar",): _("The file is a RAR archive. Hand in the .ipynb notebook, or a .zip."),
    (".tar", ".tgz"): _("The file is a tar archive. Hand in the .ipynb notebook, or a .zip."),
}


class NotebookCell(NamedTuple):
    number: int
    is_code: bool
    text: str


def read_notebook(content: bytes, file_name: str) -> list[NotebookCell]:
    """Return a notebook's cells.

    Raises UserError, with advice for the student, if the file is not a readable notebook, or has
    more than MAX_CODE_LENGTH characters of code.
    """
    try:
        # Outputs play no part in a grade, so each is dropped as soon as it has been parsed.
        notebook = json.loads(content, object_hook=lambda it: None if "output_type" in it else it)
    except (ValueError, RecursionError) as error:
        raise UserError(_why_unreadable(content, file_name)) from error
    match notebook:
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


def _why_unreadable(content: bytes, file_name: str) -> language.Message:
    suffixes = PurePosixPath(file_name.lower()).suffixes[-2:]
    if not content.strip():
        return _("The file is empty.")
    if re.search(rb"(?m)^<{7} ", content):
        return _(
            "The file has git's conflict markers in it. Finish the merge, and hand in a "
            "notebook that opens in Jupyter."
        )
    if content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        return _("The file is truncated or damaged. Download it from Jupyter again.")
    known = (advice for endings, advice in OTHER_FORMATS.items() if {*endings} & {*suffixes})
    return next(known, _("The file is not a notebook."))


def _cell_text(cell: dict[str, object]) -> str:
    source = cell.get("source") or cell.get("input") or ""
    text = "".join(map(str, source)) if isinstance(source, list) else str(source)
    return re.sub(r"\r\n?", "\n", escape_surrogates(text)).removeprefix("\ufeff")


def language_of(cells: Sequence[Cell]) -> str:
    """Return the code of the language that a notebook's cards are in, or "" with no set-up cell."""
    statements = _statements_in(cells)
    calls = (each.code for each in statements if "set_language" in each.calls)
    origins = {name.split(".")[0] for each in statements for name in each.names.imports.values()}
    default = language.ENGLISH if "lessons" in origins else ""
    return next(filter(None, map(language.chosen_in, calls)), default)


def lessons_in(
    cells: Sequence[Cell], lessons: Mapping[str, Lesson], needs_import: bool
) -> list[str]:
    """Return the names of the lessons that a notebook's code belongs to.

    A set-up cell that unpacks a teacher's lesson settles it. Otherwise a lesson counts if the code
    uses its module, or defines two of its exercises. Failing that, one exercise is enough in a
    notebook that imports this package, and failing that, the lesson's import. With `needs_import`,
    a built-in lesson counts only in such a notebook.
    """
    if packed := packed_lessons_in(cells):
        return [name for name in lessons if name in packed and lessons[name].is_a_teachers]
    statements = _statements_in(cells)
    imports = {name: origin for each in statements for name, origin in each.names.imports.items()}
    imports = {n: origin for n, origin in imports.items() if origin.split(".")[0] == "lessons"}
    imported = {part for origin in imports.values() for part in origin.split(".")[1:2]}
    used = {origin.split(".")[1] for origin in imports.values() if origin.count(".") > 1}
    for node in (node for each in statements for node in each.nodes):
        match node:
            case ast.Attribute(ast.Name(name), attribute) if name in imports:
                used.add(f"{imports[name]}.{attribute}".split(".")[1])
    functions = {name for each in statements for name in each.functions_bound}
    functions |= {name for each in statements for name in each.names.binds if "_" in name}
    own = {name for name, lesson in lessons.items() if lesson.is_a_teachers}
    defined = {
        name: functions.intersection(lesson.names)
        for name, lesson in lessons.items()
        if imports or not needs_import or name in own
    }
    # Any program may have a `describe` of its own, but hardly a `can_spy`.
    answered = {n for n in defined if len(defined[n]) > 1 or "_" in "".join(defined[n])}
    answered |= {name for name in own if defined[name]}
    names = (
        [name for name in defined if name in answered or name in used]
        or [name for name in defined if imports and defined[name]]
        or [name for name in defined if name in imported]
    )
    # Where two lessons share their exercises' names, the one with the stronger claim has them.
    claims = {name: (len(defined[name]), name in used, name in own) for name in names}

    def loses_to(name: str, rival: str) -> bool:
        is_covered = bool(defined[name]) and defined[name] <= defined[rival]
        return is_covered and claims[rival] > claims[name]

    return [name for name in names if not any(loses_to(name, rival) for rival in names)]


def packed_lessons_in(cells: Sequence[Cell]) -> list[str]:
    """Return the names of the teacher's own lessons that a handout's set-up cell unpacks."""
    return list(folders.packed_in(code for _number, code in cells))


def is_untouched(cells: Sequence[Cell], lessons: Sequence[Lesson]) -> bool:
    """Whether every exercise of these lessons is still blank. With no lessons, it is False."""
    exercises = {each.name: each for lesson in lessons for each in lesson.exercises}
    return bool(lessons) and all(
        is_blank(statement, exercises[name])
        for statement in _statements_in(cells)
        for name in statement.names.binds & exercises.keys()
    )


def _statements_in(cells: Sequence[Cell]) -> list[Statement]:
    return [statement for _number, code in cells for statement in read_cell(code)]
