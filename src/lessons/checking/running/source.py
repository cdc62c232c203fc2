"""Functions as text and as syntax trees: the model answers, and the learner's own code."""

import ast
import inspect
import re
import sys
import textwrap
import warnings
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from itertools import islice
from types import FunctionType
from typing import Any, NamedTuple, cast

from lessons.checking.running.limits import Function
from lessons.checking.running.problem import Location, as_typed, column_at
from lessons.checking.running.programs import read_program
from lessons.language import Message, as_message

BLANK = "____"  # What a learner replaces. A double click selects it whole, as it would not `...`.

STRINGS_AND_COMMENTS = re.compile(r"""(?s:\"{3}.*?\"{3}|'{3}.*?'{3})|"[^"\n]*"|'[^'\n]*'|#.*""")

Definition = ast.FunctionDef | ast.ClassDef


class ModelText(NamedTuple):
    """A model answer's text, in its parts."""

    heading: str  # The `def` or `class` line, with any decorators and without annotations.
    task: Message  # The docstring.
    body: str
    blank_body: str  # What a learner begins with: a blank, or one in each public method.


@cache
def text_of(model: Function) -> ModelText:
    source = inspect.getsource(model)
    definition = ast.parse(source).body[0]
    assert isinstance(definition, Definition)
    docstring = ast.get_docstring(definition) or ""
    first = definition.body[0]
    lines = source.splitlines()[first.end_lineno if docstring else first.lineno - 1 :]
    methods = [each for each in definition.body if isinstance(each, ast.FunctionDef)]
    stubs = [
        _joined(_heading_of(each), ast.get_docstring(each) or "", f"    {BLANK}")
        for each in methods
        if isinstance(definition, ast.ClassDef)
        if not each.name.startswith("_") or each.name.endswith("__")
    ]
    blank = textwrap.indent("".join(f"\n{stub}\n" for stub in stubs).rstrip() or BLANK, "    ")
    return ModelText(_heading_of(definition), as_message(docstring), "\n".join(lines), blank)


def _heading_of(definition: Definition) -> str:
    bare = without_annotations(definition)
    bare.body = [ast.Pass()]
    return ast.unparse(bare).rpartition("\n")[0]


def without_annotations(definition: Any) -> Any:
    """Return a copy of a syntax tree whose functions have no type annotations."""
    bare = deepcopy(definition)
    for function in nodes_in(bare, ast.FunctionDef):
        function.returns = None
    for parameter in nodes_in(bare, ast.arg):
        parameter.annotation = None
    return bare


def with_body(model: Function, body: str) -> str:
    """Return the model's heading and its task, in the current language, above this body."""
    return _joined(text_of(model).heading, str(text_of(model).task), body)


def _joined(heading: str, docstring: str, body: str) -> str:
    """Put a definition together. Its docstring is indented as its body is, with spaces or tabs."""
    indents = re.findall(r"(?m)^[ \t]+(?=[^\s#])", body)
    indent = min(indents, key=len, default="    ")
    text = docstring.replace("\\", "\\\\").replace('"""', "'''").replace("\n", f"\n{indent}")
    if text.endswith('"'):
        text += " "
    return f'{heading}\n{indent}"""{text}"""\n{body}' if text else f"{heading}\n{body}"


def model_code(model: Function) -> str:
    """Return a model answer as a learner sees it: translated, and without annotations."""
    return with_body(model, text_of(model).body)


@dataclass(frozen=True)
class Source:
    """The text of one of the learner's functions or classes, and where it stands in its cell."""

    name: str
    first: int  # The number of its first line.
    code: str

    def tree(self) -> Definition:
        """Return a new syntax tree, whose line numbers are those of the cell."""
        if self.is_program:
            return cast(Definition, read_program("\n" * (self.first - 1) + self.code)[-1])
        is_indented = self.code[:1].isspace()
        above = "\n" * (self.first - 2) + "if 1:\n" if is_indented else "\n" * (self.first - 1)
        found: list[Definition] = nodes_in(parse(above + self.code), ast.FunctionDef, ast.ClassDef)
        return found[0]

    def location(self, node: Any) -> Location:
        """Return where a node of this function's tree is. A statement gives its first line."""
        lines = self.lines
        line = lines[min(node.lineno - self.first, len(lines) - 1)]
        if node.end_lineno != node.lineno or isinstance(node, ast.stmt):
            return Location(self.name, node.lineno, line)
        start, end = column_at(line, node.col_offset), column_at(line, node.end_col_offset)
        return Location(self.name, node.lineno, line, start, end)

    @property
    def is_program(self) -> bool:
        return self.code.lstrip().startswith("%%program")

    @property
    def lines(self) -> list[str]:
        return as_typed(self.code).split("\n")


