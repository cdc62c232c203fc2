"""Functions as text: the model answer and starter that we show, and the learner's own code."""

import ast
import dis
import inspect
import textwrap
from functools import cache

from lessons.checking.running.observing import Function
from lessons.language import Message


def task(model: Function) -> Message:
    """A model answer's docstring is the exercise's task."""
    return Message(_parts(model)[1], {})


def first_line(model: Function) -> str:
    return _parts(model)[0]


def starter_code(model: Function) -> str:
    return f'{first_line(model)}\n    """{task(model)}"""\n    ...'


def model_code(model: Function) -> str:
    return starter_code(model).removesuffix("    ...") + body(model)


def body(model: Function) -> str:
    return _parts(model)[2]


@cache
def _parts(model: Function) -> tuple[str, str, str]:
    """The def line without annotations, the docstring and the body."""
    source = inspect.getsource(model)
    definition = ast.parse(source).body[0]
    assert isinstance(definition, ast.FunctionDef)
    docstring = ast.get_docstring(definition)
    if not docstring:
        raise ValueError(f"{model.__name__} needs a docstring: it is shown as the task.")
    parameters = ", ".join(argument.arg for argument in definition.args.args)
    lines = source.splitlines()[definition.body[0].end_lineno :]
    return f"def {definition.name}({parameters}):", docstring, "\n".join(lines)


def code_of(function: Function) -> str:
    try:
        return textwrap.dedent(inspect.getsource(function)).strip()
    except Exception:  # Not every callable has a source, and inspect fails in many ways.
        return ""


def is_started(function: object) -> bool:
    """False for nothing at all, and for a body that is only a docstring, `...` or `pass`."""
    if not inspect.isfunction(function):
        return function is not None
    busy = any(
        step.opname not in ("RESUME", "NOP", "RETURN_VALUE") and step.argrepr != "None"
        for step in dis.get_instructions(function)
    )
    # `return None` compiles to the same as `pass`, so only the text tells them apart.
    return busy or any(isinstance(n, ast.Return | ast.Lambda) for n in nodes_of(code_of(function)))


def nodes_of(code: str) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError):
        return []
