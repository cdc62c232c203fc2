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
from types import FunctionType

from lessons import catalogue, folders
from lessons.checking.compare import answer_key, outcomes_of, run_authors_code, with_hidden_cases
from lessons.checking.exercise import Exercise, Lesson, Mistake, Part
from lessons.checking.feedback import exceptions
from lessons.checking.feedback.declared_mistakes import code_with
from lessons.checking.printing import PARTS
from lessons.checking.result import COMMANDS
from lessons.checking.running import snippet
from lessons.checking.running.limits import TIMEOUT, Function
from lessons.checking.running.runner import Case, Observation, call_once
from lessons.checking.running.snippet import Snippet
from lessons.checking.running.source import accepts_arguments, nodes_in, parse, text_of
from lessons.checking.running.values import format_call, is_plain, short_repr
from lessons.language import Message, UserError

PLAIN_VALUES = (
    "numbers, text, booleans, None, lists, tuples, sets and dictionaries, up to 100,000 long"
)
LIST_OPTIONS: dict[str, tuple[type, ...]] = {  # Each with the types of its items.
    "hints": (str, Message),
    "mistakes": (Mistake,),
    "helpers": (Exercise,),
    "banned": (str,),
    "required": (str,),
}
MAX_PRINTED, TINY = 4_000, 1e-9  # Beyond these, a wrong answer could not be told from a right one.
MAX_DATA = 1_000_000  # Bytes. Packed, they count towards the limit on a notebook's code.
PRINT_ANSWER_KEYS = """
import io, pathlib, pickle, sys
from lessons.checking.compare import answer_key, with_hidden_cases
from lessons.folders import load_folder
out, sys.stdout = sys.stdout.buffer, io.StringIO()
lesson = load_folder(pathlib.Path(sys.argv[1]))
pickle.dump([answer_key(with_hidden_cases(each)).observations for each in lesson.exercises], out)
"""


def load_and_validate(folder: Path) -> Lesson:
    """Return the lesson in a folder, or raise UserError with the first mistake in it.

    Validating runs the model answers several times. One of the course's own lessons is loaded
    without being validated.
    """
    folder = folder.resolve()
    if folder in map(catalogue.folder_of, catalogue.CHECKABLE):
        return catalogue.load(folder.name)
    declaration = folder / "__init__.py"
    if not declaration.is_file():
        raise UserError(f"{folder} has no __init__.py, so it is no lesson. See: lessons new --help")
    for path in folders.code_files(folder):
        text = path.read_bytes().decode("utf-8", "replace")
        if "\0" in text or "\N{REPLACEMENT CHARACTER}" in text:
            raise UserError(f"{path}: save it as UTF-8. Code and templates must be text.")
    try:
        lesson = folders.load_folder(folder)
        mistake = next(_mistakes_in(lesson, declaration), None)
    except (Exception, SystemExit) as error:
        raise UserError(_describe_error(error, declaration)) from error
    if mistake:
        raise UserError(mistake)
    return lesson


def weak_cases(lesson: Lesson) -> Iterator[str]:
    """Yield a warning for each function whose cases, with the hidden ones, a trivial answer passes.

    A trivial answer returns one of its arguments unchanged, or the same value every time.
    """
    for exercise in map(with_hidden_cases, lesson.exercises):
        if exercise.kind != "code" or inspect.isclass(exercise.model):
            continue
        for what, answer in _trivial_answers(exercise):
            seen = run_authors_code(exercise, answer, exercise.cases)
            if not any(outcome.fault for outcome in outcomes_of(exercise, seen)):
                yield (
                    f"Warning: An answer to `{exercise.name}` that only returns {what} passes "
                    "every case. Add one that it would fail. Dictionaries and sets are equal in "
                    f'any order, so test their order with `Snippet("list({exercise.name}(...))")`.'
                )
                break


def _trivial_answers(exercise: Exercise) -> Iterator[tuple[str, Function]]:
    """Yield functions that do no work, each after words for what it returns."""
    for n, name in enumerate(exercise.parameters):
        yield f"`{name}` as it is", lambda *args, _n=n, **named: [*args, *named.values()][_n]
    constant = answer_key(exercise).observations[0].value if exercise.parameters else None
    yield f"`{short_repr(constant)}` every time", lambda *_args, **_named: constant


def why_not_a_name(name: str) -> str:
    """Say why a lesson cannot have this name, or return "" if it can."""
    if not name.isidentifier() or not name.isascii() or keyword.iskeyword(name):
        return f"`{name}` cannot be a lesson's name. Use letters, digits and _, like `dice_2`."
    return "" if folders.is_free(name) else f"the course uses the name `{name}`. Choose another."


