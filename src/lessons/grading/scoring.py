"""The pytest hooks that grade lesson notebooks wherever pytest finds them, and print the scores."""

from collections import defaultdict
from collections.abc import Generator
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pytest

from lessons.checking.verdict import Status
from lessons.grading.collecting import collectors_for
from lessons.grading.items import SCRATCH_ROOT, ExerciseTest
from lessons.grading.marks import Mark
from lessons.grading.scratch import scratch_folder


class Scoring:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.marks: list[Mark] = []
        self._cleanup = ExitStack()
        self._bracketed: list[Path] = []
        config.add_cleanup(self._cleanup.close)
        if hasattr(config, "workerinput"):
            config.stash[SCRATCH_ROOT] = config.workerinput.get("lessons_scratch")

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, Any, Any]:
        return collectors_for(file_path, parent, (yield))

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        """pytest refuses a path like `lesson[1].ipynb`, so we take such files off its hands."""
        here = self.config.invocation_params.dir
        files = [
            arg for arg in self.config.args if "[" in arg.split("::")[0] and (here / arg).is_file()
        ]
        self._bracketed = [here / file for file in files]
        self.config.args = [arg for arg in self.config.args if arg not in files]

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        report = yield
        if isinstance(collector, pytest.Session):
            report.result += self.own_nodes(collector)
        return report

    def own_nodes(self, session: pytest.Session) -> list[pytest.Collector]:
        collect = session.ihook.pytest_collect_file
        return [
            node for path in self._bracketed for node in collect(file_path=path, parent=session)
        ]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        if isinstance(item, ExerciseTest) and report.when == "call":
            report.lessons_mark = asdict(item.mark())
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "lessons_mark") and not hasattr(self.config, "workerinput"):
            self.marks.append(Mark(**report.lessons_mark))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        by_notebook: defaultdict[tuple[str, str], list[Mark]] = defaultdict(list)
        for mark in self.marks:
            by_notebook[mark.file, mark.lesson].append(mark)
        if by_notebook:
            terminalreporter.section("scores")
        for (file, lesson), marks in sorted(by_notebook.items()):
            score = f"{sum(mark.status == Status.PASS for mark in marks)}/{len(marks)}"
            outcome = (
                f"No score: {marks[0].cause}" if marks[0].cause else f"Score: {score} {lesson}"
            )
            terminalreporter.write_line(harmless(f"{outcome}  {file}"))

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: Any) -> Any:
        """A notebook's cells and exercises share a kernel, so they must share a worker."""
        from xdist.scheduler import LoadFileScheduling

        return LoadFileScheduling(config, log) if config.getoption("dist") == "load" else None

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Local workers keep their scratch inside ours, so even a killed one leaves nothing."""
        if node.gateway.spec.popen:
            node.workerinput["lessons_scratch"] = str(self._cleanup.enter_context(scratch_folder()))


def harmless(text: str) -> str:
    """A file's name cannot send escape codes to the teacher's terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
