"""Records a function as it runs, line by line, for the learner to step through afterwards."""

import ast
import sys
import traceback
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from types import CodeType
from typing import Any

from lessons.checking.answers.answer import Answer
from lessons.checking.feedback.trees import (
    as_written,
    compile_functions,
    functions_in,
    install,
    is_not,
)
from lessons.checking.result import Attempt, Step
from lessons.checking.running.limits import Function, Limits
from lessons.checking.running.runner import Case, Observation, run
from lessons.checking.running.snippet import Snippet
from lessons.checking.running.source import Source, is_filler
from lessons.checking.running.values import plain_copy, short_repr, shorten

RECORDER, FILENAME = "__replay__", "<replay>"
MAX_STEPS = 60
MAX_VISITS = 4  # To one line. The rest of a loop is folded.
MAX_VARIABLES = 14
MAX_HELPER_CALLS = 3_000
LIMITS, LIMITS_IF_ENDLESS = Limits(lines=100_000), Limits(lines=3_000)
INNER_SCOPES: tuple[type, ...] = (ast.FunctionDef, ast.ClassDef, ast.Lambda, ast.comprehension)
INNER_SCOPES += (ast.ListComp, ast.GeneratorExp, ast.SetComp, ast.DictComp, ast.pattern)
VALUES = (ast.Name, ast.Subscript, ast.Call, ast.Attribute, ast.BinOp)


def record_failure(answer: Answer, attempt: Attempt, failing: int) -> Attempt:
    """Return the attempt with a replay of one failing case, and that case's calls of helpers.

    This loads the answer again, and runs the earlier cases too if it may remember them. There is
    no replay unless the case comes out just as it did in the check. A snippet's calls of helpers
    are not recorded.
    """
    exercise, observations = answer.exercise, list(attempt.observations)
    case, seen = exercise.cases[failing], observations[failing]
    limits = LIMITS_IF_ENDLESS if seen.problem and seen.problem.kind == "endless" else LIMITS
    if isinstance(case, Snippet):
        namespace = answer.load(answer.stand_ins)
        recorder = Recorder(namespace.variables, attempt.sources)
        variables = answer.variables_for_snippets(namespace)
        [again] = run(partial(recorder.record, case.run, variables), [()], limits)
    else:
        # An answer that remembers its earlier calls must be given those too.
        first = 0 if answer.program.may_remember else failing
        calls = [each for each in exercise.cases[first : failing + 1] if type(each) is tuple]
        # A first run notes the calls of helpers, and counts the answer's own: a case may take many.
        log = _CallLog(answer)
        run(log.call_answer, calls, limits, trial=exercise.trial)
        observations[failing] = replace(seen, helper_calls=log.helper_calls)
        variables = answer.load(answer.stand_ins).variables
        recorder = Recorder(variables, attempt.sources, log.answer_calls)
        recorded = partial(recorder.record, variables[exercise.name])
        again = run(recorded, calls, limits, trial=exercise.trial)[-1]
    steps = recorder.steps if _summary(again) == _summary(seen) else []
    return replace(attempt, observations=observations, replay=steps)


def _summary(seen: Observation) -> tuple[str, str]:
    return repr(seen.value), seen.problem.kind if seen.problem else ""


class _CallLog:
    """A loaded answer that notes each call that it makes of an earlier exercise.

    It counts the calls of the answer, and keeps the first MAX_HELPER_CALLS of the latest one, and
    its last.
    """

    def __init__(self, answer: Answer) -> None:
        self.answer_calls = 0
        self.helper_calls: list[tuple[str, Case]] = []
        variables = answer.load(answer.stand_ins).variables
        self._function = variables[answer.exercise.name]
        for name in answer.lesson.names_before(answer.exercise):
            if callable(variables.get(name)) and not issubclass(type(variables[name]), type):
                variables[name] = self._logged(name, variables[name])

    def call_answer(self, /, *args: Any, **keywords: Any) -> Any:
        self.answer_calls += 1
        self.helper_calls = []
        return self._function(*args, **keywords)

    def _logged(self, name: str, helper: Function) -> Function:
        def call(*args: Any, **keywords: Any) -> Any:
            self.helper_calls[MAX_HELPER_CALLS:] = [(name, plain_copy(args))]
            return helper(*args, **keywords)

        return call


