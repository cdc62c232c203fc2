"""Words the notes on what happened in a notebook, for the gradebook and the student's sheet."""

import re
from collections.abc import Iterator, Mapping, Sequence

from lessons import catalogue
from lessons.checking.exercise import Lesson
from lessons.checking.feedback import exceptions
from lessons.checking.judge import BORROWED
from lessons.checking.result import Attempt, Result, Status
from lessons.grading.intake.handins import HandIn
from lessons.grading.intake.notebooks import CONFLICT_MARKER
from lessons.grading.runner.protocol import Remark
from lessons.language import Message, _, ngettext

MAX_CELL_NOTES = 12
CELL_NOTES = {  # By the kind of Remark. Any other kind is the name of an ordinary error.
    "command": _("Cell {cell} has a command, which was skipped: `{line}`"),
    "conflict": _(
        "Cell {cell} has git's conflict markers, so Python cannot read it. Keep one version, "
        "delete the marker lines, and hand the notebook in again."
    ),
    "SyntaxError": _("Cell {cell} has a syntax error: `{error}`"),
    "input": _("Cell {cell} asks for `input()`, and was given `1`."),
    "EOFError": _("Cell {cell} asks for `input()`, and nobody is there to type."),
    "SystemExit": _("Cell {cell} calls `exit()`."),
    "TooMuchOutput": _("Cell {cell} printed too much output and was stopped."),
    "time": _("Cell {cell} ran past its time limit, as an endless loop does."),
    "memory": _("Cell {cell} used too much memory and was stopped."),
    "crash": _("Cell {cell} made the kernel crash."),
    "thread": _("Cell {cell} starts a thread. After trouble, the notebook ran without it."),
}
CELL_NOTES |= {"TimeIsUp": CELL_NOTES["time"], "MemoryError": CELL_NOTES["memory"]}


def lower_at_the_end(cell: int, score: float) -> Message:
    return _(
        "This is the score at the `progress()` in cell {cell}. At the end of the notebook it is "
        "lower: {score}.",
        cell=cell,
        score=score,
    )


def never_ended(cell: int) -> Message:
    return _("The notebook never reached its end. This is its score in cell {cell}.", cell=cell)


def forgiven(score: float) -> Message:
    """Say that the run past the notebook's errors counts, and what the ordinary run scored."""
    return _(
        "Run cell by cell, the notebook scores {score} here. It does better when it is run "
        "statement by statement, past its errors, so that run counts.",
        score=score,
    )


def about_answers(
    lesson: Lesson, answers: Mapping[str, tuple[Attempt, Result]], handin: HandIn, begun: bool
) -> list[Message]:
    """Return the notes on why answers lost their points, and on the answers as a whole.

    The latter say that the lesson has changed since the handout, that the handout is untouched,
    or that every answer is the published solution.
    """
    messages = [
        _("`{name}`: {note}", name=name, note=note)
        for name, (attempt, result) in answers.items()
        if result.status is not Status.PASS
        for note in _about_answer(attempt, result, handin)
    ]
    if changed := [name for name, (attempt, _result) in answers.items() if attempt.handout_differs]:
        edition = _(
            "The lesson has been changed since this handout was made, and the new tests were used "
            "for: `{names}`."
        )
        messages.insert(0, edition.about(names=changed))
    if not messages and not begun:
        return [_("The handout looks untouched. Perhaps it was handed in before it was saved.")]
    is_copied = all(answers[e.name][0].code == e.solution for e in lesson.exercises)
    if is_copied and lesson.name in catalogue.NAMES:  # Ours are public, and a teacher's may not be.
        messages.append(_("Every answer is the published solution, unchanged."))
    return messages


def _about_answer(attempt: Attempt, result: Result, handin: HandIn) -> Iterator[Message]:
    if BORROWED in result.diagnoses or attempt.banned:
        yield from result.diagnoses
    elif result.problem:
        yield exceptions.what_happened(result.problem)[0]
    elif result.status is not Status.WRONG:
        yield from result.diagnoses
    if attempt.overwritten:
        yield _("It was written, but a later cell overwrote it with a stub or a value.")
    for cell, text in handin.text_cells:
        if re.search(rf"\b(def|class) +{result.exercise}\b", text):
            yield _("It is in cell {cell}, a Markdown or raw cell, which never runs.", cell=cell)


def about_cells(remarks: Sequence[Remark], handin: HandIn) -> list[Message]:
    """Return notes on what happened in cells, such as an error, a skipped command or `input()`.

    A cell gets one note of each kind. After MAX_CELL_NOTES, a last note counts the rest.
    """
    conflicts = [cell for cell, code in handin.cells if CONFLICT_MARKER.search(code)]
    remarks = [Remark("conflict", r.cell) if r.cell in conflicts else r for r in remarks]
    first_of_each = {(r.cell, r.kind): r for r in reversed(remarks)}
    messages = [_about_cell(r) for r in dict.fromkeys(remarks) if r in first_of_each.values()]
    if (more := len(messages) - MAX_CELL_NOTES) > 0:
        rest = ngettext(
            "There is {count} more like these.", "There are {count} more like these.", more
        )
        messages[MAX_CELL_NOTES:] = [rest]
    return messages


def _about_cell(remark: Remark) -> Message:
    cell, detail = remark.cell, remark.detail
    if remark.kind in CELL_NOTES:
        return CELL_NOTES[remark.kind].about(cell=cell, line=detail, error=detail)
    error = f"{remark.kind}: {detail}".removesuffix(": ")
    return _("Cell {cell} stopped with an error: `{error}`", cell=cell, error=error)


def topic(result: Result) -> str:
    """Return the sentence under which the class page counts this failure, or "" for none.

    That is its first diagnosis, or else the error that stopped it, or else the purpose of the
    case that it missed. An answer that borrows the model answer gives "".
    """
    if BORROWED in result.diagnoses:  # It has a note, and it is no misconception.
        return ""
    if result.diagnoses:
        return str(result.diagnoses[0])
    if result.problem:
        return f"Could not finish ({result.problem.kind})."
    return f"Missed: {result.why}" if result.why else ""
