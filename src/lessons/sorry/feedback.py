"""Compares cells and drawings, and explains a failing case in the board's words."""

from collections.abc import Sequence
from itertools import zip_longest

from lessons.checking.exercise import Explanation, Figure, Outcome
from lessons.checking.running.values import type_name, values_match
from lessons.language import Message, _, diagnosis, ngettext
from lessons.sorry.game import SQUARES, is_cell
from lessons.sorry.rules import EMPTY_BOARD, locate, slide_end

ZONES_WRONG = diagnosis(
    "zones-wrong", "All 60 squares of the track are right. Only the safety zones are left to fix."
)
NO_WRAP_ROUND = diagnosis(
    "no-wrap-round",
    "You slide from 57 to 60, but after 59 comes 0. Put brackets around the whole sum, and then "
    "take `% 60`.",
)
ANTICLOCKWISE = diagnosis(
    "counts-anticlockwise",
    "You count around the track anticlockwise. From square 0, it runs to the left.",
)
TEMPLATE = "sorry/boards.html"
VISIBLE = {" ": "·", "\t": "→", "": "∅"}


def is_same_cell(theirs: object, ours: Sequence[int]) -> bool:
    """Whether the answer gave the right cell, as a tuple or as a list."""
    return values_match(tuple(theirs) if isinstance(theirs, list) else theirs, tuple(ours))


def lines_of(drawing: str) -> list[str]:
    """Split a drawing into lines, without trailing spaces or final line breaks."""
    return [line.rstrip(" \r") for line in drawing.rstrip(" \r\n").split("\n")]


def is_same_drawing(theirs: object, ours: str) -> bool:
    return isinstance(theirs, str) and lines_of(theirs) == lines_of(ours)


def compare_boards(expected: str, got: str) -> Figure:
    """Return a figure of two drawings side by side, with the characters that differ boxed.

    Only the first 24 lines of `got` are shown, cut to 60 characters. Nothing is boxed if the
    drawings have different numbers of lines.
    """
    right, yours = lines_of(expected), [line[:60] for line in lines_of(got)[:24]]
    is_boxed = len(yours) == len(right) and yours != right  # Or nearly everything would be.
    pair = {"right": _marked(right, yours if is_boxed else right)}
    pair["yours"] = _marked(yours, right if is_boxed else yours)
    return Figure(TEMPLATE, {**pair, "is_boxed": is_boxed})


def _marked(lines: Sequence[str], others: Sequence[str]) -> list[list[tuple[str, bool]]]:
    """Pair each character of a drawing with whether it differs from the other drawing's.

    A differing character that cannot be seen, such as a space, is replaced by a visible sign.
    A line that is one character short gets the sign for nothing at its end.
    """
    return [
        [
            (mine, False) if mine == theirs else (_visible(mine), True)
            for mine, theirs in zip_longest(line, other, fillvalue="")
            if mine or len(line) + 1 == len(other)
        ]
        for line, other in zip(lines, others, strict=True)
    ]


def _visible(character: str) -> str:
    return VISIBLE.get(character, character if character.isprintable() else "¤")


def _in_words(character: str) -> Message:
    words = {" ": _("a space"), "": _("nothing")}
    return words.get(character) or _("`{character}`", character=_visible(character))


def _starred(cell: Sequence[int]) -> str:
    """Return the empty board with a star in this cell."""
    lines, (row, col) = EMPTY_BOARD.splitlines(), cell
    lines[row] = lines[row][: 2 * col] + "*" + lines[row][2 * col + 1 :]
    return "\n".join(lines)


def _compare_cells(expected: Sequence[int], got: object) -> Figure | None:
    if isinstance(got, list | tuple) and is_cell(got):
        return compare_boards(_starred(expected), _starred(got))
    return None


def _about_sliding(square: int) -> Message:
    if slide_end(square) == square:
        return _("No slide begins on square {square}, so a piece there stays put.", square=square)
    return _(
        "A slide begins on square {square} and ends on square {end}.",
        square=square,
        end=slide_end(square),
    )


def explain_slide_end(failure: Outcome, _outcomes: Sequence[Outcome]) -> Explanation:
    square, got = failure.args[0], failure.seen.value
    got_cell = list(locate(got)) if type(got) is int and got in SQUARES else None
    return Explanation(
        _("Put a piece on square {square}.", square=square),
        why=_about_sliding(square),
        figure=_compare_cells(locate(failure.expected), got_cell),
    )


def diagnose_slide_end(outcomes: Sequence[Outcome]) -> Message | None:
    wrong = [each for each in outcomes if each.seen.value != each.expected]
    if wrong and all(each.args[0] >= 60 and each.args[0] % 15 in (5, 12) for each in wrong):
        return diagnosis(
            "slides-in-zones",
            "You let pieces slide in the safety zones. From square 60 up there are no slides.",
        )
    if [(each.args[0], each.seen.value) for each in wrong if each.args[0] < 60] == [(57, 60)]:
        return NO_WRAP_ROUND
    if wrong and wrong[0].args[0] >= 60:
        return ZONES_WRONG
    if wrong and wrong[0].args[0] >= 15:
        return diagnosis(
            "first-quarter-only",
            "The first quarter of the track, 0 to 14, is right. Further around, it goes wrong.",
        )
    return None


