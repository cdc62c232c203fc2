"""Every small edit of a learner's function that a slip could call for."""

import ast
import copy
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

BOUNDARY: dict[type, type] = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
COMPARISONS = [*BOUNDARY, ast.Eq, ast.NotEq]
MEMBERSHIP: dict[type, type] = {
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Is: ast.Eq,
    ast.IsNot: ast.NotEq,
}
ARITHMETIC = [ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod]
BLOCKS = (ast.If, ast.For, ast.While)


@dataclass
class Edit:
    kind: str
    nodes: Sequence[Any]  # What to point at.
    changes: list[tuple[Any, Any, Any]]  # A list or a node's fields, a key, and the other value.

    def toggle(self) -> None:
        """Makes the edit in the tree, or takes it back."""
        for index, (holder, key, new) in enumerate(self.changes):
            self.changes[index], holder[key] = (holder, key, holder[key]), new


@dataclass(frozen=True)
class Words:
    """What an edit may write. None of it is a line of the model answer."""

    variables: Sequence[str]
    functions: Sequence[str]  # The exercises that this one may call.
    numbers: Sequence[int]
    texts: Sequence[str]
    makes_text: bool  # Or anything else that is long.
    flags: Sequence[str]  # The parameters that are booleans.
    lookups: Sequence[ast.Subscript]  # Such as `pet["food"]`, for each key of an argument.
    changes: Sequence[ast.stmt]  # Each mends one value in the failing case's dictionary.


def edits_of(tree: ast.FunctionDef, words: Words, prints: bool) -> Iterator[Edit]:
    alike: defaultdict[tuple[str, object], list[Edit]] = defaultdict(list)
    for edit, sameness in [*_in_expressions(tree, words, prints), *_in_blocks(tree, words)]:
        yield edit
        alike[edit.kind, sameness].append(edit)
    for (kind, sameness), edits in alike.items():  # One slip, made in several places.
        places = {(id(holder), key) for edit in edits for holder, key, _new in edit.changes}
        if sameness and len(places) == len(edits) > 1 and "Mult" not in str(sameness):
            yield Edit(kind, [e.nodes[0] for e in edits], [e.changes[0] for e in edits])


def _in_expressions(parent: Any, words: Words, prints: bool) -> Iterator[tuple[Edit, object]]:
    for field, value in ast.iter_fields(parent):
        many = isinstance(value, list)
        for index, node in enumerate(value if many else [value]):
            if not hasattr(node, "lineno") or (
                field in ("args", "returns") and isinstance(parent, ast.FunctionDef)
            ):
                continue
            if isinstance(node, ast.Expr) and (
                isinstance(node.value, ast.Constant) or (_is_print(node) and not prints)
            ):
                continue
            holder, key = (value, index) if many else (vars(parent), field)
            is_condition = field == "test" or isinstance(parent, ast.BoolOp) or _is_not(parent)
            found = [*_other_forms(node, parent, words), *_additions(node, parent, words)]
            is_boolean = (
                isinstance(node, ast.BoolOp | ast.Compare)
                or _is_not(node)
                or getattr(node, "id", "") in words.flags
            )
            if is_condition or (is_boolean and isinstance(parent, ast.Return | ast.Assign)):
                found += _other_conditions(node, words, whole=not isinstance(parent, ast.BoolOp))
            for kind, new in found:
                yield Edit(kind, [node], [(holder, key, _placed(new, node))]), _sameness(node, new)
            yield from _in_expressions(node, words, prints)