class Recorder:
    """Makes a loaded answer report each line as it runs it, and collects the steps.

    `sources` are the functions and classes to step into, and `variables` are their globals, which
    this changes. Only call number `calls` is kept.
    """

    def __init__(
        self, variables: dict[str, Any], sources: Sequence[Source], calls: int = 1
    ) -> None:
        self._texts: list[str] = []  # Of the parts of conditions.
        self._calls_left = calls
        self._steps: list[Step] = []
        self._folded = 0
        self._answer = sources[0].name
        # The code objects to trace: the learner's functions, without their lambdas.
        self._codes: list[CodeType] = []
        self._installers = []
        variables[RECORDER] = self
        for source in sources:
            tree = source.tree()
            for function in functions_in(tree):
                _Instrumenter(source, self._texts).visit(function)
            codes = compile_functions(ast.fix_missing_locations(tree), FILENAME)
            self._installers.append(partial(install, codes, variables, source.name))
            self._codes += codes

    def record(self, function: Function, /, *args: Any, **keywords: Any) -> Any:
        """Call something that runs the answer, and return its result.

        An exception is recorded as a last step, and raised again.
        """
        self._calls_left -= 1
        if self._calls_left:
            return function(*args, **keywords)
        for install_codes in self._installers:
            install_codes()
        self._steps, self._folded = [], 0
        self._visits: Counter[tuple[str, int]] = Counter()
        self._numbers = count(1)
        self._calls: dict[int, int] = {}  # The number of the call that each frame runs, by its id.
        self._before: dict[int, dict[str, str]] = {}  # Each call's variables at its last step.
        self._values: defaultdict[int, dict[str, Any]] = defaultdict(dict)  # Likewise by frame.
        self._parts: list[tuple[str, Any]] = []
        self._printed = len(getattr(sys.stdout, "text", ""))
        try:
            return function(*args, **keywords)
        except Exception as error:
            stack = traceback.walk_tb(error.__traceback__)
            recorded = [(frame, n) for frame, n in stack if frame.f_code in self._codes]
            if recorded:
                self._add_step(*recorded[-1], "error", type(error).__name__)
            raise

    @property
    def steps(self) -> list[Step]:
        self._end_fold()
        return self._steps

    def on_part(self, index: int, value: Any) -> Any:
        """Note the value of one part of a condition, and pass that value on."""
        self._parts.append((self._texts[index], value))
        return value

    def on_value(self, text: str, number: int, value: Any) -> Any:
        """Note the value of one expression on a line, and pass that value on."""
        frame = sys._getframe(1)
        # The line may go on to change a list. One that is folded away is not worth a copy.
        is_kept = self._has_room(_definition_of(frame), number)
        is_fixed = is_kept or type(value) not in (list, dict, set)
        values = self._values[id(frame)]
        values[text] = plain_copy(value) if is_kept else value if is_fixed else ...
        if type(value) in (list, tuple, str):
            values[f"len({text})"] = len(value)
        return value

    def _has_room(self, function: str, number: int) -> bool:
        return len(self._steps) < MAX_STEPS and self._visits[function, number] < MAX_VISITS

    def on_step(self, number: int, event: str, value: Any = None) -> Any:
        """Note that a line has run, and pass on its value: a condition's, or a result.

        Past MAX_STEPS steps, or MAX_VISITS to one line, a step is only counted, unless it ends the
        answer.
        """
        if event == "test":
            value = bool(value)
            event = "true" if value else "false"
        frame = sys._getframe(1)
        line = _definition_of(frame), number
        if event == "call":
            self._calls[id(frame)] = next(self._numbers)
        is_last = event in ("return", "end") and line[0] == self._answer
        if is_last and self._visits[line] > MAX_VISITS and self._steps[-2].event == "folded":
            # Of many calls only the latest ending is kept, so the one before joins its fold.
            self._folded += int(self._steps[-2].value) + 1
            del self._steps[-2:]
        if is_last or self._has_room(*line):
            result = short_repr(plain_copy(value), 600) if event == "return" else ""
            shown = frame.f_code.co_name if event == "call" else result
            self._add_step(frame, number, event, shown)
        else:
            self._folded, self._parts = self._folded + 1, []
        self._visits[line] += 1
        self._values.pop(id(frame), None)
        return value

    def _add_step(self, frame: Any, number: int, event: str, value: str) -> None:
        self._end_fold()
        call, now = self._calls.get(id(frame), 0), _rows_for(frame.f_locals)
        before, self._before[call] = self._before.get(call, {}), now
        changed = [name for name in now if now[name] != before.get(name)]
        parts = [(text, short_repr(plain_copy(part), 40)) for text, part in self._parts[:12]]
        console = getattr(sys.stdout, "text", "")
        printed = shorten(console[self._printed :])
        self._printed, self._parts = len(console), []
        variables = {name: shorten(text, 100) for name, text in now.items()}
        step = Step(_definition_of(frame), number, event, value, variables, changed, parts, printed)
        used = {text: each for text, each in self._values[id(frame)].items() if each is not ...}
        values = {text: short_repr(plain_copy(each), 60) for text, each in used.items()}
        # A recursive function has many last lines, and the very last must be kept.
        self._steps[MAX_STEPS + 1 :] = [replace(step, call=call, values=values)]

    def _end_fold(self) -> None:
        """Add one step that stands for all those that have just been left out, if any have.

        None is added once there are more than MAX_STEPS. Either way, the count starts again.
        """
        if self._folded and self._steps and len(self._steps) <= MAX_STEPS:
            last = self._steps[-1]
            self._steps.append(Step(last.function, last.number, "folded", str(self._folded)))
        self._folded = 0


