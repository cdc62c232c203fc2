"""Works out where each pawn stands on the board, and the way that it took to get there."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

from lessons.race.game import YELLOW, Race
from lessons.race.rules import HOME, START
from lessons.sorry.rules import locate

SQUARE_TIME, PAUSE = 0.11, 0.45  # In seconds.
CORNERS = [(-12, -12), (12, -12), (-12, 12), (12, 12)]  # Of Start and of Home.

Point = tuple[int, int]
SquareOf = Callable[[int, int], int | None]


@dataclass(frozen=True)
class Pawn:
    player: int
    number: int
    way: list[tuple[float, Point]]  # Seconds since the redraw, each with where it is by then.
    target: Point | None


def point(square: int | None, step: int, player: int, number: int) -> Point:
    """In the picture, where a cell is 30 wide."""
    if square is not None:
        row, col = locate(square)
        return 30 * col + 15, 30 * row + 15
    x, y = (405, 267) if step > HOME // 2 else (345, 417)
    x, y = (x, y) if player == YELLOW else (480 - x, 480 - y)
    return x + CORNERS[number][0], y + CORNERS[number][1]


def pawns_of(race: Race, square_of: SquareOf) -> list[Pawn]:
    def at(step: int, player: int, number: int) -> Point:
        return point(square_of(step, player), step, player, number)

    first = race.turns[0].before if race.turns else race.pawns
    ways = {(p, n): [(0.0, at(first[p][n], p, n))] for p, n in product((0, 1), range(4))}
    now = 0.0
    for player, number, steps in _walks(race):
        way = ways[player, number]
        way.append((now, way[-1][1]))
        for step in steps:
            now += SQUARE_TIME if steps != [START] else PAUSE
            way.append((now, at(step, player, number)))
        now += PAUSE
    ends = [race.ends.get(step) for step in race.pawns[YELLOW]]
    return [
        Pawn(p, n, way, at(end, p, n) if p == YELLOW and (end := ends[n]) is not None else None)
        for (p, n), way in ways.items()
    ]


def _walks(race: Race) -> Iterator[tuple[int, int, list[int]]]:
    """The mover first, and then whoever it bumped."""
    for turn in race.turns:
        for player, number in product((turn.player, 1 - turn.player), range(4)):
            old, new = turn.before[player][number], turn.after[player][number]
            if old != new:
                yield player, number, list(range(old + 1, new + 1)) or [new]
