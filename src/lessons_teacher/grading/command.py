"""The `lessons grade` command: grades on all cores, with a progress bar and a summary."""

import argparse
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from loky import cpu_count  # Unlike Python's, it knows of a container's limit.
from rich.console import Console
from rich.progress import track
from rich.table import Table

from lessons_teacher.grading.assignment import Assignment
from lessons_teacher.grading.grade import Graders
from lessons_teacher.grading.own_lessons import known_lessons
from lessons_teacher.grading.reports.pages import summarise_exercises
from lessons_teacher.grading.results import Row, by_student
from lessons_teacher.grading.runner.scratch import graceful_shutdown
from lessons_teacher.grading.watch import watch


def grade(options: argparse.Namespace) -> int:
    """Grade the class that the command line names, save the results, and print a summary.

    Returns the exit status: 0 whatever the scores, or 130 after Ctrl+C. With --watch it runs
    until Ctrl+C, and returns 0. Raises UserError for options or files that cannot be used.
    """
    console = Console(markup=False, highlight=False, emoji=False)
    workers = cpu_count() if options.workers is None else max(1, options.workers)
    try:
        with graceful_shutdown():
            known = known_lessons(options.lesson, Path.cwd())
            if options.watch:
                watch(options, known, workers, console.print)
            options.gradebook = options.gradebook or "grades.csv"
            assignment = Assignment(options.handins, options, Path.cwd(), known)
            with Graders(assignment.lessons, workers) as graders:
                futures = list(map(graders.submit, assignment.handins))
                grades = [each.result() for each in track(futures, "Grading", console=console)]
            rows = assignment.rows(grades)
            remarks = assignment.save(rows)
    except KeyboardInterrupt:
        if options.watch:  # That is how it is meant to end.
            return 0
        console.print("Grading was stopped, so nothing was written.")
        return 130
    _print_summary(rows, assignment, console)
    console.print("\n".join(remarks), soft_wrap=True)
    return 0


def _print_summary(rows: Sequence[Row], assignment: Assignment, console: Console) -> None:
    """Print a table of the students' scores, and one of the exercises' pass rates."""
    students = Table("Student", "Lesson", "Score", "Notes")
    for row in rows:
        score = "" if row.grade.score is None else f"{row.grade.score}/{row.grade.out_of}"
        students.add_row(
            row.handin.student.name, row.grade.lesson, score, "\n".join(map(str, row.notes))
        )
    exercises = Table("Exercise", "Passed")
    for each in chain(*summarise_exercises(by_student(rows), assignment.lessons).values()):
        exercises.add_row(each.exercise, "written" if each.is_written else f"{each.percent}%")
    console.print(students, exercises if exercises.rows else "")
    ungraded = sum(row.grade.score is None for row in rows)
    console.print(f"{len(rows) - ungraded} graded, {ungraded} without a score.")
