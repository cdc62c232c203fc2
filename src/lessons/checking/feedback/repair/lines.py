"""The edits of whole lines: one more or less, in another place, or indented otherwise."""

import ast
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from lessons.checking.feedback.repair.edits import Edit, altered, as_target, placed, variable
from lessons.checking.feedback.repair.words import Words
from lessons.checking.feedback.trees import within

BLOCKS = (ast.If, ast.For, ast.While)

Forms = Iterator[tuple[str, Any, list[Any]]]  # A kind of slip, the line at fault, the new lines.


def edits_of_lines(tree: ast.FunctionDef, words: Words) -> Iterator[Edit]:
    for parent in within(tree, ast.stmt):
        for field in ("body", "orelse"):
            block = getattr(parent, field, [])
            for kind, line, new in [*_other_blocks(block, words), *_other_orders(block)]:
                lines = [placed(each, line) for each in new or [ast.Pass()]]
                habit: object = kind in ("print-for-return", "no-return")
                if kind == "line-too-many" and parent is not tree:
                    habit = ast.dump(line)
                yield Edit(kind, [line], [(vars(parent), field, lines)], habit)
    if not isinstance(last := tree.body[-1], ast.Return):
        for ending in [*map(variable, words.variables), ast.Constant(False), ast.Constant(True)]:
            body = [*tree.body, placed(ast.Return(ending), last)]
            yield Edit("no-last-return", [_last_line(last)], [(vars(tree), "body", body)])


def _other_blocks(block: list[Any], words: Words) -> Forms:
    for index, line in enumerate(block):
        match line:
            case ast.Expr(ast.Constant(str())) if index == 0:  # A docstring.
                continue
        before, after = block[:index], block[index + 1 :]
        for kind, culprit, lines in [*_other_lines(line, words), *_unindented(line)]:
            yield kind, culprit, [*before, *lines, *after]
        for kind, culprit, lines in _with_the_next_lines(line, after):
            yield kind, culprit, [*before, *lines]


def _other_lines(line: Any, words: Words) -> Forms:
    match line:
        case ast.Expr(ast.Call(ast.Name("print"), [value])):
            yield "print-for-return", line, [ast.Return(value)]
        case ast.Return(ast.Call(ast.Name("print"), [value])):
            yield "print-for-return", line, [ast.Return(value)]
        case ast.Expr(value):
            yield "no-return", line, [ast.Return(value)]
            yield from (("value-thrown-away", line, [kept]) for kept in _ways_to_keep(value))
        case ast.Assign(value=ast.Call(ast.Attribute()) as call):
            yield "none-kept", line, [ast.Expr(call)]
        case ast.If(test, body, []):
            yield "if-for-while", line, [ast.While(test, body, [])]
        case ast.If(orelse=[ast.If() as second]):
            branches = list(_unchained(line))
            yield "elif-for-if", second, [branches[0], second]
            yield "elif-for-if", second, branches
            for later in branches[1:]:
                yield "asked-too-late", later, [altered(later, orelse=[line])]
        case ast.While(test, body):
            yield "while-for-if", line, [ast.If(test, body, [])]
    if not isinstance(line, ast.For | ast.While):
        yield "line-too-many", line, []
    yield from (("change-missing", line, [line, change]) for change in words.changes)


def _unindented(line: Any) -> Forms:
    if isinstance(line, ast.If) and isinstance(line.body[-1], ast.If):
        yield "inside-a-block", line.body[-1], list(_unnested(line))
    for field in ("body", "orelse") if isinstance(line, BLOCKS) else ():
        inner = getattr(line, field)
        if inner and inner[0].col_offset == line.col_offset:  # It is an `elif`.
            continue
        for cut in range(max(field == "body", len(inner) - 3), len(inner)):
            kind = "inside-a-block" if cut else "under-an-else"
            yield kind, inner[cut], [altered(line, **{field: inner[:cut]}), *inner[cut:]]
        if len(inner) > 1 and field == "body":
            yield "inside-a-block", inner[0], [inner[0], altered(line, body=inner[1:])]


def _with_the_next_lines(line: Any, after: list[Any]) -> Forms:
    for count, last in enumerate(after[:3] if isinstance(line, BLOCKS) else (), 1):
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
            both = ast.Tuple([one, two], ast.Store()), ast.Tuple([first, value], ast.Load())
            yield "changed-too-soon", line, [ast.Assign([both[0]], both[1]), *rest]


def _other_orders(block: list[Any]) -> Forms:
    for here, there in combinations(range(len(block)), 2):
        early, *between, late = span = block[here : there + 1]
        if isinstance(early, ast.Expr) or any(isinstance(each, ast.Return) for each in span):
            continue
        yield "too-late", late, [*block[:here], late, early, *between, *block[there + 1 :]]
        if between:
            yield "too-early", early, [*block[:here], *between, late, early, *block[there + 1 :]]


def _ways_to_keep(value: ast.expr) -> Iterator[ast.stmt]:
    match value:
        case ast.Compare(ast.Name() | ast.Subscript() as left, [ast.Eq()], [right]):
            yield ast.Assign([as_target(left)], right)
        case ast.BinOp(ast.Name() | ast.Subscript() as left, op, right):
            yield ast.AugAssign(as_target(left), op, right)
        case ast.Call(function, arguments):
            used = [*arguments, getattr(function, "value", None)]
            names = [as_target(each) for each in used if isinstance(each, ast.Name)]
            yield from (ast.Assign([name], value) for name in names)
            if len(names) == 2:
                yield ast.Assign([ast.Tuple(names, ast.Store())], value)


def _unchained(line: Any) -> Iterator[ast.stmt]:
    is_elif = len(line.orelse) == 1 and isinstance(line.orelse[0], ast.If)
    yield from [altered(line, orelse=[]), *_unchained(line.orelse[0])] if is_elif else [line]


def _unnested(line: Any) -> Iterator[ast.stmt]:
    is_nest = len(line.body) > 1 and isinstance(line.body[-1], ast.If)
    yield from (
        [altered(line, body=line.body[:-1]), *_unnested(line.body[-1])] if is_nest else [line]
    )


def _last_line(line: Any) -> Any:
    return _last_line((line.orelse or line.body)[-1]) if isinstance(line, BLOCKS) else line
