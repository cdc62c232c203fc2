"""The board's exercises. Each is tried on every square or cell."""

import random
from itertools import product

from lessons.checking.exercise import Exercise, Mistake
from lessons.checking.running.runner import Case
from lessons.language import _, diagnosis
from lessons.sorry import feedback
from lessons.sorry.game import SQUARES
from lessons.sorry.rules import draw_board, locate, quarter_turn, slide_end

SWAPPED = diagnosis("row-column-swapped", "Row and column are swapped. The row comes first.")


def _every_square() -> list[Case]:
    return [(square,) for square in SQUARES]


def _lists_of_pieces() -> list[Case]:
    lists = [[], *([square] for square in SQUARES), [0, 20], [2, 7, 66], [5, 6], [57, 58, 59]]
    dice = random.Random(0)
    for count in (2, 3, 4, 5, 6, 8, 10, 12, 16, 16):
        shuffled = sorted(SQUARES, key=lambda _read_square: dice.random())
        lists.append(list({slide_end(square): square for square in shuffled}.values())[:count])
    return [(pieces,) for pieces in [*lists, []]]


SLIDE_END = Exercise(
    slide_end,
    _every_square,
    [
        _("Deal with the safety zones first: from 60 up, nothing slides."),
        _("On the track, a slide begins where `square % 15` is 5 or 12. How long is each?"),
        _("57 + 3 is 60, but the track starts again at 0. `% 60` does that."),
    ],
    feedback.explain_slide_end,
    [
        Mistake(slide_end, {"(square + 3) % 60": "square + 3"}, feedback.NO_WRAP_ROUND),
        Mistake(
            slide_end,
            {"== 5": "in (5, 6, 7, 8)", "== 12": ">= 12"}
            | {"square + 4": "square + 9 - square % 15", "square + 3": "square + 15 - square % 15"},
            diagnosis(
                "slides-from-middle",
                "You slide from the middle of a slide too. Only its first square slides.",
            ),
        ),
    ],
    mistakes_at_once=2,
    diagnose=feedback.diagnose_slide_end,
)

QUARTER_TURN = Exercise(
    quarter_turn,
    lambda: list(product(range(16), repeat=2)),
    [
        _("Look at the examples. Which old number turns up unchanged as the new row?"),
        _("The old row and the new column always add up to 15."),
    ],
    feedback.explain_quarter_turn,
    [
        Mistake(
            quarter_turn,
            {"col, 15 - row": "15 - col, row"},
            diagnosis(
                "turns-anticlockwise",
                "You turn anticlockwise. Clockwise, the top left corner goes to the top right.",
            ),
        ),
        Mistake(quarter_turn, {"col, 15 - row": "15 - row, col"}, SWAPPED),
    ],
    compare=feedback.is_same_cell,
)

NUMBERING_MISTAKES = [
    Mistake(
        locate,
        {"    if square < 60:": "    if square < 60:\n        square = -square % 60"},
        feedback.ANTICLOCKWISE,
    ),
    Mistake(
        locate,
        {"14 - step": "10 + step"},
        diagnosis(
            "zones-from-home",
            "You number the safety zones from Home outwards. They run from the track towards Home.",
        ),
    ),
    Mistake(
        locate,
        {"14 - step": "(14 - step if turns == 1 else 10 + step)"},
        diagnosis(
            "three-zones-from-home",
            "The left safety zone is right, but the other three are numbered from Home outwards.",
        ),
    ),
]

LOCATE = Exercise(
    locate,
    _every_square,
    [
        _("Find two things: the matching cell in the first quarter, and the number of turns."),
        _(
            "On the track, `square // 15` is the turns and `square % 15` the step. In a zone, "
            "take 60 away first, and use 5 for 15."
        ),
        _("End with a loop that does `row, col = quarter_turn(row, col)` once for each turn."),
    ],
    feedback.explain_locate,
    [
        *NUMBERING_MISTAKES,
        Mistake(locate, {"return (row, col)": "return (col, row)"}, SWAPPED),
        Mistake(
            locate,
            {"    if square < 60:": "    square = slide_end(square)\n    if square < 60:"},
            diagnosis(
                "locate-slides",
                "Your function slides the piece. `locate` finds the square itself, "
                "with no sliding.",
            ),
        ),
    ],
    mistakes_at_once=2,
    diagnose=feedback.diagnose_locate,
    compare=feedback.is_same_cell,
    helpers=[QUARTER_TURN],
)

DRAW_BOARD = Exercise(
    draw_board,
    _lists_of_pieces,
    [
        _("Three stages: turn `EMPTY_BOARD` into a grid, put the stars in, join it back together."),
        _("For each piece, slide it first and then locate it: `locate(slide_end(piece))`."),
        _("Because of the spaces, the cell's character is `grid[row][2 * col]`."),
    ],
    feedback.explain_draw_board,
    [
        Mistake(
            draw_board,
            {"slide_end(piece)": "piece"},
            diagnosis(
                "no-sliding",
                "Your pieces do not slide. Find where each comes to rest before you locate it.",
            ),
        ),
        Mistake(
            draw_board,
            {"2 * col": "col"},
            diagnosis(
                "spaces-forgotten",
                "You leave out the spaces between the columns. Column `col` is at index `2 * col`.",
            ),
        ),
        Mistake(draw_board, {"row, col = ": "col, row = "}, SWAPPED),
        *(
            Mistake(
                draw_board,
                {"in pieces": f"in pieces[{only_one}]"},
                diagnosis(
                    "one-star",
                    "Only one of the pieces gets a star. Look at what is inside your loop.",
                ),
            )
            for only_one in (":1", "-1:")
        ),
        *SLIDE_END.mistakes,
        *NUMBERING_MISTAKES,
    ],
    mistakes_at_once=2,
    diagnose=feedback.diagnose_draw_board,
    compare=feedback.is_same_drawing,
    helpers=[SLIDE_END, QUARTER_TURN, LOCATE],
    lines=5_000_000,  # Looking for every piece in every cell is slow, but it is right.
)

EXERCISES = [*DRAW_BOARD.helpers, DRAW_BOARD]
