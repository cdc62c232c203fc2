"""Finds hidden cases whose data a handout would give to students."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from lessons.checking.answers.cells import read_cell
from lessons.checking.answers.names import names_in
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.running.snippet import Snippet
from lessons.checking.running.source import nodes_in, parse
from lessons.checking.running.values import format_call
from lessons_teacher.authoring.private import hidden_cases

TABLES = (ast.List, ast.Tuple, ast.Set, ast.Dict)
WORD = re.compile(r"-?\w+(?:\.\d+)?")
# Such inputs turn up in any lesson by chance.
COMMON_WORD = re.compile(r"-?(.|10+)(\.[05])?|True|False|None")


def find_leaks(lesson: Lesson, files: Mapping[str, str], cells: Sequence[str]) -> Iterator[str]:
    """Yield a sentence for each hidden case that is in a private handout's files or code cells.

    Data that a model answer works on is no leak, since a hidden case may look anything up in it.
    """
    # The lines that declare the exercises hold the public cases, and nothing else of the author's.
    checker = [s for s in parse(files["__init__.py"]).body if "_Exercise(" not in ast.unparse(s)]
    needed = _what_models_use(lesson)
    given = [s for s in parse(files["rules.py"]).body if not names_in(s).binds & needed]
    in_cells = [each.node for cell in cells for each in read_cell(cell) if each.node]
    places = {"the code that checks answers": checker, "what `@setup` names": given}
    places["a cell of lesson.md"] = in_cells
    public_cases = repr([each.cases for each in lesson.exercises])
    public_text = public_cases + repr(needed)
    for exercise in lesson.exercises:
        cases = {_as_code(exercise, case): case for case in hidden_cases(exercise)}
        yield from _given_outright(exercise, cases, given, cells)
        for place, statements in places.items():
            tree = ast.Module(statements, [])
            for code in _written_in(tree, exercise, cases, has_results=statements is checker):
                yield f"The hidden case `{code}` is in {place}, which students get."
        for name, path in exercise.materials.files.items():
            text = " ".join(["", *WORD.findall(path.read_text("utf-8", "replace")), ""])
            is_public = name in public_text or repr(path.stem) in public_cases
            for code, case in () if is_public else cases.items():
                words = _words_of(case)
                if name in code or (_is_distinctive(case) and f" {' '.join(words)} " in text):
                    yield f"The data of the hidden case `{code}` is in {name}, which students get."


def _given_outright(
    exercise: Exercise, cases: Mapping[str, Any], given: Sequence[ast.stmt], cells: Sequence[str]
) -> Iterator[str]:
    """Yield a sentence for each secret of an exercise that students would get word for word."""
    if exercise.hidden and not cases:
        yield f"Every hidden case of `{exercise.name}` is also among its public cases."
    for code, case in cases.items():
        if _is_distinctive(case) and not isinstance(case, Snippet) and code in "".join(cells):
            yield f"The hidden case `{code}` is in a docstring or a cell, which students get."
    answer = _fingerprint(exercise.recorded[0][0]) if exercise.kind == "value" else ""
    values = _literals(each.value for each in given if isinstance(each, ast.Assign))
    if len(answer) > 4 and not COMMON_WORD.fullmatch(answer) and answer in values:
        yield f"The answer to `{exercise.name}` is in what `@setup` names, which students get."


def _written_in(
    tree: ast.AST, exercise: Exercise, cases: Mapping[str, Any], has_results: bool
) -> Iterator[str]:
    """Yield those cases that some code holds, other than by chance.

    A long input counts anywhere, and an uncommon one in a table or a call of the exercise. Even a
    common one counts in a table of nothing else or, if it `has_results`, as a dictionary's key.
    """
    tables = nodes_in(tree, *TABLES)
    rows = [_literals(ast.iter_child_nodes(table)) for table in tables]
    calls = [each for each in nodes_in(tree, ast.Call) if ast.unparse(each.func) == exercise.name]
    data = _literals([*tables, *(ast.List(call.args) for call in calls)]).union(*rows)
    keys = _literals(key for table in nodes_in(tree, ast.Dict) for key in table.keys if key)
    anywhere = _literals(nodes_in(tree, ast.expr))
    all_forms = set().union(*map(_forms_of, cases.values()))
    certain = set().union(*(row for row in rows if len(row) > 1 and row <= all_forms))
    certain |= keys if has_results else set()
    for code, case in cases.items():
        is_long = _is_distinctive(case) and len("".join(_words_of(case))) > 4
        found = anywhere if is_long else data if _is_distinctive(case) else set()
        parts = {*map(_fingerprint, case.typed if isinstance(case, Snippet) else case)}
        is_in_pieces = is_long and bool(parts) and parts <= data
        is_snippet_there = isinstance(case, Snippet) and is_long and code in ast.unparse(tree)
        if _forms_of(case) & (found | certain) or is_in_pieces or (is_snippet_there and not parts):
            yield code


def _what_models_use(lesson: Lesson) -> set[str]:
    """Return the global names and the strings that the model answers use, however indirectly."""
    sources = {each.rules["__file__"] for each in lesson.exercises if each.kind == "code"}
    statements = [s for file in sources for s in ast.parse(Path(file).read_bytes()).body]
    used, before = set(lesson.names), set[str]()
    while used != before:
        before = set(used)
        for statement in statements:
            if (names := names_in(statement)).binds & before:
                constants = {str(each.value) for each in nodes_in(statement, ast.Constant)}
                used |= names.reads | names.later | constants
    return used


def _as_code(exercise: Exercise, case: Any) -> str:
    if isinstance(case, Snippet) and case.typed:
        return f"{case.code}, with {list(case.typed)} typed"
    return case.code if isinstance(case, Snippet) else format_call(exercise.name, case)


def _forms_of(case: Any) -> set[str]:
    """Return the fingerprints of the ways in which a case may be written as one value."""
    if isinstance(case, Snippet):
        return {_fingerprint(case.typed) if case.typed else repr(case.code)}
    as_one = [case, case[0]] if len(case) == 1 else [case]
    return {_fingerprint(form) for each in as_one for form in (each, str(each))}


def _words_of(case: Any) -> list[str]:
    return WORD.findall(repr(case.typed or case.code if isinstance(case, Snippet) else case))


def _is_distinctive(case: Any) -> bool:
    words = _words_of(case)
    return len(words) > 3 or not all(map(COMMON_WORD.fullmatch, words))


def _literals(nodes: Iterable[Any]) -> set[str]:
    """Return the fingerprints of those of these expressions that are constant values."""
    found = set()
    for node in nodes:
        with suppress(ValueError, TypeError):
            found.add(_fingerprint(ast.literal_eval(node)))
    return found


def _fingerprint(value: object) -> str:
    """Return a value's repr, but with tuples written as lists, so that the two compare equal."""
    if type(value) is list or type(value) is tuple:
        return f"[{', '.join(map(_fingerprint, value))}]"
    return repr(value)
