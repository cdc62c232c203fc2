"""Works out what the board shows, with the learner's functions where they are written."""

from collections.abc import Sequence
from dataclasses import dataclass

from lessons.checking.running.runner import Observation
from lessons.jupyter.widgets.live_rules import LiveRules, Need
from lessons.language import _
from lessons.sorry.feedback import is_cell
from lessons.sorry.pieces import SQUARES

A_SQUARE: Need = (
    lambda v: type(v) is int and v in SQUARES,
    _("The board needs a square from 0 to 79."),
)
A_CELL: Need = (is_cell, _("The board needs a row and a column, each from 0 to 15."))
A_DRAWING: Need = (lambda value: isinstance(value, str), _("The drawing must be one string."))


@dataclass(frozen=True)
class Pawn:
    square: int
    end: int
    start_cell: Sequence[int]
    end_cell: Sequence[int]


def draw(rules: LiveRules, pieces: Sequence[int]) -> tuple[list[Pawn], Observation]:
    """The pawns for the coloured board, and what `draw_board` did. May raise BrokenRule."""
    pawns = []
    for square in pieces:
        end = rules.call("slide_end", square, needs=A_SQUARE).value
        cells = (list(rules.call("locate", each, needs=A_CELL).value) for each in (square, end))
        pawns.append(Pawn(square, end, *cells))
    return pawns, rules.call("draw_board", list(pieces), needs=A_DRAWING)
