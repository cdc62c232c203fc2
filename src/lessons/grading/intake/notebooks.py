"""Finds the cells in a notebook file, whichever program saved it."""

import json
import re
from dataclasses import dataclass, field

from lessons import language
from lessons.checking.running.values import escape_surrogates
from lessons.language import Message, _

MOST_CODE = 2_000_000
CONFLICT_MARKER = re.compile(r"^<{7} .*\n(?s:.*)^>{7} ", re.MULTILINE)
OTHER_FORMATS = {  # By the start of the file, or the end of its name.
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

Cell = tuple[int, str]  # Its place among all the notebook's cells, from 1, and its text.


class Unreadable(Exception):
    def __init__(self, cause: Message) -> None:
        super().__init__(cause)
        self.cause = cause


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell] = field(default_factory=list)
    text_cells: list[Cell] = field(default_factory=list)  # Only their `def` lines.


def read_notebook(content: bytes, name: str) -> Notebook:
    match _parse(decoded(content), name):
        case {"cells": list(cells)} | {"worksheets": [{"cells": list(cells)}, *_]}:  # nbformat 4, 3
            numbered = [(n, cell) for n, cell in enumerate(cells, 1) if isinstance(cell, dict)]
        case _:
            raise Unreadable(_("The file is JSON, but not a notebook."))
    code = [(n, _source(cell)) for n, cell in numbered if cell.get("cell_type") == "code"]
    text = [(n, _source(cell)) for n, cell in numbered if cell.get("cell_type") != "code"]
    if sum(len(source) for _number, source in code) > MOST_CODE:
        raise Unreadable(
            _("The notebook has over {most} characters of code, the limit.", most=MOST_CODE)
        )
    defs = [(n, "\n".join(re.findall(r"\bdef +\w+[ (\w]*", source))) for n, source in text]
    return Notebook(code, [cell for cell in defs if cell[1]])


def language_of(content: bytes) -> str:
    """Of any file, even half of one. It is empty if nothing in the file says."""
    text = decoded(content[:200_000])
    if chosen := language.chosen_in(text):
        return chosen
    signs = {code: len(re.findall(words, text)) for code, words in _commonest_words().items()}
    return max(signs, key=signs.__getitem__) if max(signs.values()) > 2 else ""


def _commonest_words() -> dict[str, str]:
    # Translators: short words that are common in your language, and in no other edition's.
    words = _("the and you is of").text
    translated = {code: language.translations(code).gettext(words) for code in language.available()}
    return {code: rf" (?:{'|'.join(text.split())}) " for code, text in translated.items()}


def decoded(content: bytes) -> str:
    encoding = json.detect_encoding(content)
    try:
        return content.decode(encoding)
    except UnicodeDecodeError:
        fallback = "cp1252" if encoding == "utf-8" else encoding  # What Notepad calls ANSI.
        return content.decode(fallback, errors="replace")


def _parse(text: str, name: str) -> object:
    start = text[:2_000].strip("\ufeff\0 \t\r\n").lower()
    if not start:
        raise Unreadable(_("The file is empty."))
    for (beginning, ending), cause in OTHER_FORMATS.items():
        if start[0] != "{" and (re.match(beginning, start) or re.search(f"(?i){ending}$", name)):
            raise Unreadable(cause)
    try:
        return json.loads(text.strip("\ufeff\0\x1a"), strict=False)
    except (ValueError, RecursionError) as error:
        cause = _("The file is truncated or damaged. Download it from Jupyter again.")
        if CONFLICT_MARKER.search(text):
            cause = _(
                "The file has git's conflict markers in it. Finish the merge, and hand in a "
                "notebook that opens in Jupyter."
            )
        elif start[0] != "{":
            cause = _("The file is not a notebook.")
        raise Unreadable(cause) from error


def _source(cell: dict[str, object]) -> str:
    source = cell.get("source") or cell.get("input") or ""
    text = "".join(map(str, source)) if isinstance(source, list) else str(source)
    return re.sub(r"\r\n?", "\n", escape_surrogates(text)).removeprefix("\ufeff")
