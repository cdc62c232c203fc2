"""The `lessons grade` command: grades on all cores, with a progress bar and a summary."""

import argparse
import os
from collections.abc import Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path

from rich.console import Console
from rich.progress import track
from rich.table import Table

from lessons.grading.assignment import Assignment
from lessons.grading.grade import grade_class
from lessons.grading.own_lessons import known_lessons
from lessons.grading.reports.pages import summarise_exercises
from lessons.grading.results import Row, by_student
from lessons.grading.runner.scratch import graceful_shutdown


def grade(options: argparse.Namespace) -> int:
    """Grade the class that the command line names, and return the exit status."""
    console = Console(markup=False, highlight=False, emoji=False)
    workers = _usable_cores() if options.workers is None else max(1, options.workers)
    try:
        with graceful_shutdown():
            known = known_lessons(options.lesson, Path.cwd())
            assignment = Assignment(options.handins, options, Path.cwd(), known)
            with closing(grade_class(assignment.handins, assignment.lessons, workers)) as grades:
                total = len(assignment.handins)
                rows = assignment.rows(track(grades, "Grading", total, console=console))
            remarks = assignment.save(rows)
    except KeyboardInterrupt:
        console.print("Grading was stopped, so nothing was written.")
        return 130
    _print_summary(rows, assignment, console)
    console.print("\n".join(remarks), soft_wrap=True)
    return 0


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _print_summary(rows: Sequence[Row], assignment: Assignment, console: Console) -> None:
    """Print a table of the students' scores, and one of the exercises' pass rates."""
    students = Table("Student", "Lesson", "Score", "Notes")
    for row in rows:
        score = "" if row.grade.cause else f"{row.grade.score}/{row.grade.out_of}"
        students.add_row(row.handin.student.name, row.grade.lesson, score, " ".join(row.notes))
    exercises = Table("Exercise", "Passed")
    for each in chain(*summarise_exercises(by_student(rows), assignment.lessons).values()):
        exercises.add_row(each.exercise, "written" if each.is_written else f"{each.percent}%")
    console.print(students, exercises if exercises.rows else "")
    ungraded = sum(bool(row.grade.cause) for row in rows)
    console.print(f"{len(rows) - ungraded} graded, {ungraded} without a score.")
