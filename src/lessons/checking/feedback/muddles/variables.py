"""A variable that loses its value, or that is taken for a part of a dictionary."""

import ast

from lessons.checking.feedback.muddles.reading import Found, Reading
from lessons.checking.feedback.slips import SLIPS
from lessons.checking.feedback.trees import keys_changed, loaded, stored, within
from lessons.language import diagnosis

PARAMETER_OVERWRITTEN = diagnosis(
    "parameter-overwritten",
    "This line gives `{name}` a new value, so the one that the game passed in is lost. A "
    "parameter already has its value.",
)
RESULT_OVERWRITTEN = diagnosis(
    "result-overwritten",
    "`{name}` already held the right answer, and then this line replaced it. An `=` throws the "
    "old value away.",
)
COPY_CHANGED = diagnosis(
    "copy-changed",
    "`{name}` is only a copy of `{place}`. This line changes the copy, and the dictionary stays "
    "as it was.",
)
STALE_COPY = diagnosis(
    "stale-copy",
    "`{name}` was worked out from `{place}` before that changed. So this `if` still goes by the "
    "old number.",
)


def parameter_overwritten(reading: Reading) -> Found:
    unread = parameters = {each.arg for each in reading.tree.args.args}
    for line in reading.tree.body:
        if isinstance(line, ast.Assign) and not loaded(line) & parameters:
            for name in sorted(stored(line) & unread):
                yield PARAMETER_OVERWRITTEN.about(name=name), [line]
        unread = unread - loaded(line)


def result_overwritten(reading: Reading) -> Found:
    """A variable held the right answer, and then lost it to a line that did not look at it."""
    lines = {line.lineno: line for line in reading.all(ast.Assign)}
    returned, was_right = loaded(*reading.all(ast.Return)), set()
    for step in reading.steps:
        if step.event != "line" or not (line := lines.get(step.number)):
            continue
        is_default = line in reading.tree.body and not loaded(line)
        for name in sorted(stored(line) & returned):
            if step.variables.get(name) == repr(reading.failure.expected) and not is_default:
                was_right.add(name)
            elif name in was_right - loaded(line):
                yield RESULT_OVERWRITTEN.about(name=name), [line]


def copies(reading: Reading) -> Found:
    """`hunger = pet["hunger"]` copies a number. After that, the two go their own ways."""
    changes = reading.that_ran(ast.Assign, ast.AugAssign)
    for line in reading.all(ast.Assign):
        places = [p for p in within(line.value, ast.Subscript) if isinstance(p.slice, ast.Constant)]
        if not isinstance(line.targets[0], ast.Name) or not places:
            continue
        name, key = line.targets[0].id, places[0].slice.value
        later = [each for each in changes if each.lineno > line.lineno]
        to_copy = [each for each in later if name in stored(each)]
        to_place = [each for each in later if key in keys_changed(each)]
        words = {"name": name, "place": ast.unparse(places[0]).replace("'", '"')}
        is_plain_copy = line.value is places[0]
        if to_copy and not to_place and is_plain_copy and key in reading.failure.wrong_keys:
            yield COPY_CHANGED.about(**words), to_copy[:1]
        if to_place and not to_copy:
            for test in reading.that_ran(ast.If, ast.While):
                if test.lineno > to_place[0].lineno and name in loaded(test.test):
                    yield STALE_COPY.about(**words), [line, test]


def key_as_variable(reading: Reading) -> Found:
    for line in reading.that_ran(ast.Assign):
        for name in sorted(stored(line) - loaded(reading.tree)):
            if name in reading.failure.wrong_keys:
                yield SLIPS["key-as-variable"].about(part=name), [line]
