"""Searches for one or two small edits that make every case pass, and so prove a line at fault."""

import ast
import copy
import operator
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from types import CodeType, FrameType
from typing import Any

from lessons.checking.exercise import Exercise, Outcome
from lessons.checking.explaining.edits import Edit, Words, edits_of
from lessons.checking.explaining.slips import SLIPS
from lessons.checking.running.attempt import Attempt, Repair
from lessons.checking.running.meter import Meter, tracing_left_on
from lessons.checking.running.observing import Experiment, seeded
from lessons.checking.running.problem import Problem
from lessons.checking.running.source import body, parse
from lessons.checking.running.streams import switched_streams
from lessons.checking.running.world import World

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
        self._trees = {source: source.tree() for source in attempt.sources}
        self._sizes = {source: len(list(ast.walk(tree))) for source, tree in self._trees.items()}
        self._twin = self._fresh_twin()
        self._codes: dict[Any, CodeType] = {}  # Of each function that has been edited.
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
        closer: list[tuple[float, int, Any, Edit, int]] = []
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

    def _improvements(self, failing: int, kinds: Collection[str]) -> Iterator[tuple[Any, Edit]]:
        """Makes each edit in turn, the likeliest first, and stops at each that helps this case."""
        self._lines_run = set()
        outcome = self._outcome(failing)
        before, lines_run = self._closeness(outcome), set(self._lines_run)
        edits = [
            (source, edit)
            for source, tree in self._trees.items()
            for edit in edits_of(tree, self._words(tree, outcome), self._exercise.prints)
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

    def _toggle(self, source: Any, edit: Edit) -> bool:
        """False if the function is no longer Python."""
        edit.toggle()
        self._work += 30 + self._sizes[source]
        try:
            code = compile(
                ast.Module([self._trees[source]], []), "<repair>", "exec", dont_inherit=True
            )
        except (SyntaxError, ValueError, TypeError):
            return False
        self._codes[source] = next(each for each in code.co_consts if hasattr(each, "co_code"))
        if self._world.data:  # The last edit may have spoilt it.
            self._twin = self._fresh_twin()
            self._work += 10 * len(self._world.data)
        for each, edited in self._codes.items():
            is_answer = each is next(iter(self._trees))
            (self._twin if is_answer else self._twin.__globals__[each.name]).__code__ = edited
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

    def _words(self, tree: ast.FunctionDef, failure: Outcome) -> Words:
        parameters = [each.arg for each in tree.args.args]
        given = (
            dict(zip(parameters, failure.args, strict=False))
            if tree is next(iter(self._trees.values()))
            else {}
        )
        stored = [
            n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        ]
        # The task's own numbers and keys, which the model answer has too.
        model = parse(f"def model():\n{body(self._exercise.model)}")
        constants = [
            n.value for each in (model, tree) for n in ast.walk(each) if isinstance(n, ast.Constant)
        ]
        lookups = [
            ast.Subscript(ast.Name(name, ast.Load()), ast.Constant(key), ast.Load())
            for name, value in given.items()
            for key in (value if type(value) is dict else ())
            if key in constants
        ]
        keys = [key for value in failure.args if type(value) is dict for key in value]
        return Words(
            variables=list(dict.fromkeys([*parameters, *stored])),
            functions=[helper.name for helper in self._exercise.helpers],
            numbers=list(dict.fromkeys(c for c in constants if type(c) is int))[:10],
            texts=list(
                dict.fromkeys(c for c in [*constants, *keys] if type(c) is str and len(c) < 12)
            )[:10],
            makes_text=type(failure.expected) in (str, list),
            flags=[name for name, value in given.items() if type(value) is bool],
            lookups=lookups,
            changes=list(_missing_changes(lookups, failure)),
        )

    def _repair(self, source: Any, edit: Edit) -> Repair:
        tree = self._trees[source]
        mended = copy.copy(tree)
        mended.body = tree.body[ast.get_docstring(tree) is not None :]
        return Repair(edit.kind, [source.place(node) for node in edit.nodes], ast.unparse(mended))


def _rank(edit: Edit) -> tuple[int, int]:
    """Of two lines with the same name in them, the later is the one that was copied."""
    return RANK[edit.kind], -edit.nodes[0].lineno if edit.kind == "name" else 0


def _missing_changes(lookups: Sequence[ast.Subscript], failure: Outcome) -> Iterator[ast.stmt]:
    got, expected = failure.seen.value, failure.expected
    for lookup in lookups if type(got) is type(expected) is dict else ():
        key: Any = lookup.slice.value  # type: ignore[attr-defined]
        if type(got.get(key)) is type(expected.get(key)) is int and got[key] != expected[key]:
            target, step = (
                ast.Subscript(lookup.value, lookup.slice, ast.Store()),
                expected[key] - got[key],
            )
            yield ast.AugAssign(
                target, ast.Add() if step > 0 else ast.Sub(), ast.Constant(abs(step))
            )
            yield ast.Assign([target], ast.Constant(expected[key]))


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
