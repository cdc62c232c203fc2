"""Functions as text: the model answer and starter that we show, and the learner's own code."""

import ast
import dis
import inspect
import linecache
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from types import CodeType
from typing import Any

from lessons.checking.running.problem import Place, column
from lessons.language import Message, as_message

Function = Callable[..., Any]


def task(model: Function) -> Message:
    """A model answer's docstring is the exercise's task."""
    return as_message(_parts(model)[1])


def first_line(model: Function) -> str:
    return _parts(model)[0]


def starter_code(model: Function) -> str:
    text = str(task(model)).replace("\\", "\\\\").replace('"""', "'''").replace("\n", "\n    ")
    return f'{first_line(model)}\n    """{text}{" " * text.endswith(chr(34))}"""\n    ...'


def model_code(model: Function) -> str:
    return starter_code(model).removesuffix("    ...") + body(model)


def body(model: Function) -> str:
    return _parts(model)[2]


def body_tree(model: Function) -> ast.Module:
    return parse(f"def model():\n{body(model)}")


@cache
def _parts(model: Function) -> tuple[str, str, str]:
    """The def line without annotations, the docstring and the body."""
    source = inspect.getsource(model)
    definition = ast.parse(source).body[0]
    assert isinstance(definition, ast.FunctionDef)
    docstring = ast.get_docstring(definition) or ""
    for parameter in ast.walk(definition.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    first = definition.body[0]
    lines = source.splitlines()[first.end_lineno if docstring else first.lineno - 1 :]
    return f"def {definition.name}({ast.unparse(definition.args)}):", docstring, "\n".join(lines)


@dataclass(frozen=True)
class Source:
    """One of the learner's functions, as it stands in its cell."""

    name: str
    first: int  # The number of its first line there.
    code: str

    def tree(self) -> ast.FunctionDef:
        """A fresh one, whose lines have their numbers in the cell."""
        indented = self.code[:1].isspace()
        above = "\n" * (self.first - 2) + "if 1:\n" if indented else "\n" * (self.first - 1)
        trees = ast.walk(parse(above + self.code))
        return next(node for node in trees if isinstance(node, ast.FunctionDef))

    def place(self, node: Any) -> Place:
        lines = self.code.split("\n")
        line = lines[min(node.lineno - self.first, len(lines) - 1)]
        if node.end_lineno != node.lineno or isinstance(node, ast.stmt):
            return Place(self.name, node.lineno, line)
        start, end = column(line, node.col_offset), column(line, node.end_col_offset)
        return Place(self.name, node.lineno, line, start, end)


def source_of(function: object) -> Source | None:
    """None for anything but a plain `def` whose cell is on record."""
    code = getattr(function, "__code__", None)
    cell = "".join(linecache.getlines(code.co_filename)) if code else ""
    return code and definitions(cell).get((code.co_name, code.co_firstlineno))


@lru_cache(maxsize=64)
def definitions(cell: str) -> dict[tuple[str, int], Source]:
    """By their names and first lines."""
    lines = cell.split("\n")
    return {
        (node.name, node.lineno): Source(
            node.name, node.lineno, "\n".join(lines[node.lineno - 1 : node.end_lineno])
        )
        for node in ast.walk(parse(cell))
        if isinstance(node, ast.FunctionDef)
    }


def is_started(function: object) -> bool:
    """False for nothing at all, and for a body that is only a docstring, `...` or `pass`."""
    if not inspect.isfunction(function):
        return function is not None
    if _does_something(function.__code__):
        return True
    # `return None` and a bare `12` compile to the same as `pass`: only the text tells them apart.
    if (source := source_of(function)) is None:
        return function.__name__ == "<lambda>"
    tree = source.tree()
    lines = tree.body[ast.get_docstring(tree) is not None :]
    return any(ast.unparse(line) not in ("...", "pass") for line in lines)


@lru_cache(maxsize=256)  # Every game asks about every rule, after every cell.
def _does_something(code: CodeType) -> bool:
    idle = ("RESUME", "NOP", "RETURN_VALUE")
    return any(s.opname not in idle and s.argrepr != "None" for s in dis.get_instructions(code))


def compiled(definition: ast.FunctionDef, filename: str) -> CodeType:
    module = compile(ast.Module([definition], []), filename, "exec", dont_inherit=True)
    return next(each for each in module.co_consts if isinstance(each, CodeType))


def parse(code: str) -> ast.Module:
    """Empty if it is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])
