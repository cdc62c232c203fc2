"""Decides who tests each notebook: nbval, the grader, or both."""

import os
import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import pytest

from lessons.grading.downloads import is_clutter
from lessons.grading.handins import HandIn
from lessons.grading.items import HandInFile
from lessons.grading.nbval_bridge import is_nbval_collector, run_without_comparing
from lessons.grading.reading import Unreadable, code_cells
from lessons.grading.recognising import lessons_in


def collectors_for(
    path: Path, parent: pytest.Collector, others: Sequence[pytest.Collector]
) -> list[pytest.Collector]:
    """For a file that pytest came across. `others` is what the other plugins made of it."""
    if not path.name.lower().endswith((".ipynb", ".ipynb.txt")) or is_clutter(path.name):
        return list(others)
    try:
        cells = code_cells(path.read_bytes())
    except (Unreadable, OSError):
        return list(others)
    lessons = lessons_in(cells, needs_import=True)
    if not lessons:
        return list(others)
    role = _role(path.resolve())
    for collector in filter(is_nbval_collector, others):
        if role == "handouts":
            run_without_comparing(collector)
    handin = HandIn(_shown(path, parent.config.rootpath), cells, lessons)
    ours = file_node(parent, handin, path, is_handout=role == "handouts")
    return [*(other for other in others if role or not is_nbval_collector(other)), ours]


def file_node(
    parent: pytest.Collector, handin: HandIn, path: Path, is_handout: bool = False
) -> HandInFile:
    return HandInFile.from_parent(
        parent, path=path, nodeid=node_id(handin), handin=handin, is_handout=is_handout
    )


def node_id(handin: HandIn) -> str:
    """Without the characters at which pytest and xdist split an id."""
    return re.sub(r"[:\[\x00-\x1f]", lambda match: f"%{ord(match[0]):02X}", handin.file)


def _shown(path: Path, root: Path) -> str:
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def _role(path: Path) -> str:
    """Looked up from the notebook, not from pytest's root, so that any way to type it works."""
    for folder in path.parents:
        for role in ("solutions", "handouts"):
            if os.path.normcase(path) in _listed(folder, role):
                return role
    return ""


@cache
def _listed(folder: Path, role: str) -> set[str]:
    try:
        settings = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return set()
    patterns = settings.get("tool", {}).get("lessons", {}).get(role, [])
    return {os.path.normcase(path) for pattern in patterns for path in folder.glob(pattern)}
