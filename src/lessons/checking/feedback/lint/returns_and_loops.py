"""Lint rules about `return` and loops."""

import ast
import builtins
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from lessons.checking.feedback.lint.values import ways_to_keep
from lessons.checking.feedback.repair.edits import (
    Edit,
    EditContext,
    altered,
    assignment,
    negated,
    variable,
)
from lessons.checking.feedback.trees import names_read
from lessons.checking.running.source import (
    is_filler,
    is_target,
    method_called,
    names_assigned,
    nodes_in,
)
from lessons.language import diagnosis


def print_for_return(context: EditContext) -> Iterator[Edit]:
    """Yield an edit for each `print` that ends its block, which turns it into a `return`.

    There are none unless the answer gave None where a result was needed.
    """
    message = diagnosis(
        "print-for-return",
        "This line prints its result. `print` shows a value to you; only `return` hands it back.",
    )
    for line in reversed(context.nodes(ast.Expr, ast.Return)):
        match line.value:
            case ast.Call(ast.Name("print"), [_first, *_more] as values) if context.gave_nothing:
                result = values[0] if len(values) == 1 else ast.Tuple(values, ast.Load())
                if _is_last(line, context):
                    change = context.replace(line, ast.Return(result))
                    yield Edit(message, [line], [change], habit=True)


def unreachable(context: EditContext) -> Iterator[Edit]:
    """Yield edits that drop, merge or move a `return` which keeps later lines from ever running."""
    message = diagnosis(
        "unreachable",
        "Before Python gets to line {number}, a `return` has always ended the function. So that "
        "line can never run.",
    )
    for parent in context.nodes(ast.stmt):
        for block in (getattr(parent, "body", []), getattr(parent, "orelse", [])):
            for line, following in pairwise(block):
                if _always_returns([line]) and not is_filler(following):
                    told = message.about(number=following.lineno)
                    yield Edit(told, [following], [], is_certain=True)
                    for early in reversed(nodes_in(line, ast.Return)):
                        yield Edit(told, [early], [context.replace(early)], ast.dump(early))
                    if isinstance(line, ast.Return) and isinstance(following, ast.Return):
                        values = [each.value for each in block if isinstance(each, ast.Return)]
                        either = ast.BoolOp(ast.Or(), [value for value in values if value])
                        yield Edit(told, [line], [context.replace(line, ast.Return(either))])
                    elif isinstance(line, ast.Return):
                        rest = [each for each in block if each is not line]
                        field = "body" if block is parent.body else "orelse"
                        yield Edit(told, [line], [(vars(parent), field, [*rest, line])])


def return_in_loop(context: EditContext) -> Iterator[Edit]:
    """Yield edits for a loop that always meets a `return` in its first round.

    Each moves a `return` to after the loop, or turns it into an assignment.
    """
    message = diagnosis(
        "return-in-loop",
        "`return` ends the whole function, and every way through this loop meets one. So the loop "
        "never gets to a second round.",
    )
    for loop in context.executed(ast.For, ast.While):
        if _always_returns(loop.body) and not nodes_in(loop, ast.Continue, ast.Break):
            for line in sorted(nodes_in(loop, ast.Return), key=lambda each: -each.lineno):
                changes = [context.replace(line), context.replace(loop, loop, line)]
                yield Edit(message, [line], changes, is_certain=True)
                for kept in ways_to_keep(line.value):
                    yield Edit(message, [line], [context.replace(line, kept)])


def return_decides_alone(context: EditContext) -> Iterator[Edit]:
    """Yield an edit for `if x: return True`, where every one of several conditions must hold.

    The edit negates each such condition and flips every result. The function must return only True
    or False, and have several such `if`s, or one in a `for` loop.
    """
    message = diagnosis(
        "return-decides-alone",
        "This `return` ends the function as soon as one condition holds, so the others are never "
        "asked. One alone is not enough to give that answer.",
    )
    returns = context.nodes(ast.Return)
    if not all(type(getattr(line.value, "value", None)) is bool for line in returns):
        return
    ifs = [line for line in context.nodes(ast.If) if line.body[-1] in returns and not line.orelse]
    in_loop = any(isinstance(context.parents[line], ast.For) for line in ifs)
    if len(ifs) > 1 or in_loop:
        opposites = [context.replace(line.test, negated(line.test)) for line in ifs]
        opposites += [context.replace(r.value, ast.Constant(not r.value.value)) for r in returns]
        yield Edit(message, [line.body[-1] for line in ifs], opposites)


