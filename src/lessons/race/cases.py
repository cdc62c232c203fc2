"""What the race's answers are tried on, the simplest first."""

import random
from collections.abc import Callable
from functools import cache
from itertools import product

from lessons.checking.running.runner import Case
from lessons.language import Message, _
from lessons.race.rules import HOME, START, landing, legal_moves, move_pawn, square_of

CARDS, STEPS = range(1, 9), range(START, HOME + 1)

# For the learner's own test: the right rule, and then some that are nearly right.
LANDINGS: dict[str, tuple[Message, Callable[[int, int], int]]] = {
    "right": (_("a rule that is right"), landing),
    "no long slides": (
        _("a rule that forgets the long slides"),
        lambda step, card: step + card if _gain(step, card) == 4 else landing(step, card),
    ),
    "no short slides": (
        _("a rule that forgets the short slides"),
        lambda step, card: step + card if _gain(step, card) == 3 else landing(step, card),
    ),
    "past Home": (
        _("a rule that lets a pawn run on past Home"),
        lambda step, card: max(step + card, landing(step, card)),
    ),
    "slides on 58": (
        _("a rule that lets a pawn slide from step 58"),
        lambda step, card: 61 if step + card == 58 else landing(step, card),
    ),
}


def _gain(step: int, card: int) -> int:
    return landing(step, card) - step - card


def every_move() -> list[Case]:
    return [(step, card) for step, card in product(range(START, HOME), CARDS)]


@cache
def _moments() -> list[tuple[list[list[int]], int, int]]:
    """The pawns, the player and the card at each turn of some aimless games."""
    dice, moments = random.Random(0), []
    for _game in range(3):
        pawns, player = [[START] * 4, [START] * 4], 0
        while [HOME] * 4 not in pawns:
            card = dice.choice(CARDS)
            moments.append(([list(own) for own in pawns], player, card))
            move_pawn(pawns, player, dice.choice(legal_moves(pawns[player], card)), card)
            player = 1 - player
    return moments


def hands() -> list[Case]:
    chosen: list[Case] = [([1, 20, 30, 40], 2), ([0, 0, 7, 20], 1), ([3, 5, 20, 65], 2)]
    chosen += [([1, 10, 30, 40], 5), ([60, 63, 65, 65], 5), ([0, 0, 0, 3], 3), ([40, 1, 30, 2], 7)]
    return chosen + [(pawns[player], card) for pawns, player, card in _moments()[::3]]


def choices() -> list[Case]:
    chosen: list[Case] = [([20], 3), ([1, 3], 3), ([3, 1], 3), ([30, 1], 1), ([62, 30], 5)]
    return chosen + [(legal_moves(mine, card), card) for mine, card in hands()]


def collisions() -> list[Case]:
    chosen: list[Case] = [([5, 20, 0, 0], 0, 30), ([5, 20, 0, 0], 0, 4), ([5, 20, 0, 0], 1, 34)]
    chosen += [([5, 20, 0, 0], 1, 5), ([0, 7, 62, HOME], 1, None)]
    track = product((0, 1), range(1, 60))
    return chosen + [([HOME, step, START, 60], p, square_of(step, p)) for p, step in track]


def turns() -> list[Case]:
    chosen: list[Case] = [
        ([[1, 20, 0, 0], [0, 0, 0, 0]], 0, 20, 3),
        ([[1, 0, 0, 0], [0, 0, 0, 0]], 1, 0, 3),
        ([[30, 0, 0, 0], [0, 3, 0, 0]], 0, 30, 3),
        ([[0, 40, 0, 0], [0, 0, 1, 0]], 1, 1, 5),
        ([[0, 0, 0, 60], [HOME, 0, 0, 9]], 0, 60, 8),
    ]
    return chosen + [
        (pawns, player, step, card)
        for pawns, player, card in _moments()[::3]
        for step in legal_moves(pawns[player], card)[-1:]
    ]


def finishes() -> list[Case]:
    return [(list(mine),) for mine in product((HOME, START, 64), repeat=4)]