def _describe_error(error: BaseException, declaration: Path) -> str:
    """Describe an exception from loading a lesson, at the last of the author's lines that ran.

    If none of them ran, the message says that `__init__.py` must set LESSON.
    """
    if isinstance(error, SyntaxError) and error.filename != snippet.FILENAME:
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
    for mistake in _mistakes_in_files(lesson, declaration.parent):
        yield f"{_line_with('files', declaration)}: {mistake}"
    taken = [*COMMANDS, "student_name", "unpack"]
    for exercise in [*lesson.exercises, *lesson.drills]:
        name, is_code = exercise.name, exercise.kind == "code"
        if is_code and not _is_plain_definition(exercise.model):
            yield f"{declared}: `{name}` is not a plain `def` or `class`, as a model must be."
        if name in taken:
            place = _in_model(exercise) if is_code else _line_with(name, declaration)
            yield f"{place}: a notebook already has a `{name}`."
        if is_code and not text_of(exercise.model).task.text:
            yield f"{_in_model(exercise)}: `{name}` needs a docstring, which is its task."
        taken.append(name)
        for mistake in _mistakes_in_declaration(exercise):
            yield f"{_line_with(name, declaration)}: {mistake}"
        if is_code:
            yield from _mistakes_in_model(with_hidden_cases(exercise))
    for answer_keys in _answer_keys_of_other_processes(declaration.parent):
        for exercise, seen in zip(lesson.exercises, answer_keys, strict=True):
            outcomes = outcomes_of(with_hidden_cases(exercise), seen)
            if exercise.kind == "code" and any(outcome.fault for outcome in outcomes):
                yield (
                    f"{_in_model(exercise)}: `{exercise.name}` gives varying results, because a "
                    "set has no fixed order. Sort them, or give `compare`."
                )


def _is_plain_definition(model: Function) -> bool:
    """Whether a model is a `class`, or a `def` with no decorator, at the top level of its file."""
    if inspect.isclass(model):
        return model.__qualname__ == model.__name__
    is_function = type(model) is FunctionType and not hasattr(model, "__wrapped__")
    return is_function and inspect.getsource(model).startswith("def ")


def _mistakes_in_files(lesson: Lesson, folder: Path) -> Iterator[str]:
    """Yield what is wrong with the data files that a lesson lists."""
    if not isinstance(lesson.files, list | tuple):
        yield '`files` must be a list of names, like `["marks.txt"]`.'
    for name in lesson.files:
        if Path(name).is_absolute() or ".." in Path(name).parts or not (folder / name).is_file():
            yield f"there is no file {name} in the lesson's folder."
        if name.lower().endswith((".py", ".ipynb", "lesson.md")):
            yield f"{name} is no data file, and every student would get it."
    if sum((folder / name).stat().st_size for name in lesson.files) > MAX_DATA:
        yield f"the files have over {MAX_DATA:,} bytes, which is more than a handout can carry."


def _mistakes_in_declaration(exercise: Exercise) -> Iterator[str]:
    """Yield what is wrong with the arguments that were given to `Exercise`."""
    name = exercise.name
    for option, kinds in LIST_OPTIONS.items():
        given = getattr(exercise, option)
        if not isinstance(given, list | tuple) or not all(isinstance(e, kinds) for e in given):
            yield f"the {option} of `{name}` must be a list of {kinds[0].__name__}."
    if type(exercise.points) not in (int, float) or not 0 <= exercise.points < 1e6:
        yield f"the points of `{name}` must be a number, from 0 up."
    for word in (name, *exercise.banned, *exercise.required):
        if not word.isidentifier() or keyword.iskeyword(name):
            yield f"`{word}` must be a name, or one of Python's keywords in a rule of method."
    if exercise.printing not in PARTS:
        yield f"the printing of `{name}` must be one of: {', '.join(PARTS)}."
    if exercise.is_program and exercise.parameters:
        yield f"`{name}` is a program, so its model must have no parameters."
    for part in exercise.parts:
        is_unique = [each.name for each in exercise.parts].count(part.name) == 1
        if not (is_unique and type(part.name) is str and any(map(part.has, exercise.cases))):
            yield f"each part of `{name}` needs a name of its own, and a case that is not hidden."
        if part.points < 0:
            yield f"the points of each part of `{name}` must be a number, from 0 up."
    answer = exercise.recorded[0][0] if exercise.kind == "value" else None
    if not is_plain(answer):
        yield f"the answer of `{name}` may hold only {PLAIN_VALUES}."
    all_cases = with_hidden_cases(exercise).cases
    as_given = [c() if callable(c) else c for c in (exercise.make_cases, exercise.hidden)]
    for case in chain(*as_given, all_cases):
        if isinstance(case, Part):
            yield f"`{name}` has parts, so each of its cases must be in one."
        elif isinstance(case, Snippet):
            if name not in case.names:
                yield f"a snippet of `{name}` does not use it: {case.code!r}."
            if type(case.typed) not in (list, tuple) or {*map(type, case.typed)} - {str}:
                yield 'the typed lines must be a list of strings, like `["Ann", "12"]`.'
        elif exercise.trial is call_once and not (
            type(case) is tuple and accepts_arguments(exercise.model, len(case))
        ):
            example = repr(tuple(exercise.parameters)).replace("'", "")
            yield f"each plain case of `{name}` must be a tuple of its arguments: {example}."
    if not exercise.cases:
        yield f"`{name}` has no cases."
    if not is_plain([case for case in all_cases if not isinstance(case, Snippet)]):
        yield f"the cases of `{name}` may hold only {PLAIN_VALUES}. For more, use a Snippet."
    for mistake in exercise.mistakes:
        if mistake.model not in exercise.models or not code_with(exercise, [mistake]):
            yield f"the mistake {dict(mistake.edits)} does not fit the text of `{name}`."