def _definition_of(frame: Any) -> str:
    """Return the name of the function that a frame runs, or of its class if it is a method."""
    return str(frame.f_code.co_qualname.partition(".")[0])


def _rows_for(variables: dict[str, Any]) -> dict[str, str]:
    """Return the variables as text. An object or a small dict gets a row for each of its parts.

    Only the first MAX_VARIABLES rows are kept.
    """
    rows: dict[str, str] = {}
    for name, value in list(variables.items()):
        attributes = (
            getattr(value, "__dict__", None) if type(value).__module__ == "__main__" else None
        )
        value = plain_copy(value)
        if attributes is not None:
            rows |= {f"{name}.{key}": repr(plain_copy(item)) for key, item in attributes.items()}
        elif type(value) is dict and 0 < len(value) <= 8:
            for key, item in value.items():
                label = as_written(ast.Constant(key)) if type(key) is str else repr(key)
                rows[f"{name}[{shorten(label, 20)}]"] = repr(item)
        elif name.isidentifier():
            rows[name] = repr(value)
    return dict(list(rows.items())[:MAX_VARIABLES])


class _Instrumenter(ast.NodeTransformer):
    """Rewrites a function's syntax tree so that it reports each step to the Recorder."""

    def __init__(self, source: Source, texts: list[str]) -> None:
        self._texts, self._source, self._is_inside = texts, source, False

    def visit(self, node: Any) -> Any:
        if self._is_inside and isinstance(node, INNER_SCOPES):
            return node
        self._is_inside = True
        if isinstance(node, ast.expr):
            return self._visit_expression(node)
        if isinstance(node, ast.Expr) and is_filler(node):
            return node
        self.generic_visit(node)
        number = getattr(node, "lineno", 0)
        match node:
            case ast.Expr(ast.Constant()):  # A docstring.
                pass
            case ast.FunctionDef():
                end = _on_step(node.end_lineno or number, "end")
                node.body = [ast.Expr(_on_step(number, "call")), *node.body, ast.Expr(end)]
            case ast.If() | ast.While():
                node.test = ast.copy_location(_on_step(number, "test", node.test), node.test)
            case ast.For():
                node.body.insert(0, ast.Expr(_on_step(number, "round")))
            case ast.Return():
                node.value = _on_step(number, "return", node.value or ast.Constant(None))
            case ast.Break() | ast.Continue():
                return [ast.Expr(_on_step(number, "line")), node]
            case ast.Assign() | ast.AugAssign() | ast.AnnAssign() | ast.Expr() | ast.Delete():
                return [node, ast.Expr(_on_step(number, "line"))]
        return node

    def _visit_expression(self, node: Any) -> Any:
        if isinstance(node, ast.BoolOp):
            node.values = list(map(self._reported, node.values))
        elif isinstance(node, ast.Compare):
            node.left, *node.comparators = map(self._reported, [node.left, *node.comparators])
        elif is_not(node) and not isinstance(node.operand, ast.Name):
            node.operand = self._reported(node.operand)
        elif isinstance(node, VALUES) and not isinstance(
            getattr(node, "ctx", 0), ast.Store | ast.Del
        ):
            place = ast.Constant(as_written(node)), ast.Constant(node.lineno)
            called = getattr(node, "func", None)
            self.generic_visit(node)
            if isinstance(called, VALUES):  # The function itself is of no interest.
                node.func = called  # type: ignore[union-attr]
            return ast.copy_location(_call_recorder("on_value", *place, node), node)
        else:
            self.generic_visit(node)
        return node

    def _reported(self, part: ast.expr) -> ast.expr:
        """Wrap one part of a condition in a call that reports its value."""
        if isinstance(part, ast.Constant):
            return part
        self._texts.append(shorten(self._source.location(part).part or ast.unparse(part), 80))
        return _call_recorder("on_part", ast.Constant(len(self._texts) - 1), self.visit(part))


def _on_step(number: int, event: str, *value: ast.expr) -> ast.Call:
    return _call_recorder("on_step", ast.Constant(number), ast.Constant(event), *value)


def _call_recorder(method: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name(RECORDER, ast.Load()), method, ast.Load()), [*args], [])
