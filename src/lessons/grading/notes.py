"""What happened while a notebook ran, in words for the gradebook and the student's sheet."""

from collections.abc import Sequence

from lessons.checking import problems
from lessons.checking.attempt import Attempt
from lessons.checking.judging import BORROWED
from lessons.checking.verdict import Status, Verdict
from lessons.grading.kernel import Event
from lessons.language import Message, _, ngettext

MOST_CELL_NOTES = 12
OUR_SOLUTION = _("Every answer is the published solution, unchanged.")


def about_answer(verdict: Verdict, attempt: Attempt) -> list[Message]:
    told: Sequence[Message] = []
    if BORROWED in verdict.diagnoses:
        told = [BORROWED]
    elif verdict.problem:
        told = problems.what_happened(verdict.problem)[:1]
    elif verdict.status is Status.ERROR:
        told = verdict.diagnoses
    elif attempt.lookalike:
        told = verdict.story
    return [_("`{name}`: {note}", name=verdict.exercise, note=note) for note in told]


def overwritten(name: str) -> Message:
    return _("`{name}` was right, but a later cell overwrote it with a stub or a value.", name=name)


def thread_left_out(cell: int) -> Message:
    return _("Cell {cell} starts a thread. After trouble, the notebook ran without it.", cell=cell)


def about_mishap(kind: str, cell: int) -> Message:
    return {
        "time": _("Cell {cell} ran past its time limit, as an endless loop does.", cell=cell),
        "memory": _("Cell {cell} used too much memory and was stopped.", cell=cell),
        "crash": _("Cell {cell} made the kernel crash.", cell=cell),
    }[kind]


def about_cells(events: Sequence[Event]) -> list[Message]:
    told = [_about_cell(e["note"], e["cell"], e["detail"]) for e in events[:MOST_CELL_NOTES]]
    if more := len(events) - len(told):
        told.append(
            ngettext(
                "There is {count} more like these.", "There are {count} more like these.", more
            )
        )
    return told


def _about_cell(kind: str, cell: int, detail: str) -> Message:
    match kind:
        case "command":
            return _(
                "Cell {cell} has a command, which was skipped: `{line}`", cell=cell, line=detail
            )
        case "SyntaxError":
            return _("Cell {cell} has a syntax error: `{error}`", cell=cell, error=detail)
        case "StdinNotImplementedError":
            return _("Cell {cell} asks for `input()`, and nobody is there to type.", cell=cell)
        case "SystemExit":
            return _("Cell {cell} calls `exit()`.", cell=cell)
        case "TooMuchOutput":
            return _("Cell {cell} printed too much output and was stopped.", cell=cell)
        case "MemoryError":
            return about_mishap("memory", cell)
    error = f"{kind}: {detail}".removesuffix(": ")
    return _("Cell {cell} stopped with an error: `{error}`", cell=cell, error=error)
