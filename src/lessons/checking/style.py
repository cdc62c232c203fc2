"""Remarks on code that may well be right. They never cost a point."""

import ast
import re
import textwrap
from collections.abc import Iterable, Iterator

from lessons.checking.result import COMMANDS, Finding
from lessons.checking.running.source import Source, function_called, names_assigned, nodes_in, parse
from lessons.language import Message, _, diagnosis

IF_TRUE_ELSE_FALSE = r"\n    if .*:\s+return (True|False)\s+(else:\s+)?return (?!\1)(True|False)$"


def indented_commands(sources: Iterable[Source]) -> Iterator[Finding]:
    """Yield a finding for each `check(...)`, or other command, that is indented into a function."""
    message = diagnosis(
        "command-indented",
        "The `{name}` line is indented too far, so it has become a part of your function. "
        "Take away the spaces in front of it.",
    )
    for source in (each for each in sources if not each.is_program):
        tree = source.tree()
        for call in nodes_in(tree, ast.Call):
            if function_called(call) in COMMANDS - names_assigned(tree):
                yield Finding(message.about(name=function_called(call)), [source.location(call)])


def style_tips(code: str) -> Iterator[Message]:
    """Yield a tip for `x == True`, and one for `if x: return True` followed by `return False`."""
    tree = parse(textwrap.dedent(code))
    comparisons = nodes_in(tree, ast.Compare)
    sides = [side for node in comparisons for side in (node.left, *node.comparators)]
    if any(isinstance(side, ast.Constant) and type(side.value) is bool for side in sides):
        yield _(
            "A tip, which costs you nothing: there is no need to compare a boolean with "
            "`True` or `False`. Just write `x`, or `not x`."
        )
    functions = map(ast.unparse, nodes_in(tree, ast.FunctionDef))
    if any(re.search(IF_TRUE_ELSE_FALSE, function) for function in functions):
        yield _(
            "A tip, which costs you nothing: a condition is already `True` or `False`. "
            "In place of `if x: return True` and then `return False`, write `return x`."
        )
