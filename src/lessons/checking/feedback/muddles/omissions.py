"""What the rule depends on, and the code never mentions."""

import ast

from lessons.checking.feedback.muddles.reading import Found, Reading
from lessons.checking.feedback.trees import keys_changed, loaded, name_called
from lessons.checking.running.source import body_tree
from lessons.language import diagnosis

PARAMETER_UNUSED = diagnosis(
    "parameter-unused", "Your function never looks at `{name}`, and the rule depends on it."
)
UNASKED_CHANGE = diagnosis(
    "unasked-change",
    "In this case the rule changes nothing, but this line ran all the same. It must only run when "
    "the whole condition holds.",
)
HELPER_UNUSED = diagnosis(
    "helper-unused",
    "Your function never calls `{name}`, which would do a part of this work for it.",
)
NEVER_CHANGED = diagnosis(
    "never-changed", "No line of your function changes `{key}`, and the rule does."
)


def left_out(reading: Reading) -> Found:
    tree, exercise, failure = reading.tree, reading.exercise, reading.failure
    if tree.name != exercise.name or tree.args.vararg or failure.seen.problem:
        return
    needed, used = loaded(body_tree(exercise.model)), loaded(tree)
    for ours, theirs in zip(exercise.parameters, tree.args.args, strict=False):
        if ours in needed and theirs.arg not in used:
            yield PARAMETER_UNUSED.about(name=theirs.arg), []
    changing = [step.number for step in reading.steps[1:] if step.changes(failure.wrong_keys)]
    for line in reading.all(ast.stmt):
        if line.lineno in changing[:1] and failure.expected in failure.args:
            yield UNASKED_CHANGE, [line]
    if helpers := {each.name for each in exercise.helpers} & (needed - used):
        yield HELPER_UNUSED.about(name=min(helpers)), []
    if _names_every_key_that_it_changes(reading):
        for key in sorted({*failure.wrong_keys} - keys_changed(tree), key=str):
            yield NEVER_CHANGED.about(key=key), []


def _names_every_key_that_it_changes(reading: Reading) -> bool:
    return (
        not reading.all(ast.Dict)
        and all(isinstance(each.slice, ast.Constant) for each in reading.all(ast.Subscript))
        and all(name_called(call) in ("print", "min", "max") for call in reading.all(ast.Call))
    )
