"""Reads a function for the muddles that no small edit mends. Each analyser offers findings."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from lessons.checking.exercise import Exercise, Outcome
from lessons.checking.explaining.errors import COMMANDS
from lessons.checking.explaining.slips import SLIPS
from lessons.checking.explaining.verdict import Finding
from lessons.checking.running.attempt import Step
from lessons.checking.running.source import Source, body, parse
from lessons.checking.running.values import same
from lessons.language import Message, diagnosis

CHANGES_IN_PLACE = {"append", "sort", "reverse", "remove", "extend", "insert", "update", "clear"}
CHANGES_IN_PLACE |= {"shuffle"}
LOOPS = (ast.For, ast.While)
Found = Iterator[tuple[Message, Sequence[Any]]]


@dataclass(frozen=True)
class Reading:
    tree: ast.FunctionDef
    exercise: Exercise
    failure: Outcome
    steps: Sequence[Step]  # Those of this function, on the failing case.

    def all(self, *kinds: type) -> list[Any]:
        return sorted(_within(self.tree, *kinds), key=lambda node: node.lineno)

    def ran(self, line: Any) -> bool:
        return any(step.number == line.lineno for step in self.steps) or not self.steps

    @property
    def wrong_keys(self) -> set[object]:
        got, expected = self.failure.seen.value, self.failure.expected
        keys = expected if type(got) is type(expected) is dict else ()
        return {key for key in keys if not same(got.get(key), expected[key])}


def muddles_in(
    source: Source, exercise: Exercise, failure: Outcome, replay: Sequence[Step]
) -> Iterator[Finding]:
    steps = [step for step in replay if step.function == source.name]
    reading = Reading(source.tree(), exercise, failure, steps)
    yield from commands_in(source)
    for analyser in ANALYSERS if steps or not replay else ():
        for message, nodes in analyser(reading):
            yield Finding(message, [source.place(node) for node in nodes])


def commands_in(source: Source) -> Iterator[Finding]:
    for call in _within(tree := source.tree(), ast.Call):
        if (name := getattr(call.func, "id", "")) in COMMANDS - _stored(tree):
            said = diagnosis(
                "command-indented",
                "The `{name}` line is indented too far, so it has become a part of your function. "
                "Take away the spaces in front of it.",
                name=name,
            )
            yield Finding(said, [source.place(call)])


def _returns_in_the_first_round(reading: Reading) -> Found:
    for loop in reading.all(*LOOPS):
        if (
            _always_returns(loop.body)
            and not _within(loop, ast.Continue, ast.Break)
            and reading.ran(loop)
        ):
            said = diagnosis(
                "return-in-loop",
                "`return` ends the whole function, and every way through this loop meets one. So "
                "the loop never gets to a second round.",
            )
            yield said, [max(_within(loop, ast.Return), key=lambda line: line.lineno)]


def _returns_before_a_step(reading: Reading) -> Found:
    ended = [step.number for step in reading.steps[-1:] if step.event == "return"]
    for line in (line for line in reading.all(ast.Return) if line.lineno in ended):
        later = [each for each in reading.tree.body if each.lineno > line.lineno]
        if reading.wrong_keys & {key for each in later for key in _keys_changed(each)}:
            said = diagnosis(
                "return-too-early",
                "`return` ends the whole function. Here it came first, so the steps under it "
                "never ran.",
            )
            yield said, [line]


def _unreachable(reading: Reading) -> Found:
    for block in _blocks(reading.tree):
        for line, following in pairwise(block):
            if (
                _always_returns([line])
                and ast.unparse(following) not in ("...", "pass")
                and reading.ran(line)
            ):
                said = diagnosis(
                    "unreachable",
                    "The second of these lines can never run: before Python gets there, a "
                    "`return` has ended the function.",
                )
                yield (
                    said,
                    [max(_within(line, ast.Return), key=lambda each: each.lineno), following],
                )


def _parameter_overwritten(reading: Reading) -> Found:
    unread = {each.arg for each in reading.tree.args.args}
    for line in reading.tree.body:
        if isinstance(line, ast.Assign) and not _loaded(line) & {
            each.arg for each in reading.tree.args.args
        }:
            for name in sorted(_stored(line) & unread):
                said = diagnosis(
                    "parameter-overwritten",
                    "This line gives `{name}` a new value, so the one that the game passed in is "
                    "lost. A parameter already has its value.",
                    name=name,
                )
                yield said, [line]
        unread -= _loaded(line)


def _result_overwritten(reading: Reading) -> Found:
    """A variable held the right answer, and then lost it to a line that did not look at it."""
    lines = {line.lineno: line for line in reading.all(ast.Assign)}
    returned = {name for line in reading.all(ast.Return) for name in _loaded(line)}
    right: dict[str, Any] = {}
    for step in reading.steps:
        line = lines.get(step.number) if step.event == "line" else None
        for name in sorted(_stored(line) & returned) if line else ():
            is_default = line in reading.tree.body and not _loaded(line)
            if step.variables.get(name) == repr(reading.failure.expected) and not is_default:
                right[name] = line
            elif name in right and name not in _loaded(line):
                said = diagnosis(
                    "result-overwritten",
                    "`{name}` already held the right answer, and then this line replaced it. An "
                    "`=` throws the old value away.",
                    name=name,
                )
                yield said, [line]


def _thrown_away(reading: Reading) -> Found:
    helpers = [
        each
        for each in reading.exercise.helpers
        if not each.may_change_arguments or not any(type(a) in (dict, list) for a in each.cases[0])
    ]
    pure = {
        "sorted",
        "list",
        "tuple",
        "str",
        "int",
        "max",
        "min",
        "len",
        *(each.name for each in helpers),
    }
    for line in filter(reading.ran, reading.all(ast.Expr)):
        match line.value:
            case ast.Name(name) if name in reading.exercise.neighbours:
                yield _not_called(name), [line]
            case (
                ast.Compare()
                | ast.BinOp()
                | ast.BoolOp()
                | ast.UnaryOp()
                | ast.Name()
                | ast.Subscript()
                | ast.Tuple()
                | ast.Dict()
                | ast.JoinedStr()
                | ast.Constant(int())
            ):
                yield _unkept(reading, line), [line]
            case ast.Call(ast.Name(name)) if name in pure:
                yield _unkept(reading, line), [line]
            case ast.Call(
                ast.Attribute(attr="replace" | "join" | "split" | "splitlines" | "lower" | "strip")
            ):
                yield _unkept(reading, line), [line]


def _unkept(reading: Reading, line: ast.Expr) -> Message:
    has_return = any(each.value for each in reading.all(ast.Return))
    is_a_change = type(reading.failure.expected) is dict and isinstance(
        line.value, ast.Compare | ast.BinOp
    )
    is_result = not has_return and not is_a_change
    return SLIPS["no-return" if is_result else "value-thrown-away"]


def _not_called(name: str) -> Message:
    return diagnosis(
        "function-not-called",
        "`{name}` is only named here, and not called. A call has round brackets, with its values "
        "inside.",
        name=name,
    )


def _function_as_a_value(reading: Reading) -> Found:
    for line in filter(reading.ran, reading.all(ast.Assign, ast.Return)):
        name = getattr(line.value, "id", "")
        if name == reading.tree.name and name not in _stored(reading.tree):
            yield (
                diagnosis(
                    "returns-itself",
                    "`{name}` is the function's own name, and not its result. Which variable "
                    "holds the result?",
                    name=name,
                ),
                [line],
            )
        elif name in reading.exercise.neighbours - _stored(reading.tree):
            yield _not_called(name), [line]


def _copies(reading: Reading) -> Found:
    """`hunger = pet["hunger"]` copies a number. After that, the two go their own ways."""
    changes = reading.all(ast.Assign, ast.AugAssign)
    for line in reading.all(ast.Assign):
        places = [
            each
            for each in _within(line.value, ast.Subscript)
            if isinstance(each.slice, ast.Constant)
        ]
        if not isinstance(line.targets[0], ast.Name) or not places:
            continue
        name, key = line.targets[0].id, places[0].slice.value
        later = [each for each in changes if each.lineno > line.lineno and reading.ran(each)]
        to_copy = [each for each in later if name in _stored(each)]
        to_place = [each for each in later if key in _keys_changed(each)]
        values = {"name": name, "place": ast.unparse(places[0]).replace("'", '"')}
        if to_copy and not to_place and key in reading.wrong_keys and line.value is places[0]:
            said = diagnosis(
                "copy-changed",
                "`{name}` is only a copy of `{place}`. This line changes the copy, and the "
                "dictionary stays as it was.",
                **values,
            )
            yield said, to_copy[:1]
        tests = (
            filter(reading.ran, reading.all(ast.If, ast.While)) if to_place and not to_copy else ()
        )
        for test in tests:
            if test.lineno > to_place[0].lineno and name in _loaded(test.test):
                said = diagnosis(
                    "stale-copy",
                    "`{name}` was worked out from `{place}` before that changed. So this `if` "
                    "still goes by the old number.",
                    **values,
                )
                yield said, [line, test]


def _key_as_variable(reading: Reading) -> Found:
    for line in filter(reading.ran, reading.all(ast.Assign)):
        for name in sorted(_stored(line) & reading.wrong_keys - _loaded(reading.tree)):
            yield (
                Message(SLIPS["key-as-variable"].text, {"part": name}, id="key-as-variable"),
                [line],
            )


def _always_true(reading: Reading) -> Found:
    for node in reading.all(ast.BoolOp):
        constants = [
            each
            for each in node.values[1:]
            if (getattr(each, "value", 0) and isinstance(each, ast.Constant))
            or (
                reading.exercise.model.__globals__.get(getattr(each, "id", ""))
                and each.id.isupper()
            )
        ]
        if isinstance(node.op, ast.Or) and constants and isinstance(node.values[0], ast.Compare):
            said = diagnosis(
                "always-true",
                "On its own, `{part}` always counts as true. Each side of `or` needs a whole "
                "comparison.",
                part=ast.unparse(constants[0]),
            )
            yield said, constants[:1]
    for line in reading.all(ast.If):
        if isinstance(line.test, ast.Constant) and type(line.test.value) is str:
            said = diagnosis(
                "always-true",
                "On its own, `{part}` always counts as true. An `if` needs a whole comparison.",
                part=ast.unparse(line.test),
            )
            yield said, [line.test]
    for node in reading.all(ast.Constant):
        if node.value in ("True", "False", "true", "false") and any(
            type(each) is bool for each in [*reading.failure.args, reading.failure.expected]
        ):
            yield (
                Message(SLIPS["quoted-value"].text, {"part": f'"{node.value}"'}, id="quoted-value"),
                [node],
            )


def _none_kept(reading: Reading) -> Found:
    for line in filter(reading.ran, reading.all(ast.Assign, ast.Return)):
        method = getattr(getattr(line.value, "func", None), "attr", "")
        if method in CHANGES_IN_PLACE:
            said = diagnosis(
                "none-kept",
                "`.{name}` only makes a change, and returns `None`. This line takes that `None` "
                "for the result.",
                name=method,
            )
            yield said, [line]


def _in_loops(reading: Reading) -> Found:
    for loop in filter(reading.ran, reading.all(*LOOPS)):
        calls = [call for call in _within(loop, ast.Call) if isinstance(call.func, ast.Attribute)]
        over = _loaded(loop.iter) if isinstance(loop, ast.For) else set()
        is_copy = isinstance(loop, ast.For) and not re.fullmatch(
            r"\w+|(enumerate|range)\(.*\)", ast.unparse(loop.iter)
        )
        for call in calls:
            if (
                call.func.attr in ("remove", "pop")
                and (name := getattr(call.func.value, "id", "")) in over
                and not is_copy
            ):
                said = diagnosis(
                    "list-changed-in-loop",
                    "This line takes items out of `{name}` while the loop is going through it, so "
                    "the loop loses its place.",
                    name=name,
                )
                yield said, [call]
        later = [line for line in reading.all(ast.stmt) if line.lineno > loop.end_lineno]
        after = {n for line in later for n in _loaded(line)} - {
            n for line in later for n in _stored(line)
        }
        for index, line in enumerate(loop.body):
            earlier = {name for each in loop.body[: index + 1] for name in _loaded(each)}
            for name in (
                sorted(_stored(line) & after - earlier)
                if isinstance(line, ast.Assign) and isinstance(loop, ast.For)
                else ()
            ):
                said = diagnosis(
                    "reset-in-loop",
                    "This line starts `{name}` afresh in every round, so after the loop only the "
                    "last round's work is left.",
                    name=name,
                )
                yield said, [line]
        touched = _stored(loop) | {
            name
            for call in _within(loop, ast.Call, ast.Subscript)
            for name in _loaded(call)
            if _may_change(call)
        }
        if (
            isinstance(loop, ast.While)
            and not _loaded(loop.test) & touched
            and reading.failure.seen.problem
            and reading.failure.seen.problem.kind == "endless"
        ):
            yield (
                diagnosis(
                    "loop-never-changes",
                    "Nothing inside this loop changes its condition, so once it has started it "
                    "never ends.",
                ),
                [loop],
            )


def _may_change(node: Any) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store) or isinstance(
        getattr(node, "func", None), ast.Attribute
    )


def _left_out(reading: Reading) -> Found:
    """What the rule depends on, and the code never mentions."""
    tree, model = reading.tree, parse(f"def model():\n{body(reading.exercise.model)}")
    if tree.name != reading.exercise.name or tree.args.vararg or reading.failure.seen.problem:
        return
    for ours, theirs in zip(reading.exercise.parameters, tree.args.args, strict=False):
        if ours in _loaded(model) and theirs.arg not in _loaded(tree):
            yield (
                diagnosis(
                    "parameter-unused",
                    "Your function never looks at `{name}`, and the rule depends on it.",
                    name=theirs.arg,
                ),
                [],
            )
    if reading.wrong_keys and reading.failure.expected in reading.failure.args:
        said = diagnosis(
            "unasked-change",
            "In this case the rule changes nothing, but this line ran all the same. It must only "
            "run when the whole condition holds.",
        )
        changing = [
            s
            for s in reading.steps[1:]
            if any(f'["{key}"]' in name for key in reading.wrong_keys for name in s.changed)
        ]
        for line in (
            line for line in reading.all(ast.stmt) if changing and line.lineno == changing[0].number
        ):
            yield said, [line]
    for helper in sorted(
        {each.name for each in reading.exercise.helpers} & _loaded(model) - _loaded(tree)
    )[:1]:
        yield (
            diagnosis(
                "helper-unused",
                "Your function never calls `{name}`, which would do a part of this work for it.",
                name=helper,
            ),
            [],
        )
    places = reading.all(ast.Subscript)
    is_direct = not reading.all(ast.Dict) and all(
        isinstance(each.slice, ast.Constant) for each in places
    )
    if is_direct and {getattr(call.func, "id", "") for call in reading.all(ast.Call)} <= {
        "print",
        "min",
        "max",
    }:
        for key in sorted(reading.wrong_keys - _keys_changed(tree), key=str):
            yield (
                diagnosis(
                    "never-changed",
                    "No line of your function changes `{key}`, and the rule does.",
                    key=key,
                ),
                [],
            )


ANALYSERS: list[Callable[[Reading], Found]] = [
    _parameter_overwritten,
    _function_as_a_value,
    _none_kept,
    _always_true,
    _unreachable,
    _returns_in_the_first_round,
    _returns_before_a_step,
    _thrown_away,
    _copies,
    _key_as_variable,
    _result_overwritten,
    _in_loops,
    _left_out,
]


def _within(node: ast.AST, *kinds: type) -> list[Any]:
    return [each for each in ast.walk(node) if isinstance(each, kinds)]


def _loaded(node: Any) -> set[str]:
    updated = {
        n.id for line in _within(node, ast.AugAssign) for n in _within(line.target, ast.Name)
    }
    return updated | {n.id for n in _within(node, ast.Name) if isinstance(n.ctx, ast.Load)}


def _stored(node: Any) -> set[str]:
    return {name.id for name in _within(node, ast.Name) if isinstance(name.ctx, ast.Store)}


def _keys_changed(node: ast.AST) -> set[object]:
    places = [each for each in _within(node, ast.Subscript) if isinstance(each.ctx, ast.Store)]
    return {place.slice.value for place in places if isinstance(place.slice, ast.Constant)}


def _blocks(tree: ast.AST) -> Iterator[list[Any]]:
    for line in _within(tree, ast.stmt):
        yield from filter(None, (getattr(line, field, None) for field in ("body", "orelse")))


def _always_returns(block: Sequence[Any]) -> bool:
    return any(
        isinstance(line, ast.Return)
        or (
            isinstance(line, ast.If) and _always_returns(line.body) and _always_returns(line.orelse)
        )
        for line in block
    )
