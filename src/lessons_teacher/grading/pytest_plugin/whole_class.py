"""Grades a whole class under pytest, and writes the same results as `lessons grade`.

pytest's own collecting is not used: it skips some folders, and would import students' tests.
"""

import json
from collections.abc import Generator
from dataclasses import asdict, replace
from typing import Any

import pytest

from lessons.language import UserError, _
from lessons_teacher.grading.assignment import Assignment
from lessons_teacher.grading.intake.handins import HandIn
from lessons_teacher.grading.pytest_plugin.items import GradingPlugin
from lessons_teacher.grading.results import ungraded
from lessons_teacher.grading.runner.scratch import graceful_shutdown


class WholeClassPlugin(GradingPlugin):
    """Makes tests of every hand-in of a class, and saves the results if all of them ran."""

    def __init__(self, config: pytest.Config) -> None:
        super().__init__(config)
        self._remarks: list[str] = []  # For the end of the terminal's summary.
        self._tests_run: set[str] = set()
        if self.from_controller:
            self._handins = list(map(HandIn.from_json, json.loads(self.from_controller["class"])))
            return
        # We take --junitxml over: pytest would write it for half a class, and over any file.
        options = config.option
        options.junitxml, options.xmlpath = getattr(options, "xmlpath", None), None
        try:
            self._assignment = Assignment(
                config.args, options, config.invocation_params.dir, self.known
            )
        except UserError as problem:
            raise pytest.UsageError(str(problem)) from problem
        self._handins = self._assignment.handins

    def pytest_sessionstart(self) -> None:
        for writes_a_cache in ("lfplugin", "nfplugin"):  # It could land among the hand-ins.
            self.config.pluginmanager.set_blocked(writes_a_cache)
        self.cleanup.enter_context(graceful_shutdown())

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        """Leave pytest no paths to collect by itself."""
        self.config.args = []

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        """Add a collector for each hand-in to the session."""
        report = yield
        if isinstance(collector, pytest.Session):
            for handin in self._handins:
                path = collector.path / handin.file
                report.result.append(self.make_collector(collector, handin, path))
        return report

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self, config: pytest.Config, specs: Any) -> None:
        """Give remote workers a command line with no local path in it, as xdist requires."""
        if not all(spec.popen for spec in specs):
            args = ("--nbval", "--gradebook=unused")
            config.invocation_params = replace(config.invocation_params, args=args)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Send a worker the hand-ins' code, so that one on another machine needs no files."""
        super().pytest_configure_node(node)
        node.workerinput["class"] = json.dumps(self._handins, default=asdict)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        super().pytest_runtest_logreport(report)
        if report.when not in ("setup", "teardown"):  # xdist reports a dead worker's test too.
            self._tests_run.add(report.nodeid)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """Save the class's results, unless some test did not run or the grader itself failed.

        A hand-in whose xdist worker died is saved with no score. If the grader or the saving
        failed, the exit status becomes 2.
        """
        if self.from_controller:
            return
        if len(self._tests_run) < sum(len(self.tests_of(each)) for each in self._handins):
            self._remarks = ["Not every exercise was graded, so nothing was written."]
            return
        died = _("The grader's own process died while it ran this notebook.")
        grades = [self.grades.get(h.file) or ungraded(h, died) for h in self._handins]
        try:
            if self.fatal_error:
                raise UserError(self.fatal_error)
            self._remarks = self._assignment.save(self._assignment.rows(grades))
        except UserError as problem:
            self._remarks, session.exitstatus = [str(problem)], 2

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        super().pytest_terminal_summary(terminalreporter)
        for line in self._remarks:
            terminalreporter.write_line(line)
