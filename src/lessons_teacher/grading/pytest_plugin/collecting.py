"""Decides who tests each notebook that pytest comes across: nbval, the grader, or both.

Only this module touches nbval's internals. tests/grading/pytest_plugin/ checks that they hold.
"""

import os
import tomllib
from collections.abc import Generator
from functools import cache
from pathlib import Path
from typing import Any

import pytest
from nbval.plugin import IPyNbFile

from lessons_teacher.grading.intake.archives import DownloadedFile, is_clutter
from lessons_teacher.grading.intake.handins import read_handin
from lessons_teacher.grading.intake.notebooks import lessons_in
from lessons_teacher.grading.pytest_plugin.items import GradingPlugin

STYLESHEET = r"(?s)<style>.*?</style>"
KERNEL_TOKEN = r"(?<=[ld]-)[0-9a-f]{8}\b"  # In a card's classes. Each kernel has another.


class SingleNotebooksPlugin(GradingPlugin):
    """Grades the lesson notebooks that pytest finds, when no class's results are asked for."""

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, Any, Any]:
        """Add the grader's tests for a lesson notebook, in place of nbval's.

        A notebook that `[tool.lessons]` lists keeps nbval's tests too. Those then ignore a
        handout's outputs, and a solution's stylesheets.
        """
        collectors = yield
        name, root = file_path.name, self.config.rootpath
        if not name.lower().endswith((".ipynb", ".ipynb.txt")) or is_clutter(name):
            return collectors
        shown = file_path.relative_to(root) if file_path.is_relative_to(root) else file_path
        try:
            file = DownloadedFile(shown.as_posix(), "", file_path.read_bytes())
        except OSError:
            return collectors
        handin = read_handin(file, "", self.known)
        handin.lessons = lessons_in(handin.cells, self.known, needs_import=True)
        if not handin.lessons:
            return collectors
        listed_as = _listed_as(file_path.resolve())
        for nbval_file in [each for each in collectors if isinstance(each, IPyNbFile)]:
            if not listed_as:
                collectors.remove(nbval_file)
            elif listed_as == "handouts":
                nbval_file.compare_outputs = False
            else:  # A solution may store a stylesheet once, though every card carries it.
                nbval_file.sanitize_patterns.update({STYLESHEET: "", KERNEL_TOKEN: ""})
        return [*collectors, self.make_collector(parent, handin, file_path, listed_as)]

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        """Take files like `lesson[1].ipynb` out of the arguments, because pytest refuses them."""
        cwd, args = self.config.invocation_params.dir, self.config.args
        files = [arg for arg in args if "[" in arg.split("::")[0] and (cwd / arg).is_file()]
        self._bracketed = [cwd / file for file in files]
        self.config.args = [arg for arg in args if arg not in files]

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        """Collect the files that `pytest_collection` took out of the arguments."""
        report = yield
        if isinstance(collector, pytest.Session):
            collect_file = collector.ihook.pytest_collect_file
            for path in self._bracketed:
                report.result += collect_file(file_path=path, parent=collector)
        return report


def _listed_as(path: Path) -> str:
    """Return the key of `[tool.lessons]` that lists a notebook: "solutions", "handouts" or "".

    The pyproject.toml is looked for above the notebook, so pytest's root makes no difference.
    """
    for folder in path.parents:
        for key in ("solutions", "handouts"):
            if os.path.normcase(path) in _listed_paths(folder, key):
                return key
    return ""


@cache
def _listed_paths(folder: Path, key: str) -> set[str]:
    """Return the files that a key of `[tool.lessons]` lists in this folder's pyproject.toml."""
    try:
        settings = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return set()
    patterns = settings.get("tool", {}).get("lessons", {}).get(key, [])
    return {os.path.normcase(path) for pattern in patterns for path in folder.glob(pattern)}