def _mistakes_in_model(exercise: Exercise) -> Iterator[str]:
    """Run the model answer four times, and yield each reason why answers cannot be judged by it.

    It may give no result, print too much, return values that are not plain or are all tiny, vary
    with the random seed, or fail its own check.
    """

    def observations(seed: int) -> list[Observation]:
        return run_authors_code(exercise, exercise.model, exercise.cases, TIMEOUT, seed)

    def about(case: Case | Snippet, line: int = 0) -> str:
        code = case.code if isinstance(case, Snippet) else format_call(exercise.name, case)
        return f"{_in_model(exercise, line)}: `{code}`"

    first = observations(1)
    for case, seen in zip(exercise.cases, first, strict=False):
        if (problem := seen.problem) and not problem.is_raised:
            advice = " If that is meant, have the model `raise` it, or catch it in a Snippet."
            advice = "" if problem.kind in exceptions.STOPS else advice
            what = exceptions.what_happened(problem)[0]
            yield f"{about(case, problem.authors_line)} gave no result. {what}{advice}"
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
                call = (
                    "..."
                    if isinstance(outcome.args, Snippet)
                    else format_call(exercise.name, outcome.args)
                )
                yield (
                    f"{about(outcome.args)} gives varying results, so nothing can be compared with "
                    "it. Test what is true of many calls, such as which results come up: "
                    f"Snippet({f'sorted({{{call} for _ in range(500)}})'!r})"
                )
            elif outcome.fault:
                advice = "See `compare`, `accepts` and `may_change_arguments`."
                yield f"{about(outcome.args)} fails its own check. {advice}"


def _answer_keys_of_other_processes(folder: Path) -> Iterator[list[list[Observation]]]:
    """If a lesson may use sets, run its models in six new processes, and yield each one's results.

    The order of a set of strings depends on the process, so only another one can show it. Raises
    CalledProcessError if a process fails.
    """
    files = folders.code_in(folder).values()
    tree = ast.Module([line for code in files for line in parse(code).body], [])
    names = {name.id for name in nodes_in(tree, ast.Name)}
    views = {each.attr for each in nodes_in(tree, ast.Attribute)} & {"keys", "items"}
    # `a.keys() & b.keys()` gives a set too.
    joins_views = views and nodes_in(tree, ast.BitAnd, ast.BitOr, ast.BitXor, ast.Sub)
    if nodes_in(tree, ast.Set, ast.SetComp) or names & {"set", "frozenset"} or joins_views:
        for seed in range(6):
            command = [sys.executable, "-P", "-c", PRINT_ANSWER_KEYS, str(folder)]
            environment = os.environ | {"PYTHONHASHSEED": str(seed)}
            yield pickle.loads(subprocess.check_output(command, env=environment))


def _in_model(exercise: Exercise, line: int = 0) -> str:
    """Return "FILE, line N" for a line of a model answer, by default its first."""
    first = inspect.getsourcelines(exercise.model)[1]
    return f"{inspect.getfile(exercise.model)}, line {line or first}"


def _line_with(word: str, path: Path) -> str:
    """Return "FILE, line N" for the first line of a file that has this text and is no import.

    If there is no such line, N is 1.
    """
    lines = enumerate(path.read_text("utf-8-sig", "replace").split("\n"), 1)
    number = next((n for n, line in lines if word in line and "import " not in line), 1)
    return f"{path}, line {number}"
