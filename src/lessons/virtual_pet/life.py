"""A pet's whole life with a caretaker, played at once by our rules."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from lessons.checking.running.runner import Function
from lessons.virtual_pet.rules import Pet, is_alive, new_pet, press, tick

LONG_LIFE = 10_000


def is_key(value: object) -> bool:
    return value is None or isinstance(value, str)


def keys_chosen(caretaker: Function, ticks: int) -> list[Any]:
    """Runs beside the learner's code. Only the keys are kept, for the judge to replay."""
    keys: list[Any] = []
    pet = new_pet()
    while len(keys) < ticks and is_alive(pet):
        keys.append(key := caretaker(dict(pet)))
        if not is_key(key):
            break
        pet = tick(press(pet, key or ""))
    return keys


@lru_cache(maxsize=8)  # Many students choose the very same keys.
def survives(keys: tuple[str | None, ...]) -> bool:
    pet = new_pet()
    return all(is_alive(tick(press(pet, key or ""))) for key in keys)


def replay(keys: Sequence[Any]) -> Iterator[Pet]:
    """The new pet, then the pet after each tick."""
    pet = new_pet()
    yield pet
    for key in keys:
        if not is_key(key) or not is_alive(pet):
            return
        pet = tick(press(dict(pet), key or ""))
        yield pet
