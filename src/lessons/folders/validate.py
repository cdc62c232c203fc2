"""Loads a teacher's lesson, and tells its author of any mistake, with the file and the line."""

import ast
import inspect
import keyword
import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from lessons import catalogue, folders
from lessons.checking.compare import outcomes_of, with_hidden_cases
from lessons.checking.exercise import Exercise, Lesson, Mistake
from lessons.checking.feedback import exceptions
from lessons.checking.feedback.mistakes import code_with
from lessons.checking.result import COMMANDS
from lessons.checking.running.limits import Limits
from lessons.checking.running.runner import Observation, call_once, run
from lessons.checking.running.source import accepts_arguments, nodes_in, parse, source_of
from lessons.checking.running.values import format_call, is_plain, short_repr
from lessons.language import Message, UserError

PLAIN_VALUES = (
    "numbers, text, booleans, None, lists, tuples, sets and dictionaries, up to 100,000 long"
)
LIST_OPTIONS: dict[str, tuple[type, ...]] = {  # Each with the types of its items.
    "hints": (str, Message),
    "mistakes": (Mistake,),
    "helpers": (Exercise,),
}
MAX_PRINTED, TINY = 4_000, 1e-9  # Beyond these, a wrong answer could not be told from a right one.
PRINT_ANSWER_KEYS = """
import io, pathlib, pickle, sys
from lessons.checking.compare import answer_key, with_hidden_cases
from lessons.folders import load_folder
out, sys.stdout = sys.stdout.buffer, io.StringIO()
lesson = load_folder(pathlib.Path(sys.argv[1]))
pickle.dump([answer_key(with_hidden_cases(each)).observations for each in lesson.exercises], out)
"""


def load_and_validate(folder: Path) -> Lesson:
    """Return the lesson in a folder, or raise UserError with the first mistake in it."""
    folder = folder.resolve()
    if folder in map(catalogue.folder_of, catalogue.CHECKABLE):
        return catalogue.load(folder.name)
    declaration = folder / "__init__.py"
    if not declaration.is_file():
        raise UserError(f"{folder} has no __init__.py, so it is no lesson. See: lessons new --help")
    try:
        lesson = folders.load_folder(folder)
        mistake = next(_mistakes_in(lesson, declaration), None)
    except (Exception, SystemExit) as error:
        raise UserError(_describe_error(error, declaration)) from error
    if mistake:
        raise UserError(mistake)
    return lesson


def why_not_a_name(name: str) -> str:
    """Say why a lesson cannot have this name, or return "" if it can."""
    if not name.isidentifier() or not name.isascii() or keyword.iskeyword(name):
        return f"`{name}` cannot be a lesson's name. Use letters, digits and _, like `dice_2`."
    return "" if folders.is_free(name) else f"the course uses the name `{name}`. Choose another."


def _describe_error(error: BaseException, declaration: Path) -> str:
    """Describe an exception from loading a lesson, at the last of the author's lines that ran."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).is_relative_to(declaration.parent):
            return f"{frame.filename}, line {frame.lineno}: {type(error).__name__}: {error}"
    return (
        f"{_line_with('LESSON', declaration)}: it must set "
        f"`LESSON = Lesson(name, title, exercises)`. ({error})"
    )


def _mistakes_in(lesson: Lesson, declaration: Path) -> Iterator[str]:
    """Yield the author's mistakes. Take only the first: later checks could crash on it."""
    declared = _line_with("LESSON", declaration)
    if why := why_not_a_name(lesson.name):
        yield f"{declared}: {why}"
    if not lesson.exercises:
        yield f"{declared}: the lesson has no exercises."
    taken = [*COMMANDS, "student_name", "unpack"]
    for exercise in [*lesson.exercises, *lesson.drills]:
        source, name = source_of(exercise.model), exercise.name
        if not source or source.code[0].isspace():
            yield f"{declared}: `{name}` is not a plain `def`, as a model answer must be."
        if name in taken:
            yield f"{_in_model(exercise)}: a notebook already has a `{name}`."
        if not exercise.model.__doc__:
            yield f"{_in_model(exercise)}: `{name}` needs a docstring, which is its task."
        taken.append(name)
        for mistake in _mistakes_in_declaration(exercise):
            yield f"{_line_with(name, declaration)}: {mistake}"
        yield from _mistakes_in_model(with_hidden_cases(exercise))
    for answer_keys in _answer_keys_of_other_processes(declaration.parent):
        for exercise, seen in zip(lesson.exercises, answer_keys, strict=True):
            if any(outcome.fault for outcome in outcomes_of(with_hidden_cases(exercise), seen)):
                yield (
                    f"{_in_model(exercise)}: `{exercise.name}` gives varying results, because a "
                    "set has no fixed order. Sort them, or give `compare`."
                )


