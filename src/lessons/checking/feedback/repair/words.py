"""What an edit may write. None of it is a line of the model answer."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from lessons.checking.exercise import Exercise, Outcome
from lessons.checking.feedback.repair.edits import as_target, variable
from lessons.checking.feedback.trees import is_stored, within
from lessons.checking.running.source import body_tree


class Words:
    def __init__(
        self, exercise: Exercise, tree: ast.FunctionDef, failure: Outcome, is_answer: bool
    ) -> None:
        parameters = [each.arg for each in tree.args.args]
        given = dict(zip(parameters, failure.args, strict=False)) if is_answer else {}
        own = [name.id for name in within(tree, ast.Name) if is_stored(name)]
        # The task's own numbers and keys, which the model answer has too.
        trees = body_tree(exercise.model), tree
        constants = [node.value for each in trees for node in within(each, ast.Constant)]
        keys = [key for value in failure.args if type(value) is dict for key in value]

        self.variables = _distinct([*parameters, *own])
        self.flags = [name for name, value in given.items() if type(value) is bool]
        self.functions = [helper.name for helper in exercise.helpers]
        self.numbers = _distinct([c for c in constants if type(c) is int])[:10]
        self.texts = _distinct([c for c in constants + keys if type(c) is str and len(c) < 12])[:10]
        self.lookups = [  # Such as `pet["food"]`, for each key of an argument.
            ast.Subscript(variable(name), ast.Constant(key), ast.Load())
            for name, value in given.items()
            if type(value) is dict
            for key in value
            if key in constants
        ]
        self.changes = list(_missing_changes(self.lookups, failure))
        self.prints = exercise.prints
        self.makes_text = type(failure.expected) in (str, list)  # Or anything else that is long.


def _distinct(items: list[Any]) -> list[Any]:
    return list(dict.fromkeys(items))


def _missing_changes(lookups: Sequence[Any], failure: Outcome) -> Iterator[ast.stmt]:
    """Each mends one number in the failing case's dictionary."""
    for lookup in lookups:
        if (key := lookup.slice.value) in failure.wrong_keys:
            got, expected = failure.seen.value.get(key), failure.expected[key]
            if type(got) is type(expected) is int:
                sign = ast.Add() if expected > got else ast.Sub()
                yield ast.AugAssign(as_target(lookup), sign, ast.Constant(abs(expected - got)))
                yield ast.Assign([as_target(lookup)], ast.Constant(expected))
