"""Lint rules about a value that is not what its writer takes it for, or that goes nowhere."""

import ast
import re
import sys
from collections.abc import Iterator
from typing import Any

from lessons.checking.feedback.exceptions import describe_type
from lessons.checking.feedback.repair.edits import (
    Edit,
    EditContext,
    altered,
    assignment,
    placed_at,
    variable,
)
from lessons.checking.feedback.trees import keys_assigned, model_tree, names_read
from lessons.checking.running.source import (
    function_called,
    is_target,
    method_called,
    names_assigned,
    nodes_in,
)
from lessons.language import diagnosis

IN_PLACE = {"append", "clear", "extend", "insert", "remove", "reverse", "seed", "shuffle", "sort"}
# How a replay shows each type.
REPRS = {"int": r"-?\d+$", "str": "['\"]", "list": r"\[", "tuple": r"\(", "bool": "True$|False$"}


def library_rebound(context: EditContext) -> Iterator[Edit]:
    """Yield an edit that turns `random.seed = 1` into `random.seed(1)`."""
    message = diagnosis(
        "library-rebound",
        "This line replaces `{name}` with a value, and never calls it. To call a function, put the "
        "value in round brackets after its name.",
    )
    for line in context.executed(ast.Assign):
        match line.targets:
            case [ast.Attribute(ast.Name(module)) as target] if module in sys.stdlib_module_names:
                call = ast.Expr(ast.Call(altered(target, ctx=ast.Load()), [line.value], []))
                told = message.about(name=ast.unparse(target))
                yield Edit(told, [line], [context.replace(line, call)])


def self_left_out(context: EditContext) -> Iterator[Edit]:
    """Yield an edit that turns `sweets` into `self.sweets`, in a method."""
    message = diagnosis(
        "self-left-out",
        "Without `self.` in front, `{part}` is a variable of this one call, and no part of the "
        "object.",
    )
    if context.parameters[:1] == ["self"]:
        in_model = nodes_in(model_tree(context.exercise.model), ast.Attribute)
        attributes = {each.attr for each in in_model if ast.unparse(each.value) == "self"}
        for node in context.nodes(ast.Name):
            if node.id in attributes and (is_target(node) or node.id not in context.parameters):
                fixed = ast.Attribute(variable("self"), node.id, node.ctx)
                yield Edit(message, [node], [context.replace(node, fixed)], habit=node.id)


def parameter_overwritten(context: EditContext) -> Iterator[Edit]:
    """Yield an edit that deletes a line which replaces a parameter before its value is used."""
    message = diagnosis(
        "parameter-overwritten",
        "This line gives `{name}` a new value, so the one that was passed in is lost. A parameter "
        "already has its value.",
    )
    unread = set(context.parameters)
    for line in context.tree.body:
        if isinstance(line, ast.Assign) and not names_read(line) & set(context.parameters):
            for name in sorted(names_assigned(line) & unread)[:1]:
                change = context.replace(line)
                yield Edit(message.about(name=name), [line], [change], habit=True, is_certain=True)
        unread -= names_read(line)


def function_not_called(context: EditContext) -> Iterator[Edit]:
    """Yield an edit that adds the missing brackets after the name of an exercise or a method.

    Where the function names itself without a call, the edits put each of its variables there.
    """
    not_called = diagnosis(
        "function-not-called",
        "`{name}` is only named here, and not called. A call has round brackets, with its values "
        "inside.",
    )
    own_name = diagnosis(
        "returns-itself",
        "`{name}` is the function's own name, and not one of its values. Which one do you mean?",
    )
    parameters = {each.name: each.parameters for each in context.lesson.exercises}
    methods = {each.name for each in nodes_in(model_tree(context.exercise.model), ast.FunctionDef)}
    methods.update(dir(str), dir(list), dir(dict), dir(set))
    for node in context.nodes(ast.Name, ast.Attribute):
        is_called = getattr(context.parents[node], "func", None) is node
        if is_called or is_target(node) or getattr(node, "id", "") in context.variables:
            continue
        if isinstance(node, ast.Attribute):
            change = context.replace(node, ast.Call(node, [], []))
            if node.attr in methods:
                yield Edit(not_called.about(name=f".{node.attr}"), [node], [change], habit=True)
        elif node.id == context.tree.name:
            for name in context.variables:
                change = context.replace(node, variable(name))
                yield Edit(own_name.about(name=node.id), [node], [change])
        elif node.id in parameters:
            names = parameters[node.id]
            if not set(names) <= set(context.variables):
                names = context.parameters[: len(names)]
            change = context.replace(node, ast.Call(node, list(map(variable, names)), []))
            yield Edit(not_called.about(name=node.id), [node], [change], habit=True)


