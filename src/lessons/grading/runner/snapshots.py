"""Tries the notebook's answers as they stand at one moment. It judges nothing."""

from collections.abc import Callable
from dataclasses import replace

from lessons import catalogue, folders, language
from lessons.checking.attempt import Attempt
from lessons.checking.examining import Examination, examine
from lessons.checking.running.problem import Problem
from lessons.checking.running.source import is_started
from lessons.grading.runner.protocol import Job, Record, Snapshot, Stage, Tried
from lessons.jupyter.session import session


class Snapshots:
    def __init__(self, job: Job, tell: Callable[[Record], None]) -> None:
        self._skip, self._is_hidden, self._tell = job.skip, job.is_hidden, tell
        own = job.packed and folders.load_folder(folders.written_out(job.lesson, job.packed))
        self._lesson = own or catalogue.load(job.lesson)
        self._exercises = [each for each in self._lesson.exercises if each.name in job.exercises]
        self._last_step: Stage | None = None
        self._told: dict[str, Examination] = {}
        self._written: set[str] = set()

    def follow(self) -> None:
        """Remember each answer that has been written, in case a stub overwrites it."""
        for exercise in self._lesson.exercises:
            answer = session.variables.get(exercise.name)
            if exercise.name not in self._written and callable(answer) and is_started(answer):
                self._written.add(exercise.name)

    def take(self, during: Stage, could_differ: bool) -> bool:
        """Once in a statement, even if that is a loop."""
        if during == self._last_step:
            return False
        self._last_step = during
        for exercise in self._exercises:
            name, examination = exercise.name, examine(self._lesson, exercise)
            if self._told.get(name) is examination:
                continue
            self._told[name] = examination
            self._tell(step := Stage(f"{name} in {during.id}", "answer"))
            if mishap := self._skip.get(step.id):
                problem = Problem(mishap.replace("time", "slow"))
                examination.tried = Attempt(defined=True, started=True, problem=problem), []
            overwritten = name in self._written and not examination.is_started
            attempt = examination.tried[0] if self._is_hidden else examination.attempt
            self._tell(Tried(name, replace(attempt, overwritten=overwritten)))
        self._tell(Snapshot(during.cell, language.current(), bool(self._written), could_differ))
        return True
