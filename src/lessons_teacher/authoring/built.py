"""Finds the notebooks that `lessons build` has written, and tells their kind."""

import json
from pathlib import Path

from lessons import folders, language


def kind_of_handout(path: Path) -> str:
    """Return a built handout's kind, as `folders.kind_of` does. A missing one is private."""
    return kind_in(path.read_bytes()) if path.is_file() else "private"


def language_of_handout(path: Path) -> str:
    """Return the code of a built handout's language. A missing one is in English."""
    text = path.read_text("utf-8", "replace") if path.is_file() else ""
    return language.chosen_in(text) or language.ENGLISH


def kind_in(handout: bytes) -> str:
    try:
        cells = ["".join(cell["source"]) for cell in json.loads(handout)["cells"]]
    except (ValueError, LookupError, TypeError):
        return "private"
    return next(map(folders.kind_of, folders.packed_in(cells).values()), "private")


def built_notebooks(folder: Path, lesson: str) -> tuple[Path, Path]:
    """Return the paths at which `lessons build` puts a lesson's handout and its solution."""
    return folder / f"{lesson}.ipynb", folder / "solutions" / f"{lesson}.ipynb"
