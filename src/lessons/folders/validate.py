"""Loads a teacher's lesson, and tells its author of any mistake, with the file and the line."""

import ast
import inspect
import keyword
import os
import pickle
import random
import subprocess
import sys
import traceback
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from lessons import catalogue, folders
from lessons.checking.attempt import signature_of
from lessons.checking.exercise import Exercise, Lesson, Mistake
from lessons.checking.feedback import exceptions
from lessons.checking.feedback.mistakes import code_with
from lessons.checking.running.limits import Meter
from lessons.checking.running.patience import patiently
from lessons.checking.running.runner import Experiment, Observation, seeded
from lessons.checking.running.source import parse, source_of
from lessons.checking.running.values import is_plain, shown, shown_call
from lessons.language import Message, UserError

OWN_VALUES = (
    "numbers, text, booleans, None, lists, tuples, sets and dictionaries, up to 100,000 long"
)
LISTS: dict[str, tuple[type, ...]] = {
    "hints": (str, Message),
    "mistakes": (Mistake,),
    "helpers": (Exercise,),
}
MOST_PRINTED, TINY = 4_000, 1e-9  # Beyond these, a wrong answer could not be told from a right one.
ELSEWHERE = """
import io, pathlib, pickle, sys
from lessons.folders import load_folder
out, sys.stdout = sys.stdout.buffer, io.StringIO()
lesson = load_folder(pathlib.Path(sys.argv[1]))
pickle.dump([each.with_hidden_cases.expected for each in lesson.exercises], out)
"""


def load_and_validate(folder: Path) -> Lesson:
    folder = folder.resolve()
    if folder in map(catalogue.folder_of, catalogue.CHECKABLE):
        return catalogue.load(folder.name)
    if not (declaration := folder / "__init__.py").is_file():
        raise UserError(f"{folder} has no __init__.py, so it is no lesson. See: lessons new --help")
    try:
        lesson = folders.load_folder(folder)
        for mistake in _mistakes_in(lesson, declaration):
            raise UserError(mistake)
    except UserError:
        raise
    except (Exception, SystemExit) as error:
        raise UserError(_about(error, declaration)) from error
    return lesson


def why_not_a_name(name: str) -> str:
    if not name.isidentifier() or not name.isascii() or keyword.iskeyword(name):
        return f"`{name}` cannot be a lesson's name. Use letters, digits and _, like `dice_2`."
    return "" if folders.is_free(name) else f"the course uses the name `{name}`. Choose another."


def _about(error: BaseException, declaration: Path) -> str:
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    for frame in [f for f in frames if Path(f.filename).is_relative_to(declaration.parent)][-1:]:
        return f"{frame.filename}, line {frame.lineno}: {type(error).__name__}: {error}"
    return (
        f"{declaration}, line {_line_with('LESSON', declaration)}: it must set "
        f"`LESSON = Lesson(name, title, exercises)`. ({error})"
    )


def _mistakes_in(lesson: Lesson, declaration: Path) -> Iterator[str]:
    declared = f"{declaration}, line {_line_with('LESSON', declaration)}"
    if why := why_not_a_name(lesson.name):
        yield f"{declared}: {why}"
    if not lesson.exercises:
        yield f"{declared}: the lesson has no exercises."
    names = [*exceptions.COMMANDS, "student_name", "unpack"]
    for exercise in [*lesson.exercises, *lesson.drills]:
        source, name = source_of(exercise.model), exercise.name
        if not source or source.code[0].isspace():
            yield f"{declared}: `{name}` is not a plain `def`, as a model answer must be."
            return
        file = inspect.getfile(exercise.model)
        if name in names:
            yield f"{file}, line {source.first}: a notebook already has a `{name}`."
        if not exercise.model.__doc__:
            yield f"{file}, line {source.first}: `{name}` needs a docstring, which is its task."
        names.append(name)
        for mistake in _about_the_declaration(exercise):
            yield f"{declaration}, line {_line_with(name, declaration)}: {mistake}"
        for line, mistake in _about_the_model(exercise.with_hidden_cases):
            yield f"{file}, line {line or source.first}: {mistake}"
    for results in _in_other_processes(declaration.parent):
        for exercise, seen in zip(lesson.exercises, results, strict=True):
            if not all(map(exercise.is_right, exercise.with_hidden_cases.outcomes(seen))):
                code = exercise.model.__code__
                place = f"{code.co_filename}, line {code.co_firstlineno}"
                yield (
                    f"{place}: `{exercise.name}` gives varying results, because a set has no fixed "
                    "order. Sort them, or give `compare`."
                )