def none_kept(context: EditContext) -> Iterator[Edit]:
    """Yield edits for `deck = deck.sort()`, which keeps the None that such a method returns.

    They make the call a line of its own, and may then assign or return what the call changed.
    """
    message = diagnosis(
        "none-kept",
        "`.{name}` only makes a change, and returns `None`. This line takes that `None` for the "
        "result.",
    )
    for line in context.executed(ast.Assign, ast.Return):
        if method_called(line.value) in IN_PLACE:
            call, told = line.value, message.about(name=method_called(line.value))
            yield Edit(told, [line], [context.replace(line, ast.Expr(call))], habit=True)
            for changed in (call.func.value, *call.args):
                kept = altered(line, value=changed)
                yield Edit(told, [line], [context.replace(line, ast.Expr(call), kept)])


def always_true(context: EditContext) -> Iterator[Edit]:
    """Yield edits for a constant that is used as a condition, as in `key == "f" or "F"`.

    The edit completes the comparison.
    """
    message = diagnosis(
        "always-true",
        "On its own, `{part}` always counts as true. Each condition needs a whole comparison.",
    )
    constants = context.exercise.rules
    for node in context.nodes(ast.Constant, ast.Name):
        parent = context.parents[node]
        is_named = isinstance(node, ast.Name)
        value = node.id.isupper() and constants.get(node.id) if is_named else node.value
        is_test = isinstance(parent, ast.If) and parent.test is node
        whole = parent
        while isinstance(whole, ast.BoolOp | ast.UnaryOp):
            whole = context.parents[whole]
        decides = hasattr(whole, "test") or type(context.outcome.expected) is bool
        if value and (is_test or (isinstance(parent, ast.BoolOp) and decides)):
            first = getattr(parent, "values", [None])[0]
            if isinstance(first, ast.Compare):
                completed = altered(first, comparators=[node])
                yield Edit(message, [node], [context.replace(node, completed)], habit=True)
            yield Edit(message, [node], [], is_certain=True)


def quoted_value(context: EditContext) -> Iterator[Edit]:
    """Yield an edit that takes the quotes off a number, a boolean or the name of a variable."""
    message = diagnosis(
        "quoted-value",
        "Quotes make `{part}` a piece of text. Write the value itself, with no quotes around it.",
    )
    names = [*context.variables, *filter(str.isupper, context.exercise.rules)]
    for node in context.nodes(ast.Constant):
        text, is_in_f_string = node.value, isinstance(context.parents[node], ast.JoinedStr)
        if not isinstance(text, str) or is_in_f_string:
            continue
        if re.fullmatch(r"0|[1-9][0-9]*|True|False|None", text.title()):
            constant = ast.Constant(ast.literal_eval(text.title()))
            yield Edit(message, [node], [context.replace(node, constant)], habit=True)
        elif text in names:
            yield Edit(message, [node], [context.replace(node, variable(text))], habit=True)


def types_compared(context: EditContext) -> Iterator[Edit]:
    """Yield, with no change, an `==` or `!=` whose sides the replay saw to differ in type."""
    message = diagnosis(
        "kinds-compared", "This compares {kind} with {other}. Compare two things of one kind."
    )
    for node in context.executed(ast.Compare):
        left, right = (_type_seen(side, context) for side in (node.left, node.comparators[0]))
        asks_for_zero = {left, right} == {"int", "bool"} and "False" in ast.unparse(node)
        differ = left and right and left != right and not asks_for_zero
        if isinstance(node.ops[0], ast.Eq | ast.NotEq) and differ:
            told = message.about(kind=describe_type(left), other=describe_type(right))
            yield Edit(told, [node], [], is_certain=True)


