"""Tries the edits, the likeliest first, on a copy of the learner's functions."""

import ast
import copy
import operator
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from types import CodeType, FrameType
from typing import Any

from lessons.checking.attempt import Attempt, Repair
from lessons.checking.exercise import Exercise, Outcome
from lessons.checking.feedback.repair.edits import Edit, with_habits
from lessons.checking.feedback.repair.expressions import edits_within_lines
from lessons.checking.feedback.repair.lines import edits_of_lines
from lessons.checking.feedback.repair.words import Words
from lessons.checking.feedback.slips import SLIPS
from lessons.checking.running.isolation import switched_streams
from lessons.checking.running.limits import Meter, tracing_left_on
from lessons.checking.running.namespace import World
from lessons.checking.running.problem import Problem
from lessons.checking.running.runner import Experiment, seeded
from lessons.checking.running.source import Source, compiled

# Work is counted and not timed, so that the card is the same on any machine.
MOST_WORK = 250_000  # About a microsecond each.
WORK_PER_CASE, WORK_PER_CALL = 20, 3
LINES_PER_CASE_PASSED = 2_000
SAMPLE, FEW_CASES, MOST_SECOND_ROUNDS = 12, 16, 6
# An edited line could do anything with other modules, such as delete the wrong file.
HARMLESS = {"random", "math", "copy", "collections", "itertools", "operator", "_operator", "string"}
RANK = {kind: rank for rank, kind in enumerate(SLIPS)}


def repairs_for(exercise: Exercise, answer: Any, attempt: Attempt, failing: int) -> list[Repair]:
    helpers = [answer.__globals__.get(helper.name) for helper in exercise.helpers]
    world = World(answer, *helpers)
    is_copied = world.is_plain and answer in world.functions
    if not is_copied or world.modules - HARMLESS or attempt.observations[failing].shared:
        return []
    quietly = warnings.catch_warnings(action="ignore")  # Python frowns on many of the edits.
    out_of_work = suppress(_OutOfWork, RecursionError)
    with seeded(), switched_streams(), tracing_left_on(), quietly, out_of_work:
        return _Search(exercise, answer, world, attempt).run(failing)
    return []


class _OutOfWork(Exception):
    pass


