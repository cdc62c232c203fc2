"""The pytest hooks for a whole class, where every file is accounted for.

We do the collecting here, not pytest: it skips some folders, and would import students' tests.
"""

import json
from collections.abc import Generator
from dataclasses import asdict, replace
from typing import Any

import pytest

from lessons.grading.assignment import Assignment
from lessons.grading.intake.handins import HandIn
from lessons.grading.pytest_plugin.items import Scoring
from lessons.grading.results import ungraded
from lessons.grading.runner.scratch import graceful_shutdown
from lessons.language import UserError, _


class WholeClass(Scoring):
    def __init__(self, config: pytest.Config) -> None:
        super().__init__(config)
        self._outcome: list[str] = []
        self._tests_run: set[str] = set()
        if self.from_controller:
            self._handins = [
                HandIn.from_json(each) for each in json.loads(self.from_controller["class"])
            ]
            return
        # pytest would write its JUnit file even for half a class, and over any other file.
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
        self.config.args = []

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        report = yield
        for handin in self._handins if isinstance(collector, pytest.Session) else ():
            report.result.append(self.node(collector, handin, path=collector.path / handin.file))
        return report

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self, config: pytest.Config, specs: Any) -> None:
        """xdist will not send a remote worker a command line that names a local path."""
        if not all(spec.popen for spec in specs):
            args = ("--nbval", "--gradebook=unused")
            config.invocation_params = replace(config.invocation_params, args=args)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Workers are sent the code itself, so one on another machine needs none of the files."""
        super().pytest_configure_node(node)
        node.workerinput["class"] = json.dumps(self._handins, default=asdict)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        super().pytest_runtest_logreport(report)
        if report.when not in ("setup", "teardown"):  # xdist reports a dead worker's test too.
            self._tests_run.add(report.nodeid)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self.from_controller:
            return
        if len(self._tests_run) < sum(len(self.tests_of(each)) for each in self._handins):
            self._outcome = ["Not every exercise was graded, so nothing was written."]
            return
        died = _("The grader's own process died while it ran this notebook.")
        results = [self.results.get(h.file) or ungraded(h, died) for h in self._handins]
        try:
            if self.trouble:
                raise UserError(self.trouble)
            self._outcome = self._assignment.save(self._assignment.rows(results))
        except UserError as problem:
            self._outcome, session.exitstatus = [str(problem)], 2

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        super().pytest_terminal_summary(terminalreporter)
        for line in self._outcome:
            terminalreporter.write_line(line)
