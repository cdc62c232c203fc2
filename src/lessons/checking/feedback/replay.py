"""Records a function as it runs, line by line, for the learner to step through afterwards."""

import ast
import sys
import traceback
from collections import Counter
from collections.abc import Sequence
from typing import Any

from lessons.checking.attempt import Attempt, Step
from lessons.checking.exercise import Exercise
from lessons.checking.feedback.trees import is_not
from lessons.checking.running.limits import Meter
from lessons.checking.running.namespace import World
from lessons.checking.running.patience import patiently
from lessons.checking.running.runner import Experiment, seeded
from lessons.checking.running.source import Source, compiled
from lessons.checking.running.values import plain, shorten, shown

RECORDER, FILENAME = "__replay__", "<replay>"
MOST_STEPS = 60
MOST_VISITS = 4  # To one line. The rest of a loop is folded.
MOST_VARIABLES = 14
LINES, ENDLESS_LINES = 100_000, 3_000
INNER_SCOPES: tuple[type, ...] = (ast.FunctionDef, ast.ClassDef, ast.Lambda, ast.comprehension)
INNER_SCOPES += (ast.ListComp, ast.GeneratorExp)


def replay_of(exercise: Exercise, answer: Any, attempt: Attempt, failing: int) -> list[Step]:
    """Empty unless it comes out just as it did in the check."""
    world, seen = World(answer), attempt.observations[failing]
    has_memory = bool(world.data) or not world.is_certain
    cases = exercise.cases[0 if has_memory else failing : failing + 1]
    lines = ENDLESS_LINES if seen.problem and seen.problem.kind == "endless" else LINES
    rehearsal = Meter(world.copy(answer), lines)  # To count the calls, if a case takes many.
    with seeded():
        patiently(Experiment(rehearsal, cases, exercise.trial))
    recorder = Recorder(world, answer, attempt.sources, rehearsal.calls)
    with seeded():
        again = patiently(Experiment(Meter(recorder.call, lines), cases, exercise.trial))[-1]
    same_problem = (again.problem and again.problem.kind) == (seen.problem and seen.problem.kind)
    return recorder.steps if same_problem and repr(again.value) == repr(seen.value) else []


class Recorder:
    """A copy of the functions with calls to this object written in, and what those told it."""

    def __init__(
        self, world: World, function: Any, sources: Sequence[Source], calls: int = 1
    ) -> None:
        self._function = world.copy(function, {RECORDER: self})
        self._texts: list[str] = []
        self._calls_left = calls
        helpers = self._function.__globals__
        for source in sources:
            tree = _Wiring(source, self._texts).visit(source.tree())
            twin = self._function if source is sources[0] else helpers[source.name]
            twin.__code__ = compiled(ast.fix_missing_locations(tree), FILENAME)

    def call(self, *args: Any) -> Any:
        """Only the last call is kept. Earlier ones just have to happen."""
        self._calls_left -= 1
        self._steps: list[Step] = []
        self._visits: Counter[tuple[str, int]] = Counter()
        self._before: dict[str, dict[str, str]] = {}
        self._parts: list[tuple[str, Any]] = []
        self._folded, self._printed = 0, len(getattr(sys.stdout, "text", ""))
        try:
            return self._function(*args)
        except Exception as error:
            stack = traceback.walk_tb(error.__traceback__)
            wired = [(frame, n) for frame, n in stack if frame.f_code.co_filename == FILENAME]
            for frame, number in wired[-1:]:
                self._add(frame, number, "error", type(error).__name__)
            raise

    @property
    def steps(self) -> list[Step]:
        self._unfold()
        return self._steps

    def part(self, index: int, value: Any) -> Any:
        self._parts.append((self._texts[index], value))
        return value

    def step(self, number: int, event: str, value: Any = None) -> Any:
        if self._calls_left:
            return value
        if event == "test":
            value = bool(value)
            event = "true" if value else "false"
        frame = sys._getframe(1)
        self._visits[place := (frame.f_code.co_name, number)] += 1
        is_last = event in ("return", "end") and frame.f_code is self._function.__code__
        has_room = len(self._steps) < MOST_STEPS + is_last
        if has_room and (self._visits[place] <= MOST_VISITS or is_last):
            self._add(frame, number, event, shown(plain(value), 600) if event == "return" else "")
        else:
            self._folded, self._parts = self._folded + 1, []
        return value

    def _add(self, frame: Any, number: int, event: str, value: str) -> None:
        self._unfold()
        function, now = frame.f_code.co_name, _variables(frame.f_locals)
        before = self._before.get(function, {}) if event != "call" else {}
        self._before[function] = now
        changed = [name for name in now if now[name] != before.get(name)]
        parts = [(text, shown(plain(part), 40)) for text, part in self._parts[:12]]
        console = getattr(sys.stdout, "text", "")
        printed, self._printed, self._parts = console[self._printed :], len(console), []
        variables = {name: shorten(text, 100) for name, text in now.items()}
        self._steps.append(
            Step(function, number, event, value, variables, changed, parts, shorten(printed))
        )

    def _unfold(self) -> None:
        if self._folded and self._steps:
            last = self._steps[-1]
            self._steps.append(Step(last.function, last.number, "folded", str(self._folded)))
        self._folded = 0


