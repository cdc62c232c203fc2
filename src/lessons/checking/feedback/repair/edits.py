"""An edit of a syntax tree, and the nodes that one is made of."""

import ast
import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass
class Edit:
    kind: str  # The id of a slip.
    nodes: Sequence[Any]  # What to point at.
    changes: list[tuple[Any, Any, Any]]  # A list or a node's fields, a key, and the other value.
    habit: object = None  # The same for edits that mend one slip, made in several places.

    def toggle(self) -> None:
        """Makes the edit in the tree, or takes it back."""
        for index, (holder, key, new) in enumerate(self.changes):
            self.changes[index], holder[key] = (holder, key, holder[key]), new


def with_habits(edits: Sequence[Edit]) -> list[Edit]:
    """These, and for each habit one edit that mends it everywhere."""
    alike: dict[tuple[str, object], list[Edit]] = {}
    for edit in edits:
        alike.setdefault((edit.kind, edit.habit), []).append(edit)
    joined = []
    for (kind, habit), group in alike.items():
        places = {(id(holder), key) for edit in group for holder, key, _new in edit.changes}
        if habit and len(places) == len(group) > 1:
            joined.append(Edit(kind, [e.nodes[0] for e in group], [e.changes[0] for e in group]))
    return [*edits, *joined]


def altered(node: Any, **fields: Any) -> Any:
    vars(other := copy.copy(node)).update(fields)
    return other


def placed(new: Any, old: Any) -> Any:
    """Whatever in the new node has no line number gets that of the old."""
    if not hasattr(new, "lineno"):
        ast.copy_location(new, old)
    for child in ast.iter_child_nodes(new):
        if "lineno" in child._attributes and not hasattr(child, "lineno"):
            placed(child, new)
    return new


def variable(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def as_target(node: Any) -> Any:
    return altered(node, ctx=ast.Store())