def _other_forms(node: Any, parent: Any, words: Words) -> Iterator[tuple[str, Any]]:
    match node:
        case ast.Compare(ops=ops):
            for index, sign in enumerate(map(type, ops)):
                for other in [MEMBERSHIP[sign]] if sign in MEMBERSHIP else [*COMPARISONS, ast.In]:
                    if other is not sign and (other not in BOUNDARY or not _has(node, bool)):
                        kind = "boundary" if BOUNDARY.get(sign) is other else "comparison"
                        yield kind, _with(node, ops=[*ops[:index], other(), *ops[index + 1 :]])
        case ast.BoolOp(op, values):
            joint = ast.And() if isinstance(op, ast.Or) else ast.Or()
            yield "and-or", _with(node, op=joint)
            for cut in range(1, len(values)) if len(values) > 2 else ():
                yield (
                    "and-or",
                    ast.BoolOp(joint, [_joined(op, values[:cut]), _joined(op, values[cut:])]),
                )
            yield from (("brackets", each) for each in _regrouped(op, values))
            if len(values) == 2 and _is_not(values[0]) != _is_not(values[1]):
                yield "not-misplaced", _with(node, values=list(map(_negated, values)))
            for index in range(len(values)):
                yield "condition-too-many", _joined(op, [*values[:index], *values[index + 1 :]])
        case ast.UnaryOp(ast.Not(), ast.BoolOp(op, [first, *rest])):
            yield "brackets", ast.BoolOp(op, [_negated(first), *rest])
            yield "brackets", ast.BoolOp(op, list(map(_negated, [first, *rest])))
        case ast.BinOp(left, op, right):
            # Text or a list that is multiplied twice over can fill the memory in one line.
            is_safe = not words.makes_text or isinstance(parent, ast.Subscript)
            signs = [o for o in ARITHMETIC if o is not ast.Mult or is_safe]
            if getattr(right, "value", None) == 1:  # `* 1` would only take the part away.
                signs = signs[:2]
            yield from (("operator", _with(node, op=o())) for o in signs if o is not type(op))
            yield "order", _with(node, left=right, right=left)
            yield from (("part-too-many", side) for side in (left, right))
            if isinstance(right, ast.BinOp):
                yield "brackets", _with(right, left=_with(node, right=right.left))
            if isinstance(left, ast.BinOp):
                yield "brackets", _with(left, right=_with(node, left=left.right))
        case ast.AugAssign(target, op, value):
            yield from (
                ("operator", _with(node, op=o())) for o in ARITHMETIC[:2] if o is not type(op)
            )
            yield "assignment", ast.Assign([target], value)
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            amount = value.operand if isinstance(value, ast.UnaryOp) else value
            yield from (("assignment", ast.AugAssign(target, o(), amount)) for o in ARITHMETIC[:2])
        case ast.Constant(bool(value)):
            yield "boolean", ast.Constant(not value)
        case ast.Constant(int(value)):
            numbers = dict.fromkeys([value + 1, value - 1, *words.numbers])
            yield from (("number", ast.Constant(number)) for number in numbers if number != value)
        case ast.Constant(str(text)):
            is_key = isinstance(parent, ast.Subscript | ast.Dict)
            for word in dict.fromkeys([text.lower(), text.replace("/n", "\n"), *words.texts]):
                if word != text and not isinstance(parent, ast.JoinedStr):
                    yield "key" if is_key else "text", ast.Constant(word)
            if text.isdigit() or text.title() in ("True", "False"):
                yield (
                    "quoted-value",
                    ast.Constant(int(text) if text.isdigit() else text.title() == "True"),
                )
        case ast.Name(name, context):
            is_called = isinstance(parent, ast.Call) and parent.func is node
            others = words.functions if is_called else words.variables
            if not is_called or name in others:
                yield from (("name", ast.Name(other, context)) for other in others if other != name)
            for lookup in words.lookups:
                if getattr(lookup.slice, "value", "") == name and name not in words.variables:
                    yield "key-as-variable", _with(lookup, ctx=context)
            if name not in words.variables and isinstance(context, ast.Load) and not is_called:
                is_constant = name.title() in ("True", "False", "None")
                yield "name", ast.Constant(ast.literal_eval(name.title()) if is_constant else name)
        case ast.Call(args=arguments) | ast.Tuple(elts=arguments):
            field = "args" if isinstance(node, ast.Call) else "elts"
            if len(arguments) == 2:
                yield "order", _with(node, **{field: arguments[::-1]})
            if found := re.fullmatch(r"range\((0, )?len\((\w+)\)\)", ast.unparse(node)):
                yield "position-for-item", ast.Name(found[2], ast.Load())
            if field == "args":
                yield from (("part-too-many", argument) for argument in arguments)
        case ast.Subscript(ast.Subscript() as inner, index):
            yield "order", _with(node, value=_with(inner, slice=index), slice=inner.slice)
        case ast.Attribute(value, name, context):
            yield "key", ast.Subscript(value, ast.Constant(name), context)