def _about_the_declaration(exercise: Exercise) -> Iterator[str]:
    name = exercise.name
    for option, kinds in LISTS.items():
        given = getattr(exercise, option)
        if not isinstance(given, list | tuple) or not all(isinstance(e, kinds) for e in given):
            yield f"the {option} of `{name}` must be a list of {kinds[0].__name__}."
    whole = exercise.with_hidden_cases.cases
    declared = (
        each() if callable(each) else each for each in (exercise.make_cases, exercise.hidden)
    )
    for case in chain(*declared, whole) if exercise.is_one_call else ():
        if type(case) is not tuple or not signature_of(exercise.model, len(case))[1]:
            example = f"({', '.join(exercise.parameters)}{',' * (len(exercise.parameters) == 1)})"
            yield f"each case of `{name}` must be a tuple of its arguments: {example}."
    if not exercise.cases:
        yield f"`{name}` has no cases."
    if not is_plain(whole):
        yield f"the cases of `{name}` may hold only {OWN_VALUES}."
    for mistake in exercise.mistakes:
        if mistake.model not in exercise.models or not code_with(exercise, [mistake]):
            yield f"the mistake {dict(mistake.edits)} does not fit the text of `{name}`."


def _about_the_model(exercise: Exercise) -> Iterator[tuple[int, str]]:
    def observations(seed: int) -> list[Observation]:
        meter = Meter(exercise.model, exercise.lines)
        with seeded():
            random.seed(seed)
            return patiently(Experiment(meter, exercise.cases, exercise.trial, True))

    def call(case: tuple[object, ...]) -> str:
        return f"`{shown_call(exercise.name, case)}`"

    first = observations(1)
    for case, seen in zip(exercise.cases, first, strict=False):
        if problem := seen.problem:
            line = problem.stack[0].number if problem.stack else 0
            yield line, f"{call(case)} gave no result. {exceptions.what_happened(problem)[0]}"
        if len(seen.printed) > MOST_PRINTED:
            yield 0, f"{call(case)} prints over {MOST_PRINTED} characters. Choose a smaller case."
        if not is_plain(seen.value):
            yield 0, f"{call(case)} returns {shown(seen.value)}. Results may be only {OWN_VALUES}."
    sizes = [abs(seen.value) for seen in first if type(seen.value) is float and seen.value]
    if sizes and max(sizes) < TINY and not exercise.compare:
        yield 0, f"the results of `{exercise.name}` are so small that 0 would pass. Give `compare`."
    for outcome in (each for seed in (2, 3, 4) for each in exercise.outcomes(observations(seed))):
        if exercise.is_right(outcome):
            continue
        seen, model = outcome.seen, outcome.model
        if any(getattr(seen, n) != getattr(model, n) for n in ("value", "printed", "arguments")):
            why = "gives varying results, so nothing can be compared with it"
        else:
            why = "fails its own check. See `compare` and `may_change_arguments`"
        yield 0, f"{call(outcome.args)} {why}."


def _in_other_processes(folder: Path) -> Iterator[list[list[Observation]]]:
    """The order of a set of strings depends on the process, so only another one shows it."""
    trees = map(parse, folders.code_in(folder).values())
    if not any(
        isinstance(node, ast.Set | ast.SetComp) or getattr(node, "id", "") in ("set", "frozenset")
        for tree in trees
        for node in ast.walk(tree)
    ):
        return
    for seed in range(6):
        command = [sys.executable, "-P", "-c", ELSEWHERE, str(folder)]
        environment = os.environ | {"PYTHONHASHSEED": str(seed)}
        yield pickle.loads(subprocess.check_output(command, env=environment))


def _line_with(word: str, path: Path) -> int:
    lines = enumerate(path.read_text("utf-8-sig", "replace").split("\n"), 1)
    return next((n for n, line in lines if word in line and "import " not in line), 1)