def _type_seen(node: ast.expr, context: EditContext) -> str:
    """Return the name of the one type that the replay saw this value have, or else ""."""
    values = context.values_seen(node) or [ast.unparse(node)]
    return next((n for n, text in REPRS.items() if all(re.match(text, v) for v in values)), "")


def list_in_list(context: EditContext) -> Iterator[Edit]:
    """Yield edits for `[[0] * 4] * 2`, which shares one list, and for `.append([...])`.

    The first gets a separate list in each place, and the second becomes `.extend([...])`.
    """
    shared = diagnosis(
        "list-shared",
        "This does not copy the inner list: every place holds the very same one. A change to one "
        "is a change to all.",
    )
    nested = diagnosis(
        "list-appended",
        "`.append` adds one item, and here that item is a whole list. So you get a list of lists.",
    )
    for node in context.executed(ast.BinOp, ast.Call, ast.List):
        match node:
            case ast.BinOp(ast.List([inner]), ast.Mult(), count) if _may_be_a_list(inner, context):
                copies = f"[list({ast.unparse(inner)}) for _ in range({ast.unparse(count)})]"
                separate = ast.parse(copies, mode="eval").body
                yield Edit(shared, [node], [context.replace(node, separate)])
            case ast.List([ast.Name(one) as first, ast.Name(two)]) if one == two:
                copy = ast.Call(variable("list"), [first], [])
                if _type_seen(first, context) == "list":
                    yield Edit(shared, [node], [(node.elts, 0, placed_at(copy, first))], None, True)
            case ast.Call(ast.Attribute(attr="append") as method, [ast.List() | ast.BinOp()]):
                extend = altered(method, attr="extend")
                yield Edit(nested, [node], [context.replace(method, extend)], habit=True)


def _may_be_a_list(node: ast.expr, context: EditContext) -> bool:
    return bool(nodes_in(node, ast.List, ast.ListComp)) or ast.unparse(node) in context.variables


def value_thrown_away(context: EditContext) -> Iterator[Edit]:
    """Yield edits that keep, print or return the value of a line which only works it out."""
    not_returned = diagnosis(
        "no-return", "This line works something out, but only `return` hands a result back."
    )
    not_printed = diagnosis("unprinted", "This line works something out, but does not `print` it.")
    not_kept = diagnosis(
        "value-thrown-away",
        "This line works something out and then throws it away. Nothing changes unless an `=`, "
        "`+=` or `-=` keeps it.",
    )
    for line in context.nodes(ast.Expr):
        value = line.value
        is_text = isinstance(value, ast.Constant) and not isinstance(value.value, int)
        if is_text or function_called(value) == "print" or method_called(value) in IN_PLACE:
            continue
        if context.outcome.fault == "printed":
            printed = ast.Expr(ast.Call(variable("print"), [value], []))
            yield Edit(not_printed, [line], [context.replace(line, printed)], habit=True)
        is_working = isinstance(value, ast.Compare | ast.BinOp)
        for habit, kept in enumerate(ways_to_keep(value), 1):
            yield Edit(not_kept, [line], [context.replace(line, kept)], habit, is_working)
        is_change = is_working and type(context.outcome.expected) is dict
        if context.gave_nothing and not is_change:
            yield Edit(not_returned, [line], [context.replace(line, ast.Return(value))], habit=True)


def ways_to_keep(value: Any) -> Iterator[ast.stmt]:
    """Yield the assignments that a bare expression, such as `x + 1` or `f(x)`, may be meant as."""
    match value:
        case ast.Compare(ast.Name() | ast.Subscript() as left, [ast.Eq()], [right]):
            yield assignment(left, right)
        case ast.BinOp(left):
            while isinstance(left, ast.BinOp):
                left = left.left
            if isinstance(left, ast.Name | ast.Subscript):
                yield assignment(left, value)
        case ast.Call(function, arguments):
            used = [*arguments, getattr(function, "value", None)]
            places = [each for each in used if isinstance(each, ast.Name | ast.Subscript)]
            yield from (assignment(place, value) for place in places)
            if len(places) == 2:
                both = [altered(place, ctx=ast.Store()) for place in places]
                yield assignment(ast.Tuple(both), value)


