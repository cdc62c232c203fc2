"""The code of the child processes: the server that forks workers, and a worker's run of a job."""

import gc
import os
import threading
import traceback
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from lessons import catalogue, folders
from lessons.checking.answers.answer import Answer
from lessons.checking.answers.versions import Answers
from lessons.checking.check import attempt_of
from lessons.checking.compare import answer_key, is_like_the_model, outcomes_of
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.result import Attempt
from lessons.checking.running.problem import Problem
from lessons.checking.running.source import text_of
from lessons_teacher.grading.runner import protocol
from lessons_teacher.grading.runner.handouts import as_the_student_had_it, tests_differently
from lessons_teacher.grading.runner.protocol import Job, Record
from lessons_teacher.grading.runner.sandbox import prepare_sandbox, sandbox


def serve(forks: bool) -> None:
    """Run the server: start a worker for each lesson name that the supervisor writes to stdin.

    The server itself never reads a hand-in, so every forked worker starts clean. Without `forks`,
    the server becomes the worker, and exits after one notebook.
    """
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):  # Nothing that a notebook reads or prints may touch the pipes.
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)

    def send(record: Record) -> None:
        replies.write(record.encode())
        replies.flush()

    def exit_with_supervisor() -> None:
        """Wait until the supervisor's pipe closes, and exit, so that no endless loop is left."""
        os.read(requests.fileno(), 1)
        os._exit(1)

    while line := requests.readline():
        if forks:
            _warm_up(line.decode().strip())
            if worker_pid := os.fork():
                os.waitpid(worker_pid, 0)
                send(protocol.Exited(server_too=False))
                continue
            os.setsid()  # A process group of its own lets the supervisor kill all that it starts.
        try:
            send(protocol.Started(os.getpid()))
            job = next(job for job in map(protocol.decode, requests) if isinstance(job, Job))
            threading.Thread(target=exit_with_supervisor, daemon=True).start()
            with sandbox(Path(job.folder)):
                Worker(job, send).run()
        except Exception:
            traceback.print_exc()  # If no step has begun yet, the supervisor shows this.
        finally:
            os._exit(0)


@cache
def _warm_up(lesson: str) -> None:
    """Load into the server what each worker would otherwise have to load for this lesson."""
    for exercise in catalogue.load(lesson).exercises if lesson in catalogue.NAMES else ():
        text_of(exercise.model)
        outcomes_of(exercise, answer_key(exercise).observations)  # A comparison may fill a cache.
        is_like_the_model(exercise, answer_key(exercise).observations)
    prepare_sandbox()
    for module in ("explain", "repair.search", "replay"):
        import_module(f"lessons.checking.feedback.{module}")
    gc.freeze()  # Or each child's first collection would copy all of this memory.


class Worker:
    """Tries one job's answers in this process, and reports each step and result through `send`."""

    def __init__(self, job: Job, send: Callable[[Record], None]) -> None:
        self._job, self._send = job, send
        self._with_hidden = _unpacked(job.lesson, job.hidden) if job.hidden else None
        self._lesson = (
            _unpacked(job.lesson, job.packed) if job.packed else catalogue.load(job.lesson)
        )
        self._handout: Lesson | None = None

    def run(self) -> None:
        """Send what the chosen version of each answer does, one answer at a time."""
        os.dup2(os.open(os.devnull, os.O_RDWR), 2)  # The supervisor wants only start-up errors.
        if not self._begin("the set-up cell") and self._job.packed:
            packed = folders.packed_in(self._job.cells).get(self._job.lesson, "")
            with suppress(Exception):  # The cell is damaged, or the student has deleted it.
                self._handout = _unpacked(self._job.lesson, packed)
        lesson = as_the_student_had_it(self._lesson, self._handout)
        self._begin("reading")
        answers = Answers(self._job.cells, lesson, before_running=self._begin_answer)
        for name in self._job.exercises:
            exercise = lesson.exercises[lesson.names.index(name)]
            self._send(protocol.Tried(name, self._try(exercise, answers)))

    def _try(self, exercise: Exercise, answers: Answers) -> Attempt:
        version = answers.chosen(exercise)
        if hidden := self._with_hidden and as_the_student_had_it(self._with_hidden, self._handout):
            exercise = hidden.exercises[hidden.names.index(exercise.name)]
            # Only the supervisor has the hidden results, and so can say what is like the model.
            attempt = answers.with_other_cases(version, exercise).attempt
            return replace(attempt, is_like_the_model=False)
        if self._begin(f"explaining {exercise.name}"):
            return attempt_of(version.answer, answers, with_evidence=False)
        attempt = attempt_of(version.answer, answers, with_evidence=True)
        differs = bool(self._handout and tests_differently(self._handout, version.answer))
        if attempt.is_like_the_model:  # The supervisor has those observations already.
            attempt = replace(attempt, observations=[])
        return replace(attempt, handout_differs=differs)

    def _begin_answer(self, answer: Answer) -> Problem | None:
        cases = len(answer.exercise.cases)  # It tells a run on hidden cases from the usual one.
        text = repr([sorted(answer.program.fingerprint), answer.replaced_helpers, cases])
        return self._begin(f"{answer.exercise.name} {zlib.crc32(text.encode(errors='replace'))}")

    def _begin(self, step: str) -> Problem | None:
        """Announce a step. If it has hung or killed an earlier worker, return that Problem."""
        self._send(protocol.NextStep(step))
        return Problem(self._job.fatal[step]) if step in self._job.fatal else None


def _unpacked(name: str, packed: str) -> Lesson:
    return folders.load_folder(folders.written_out(name, packed))
