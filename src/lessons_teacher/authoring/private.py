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

from lessons.checking.answers.names import names_in
from lessons.checking.compare import answer_key, with_hidden_cases
from lessons.checking.exercise import Exercise, Part
from lessons.checking.running.runner import Case, Observation
from lessons.checking.running.snippet import Snippet
from lessons.checking.running.source import (
    BLANK,
    globals_of,
    parse,
    text_of,
    with_body,
    without_annotations,
)
from lessons.checking.running.values import is_plain
from lessons.folders import data_in, load_folder
from lessons.language import UserError

HEADING = "from math import inf, nan\n"
PLAIN_OPTIONS: tuple[str, ...] = (
    "lines",
    "may_change_arguments",
    "start",
    "points",
    "banned",
    "required",
    "printing",
    "from_scratch",
)
NEEDED_TO_CHECK = ("compare", "accepts", "trial")


def public_files(
    folder: Path,
    given: Iterable[str] = (),
    hidden_inputs: bool = False,
    is_exam: bool = False,
) -> dict[str, str]:
    """Return the two Python files and the data files of a lesson's private edition, by name.

    `given` names what the notebook imports from rules.py. Only the grader asks for the hidden
    inputs too, and it never gets their results. No Value has its answer. Raises
    UserError if students would need something that is secret or cannot be written as code.
    """
    lesson = load_folder(folder)  # Afresh: a model that has run may have left results in a cache.
    everything = [*lesson.exercises, *lesson.drills]
    rules, declaration = _Module(everything), _Module(everything)
    names, code = {e.name for e in everything}, [e for e in everything if e.kind == "code"]
    for name in given:
        rules.define(name, lesson.rules[name], [*code, *everything][0].model)
    for each in code:
        stub = with_body(each.model, text_of(each.model).blank_body.replace(BLANK, "..."))
        tested = with_hidden_cases(each) if hidden_inputs else each
        needed = (_globals_used(parse(stub)) | tested.snippet_names) - names
        rules.define_what_is_used(each.model, needed)
        rules.lines.append(stub)
    declared = [
        _declaration_of(each, declaration, hidden_inputs)
        if each.kind == "code"
        else _declaration_of_variable(each)
        for each in everything
    ]
    exercises, drills = ([f"_{e.name}" for e in each] for each in (lesson.exercises, lesson.drills))
    declaration.lines += [
        "from lessons.checking.exercise import Exercise as _Exercise, Lesson as _Lesson",
        "from lessons.checking.exercise import Part, Snippet, Value as _Value",
        "from . import rules as _rules",
        *declared,
        f"LESSON = _Lesson({lesson.name!r}, {str(lesson.title)!r}, [{', '.join(exercises)}], "
        f"drills=[{', '.join(drills)}], is_open=False, "
        f"files={[*lesson.files]}, is_exam={is_exam})",
    ]
    return {"rules.py": rules.text, "__init__.py": declaration.text} | data_in(folder, lesson)


def hidden_cases(exercise: Exercise) -> list[Case | Snippet]:
    return [case for case in with_hidden_cases(exercise).cases if case not in exercise.cases]


def _declaration_of(exercise: Exercise, module: "_Module", hidden_inputs: bool) -> str:
    """Return the line of Python that declares an exercise, and add what it needs to the module.

    The line holds the model's results on the public cases. With `hidden_inputs`, it also holds the
    hidden cases, but not their results.
    """
    cases = (with_hidden_cases(exercise) if hidden_inputs else exercise).cases
    options = {
        "hints": repr(list(map(str, exercise.hints))),
        "recorded": repr(list(map(_as_recorded, answer_key(exercise).observations))),
        "helpers": f"[{', '.join(f'_{helper.name}' for helper in exercise.helpers)}]",
        **{n: repr(getattr(exercise, n)) for n in PLAIN_OPTIONS},
    }
    parts = [Part(p.name, list(filter(p.has, cases)), points=p.points) for p in exercise.parts]
    options["parts"] = repr(parts)
    for name in NEEDED_TO_CHECK:
        if (function := getattr(exercise, name)) is not getattr(Exercise, name):
            options[name] = module.define(f"_{exercise.name}_{name}", function, exercise.model)
    written = ", ".join(f"{name}={text}" for name, text in options.items())
    return f"_{exercise.name} = _Exercise(_rules.{exercise.name}, {cases!r}, {written})"