def copied_value(context: EditContext) -> Iterator[Edit]:
    """Yield edits for a variable that is taken from a dictionary, as in `hunger = pet["hunger"]`.

    If only the variable is changed later, the edit writes it back. If the dictionary is changed,
    and an `if` then tests the old variable, the edit makes that `if` read the dictionary.
    """
    copy_changed = diagnosis(
        "copy-changed",
        "`{name}` is only a copy of `{place}`. This line changes the copy, and the dictionary "
        "stays as it was.",
    )
    stale = diagnosis(
        "stale-copy",
        "`{name}` was worked out from `{place}` before that changed. So this `if` still goes by "
        "the old number.",
    )
    for line in context.executed(ast.Assign):
        places = [p for p in nodes_in(line.value, ast.Subscript) if type(p.slice) is ast.Constant]
        if not isinstance(line.targets[0], ast.Name) or not places:
            continue
        name, place = line.targets[0].id, places[0]
        words = {"name": name, "place": ast.unparse(place).replace("'", '"')}
        assignments = context.nodes(ast.Assign, ast.AugAssign)
        later = [each for each in assignments if each.lineno > line.lineno]
        to_copy = [each for each in later if name in names_assigned(each)]
        to_place = [each for each in later if place.slice.value in keys_assigned(each)]
        if to_copy and not to_place and line.value is place:
            change = context.replace(to_copy[0], to_copy[0], assignment(place, variable(name)))
            yield Edit(copy_changed.about(**words), to_copy[:1], [change])
        for test in context.executed(ast.If):
            if to_place and test.lineno > to_place[0].lineno and name in names_read(test.test):
                uses = [node for node in nodes_in(test.test, ast.Name) if node.id == name]
                changes = [context.replace(node, line.value) for node in uses]
                yield Edit(stale.about(**words), [test], changes, habit=True)


def key_as_variable(context: EditContext) -> Iterator[Edit]:
    """Yield an edit that turns `food = 0` or `pet.food` into `pet["food"]`."""
    bare = diagnosis(
        "key-as-variable",
        "`{part}` on its own is just a variable, and no part of the dictionary. Use the "
        "dictionary's name, and square brackets.",
    )
    dotted = diagnosis(
        "dot-for-brackets",
        "A dictionary has no `.{name}`. Its values are looked up with square brackets, and the "
        "key in quotes.",
    )
    for lookup in context.lookups:
        key = lookup.slice.value  # type: ignore[attr-defined]
        uses = [node for node in context.nodes(ast.Name) if node.id == key]
        copies = [line for line in context.nodes(ast.Assign) if line.targets[0] in uses]
        # With `food = pet["food"]` it is a variable on purpose.
        is_on_purpose = any(nodes_in(line.value, ast.Subscript) for line in copies)
        if key not in context.parameters and (not is_on_purpose or all(map(is_target, uses))):
            for node in uses:
                change = context.replace(node, altered(lookup, ctx=node.ctx))
                yield Edit(bare, [node], [change], habit=True)
        for node in context.nodes(ast.Attribute):
            if node.attr == key:
                change = context.replace(node, altered(lookup, ctx=node.ctx))
                yield Edit(dotted.about(name=key), [node], [change], habit=True)


def result_overwritten(context: EditContext) -> Iterator[Edit]:
    """Yield edits for an assignment that replaces a result which an earlier line worked out.

    They join the two values with `or` or `and`, so there are none unless the result is a boolean.
    """
    message = diagnosis(
        "result-overwritten",
        "`{name}` already held a part of the answer, and this line replaces it. An `=` throws the "
        "old value away.",
    )
    returned, worked_out = names_read(*context.nodes(ast.Return)), set[str]()
    for line in context.executed(ast.Assign):
        name = getattr(line.targets[0], "id", "")
        if name in (returned & worked_out) - names_read(line):
            for operator in (ast.Or(), ast.And()):
                both = ast.BoolOp(operator, [variable(name), line.value])
                if type(context.outcome.expected) is bool:
                    change = context.replace(line.value, both)
                    yield Edit(message.about(name=name), [line], [change], type(operator))
        is_default = line in context.tree.body and not names_read(line)
        if not is_default:
            worked_out.add(name)
