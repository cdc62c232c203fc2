"""An edit of a function's syntax tree, and the material that edits are made from."""

import ast
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

from lessons.checking.exercise import Exercise, Lesson, Outcome
from lessons.checking.feedback.trees import as_written, model_tree
from lessons.checking.result import Step
from lessons.checking.running.source import Source, is_target, nodes_in
from lessons.language import Message

Change = tuple[Any, Any, Any]  # A list or a node's fields, a key into that, and the other value.


@dataclass
class Edit:
    """A change to a syntax tree, and what to tell the learner if it turns out to help."""

    message: Message
    nodes: Sequence[Any]  # What to mark.
    changes: list[Change]
    habit: object = None  # The same for edits that fix one mistake that was made in many places.
    is_certain: bool = False  # Its message is true even if the edit does not help, or is empty.

    def toggle(self) -> None:
        """Make the edit in the tree, or take it back if it has been made."""
        for index, (holder, key, new) in enumerate(self.changes):
            self.changes[index] = holder, key, holder[key]
            holder[key] = new


def with_habits(edits: Iterable[Edit]) -> list[Edit]:
    """Return the edits, and for each habit one more edit that fixes it everywhere at once.

    A habit is one mistake made in several places: two or more edits with the same message id and
    `habit`. They are combined only if each makes one change, in a place of its own.
    """
    edits = list(edits)
    groups: dict[tuple[str, object], list[Edit]] = {}
    for edit in edits:
        if edit.habit:
            groups.setdefault((edit.message.id, edit.habit), []).append(edit)
    for group in groups.values():
        changes = [change for edit in group for change in edit.changes]
        slots = {(id(holder), key) for holder, key, _new in changes}
        if len(slots) == len(group) > 1:
            edits.append(Edit(group[0].message, [edit.nodes[0] for edit in group], changes))
    return edits


class EditContext:
    """One function of a wrong answer, with how it failed and the words that an edit may write.

    Those are names, numbers and keys. No edit ever adds a line of the model answer.
    """

    def __init__(
        self,
        source: Source,
        tree: ast.FunctionDef,
        exercise: Exercise,
        lesson: Lesson,
        outcome: Outcome,
        steps: Sequence[Step],
        lines_run: set[int],
    ) -> None:
        self.tree, self.exercise, self.lesson, self.outcome = tree, exercise, lesson, outcome
        self.source, self.steps = source, steps
        self.lines_run = lines_run  # In the failing case.
        self.parents = {c: node for node in ast.walk(tree) for c in ast.iter_child_nodes(node)}
        self.parameters = [each.arg for each in tree.args.args]
        is_answer = tree.name == exercise.name
        arguments = outcome.args if type(outcome.args) is tuple else ()
        given = dict(zip(self.parameters, arguments, strict=False)) if is_answer else {}
        assigned = [name.id for name in nodes_in(tree, ast.Name) if is_target(name)]
        self.variables = _distinct([*self.parameters, *assigned])
        self.flags = [name for name, value in given.items() if type(value) is bool]
        self.helpers = [helper.name for helper in exercise.helpers]

        # The task's own numbers and keys, which the model answer has too.
        trees = model_tree(exercise.model), tree
        constants = [node.value for each in trees for node in nodes_in(each, ast.Constant)]
        keys = [key for value in arguments if type(value) is dict for key in value]
        self.numbers = _distinct([c for c in constants if type(c) is int])[:10]
        self.texts = _distinct([c for c in constants + keys if type(c) is str and len(c) < 12])[:10]
        self.lookups = [  # Such as `pet["food"]`, for each key of an argument.
            ast.Subscript(variable(name), ast.Constant(key), ast.Load())
            for name, value in given.items()
            if type(value) is dict
            for key in value
            if key in constants
        ]

    @property
    def gave_nothing(self) -> bool:
        """Whether the failing case ended normally with None, where a result was needed."""
        seen = self.outcome.seen
        return seen.value is None and not seen.problem and self.outcome.expected is not None

    def nodes(self, *kinds: type) -> list[Any]:
        """Return the function's nodes of these types, in the order of their lines."""
        return sorted(nodes_in(self.tree, *kinds), key=lambda node: node.lineno)

    def executed(self, *kinds: type) -> list[Any]:
        """Return the function's nodes of these types whose lines ran in the failing case."""
        return [node for node in self.nodes(*kinds) if node.lineno in self.lines_run]

    def values_seen(self, node: ast.expr) -> list[str]:
        """Return, as text, each value that the replay saw for this expression."""
        seen = [
            step.values.get(as_written(node)) for step in self.steps if step.number == node.lineno
        ]
        return list(filter(None, seen))

    def replace(self, old: Any, *new: Any) -> Change:
        """Return, without making it, the change that puts other nodes in a node's place.

        With no new nodes, `pass` takes the place.
        """
        nodes = [placed_at(each, old) for each in new or [ast.Pass()]]
        fields = vars(self.parents[old])
        field = next(name for name, value in fields.items() if value is old or _holds(value, old))
        if fields[field] is old:
            return fields, field, nodes[0]
        siblings = fields[field]
        index = siblings.index(old)
        if len(nodes) == 1:
            return siblings, index, nodes[0]
        return fields, field, [*siblings[:index], *nodes, *siblings[index + 1 :]]


def _holds(value: object, node: ast.AST) -> bool:
    return isinstance(value, list) and node in value


def _distinct(items: list[Any]) -> list[Any]:
    return list(dict.fromkeys(items))


def altered(node: Any, **fields: Any) -> Any:
    """Return a shallow copy of a node, with some of its fields replaced."""
    other = copy(node)
    vars(other).update(fields)
    return other


def placed_at(new: Any, old: Any) -> Any:
    """Give the old node's position to the new node and its parts that have none. Return the new."""
    if not hasattr(new, "lineno"):
        ast.copy_location(new, old)
    for child in ast.iter_child_nodes(new):
        if "lineno" in child._attributes and not hasattr(child, "lineno"):
            placed_at(child, new)
    return new


def variable(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def assignment(target: Any, value: ast.expr) -> ast.Assign:
    return ast.Assign([altered(target, ctx=ast.Store())], value)


def negated(condition: Any) -> Any:
    """Return the condition with a `not` in front, or without the one that it has."""
    if isinstance(condition, ast.UnaryOp) and isinstance(condition.op, ast.Not):
        return condition.operand
    return ast.UnaryOp(ast.Not(), condition)
