"""The pytest hooks for --gradebook and --reports, where every file is accounted for.

We do the collecting here, not pytest: it skips some folders, and would import students' tests.
"""

import codecs
import json
import os
import re
import signal
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pytest

from lessons.grading.collecting import file_node, node_id
from lessons.grading.gradebook import write_gradebook
from lessons.grading.handins import HandIn, gather
from lessons.grading.marks import Mark, Row, rows_of, tests_of
from lessons.grading.reading import Unreadable
from lessons.grading.reports import write_reports
from lessons.grading.scoring import Scoring


class WholeClass(Scoring):
    def __init__(self, config: pytest.Config) -> None:
        super().__init__(config)
        self.rows: list[Row] = []  # Filled only when the whole class is graded and saved.
        self.outcome: list[str] = []
        if hasattr(config, "workerinput"):
            self.handins = [
                HandIn(**each) for each in json.loads(config.workerinput["lessons_class"])
            ]
            return
        here, option = config.invocation_params.dir, config.option
        self._gradebook, self._reports = (
            (here / given).resolve() if given else None
            for given in (option.gradebook, option.reports)
        )
        roots = list(dict.fromkeys(Path(os.path.normpath(here / arg)) for arg in config.args))
        self._check_paths(roots)
        try:
            encoding = option.zip_encoding and codecs.lookup(option.zip_encoding).name
            self.handins = gather(
                roots, encoding, [p for p in (self._gradebook, self._reports) if p]
            )
        except (Unreadable, LookupError) as problem:
            raise pytest.UsageError(str(problem)) from problem
        if not self.handins:
            raise pytest.UsageError(f"There is nothing to grade in {', '.join(config.args)}.")

    def _check_paths(self, roots: list[Path]) -> None:
        """Before the grading, not after it."""
        gradebook, reports = self._gradebook, self._reports
        junit = self.config.getoption("xmlpath", None)
        for root in roots:
            if not root.exists():
                raise pytest.UsageError(f"There is no file or folder {root}.")
            if reports and root.resolve().is_relative_to(reports):
                raise pytest.UsageError(
                    "--reports needs a folder of its own, apart from the hand-ins."
                )
        files = {"--gradebook": gradebook, "--junitxml": junit and Path(junit).resolve()}
        for option, file in files.items():
            if file and (file.is_dir() or re.search(r"(?i)\.(ipynb|zip|xlsx|pdf)\b", file.name)):
                raise pytest.UsageError(f"{option} would overwrite {file}. Give it another name.")
        for folder in filter(None, [*(file and file.parent for file in files.values()), reports]):
            nearest = next(each for each in (folder, *folder.parents) if each.exists())
            if not nearest.is_dir() or not os.access(nearest, os.W_OK):
                raise pytest.UsageError(f"Cannot write in {nearest}.")

    def pytest_sessionstart(self) -> None:
        for writes_a_cache in ("lfplugin", "nfplugin"):  # It could land among the hand-ins.
            self.config.pluginmanager.set_blocked(writes_a_cache)
        _stop_tidily_on_signals()

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        self.config.args = []

    def own_nodes(self, session: pytest.Session) -> list[pytest.Collector]:
        return [file_node(session, each, session.path / each.file) for each in self.handins]

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self, config: pytest.Config, specs: Any) -> None:
        """xdist will not send a remote worker a command line that names a local path."""
        if not all(spec.popen for spec in specs):
            args = ("--nbval", "--reports=unused" if self._reports else "--gradebook=unused")
            config.invocation_params = replace(config.invocation_params, args=args)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Workers are sent the code itself, so one on another machine needs none of the files."""
        super().pytest_configure_node(node)
        node.workerinput["lessons_class"] = json.dumps(self.handins, default=asdict)

    @pytest.hookimpl(optionalhook=True)
    def pytest_handlecrashitem(self, crashitem: str) -> None:
        file = crashitem.partition("::")[0]
        for handin in self.handins:
            if node_id(handin) == file:
                cause = "The grader's own process died while it ran this notebook."
                self.marks += [Mark(handin.file, *test, cause=cause) for test in tests_of(handin)]

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if hasattr(self.config, "workerinput"):
            return
        rows = rows_of(self.handins, self.marks)
        if sum(len(row.marks) for row in rows) < sum(len(tests_of(each)) for each in self.handins):
            self.outcome.append("Not every exercise was graded, so nothing was written.")
            return
        try:
            if self._gradebook:
                self._gradebook.parent.mkdir(parents=True, exist_ok=True)
                written = write_gradebook(rows, self._gradebook)
                if written != self._gradebook:
                    self.outcome.append(f"{self._gradebook} is locked. Is it open in Excel?")
                self.outcome.append(f"Gradebook: {written}")
            if self._reports:
                write_reports(rows, self._reports)
                self.outcome.append(f"Class page: {self._reports / 'index.html'}")
        except OSError as error:
            self.outcome.append(f"Could not save the results: {error}")
            session.exitstatus = pytest.ExitCode.INTERNAL_ERROR
        else:
            self.rows = rows

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        super().pytest_terminal_summary(terminalreporter)
        for line in self.outcome:
            terminalreporter.write_line(line)


def _stop_tidily_on_signals() -> None:
    """A closed terminal acts like Ctrl+C, and a second Ctrl+C cannot cut the tidying short."""
    numbers = [getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP")]
    heard = [n for n in numbers if n and signal.getsignal(n) != signal.SIG_IGN]

    def stop(_number: int, _frame: object) -> None:
        for number in heard:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in heard:
        signal.signal(number, stop)
