"""Ungraded practice: the drills on grids, `for` and strings, and the bug hunt's wrong function."""

from lessons.checking.drills import gap, mend, shuffle
from lessons.sorry.rules import EMPTY_BOARD, locate


def next_square(square: int) -> int:
    """Return the next square on the track. After 59 comes 0."""
    return (square + 1) % 60


def top_right(grid: list[list[str]]) -> str:
    """Return what is in the top right corner of a grid of 3 by 3."""
    return grid[0][2]


def one_left(row: int, col: int) -> tuple[int, int]:
    """Return the (row, col) of the cell on the left of this one."""
    return (row, col - 1)


def total_of(cards: list[int]) -> int:
    """Return the sum of the cards."""
    total = 0
    for card in cards:
        total += card
    return total


def doubled(number: int, times: int) -> int:
    """Double the number this many times. Return it."""
    for turn in range(times):
        number = number * 2
    return number


def hop(metres: int, hops: int) -> int:
    """Add 15 to the metres once for each hop. Return them."""
    for turn in range(hops):
        metres += 15
    return metres


def quarter_and_step(square: int) -> tuple[int, int]:
    """For a square of the track, return its quarter and its step in that quarter."""
    return (square // 15, square % 15)


def zone_and_step(square: int) -> tuple[int, int]:
    """For a square from 60 to 79, return its zone and its step in that zone."""
    after_track = square - 60
    zone = after_track // 5
    return (zone, after_track % 5)


def stairs(row: int, col: int, steps: int) -> tuple[int, int]:
    """Go 1 down and 1 right, this many times. Return the cell."""
    for step in range(steps):
        row, col = (row + 1, col + 1)
    return (row, col)


def starred(line: str, col: int) -> str:
    """Return the line with a * in this column. Columns have spaces between them."""
    characters = list(line)
    characters[2 * col] = "*"
    return "".join(characters)


def grid_from(picture: str) -> list[list[str]]:
    """Return a list that holds a list of characters for each line."""
    grid = []
    for line in picture.splitlines():
        grid.append(list(line))
    return grid


def all_starred(line: str, cols: list[int]) -> str:
    """Return the line with a * in each of these columns."""
    characters = list(line)
    for col in cols:
        characters[2 * col] = "*"
    return "".join(characters)


TRACK = [(square,) for square in (3, 0, 14, 15, 38, 58, 59)]
GRIDS = [(grid_from(picture),) for picture in ("abc\ndef\nghi", "xxo\nxxx\nxxx")]
REPEATS = [(3, 1), (3, 2), (5, 0), (1, 4)]
DRILLS = [
    mend(next_square, TRACK, "(square + 1)", "square + 1"),
    mend(top_right, GRIDS, "[0][2]", "[2][0]"),
    gap(one_left, [(4, 7), (0, 1)], "(row, col - 1)"),
    shuffle(total_of, [([4, 1],), ([2, 7, 3],), ([],)], 2, 3, 1, 4),
    gap(doubled, REPEATS, "range(times)"),
    gap(hop, REPEATS, "for turn in range(hops):\n        metres += 15"),
    gap(quarter_and_step, TRACK, "square // 15, square % 15"),
    mend(zone_and_step, [(60,), (64,), (65,), (73,), (79,)], "//", "/"),
    mend(stairs, [(0, 0, 1), (2, 5, 3), (4, 4, 0)], "row, col = (", "return ("),
    mend(starred, [("# # #", 1), ("# > - o", 3), ("# #", 0)], "2 * col", "col"),
    shuffle(grid_from, [("ab\ncd",), ("# o",)], 4, 2, 3, 1),
    gap(
        all_starred,
        [("# # #", [1]), ("# # # #", [0, 3]), ("# #", [])],
        'for col in cols:\n        characters[2 * col] = "*"',
    ),
]


# The bug hunt's function. It claims to do an exercise's job, and is wrong on a few inputs.
def suspect(pieces: list[int]) -> str:
    """Return the board as a string, with a * where each piece comes to rest."""
    grid = []
    for line in EMPTY_BOARD.splitlines():
        grid.append(list(line))
    for piece in pieces:
        if piece < 60 and piece % 15 == 5:
            piece += 4
        elif piece < 60 and piece % 15 == 12:
            piece += 3
        row, col = locate(piece)
        grid[row][2 * col] = "*"
    lines = []
    for characters in grid:
        lines.append("".join(characters))
    return "\n".join(lines)
