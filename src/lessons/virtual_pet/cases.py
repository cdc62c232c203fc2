"""The pets that answers are tried on: both sides of every threshold, and long seeded games."""

import random
from collections.abc import Iterable
from functools import cache
from itertools import product

from lessons.checking.running.runner import Case
from lessons.virtual_pet.rules import Pet, caretaker, is_alive, new_pet, press, tick

OTHER_KEYS = "acdeghijklmnoqruvwxyz1 ?"
EVERY_KEY_WORKS = new_pet() | {"hunger": 20, "sleep": 30, "potions": 2}


def _pets(**stats: Iterable[int]) -> list[Pet]:
    """Every combination of these stats, the ones nearest to a new pet first."""
    start = new_pet()
    pets = [start | dict(zip(stats, values, strict=True)) for values in product(*stats.values())]
    return sorted(pets, key=lambda pet: sum(pet[stat] != start[stat] for stat in pet))


@cache
def _from_games() -> list[Pet]:
    """Pets met while a careless, a middling and a careful player play."""
    met: list[Pet] = []
    for seed, care in enumerate((0.02, 0.1, 0.6)):
        dice, pet = random.Random(seed), new_pet()
        while is_alive(pet) and len(met) < 400 * (seed + 1):
            met.append(dict(pet))
            # random() alone: it is the one method that is the same in every Python version.
            key = "fspbt"[int(dice.random() * 5)] if dice.random() < 0.1 else None
            pet = tick(press(pet, key or (dice.random() < care and caretaker(pet)) or ""))
    return met


@cache
def _for_keys() -> list[Pet]:
    return [
        *_pets(hunger=(0, 8, 9, 10, 1, 7, 90), food=(10, 2, 1, 0), sleep=(0, 30)),
        *_pets(sleep=(1, 8, 9, 79), hunger=(0, 85)),
        *_pets(potions=(0, 1, 2), health=(100, 1, 50, 91, 92, 250), money=(100, 0)),
        *_pets(money=(100, 10, 9, 8, 7, 1, 0), food=(10, 0), potions=(0, 3)),
        *_pets(health=(1_000,), hunger=(500,), food=(300,), potions=(200,), money=(5_000,)),
        EVERY_KEY_WORKS,
        *_from_games()[::20],
    ]


def for_actions() -> list[Case]:
    return [(pet,) for pet in _for_keys()]


def for_press() -> list[Case]:
    return [
        *product([EVERY_KEY_WORKS], "fspbt" + OTHER_KEYS),
        *product(_for_keys(), "fspbt"),
    ]


def for_tick() -> list[Case]:
    edges = _pets(
        hunger=(0, 69, 70, 71, 78, 79, 80, 150),
        sleep=(0, 77, 78, 79),
        health=(100, 81, 80, 79, 2, 1, 250),
    )
    extremes = _pets(money=(0, 5_000), food=(0, 300), potions=(0, 200), hunger=(0, 500))
    return [(pet,) for pet in edges + extremes + _from_games()]


def for_is_alive() -> list[Case]:
    edges = _pets(health=(100, 0, 1, 2, 79, 250), hunger=(0, 197), food=(10, 0), money=(100, 0))
    return [(pet,) for pet in edges + _from_games()[::20]]


def for_describe() -> list[Case]:
    all_different = {"health": 95, "hunger": 12, "sleep": 34, "food": 7, "potions": 2, "money": 160}
    return [(pet,) for pet in (all_different, new_pet() | {"health": 0}, *_for_keys())]
