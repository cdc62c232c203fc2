"""Writes a lesson anew with no model answer in it: only public cases, and their results.

Nothing is copied and then trimmed, so only what is named here can reach a student.
"""

import ast
import inspect
import linecache
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from lessons.checking.exercise import Exercise
from lessons.checking.running.namespace import names_in
from lessons.checking.running.source import starter_code
from lessons.checking.running.values import is_plain
from lessons.folders import load_folder
from lessons.language import UserError

HEADING = "from math import inf, nan\n"
NEEDED_TO_CHECK = ("compare", "accepts", "trial")


def public_files(
    folder: Path, given: Iterable[str] = (), hidden_inputs: bool = False
) -> dict[str, str]:
    """`given` is what the notebook takes from rules.py. Only the grader adds the hidden inputs."""
    lesson = load_folder(folder)  # Afresh: a model that has run may have left results in a cache.
    everything = [*lesson.exercises, *lesson.drills]
    rules, declaration = _Module(everything), _Module(everything)
    for name in given:
        rules.define(name, everything[0].model.__globals__[name], everything[0].model)
    for each in everything:
        rules.define_what_is_used(each.model, _in_defaults(each.model))
    rules.lines += [starter_code(each.model) for each in everything]
    declared = [_declared(each, declaration, hidden_inputs) for each in everything]
    exercises, drills = ([f"_{e.name}" for e in each] for each in (lesson.exercises, lesson.drills))
    declaration.lines += [
        "from lessons.checking.exercise import Exercise as _Exercise, Lesson as _Lesson",
        "from . import rules as _rules",
        *declared,
        f"LESSON = _Lesson({lesson.name!r}, {str(lesson.title)!r}, [{', '.join(exercises)}], "
        f"drills=[{', '.join(drills)}], is_open=False)",
    ]
    return {"rules.py": rules.text, "__init__.py": declaration.text}


def _declared(exercise: Exercise, module: "_Module", hidden_inputs: bool) -> str:
    cases = (exercise.with_hidden_cases if hidden_inputs else exercise).cases
    options = {
        "hints": repr(list(map(str, exercise.hints))),
        "recorded": repr([(s.value, s.printed, s.arguments) for s in exercise.expected]),
        "helpers": f"[{', '.join(f'_{helper.name}' for helper in exercise.helpers)}]",
        **{n: repr(getattr(exercise, n)) for n in ("lines", "may_change_arguments", "start")},
    }
    for name in NEEDED_TO_CHECK:
        if (function := getattr(exercise, name)) is not getattr(Exercise, name):
            options[name] = module.define(f"_{exercise.name}_{name}", function, exercise.model)
    written = ", ".join(f"{name}={text}" for name, text in options.items())
    return f"_{exercise.name} = _Exercise(_rules.{exercise.name}, {cases!r}, {written})"


class _Module:
    """The source of some values and functions, with all that those use."""

    def __init__(self, exercises: Sequence[Exercise]) -> None:
        self.lines = [HEADING]
        self._models = [each.model for each in exercises]
        self._hidden = [c for e in exercises for c in e.with_hidden_cases.cases if c not in e.cases]
        self._defined: dict[str, object] = {}

    @property
    def text(self) -> str:
        return "\n".join(self.lines) + "\n"

    def define(self, name: str, value: Any, user: Any) -> str:
        if name in self._defined and self._defined[name] is value:
            return name
        clashes, self._defined[name] = name in self._defined, value
        home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        is_authors = (home or "").startswith(user.__globals__["__package__"] or "lessons")
        items = value if type(value) in (list, tuple) else ()
        if clashes or value in self._models or any(case in items for case in self._hidden):
            raise _cannot_send(name, user)
        if isinstance(value, ModuleType) and not is_authors:
            self.lines.append(f"import {home} as {name}")
        elif isinstance(value, FunctionType) and is_authors and not value.__closure__:
            self.define_what_is_used(value, {*names_in(value.__code__)[0]} | _in_defaults(value))
            self.lines.append(_source(name, value))
        elif hasattr(value, "__name__") and home and not is_authors:
            self.lines.append(f"from {home} import {value.__name__} as {name}")
        elif is_plain(value):
            self.lines.append(f"{name} = {value!r}")
        else:
            raise _cannot_send(name, user)
        return name

    def define_what_is_used(self, function: Any, names: set[str]) -> None:
        for name in sorted(names & function.__globals__.keys()):
            self.define(name, function.__globals__[name], function)


def _in_defaults(function: Any) -> set[str]:
    arguments = _tree(function).args
    defaults = filter(None, [*arguments.defaults, *arguments.kw_defaults])
    return {node.id for each in defaults for node in ast.walk(each) if isinstance(node, ast.Name)}


def _tree(function: Any) -> ast.FunctionDef | ast.Lambda:
    """Two lambdas may share a line, so this goes by where the code's last step is."""
    code = function.__code__
    positions = [(line, col or 0) for line, _last, col, end in code.co_positions() if line and end]
    file = ast.parse("".join(linecache.getlines(code.co_filename)).lstrip("\ufeff"))
    nodes = [
        node
        for node in ast.walk(file)
        if isinstance(node, ast.FunctionDef | ast.Lambda) and node.lineno == code.co_firstlineno
        if getattr(node, "name", "<lambda>") == code.co_name
        if (node.lineno, node.col_offset) <= positions[-1] <= (node.end_lineno, node.end_col_offset)
    ]
    if not nodes:
        raise _cannot_send(code.co_name, function)
    return nodes[0]


def _source(name: str, function: FunctionType) -> str:
    node = _tree(function)
    if isinstance(node, ast.Lambda):
        return f"{name} = {ast.unparse(node)}"
    node.returns = None
    for parameter in node.args.args:
        parameter.annotation = None
    return f"{ast.unparse(node)}\n{name} = {node.name}"


def _cannot_send(name: str, user: FunctionType) -> UserError:
    return UserError(
        f"{inspect.getfile(user)}, line {user.__code__.co_firstlineno}: students would need "
        f"`{name.lstrip('_')}`, which a private lesson cannot give them. `compare`, `trial` and "
        "what `@setup` names may use only libraries, plain values and functions that are no answer."
    )