def is_empty(definition: Definition) -> bool:
    """Whether a function, or a class with its methods, has only docstrings, blanks and `pass`."""
    return all(
        is_empty(line) if isinstance(line, ast.FunctionDef) else is_filler(line)
        for line in statements_of(definition)
    )


def is_filler(line: ast.stmt) -> bool:
    """Whether a statement only holds a place: a blank, `...` or `pass`."""
    match line:
        case ast.Pass():
            return True
        case ast.Expr(ast.Name(word)):
            return word == BLANK
        case ast.Expr(ast.Constant(value)):
            return value is ...
    return False


def is_bare_error(value: object) -> bool:
    """Whether a value is an exception class that has no methods of its own."""
    return inspect.isclass(value) and issubclass(value, BaseException) and not functions_of(value)


def globals_of(definition: Any) -> dict[str, Any]:
    """Return the globals of a function, or of the module that defined a class."""
    return getattr(definition, "__globals__", None) or vars(sys.modules[definition.__module__])


def functions_of(definition: object) -> list[FunctionType]:
    """Return the plain functions behind a value: itself, a class's methods, or what it decorates.

    It runs none of the value's own code.
    """
    found, values = [], [definition]
    if issubclass(type(definition), type):
        values = list(vars(definition).values())
    for value in islice(values, 1000):
        if type(value) is FunctionType:
            found.append(value)
        if type(value) is property:
            values += [value.fget, value.fset, value.fdel]
        elif type(value) in (staticmethod, classmethod):
            values.append(value.__func__)  # type: ignore[attr-defined]
        elif (wrapped := inspect.getattr_static(value, "__wrapped__", None)) is not None:
            values.append(wrapped)
    return found


def accepts_arguments(function: Function, count: int) -> bool:
    """Whether the function can be called with so many positional arguments.

    It is True for a function whose signature Python cannot tell.
    """
    try:
        signature = inspect.signature(function, follow_wrapped=False)
    except (TypeError, ValueError):  # Some built-in functions have none.
        return True
    try:
        signature.bind(*range(count))
    except TypeError:
        return False
    return True


def parse(code: str) -> ast.Module:
    """Return the code's syntax tree, or an empty one if it is not valid Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def without_comments(code: str) -> str:
    """Return code without its comments, or its strings in triple quotes, such as docstrings.

    The code need not be valid Python.
    """
    dropped = ("#", '"""', "'''")
    return STRINGS_AND_COMMENTS.sub(lambda m: "" if m[0].startswith(dropped) else m[0], code)


def statements_of(definition: Definition) -> list[ast.stmt]:
    """Return a function's body without its docstring."""
    return definition.body if ast.get_docstring(definition) is None else definition.body[1:]


def nodes_in(tree: ast.AST, *kinds: type) -> list[Any]:
    """Return all the nodes of these types in a syntax tree, the outermost first."""
    return [node for node in ast.walk(tree) if isinstance(node, kinds)]


def names_assigned(*trees: Any) -> set[str]:
    return {name.id for tree in trees for name in nodes_in(tree, ast.Name) if is_target(name)}


def is_target(node: object) -> bool:
    """Whether a node is being assigned to."""
    return isinstance(getattr(node, "ctx", None), ast.Store)


def function_called(node: object) -> str:
    """Return "print" for the node `print(x)`, and "" for anything but a call by name."""
    return getattr(getattr(node, "func", None), "id", "")


def method_called(node: object) -> str:
    """Return "append" for the node `x.append(1)`, and "" for anything but a method call."""
    return getattr(getattr(node, "func", None), "attr", "")
