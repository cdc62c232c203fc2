"""Questions about a syntax tree."""

import ast
from typing import Any


def within(node: ast.AST, *kinds: type) -> list[Any]:
    return [each for each in ast.walk(node) if isinstance(each, kinds)]


def is_stored(node: object) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def loaded(*nodes: Any) -> set[str]:
    """The names that these read. `total += 1` reads `total`."""
    targets = [line.target for node in nodes for line in within(node, ast.AugAssign)]
    read = {n.id for node in nodes for n in within(node, ast.Name) if isinstance(n.ctx, ast.Load)}
    return read | {name.id for target in targets for name in within(target, ast.Name)}


def stored(*nodes: Any) -> set[str]:
    return {name.id for node in nodes for name in within(node, ast.Name) if is_stored(name)}


def keys_changed(*nodes: Any) -> set[object]:
    places = [each for node in nodes for each in within(node, ast.Subscript) if is_stored(each)]
    return {place.slice.value for place in places if isinstance(place.slice, ast.Constant)}


def name_called(node: object) -> str:
    """`print` for `print(x)`. It is empty for anything but a call by name."""
    return getattr(getattr(node, "func", None), "id", "")


def method_called(node: object) -> str:
    return getattr(getattr(node, "func", None), "attr", "")


def is_not(node: object) -> bool:
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
