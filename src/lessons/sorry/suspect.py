"""The bug hunt's wrong function. It draws both [0, 20] and [2, 7, 66] correctly."""

from lessons.sorry.rules import EMPTY_BOARD, locate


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