def _additions(node: Any, parent: Any, words: Words) -> Iterator[tuple[str, Any]]:
    """For a number that is worked out a little short."""
    is_value = isinstance(node, ast.BinOp | ast.Call) or getattr(node, "id", "") in words.variables
    if (
        not is_value
        or isinstance(getattr(node, "ctx", None), ast.Store)
        or isinstance(parent, ast.Expr | ast.Attribute)
    ):
        return
    if (
        getattr(parent, "value", None) is node and isinstance(parent, ast.Subscript)
    ) or words.flags:
        return
    for function in words.functions:
        yield "call-missing", ast.Call(ast.Name(function, ast.Load()), [node], [])
    sums = [(ast.Add, 1), (ast.Sub, 1), (ast.Mult, 2)] if not words.lookups else []
    rings = [number for number in words.numbers if number >= 15 and not words.lookups]
    for op, number in [*sums, *((op, number) for op in (ast.Mod, ast.Sub) for number in rings[:3])]:
        yield "part-missing", ast.BinOp(node, op(), ast.Constant(number))


def _other_conditions(node: Any, words: Words, whole: bool) -> Iterator[tuple[str, Any]]:
    if isinstance(getattr(node, "ctx", None), ast.Store):
        return
    yield "not-too-many" if _is_not(node) else "not-missing", _negated(node)
    flags = [ast.Name(name, ast.Load()) for name in words.flags]
    more: list[ast.expr] = [*flags, *map(_negated, flags)]
    more += [
        ast.Compare(each, [ast.Gt()], [ast.Constant(n)])
        for each in words.lookups
        for n in words.numbers[:3]
    ]
    for condition in more if whole or flags else ():
        yield "condition-missing", ast.BoolOp(ast.And(), [node, condition])
        if flags and whole:
            yield "other-way-missing", ast.BoolOp(ast.Or(), [node, condition])


def _in_blocks(tree: ast.FunctionDef, words: Words) -> Iterator[tuple[Edit, object]]:
    for parent in ast.walk(tree):
        for field in ("body", "orelse") if isinstance(parent, ast.stmt) else ():
            if block := getattr(parent, field, None):
                for kind, line, new in _other_blocks(block, words):
                    lines = [_placed(each, line) for each in new or [ast.Pass()]]
                    sameness: object = kind in ("print-for-return", "no-return")
                    if kind == "line-too-many" and parent is not tree:
                        sameness = ast.dump(line)
                    yield Edit(kind, [line], [(vars(parent), field, lines)]), sameness
    if not isinstance(last := tree.body[-1], ast.Return):
        endings = [
            *(ast.Name(n, ast.Load()) for n in words.variables),
            *map(ast.Constant, (False, True)),
        ]
        for ending in endings:
            body = [*tree.body, _placed(ast.Return(ending), last)]
            yield Edit("no-last-return", [_last_line(last)], [(vars(tree), "body", body)]), None