class _Search:
    def __init__(self, exercise: Exercise, answer: Any, world: World, attempt: Attempt) -> None:
        self._exercise, self._answer, self._world = exercise, answer, world
        self._main = attempt.sources[0]
        self._trees = {source: source.tree() for source in attempt.sources}
        self._sizes = {source: len(list(ast.walk(tree))) for source, tree in self._trees.items()}
        self._twin = self._fresh_twin()
        self._codes: dict[Source, CodeType] = {}  # Of each function that has been edited.
        self._work = 0.0
        self._lines_run: set[int] = set()
        seen = list(exercise.outcomes(attempt.observations))
        wrong = [index for index, outcome in enumerate(seen) if not exercise.is_right(outcome)]
        self._order = list(range(len(exercise.cases)))  # Whichever last caught an edit comes first.
        spread = (cases[:: len(cases) // SAMPLE + 1] for cases in (wrong, self._order))
        self._sample = sorted(set().union(*spread))

    def _fresh_twin(self) -> Any:
        """It sees only what was copied. Without its `lines = []`, it would use the notebook's."""
        names = [helper.name for helper in self._exercise.helpers]
        twin, *helpers = self._world.copies(
            [self._answer, *map(self._answer.__globals__.get, names)]
        )
        for name in twin.__globals__.keys() - {*self._world.names, "__name__", "__builtins__"}:
            del twin.__globals__[name]
        twin.__globals__.update((n, each) for n, each in zip(names, helpers, strict=True) if each)
        return twin

    def run(self, failing: int) -> list[Repair]:
        for source in self._trees:
            self._toggle(source, Edit("", [], []))
        start = self._score()
        # Two edits that add code can mend almost anything, and with few cases so can two names.
        kinds = list(RANK)[: RANK["change-missing" if len(self._order) > FEW_CASES else "name"]]
        closer: list[tuple[float, int, Source, Edit, int]] = []
        for source, edit in self._improvements(failing, RANK):
            if (still := self._first_failure()) is None:
                return [self._repair(source, edit)]
            if edit.kind in kinds and (score := self._score()) > start:
                closer.append((-score, len(closer), source, edit, still))
        for _score, _order, source, first, still in sorted(closer)[:MOST_SECOND_ROUNDS]:
            self._toggle(source, first)
            for other, second in self._improvements(still, kinds):
                # Two changes to one piece of code would be a rewrite, and no slip.
                if not {*first.nodes} & {*second.nodes} and self._first_failure() is None:
                    return [self._repair(source, first), self._repair(other, second)]
            self._toggle(source, first)
        return []

    def _improvements(self, failing: int, kinds: Collection[str]) -> Iterator[tuple[Source, Edit]]:
        """Makes each edit in turn, the likeliest first, and stops at each that helps this case."""
        self._lines_run = set()
        outcome = self._outcome(failing)
        before, lines_run = self._closeness(outcome), set(self._lines_run)
        edits = [
            (source, edit)
            for source in self._trees
            for edit in self._edits_of(source, outcome)
            if edit.kind in kinds
            if any(isinstance(n, ast.stmt) or n.lineno in lines_run for n in edit.nodes)
        ]
        self._work += 15 * len(edits)
        for source, edit in sorted(edits, key=lambda each: _rank(each[1])):
            if self._work > MOST_WORK:
                raise _OutOfWork
            codes = dict(self._codes)
            if self._toggle(source, edit) and self._closeness(self._outcome(failing)) > before:
                yield source, edit
            edit.toggle()
            self._codes = codes

    def _edits_of(self, source: Source, failure: Outcome) -> list[Edit]:
        tree = self._trees[source]
        words = Words(self._exercise, tree, failure, is_answer=source is self._main)
        return with_habits([*edits_within_lines(tree, words), *edits_of_lines(tree, words)])

    def _toggle(self, source: Source, edit: Edit) -> bool:
        """False if the function is no longer Python."""
        edit.toggle()
        self._work += 30 + self._sizes[source]
        try:
            self._codes[source] = compiled(self._trees[source], "<repair>")
        except (SyntaxError, ValueError, TypeError):
            return False
        if self._world.data:  # The last edit may have spoilt it.
            self._twin = self._fresh_twin()
            self._work += 10 * len(self._world.data)
        for each, edited in self._codes.items():
            function = self._twin if each is self._main else self._twin.__globals__[each.name]
            function.__code__ = edited
        return True

    def _outcome(self, index: int, lines: int = LINES_PER_CASE_PASSED) -> Outcome:
        exercise, meter = self._exercise, _Leash(self._twin, lines, self._lines_run)
        experiment = Experiment(meter, (), exercise.trial, exercise.watches_arguments)
        seen, model = experiment.observe(exercise.cases[index]), exercise.expected[index]
        self._work += WORK_PER_CASE + WORK_PER_CALL * meter.calls + meter.lines_run / 2
        return Outcome(exercise.cases[index], model.value, seen, model)

    def _first_failure(self) -> int | None:
        for passed, index in enumerate(self._order):
            lines = min(LINES_PER_CASE_PASSED * (passed + 1), self._exercise.lines)
            outcome = self._outcome(index, lines)
            if outcome.seen.shared or not self._exercise.is_right(outcome):
                self._order.insert(0, self._order.pop(passed))
                return index
        return None

    def _score(self) -> float:
        return sum(self._closeness(self._outcome(index)) for index in self._sample)

    def _closeness(self, outcome: Outcome) -> float:
        """1 for right. An error that comes later, or a result that is partly right, is closer."""
        got, expected = outcome.seen.value, outcome.expected
        if problem := outcome.seen.problem:
            return int(problem.text) / 1e6
        if self._exercise.is_right(outcome):
            return 1
        if type(got) is not type(expected) or type(got) not in (dict, list, tuple, str):
            return 0.1 + 0.1 * (type(got) is type(expected))
        if type(got) is dict:
            got, expected = list(map(got.get, expected)), list(expected.values())
        return 0.2 + 0.3 * sum(map(operator.eq, got, expected)) / max(len(got), len(expected), 1)

    def _repair(self, source: Source, edit: Edit) -> Repair:
        tree = self._trees[source]
        mended = copy.copy(tree)
        mended.body = tree.body[ast.get_docstring(tree) is not None :]
        return Repair(edit.kind, [source.place(node) for node in edit.nodes], ast.unparse(mended))


def _rank(edit: Edit) -> tuple[int, int]:
    """Of two lines with the same name in them, the later is the one that was copied."""
    return RANK[edit.kind], -edit.nodes[0].lineno if edit.kind == "name" else 0


class _Leash(Meter):
    """Also stops a value that explodes, as `text += text` does in a loop."""

    def __init__(self, function: Any, lines: int, numbers: set[int]) -> None:
        super().__init__(function, lines)
        self.lines_run, self._numbers = 0, numbers

    def problem_with(self, _error: BaseException) -> Problem:
        """Only how far it got, which is quicker to tell."""
        return Problem("error", "0" if self.stopped_because else str(self.lines_run))

    def _on_line(self, frame: FrameType, event: str, arg: object) -> None:
        self.lines_run += 1
        self._numbers.add(frame.f_lineno)
        if not self.lines_run % 8 and any(
            value.__sizeof__() > 100_000
            for value in frame.f_locals.values()
            if type(value) in (int, str, list, tuple)
        ):
            self.stop("endless")
        super()._on_line(frame, event, arg)
