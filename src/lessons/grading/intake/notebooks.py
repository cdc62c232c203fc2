"""Finds the cells in a notebook file, whichever program saved it."""

import json
import re

from lessons.checking.running.values import printable

MOST_CODE = 2_000_000
CONFLICT_MARKER = re.compile(r"^<{7} .*\n(?s:.*)^>{7} ", re.MULTILINE)
OTHER_FORMATS = {  # By the start of the file, or the end of its name.
    "a PDF": (r"%pdf", r"\.pdf"),
    "an HTML page": (r"<(?s:.*)html", r"\.html?"),
    "a 7z archive": (r"7z¼¯", r"\.7z"),
    "a RAR archive": (r"rar!", r"\.rar"),
    "a tar archive": (r"(?s:.{257})ustar", r"\.(tar|tgz|tar\.\w+)"),
    "a Python script": (r"#!.*python", r"\.py(\.txt)?"),
}

Cell = tuple[int, str]  # Its place among all the notebook's cells, from 1, and its text.


class Unreadable(Exception):
    """The message is the cause, for the gradebook."""


def read_notebook(content: bytes, name: str) -> tuple[list[Cell], list[Cell]]:
    """Its code cells, and those of its other cells in which a function is defined."""
    match _parse(content, name):
        case {"cells": list(cells)}:
            pass
        case {"worksheets": [{"cells": list(cells)}, *_]}:  # nbformat 3
            pass
        case _:
            raise Unreadable("The file is JSON, but not a notebook.")
    numbered = [(number, cell) for number, cell in enumerate(cells, 1) if isinstance(cell, dict)]
    code = [(n, _source(cell)) for n, cell in numbered if cell.get("cell_type") == "code"]
    text = [(n, _source(cell)) for n, cell in numbered if cell.get("cell_type") != "code"]
    if sum(len(source) for _number, source in code) > MOST_CODE:
        raise Unreadable(f"The notebook has over {MOST_CODE:,} characters of code, the limit.")
    return code, [(n, " ".join(re.findall(r"\bdef +\w+", s))) for n, s in text if "def " in s]


def _parse(content: bytes, name: str) -> object:
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        text = content.decode("cp1252", errors="replace")  # What Notepad calls ANSI.
    start = text[:2_000].strip("\ufeff\0 \t\r\n").lower()
    if not start:
        raise Unreadable("The file is empty.")
    for kind, (beginning, ending) in OTHER_FORMATS.items():
        if start[0] != "{" and (re.match(beginning, start) or re.search(f"(?i){ending}$", name)):
            raise Unreadable(f"The file is {kind}. Hand in the .ipynb notebook, or a .zip of it.")
    try:
        return json.loads(text.strip("\ufeff\0\x1a"), strict=False)
    except (ValueError, RecursionError) as error:
        if CONFLICT_MARKER.search(text):
            raise Unreadable(
                "The file has git's conflict markers in it. Finish the merge, and hand in a "
                "notebook that opens in Jupyter."
            ) from error
        if start[0] != "{":
            raise Unreadable("The file is not a notebook.") from error
        raise Unreadable(f"The file is truncated or damaged: {error}.") from error


def _source(cell: dict[str, object]) -> str:
    source = cell.get("source") or cell.get("input") or ""
    text = "".join(map(str, source)) if isinstance(source, list) else str(source)
    return re.sub(r"\r\n?", "\n", printable(text)).removeprefix("\ufeff")
