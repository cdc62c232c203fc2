"""The edits within a line: another sign, name or number, or a part more or less."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from lessons.checking.feedback.repair.edits import Edit, altered, placed, variable
from lessons.checking.feedback.repair.words import Words
from lessons.checking.feedback.trees import is_not, is_stored, name_called, within

BOUNDARY: dict[type, type] = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
COMPARISONS = [*BOUNDARY, ast.Eq, ast.NotEq, ast.In]
ONLY_FOR = {ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.Eq, ast.IsNot: ast.NotEq}
ARITHMETIC = [ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod]

Forms = Iterator[tuple[str, Any]]  # Each is a kind of slip, and the node that would mend it.


def edits_within_lines(parent: Any, words: Words) -> Iterator[Edit]:
    for field, value in ast.iter_fields(parent):
        if isinstance(parent, ast.FunctionDef) and field in ("args", "returns"):
            continue
        many = isinstance(value, list)
        for index, node in enumerate(value if many else [value]):
            if not hasattr(node, "lineno") or _has_no_effect(node, words):
                continue
            holder, key = (value, index) if many else (vars(parent), field)
            forms = [*_other_forms(node, parent, words), *_additions(node, parent, words)]
            if field == "test" or _is_a_condition(node, parent, words):
                forms += _other_conditions(node, words, whole=not isinstance(parent, ast.BoolOp))
            for kind, new in forms:
                yield Edit(kind, [node], [(holder, key, placed(new, node))], _habit(node, new))
            yield from edits_within_lines(node, words)


def _has_no_effect(line: Any, words: Words) -> bool:
    value = line.value if isinstance(line, ast.Expr) else None
    return isinstance(value, ast.Constant) or (name_called(value) == "print" and not words.prints)


def _is_a_condition(node: Any, parent: Any, words: Words) -> bool:
    if isinstance(parent, ast.Return | ast.Assign):
        is_flag = getattr(node, "id", "") in words.flags and not is_stored(node)
        return is_flag or is_not(node) or isinstance(node, ast.BoolOp | ast.Compare)
    return isinstance(parent, ast.BoolOp) or is_not(parent)


def _other_forms(node: Any, parent: Any, words: Words) -> Forms:
    match node:
        case ast.Compare():
            yield from _other_comparisons(node)
        case ast.BoolOp():
            yield from _other_joints(node)
        case ast.UnaryOp(ast.Not(), ast.BoolOp(op, [first, *rest])):
            yield "brackets", ast.BoolOp(op, [_negated(first), *rest])
            yield "brackets", ast.BoolOp(op, list(map(_negated, [first, *rest])))
        case ast.BinOp():
            # Text or a list that is multiplied twice over can fill the memory in one line.
            yield from _other_sums(node, not words.makes_text or isinstance(parent, ast.Subscript))
        case ast.AugAssign(target, op, value):
            signs = (sign() for sign in ARITHMETIC[:2] if sign is not type(op))
            yield from (("operator", altered(node, op=sign)) for sign in signs)
            yield "assignment", ast.Assign([target], value)
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            amount = value.operand if isinstance(value, ast.UnaryOp) else value
            yield from (("assignment", ast.AugAssign(target, o(), amount)) for o in ARITHMETIC[:2])
        case ast.Constant(value):
            forms = _other_constants(value, parent, words)
            yield from ((kind, ast.Constant(other)) for kind, other in forms if other != value)
        case ast.Name():
            yield from _other_names(node, parent, words)
        case ast.Call(args=arguments):
            if len(arguments) == 2:
                yield "order", altered(node, args=arguments[::-1])
            if found := re.fullmatch(r"range\((0, )?len\((\w+)\)\)", ast.unparse(node)):
                yield "position-for-item", variable(found[2])
            yield from (("part-too-many", argument) for argument in arguments)
        case ast.Tuple([first, second]):
            yield "order", altered(node, elts=[second, first])
        case ast.Subscript(ast.Subscript() as inner, index):
            yield "order", altered(node, value=altered(inner, slice=index), slice=inner.slice)
        case ast.Attribute(value, name, context):
            yield "key", ast.Subscript(value, ast.Constant(name), context)


def _other_comparisons(node: Any) -> Forms:
    has_a_boolean = any(type(each.value) is bool for each in within(node, ast.Constant))
    for index, sign in enumerate(map(type, node.ops)):
        for other in [ONLY_FOR[sign]] if sign in ONLY_FOR else COMPARISONS:
            if other is not sign and not (other in BOUNDARY and has_a_boolean):
                kind = "boundary" if BOUNDARY.get(sign) is other else "comparison"
                yield kind, altered(node, ops=[*node.ops[:index], other(), *node.ops[index + 1 :]])


def _other_joints(node: ast.BoolOp) -> Forms:
    def joined(parts: list[Any]) -> Any:
        return ast.BoolOp(node.op, parts) if len(parts) > 1 else parts[0]

    values, other = node.values, ast.And() if isinstance(node.op, ast.Or) else ast.Or()
    yield "and-or", altered(node, op=other)
    if len(values) > 2:
        for cut in range(1, len(values)):
            yield "and-or", ast.BoolOp(other, [joined(values[:cut]), joined(values[cut:])])
    elif is_not(values[0]) != is_not(values[1]):
        yield "not-misplaced", altered(node, values=list(map(_negated, values)))
    for index, value in enumerate(values):
        before, after = values[:index], values[index + 1 :]
        yield "condition-too-many", joined([*before, *after])
        if isinstance(value, ast.BoolOp):
            first, *middle, last = value.values
            regrouped = [joined([*before, first]), *middle, joined([last, *after])]
            yield "brackets", ast.BoolOp(value.op, regrouped)
        elif is_not(value) and after:
            yield "brackets", joined([*before, _negated(joined([_negated(value), *after]))])


def _other_sums(node: ast.BinOp, may_multiply: bool) -> Forms:
    left, right = node.left, node.right
    is_by_one = getattr(right, "value", None) == 1  # `* 1` would only take the part away.
    for sign in ARITHMETIC[:2] if is_by_one else ARITHMETIC:
        if sign is not type(node.op) and (may_multiply or sign is not ast.Mult):
            yield "operator", altered(node, op=sign())
    yield "order", altered(node, left=right, right=left)
    yield from (("part-too-many", side) for side in (left, right))
    if isinstance(right, ast.BinOp):
        yield "brackets", altered(right, left=altered(node, right=right.left))
    if isinstance(left, ast.BinOp):
        yield "brackets", altered(left, right=altered(node, left=left.right))


def _other_constants(value: object, parent: Any, words: Words) -> Iterator[tuple[str, Any]]:
    if isinstance(value, bool):
        yield "boolean", not value
    elif isinstance(value, int):
        yield from (("number", n) for n in dict.fromkeys([value + 1, value - 1, *words.numbers]))
    elif isinstance(value, str):
        kind = "key" if isinstance(parent, ast.Subscript | ast.Dict) else "text"
        if not isinstance(parent, ast.JoinedStr):
            texts = dict.fromkeys([value.lower(), value.replace("/n", "\n"), *words.texts])
            yield from ((kind, text) for text in texts)
        if value.isdecimal() or value.title() in ("True", "False"):
            yield "quoted-value", int(value) if value.isdecimal() else value.title() == "True"


def _other_names(node: ast.Name, parent: Any, words: Words) -> Forms:
    name, is_called = node.id, getattr(parent, "func", None) is node
    others = words.functions if is_called else words.variables
    if not is_called or name in others:
        yield from (("name", ast.Name(other, node.ctx)) for other in others if other != name)
    if name in words.variables:
        return
    for lookup in words.lookups:
        if getattr(lookup.slice, "value", "") == name:
            yield "key-as-variable", altered(lookup, ctx=node.ctx)
    if isinstance(node.ctx, ast.Load) and not is_called:
        is_constant = name.title() in ("True", "False", "None")
        yield "name", ast.Constant(ast.literal_eval(name.title()) if is_constant else name)


def _additions(node: Any, parent: Any, words: Words) -> Forms:
    """For a number that is worked out a little short."""
    is_value = isinstance(node, ast.BinOp | ast.Call) or getattr(node, "id", "") in words.variables
    is_whole = isinstance(parent, ast.Expr | ast.Attribute | ast.Subscript) and parent.value is node
    if not is_value or is_whole or is_stored(node) or words.flags:
        return
    for function in words.functions:
        yield "call-missing", ast.Call(variable(function), [node], [])
    if not words.lookups:
        rings = [number for number in words.numbers if number >= 15][:3]
        wraps = [(sign, number) for sign in (ast.Mod, ast.Sub) for number in rings]
        for sign, number in [(ast.Add, 1), (ast.Sub, 1), (ast.Mult, 2), *wraps]:
            yield "part-missing", ast.BinOp(node, sign(), ast.Constant(number))


def _other_conditions(node: Any, words: Words, whole: bool) -> Forms:
    yield "not-too-many" if is_not(node) else "not-missing", _negated(node)
    flags = list(map(variable, words.flags))
    thresholds = [
        ast.Compare(each, [ast.Gt()], [ast.Constant(number)])
        for each in words.lookups
        for number in words.numbers[:3]
    ]
    for condition in [*flags, *map(_negated, flags), *thresholds]:
        if whole or flags:
            yield "condition-missing", ast.BoolOp(ast.And(), [node, condition])
        if whole and flags:
            yield "other-way-missing", ast.BoolOp(ast.Or(), [node, condition])


def _habit(old: Any, new: Any) -> object:
    old_sign, new_sign = (type(getattr(each, "op", None)) for each in (old, new))
    if new_sign is ast.Mult and not isinstance(old, ast.Name):
        return None
    match old:
        case ast.Name() | ast.Constant():
            return ast.unparse(old), ast.unparse(new)
        case ast.Compare() if isinstance(new, ast.Compare):
            return type(old.ops[0]), type(new.ops[0])
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp() if type(old) is type(new):
            return old_sign is not new_sign and (old_sign, new_sign)
        case ast.Assign() | ast.Attribute():
            return type(old), new_sign
    return None


def _negated(node: Any) -> Any:
    return node.operand if is_not(node) else ast.UnaryOp(ast.Not(), node)
