"""A loaded answer on which edits can be made, run and taken back."""

import ast
import operator
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import FrameType
from typing import Any

from lessons.checking.answers.answer import Answer
from lessons.checking.answers.names import FILES, imports_of
from lessons.checking.answers.needs import DYNAMIC
from lessons.checking.compare import answer_key, outcome_of
from lessons.checking.exercise import Exercise, Outcome
from lessons.checking.feedback.repair.edits import Edit
from lessons.checking.feedback.trees import compile_functions, install
from lessons.checking.running.isolation import per_thread_streams, restore_libraries, seeded
from lessons.checking.running.limits import Function, Limits, Tracer
from lessons.checking.running.problem import Problem, base_kinds
from lessons.checking.running.runner import Observer, call_once
from lessons.checking.running.source import Source, nodes_in

# Work is counted and not timed, so that a card is the same on any machine.
MAX_WORK = 250_000  # A unit is about a microsecond.
WORK_PER_CASE, WORK_PER_CALL, WORK_PER_LINE = 20, 3, 0.5
MIN_RUNS = 400  # Of a case, for an exercise so long that MAX_WORK would allow fewer.
LINES_PER_CASE = 3_000
SAMPLE_SIZE = 12
# With any other module an edited line could do real harm, such as delete the wrong file.
HARMLESS = {"random", "math", "copy", "collections", "itertools", "operator", "string", "lessons"}
HARMLESS |= {"functools", "dataclasses", "enum", "typing"}
LOADING_LIMITS = Limits(lines=20_000, timeout=None)
WORK_PER_STATEMENT = 60


class OutOfWork(Exception):
    """The search has used up its budget."""


def is_safe_to_edit(answer: Answer) -> bool:
    """Whether edited versions of the answer can be run with no effect on anything else.

    It must use no module outside HARMLESS, no file, and no code that is in a string.
    """
    statements = [each for part in answer.program.with_helpers() for each in part.statements]
    used = set().union(*(each.names.reads | each.names.later for each in statements))
    trees = [each.node for each in statements if each.node]
    imports = [node for tree in trees for node in nodes_in(tree, ast.Import, ast.ImportFrom)]
    origins = [origin for node in imports for origin in imports_of(node).values()]
    modules = {origin.partition(".")[0] for origin in origins}
    return modules <= HARMLESS and not used & {FILES, "__import__", *DYNAMIC}


