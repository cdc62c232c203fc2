"""Works out what the board shows, with the learner's functions where they are written."""

from collections.abc import Sequence
from dataclasses import dataclass

from lessons.checking.running.observing import Observation
from lessons.language import _
from lessons.sorry.feedback import is_cell
from lessons.sorry.pieces import SQUARES
from lessons.widgets.live import BrokenRule, LiveRules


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
        slid = rules.call("slide_end", square)
        if type(slid.value) is not int or slid.value not in SQUARES:
            raise BrokenRule.from_result(
                "slide_end", slid, _("The board needs a square from 0 to 79.")
            )
        cells = (_cell(rules, each) for each in (square, slid.value))
        pawns.append(Pawn(square, slid.value, *cells))
    drawing = rules.call("draw_board", list(pieces))
    if not isinstance(drawing.value, str):
        raise BrokenRule.from_result("draw_board", drawing, _("The drawing must be one string."))
    return pawns, drawing


def _cell(rules: LiveRules, square: int) -> list[int]:
    seen = rules.call("locate", square)
    if not is_cell(seen.value):
        needed = _("The board needs a row and a column, each from 0 to 15.")
        blamed = rules.blamed("locate", seen)
        raise BrokenRule.from_result(
            f"locate({square})" if blamed == "locate" else blamed, seen, needed
        )
    return list(seen.value)
