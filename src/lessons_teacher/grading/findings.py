"""Says what happened in a notebook, for the gradebook and the student's sheet."""

import re
from collections.abc import Iterator, Mapping

from lessons.checking.answers.cells import read_cell
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.feedback import exceptions
from lessons.checking.judge import BORROWED
from lessons.checking.result import Attempt, Result, Status
from lessons.checking.running.source import BLANK
from lessons.checking.running.values import shorten
from lessons.language import Message, _, ngettext
from lessons_teacher.grading.intake.handins import HandIn
from lessons_teacher.grading.intake.notebooks import CONFLICT_MARKER

MAX_CELL_NOTES = 12


def about_answers(
    lesson: Lesson, attempts: Mapping[str, Attempt], results: Mapping[str, Result], handin: HandIn
) -> list[Message]:
    """Return the notes on why answers lost their points, and on the answers as a whole.

    The latter say that the lesson has changed since the handout, that the handout is untouched,
    or that every answer is the published solution.
    """
    messages = [
        _("`{name}`: {note}", name=name, note=note)
        for name, result in results.items()
        if result.status not in (Status.PASS, Status.TO_MARK)
        for note in _about_answer(attempts[name], result, handin)
    ]
    messages += [
        _("`{name}`: {note}", name=each.name, note=note)
        for each in lesson.exercises
        if results[each.name].status is Status.NOT_STARTED and not results[each.name].diagnoses
        for note in _about_stray_work(each, handin)
    ]
    blocked = _("`{name}` tried to use `{target}`, which is not allowed, and was stopped.")
    messages += [blocked.about(name=n, target=a.blocked) for n, a in attempts.items() if a.blocked]
    if changed := [name for name, attempt in attempts.items() if attempt.handout_differs]:
        edition = _(
            "The lesson has been changed since this handout was made, and the new tests were used "
            "for: `{names}`."
        )
        messages.insert(0, edition.about(names=changed))
    if not messages and handin.is_untouched:
        return [_("The handout looks untouched. Perhaps it was handed in before it was saved.")]
    is_copied = all(attempts[e.name].code == e.solution for e in lesson.exercises)
    if is_copied and not lesson.is_a_teachers:  # Ours are public, and a teacher's may not be.
        messages.append(_("Every answer is the published solution, unchanged."))
    return messages


def _about_answer(attempt: Attempt, result: Result, handin: HandIn) -> Iterator[Message]:
    if BORROWED in result.diagnoses or attempt.banned:
        yield from result.diagnoses
    elif result.problem:
        yield exceptions.what_happened(result.problem)[0]
    elif result.status is not Status.WRONG:
        yield from result.diagnoses
    for cell, text in handin.text_cells:
        if re.search(
            rf"(?m)(\bdef|\bclass|%%program) +{result.exercise}\b|^{result.exercise} *=", text
        ):
            yield _("It is in cell {cell}, a Markdown or raw cell, which never runs.", cell=cell)


def _about_stray_work(exercise: Exercise, handin: HandIn) -> Iterator[Message]:
    """Yield a note if an exercise's own cell has work in it, but nothing of the right name."""
    magic, _newline, task = exercise.starter.rpartition("\n")[0].partition("\n")
    for cell, code in handin.cells:
        statements = read_cell(code)
        if BLANK in code or all(each.checks or each.is_blank for each in statements):
            continue
        if exercise.is_program and task in code:
            lost = _("Cell {cell} does not count, because it does not begin with `{line}`.")
            yield lost.about(cell=cell, line=magic)
        elif any(exercise.name in each.checks for each in statements):
            yield _("Cell {cell} has some work, but no answer with this name.", cell=cell)
    if exercise.is_program and not any(magic in code or task in code for _n, code in handin.cells):
        yield _("No cell begins with `{line}`, so none counts as this program.", line=magic)


def about_cells(handin: HandIn) -> list[Message]:
    """Return a note on each cell that Python cannot read, up to MAX_CELL_NOTES of them."""
    conflict = _(
        "Cell {cell} has git's conflict markers, so Python cannot read it. Keep one version, "
        "delete the marker lines, and hand the notebook in again."
    )
    messages = []
    for cell, code in handin.cells:
        if problem := next((each.problem for each in read_cell(code) if each.problem), None):
            error = _("Cell {cell} has a syntax error: `{error}`", error=shorten(problem.text, 120))
            messages.append((conflict if CONFLICT_MARKER.search(code) else error).about(cell=cell))
    if (more := len(messages) - MAX_CELL_NOTES) > 0:
        rest = ngettext(
            "There is {count} more like these.", "There are {count} more like these.", more
        )
        messages[MAX_CELL_NOTES:] = [rest]
    return messages


def topic(result: Result, exercise: Exercise) -> str:
    """Return the sentence under which the class page counts this failure, or "" for none.

    That is its first diagnosis, or else the error that stopped it, or else its wrong result. An
    answer that borrows the model answer gives "".
    """
    if BORROWED in result.diagnoses:  # It has a note, and it is no misconception.
        return ""
    if result.diagnoses:
        return str(result.diagnoses[0])
    if result.problem:
        return f"Could not finish ({result.problem.kind})."
    if result.status is not Status.WRONG:
        return ""
    if exercise.kind == "value":
        return f"Answered `{result.story[0].values['got']}`."
    return " ".join(
        [*(f"`{each.code}`:" for each in [result.snippet] if each), *map(str, result.story)]
    )