class Workbench:
    """Holds the syntax trees of an answer's functions, and runs them as they now stand.

    Every edit and every run is charged to a budget, and raises OutOfWork once that is spent.
    """

    def __init__(
        self, answer: Answer, sources: Sequence[Source], outcomes: Sequence[Outcome]
    ) -> None:
        self._answer, self._exercise = answer, answer.exercise
        # The models stand in for all helpers, because they run untraced, which is much quicker.
        earlier = answer.lesson.names_before(answer.exercise) if answer.lesson.is_open else []
        self._models = {e.name: e.model for e in answer.lesson.exercises if e.name in earlier}
        statements = answer.program.statements
        self._keeps_data = not all(s.is_plain_function or s.names.imports for s in statements)
        self.trees = {source: source.tree() for source in sources}
        self._sizes = {source: len(list(ast.walk(tree))) for source, tree in self.trees.items()}
        self._codes = {each: compile_functions(self.trees[each], "<repair>") for each in sources}
        self._load_afresh()
        self._work, self._budget = 0.0, _budget_for(self._exercise)
        self._order = list(range(len(self._exercise.cases)))  # The last to fail comes first.
        # Reject an edit that changes a global variable which the answer did not change.
        self._shared = {"", *(outcome.seen.shared_variable for outcome in outcomes)}
        wrong = [index for index, outcome in enumerate(outcomes) if outcome.fault]
        spread = (cases[:: len(cases) // SAMPLE_SIZE + 1] for cases in (wrong, self._order))
        self._sample = sorted(set().union(*spread))

    def _load_afresh(self) -> None:
        """Run the answer's statements again, and put the code as it is now edited in its place."""
        namespace = self._answer.load(self._models, LOADING_LIMITS)
        self._globals = namespace.variables
        self._variables = self._answer.variables_for_snippets(namespace)
        for source, codes in self._codes.items():
            install(codes, self._globals, source.name)

    @property
    def _loading_work(self) -> int:
        return WORK_PER_STATEMENT * len(self._answer.program.statements) if self._keeps_data else 0

    @contextmanager
    def editing(self, source: Source, edit: Edit) -> Iterator[bool]:
        """Make an edit for the length of a block, and charge it to the budget.

        Yields whether the code still compiles. Raises OutOfWork if the budget is spent.
        """
        self.spend(30 + self._sizes[source] + self._loading_work)
        restore_libraries()  # The last edit may have rebound one of their names.
        before = self._codes[source]
        edit.toggle()
        try:
            yield self._compile(source)
        finally:
            edit.toggle()
            self._codes[source] = before
            install(before, self._globals, source.name)

    def _compile(self, source: Source) -> bool:
        try:
            self._codes[source] = compile_functions(self.trees[source], "<repair>")
            install(self._codes[source], self._globals, source.name)
        except (SyntaxError, ValueError, TypeError):
            return False
        if self._keeps_data:  # The last edit may have spoilt it.
            self._load_afresh()
        return True

    def spend(self, work: float) -> None:
        """Count some work against the budget. Raises OutOfWork if none is left."""
        self._work += work
        if self._work > self._budget:
            raise OutOfWork

    def trace(self, case: int) -> tuple[Outcome, set[int]]:
        """Run one case, and return its outcome and the numbers of the lines that ran."""
        outcome, tracer = self._run(case)
        return outcome, tracer.line_numbers

    def first_failing_case(self) -> int | None:
        """Return the index of a case that fails, or None if every case passes.

        The case that failed last is tried first. A case also fails if the code changes or returns a
        global list or dict that it did not before the edit.
        """
        for passed, case in enumerate(self._order):
            # Each case that passes makes it less likely that the code is in an endless loop.
            outcome, _tracer = self._run(case, LINES_PER_CASE * (passed + 1))
            if outcome.fault or outcome.seen.shared_variable not in self._shared:
                self._order.insert(0, self._order.pop(passed))
                return case
        return None

    def scores(self) -> list[float]:
        """Return the closeness of each case in a fixed sample."""
        return list(map(self.closeness, self._sample))

    def closeness(self, case: int) -> float:
        """Run one case, and return how nearly right it is, from 0 to 1.

        A right result is 1, and a wrong one from 0.1 to 0.5, by its type and its matching items. An
        error is nearly 0, though a later one is closer. A run that had to be stopped is 0.
        """
        outcome, tracer = self._run(case)
        got, expected = outcome.seen.value, outcome.expected
        if outcome.fault == "problem":
            return 0 if tracer.stopped_because else (tracer.lines_run + 1) / 1e6
        if not outcome.fault:
            return 1
        if type(got) is not type(expected):
            return 0.1
        if type(got) is dict:
            got, expected = list(map(got.get, expected)), list(expected.values())
        if type(got) not in (list, tuple, str):
            return 0.2
        return 0.2 + 0.3 * sum(map(operator.eq, got, expected)) / max(len(got), len(expected), 1)

    def _run(self, case: int, lines: int = LINES_PER_CASE) -> tuple[Outcome, "_EditTracer"]:
        exercise, key = self._exercise, answer_key(self._exercise)
        tracer = _EditTracer(self._globals[exercise.name], min(lines, exercise.lines))
        observer = Observer(tracer, exercise.trial, key.checks_arguments, self._variables)
        seen = observer.observe(exercise.cases[case])
        self.spend(tracer.work)
        return outcome_of(exercise, exercise.cases[case], seen, key.observations[case]), tracer


def _budget_for(exercise: Exercise) -> float:
    """Return how much work a search may do: MAX_WORK, or up to four times that for a long exercise.

    The length is measured by running the model on the first case. An exercise with a `trial` of its
    own always gets MAX_WORK.
    """
    if exercise.trial is not call_once:
        return MAX_WORK
    tracer = _EditTracer(exercise.model, exercise.lines)
    with per_thread_streams(), seeded():
        Observer(tracer, call_once, False, exercise.rules).observe(exercise.cases[0])
    return max(MAX_WORK, min(MIN_RUNS * tracer.work, 4 * MAX_WORK))


class _EditTracer(Tracer):
    """A Tracer that notes which lines run, and also stops a value that grows explosively."""

    def __init__(self, function: Function, lines: int) -> None:
        super().__init__(function, lines)
        self.lines_run = self.helper_calls = 0
        self.line_numbers: set[int] = set()

    @property
    def work(self) -> float:
        """What the calls so far have cost, in the units of MAX_WORK."""
        lines = self.lines_run + self.helper_calls
        return WORK_PER_CASE + WORK_PER_CALL * self.calls + WORK_PER_LINE * lines

    def problem_from(self, error: BaseException) -> Problem:
        """Return a Problem with only the error's kind, which is "endless" if we stopped the call.

        Describing the error would slow the search down.
        """
        if self.stopped_because:
            return Problem("endless")
        return Problem(type(error).__name__, base_kinds=base_kinds(error))

    def _on_call(self, frame: FrameType, event: str, arg: object) -> Any:
        self.helper_calls += 1
        return super()._on_call(frame, event, arg)

    def _on_line(self, frame: FrameType, event: str, arg: object) -> None:
        self.lines_run += 1
        self.line_numbers.add(frame.f_lineno)
        if self.lines_run % 8 == 0 and any(map(_is_huge, frame.f_locals.values())):
            self.stop("endless")  # As after `text += text` in a loop.
        super()._on_line(frame, event, arg)


def _is_huge(value: object) -> bool:
    return type(value) in (int, str, list, tuple) and value.__sizeof__() > 100_000
