"""The card of `progress()`, which grades the text that will be handed in."""

import ast
from dataclasses import replace
from typing import Any

from lessons.checking.answers.cells import Statement, read_cell
from lessons.checking.answers.needs import Scope
from lessons.checking.answers.versions import Answers
from lessons.checking.check import check_answer
from lessons.checking.exercise import Exercise, Lesson, total_of
from lessons.checking.result import Result, Status
from lessons.jupyter.session import CellRun, session
from lessons.jupyter.widgets.cards import Card
from lessons.language import Message, _, as_message

NO_NAME = _(
    "Your name is missing. Type it between the quotes of `student_name`, near the top, and run "
    "that cell."
)


def show_progress(lesson: Lesson, needs_a_name: bool) -> None:
    """Check every exercise of a lesson, and show a card with the score and each one's status.

    The card also lists the first ten red cells, and reminders, such as that the student's name is
    missing if `needs_a_name`. In an exam it shows no score.
    """
    answers = session.answers(lesson, session.texts_to_hand_in)
    results = [_result_of(each, answers) for each in lesson.exercises]
    score, total = total_of(map(Result.points_of, results, lesson.exercises)), lesson.points
    headline = _("{lesson}: {score} out of {total}", lesson=lesson.title, score=score, total=total)
    reminders = []
    if lesson.is_exam:  # The examples alone say nothing about the score.
        headline = as_message(lesson.title)
    elif later := [each.name for each in lesson.exercises if each.is_marked_later]:
        left_out = _("This score leaves out what your teacher marks: `{names}`.", names=later)
        reminders.append(left_out)
    if not lesson.is_open:
        reminders.append(_("Your teacher may try more tests after you hand it in."))
    if needs_a_name and not _has_a_name():
        reminders.append(NO_NAME)
    failed = [run for run in session.runs if run.problem]

    def state() -> object:
        return _code_behind(lesson), [run for run in session.runs if run in failed]

    red_cells = [_describe_red_cell(cell) for cell in failed[:10]]
    lines = [f"{each.status.sign} {each.exercise}: {each.label}" for each in results]
    text = [headline, *lines, *reminders, *red_cells]
    data: dict[str, Any] = {"headline": headline, "results": results, "reminders": reminders}
    data |= {"red_cells": red_cells, "finished": score == total}
    Card("widgets/progress.html", text, list, state, **data).show()


def _result_of(exercise: Exercise, answers: Answers) -> Result:
    """Judge the version of an answer that counts, and label it for the table of progress."""
    answer = answers.chosen(exercise).answer
    result = check_answer(answer, answers, explain=False)
    if session.page is not None and not answer.attempt.is_started:
        return replace(result, own_label=None)  # It is missing, and not just "Not run yet".
    if result.status is Status.TO_MARK and exercise.kind == "value":
        # No tick shows that a recorded value is the one that was meant, so the card quotes it.
        return replace(result, own_label=_("Answer recorded: `{got}`", **result.story[0].values))
    return result


def _code_behind(lesson: Lesson) -> list[str]:
    """Return the statements on which any version of an answer may depend, without running them."""
    notebook = session.answers(lesson, session.texts_to_hand_in).notebook
    names = {*lesson.names, "student_name"}
    cells = {cell for name in names for cell in notebook.cells_that_change(name)}
    points = {notebook.end, *map(notebook.end_of, cells)}
    needed = {index for at in points for index in notebook.needs(names, at, Scope.NEEDS)[0]}
    return sorted(notebook.statements[index].code for index in needed)


def _statements() -> list[Statement]:
    return [statement for text in session.texts_to_hand_in for statement in read_cell(text)]


def _has_a_name() -> bool:
    values = [
        getattr(s.node, "value", None) for s in _statements() if "student_name" in s.names.binds
    ]
    return any(isinstance(each, ast.Constant) and str(each.value).strip() for each in values)


def _describe_red_cell(cell: CellRun) -> Message:
    return _(
        "Cell [{count}] is red, with a `{kind}`. It begins: `{line}`",
        count=cell.count or " ",
        kind=cell.problem and cell.problem.kind,
        line=cell.source.strip().partition("\n")[0].strip()[:60],
    )
