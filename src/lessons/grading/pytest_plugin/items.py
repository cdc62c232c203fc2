"""A hand-in as pytest sees it: a file with a test for each exercise, and a score at the end."""

import re
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from lessons import folders
from lessons.checking.result import Status
from lessons.grading.assignment import assigned
from lessons.grading.grade import grade_one
from lessons.grading.intake.handins import HandIn
from lessons.grading.own_lessons import known_lessons
from lessons.grading.reports.gradebook import failure
from lessons.grading.results import Grade, ungraded
from lessons.grading.runner.scratch import scratch_folder
from lessons.grading.runner.supervisor import Runner
from lessons.language import Message, UserError


class Scoring:
    """The hooks that carry each result from the worker that made it to whoever keeps score."""

    def __init__(self, config: pytest.Config) -> None:
        self.from_controller: dict[str, Any] = getattr(config, "workerinput", {})
        own = config.option.lesson
        if "own_lessons" in self.from_controller:
            own = [str(folders.written_out(*each)) for each in self.from_controller["own_lessons"]]
        try:
            self.known = known_lessons(own, config.invocation_params.dir)
            self.config, self.lessons = config, assigned(self.known, config.option.only)
        except UserError as problem:
            raise pytest.UsageError(str(problem)) from problem
        self.results: dict[str, list[Grade]] = {}
        self.trouble = ""  # Why the whole run cannot be trusted.
        self.cleanup = ExitStack()
        config.add_cleanup(self.cleanup.close)

    @cached_property
    def runner(self) -> Runner:
        return self.cleanup.enter_context(Runner(self.from_controller.get("lessons_scratch")))

    def tests_of(self, handin: HandIn) -> list[tuple[int, str]]:
        """Each with the place of its lesson. What cannot be graded has one test, which fails."""
        lessons = [self.lessons[name] for name in handin.lessons if name in self.lessons]
        tests = [(n, each.name) for n, lesson in enumerate(lessons) for each in lesson.exercises]
        return tests or [(0, "notebook")]

    def node(self, parent: pytest.Collector, handin: HandIn, **node: Any) -> "HandInFile":
        # Without the characters at which pytest and xdist split an id.
        nodeid = re.sub(r"[:\[]", lambda match: f"%{ord(match[0]):02X}", handin.file)
        return HandInFile.from_parent(parent, nodeid=nodeid, handin=handin, scoring=self, **node)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        if isinstance(item, ExerciseTest) and report.when == "call":
            report.lessons, item.parent.news = item.parent.news, {}
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        news = getattr(report, "lessons", {})
        self.trouble = news.get("trouble", self.trouble)
        if "grades" in news and not self.from_controller:
            self.results[news["file"]] = list(map(Grade.from_json, news["grades"]))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.results:
            terminalreporter.section("scores")
        for file, result in sorted(self.results.items()):
            for grade in result:
                score = f"Score: {grade.score}/{grade.out_of} {grade.lesson}"
                outcome = f"No score: {grade.cause}" if grade.cause else score
                terminalreporter.write_line(f"{outcome}  {file}")

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: Any) -> Any:
        """A notebook's cells and exercises share a process, so they must share a worker."""
        from xdist.scheduler import LoadFileScheduling

        return LoadFileScheduling(config, log) if config.getoption("dist") == "load" else None

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Local workers keep their scratch inside ours, so even a killed one leaves nothing."""
        if node.gateway.spec.popen:
            node.workerinput["lessons_scratch"] = str(self.cleanup.enter_context(scratch_folder()))
        else:  # One on another machine has none of the teacher's folders.
            own = [self.config.invocation_params.dir / f for f in self.config.option.lesson or ()]
            packed = [(each.resolve().name, folders.pack(folders.code_in(each))) for each in own]
            node.workerinput["own_lessons"] = packed


class HandInFile(pytest.File):
    def __init__(self, handin: HandIn, scoring: Scoring, role: str = "", **node: Any) -> None:
        super().__init__(**node)
        self.handin, self.role, self._scoring = handin, role, scoring
        self.news: dict[str, Any] = {}  # It rides on the next report.

    def collect(self) -> Iterator["ExerciseTest"]:
        for place, name in self._scoring.tests_of(self.handin):
            yield ExerciseTest.from_parent(self, name=name, place=place)

    @cached_property
    def result(self) -> list[Grade]:
        try:
            result = grade_one(self.handin, self._scoring.lessons, self._scoring.runner)
        except (UserError, OSError) as problem:
            result = ungraded(self.handin, Message("{why}", {"why": problem}))
            self.news = {"trouble": str(problem)}
        self.news |= {"file": self.handin.file, "grades": list(map(asdict, result))}
        return result


class ExerciseTest(pytest.Item):
    parent: HandInFile

    def __init__(self, place: int, **node: Any) -> None:
        super().__init__(**node)
        self._place = place

    def runtest(self) -> None:
        grade = self.parent.result[self._place]
        statuses = {mark.status for mark in grade.marks.values()}
        if self.parent.role == "handouts" and statuses == {Status.NOT_STARTED}:
            pytest.skip("an untouched handout")
        if text := failure(grade, self.name):
            pytest.fail(text, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.parent.handin.file}: {self.name}"
