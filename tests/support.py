"""What the tests share: notebooks made to order, and ways to run code as a learner would."""

import json
import linecache
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from types import ModuleType, SimpleNamespace

from lessons import catalogue
from lessons.checking.answers.cells import read_cell
from lessons.checking.answers.versions import Answers
from lessons.checking.check import check_answer
from lessons.checking.running import programs
from lessons.jupyter.session import session
from lessons.language import Message
from lessons.race.rules import HOME, START
from lessons.sorry import EMPTY_BOARD

LESSONS = catalogue.graded()
EXERCISES = {e.name: e for name in catalogue.CHECKABLE for e in catalogue.load(name).exercises}
DRILLS = {e.name: e for name in catalogue.CHECKABLE for e in catalogue.load(name).drills}
ROOT = Path(__file__).parents[1]
NOTEBOOKS = ROOT / "notebooks"
_cell_numbers = count()


def model(name):
    return EXERCISES[name].solution


def edited(name, *changes):
    """The model answer, with each old text replaced by the new one after it."""
    code = model(name)
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in code
        code = code.replace(old, new)
    return code


def answers(lesson, *instead):
    """A lesson's model answers. Each cell of `instead` takes the place of the one that it defines."""
    cells = {exercise.name: model(exercise.name) for exercise in LESSONS[lesson].exercises}
    for cell in instead:
        cells[
            next(name for name in re.findall(r"(?:def|%%program) (\w+)", cell) if name in cells)
        ] = cell
    return list(cells.values())


def run_cell(code, cell_id=None, count=1):
    """Run a cell as IPython would: with its source on record, and the session told how it went."""
    filename, info = (
        f"<cell {next(_cell_numbers)}>",
        SimpleNamespace(raw_cell=code, cell_id=cell_id),
    )
    linecache.cache[filename] = (len(code), None, code.splitlines(True), filename)
    result = SimpleNamespace(
        info=info, execution_count=count, error_before_exec=None, error_in_exec=None
    )
    session.before_cell(info)
    try:
        if not code.startswith("%%program"):  # A check finds a program in the cell's text.
            exec(compile(code, filename, "exec"), session.variables)
    except Exception as error:
        result.error_in_exec = error
    session.after_cell(result)
    return result


def forget_the_notebook():
    session.__init__()


@contextmanager
def empty_notebook():
    module, main = ModuleType("__main__"), sys.modules["__main__"]
    vars(module).update(EMPTY_BOARD=EMPTY_BOARD, START=START, HOME=HOME)
    sys.modules["__main__"] = module
    forget_the_notebook()
    try:
        yield vars(module)
    finally:
        sys.modules["__main__"] = main


def lesson_of(name):
    lessons = map(catalogue.load, catalogue.CHECKABLE)
    return next(
        each for each in lessons if name in [e.name for e in (*each.exercises, *each.drills)]
    )


def checked(exercise, lesson, *cells):
    """The result that counts for an exercise, in a notebook of these cells."""
    answers = Answers(cells, lesson)
    result = check_answer(answers.chosen(exercise).answer, answers)
    assert not result.errors, (
        result.errors
    )  # The guard hides our own faults from learners, but not from us.
    return result


def timed_result(name, *cells):
    """Check an exercise after these cells, where its helpers are right. Also return the seconds."""
    exercise, began = EXERCISES[name], time.perf_counter()
    written = {word for cell in cells for word in re.findall(r"def (\w+)", cell)}
    helpers = [model(each.name) for each in exercise.helpers if each.name not in written]
    imports = ["import random"] if lesson_of(name).name == "race" else []
    result = checked(exercise, lesson_of(name), *imports, *helpers, *cells)
    return result, time.perf_counter() - began


def result_of(name, *cells):
    return timed_result(name, *cells)[0]


def notebook_of(*cells):
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {
        "cells": [blank | {"id": f"cell-{n}", "source": code} for n, code in enumerate(cells)],
        "metadata": {"kernelspec": kernel, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def write_notebook(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook_of(*cells)), encoding="utf-8")
    return path


def code_of(path):
    cells = json.loads(path.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def run_module(*arguments, **options):
    command = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", timeout=400, **options
    )


def as_python(cell):
    """A cell as plain Python, without its magics."""
    return "\n".join(programs.as_python(statement.code) for statement in read_cell(cell))


class Said:
    """Equal to any message that has this id and at least these values, however it is worded.

    Only a diagnosis has an id. Any other sentence is known by its values alone.
    """

    def __init__(self, id="", /, **values):
        assert id or values
        self.id, self.values = id, values

    def __eq__(self, other):
        is_its_kind = isinstance(other, Message) and other.id == self.id
        return is_its_kind and self.values.items() <= other.values.items()

    def __repr__(self):
        return f"Said({self.id!r}, {self.values})"


def diagnosis_of(result):
    """A card's one diagnosis, or None if it has none."""
    [only] = result.diagnoses or [None]
    return only


def facts_of(result):
    """What a card says apart from its diagnoses and its tips."""
    return [each for each in (*result.story, result.why) if each]


def listen(monkeypatch):
    """Note each message that is worded from now on. Returns a way to find those in a text or page."""
    heard = []

    def noting(word):
        return lambda message: heard.append((message, text := word(message))) or text

    for method in ("__str__", "__html__"):
        monkeypatch.setattr(Message, method, noting(getattr(Message, method)))
    return lambda shown: [message for message, text in list(heard) if text in shown]