def _as_recorded(seen: Observation) -> tuple[object, ...]:
    error = seen.problem.kind if seen.problem else ""
    return seen.value, seen.printed, seen.arguments, error, len(seen.inputs)


def _declaration_of_variable(exercise: Exercise) -> str:
    """Return the line of Python that declares a Value or a Written, without its answer."""
    name, hints = exercise.name, list(map(str, exercise.hints))
    options = (
        f"kind={exercise.kind!r}, points={exercise.points}, wanted_type={exercise.wanted_type!r}"
    )
    return f"_{name} = _Value({name!r}, ..., {hints!r}, {options})"


class _Module:
    """The text of a Python module, built up from values and functions with all that they use."""

    def __init__(self, exercises: Sequence[Exercise]) -> None:
        self.lines = [HEADING]
        self._models = [each.model for each in exercises]
        self._hidden = [case for exercise in exercises for case in hidden_cases(exercise)]
        self._defined: dict[str, object] = {}

    @property
    def text(self) -> str:
        return "\n".join(self.lines) + "\n"

    def define(self, name: str, value: Any, user: Any) -> str:
        """Add the code that binds a name to a value, with all that the value uses. Return the name.

        Raises UserError, at the line of `user`, if the value is a model answer, holds a hidden case
        or cannot be written as code, or if the name already has another value.
        """
        if name in self._defined and self._defined[name] is value:
            return name
        clashes, self._defined[name] = name in self._defined, value
        home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        is_authors = (home or "").startswith(globals_of(user)["__package__"] or "lessons")
        items = value if type(value) in (list, tuple) else ()
        if clashes or value in self._models or any(case in items for case in self._hidden):
            raise _cannot_send(name, user)
        if isinstance(value, ModuleType) and not is_authors:
            self.lines.append(f"import {home} as {name}")
        elif isinstance(value, FunctionType) and is_authors and not value.__closure__:
            self.define_what_is_used(value, _globals_used(without_annotations(_tree_of(value))))
            self.lines.append(_definition_of(name, value))
        elif isinstance(value, type) and is_authors:
            tree = parse(inspect.getsource(value))
            self.define_what_is_used(value, _globals_used(tree))
            self.lines.append(f"{ast.unparse(tree)}\n{name} = {value.__name__}")
        elif hasattr(value, "__name__") and home and not is_authors:
            self.lines.append(f"from {home} import {value.__name__} as {name}")
        elif is_plain(value):
            self.lines.append(f"{name} = {value!r}")
        else:
            raise _cannot_send(name, user)
        return name

    def define_what_is_used(self, function: Any, names: set[str]) -> None:
        """Add those of these names that are among the globals of a function or class."""
        for name in sorted(names & globals_of(function).keys()):
            self.define(name, globals_of(function)[name], function)


def _globals_used(tree: ast.AST) -> set[str]:
    names = names_in(tree)
    return names.reads | names.later


def _tree_of(function: Any) -> ast.FunctionDef | ast.Lambda:
    """Find a function's syntax tree in its file.

    Two lambdas may share a line, so this goes by the position of the code's last instruction.
    Raises UserError if the function is not found there.
    """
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


def _definition_of(name: str, function: FunctionType) -> str:
    """Return Python that defines a function, without annotations, and binds it to a name."""
    node = _tree_of(function)
    if isinstance(node, ast.Lambda):
        return f"{name} = {ast.unparse(node)}"
    return f"{ast.unparse(without_annotations(node))}\n{name} = {node.name}"


def _cannot_send(name: str, user: Any) -> UserError:
    """Return the error for a name that a function needs, and that students cannot be given."""
    return UserError(
        f"{inspect.getfile(user)}, line {inspect.getsourcelines(user)[1]}: students would need "
        f"`{name.lstrip('_')}`, which a private lesson cannot give them. Snippets, `compare`, "
        "`trial` and what `@setup` names may use only libraries, plain values, and functions and "
        "classes that are no answer. If students may see the answers, build with --open."
    )
