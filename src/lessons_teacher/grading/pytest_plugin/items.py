"""Presents a hand-in to pytest as a file with a test for each exercise, and shows its score."""

import re
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest
from xdist.scheduler import LoadFileScheduling

from lessons import folders
from lessons.checking.result import Status
from lessons.language import UserError, as_message
from lessons_teacher.grading.assignment import select_exercises
from lessons_teacher.grading.grade import grade_one
from lessons_teacher.grading.intake.handins import HandIn
from lessons_teacher.grading.own_lessons import known_lessons
from lessons_teacher.grading.reports.gradebook import failure_message
from lessons_teacher.grading.results import Grade, ungraded
from lessons_teacher.grading.runner.scratch import scratch_folder
from lessons_teacher.grading.runner.supervisor import Runner


class GradingPlugin:
    """The base of both plugins: it loads the lessons, and collects the grades from test reports.

    Under xdist, the controller and each worker have one. Only the controller's keeps the grades.
    """

    def __init__(self, config: pytest.Config) -> None:
        # What xdist sent to this worker. It is empty in the controller, and without xdist.
        self.from_controller: dict[str, Any] = getattr(config, "workerinput", {})
        lesson_folders = config.option.lesson
        if "own_lessons" in self.from_controller:
            packed = self.from_controller["own_lessons"]
            lesson_folders = [str(folders.written_out(*each)) for each in packed]
        try:
            self.known = known_lessons(lesson_folders, config.invocation_params.dir)
            self.lessons = select_exercises(self.known, config.option.only)
        except UserError as problem:
            raise pytest.UsageError(str(problem)) from problem
        self.config = config
        self.grades: dict[str, list[Grade]] = {}  # By the hand-in's file.
        self.fatal_error = ""  # Why the whole run cannot be trusted.
        self.cleanup = ExitStack()
        config.add_cleanup(self.cleanup.close)

    @cached_property
    def runner(self) -> Runner:
        return self.cleanup.enter_context(Runner(self.from_controller.get("lessons_scratch")))

    def tests_of(self, handin: HandIn) -> list[tuple[int, str]]:
        """List a hand-in's tests, each as the index of its lesson and the name of its exercise.

        A file that cannot be graded has one test, `notebook`, which fails.
        """
        lessons = [self.lessons[name] for name in handin.lessons if name in self.lessons]
        tests = [(n, each.name) for n, lesson in enumerate(lessons) for each in lesson.exercises]
        return tests or [(0, "notebook")]

    def make_collector(
        self, parent: pytest.Collector, handin: HandIn, path: Path, listed_as: str = ""
    ) -> "HandInFile":
        """Return the pytest node that holds a hand-in's tests."""
        # pytest and xdist split an id at these characters, so they are escaped.
        nodeid = re.sub(r"[:\[]", lambda match: f"%{ord(match[0]):02X}", handin.file)
        return HandInFile.from_parent(
            parent, nodeid=nodeid, path=path, handin=handin, plugin=self, listed_as=listed_as
        )

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        """Attach a hand-in's grades to its first test's report, to reach the controller."""
        report = yield
        if isinstance(item, ExerciseTest) and report.when == "call":
            report.lessons = item.parent.unreported
            item.parent.unreported = {}
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Keep a report's fatal error and, except in an xdist worker, its grades."""
        attached = getattr(report, "lessons", {})
        self.fatal_error = attached.get("fatal_error", self.fatal_error)
        if "grades" in attached and not self.from_controller:
            self.grades[attached["file"]] = list(map(Grade.from_json, attached["grades"]))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.grades:
            terminalreporter.section("scores")
        for file, grades in sorted(self.grades.items()):
            for grade in grades:
                score = f"Score: {grade.score}/{grade.out_of} {grade.lesson}"
                outcome = f"No score: {grade.cause}" if grade.cause else score
                terminalreporter.write_line(f"{outcome}  {file}")

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: Any) -> Any:
        """Send all of a notebook's tests to one worker, because they share a process.

        This replaces only xdist's default, `--dist load`.
        """
        return LoadFileScheduling(config, log) if config.getoption("dist") == "load" else None

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Give a local worker a scratch folder, and a remote one the teacher's own lessons."""
        if node.gateway.spec.popen:  # We remove the folder, so even a killed worker leaves nothing.
            node.workerinput["lessons_scratch"] = self.cleanup.enter_context(scratch_folder())
        else:
            own = [self.config.invocation_params.dir / f for f in self.config.option.lesson or ()]
            packed = []
            for folder in map(Path.resolve, own):
                files = folders.all_in(folder, folders.load_folder(folder))
                packed.append((folder.name, folders.pack(files)))
            node.workerinput["own_lessons"] = packed


class HandInFile(pytest.File):
    """The collector of one hand-in's tests. It grades the hand-in once, for all of them."""

    def __init__(self, handin: HandIn, plugin: GradingPlugin, listed_as: str, **node: Any) -> None:
        super().__init__(**node)
        self.handin, self.listed_as, self._plugin = handin, listed_as, plugin
        self.unreported: dict[str, Any] = {}  # What the next test's report is to carry.

    def collect(self) -> Iterator["ExerciseTest"]:
        for index, name in self._plugin.tests_of(self.handin):
            yield ExerciseTest.from_parent(self, name=name, lesson_index=index)

    @cached_property
    def grades(self) -> list[Grade]:
        """The hand-in's grade in each of its lessons. The first use runs the notebook.

        It also puts the grades in `unreported`. If no notebook can be run, as on a full disk, they
        have no score, and the error is reported as fatal.
        """
        try:
            grades = grade_one(self.handin, self._plugin.lessons, self._plugin.runner)
        except (UserError, OSError) as problem:
            grades = ungraded(self.handin, as_message(str(problem)))
            self.unreported = {"fatal_error": str(problem)}
        self.unreported |= {"file": self.handin.file, "grades": list(map(asdict, grades))}
        return grades


class ExerciseTest(pytest.Item):
    """A test that passes if one exercise of one hand-in is right.

    It is skipped for a written answer that awaits marking, and for an untouched handout that
    `[tool.lessons]` lists.
    """

    parent: HandInFile

    def __init__(self, lesson_index: int, **node: Any) -> None:
        super().__init__(**node)
        self._lesson_index = lesson_index

    def runtest(self) -> None:
        grade = self.parent.grades[self._lesson_index]
        statuses = {mark.status for mark in grade.marks.values()}
        if self.parent.listed_as == "handouts" and statuses == {Status.NOT_STARTED}:
            pytest.skip("an untouched handout")
        if self.name in grade.unmarked:
            pytest.skip("for the teacher to mark")
        if text := failure_message(grade, self.name):
            pytest.fail(text, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.parent.handin.file}: {self.name}"
