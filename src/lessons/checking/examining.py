"""Examines an answer as it now stands in the notebook: for a card, a game or the grader."""

import ast
import inspect
import linecache
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from lessons.checking.attempt import Attempt, try_answer
from lessons.checking.exercise import Exercise, Lesson, Outcome
from lessons.checking.judge import judge
from lessons.checking.result import Explaining, Result, Status
from lessons.checking.running.namespace import World
from lessons.checking.running.problem import Problem
from lessons.checking.running.source import is_started, source_of, task
from lessons.jupyter.session import session


class Code:
    """Some of the notebook's functions with all that they use, as they are at this moment."""

    def __init__(self, names: Iterable[str], *unnamed: object) -> None:
        names = list(names)
        self.world = World(*map(session.variables.get, names), *unnamed)
        used = [*names, *sorted(self.world.names - {*names})]
        self.red = {name: cell for name in used if (cell := session.red_cell_of(name))}
        self.orphans = list(filter(session.is_orphan, used))

    def __eq__(self, other: object) -> bool:
        mine = (self.world.version, self.red)
        return isinstance(other, Code) and mine == (other.world.version, other.red)


def examine(lesson: Lesson, exercise: Exercise, answer: object = None) -> "Examination":
    """The last one is kept for as long as it must come out the same."""
    fresh = Examination(lesson, exercise, answer)
    last: Examination | None = session.kept.get(exercise)
    if last and last.code == fresh.code and fresh.is_started:
        is_same_moment = session.shell and last.moment == session.moment
        if fresh.code.world.is_certain or is_same_moment:
            return last
    session.kept[exercise] = fresh
    return fresh


class Examination:
    def __init__(self, lesson: Lesson, exercise: Exercise, answer: object = None) -> None:
        self.lesson, self.exercise, self.moment = lesson, exercise, session.moment
        bound = session.variables.get(exercise.name)
        self._answer = bound if answer is None else answer
        self.code = Code([exercise.name]) if self._answer is bound else Code([], answer)
        self.is_started = callable(self._answer) and is_started(self._answer)

    @cached_property
    def tried(self) -> tuple[Attempt, list[set[str]]]:
        name, variables = self.exercise.name, session.variables | {self.exercise.name: self._answer}
        # The grader keeps to what Jupyter would run, which is the older version.
        if self.code.red and not (session.take_snapshot and self.is_started):
            red, cell = next(iter(self.code.red.items()))
            assert cell.error
            problem, culprit = Problem.of(cell.error, cell.source), "" if red == name else red
            return Attempt(defined=True, problem=problem, culprit=culprit), []
        if name in self.code.orphans:  # It may have been renamed by a slip of the hand.
            without, _called = try_answer(self.exercise, variables | {name: None})
            if without.lookalike or self._taken_for():
                return without, []
        return try_answer(self.exercise, variables)

    @cached_property
    def failure(self) -> tuple[int, Outcome] | None:
        outcomes = enumerate(self.exercise.outcomes(self.tried[0].observations))
        return next(((n, each) for n, each in outcomes if not self.exercise.is_right(each)), None)

    @property
    def passes(self) -> bool:
        seen = self.tried[0].observations
        return bool(seen) and not self.failure and not seen[-1].borrowed

    @cached_property
    def attempt(self) -> Attempt:
        """With all that helps to explain a failure, which takes longer."""
        attempt, called = self.tried
        if not attempt.started:
            twice = self._taken_for()
            source = source_of(session.variables.get(attempt.lookalike or twice))
            return replace(attempt, twice=twice, sources=[source] if source else [])
        if not self.failure:
            return attempt
        index, failure = self.failure
        problem, observations = failure.seen.problem, list(attempt.observations)
        if helper := failing_helper(self.lesson, self.exercise, called[index : index + 1], problem):
            return replace(attempt, through=helper.exercise.name, culprit=helper.at_fault)
        if problem:
            problem, through = in_their_own_code(self.lesson, self.exercise, problem)
            observations[index] = replace(failure.seen, problem=problem)
            attempt = replace(attempt, observations=observations, through=through)
        if not attempt.sources or (problem and problem.kind in ("slow", "crash")):
            return attempt
        from lessons.checking.feedback.repair.search import repairs_for
        from lessons.checking.feedback.replay import replay_of

        attempt = replace(attempt, twice=self._meant_as(self._answer))
        with Explaining():
            replay = replay_of(self.exercise, self._answer, attempt, index)
            attempt = replace(attempt, replay=replay)
        with Explaining():
            repairs = repairs_for(self.exercise, self._answer, attempt, index)
            attempt = replace(attempt, repairs=repairs)
        return attempt

    @cached_property
    def verdict(self) -> Result:
        return judge(self.exercise, self.attempt)

    @property
    def brief(self) -> Result:
        """The status alone, with no search for its cause."""
        if not self.failure or self.tried[0].observations[-1].borrowed:
            return judge(self.exercise, self.tried[0])
        status = Status.ERROR if self.failure[1].seen.problem else Status.WRONG
        return Result(self.exercise.name, status, [])

    @property
    def at_fault(self) -> str:
        """This function, or the one under it that its failure is proved to come from."""
        attempt = self.attempt
        proved = [place.function for repair in attempt.repairs[:1] for place in repair.places]
        problem = self.failure and self.failure[1].seen.problem
        if problem and problem.kind == "NameError" and problem.place:
            proved.append(problem.place.function)
        return attempt.culprit or next(filter(None, proved), self.exercise.name)

    def _taken_for(self) -> str:
        """Another exercise whose `def` stands where this one's should."""
        others = [each.name for each in self.lesson.exercises if each is not self.exercise]
        for name in others:
            if self._meant_as(session.variables.get(name)) == self.exercise.name:
                return name
        twice = (n for n in others if sum(n in run.defined for run in session.cells.values()) > 1)
        return next(twice, "") if self._answer is None else ""

    def _meant_as(self, function: object) -> str:
        """The other exercise whose docstring this function has, or whose cell it is in."""
        if not inspect.isfunction(function):
            return ""
        cell = "".join(linecache.getlines(function.__code__.co_filename))
        checked = re.findall(r"\bcheck\(\W*(\w+)", cell)
        for other in self.lesson.exercises:
            in_its_cell = other.name in checked and function.__name__ not in checked
            has_its_task = function.__doc__ == str(task(other.model))
            if other.name != function.__name__ and (in_its_cell or has_its_task):
                return other.name
        return ""


