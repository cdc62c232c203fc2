"""Ungraded practice: the drills on lists, and the bug hunt's wrong function."""

import random
from collections.abc import Callable

from lessons.checking.drills import gap, mend, shuffle
from lessons.checking.exercise import Exercise, Explanation
from lessons.language import _
from lessons.race.rules import START, square_of


def up_to(last: int) -> list[int]:
    """Return the list 1, 2, 3 and so on, up to and including the last."""
    numbers = []
    for number in range(1, last + 1):
        numbers.append(number)
    return numbers


def each_twice(cards: list[int]) -> list[int]:
    """Return a new list with each card twice: [1, 5] gives [1, 1, 5, 5]."""
    pairs = []
    for card in cards:
        for copy in range(2):
            pairs.append(card)
    return pairs


def mixed(cards: list[int], seed: int) -> list[int]:
    """Shuffle the cards with this seed. Return them."""
    random.seed(seed)
    random.shuffle(cards)
    return cards


def is_good_double(rule: Callable[[int], int]) -> bool:
    """Return True if the rule doubles a number, and False if it does something else."""
    return rule(5) == 10


def high_cards(cards: list[int]) -> list[int]:
    """Return a new list of the cards that are over 5."""
    high = []
    for card in cards:
        if card > 5:
            high.append(card)
    return high


def each_once(cards: list[int]) -> list[int]:
    """Return a new list of the cards, without the repeats."""
    seen = []
    for card in cards:
        if card not in seen:
            seen.append(card)
    return seen


def discard(cards: list[int], card: int) -> list[int]:
    """Put 0 in place of the first such card. Return the cards."""
    cards[cards.index(card)] = 0
    return cards


def twos_in(cards: list[int]) -> int:
    """Return how many of the cards are a 2."""
    count = 0
    for card in cards:
        if card == 2:
            count += 1
    return count


def lowest_card(cards: list[int]) -> int:
    """Return the lowest card."""
    best = cards[0]
    for card in cards:
        if card < best:
            best = card
    return best


def cards_to_reach(deck: list[int], goal: int) -> int:
    """Draw cards until they add up to the goal or more. Return their total."""
    total = 0
    while total < goal:
        total += deck.pop()
    return total


DOUBLERS = {"n + n": lambda n: n + n, "n * n": lambda n: n * n, "n + 2": lambda n: n + 2}
HANDS = [([3, 7],), ([2, 6, 2, 1],), ([8, 5, 6, 8, 4],)]
DRILLS = [
    mend(up_to, [(3,), (1,), (8,)], "last + 1", "last"),
    gap(each_twice, HANDS, "for copy in range(2):\n            pairs.append(card)"),
    shuffle(mixed, [([1, 2, 3, 4, 5], 1), ([1, 2, 3, 4, 5], 2), ([8, 6, 4, 2], 3)], 2, 3, 1),
    Exercise(
        is_good_double,
        [(name,) for name in DOUBLERS],
        explain=lambda failure, _all: Explanation(
            _("I gave your test a rule that works out `{sum}`.", sum=failure.args[0])
        ),
        trial=lambda test, name: test(DOUBLERS[name]),
        start="    return rule(2) == 4",
    ),
    shuffle(high_cards, HANDS, 5, 2, 3, 4, 1),
    gap(each_once, HANDS, "card not in seen"),
    mend(discard, [([3, 1, 3], 1), ([0, 7, 2, 2], 2), ([2, 0, 1], 2)], "cards.index(card)", "card"),
    mend(twos_in, HANDS, "count += 1", "count = 1"),
    mend(lowest_card, HANDS, "cards[0]", "0"),
    gap(
        cards_to_reach,
        [([1, 4, 3], 5), ([8, 2], 2), ([6, 6, 1, 2], 9)],
        "while total < goal:\n        total += deck.pop()",
    ),
]


# The bug hunt's function. It claims to do an exercise's job, and is wrong on a few inputs.
def suspect(theirs: list[int], rival: int, square: int | None) -> list[int]:
    """Return a new list of the rival's pawns, with any on this square sent to Start."""
    after = []
    for step in theirs:
        if square_of(step, rival) == square:
            after.append(START)
        else:
            after.append(step)
    return after
