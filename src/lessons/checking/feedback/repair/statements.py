"""The edits of whole lines: one more or less, in another place, or indented otherwise."""

import ast
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from lessons.checking.feedback.repair.edits import (
    Edit,
    EditContext,
    altered,
    placed_at,
    variable,
)
from lessons.checking.feedback.repair.messages import MESSAGES
from lessons.checking.running.source import nodes_in

BLOCKS = (ast.If, ast.For, ast.While)
# Each is the id of a message, the line at fault, and the lines to put in.
Variants = Iterator[tuple[str, Any, list[Any]]]


def statement_edits(context: EditContext) -> Iterator[Edit]:
    """Yield every edit that adds, deletes, moves or indents lines of the function."""
    tree, last = context.tree, context.tree.body[-1]
    for parent in nodes_in(tree, ast.stmt):
        for field in ("body", "orelse"):
            block = getattr(parent, field, [])
            for kind, line, new in [*_other_blocks(block), *_other_orders(block)]:
                lines = [placed_at(each, line) for each in new or [ast.Pass()]]
                habit = kind == "line-too-many" and parent is not tree and ast.dump(line)
                is_early = habit and isinstance(line, ast.Return) and line.lineno < last.lineno
                message = MESSAGES["return-too-early" if is_early else kind]
                yield Edit(message, [line], [(vars(parent), field, lines)], habit)
    if not isinstance(last, ast.Return) and not context.source.is_program:
        for result in [*map(variable, context.variables), ast.Constant(False), ast.Constant(True)]:
            change = context.replace(last, last, ast.Return(result))
            yield Edit(MESSAGES["no-last-return"], [], [change])


def _other_blocks(block: list[Any]) -> Variants:
    for index, line in enumerate(block):
        if isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant):  # A docstring.
            continue
        before, after = block[:index], block[index + 1 :]
        for kind, culprit, lines in [*_other_lines(line), *_unindented(line)]:
            yield kind, culprit, [*before, *lines, *after]
        for kind, culprit, lines in _joined_with_next(line, after):
            yield kind, culprit, [*before, *lines]


def _other_lines(line: Any) -> Variants:
    match line:
        case ast.If(orelse=[ast.If() as second]):
            branches = _separate_ifs(line)
            yield "elif-for-if", second, [branches[0], second]
            yield "elif-for-if", second, branches
        case ast.While(test, body):
            yield "while-for-if", line, [ast.If(test, body, [])]
    if not isinstance(line, ast.For | ast.While):
        yield "line-too-many", line, []


def _unindented(line: Any) -> Variants:
    """Yield an `if` or a loop with some of its lines moved out of it."""
    if not isinstance(line, BLOCKS):
        return
    if isinstance(line, ast.If) and isinstance(line.body[-1], ast.If):
        yield "inside-a-block", line.body[-1], _unnested_ifs(line)
    for field in ("body", "orelse"):
        inner = getattr(line, field)
        if inner and inner[0].col_offset == line.col_offset:  # It is an `elif`.
            continue
        must_stay = 1 if field == "body" else 0
        for cut in range(max(must_stay, len(inner) - 3), len(inner)):
            kind = "inside-a-block" if cut else "under-an-else"
            if cut and isinstance(inner[cut], ast.Return):
                kind = "return-inside-a-block"
            yield kind, inner[cut], [altered(line, **{field: inner[:cut]}), *inner[cut:]]
    if len(line.body) > 1:
        yield "inside-a-block", line.body[0], [line.body[0], altered(line, body=line.body[1:])]


def _joined_with_next(line: Any, after: list[Any]) -> Variants:
    """Yield a line and those after it, with the two merged into one block or statement."""
    if isinstance(line, BLOCKS):
        for count, last in enumerate(after[:3], 1):
            if isinstance(last, ast.Return) and not isinstance(line, ast.If):
                break
            longer = altered(line, body=line.body + after[:count])
            yield "outside-its-block", after[0], [longer, *after[count:]]
    match line, after:
        case ast.Assign() | ast.AugAssign(), [ast.If() as second, *rest]:
            yield "before-its-if", line, [altered(second, body=[line, *second.body]), *rest]
        case ast.If(orelse=[]), [ast.If() as second, *rest]:
            yield "if-for-elif", second, [altered(line, orelse=[second]), *rest]
        case ast.Assign([one], first), [ast.Assign([two], value), *rest]:
            targets = ast.Tuple([one, two], ast.Store())
            values = ast.Tuple([first, value], ast.Load())
            yield "changed-too-soon", line, [ast.Assign([targets], values), *rest]


def _other_orders(block: list[Any]) -> Variants:
    for here, there in combinations(range(len(block)), 2):
        early, *between, late = span = block[here : there + 1]
        if isinstance(early, ast.Expr) or any(isinstance(each, ast.Return) for each in span):
            continue
        yield "too-late", late, [*block[:here], late, early, *between, *block[there + 1 :]]


def _separate_ifs(line: Any) -> list[ast.stmt]:
    """Return an `if` and its `elif`s as `if`s of their own."""
    if len(line.orelse) == 1 and isinstance(line.orelse[0], ast.If):
        return [altered(line, orelse=[]), *_separate_ifs(line.orelse[0])]
    return [line]


def _unnested_ifs(line: Any) -> list[ast.stmt]:
    """Return `if`s that each end with the next one, as `if`s side by side."""
    if len(line.body) > 1 and isinstance(line.body[-1], ast.If):
        return [altered(line, body=line.body[:-1]), *_unnested_ifs(line.body[-1])]
    return [line]