def failing_helper(
    lesson: Lesson, exercise: Exercise, called: Iterable[set[str]], problem: Problem | None
) -> Examination | None:
    """The one rule of blame: a function that passes its own check is never the culprit."""
    used = set().union(*called)
    if problem and problem.place:  # A call that fails at once never gets inside.
        used |= set(re.findall(r"(\w+) *\(", problem.place.line))
    helpers = (examine(lesson, each) for each in _before(exercise, lesson) if each.name in used)
    return next((helper for helper in helpers if not helper.passes), None)


def in_their_own_code(lesson: Lesson, exercise: Exercise, problem: Problem) -> tuple[Problem, str]:
    """Moved out of a helper that passes its check, whose name comes too, and on to its loop."""
    earlier = [each.name for each in _before(exercise, lesson)]
    inside = [n for n, place in enumerate(problem.stack) if n and place.function in earlier]
    through = problem.stack[inside[0]].function if inside else ""
    stack = problem.stack[: inside[0]] if inside else problem.stack
    for depth, place in reversed(list(enumerate(stack))) if problem.kind == "endless" else ():
        source = source_of(session.variables.get(place.function))
        loops = [
            node
            for node in (ast.walk(source.tree()) if source else ())
            if isinstance(node, ast.While) and node.lineno <= place.number <= (node.end_lineno or 0)
        ]
        if source and loops:
            return replace(problem, stack=[*stack[:depth], source.place(loops[-1])]), ""
    return replace(problem, stack=stack), through


def _before(exercise: Exercise, lesson: Lesson) -> Iterable[Exercise]:
    return lesson.exercises[: lesson.exercises.index(exercise)]
