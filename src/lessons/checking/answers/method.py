"""Finds whether an answer keeps to its exercise's rules of method: `banned` and `required`."""

import ast
import keyword
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from lessons.checking.answers.cells import Statement
from lessons.checking.answers.names import ASSIGNS, imports_of
from lessons.checking.exercise import Exercise
from lessons.checking.running.source import (
    STRINGS_AND_COMMENTS,
    function_called,
    is_target,
    nodes_in,
)


def broken_rules(own_code: Sequence[Statement], exercise: Exercise) -> tuple[str, str]:
    """Return the first banned word that some code uses, and the first required one that it lacks.

    Either is "" if there is none. A function or a module counts under any name.

    The code is read and not run, so a use counts even on a line that no case reaches. Load the
    answer first, so that what a star import brings can be looked up.
    """
    if not exercise.banned and not exercise.required:
        return "", ""
    looked_up, own = set[str](), set[str]()
    attributes, own_attributes = set[str](), set[str]()
    for statement in own_code:
        names = statement.names
        # `LIMIT = sum(TABLE)` keeps only a result, while `add = sum` keeps the function.
        looked_up |= names.later | (names.reads - statement.calls)
        own = own - names.binds if isinstance(statement.node, ast.Delete) else own | names.binds
        own |= {name[1:] for name in names.later if name.startswith(ASSIGNS)}
        for node in ast.walk(statement.node) if statement.node else ():
            if isinstance(node, ast.Attribute):
                (own_attributes if is_target(node) else attributes).add(node.attr)
            elif isinstance(node, ast.ClassDef):
                own_attributes |= {getattr(member, "name", "") for member in node.body}
    wanted = looked_up | {exercise.name}  # The answer may itself be an import.
    imported = {word for each in own_code for word in _imported_by(each, wanted, own)}
    used = (looked_up - own) | (attributes - own_attributes) | imported
    theirs = [each for each in own_code if "from lessons import" not in each.code]
    used |= {word for each in theirs for word in _keywords_in(each)}
    present = used | looked_up | attributes
    functions = [f for each in theirs if each.node for f in nodes_in(each.node, ast.FunctionDef)]
    if any(f.name in map(function_called, nodes_in(f, ast.Call)) for f in functions):
        present.add(exercise.name)  # A helper of theirs is recursive, which is as good.
    banned = next((name for name in exercise.banned if name in used), "")
    return banned, next((name for name in exercise.required if name not in present), "")


def _keywords_in(statement: Statement) -> set[str]:
    """Return Python's keywords in a statement. The `in` of a `for` does not count."""
    in_strings = nodes_in(statement.node, ast.FormattedValue) if statement.node else []
    code = " ".join([statement.code, *(ast.unparse(each.value) for each in in_strings)])
    words = Counter(re.findall(r"\w+", STRINGS_AND_COMMENTS.sub(" ", code)))
    words["in"] -= words["for"]
    return set(filter(keyword.iskeyword, +words))


def _imported_by(statement: Statement, looked_up: set[str], own: set[str]) -> Iterator[str]:
    """Yield the name of each module and function that a statement imports for the answer's use."""
    for node in nodes_in(statement.node, ast.Import, ast.ImportFrom) if statement.node else ():
        for name, origin in imports_of(node).items():
            is_used = name in looked_up or node not in statement.nodes
            if name == "*":
                module = sys.modules.get(node.module)
                is_used = any(hasattr(module, each) for each in looked_up - own)
            yield from origin.split(".") if is_used else ()
