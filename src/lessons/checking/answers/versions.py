"""Finds the versions of each answer in a notebook, and chooses the one that counts."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from lessons.checking.answers.answer import Answer
from lessons.checking.answers.cells import EVERY_EXERCISE, Statement, read_cell
from lessons.checking.answers.names import names_in
from lessons.checking.answers.needs import Notebook, Scope
from lessons.checking.answers.program import Program
from lessons.checking.compare import part_marks
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.result import Attempt
from lessons.checking.running.problem import Problem
from lessons.checking.running.source import is_bare_error, text_of
from lessons.checking.running.values import closest_name

MAX_REMEMBERED = 128


@dataclass(frozen=True)
class Version:
    """An answer as it stands at one point of a notebook."""

    answer: Answer
    point: int
    scope: Scope
    cell: int | None  # The index of the last cell that it needs.


@dataclass
class Memory:
    """Keeps the answers that were run last, so that the same text is not run twice."""

    answers: dict[Answer, Answer] = field(default_factory=dict)

    def recall(self, answer: Answer) -> Answer:
        """Return an equal answer that is already known, or else remember and return this one."""
        answer = self.answers.pop(answer, answer)
        self.answers[answer] = answer
        if len(self.answers) > MAX_REMEMBERED:
            del self.answers[next(iter(self.answers))]
        return answer

    def forget(self, exercise: Exercise) -> None:
        self.answers = {each: each for each in self.answers if each.exercise is not exercise}


def is_blank(statement: Statement, exercise: Exercise) -> bool:
    """Whether a statement is only an exercise's starter, or the like."""
    if exercise.name not in statement.names.binds or not statement.is_blank:
        return False
    # An error class starts without its base, which is then the whole answer.
    return not (is_bare_error(exercise.model) and getattr(statement.node, "bases", None))


def program_for(name: str, notebook: Notebook) -> Program:
    """Return the program for any name at a notebook's end, with exercises as ordinary code."""

    def statements(scope: Scope) -> tuple[Statement, ...]:
        needed, _given = notebook.needs([name], notebook.end, scope)
        return tuple(notebook.statements[index] for index in needed)

    return Program(name, statements(Scope.NEEDS), own_code=statements(Scope.DEFINITION))