def _variables(local: dict[str, Any]) -> dict[str, str]:
    """A small dictionary gets a row for each key, so that it shows which of them changed."""
    rows: dict[str, str] = {}
    for name, value in list(local.items()):
        value = plain(value)
        if type(value) is dict and 0 < len(value) <= 8:
            rows |= {
                f"{name}[{shown(key, 20)}]".replace("'", '"'): repr(each)
                for key, each in value.items()
            }
        elif name.isidentifier():
            rows[name] = repr(value)
    return dict(list(rows.items())[:MOST_VARIABLES])


class _Wiring(ast.NodeTransformer):
    def __init__(self, source: Source, texts: list[str]) -> None:
        self._texts, self._source, self._inside = texts, source, False

    def visit(self, node: Any) -> Any:
        if self._inside and isinstance(node, INNER_SCOPES):
            return node
        self._inside = True
        if isinstance(node, ast.expr):
            return self._expression(node)
        if not isinstance(node, ast.stmt) or (
            isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        ):
            return self.generic_visit(node)
        self.generic_visit(node)
        number = node.lineno
        match node:
            case ast.FunctionDef():
                end = _step(node.end_lineno or number, "end")
                node.body = [ast.Expr(_step(number, "call")), *node.body, ast.Expr(end)]
            case ast.If() | ast.While():
                node.test = ast.copy_location(_step(number, "test", node.test), node.test)
            case ast.For():
                node.body.insert(0, ast.Expr(_step(number, "round")))
            case ast.Return():
                node.value = _step(number, "return", node.value or ast.Constant(None))
            case ast.Break() | ast.Continue():
                return [ast.Expr(_step(number, "line")), node]
            case ast.Assign() | ast.AugAssign() | ast.AnnAssign() | ast.Expr() | ast.Delete():
                return [node, ast.Expr(_step(number, "line"))]
        return node

    def _expression(self, node: Any) -> Any:
        if isinstance(node, ast.BoolOp):
            node.values = list(map(self._part, node.values))
        elif isinstance(node, ast.Compare):
            node.left, *node.comparators = map(self._part, [node.left, *node.comparators])
        elif is_not(node) and not isinstance(node.operand, ast.Name):
            node.operand = self._part(node.operand)
        else:
            self.generic_visit(node)
        return node

    def _part(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Constant):
            return node
        self._texts.append(shorten(self._source.place(node).part or ast.unparse(node), 80))
        return _call("part", ast.Constant(len(self._texts) - 1), self.visit(node))


def _step(number: int, event: str, *value: ast.expr) -> ast.Call:
    return _call("step", ast.Constant(number), ast.Constant(event), *value)


def _call(method: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name(RECORDER, ast.Load()), method, ast.Load()), [*args], [])
