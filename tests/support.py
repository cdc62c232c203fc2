"""What the tests share: notebooks made to order, and ways to run code as a learner would."""

import json
import linecache
import subprocess
import sys
from itertools import count
from pathlib import Path

from lessons import catalogue
from lessons.checking.explaining.judging import judge
from lessons.checking.running.attempt import try_answer
from lessons.checking.running.source import model_code
from lessons.sorry import EMPTY_BOARD

LESSONS = catalogue.graded()
EXERCISES = {e.name: e for name in catalogue.CHECKABLE for e in catalogue.load(name).exercises}
ROOT = Path(__file__).parents[1]
NOTEBOOKS = ROOT / "notebooks"
_cell_numbers = count()


def model(name):
    return model_code(EXERCISES[name].model)


def answers(lesson):
    return [model(exercise.name) for exercise in LESSONS[lesson].exercises]


def run_cell(code, variables):
    """With its source on record, as a notebook's cell has."""
    filename = f"<cell {next(_cell_numbers)}>"
    linecache.cache[filename] = (len(code), None, code.splitlines(True), filename)
    exec(compile(code, filename, "exec"), variables)


def verdict_on(name, code):
    """The verdict on this code, in a notebook where the exercise's helpers are right."""
    exercise, variables = EXERCISES[name], {"__name__": "__main__", "EMPTY_BOARD": EMPTY_BOARD}
    for cell in [*(model(helper.name) for helper in exercise.helpers), code]:
        run_cell(cell, variables)
    return judge(exercise, try_answer(exercise, variables))


def notebook_of(*cells):
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {
        "cells": [blank | {"id": f"cell-{n}", "source": code} for n, code in enumerate(cells)],
        "metadata": {"kernelspec": kernel},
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
