"""Looks into the syntax tree of a function, and puts an edited one to work."""

import ast
from collections.abc import Iterable
from types import CodeType
from typing import Any

from lessons.checking.running.limits import Function
from lessons.checking.running.source import (
    Definition,
    functions_of,
    is_target,
    nodes_in,
    parse,
    text_of,
)


def model_tree(model: Function) -> ast.Module:
    """Return the syntax tree of a model answer's body."""
    return parse(f"def model():\n{text_of(model).body}")


def functions_in(definition: Definition) -> list[ast.FunctionDef]:
    """Return the syntax trees of a class's methods. A function gives a list of itself."""
    if isinstance(definition, ast.FunctionDef):
        return [definition]
    return [each for each in definition.body if isinstance(each, ast.FunctionDef)]


def compile_functions(definition: Definition, filename: str) -> list[CodeType]:
    """Return the code of a function, or of each of a class's methods."""
    module = compile(ast.Module([definition], []), filename, "exec", dont_inherit=True)
    own = [each for each in _code_in(module) if each.co_name == definition.name]
    return _code_in(own[-1]) if isinstance(definition, ast.ClassDef) else own


def install(codes: Iterable[CodeType], variables: dict[str, Any], name: str) -> None:
    """Replace, in place, the code of a function among these globals, or of a class's methods.

    Each gets the one of `codes` that has its name and first line. With none, it is left as it is.
    """
    by_place = {(code.co_name, code.co_firstlineno): code for code in codes}
    for function in functions_of(variables.get(name)):
        old = function.__code__
        if function.__globals__ is variables:
            function.__code__ = by_place.get((old.co_name, old.co_firstlineno), old)


def _code_in(code: CodeType) -> list[CodeType]:
    return [each for each in code.co_consts if isinstance(each, CodeType)]


def names_read(*trees: Any) -> set[str]:
    """Return the variables whose values these syntax trees use. `total += 1` reads `total`."""
    names = [name for tree in trees for name in nodes_in(tree, ast.Name) if not is_target(name)]
    names += [line.target for tree in trees for line in nodes_in(tree, ast.AugAssign)]
    return {name.id for name in names if isinstance(name, ast.Name)}


def keys_assigned(*trees: Any) -> set[object]:
    """Return the constant keys that these syntax trees assign to, as in `pet["food"] = 1`."""
    targets = [each for tree in trees for each in nodes_in(tree, ast.Subscript) if is_target(each)]
    return {each.slice.value for each in targets if isinstance(each.slice, ast.Constant)}


def is_not(node: object) -> bool:
    """Whether a node is a `not` expression."""
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)


def as_written(node: ast.AST) -> str:
    """Return a node's code, with the double quotes that the lessons use where that is safe."""
    code = ast.unparse(node)
    return code if '"' in code else code.replace("'", '"')