def _other_blocks(block: list[Any], words: Words) -> Iterator[tuple[str, Any, list[Any]]]:
    for index, line in enumerate(block):
        before, after = block[:index], block[index + 1 :]
        if (
            isinstance(line, ast.Expr)
            and isinstance(line.value, ast.Constant)
            and index == 0
            and isinstance(line.value.value, str)
        ):
            continue
        for kind, culprit, lines in _other_lines(line, words):
            yield kind, culprit, [*before, *lines, *after]
        if not isinstance(line, BLOCKS) or isinstance(line, ast.If):
            yield "line-too-many", line, [*before, *after]
        yield from (
            ("change-missing", line, [*before, line, each, *after]) for each in words.changes
        )
        for count in range(1, min(3, len(after)) + 1) if isinstance(line, BLOCKS) else ():
            if isinstance(after[count - 1], ast.Return) and not isinstance(line, ast.If):
                break
            yield (
                "outside-its-block",
                after[0],
                [*before, _with(line, body=line.body + after[:count]), *after[count:]],
            )
        match line, after:
            case ast.Assign() | ast.AugAssign(), [ast.If() as second, *rest]:
                yield (
                    "before-its-if",
                    line,
                    [*before, _with(second, body=[line, *second.body]), *rest],
                )
            case ast.If(orelse=[]), [ast.If() as second, *rest]:
                yield "if-for-elif", second, [*before, _with(line, orelse=[second]), *rest]
            case ast.Assign([one], first), [ast.Assign([two], value) as second, *rest]:
                both = ast.Assign(
                    [ast.Tuple([one, two], ast.Store())], ast.Tuple([first, value], ast.Load())
                )
                yield "changed-too-soon", line, [*before, both, *rest]
    for here, there in combinations(range(len(block)), 2):
        early, between, late = block[here], block[here + 1 : there], block[there]
        if any(isinstance(each, ast.Return) for each in block[here : there + 1]):
            continue
        if not isinstance(early, ast.Expr):
            yield "too-late", late, [*block[:here], late, early, *between, *block[there + 1 :]]
        if between and not isinstance(early, ast.Expr):
            yield "too-early", early, [*block[:here], *between, late, early, *block[there + 1 :]]


def _other_lines(line: Any, words: Words) -> Iterator[tuple[str, Any, list[Any]]]:
    match line:
        case ast.Expr(ast.Call(args=[value])) if _is_print(line):
            yield "print-for-return", line, [ast.Return(value)]
        case ast.Return(ast.Call(ast.Name("print"), [value])):
            yield "print-for-return", line, [ast.Return(value)]
        case ast.Expr(value):
            yield "no-return", line, [ast.Return(value)]
            for kept in _ways_to_keep(value, words):
                yield "value-thrown-away", line, [kept]
        case ast.Assign(_targets, ast.Call(ast.Attribute()) as call):
            yield "none-kept", line, [ast.Expr(call)]
        case ast.If(test, body, []):
            yield "if-for-while", line, [ast.While(test, body, [])]
        case ast.While(test, body):
            yield "while-for-if", line, [ast.If(test, body, [])]
    if isinstance(line, ast.If) and isinstance(line.body[-1], ast.If):
        yield "inside-a-block", line.body[-1], list(_unnested(line))
    if isinstance(line, ast.If) and len(line.orelse) == 1 and isinstance(line.orelse[0], ast.If):
        yield "elif-for-if", line.orelse[0], [_with(line, orelse=[]), line.orelse[0]]
        yield "elif-for-if", line.orelse[0], list(_unchained(line))
        branches = list(_unchained(line))
        for later in branches[1:]:
            yield "asked-too-late", later, [_with(later, orelse=[line])]
    for field in ("body", "orelse") if isinstance(line, BLOCKS) else ():
        inner = getattr(line, field)
        if inner and inner[0].col_offset == line.col_offset:  # It is an `elif`.
            continue
        for cut in range(max(field == "body", len(inner) - 3), len(inner)):
            yield (
                "inside-a-block" if cut else "under-an-else",
                inner[cut],
                [_with(line, **{field: inner[:cut]}), *inner[cut:]],
            )
        if len(inner) > 1 and field == "body":
            yield "inside-a-block", inner[0], [inner[0], _with(line, body=inner[1:])]


