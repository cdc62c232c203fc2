"""Finds the code in a notebook file, whichever program saved it."""

import json
import re

from lessons.checking.values import printable

MOST_CODE = 2_000_000

Cell = tuple[int, str]  # Its place among all the notebook's cells, from 1, and its code.


class Unreadable(Exception):
    """The message is the cause, for the gradebook."""


def code_cells(content: bytes) -> list[Cell]:
    notebook = _parse(content)
    if isinstance(notebook, dict) and "worksheets" in notebook:
        raise Unreadable(
            "The notebook's format is older than nbformat 4. Save it again in Jupyter."
        )
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise Unreadable("The file is JSON, but not a notebook.")
    cells = [
        (number, _source(cell))
        for number, cell in enumerate(notebook["cells"], 1)
        if isinstance(cell, dict) and cell.get("cell_type") == "code"
    ]
    if sum(len(code) for _number, code in cells) > MOST_CODE:
        raise Unreadable(f"The notebook has over {MOST_CODE:,} characters of code, the limit.")
    return cells


def _parse(content: bytes) -> object:
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        text = content.decode("cp1252", errors="replace")  # What Notepad calls ANSI.
    start = text[:2_000].strip("\ufeff\0 \t\r\n").lower()
    if not start:
        raise Unreadable("The file is empty.")
    if start.startswith("%pdf"):
        raise Unreadable("The file is a PDF. Only the .ipynb notebook itself can be graded.")
    if start.startswith("<") and "html" in start:
        raise Unreadable("The file is an HTML page. Only the .ipynb notebook itself can be graded.")
    if not start.startswith("{"):
        raise Unreadable("The file is not a notebook.")
    try:
        return json.loads(text.strip("\ufeff\0\x1a"), strict=False)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"The file is truncated or damaged: {error}.") from error


def _source(cell: dict[str, object]) -> str:
    source = cell.get("source") or ""
    text = "".join(map(str, source)) if isinstance(source, list) else str(source)
    return re.sub(r"\r\n?", "\n", printable(text)).removeprefix("\ufeff")
