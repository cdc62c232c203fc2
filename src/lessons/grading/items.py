"""A hand-in as pytest sees it: a file with one test for each exercise."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from lessons.checking.verdict import Status
from lessons.grading.examining import Examination, examine
from lessons.grading.handins import HandIn
from lessons.grading.marks import Mark, mark_for, tests_of

SCRATCH_ROOT = pytest.StashKey[str | None]()


class HandInFile(pytest.File):
    def __init__(self, *, handin: HandIn, is_handout: bool = False, **node: Any) -> None:
        super().__init__(**node)
        self.handin, self.is_handout = handin, is_handout

    def collect(self) -> Iterator["ExerciseTest"]:
        for lesson, exercise in tests_of(self.handin):
            yield ExerciseTest.from_parent(self, name=exercise, lesson=lesson)

    @cached_property
    def examination(self) -> Examination:
        try:
            return examine(self.handin, self.config.stash.get(SCRATCH_ROOT, None))
        except Exception as error:  # One notebook never spoils another, even by a fault of ours.
            return Examination(cause=f"The grader failed on this notebook: {error!r}")

    def teardown(self) -> None:
        vars(self).pop("examination", None)  # Memory stays flat, however large the class.


class ExerciseTest(pytest.Item):
    parent: HandInFile

    def __init__(self, *, lesson: str, **node: Any) -> None:
        super().__init__(**node)
        self.lesson = lesson

    def runtest(self) -> None:
        result = self.parent.examination
        if result.cause:
            pytest.fail(result.cause, pytrace=False)
        statuses = {verdict.status for verdict in result.verdicts.values()}
        if self.parent.is_handout and statuses == {Status.NOT_STARTED}:
            pytest.skip("an untouched handout")
        verdict = result.verdicts[self.name]
        if verdict.status is not Status.PASS:
            pytest.fail("\n".join(map(str, [verdict, *result.notes])), pytrace=False)

    def mark(self) -> Mark:
        file, with_html = self.parent.handin.file, bool(self.config.option.reports)
        return mark_for(file, self.lesson, self.name, self.parent.examination, with_html)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.parent.handin.file}: {self.name}"
