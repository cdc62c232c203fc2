"""Writes a lesson anew with no model answer in it: only public cases, and their results.

Nothing is copied and then trimmed, so only what is named here can reach a student.
"""

import ast
import inspect
import linecache
from collections.abc import Iterable
from types import FunctionType, ModuleType
from typing import Any

from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.running.source import starter_code
from lessons.checking.running.values import plain, same
from lessons.checking.running.world import names_in
from lessons.refusal import Refusal

HEADING = "from math import inf, nan\n"
NEEDED_TO_CHECK = ("compare", "accepts", "trial")


def public_files(
    lesson: Lesson, given: Iterable[str] = (), hidden_inputs: bool = False
) -> dict[str, str]:
    """`given` is what the notebook takes from rules.py. Only the grader adds the hidden inputs."""
    everything = [*lesson.exercises, *lesson.drills]
    rules, declaration = _Module(everything), _Module(everything)
    for name in given:
        rules.define(name, lesson.exercises[0].model.__globals__[name], everything[0].model)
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
    cases = [plain(case) for case in cases]
    return f"_{exercise.name} = _Exercise(_rules.{exercise.name}, {cases!r}, {written})"


class _Module:
    """The source of some values and functions, with all that those use."""

    def __init__(self, exercises: Iterable[Exercise]) -> None:
        self.lines = [HEADING]
        self._secrets = [each for e in exercises for each in (e.model, e.hidden) if each]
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
        if clashes or any(value is secret for secret in self._secrets):
            raise _cannot_send(name, user)
        if isinstance(value, ModuleType) and not is_authors:
            self.lines.append(f"import {home} as {name}")
        elif isinstance(value, FunctionType) and is_authors and not value.__closure__:
            for used in sorted({*names_in(value.__code__)[0]} & value.__globals__.keys()):
                self.define(used, value.__globals__[used], value)
            self.lines.append(_source(name, value))
        elif callable(value) and home and not is_authors:
            self.lines.append(f"from {home} import {value.__name__} as {name}")
        elif same(plain(value), plain(value)):
            self.lines.append(f"{name} = {plain(value)!r}")
        else:
            raise _cannot_send(name, user)
        return name


def _source(name: str, function: FunctionType) -> str:
    code = function.__code__
    positions = [(line, col or 0) for line, _last, col, end in code.co_positions() if line and end]
    nodes = [
        node
        for node in ast.walk(
            ast.parse("".join(linecache.getlines(code.co_filename)).lstrip("\ufeff"))
        )
        if isinstance(node, ast.FunctionDef | ast.Lambda) and node.lineno == code.co_firstlineno
        if getattr(node, "name", "<lambda>") == code.co_name
        if (node.lineno, node.col_offset) <= positions[-1] <= (node.end_lineno, node.end_col_offset)
    ]
    if not nodes:
        raise _cannot_send(name, function)
    node = nodes[0]
    if isinstance(node, ast.Lambda):
        return f"{name} = {ast.unparse(node)}"
    node.returns = None
    for parameter in node.args.args:
        parameter.annotation = None
    return f"{ast.unparse(node)}\n{name} = {node.name}"


def _cannot_send(name: str, user: FunctionType) -> Refusal:
    return Refusal(
        f"{inspect.getfile(user)}, line {user.__code__.co_firstlineno}: students would need "
        f"`{name.lstrip('_')}`, which a private lesson cannot give them. `compare`, `trial` and "
        "what `@setup` names may use only libraries, plain values and functions that are no answer."
    )
