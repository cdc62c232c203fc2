"""Tries the notebook's answers as they stand at one moment. It judges nothing."""

from collections.abc import Callable
from dataclasses import replace

from lessons import catalogue
from lessons.checking.running.attempt import Attempt, try_answer
from lessons.checking.running.fingerprint import fingerprint
from lessons.checking.running.observing import Problem
from lessons.checking.running.source import is_started
from lessons.grading.runner.records import Job, Record, Snapshot, Step, Tried
from lessons.session import session


class Snapshots:
    def __init__(self, job: Job, tell: Callable[[Record], None]) -> None:
        self._skip, self._tell = job.skip, tell
        self._lesson = catalogue.load(job.lesson)
        self._exercises = [each for each in self._lesson.exercises if each.name in job.exercises]
        self._last_step: Step | None = None
        self._tried: dict[object, object] = {}  # Each exercise's fingerprint at the time.
        self._written: set[str] = set()

    def follow(self) -> None:
        """Remember each answer that has been written, in case a stub overwrites it."""
        for exercise in self._lesson.exercises:
            answer = session.variables.get(exercise.name)
            if exercise.name not in self._written and callable(answer) and is_started(answer):
                self._written.add(exercise.name)

    def take(self, during: Step, could_differ: bool) -> bool:
        """Once in a statement, even if that is a loop."""
        if during == self._last_step:
            return False
        self._last_step = during
        for exercise in self._exercises:
            name, now = exercise.name, fingerprint(exercise.name, session.variables)
            if self._tried.get(exercise) == now:
                continue
            self._tell(step := Step(f"{name} in {during.id}", "answer"))
            if mishap := self._skip.get(step.id):
                attempt = Attempt(True, True, problem=Problem(mishap.replace("time", "slow")))
            else:
                attempt = try_answer(exercise, session.variables)
            if attempt.started and attempt.is_function:
                self._tried[exercise] = now
            else:
                self._tried.pop(exercise, None)
                error = session.unreadable.get(name)
                problem = Problem.from_syntax_error(error) if error else None
                attempt = replace(attempt, problem=problem, overwritten=name in self._written)
            self._tell(Tried(name, attempt))
        self._tell(Snapshot(during.cell, session.language, bool(self._written), could_differ))
        return True
