"""`lessons grade`: the same pytest run, on all cores, with a progress bar and a summary."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

import pytest
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

from lessons.grading import plugin
from lessons.grading.marks import Row
from lessons.grading.reports import tally
from lessons.grading.scoring import harmless
from lessons.grading.scratch import scratch_folder
from lessons.grading.whole_class import WholeClass

UNUSED = ["cacheprovider", "terminal", "tmpdir"]
# Only what grading needs is loaded: nothing of the teacher's, and nothing of the hand-ins'.
PLUGINS = ["nbval.plugin", "xdist.plugin", plugin.__name__, *(f"no:{name}" for name in UNUSED)]
INTERRUPTED = 130


def grade(paths: Sequence[Path], workers: int | None, pytest_options: Sequence[str]) -> int:
    """Paths must be absolute, in the options too: the run happens in an empty folder."""
    for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(name, None)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    if workers is None:
        one_notebook = len(paths) == 1 and paths[0].suffix.lower() == ".ipynb"
        workers = 0 if one_notebook else _cores()

    console = Console(markup=False, highlight=False, emoji=False)
    with scratch_folder() as folder, contextlib.chdir(folder), _Watcher(console) as watcher:
        (folder / "pytest.ini").touch()
        options = [
            "--nbval",
            "-c",
            "pytest.ini",
            f"-n{workers}",
            *(f"-p{name}" for name in PLUGINS),
        ]
        exit_code = pytest.main([*options, *pytest_options, *map(str, paths)], plugins=[watcher])

    run = watcher.run
    if run and run.rows:
        _summarise(run.rows, console)
    for line in run.outcome if run else ():
        console.print(line, soft_wrap=True)
    if run and run.rows:
        return 0
    return INTERRUPTED if exit_code == pytest.ExitCode.INTERRUPTED else 2


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Watcher(Progress):
    """A pytest plugin that moves the progress bar."""

    def __init__(self, console: Console) -> None:
        super().__init__(*Progress.get_default_columns(), MofNCompleteColumn(), console=console)
        self.run: WholeClass | None = None
        self._files_seen: set[str] = set()

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self.run = session.config.pluginmanager.getplugin(plugin.NAME)
        self.add_task("Grading", total=len(self.run.handins))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call":
            self._files_seen.add(report.nodeid.partition("::")[0])
            self.update(self.task_ids[0], completed=len(self._files_seen))


def _summarise(rows: Sequence[Row], console: Console) -> None:
    students = Table("Student", "Lesson", "Score", "Notes")
    for row in rows:
        score = "" if row.cause else f"{row.score}/{row.out_of}"
        students.add_row(
            harmless(row.handin.student), row.lesson, score, harmless(" ".join(row.notes))
        )
    exercises = Table("Exercise", "Passed")
    for each in tally(rows):
        exercises.add_row(each.exercise, f"{each.percent}%")
    console.print(students, exercises if exercises.rows else "")
    ungraded = sum(bool(row.cause) for row in rows)
    console.print(f"{len(rows) - ungraded} graded, {ungraded} without a score.")
