"""The board without any widgets: reads a list of pieces, and works out where they come to rest."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lessons.checking.running.runner import Observation
from lessons.checking.running.values import shorten
from lessons.jupyter.widgets.live_rules import LiveRules, Need
from lessons.language import UserError, _
from lessons.sorry.rules import slide_end

SQUARES = range(80)
SEPARATORS = re.compile(r"[\s,;\u200b\ufeff]+")


def read_pieces(given: object, first: int = 0) -> list[int]:
    """Read squares, typed or passed, that are counted from `first`. Return them counted from 0.

    Raises UserError for anything that is not a square, or if two pieces would share a square,
    before or after sliding.
    """
    pieces: list[int] = []
    for word in split_pieces(given):
        pieces.append(_read_square(word, first))
        _check_apart(pieces, first)
    return pieces


def _check_apart(pieces: Sequence[int], first: int) -> None:
    """Raise UserError if the last piece would share a square with an earlier one."""
    *others, last = pieces
    if last in others:
        raise UserError(_("Two pieces cannot share square {square}.", square=last + first))
    for other in others:
        if slide_end(other) == slide_end(last):
            meet = _("The pieces on {one} and {other} would meet on square {end} after sliding.")
            end = slide_end(last) + first
            raise UserError(meet.about(one=other + first, other=last + first, end=end))


def split_pieces(given: object) -> Iterable[str]:
    """Split text such as `[0, 20]` or `0 20`, or a list, into one string for each piece."""
    if isinstance(given, str):
        text = SEPARATORS.sub(" ", given).strip()
        return (text[1:-1] if text[:1] + text[-1:] in ("[]", "()", "{}") else text).split()
    if isinstance(given, Iterable) and not isinstance(given, bytes):
        return map(str, given)
    return [] if given is None else [str(given)]


def _read_square(word: str, first: int) -> int:
    number = word.strip().replace("\N{MINUS SIGN}", "-")
    if not re.fullmatch(r"[+-]?\d+", number):
        advice = _("`{word}` is not a whole number. Give squares like this: `{example}`")
        raise UserError(advice.about(word=shorten(word, 30), example=f"{first} {first + 20}"))
    if len(number) > 30 or int(number) - first not in SQUARES:
        advice = _("There is no square {square}. The squares run from {first} to {last}.")
        last = SQUARES[-1] + first
        raise UserError(advice.about(square=shorten(number, 30), first=first, last=last))
    return int(number) - first


def is_cell(value: object) -> bool:
    """Whether a value is a row and a column of the board."""
    return (
        isinstance(value, list | tuple)
        and len(value) == 2
        and all(type(number) is int and 0 <= number < 16 for number in value)
    )


A_SQUARE = Need(
    lambda v: type(v) is int and v in SQUARES, _("The board needs a square from 0 to 79.")
)
A_CELL = Need(is_cell, _("The board needs a row and a column, each from 0 to 15."))
A_DRAWING = Need(lambda value: isinstance(value, str), _("The drawing must be one string."))


@dataclass(frozen=True)
class Pawn:
    """A piece on the board: the square that it was put on, and where it comes to rest."""

    square: int
    end: int
    start_cell: Sequence[int]
    end_cell: Sequence[int]


def place_pieces(rules: LiveRules, pieces: Sequence[int]) -> tuple[list[Pawn], Observation]:
    """Place each piece by the rules `slide_end` and `locate`, and then call `draw_board`.

    Returns the pawns, and what `draw_board` did. Raises BrokenRule if any of the three fails.
    """
    pawns = []
    for square in pieces:
        end = rules.call("slide_end", square, need=A_SQUARE).value
        cells = (list(rules.call("locate", each, need=A_CELL).value) for each in (square, end))
        pawns.append(Pawn(square, end, *cells))
    return pawns, rules.call("draw_board", list(pieces), need=A_DRAWING)