def _mistakes_in_declaration(exercise: Exercise) -> Iterator[str]:
    """Yield what is wrong with the arguments that were given to `Exercise`."""
    name = exercise.name
    for option, kinds in LIST_OPTIONS.items():
        given = getattr(exercise, option)
        if not isinstance(given, list | tuple) or not all(isinstance(e, kinds) for e in given):
            yield f"the {option} of `{name}` must be a list of {kinds[0].__name__}."
    all_cases = with_hidden_cases(exercise).cases
    as_given = [
        each() if callable(each) else each for each in (exercise.make_cases, exercise.hidden)
    ]
    for case in chain(*as_given, all_cases):
        fits = type(case) is tuple and accepts_arguments(exercise.model, len(case))
        if not fits and exercise.trial is call_once:
            example = repr(tuple(exercise.parameters)).replace("'", "")
            yield f"each case of `{name}` must be a tuple of its arguments: {example}."
    if not exercise.cases:
        yield f"`{name}` has no cases."
    if not is_plain(all_cases):
        yield f"the cases of `{name}` may hold only {PLAIN_VALUES}."
    for mistake in exercise.mistakes:
        if mistake.model not in exercise.models or not code_with(exercise, [mistake]):
            yield f"the mistake {dict(mistake.edits)} does not fit the text of `{name}`."


def _mistakes_in_model(exercise: Exercise) -> Iterator[str]:
    """Run the model answer several times, and yield whatever would keep it from being the key."""

    def observations(seed: int) -> list[Observation]:
        model, cases, limits = exercise.model, exercise.cases, Limits(exercise.lines)
        return run(model, cases, limits, trial=exercise.trial, keep_arguments=True, seed=seed)

    def about(case: tuple[object, ...], line: int = 0) -> str:
        return f"{_in_model(exercise, line)}: `{format_call(exercise.name, case)}`"

    first = observations(1)
    for case, seen in zip(exercise.cases, first, strict=False):
        if problem := seen.problem:
            line = problem.stack[0].number if problem.stack else 0
            yield f"{about(case, line)} gave no result. {exceptions.what_happened(problem)[0]}"
        if len(seen.printed) > MAX_PRINTED:
            yield f"{about(case)} prints over {MAX_PRINTED} characters. Choose a smaller case."
        if not is_plain(seen.value):
            result = short_repr(seen.value)
            yield f"{about(case)} returns {result}. Results may be only {PLAIN_VALUES}."
    sizes = [abs(seen.value) for seen in first if type(seen.value) is float and seen.value]
    if sizes and max(sizes) < TINY and not exercise.compare:
        yield (
            f"{_in_model(exercise)}: the results of `{exercise.name}` are so small that 0 would "
            "pass. Give `compare`."
        )
    for seed in (2, 3, 4):
        for outcome in outcomes_of(exercise, observations(seed)):
            now, key = ((o.value, o.printed, o.arguments) for o in (outcome.seen, outcome.model))
            if outcome.fault and now != key:
                advice = "so nothing can be compared with it."
                yield f"{about(outcome.args)} gives varying results, {advice}"
            elif outcome.fault:
                advice = "See `compare`, `accepts` and `may_change_arguments`."
                yield f"{about(outcome.args)} fails its own check. {advice}"


def _answer_keys_of_other_processes(folder: Path) -> Iterator[list[list[Observation]]]:
    """If a lesson uses sets, yield its models' results in several fresh processes.

    The order of a set of strings depends on the process, so only another one can show it.
    """
    tree = ast.Module(
        [*chain(*(parse(code).body for code in folders.code_in(folder).values()))], []
    )
    names = {name.id for name in nodes_in(tree, ast.Name)}
    if nodes_in(tree, ast.Set, ast.SetComp) or names & {"set", "frozenset"}:
        for seed in range(6):
            command = [sys.executable, "-P", "-c", PRINT_ANSWER_KEYS, str(folder)]
            environment = os.environ | {"PYTHONHASHSEED": str(seed)}
            yield pickle.loads(subprocess.check_output(command, env=environment))


def _in_model(exercise: Exercise, line: int = 0) -> str:
    """Return "FILE, line N" for a line of a model answer, by default its first."""
    return (
        f"{inspect.getfile(exercise.model)}, line {line or exercise.model.__code__.co_firstlineno}"
    )


def _line_with(word: str, path: Path) -> str:
    """Return "FILE, line N" for the first line of a file that has this word and is no import."""
    lines = enumerate(path.read_text("utf-8-sig", "replace").split("\n"), 1)
    number = next((n for n, line in lines if word in line and "import " not in line), 1)
    return f"{path}, line {number}"
