"""The edits within one line: another operator, name or number, or one part more or less."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from lessons.checking.compare import answer_key
from lessons.checking.feedback.repair.edits import Edit, EditContext, altered, negated, variable
from lessons.checking.feedback.repair.messages import MESSAGES
from lessons.checking.feedback.trees import is_not
from lessons.checking.running.source import function_called, is_target, nodes_in, parse

BOUNDARY: dict[type, type] = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
COMPARISONS = [*BOUNDARY, ast.Eq, ast.NotEq, ast.In]
ONLY_ALTERNATIVE = {ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.Eq, ast.IsNot: ast.NotEq}
ARITHMETIC = [ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod, ast.Div]

Variants = Iterator[tuple[str, Any]]  # Each is the id of a message, and the node to put in.


def expression_edits(context: EditContext) -> Iterator[Edit]:
    """Yield edits that replace one assignment, or one expression that ran in the failing case."""
    for node in _editable_nodes(context.tree.body, context):
        parent = context.parents[node]
        variants = list(_variants(node, parent, context))
        variants += _with_more_arithmetic(node, parent, context)
        if _is_condition(node, parent, context):
            variants += _other_conditions(node, parent, context)
        for kind, new in variants:
            change = context.replace(node, new)
            yield Edit(MESSAGES[kind], [node], [change], _habit(node, new, parent))


def swapped_and_or(context: EditContext) -> Iterator[Edit]:
    """Yield the edit that writes every `and` as `or`, and every `or` as `and`."""
    joined, other = context.nodes(ast.BoolOp), {" and ": " or ", " or ": " and "}
    whole = [node for node in joined if not isinstance(context.parents[node], ast.BoolOp)]
    # Without brackets the words also decide the grouping, so it is the text that is changed.
    texts = ["\n" * (n.lineno - 1) + context.source.location(n).part for n in whole]
    texts = [re.sub(" (and|or) ", lambda word: other[word[0]], text) for text in texts]
    new = [getattr(line, "value", None) for text in texts for line in parse(text).body]
    if len({type(node.op) for node in joined}) == 2 and len(new) == len(whole) and all(new):
        yield Edit(MESSAGES["and-or-swapped"], whole, list(map(context.replace, whole, new)))


def _editable_nodes(nodes: Any, context: EditContext) -> Iterator[Any]:
    """Yield every statement, and each expression whose line ran in the failing case.

    A docstring is skipped, and so is a `print` unless the exercise checks printing.
    """
    for node in nodes:
        value = node.value if isinstance(node, ast.Expr) else None
        is_idle_print = function_called(value) == "print"
        is_idle_print &= not answer_key(context.exercise).checks_printing
        if not isinstance(value, ast.Constant) and not is_idle_print:
            if isinstance(node, ast.expr | ast.stmt) and _may_matter(node, context):
                yield node
            yield from _editable_nodes(ast.iter_child_nodes(node), context)


def _may_matter(node: Any, context: EditContext) -> bool:
    return isinstance(node, ast.stmt) or node.lineno in context.lines_run


def _is_condition(node: Any, parent: Any, context: EditContext) -> bool:
    if isinstance(parent, ast.Return | ast.Assign):
        is_flag = getattr(node, "id", "") in context.flags and not is_target(node)
        return is_flag or is_not(node) or isinstance(node, ast.BoolOp | ast.Compare)
    return getattr(parent, "test", None) is node or isinstance(parent, ast.BoolOp) or is_not(parent)


def _variants(node: Any, parent: Any, context: EditContext) -> Variants:
    match node:
        case ast.Compare():
            yield from _other_comparisons(node)
        case ast.BoolOp():
            yield from _other_and_or(node)
        case ast.UnaryOp(ast.Not(), ast.BoolOp(op, [first, *rest])):
            yield "brackets", ast.BoolOp(op, [negated(first), *rest])
            yield "brackets", ast.BoolOp(op, list(map(negated, [first, *rest])))
        case ast.BinOp():
            # Text or a list that is multiplied twice over can fill the memory in one line.
            makes_sequence = type(context.outcome.expected) in (str, list)
            yield from _other_arithmetic(node, not makes_sequence or type(parent) is ast.Subscript)
        case ast.AugAssign(target, op, value):
            for other in (ast.Add, ast.Sub):
                if other is not type(op):
                    yield "operator", altered(node, op=other())
            yield "assignment", ast.Assign([target], value)
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            amount = value.operand if isinstance(value, ast.UnaryOp) else value  # As in `=- 1`.
            yield "assignment", ast.AugAssign(target, ast.Add(), amount)
            yield "assignment", ast.AugAssign(target, ast.Sub(), amount)
        case ast.Constant(value):
            for kind, constant in _other_constants(value, parent, context):
                if constant != value:
                    yield kind, ast.Constant(constant)
        case ast.Name():
            yield from _other_names(node, parent, context)
        case ast.Call(args=arguments):
            if len(arguments) == 2:
                yield "order", altered(node, args=arguments[::-1])
            if found := re.fullmatch(r"range\((0, )?len\((\w+)\)\)", ast.unparse(node)):
                yield "position-for-item", variable(found[2])
            yield from (("part-too-many", argument) for argument in arguments)
        case ast.Tuple([first, second]) | ast.List([first, second]):
            for kind, pair in _other_pairs(first, second):
                yield kind, altered(node, elts=list(pair))
        case ast.Subscript(ast.Subscript() as inner, index):
            for kind, (first, second) in _other_pairs(inner.slice, index):
                yield kind, altered(node, value=altered(inner, slice=first), slice=second)


def _other_pairs(first: Any, second: Any) -> Iterator[tuple[str, tuple[Any, Any]]]:
    """Yield two values swapped, and with the arithmetic that is on one moved to the other."""
    yield "order", (second, first)
    for side in ("left", "right"):
        if isinstance(first, ast.BinOp) and isinstance(getattr(first, side), ast.Name):
            yield "sum-misplaced", (getattr(first, side), altered(first, **{side: second}))
        if isinstance(second, ast.BinOp) and isinstance(getattr(second, side), ast.Name):
            yield "sum-misplaced", (altered(second, **{side: first}), getattr(second, side))


def _other_comparisons(node: Any) -> Variants:
    has_boolean = any(type(each.value) is bool for each in nodes_in(node, ast.Constant))
    for index, old in enumerate(map(type, node.ops)):
        for new in [ONLY_ALTERNATIVE[old]] if old in ONLY_ALTERNATIVE else COMPARISONS:
            if new is not old and not (new in BOUNDARY and has_boolean):
                kind = "boundary" if BOUNDARY.get(old) is new else "comparison"
                yield kind, altered(node, ops=[*node.ops[:index], new(), *node.ops[index + 1 :]])


def _other_and_or(node: ast.BoolOp) -> Variants:
    def joined(parts: list[Any]) -> Any:
        return ast.BoolOp(node.op, parts) if len(parts) > 1 else parts[0]

    values = node.values
    other = ast.And() if isinstance(node.op, ast.Or) else ast.Or()
    yield "and-or", altered(node, op=other)
    if len(values) > 2:
        for cut in range(1, len(values)):
            yield "and-or", ast.BoolOp(other, [joined(values[:cut]), joined(values[cut:])])
    elif is_not(values[0]) != is_not(values[1]):
        yield "not-misplaced", altered(node, values=list(map(negated, values)))
    for index, value in enumerate(values):
        before, after = values[:index], values[index + 1 :]
        yield "condition-too-many", joined([*before, *after])
        if isinstance(value, ast.BoolOp):
            first, *middle, last = value.values
            regrouped = [joined([*before, first]), *middle, joined([last, *after])]
            yield "brackets", ast.BoolOp(value.op, regrouped)
        elif is_not(value) and after:
            yield "brackets", joined([*before, negated(joined([negated(value), *after]))])


def _other_arithmetic(node: ast.BinOp, may_multiply: bool) -> Variants:
    left, right = node.left, node.right
    is_by_one = getattr(right, "value", None) == 1  # `* 1` would only take the part away.
    for operator in ARITHMETIC[:2] if is_by_one else ARITHMETIC:
        if operator is not type(node.op) and (may_multiply or operator is not ast.Mult):
            yield "operator", altered(node, op=operator())
    yield "order", altered(node, left=right, right=left)
    yield "part-too-many", left
    yield "part-too-many", right
    if isinstance(right, ast.BinOp):
        yield "brackets", altered(right, left=altered(node, right=right.left))
    if isinstance(left, ast.BinOp):
        yield "brackets", altered(left, right=altered(node, left=left.right))


def _other_constants(value: object, parent: Any, context: EditContext) -> Iterator[tuple[str, Any]]:
    if type(value) is int:
        # A number that is compared with something may have been meant as that thing's value.
        seen = context.values_seen(parent.left) if isinstance(parent, ast.Compare) else []
        numbers = [value + 1, value - 1, *context.numbers, *map(int, filter(str.isdecimal, seen))]
        yield from (("number", number) for number in dict.fromkeys(numbers))
    elif isinstance(value, str) and not isinstance(parent, ast.JoinedStr):
        kind = "key" if isinstance(parent, ast.Subscript | ast.Dict) else "text"
        texts = [value.lower(), value.replace("/n", "\n"), *context.texts]
        yield from ((kind, text) for text in dict.fromkeys(texts))


def _other_names(node: ast.Name, parent: Any, context: EditContext) -> Variants:
    name, is_called = node.id, getattr(parent, "func", None) is node
    if is_target(node):  # Renaming a target only ever fixes by making a later line right.
        return
    others = context.helpers if is_called else context.variables
    if not is_called or name in others:
        yield from (("name", variable(other)) for other in others if other != name)
    if name not in context.variables and not is_called:
        is_constant = name.title() in ("True", "False", "None")  # Or it is text without quotes.
        yield "name", ast.Constant(ast.literal_eval(name.title()) if is_constant else name)


def _with_more_arithmetic(node: Any, parent: Any, context: EditContext) -> Variants:
    """Yield a value with a small sum such as `+ 1` done to it.

    The node must be a variable that is read, a call or a sum. Nothing is yielded if the function is
    given a boolean, and no sums if it looks up keys in a dictionary that it is given.
    """
    is_variable = getattr(node, "id", "") in context.variables
    is_value = is_variable or isinstance(node, ast.BinOp | ast.Call)
    holders = ast.Expr | ast.Attribute | ast.Subscript
    is_object = isinstance(parent, holders) and parent.value is node
    if not is_value or is_object or is_target(node) or context.flags:
        return
    if not context.lookups:
        lengths = [number for number in context.numbers if number >= 15][:3]  # Of a track, say.
        wraps = [(operator, number) for operator in (ast.Mod, ast.Sub) for number in lengths]
        for operator, number in [(ast.Add, 1), (ast.Sub, 1), (ast.Mult, 2), *wraps]:
            yield "part-missing", ast.BinOp(node, operator(), ast.Constant(number))


def _other_conditions(node: Any, parent: Any, context: EditContext) -> Variants:
    yield "not-too-many" if is_not(node) else "not-missing", negated(node)
    is_whole = not isinstance(parent, ast.BoolOp)
    flags = list(map(variable, context.flags))
    thresholds = [
        ast.Compare(lookup, [ast.Gt()], [ast.Constant(number)])
        for lookup in context.lookups
        for number in context.numbers[:3]
    ]
    for condition in [*flags, *map(negated, flags), *thresholds]:
        if is_whole or flags:
            yield "condition-missing", ast.BoolOp(ast.And(), [node, condition])


def _habit(old: Any, new: Any, parent: Any) -> object:
    """Return a key that is equal for replacements of the same sort, such as each `>` by `>=`.

    It is None or False for a replacement that is not to be grouped with others.
    """
    old_operator, new_operator = (type(getattr(each, "op", None)) for each in (old, new))
    if new_operator is ast.Mult and not isinstance(old, ast.Name):
        return None
    match old:
        case ast.Name() | ast.Constant():
            return ast.unparse(old), ast.unparse(new), isinstance(parent, ast.Compare)
        case ast.Compare() if isinstance(new, ast.Compare):
            return type(old.ops[0]), type(new.ops[0])
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp() if type(old) is type(new):
            return old_operator is not new_operator and (old_operator, new_operator)
        case ast.Assign():
            return type(old), new_operator
    return None
