"""Runs a notebook's answers as they stand at one moment, and sends the attempts to be judged."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from lessons import catalogue, folders, language
from lessons.checking.answer import Answer, find_answer, is_begun
from lessons.checking.check import gather_evidence
from lessons.checking.compare import answer_key, outcomes_of
from lessons.checking.exercise import Lesson
from lessons.checking.result import Attempt
from lessons.checking.running.namespace import Namespace
from lessons.checking.running.problem import Problem
from lessons.checking.running.source import is_started
from lessons.grading.runner.protocol import Job, Record, Snapshot, Stage, Tried
from lessons.jupyter.session import session


class Snapshots:
    """Runs a notebook's answers at each `progress()` and at the end, and sends what they did.

    It works inside that notebook's own process.
    """

    def __init__(self, job: Job, send: Callable[[Record], None]) -> None:
        self._job, self._send = job, send
        if job.packed:
            self._lesson = folders.load_folder(folders.written_out(job.lesson, job.packed))
        else:
            self._lesson = catalogue.load(job.lesson)
        self._last_stage: Stage | None = None
        self._sent: dict[str, Answer] = {}
        self._fatal: dict[str, Problem] = {}  # Answers that have killed an earlier process.
        self._ever_written: set[str] = set()

    def follow(self) -> None:
        """Note which answers have been written by now, in case a stub overwrites one later."""
        for exercise in self._lesson.exercises:
            if exercise.name not in self._ever_written and is_begun(exercise, session.variables):
                self._ever_written.add(exercise.name)

    def take(self, during: Stage, could_differ: bool) -> bool:
        """Run each answer that has changed and send its attempt, then send a `Snapshot` record.

        Returns True, even if no answer has changed. A second call during the same statement, as in
        a loop, does nothing and returns False.
        """
        if during == self._last_stage:
            return False
        self._last_stage = during
        lesson = _with_handouts_models(self._lesson, catalogue.unpacked.get(self._lesson.name))
        namespace = _as_python_has_it(session.namespace(), lesson)
        for exercise in lesson.exercises:
            if exercise.name in self._job.exercises:
                self._try(find_answer(exercise, namespace, lesson), during)
            if exercise.name in self._fatal and lesson.is_open:  # Its model will stand in for it.
                fatal = {exercise.name: self._fatal[exercise.name]}
                namespace = replace(namespace, broken={**namespace.broken, **fatal})
        begun = bool(self._ever_written)
        self._send(Snapshot(during.cell, language.current(), begun, could_differ))
        return True

    def _try(self, answer: Answer, during: Stage) -> None:
        name = answer.exercise.name
        if name in self._sent and self._sent[name].is_same_as(answer):
            return
        self._sent[name] = answer
        self._fatal.pop(name, None)
        stage = Stage(f"{name} in {during.id}", "answer")
        self._send(stage)
        if failure := self._job.skip.get(stage.id):
            self._fatal[name] = Problem("slow" if failure == "time" else "crash")
            attempt = Attempt(obstacle="problem", problem=self._fatal[name])
        elif self._job.is_hidden:  # Only the supervisor knows which of those cases fail.
            attempt = answer.attempt
        else:
            attempt = replace(gather_evidence(answer), handout_differs=_handout_differs(answer))
        overwritten = name in self._ever_written and not answer.is_started
        self._send(Tried(name, replace(attempt, overwritten=overwritten)))


def _as_python_has_it(namespace: Namespace, lesson: Lesson) -> Namespace:
    """Return a copy of the namespace that forgets a failed cell if an older answer still exists.

    That older answer is then graded. Failures of names that are not exercises are forgotten too.
    """
    broken = {
        name: problem
        for name, problem in namespace.broken.items()
        if name in lesson.names and not is_started(namespace.variables.get(name))
    }
    return replace(namespace, broken=broken)


@cache
def _with_handouts_models(lesson: Lesson, handout: Lesson | None) -> Lesson:
    """Return a teacher's lesson with the model answers from the student's handout, if it has any.

    The grader sends no models to a student's process. But in the student's own Jupyter, those in
    the handout stood in for wrong helpers, and the grade must agree with what they saw.
    """
    if lesson.is_open or not handout or not handout.is_open:
        return lesson
    models = {each.name: each.model for each in handout.exercises if each.kind == "code"}
    exercises = [replace(e, model=models.get(e.name, e.model)) for e in lesson.exercises]
    return replace(lesson, exercises=exercises, is_open=True)


def _handout_differs(answer: Answer) -> bool:
    """Whether the student's handout tests this exercise otherwise than the lesson now does.

    It does if it lacks the exercise, has other cases or results, or passes an answer that now
    fails. Only code exercises in a handout that carries its own lesson are compared.
    """
    handout, now = catalogue.unpacked.get(answer.lesson.name), answer.exercise
    if not handout or now.kind != "code":
        return False
    then = next((each for each in handout.exercises if each.name == now.name), None)
    if not then or then.cases != now.cases:
        return True
    if any(outcome.fault for outcome in outcomes_of(now, answer_key(then).observations)):
        return True
    # The results are the same, but the way of comparing them may have become stricter.
    has_results = not any(seen.problem for seen in answer.attempt.observations)
    return has_results and not answer.passes and find_answer(then, answer.namespace, handout).passes
