"""What the text of an answer shows: slips in a wrong one, and style tips for a right one."""

import ast
import re

from lessons.checking.running.source import nodes_of
from lessons.checking.running.values import shorten
from lessons.language import Message, _, diagnosis

IF_TRUE_ELSE_FALSE = r"\n    if .*:\s+return (True|False)\s+(else:\s+)?return (?!\1)(True|False)$"


def slip_in(code: str) -> Message | None:
    """A line that is valid Python, but cannot do what its author meant."""
    nodes = nodes_of(code)
    read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    for node in nodes:
        line = shorten(ast.get_source_segment(code, node) or "", 80)
        match node:
            case ast.Expr(ast.Compare() | ast.BinOp() | ast.Name()):
                return diagnosis(
                    "value-thrown-away",
                    "The line `{line}` changes nothing. To change a value, use `=`, `+=` or `-=`. "
                    "To call a function, put brackets after its name.",
                    line=line,
                )
            case ast.Assign(value=ast.UnaryOp()) if re.search(r"=[-+] ", line):
                return diagnosis(
                    "signs-swapped",
                    "In `{line}` the two signs are swapped. Write `+=` or `-=`.",
                    line=line,
                )
            case ast.Assign([ast.Name(name)]) if name not in read:
                return diagnosis(
                    "unused-variable",
                    "The line `{line}` makes a variable that nothing uses.",
                    line=line,
                )
            case ast.BoolOp(ast.Or(), [ast.Compare(), ast.Constant(value), *_rest]) if value:
                return diagnosis(
                    "always-true",
                    "`{line}` always counts as true. Each side of `or` needs a whole comparison.",
                    line=line,
                )
    return None


def style_tips(code: str) -> list[Message]:
    tips, nodes = [], nodes_of(code)
    if any(map(_compares_with_boolean, nodes)):
        tips.append(
            _(
                "A tip, which costs you nothing: there is no need to compare a boolean with "
                "`True` or `False`. Just write `x`, or `not x`."
            )
        )
    functions = [ast.unparse(node) for node in nodes if isinstance(node, ast.FunctionDef)]
    if any(re.search(IF_TRUE_ELSE_FALSE, function) for function in functions):
        tips.append(
            _(
                "A tip, which costs you nothing: a condition is already `True` or `False`. "
                "In place of `if x: return True` and then `return False`, write `return x`."
            )
        )
    return tips


def _compares_with_boolean(node: ast.AST) -> bool:
    sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
    return any(isinstance(side, ast.Constant) and type(side.value) is bool for side in sides)
