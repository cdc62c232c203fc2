from hypothesis import given
from hypothesis import strategies as st

from lessons.sorry.drills import suspect
from lessons.sorry.rules import EMPTY_BOARD, draw_board, locate, quarter_turn, slide_end

BOARD_WITH_0_AND_20 = """\
# > - - o # # # # > - - - o # #
#   #   S                     v
*   #             H # # # # # |
|   #                         |
|   #                       S o
|   #                         #
^   H                         #
#                             #
#                             #
#                         H   v
#                         #   |
o S                       #   |
|                         #   |
| # # # # # H             #   o
^                     S   #   #
# # o - - - < # # # # * - - < #"""


def stars(drawing):
    lines = drawing.split("\n")
    return {(r, c // 2) for r, line in enumerate(lines) for c, x in enumerate(line) if x == "*"}


def test_known_boards():
    assert draw_board([0, 20]) == BOARD_WITH_0_AND_20
    assert stars(draw_board([2, 7, 66])) == {(15, 9), (15, 4), (13, 2)}
    assert draw_board([]) == EMPTY_BOARD == BOARD_WITH_0_AND_20.replace("*", "o")


def test_slides():
    moves = {square: slide_end(square) for square in range(80) if slide_end(square) != square}
    assert moves == {5: 9, 12: 15, 20: 24, 27: 30, 35: 39, 42: 45, 50: 54, 57: 0}


def test_corners_and_zones():
    assert [locate(square) for square in (11, 26, 41, 56)] == [(15, 0), (0, 0), (0, 15), (15, 15)]
    ends = [(locate(first), locate(first + 4)) for first in (60, 65, 70, 75)]
    assert ends == [((14, 13), (10, 13)), ((13, 1), (13, 5)), ((1, 2), (5, 2)), ((2, 14), (2, 10))]


def test_the_track_is_a_ring_of_neighbours():
    for square in range(60):
        (row, col), (next_row, next_col) = locate(square), locate((square + 1) % 60)
        assert abs(row - next_row) + abs(col - next_col) == 1


@given(st.integers(0, 15), st.integers(0, 15))
def test_four_turns_come_back(row, col):
    assert quarter_turn(*quarter_turn(*quarter_turn(*quarter_turn(row, col)))) == (row, col)


@given(st.lists(st.integers(0, 79), unique_by=slide_end))
def test_each_piece_gets_a_star_on_a_square(pieces):
    drawing = draw_board(pieces)
    assert drawing.count("*") == len(pieces)
    assert all(new == old or old in "#o-|" for new, old in zip(drawing, EMPTY_BOARD, strict=True))


def test_the_suspect_passes_both_known_results_and_is_still_wrong():
    assert all(suspect(pieces) == draw_board(pieces) for pieces in ([0, 20], [2, 7, 66]))
    assert [square for square in range(80) if suspect([square]) != draw_board([square])] == [57]
