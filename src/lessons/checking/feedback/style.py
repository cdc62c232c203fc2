"""Tips on the style of a right answer."""

import ast
import re
import textwrap

from lessons.checking.running.source import parse
from lessons.language import Message, _

IF_TRUE_ELSE_FALSE = r"\n    if .*:\s+return (True|False)\s+(else:\s+)?return (?!\1)(True|False)$"


def style_tips(code: str) -> list[Message]:
    tips, nodes = [], list(ast.walk(parse(textwrap.dedent(code))))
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
