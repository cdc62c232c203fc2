"""Decides who tests each notebook that pytest comes across: nbval, the grader, or both.

It alone touches nbval's internals. tests/grading/test_plugin.py holds that contract.
"""

import os
import tomllib
from collections.abc import Generator
from functools import cache
from pathlib import Path
from typing import Any

import pytest
from nbval.plugin import IPyNbFile

from lessons.grading.intake.downloads import is_clutter
from lessons.grading.intake.handins import HandIn, one_line
from lessons.grading.intake.notebooks import Unreadable, read_notebook
from lessons.grading.intake.recognising import lessons_in
from lessons.grading.pytest_plugin.items import Scoring


class LooseNotebooks(Scoring):
    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, Any, Any]:
        others = yield
        name, root = file_path.name, self.config.rootpath
        if not name.lower().endswith((".ipynb", ".ipynb.txt")) or is_clutter(name):
            return others
        try:
            notebook = read_notebook(file_path.read_bytes(), name)
        except (Unreadable, OSError):
            return others
        if not (lessons := lessons_in(notebook.cells, self.known, needs_import=True)):
            return others
        role = _role(file_path.resolve())
        for other in others:
            if isinstance(other, IPyNbFile) and role == "handouts":
                other.compare_outputs = False
        shown = file_path.relative_to(root) if file_path.is_relative_to(root) else file_path
        handin = HandIn(one_line(shown.as_posix()), notebook.cells, lessons, notebook.text_cells)
        ours = self.node(parent, handin, path=file_path, role=role)
        return [*(other for other in others if role or not isinstance(other, IPyNbFile)), ours]

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        """pytest refuses a path like `lesson[1].ipynb`, so we take such files off its hands."""
        here, args = self.config.invocation_params.dir, self.config.args
        files = [arg for arg in args if "[" in arg.split("::")[0] and (here / arg).is_file()]
        self._bracketed = [here / file for file in files]
        self.config.args = [arg for arg in args if arg not in files]

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        report = yield
        for path in self._bracketed if isinstance(collector, pytest.Session) else ():
            report.result += collector.ihook.pytest_collect_file(file_path=path, parent=collector)
        return report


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