def explain_quarter_turn(failure: Outcome, _outcomes: Sequence[Outcome]) -> Explanation:
    row, col = failure.args
    return Explanation(
        _("Take the cell at row {row}, column {col}, and turn the board.", row=row, col=col),
        None,
        _("In a clockwise quarter turn, the top row becomes the right-hand column."),
        _compare_cells(failure.expected, failure.seen.value),
    )


def explain_locate(failure: Outcome, _outcomes: Sequence[Outcome]) -> Explanation:
    square = failure.args[0]
    why = _("The track starts at (15, 11) and runs clockwise, so at first it goes left.")
    if square >= 60:
        why = _(
            "This safety zone runs from square {first}, by the track, to {last}, by Home.",
            first=square - square % 5,
            last=square - square % 5 + 4,
        )
    figure = _compare_cells(failure.expected, failure.seen.value)
    return Explanation(_("Look for square {square}.", square=square), why=why, figure=figure)


def diagnose_locate(outcomes: Sequence[Outcome]) -> Message | None:
    wrong = [outcome.args[0] for outcome in outcomes if outcome.fault]
    if not is_cell(outcomes[wrong[0]].seen.value):
        return diagnosis(
            "not-a-cell", "That is not a cell. A cell is a row and a column, each from 0 to 15."
        )
    if wrong[0] >= 60:
        return ZONES_WRONG
    if wrong[0] >= 15 and set(range(15, 60)) <= set(wrong):
        return diagnosis(
            "quarters-wrong",
            "Squares 0 to 14 are right, and the other three quarters of the track are wrong.",
        )
    return None


def explain_draw_board(failure: Outcome, _outcomes: Sequence[Outcome]) -> Explanation:
    pieces, got = failure.args[0], failure.seen.value
    situation = _("Draw the board for the pieces `{pieces}`.", pieces=str(pieces))
    if not isinstance(got, str):
        returned = _("Your function returned a `{kind}`.", kind=type_name(got))
        if got is None:
            returned = _("Your function returned `{got}`.", got=None)
        return Explanation(
            situation, returned, diagnosis("drawing-not-text", "The drawing must be one string.")
        )
    figure = compare_boards(failure.expected, got)
    right, yours = lines_of(failure.expected), lines_of(got)
    if len(yours) != len(right):
        count = ngettext(
            "Your drawing has {count} line.", "Your drawing has {count} lines.", len(yours)
        )
        return Explanation(situation, count, _("The board has 16 lines, and no blank one."), figure)
    row = next(row for row, line in enumerate(right) if line != yours[row])
    pairs = zip_longest(right[row], yours[row], fillvalue="")
    index, (expected, mine) = next((n, pair) for n, pair in enumerate(pairs) if len(set(pair)) > 1)
    difference = _(
        "In row {row}, index {index} should be {expected}, and yours is {got}.",
        row=row,
        index=index,
        expected=_in_words(expected),
        got=_in_words(mine),
    )
    return Explanation(situation, difference, _what_is_wrong(pieces, yours), figure)


def _what_is_wrong(pieces: Sequence[int], yours: Sequence[str]) -> Message:
    """Name a star that is missing from the learner's drawing, or one too many.

    If the stars are right, it says that all else must be as on the empty board.
    """

    def is_starred(square: int) -> bool:
        row, col = locate(square)
        return yours[row][2 * col : 2 * col + 1] == "*"

    for piece in pieces:
        if not is_starred(end := slide_end(piece)):
            return _(
                "The piece put on square {square} rests on square {end}, at `{cell}`.",
                square=piece,
                end=end,
                cell=locate(end),
            )
    for square in SQUARES:
        if is_starred(square) and square not in map(slide_end, pieces):
            return _("No piece rests on square {square}, but it has a star.", square=square)
    return _("Apart from the stars, every character is the same as on the empty board.")


def diagnose_draw_board(outcomes: Sequence[Outcome]) -> Message | None:
    if not all(isinstance(outcome.seen.value, str) for outcome in outcomes):
        return None
    drawn = [(lines_of(each.seen.value), lines_of(each.expected)) for each in outcomes]
    if all(list(filter(None, yours)) == right for yours, right in drawn):
        return diagnosis("blank-lines", "Every row is right, but your drawing has blank lines too.")
    if all(
        [line.replace(" ", "") for line in yours] == [line.replace(" ", "") for line in right]
        for yours, right in drawn
    ):
        return diagnosis(
            "spaces-differ",
            "Every symbol is there, but the spaces differ. Columns have one space between them.",
        )
    if len(drawn[0][0]) == 1 and len(drawn[0][0][0]) > 100:
        return diagnosis(
            "one-long-line",
            "Your whole drawing is on one line. Each row needs a line break after it.",
        )
    if all(yours == drawn[0][1] for yours, _right in drawn):
        return diagnosis(
            "no-stars", "Your function returns the empty board, whatever the pieces are."
        )
    return None