def list_changed_in_loop(context: EditContext) -> Iterator[Edit]:
    """Yield an edit for a loop that removes items from the very list that it goes through.

    The edit makes the loop go through a copy.
    """
    message = diagnosis(
        "list-changed-in-loop",
        "This line takes items out of `{name}` while the loop is going through it, so the loop "
        "loses its place.",
    )
    for loop in context.executed(ast.For):
        for call in nodes_in(loop, ast.Call):
            removes = method_called(call) in ("remove", "pop")
            if removes and (name := getattr(call.func.value, "id", "")) in names_read(loop.iter):
                change = context.replace(loop.iter, ast.Call(variable("list"), [loop.iter], []))
                yield Edit(message.about(name=name), [call], [change])


def loop_variable_replaced(context: EditContext) -> Iterator[Edit]:
    """Yield, with no change, an assignment to a loop's variable that no later line reads."""
    message = diagnosis(
        "item-replaced",
        "This line only gives the name `{name}` another value. What the loop is going through "
        "stays as it was.",
    )
    for loop in context.executed(ast.For):
        for line in nodes_in(loop, ast.Assign):
            later = [each for each in context.nodes(ast.Name) if each.lineno > line.end_lineno]
            for name in names_assigned(line) & (names_assigned(loop.target) - names_read(*later)):
                yield Edit(message.about(name=name), [line], [], is_certain=True)


def reset_in_loop(context: EditContext) -> Iterator[Edit]:
    """Yield an edit that moves a line such as `total = 0` from inside a loop to just before it."""
    message = diagnosis(
        "reset-in-loop",
        "This line starts `{name}` afresh in every round, so after the loop only the last round's "
        "work is left.",
    )
    for loop in context.executed(ast.For, ast.While):
        for line in loop.body:
            if isinstance(line, ast.Assign) and not names_read(line):  # Such as `total = 0`.
                told = message.about(name=ast.unparse(line.targets[0]))
                rest = altered(loop, body=[e for e in loop.body if e is not line] or [ast.Pass()])
                yield Edit(told, [line], [context.replace(loop, line, rest)])


def best_never_updated(context: EditContext) -> Iterator[Edit]:
    """Yield an edit for `if gain > most:` in a loop that never changes `most`.

    The edit adds `most = gain` at the end of that `if`.
    """
    message = diagnosis(
        "never-updated",
        "`{name}` is never changed in this loop, so every round is compared with its first value, "
        "and not with the best so far.",
    )
    for loop in context.executed(ast.For):
        unchanging = names_assigned(context.tree) - names_assigned(loop)
        for line in nodes_in(loop, ast.If):
            if isinstance(line.test, ast.Compare):
                sides = line.test.left, line.test.comparators[0]
                for best, new in (sides, sides[::-1]):
                    if isinstance(best, ast.Name) and best.id in unchanging:
                        last = line.body[-1]
                        change = context.replace(last, last, assignment(best, new))
                        yield Edit(message.about(name=best.id), [line], [change])


def condition_never_changes(context: EditContext) -> Iterator[Edit]:
    """Yield, with no change, an endless `while` loop that changes nothing in its condition."""
    message = diagnosis(
        "loop-never-changes",
        "Nothing inside this loop changes its condition, so once it has started it never ends.",
    )
    problem = context.outcome.seen.problem
    for loop in context.executed(ast.While):
        # An item that is assigned to may be changed, and so may whatever a call is given.
        calls = [call for line in loop.body for call in nodes_in(line, ast.Call)]
        items = [item for line in loop.body for item in nodes_in(line, ast.Subscript)]
        not_builtin = [call for call in calls if not hasattr(builtins, ast.unparse(call.func))]
        changed = names_read(*not_builtin, *filter(is_target, items))
        can_leave = nodes_in(loop, ast.Break, ast.Return)
        is_stuck = not names_read(loop.test) & (names_assigned(loop) | changed) and not can_leave
        if problem and problem.kind == "endless" and is_stuck:
            yield Edit(message, [loop], [], is_certain=True)


def _is_last(line: ast.stmt, context: EditContext) -> bool:
    """Whether only blanks, `pass` or a bare `return` follow this line in its own block."""
    parent: Any = context.parents[line]
    block = parent.body if line in parent.body else getattr(parent, "orelse", [])
    later = block[block.index(line) + 1 :] if line in block else []
    return all(is_filler(each) or ast.unparse(each) == "return" for each in later)


def _always_returns(block: Sequence[Any]) -> bool:
    for line in block:
        is_split = isinstance(line, ast.If) and _always_returns(line.body)
        if isinstance(line, ast.Return) or (is_split and _always_returns(line.orelse)):
            return True
    return False
