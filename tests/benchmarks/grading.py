"""Grading against plain nbval, nbgrader and an earlier release: python -m tests.benchmarks.grading"""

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

from tests.grading.downloads import read_gradebook
from tests.installs import new_environment, run
from tests.support import EXERCISES, LESSONS, NOTEBOOKS, ROOT, model
from tests.test_mutants import mutants

NAME = "01_annalyn.ipynb"
EARLIER = "b69085e"  # The last release that ran whole notebooks.
FORKED = ["-m", "lessons_teacher"]
SPAWNED = [
    "-c",
    "import lessons_teacher.grading.runner.supervisor as s; s.FORKS = False; import lessons_teacher.__main__",
]


def measure(*command, cwd, env=None):
    """Seconds, and the peak megabytes of the whole family of processes."""
    began, peak = time.perf_counter(), 0
    quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    process = psutil.Popen(list(map(str, command)), cwd=cwd, env=env, **quiet)
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        with contextlib.suppress(psutil.TimeoutExpired):
            process.wait(0.1)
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


def class_of(course, handout, students, with_loops=0):
    """Handouts with a small slip in about one answer in five. Some have an endless scratch cell."""
    dice = random.Random(0)
    (course / "submitted").mkdir(parents=True)
    for student in range(students):
        notebook = nbformat.read(NOTEBOOKS / handout, 4)
        for cell in notebook.cells:
            if (name := cell.source[4:].partition("(")[0]) in EXERCISES:
                answer = (
                    dice.choice([*mutants(model(name))]) if dice.random() < 0.2 else model(name)
                )
                cell.source = f'{answer}\n\ncheck("{name}")'
        if student < with_loops:
            notebook.cells.insert(20, nbformat.v4.new_code_cell("while True: pass"))
        nbformat.write(notebook, course / "submitted" / f"s{student:03}.ipynb")


def graded(course, route, env=None):
    """Seconds, megabytes and the scores."""
    command = [sys.executable, *route, "grade", "submitted", "--reports=out"]
    cost = measure(*command, cwd=course, env=env)
    return *cost, [int(row["score"]) for row in read_gradebook(course / "grades.csv")]


def earlier_release(folder):
    run("git", "clone", "-q", ROOT, folder)
    run("git", "checkout", "-q", EARLIER, cwd=folder)
    compileall.compile_dir(folder / "src", quiet=1)
    return os.environ | {"PYTHONPATH": str(folder / "src")}


def nbgrader(course, scores):
    python = new_environment(course, "nbgrader")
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


def report(title, results):
    print(title)
    for name, (seconds, megabytes, *_scores) in results.items():
        forked, spawned = (results[route][0] / seconds for route in ("forked", "spawned"))
        print(
            f"  {name:20} {seconds:6.1f} s {megabytes:4.0f} MB   forked/this {forked:.3f}   spawned/this {spawned:.3f}"
        )


def main(folder):
    compileall.compile_dir(ROOT / "src", quiet=1)  # As pip does for an installed package.
    small = folder / "small"
    scores = hand_in(small, 30)
    plain = [sys.executable, "-m", "pytest", "--nbval", "-p", "no:lessons", "submitted"]
    results = {"forked": graded(small, FORKED), "spawned": graded(small, SPAWNED)}
    assert [each[2] for each in results.values()] == [scores, scores]
    results["plain serial nbval"] = measure(*plain, cwd=small)
    if "--nbgrader" in sys.argv:
        results["nbgrader"] = nbgrader(small, scores)
    report("30 Annalyn hand-ins", results)

    then = earlier_release(folder / "old")
    for title, handout, loops in [("pet", "02_virtual_pet.ipynb", 0), ("Annalyn", NAME, 6)]:
        class_of(course := folder / title, handout, 30, loops)
        routes = {"forked": [FORKED], "spawned": [SPAWNED], EARLIER: [["-m", "lessons"], then]}
        # The best of three turns each, because a shared machine's speed varies.
        turns = [{name: graded(course, *how) for name, how in routes.items()} for _ in range(3)]
        results = {name: min(turn[name] for turn in turns) for name in routes}
        assert len({tuple(each[2]) for each in results.values()}) == 1
        report(f"30 {title} hand-ins, {loops} of them with an endless scratch cell", results)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
