"""The bug hunt's wrong function. It is right whenever the mover lands on a square."""

from lessons.race.rules import START, square_of


def suspect(theirs: list[int], rival: int, square: int | None) -> list[int]:
    """Return a new list of the rival's pawns, with any on this square sent to Start."""
    after = []
    for step in theirs:
        if square_of(step, rival) == square:
            after.append(START)
        else:
            after.append(step)
    return after
