"""Grading against plain nbval and nbgrader, on the same hand-ins: python -m tests.benchmarks.grading"""

import compileall
import contextlib
import copy
import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

import nbformat
import psutil

from lessons.catalogue import EXERCISES, LESSONS
from tests.grading.downloads import read_gradebook
from tests.installs import environment_with, run
from tests.support import NOTEBOOKS, ROOT

NAME = "01_annalyn.ipynb"


def measure(*command, cwd):
    """Seconds, and the peak megabytes of the whole family of processes."""
    began, peak = time.perf_counter(), 0
    quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    process = psutil.Popen(list(map(str, command)), cwd=cwd, **quiet)
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.1)
    assert process.returncode in (0, 1)
    return time.perf_counter() - began, peak / 1e6


def assignment():
    """The solved lesson, with the metadata and hidden tests that nbgrader needs."""
    notebook = nbformat.read(NOTEBOOKS / "solutions" / NAME, 4)
    common = {"schema_version": 3, "task": False}
    for exercise, cell in product(LESSONS["annalyn"].exercises, notebook.cells):
        name = exercise.name
        if cell.source.startswith(f"def {name}("):
            cell.metadata["nbgrader"] = common | {
                "grade_id": name,
                "solution": True,
                "grade": False,
                "locked": False,
            }
        elif cell.source == f'check("{name}")':
            cell.metadata["nbgrader"] = common | {
                "grade_id": f"test_{name}",
                "solution": False,
                "grade": True,
                "locked": True,
                "points": 1,
            }
            asserts = [
                f"assert {name}(*{case}) == {exercise.model(*case)}" for case in exercise.cases
            ]
            cell.source = "\n".join(
                [cell.source, "### BEGIN HIDDEN TESTS", *asserts, "### END HIDDEN TESTS"]
            )
    return notebook


def hand_in(course, students):
    """About one answer in five is wrong. Returns the scores that the class should get."""
    source, dice, scores = assignment(), random.Random(0), []
    for student in range(students):
        notebook, score = copy.deepcopy(source), 5
        for cell in notebook.cells:
            cell.source = cell.source.partition("\n### BEGIN HIDDEN")[0]
            name = cell.metadata.get("nbgrader", {}).get("grade_id")
            if name in EXERCISES and dice.random() < 0.2:
                cell.source, score = cell.source.replace("return ", "return not "), score - 1
        folder = course / "submitted" / f"s{student:03}" / "ps"
        folder.mkdir(parents=True)
        nbformat.write(notebook, folder / NAME)
        scores.append(score)
    return scores


def ours(course, scores):
    result = measure(
        sys.executable, "-m", "lessons", "grade", "submitted", "--reports=out", cwd=course
    )
    assert [int(row["score"]) for row in read_gradebook(course / "grades.csv")] == scores
    return result


def nbgrader(course, scores):
    python = environment_with("nbgrader", course)
    run(python, "-m", "pip", "install", "-q", ROOT)
    os.environ["PATH"] = f"{python.parent}{os.pathsep}{os.environ['PATH']}"  # It runs alembic.
    (course / "source/ps").mkdir(parents=True)
    nbformat.write(assignment(), course / "source/ps" / NAME)
    run(python, "-m", "nbgrader", "generate_assignment", "ps", cwd=course, capture_output=True)
    result = measure(python, "-m", "nbgrader", "autograde", "ps", cwd=course)
    run(python, "-m", "nbgrader", "export", "--to=theirs.csv", cwd=course, capture_output=True)
    graded = sorted(read_gradebook(course / "theirs.csv"), key=lambda row: row["student_id"])
    assert [float(row["score"]) for row in graded] == scores
    return result


def main(folder):
    compileall.compile_dir(ROOT / "src", quiet=1)  # As pip does for an installed package.
    small, large = folder / "small", folder / "large"
    scores = hand_in(small, 30)
    plain = [sys.executable, "-m", "pytest", "--nbval", "-p", "no:lessons", "submitted"]
    results = {
        "lessons grade, 30": ours(small, scores),
        "plain serial nbval, 30": measure(*plain, cwd=small),
        "nbgrader, 30": nbgrader(small, scores),
        "lessons grade, 300": ours(large, hand_in(large, 300)),
    }
    our_pace = results["lessons grade, 30"][0] / 30
    for name, (seconds, megabytes) in results.items():
        pace = seconds / int(name.split()[-1])
        print(
            f"{name:24} {seconds:6.1f} s {pace:5.2f} s each {megabytes:5.0f} MB   ours/this {our_pace / pace:.2f}"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
