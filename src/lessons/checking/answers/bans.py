"""Finds whether an answer uses a function, method or module that its exercise bans."""

import ast
import sys
from collections.abc import Iterator, Sequence

from lessons.checking.answers.cells import Statement
from lessons.checking.answers.names import ASSIGNS, imports_of
from lessons.checking.running.source import is_target, nodes_in


def banned_use(own_code: Sequence[Statement], banned: Sequence[str]) -> str:
    """Return the first banned name that an answer's code uses, under any name, or "".

    The code is read and not run, so a use counts even on a line that no case reaches. Load the
    answer first, so that what a star import brings can be looked up.
    """
    if not banned:
        return ""
    looked_up, own = set[str](), set[str]()
    attributes, own_attributes = set[str](), set[str]()
    for statement in own_code:
        names = statement.names
        # `LIMIT = sum(TABLE)` keeps only a result, while `add = sum` keeps the function.
        looked_up |= names.later | (names.reads - statement.calls)
        own |= names.binds | {name[1:] for name in names.later if name.startswith(ASSIGNS)}
        for node in ast.walk(statement.node) if statement.node else ():
            if isinstance(node, ast.Attribute):
                (own_attributes if is_target(node) else attributes).add(node.attr)
            elif isinstance(node, ast.ClassDef):
                own_attributes |= {getattr(member, "name", "") for member in node.body}
    imported = {word for each in own_code for word in _imported_by(each, looked_up, own)}
    used = (looked_up - own) | (attributes - own_attributes) | imported
    return next((name for name in banned if name in used), "")


def _imported_by(statement: Statement, looked_up: set[str], own: set[str]) -> Iterator[str]:
    """Yield the name of each module and function that a statement imports for the answer's use."""
    for node in nodes_in(statement.node, ast.Import, ast.ImportFrom) if statement.node else ():
        for name, origin in imports_of(node).items():
            is_used = name in looked_up or node not in statement.nodes
            if name == "*":
                module = sys.modules.get(node.module)
                is_used = any(hasattr(module, each) for each in looked_up - own)
            yield from origin.split(".") if is_used else ()
