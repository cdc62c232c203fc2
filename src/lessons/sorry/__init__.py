"""Lesson 3: the Sorry! board. This file has the commands that its notebook calls.

They import view.py only when they are called, because ipywidgets is slow to load.
"""

from lessons.checking.exercise import Golf, Lesson
from lessons.jupyter.widgets.bug_hunt import show_suspect, try_suspect
from lessons.jupyter.widgets.display import command
from lessons.language import UserError, _
from lessons.sorry.drills import DRILLS, suspect
from lessons.sorry.exercises import DRAW_BOARD, EXERCISES
from lessons.sorry.game import read_pieces
from lessons.sorry.rules import EMPTY_BOARD

__all__ = ["EMPTY_BOARD", "bug_hunt", "explore"]


@command
def explore(
    pieces: object = None, *more: object, count_from: int = 0, numbers: bool = False
) -> None:
    """Show the board with these pieces. Squares are counted from 0, or from 1 if you prefer."""
    from lessons.sorry.view import BoardPanel

    if count_from not in (0, 1):
        raise UserError(_("Squares are counted from 0 or from 1."))
    BoardPanel(LESSON, [pieces, *more] if more else pieces, int(count_from), bool(numbers)).show()


@command
def bug_hunt(*pieces: object) -> None:
    """Show a function with a bug, or try it on a list of pieces."""
    if pieces:
        try_suspect(DRAW_BOARD, suspect, (read_pieces(pieces if pieces[1:] else pieces[0]),))
    else:
        show_suspect(DRAW_BOARD, suspect)


PUBLISHED = _("A published answer has 476 bytes, and is wrong on 17 squares. Yours is not.")
LESSON = Lesson(
    "sorry",
    _("The Sorry! board"),
    EXERCISES,
    Golf([DRAW_BOARD], "sorry/golf.txt", whole_program=True, remark=PUBLISHED),
    drills=DRILLS,
    given=["EMPTY_BOARD"],
)
