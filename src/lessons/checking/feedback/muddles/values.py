"""A value that is not what its writer takes it for, or that goes nowhere."""

import ast
import re

from lessons.checking.feedback.exceptions import KINDS
from lessons.checking.feedback.muddles.reading import Found, Reading
from lessons.checking.feedback.slips import SLIPS
from lessons.checking.feedback.trees import loaded, method_called, name_called, stored
from lessons.checking.running.source import parse
from lessons.language import Message, diagnosis

IN_PLACE = {"append", "clear", "extend", "insert", "remove", "reverse", "shuffle", "sort", "update"}
# These only give a result, and change nothing.
PURE_FUNCTIONS = {"int", "len", "list", "max", "min", "sorted", "str", "tuple"}
PURE_METHODS = {"join", "lower", "replace", "split", "splitlines", "strip"}
OPERATIONS = (ast.Compare, ast.BinOp, ast.BoolOp, ast.UnaryOp, ast.Subscript)
# How a replay shows each kind. `False` is left out, as `food == False` is a way to ask for 0.
LOOKS = {"int": r"-?\d+$", "str": "['\"]", "list": r"\[", "bool": "True"}
VALUES = (ast.Name, ast.Tuple, ast.Dict, ast.JoinedStr)


def function_as_a_value(reading: Reading) -> Found:
    functions = {reading.tree.name, *reading.exercise.neighbours} - stored(reading.tree)
    for line in reading.that_ran(ast.Assign, ast.Return):
        if (name := getattr(line.value, "id", "")) in functions:
            said = diagnosis(
                "returns-itself",
                "`{name}` is the function's own name, and not its result. Which variable holds "
                "the result?",
                name=name,
            )
            yield said if name == reading.tree.name else _not_called(name), [line]


def none_kept(reading: Reading) -> Found:
    for line in reading.that_ran(ast.Assign, ast.Return):
        if (method := method_called(line.value)) in IN_PLACE:
            said = diagnosis(
                "none-kept",
                "`.{name}` only makes a change, and returns `None`. This line takes that `None` "
                "for the result.",
                name=method,
            )
            yield said, [line]


def always_true(reading: Reading) -> Found:
    def is_true(node: ast.expr) -> bool:
        if isinstance(node, ast.Name) and node.id.isupper():
            return bool(reading.exercise.model.__globals__.get(node.id))
        return isinstance(node, ast.Constant) and bool(node.value)

    for node in reading.all(ast.BoolOp):
        first, *others = node.values
        constant = next(filter(is_true, others), None)
        if constant and isinstance(node.op, ast.Or) and isinstance(first, ast.Compare):
            said = diagnosis(
                "always-true",
                "On its own, `{part}` always counts as true. Each side of `or` needs a whole "
                "comparison.",
                part=ast.unparse(constant),
            )
            yield said, [constant]
    for line in reading.all(ast.If):
        if isinstance(line.test, ast.Constant) and line.test.value:
            said = diagnosis(
                "always-true",
                "On its own, `{part}` always counts as true. An `if` needs a whole comparison.",
                part=ast.unparse(line.test),
            )
            yield said, [line.test]


def quoted_boolean(reading: Reading) -> Found:
    has_booleans = bool in map(type, [*reading.failure.args, reading.failure.expected])
    for node in reading.all(ast.Constant):
        if has_booleans and node.value in ("True", "False", "true", "false"):
            yield SLIPS["quoted-value"].about(part=f'"{node.value}"'), [node]


def kinds_compared(reading: Reading) -> Found:
    """`step == "START"`, `mine == HOME` or `food == True`, as the replay saw their sides."""
    for node in reading.that_ran(ast.Compare):
        if isinstance(node.ops[0], ast.Eq | ast.NotEq):
            kinds = [_kind_seen(side, reading) for side in (node.left, node.comparators[0])]
            if all(kinds) and kinds[0] != kinds[1]:
                said = diagnosis(
                    "kinds-compared",
                    "This compares {kind} with {other}. Compare two things of one kind.",
                )
                yield said.about(kind=KINDS[kinds[0]], other=KINDS[kinds[1]]), [node]


def _kind_seen(node: ast.expr, reading: Reading) -> str:
    """Empty unless it was always of one kind."""
    code, steps = ast.unparse(node), [s for s in reading.steps if s.number == node.lineno]
    seen = [value for s in steps for text, value in s.parts if ast.unparse(parse(text)) == code]
    shown = [code] if isinstance(node, ast.Constant) else seen
    fitting = (kind for kind, start in LOOKS.items() if all(re.match(start, v) for v in shown))
    return next(fitting, "") if shown else ""


def thrown_away(reading: Reading) -> Found:
    helpers = reading.exercise.helpers
    pure = PURE_FUNCTIONS | {each.name for each in helpers if not each.may_change_arguments}
    has_return = any(each.value for each in reading.all(ast.Return))
    changes_things = type(reading.failure.expected) is dict
    for line in reading.that_ran(ast.Expr):
        value = line.value
        is_number = isinstance(value, ast.Constant) and isinstance(value.value, int)
        is_pure_call = name_called(value) in pure or method_called(value) in PURE_METHODS
        is_pure_call |= _can_change_nothing(line, reading)
        if getattr(value, "id", "") in reading.exercise.neighbours:
            yield _not_called(value.id), [line]
        elif isinstance(value, OPERATIONS + VALUES) or is_number or is_pure_call:
            is_a_change = changes_things and isinstance(value, ast.Compare | ast.BinOp)
            yield SLIPS["value-thrown-away" if has_return or is_a_change else "no-return"], [line]


def _can_change_nothing(line: ast.Expr, reading: Reading) -> bool:
    """It calls a function with numbers and text alone, and that prints nothing."""
    steps = [step for step in reading.steps if step.number == line.lineno and step.event == "line"]
    changeable = {
        name.partition("[")[0]
        for step in steps
        for name, value in step.variables.items()
        if "[" in name or not re.match(r"[-\d'\"]|\(\d|True|False", value)
    }
    is_silent = steps and not reading.failure.seen.printed
    return bool(name_called(line.value) and is_silent and not loaded(line) & changeable)


def _not_called(name: str) -> Message:
    return diagnosis(
        "function-not-called",
        "`{name}` is only named here, and not called. A call has round brackets, with its values "
        "inside.",
        name=name,
    )
