"""A loop that undoes its own work, or never ends."""

import ast
import re

from lessons.checking.feedback.muddles.reading import Found, Reading
from lessons.checking.feedback.trees import is_stored, loaded, method_called, stored, within
from lessons.language import diagnosis

LIST_CHANGED = diagnosis(
    "list-changed-in-loop",
    "This line takes items out of `{name}` while the loop is going through it, so the loop loses "
    "its place.",
)
RESET = diagnosis(
    "reset-in-loop",
    "This line starts `{name}` afresh in every round, so after the loop only the last round's "
    "work is left.",
)
NEVER_CHANGES = diagnosis(
    "loop-never-changes",
    "Nothing inside this loop changes its condition, so once it has started it never ends.",
)
ITEM_REPLACED = diagnosis(
    "item-replaced",
    "This line only gives the name `{name}` another value. What the loop is going through stays "
    "as it was.",
)
NOT_A_COPY = r"\w+|(enumerate|range)\(.*\)"


def list_changed(reading: Reading) -> Found:
    for loop in reading.that_ran(ast.For):
        over = loaded(loop.iter) if re.fullmatch(NOT_A_COPY, ast.unparse(loop.iter)) else ()
        for call in within(loop, ast.Call):
            takes_out = method_called(call) in ("remove", "pop")
            if takes_out and (name := getattr(call.func.value, "id", "")) in over:
                yield LIST_CHANGED.about(name=name), [call]


def item_replaced(reading: Reading) -> Found:
    for loop in reading.that_ran(ast.For):
        for line in filter(reading.ran, within(loop, ast.Assign, ast.AugAssign)):
            later = [each for each in reading.all(ast.stmt) if each.lineno > line.lineno]
            for name in sorted(stored(line) & stored(loop.target) - loaded(*later)):
                yield ITEM_REPLACED.about(name=name), [line]


def reset_in_every_round(reading: Reading) -> Found:
    for loop in reading.that_ran(ast.For):
        later = [line for line in reading.all(ast.stmt) if line.lineno > loop.end_lineno]
        unread = loaded(*later) - stored(*later)  # Needed after the loop, and not yet used in it.
        for line in loop.body:
            unread -= loaded(line)
            if isinstance(line, ast.Assign):
                for name in sorted(stored(line) & unread):
                    yield RESET.about(name=name), [line]


def condition_never_changes(reading: Reading) -> Found:
    problem = reading.failure.seen.problem
    if not problem or problem.kind != "endless":
        return
    for loop in reading.that_ran(ast.While):
        parts = within(loop, ast.Call, ast.Subscript)
        changing = [each for each in parts if is_stored(each) or method_called(each)]
        if not loaded(loop.test) & (stored(loop) | loaded(*changing)):
            yield NEVER_CHANGES, [loop]