def _ways_to_keep(value: ast.expr, words: Words) -> Iterator[ast.stmt]:
    match value:
        case ast.Compare(ast.Name() | ast.Subscript() as left, [ast.Eq()], [right]):
            yield ast.Assign([_stored(left)], right)
        case ast.BinOp(ast.Name() | ast.Subscript() as left, op, right):
            yield ast.AugAssign(_stored(left), op, right)
        case ast.Call(function, arguments):
            names = [
                each
                for each in [*arguments, getattr(function, "value", None)]
                if isinstance(each, ast.Name)
            ]
            yield from (ast.Assign([_stored(name)], value) for name in names)
            if len(names) == 2:
                yield ast.Assign([ast.Tuple(list(map(_stored, names)), ast.Store())], value)


def _regrouped(op: ast.boolop, values: list[Any]) -> Iterator[ast.expr]:
    for index, value in enumerate(values):
        before, after = values[:index], values[index + 1 :]
        if isinstance(value, ast.BoolOp):
            first, *middle, last = value.values
            yield ast.BoolOp(
                value.op, [_joined(op, [*before, first]), *middle, _joined(op, [last, *after])]
            )
        elif _is_not(value) and after:
            yield _joined(op, [*before, _negated(ast.BoolOp(op, [value.operand, *after]))])


def _unchained(line: ast.If) -> Iterator[ast.stmt]:
    is_elif = len(line.orelse) == 1 and isinstance(line.orelse[0], ast.If)
    yield _with(line, orelse=[]) if is_elif else line
    yield from _unchained(line.orelse[0]) if is_elif else ()  # type: ignore[arg-type]


def _unnested(line: Any) -> Iterator[ast.stmt]:
    is_nest = len(line.body) > 1 and isinstance(line.body[-1], ast.If)
    yield _with(line, body=line.body[:-1]) if is_nest else line
    yield from _unnested(line.body[-1]) if is_nest else ()


def _sameness(old: Any, new: Any) -> object:
    if isinstance(old, ast.Name | ast.Constant):
        return ast.unparse(old), ast.unparse(new)
    if type(old) is type(new) and isinstance(old, ast.Compare):
        return type(old.ops[0]), type(new.ops[0])
    if (
        isinstance(old, ast.BinOp | ast.AugAssign | ast.BoolOp)
        and type(old) is type(new)
        and type(old.op) is not type(new.op)
    ):
        return type(old.op), type(new.op)
    return (
        (type(old), type(getattr(new, "op", None)))
        if isinstance(old, ast.Assign | ast.Attribute)
        else None
    )


def _with(node: Any, **fields: Any) -> Any:
    vars(other := copy.copy(node)).update(fields)
    return other


def _placed(new: Any, old: Any) -> Any:
    if not hasattr(new, "lineno"):
        ast.copy_location(new, old)
    for child in ast.iter_child_nodes(new):
        if "lineno" in child._attributes and not hasattr(child, "lineno"):
            _placed(child, new)
    return new


def _stored(node: Any) -> Any:
    return _with(node, ctx=ast.Store())


def _joined(op: ast.boolop, values: list[Any]) -> Any:
    return ast.BoolOp(op, values) if len(values) > 1 else values[0]


def _negated(node: Any) -> Any:
    return node.operand if _is_not(node) else ast.UnaryOp(ast.Not(), node)


def _has(node: ast.AST, kind: type) -> bool:
    return any(
        isinstance(each, ast.Constant) and type(each.value) is kind for each in ast.walk(node)
    )


def _is_not(node: Any) -> bool:
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)


def _is_print(line: ast.Expr) -> bool:
    return isinstance(line.value, ast.Call) and getattr(line.value.func, "id", "") == "print"


def _last_line(line: Any) -> Any:
    return _last_line((line.orelse or line.body)[-1]) if isinstance(line, BLOCKS) else line