class Answers:
    """The answers to one lesson in the text of some cells. A kernel and the grader both ask this.

    `before_running` is passed on to each Answer.
    """

    def __init__(
        self,
        cells: Sequence[str],
        lesson: Lesson,
        memory: Memory | None = None,
        before_running: Callable[[Answer], Problem | None] = lambda _answer: None,
    ) -> None:
        self.lesson, self._memory, self._before_running = lesson, memory or Memory(), before_running
        self._code = {each.name: each for each in lesson.exercises if each.kind == "code"}
        data = [name for each in lesson.exercises[:1] for name, *_ in each.materials.data]
        self.notebook = Notebook(cells, [*self._code, *(d.name for d in lesson.drills)], data)
        self.in_cell, self.last = cache(self._in_cell), cache(self._last)  # Cards ask at each key.
        self._chosen: dict[tuple[Exercise, frozenset[str]], Version] = {}

    def chosen(self, exercise: Exercise, waiting: frozenset[str] = frozenset()) -> Version:
        """Return the version of an answer that counts for the grade.

        Versions that pass the checks which the learner can see come first. Of those it is the last
        that has a `check` or a `progress()` below it, or else the last. `waiting` are exercises
        that use this one though they come before it. Their names are then like any other.
        """
        if (exercise, waiting) not in self._chosen:
            notebook, checks = self.notebook, self._checks_of(exercise)
            changes = map(notebook.end_of, notebook.cells_that_change(exercise.name))
            # Trying a function out as `area = area(3)` loses it, so the point above is a version.
            reuses = notebook.assignments_to(exercise.name) if exercise.kind == "code" else []
            # A helper may be fixed below the answer, so each check, and the end, give a version.
            points = sorted({*changes, *reuses, *checks, notebook.end}, reverse=True)
            last = min([max(checks, default=0), *self._borrowings_of(exercise)])
            points.sort(key=lambda point: point > last)
            self._chosen[exercise, waiting] = self._best(exercise, points, waiting)
        return self._chosen[exercise, waiting]

    def _borrowings_of(self, exercise: Exercise) -> Iterator[int]:
        """Yield the index of each statement that reuses a checked Value's name for other work.

        That is a `for week in ...`, or a `week = ...` in another exercise's cell, below the last
        `check("week")`. It matters only where the right answer is secret, so no test can choose.
        """
        notebook, name = self.notebook, exercise.name
        checks = self._checks_of(exercise, only_own=True) if exercise.is_marked_later else []
        for at in range(checks[-1], notebook.end) if checks else ():
            if name in (statement := notebook.statements[at]).names.binds:
                checked = set().union(*(each.checks for each in read_cell(statement.cell)))
                loop = statement.node.target if isinstance(statement.node, ast.For) else None
                if checked - {name, EVERY_EXERCISE} or (loop and name in names_in(loop).binds):
                    yield at

    def _in_cell(self, exercise: Exercise, cell: int) -> Version:
        """Return the version in or above a cell, as it is where that cell checks it."""
        checks = [at for at in self._checks_of(exercise) if self.notebook.cell_of[at - 1] == cell]
        return self._best(exercise, checks[-1:] or [self.notebook.end_of(cell)])

    def _last(self, exercise: Exercise) -> Version:
        """Return the version at the notebook's end, which is the one that Python would have."""
        return self._best(exercise, [self.notebook.end])

    def with_other_cases(self, version: Version, exercise: Exercise) -> Answer:
        """Return the same version of an answer, to be tried on another exercise's cases."""
        return self._version(exercise, version.point, version.scope, frozenset()).answer

    def why_not_started(self, exercise: Exercise) -> Attempt:
        """Describe an answer that has no version, and look for it under another name."""
        name, statements = exercise.name, self.notebook.statements
        attempt = Attempt(obstacle="blank" if self.notebook.last_to_bind(name) else "undefined")
        exercises = [*self.lesson.names, name]
        checks = {self.notebook.cell_of[at - 1] for at in self._checks_of(exercise, only_own=True)}
        for cell, statement in zip(self.notebook.cell_of, statements, strict=True):
            for other in sorted(statement.names.binds) if exercise.kind != "code" else ():
                if (
                    cell in checks
                    and other not in exercises
                    and closest_name(other, exercises) == name
                ):
                    return replace(attempt, similar_name=other)
            for other in statement.definitions if exercise.kind == "code" else ():
                found = replace(attempt, sources=[statement.source_of(other)])
                if other not in exercises and closest_name(other, exercises) == name:
                    return replace(found, similar_name=other)
                has_its_task = str(text_of(exercise.model).task) in statement.code
                is_in_its_place = has_its_task or (cell in checks and attempt.obstacle != "blank")
                if other != name and other in exercises and is_in_its_place:
                    return replace(found, confused_with=other)
        return attempt

    def _checks_of(self, exercise: Exercise, only_own: bool = False) -> list[int]:
        """Return the points just below each `check` of an exercise, and each `progress()`."""
        wanted = {exercise.name} if only_own else {exercise.name, EVERY_EXERCISE}
        return [at for at, each in enumerate(self.notebook.statements, 1) if each.checks & wanted]

    def _best(
        self, exercise: Exercise, points: Sequence[int], waiting: frozenset[str] = frozenset()
    ) -> Version:
        """Return the first version at these points that passes, or else the one to explain.

        That is the first real attempt or, if there are parts, the one that earns the most.
        """
        failing = []
        for version in self._versions(exercise, points, waiting):
            if version.answer.passes:
                return version
            failing.append(version)

        def shortfall(version: Version) -> tuple[bool, bool, float]:
            attempt = version.answer.attempt
            parts = part_marks(exercise, [] if attempt.lacking else attempt.observations)
            earned = sum(points for _name, points, _maximum in parts)
            return not attempt.is_started, attempt.obstacle == "not callable", -earned

        return min(failing, key=shortfall)

    def _versions(
        self, exercise: Exercise, points: Sequence[int], waiting: frozenset[str]
    ) -> Iterator[Version]:
        # The text cannot always tell whether a call only tries an exercise out, or fills in some
        # data. So a function that fails without such calls is also tried with them. A value is
        # first tried with them, because that is how the learner's own Python worked it out.
        scopes = [Scope.NEEDS, Scope.CAUTIOUS][:: 1 if exercise.kind == "code" else -1]
        for point in points:
            yield from (self._version(exercise, point, scope, waiting) for scope in scopes)

    def _version(
        self, exercise: Exercise, point: int, scope: Scope, waiting: frozenset[str]
    ) -> Version:
        notebook, name = self.notebook, exercise.name
        names = {name, *exercise.snippet_names.intersection(self.lesson.names)}
        others = self._code.keys() - waiting - {name} if name in self.lesson.names else set()
        needed, used = notebook.needs(names, point, scope, others)
        helpers = self._helpers(exercise, used, waiting)
        if scope is Scope.CAUTIOUS and self._uses_a_helpers_name_as_a_variable(
            helpers, names, point
        ):
            needed, helpers = notebook.needs(names, point, scope)[0], {}
            others = set()
        unwritten = {other for other, each in helpers.items() if not each.attempt.is_started}
        if unwritten:  # Their blanks are run like any other code, and return None.
            needed, _used = notebook.needs(names, point, scope, others - unwritten)
        own_code, _used = notebook.needs([name], point, Scope.DEFINITION, others)
        needed = [i for i in needed if not is_blank(notebook.statements[i], exercise)]
        written = [each for other, each in helpers.items() if other not in unwritten]
        program = Program(
            name,
            tuple(notebook.statements[index] for index in needed),
            tuple(each.program for each in written),
            tuple(notebook.statements[index] for index in own_code if index in needed),
        )
        # A value gets no stand-in, or its card would show a result that the learner never had.
        has_stand_ins = self.lesson.is_open and exercise.kind == "code"
        wrong = {each.exercise.name for each in written if not each.passes}
        wrong.intersection_update(self.lesson.names_before(exercise))
        replaced = wrong.union(*(each.replaced_helpers for each in written))
        answer = Answer(
            exercise,
            self.lesson,
            program,
            replaced_helpers=self._in_order(replaced if has_stand_ins else set()),
            wrong_helpers=self._in_order(set() if has_stand_ins else wrong),
            unwritten_helpers=self._in_order(unwritten),
            before_running=self._before_running,
        )
        cell = max((notebook.cell_of[index] for index in needed), default=None)
        return Version(self._memory.recall(answer), point, scope, cell)

    def _helpers(
        self, exercise: Exercise, used: set[str], waiting: frozenset[str]
    ) -> dict[str, Answer]:
        """Return the chosen answer of each exercise that another one uses, by name."""
        helpers = {}
        for name in self._in_order(used):
            # Two exercises may call each other, so a later one must not wait for this one.
            is_earlier = name in self.lesson.names_before(exercise)
            now_waiting = waiting if is_earlier else waiting | {exercise.name}
            helpers[name] = self.chosen(self._code[name], now_waiting).answer
        return helpers

    def _uses_a_helpers_name_as_a_variable(
        self, helpers: dict[str, Answer], names: set[str], point: int
    ) -> bool:
        """Whether an answer reads a variable that has the name of one of these other exercises.

        A learner may write `total = 55` below the exercise `total`, and then use that number.
        `names` and `point` are the answer's, as for `Notebook.needs`.
        """
        notebook = self.notebook
        assignments = {
            index
            for name, helper in helpers.items()
            for index in notebook.assignments_to(name)
            if notebook.statements[index] != helper.program.last_binding
            or helper.attempt.obstacle == "not callable"
        }
        return bool(assignments) and not assignments.isdisjoint(
            notebook.needs(names, point, Scope.CAUTIOUS)[0]
        )

    def _in_order(self, names: set[str]) -> tuple[str, ...]:
        return tuple(name for name in self._code if name in names)
