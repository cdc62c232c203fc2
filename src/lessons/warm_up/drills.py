"""Practice with a first function."""

from lessons.checking.drills import gap, mend, shuffle


def legs_of(dogs: int) -> int:
    """Return how many legs these dogs have. Each has 4."""
    return dogs * 4


def one_more(berries: int) -> int:
    """Return the number of berries after one more is picked."""
    return berries + 1


def picnic_cost(people: int) -> int:
    """Each person needs 2 buns, and a bun costs 3. Return the cost."""
    buns = people * 2
    cost = buns * 3
    return cost


SOME = [(1,), (2,), (10,)]
DRILLS = [
    gap(legs_of, SOME, "dogs * 4"),
    mend(one_more, SOME, "return berries + 1", "print(berries + 1)"),
    shuffle(picnic_cost, SOME, 2, 3, 1),
]
