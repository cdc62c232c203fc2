"""The pet's exercises. Their cases cover both sides of every threshold, and long seeded games."""

import random
from collections.abc import Iterable
from functools import cache, partial
from itertools import product
from typing import Any

from lessons.checking.exercise import Exercise, Mistake
from lessons.checking.running.limits import Function
from lessons.checking.running.runner import Case
from lessons.checking.running.snippet import Snippet
from lessons.language import Message, _, diagnosis
from lessons.virtual_pet import feedback, rules
from lessons.virtual_pet.game import ACTIONS, LONG_LIFE, keys_chosen
from lessons.virtual_pet.rules import Pet, caretaker, is_alive, new_pet, press, tick

OTHER_KEYS = "acdeghijklmnoqruvwxyz1 ?"
EVERY_KEY_WORKS = new_pet() | {"hunger": 20, "sleep": 30, "potions": 2}


def _pets(**stats: Iterable[int]) -> list[Pet]:
    """Return a pet for every combination of these stats, the nearest to a new pet first."""
    start = new_pet()
    pets = [start | dict(zip(stats, values, strict=True)) for values in product(*stats.values())]
    return sorted(pets, key=lambda pet: sum(pet[stat] != start[stat] for stat in pet))


@cache
def _pets_from_games() -> list[Pet]:
    """Return the pets that come up in the games of a careless, a fair and a careful player.

    The games are seeded, so the list is always the same. It holds at most 1,200 pets.
    """
    met: list[Pet] = []
    for seed, care in enumerate((0.02, 0.1, 0.6)):
        dice, pet = random.Random(seed), new_pet()
        while is_alive(pet) and len(met) < 400 * (seed + 1):
            met.append(dict(pet))
            # random() alone: it is the one method that is the same in every Python version.
            key = "fspbt"[int(dice.random() * 5)] if dice.random() < 0.1 else None
            if not key and dice.random() < care:
                key = caretaker(pet)
            pet = tick(press(pet, key or ""))
    return met


@cache
def _pets_for_keys() -> list[Pet]:
    return [
        *_pets(hunger=(0, 8, 9, 10, 1, 7, 90), food=(10, 2, 1, 0), sleep=(0, 30)),
        *_pets(sleep=(1, 8, 9, 79), hunger=(0, 85)),
        *_pets(potions=(0, 1, 2), health=(100, 1, 50, 91, 92, 250), money=(100, 0)),
        *_pets(money=(100, 10, 9, 8, 7, 1, 0), food=(10, 0), potions=(0, 3)),
        *_pets(health=(1_000,), hunger=(500,), food=(300,), potions=(200,), money=(5_000,)),
        EVERY_KEY_WORKS,
        *_pets_from_games()[::20],
    ]


def action_cases() -> list[Case]:
    return [(pet,) for pet in _pets_for_keys()]


def press_cases() -> list[Case]:
    return [
        *product([EVERY_KEY_WORKS], "fspbt" + OTHER_KEYS),
        *product(_pets_for_keys(), "fspbt"),
    ]


def tick_cases() -> list[Case]:
    edges = _pets(
        hunger=(0, 69, 70, 71, 78, 79, 80, 150),
        sleep=(0, 77, 78, 79),
        health=(100, 81, 80, 79, 2, 1, 250),
    )
    extremes = _pets(money=(0, 5_000), food=(0, 300), potions=(0, 200), hunger=(0, 500))
    return [(pet,) for pet in edges + extremes + _pets_from_games()]


def is_alive_cases() -> list[Case]:
    edges = _pets(health=(100, 0, 1, 2, 79, 250), hunger=(0, 197), food=(10, 0), money=(100, 0))
    return [(pet,) for pet in edges + _pets_from_games()[::20]]


def describe_cases() -> list[Case]:
    all_different = {"health": 95, "hunger": 12, "sleep": 34, "food": 7, "potions": 2, "money": 160}
    return [(pet,) for pet in (all_different, new_pet() | {"health": 0}, *_pets_for_keys())]


BELOW_ZERO = diagnosis(
    "below-zero",
    "A stat can fall below 0 with your function. It must first ask whether there is enough.",
)
CAPPED = diagnosis("health-capped", "Your function stops health at 100. There is no upper limit.")
HEALS = 'pet["health"] += 9'

MISTAKES = [  # Those that no small edit fixes.
    Mistake(rules.feed, {' and pet["food"] > 0': ""}, BELOW_ZERO),
    Mistake(rules.feed, {'pet["hunger"] > 8 and ': ""}, BELOW_ZERO),
    Mistake(rules.feed, {'> 8 and pet["food"] > 0': ">= 0"}, BELOW_ZERO),
    Mistake(rules.give_potion, {"> 0": ">= 0"}, BELOW_ZERO),
    Mistake(rules.give_potion, {HEALS: 'pet["health"] = min(100, pet["health"] + 9)'}, CAPPED),
    Mistake(
        rules.give_potion, {HEALS: 'pet["health"] += max(0, min(9, 100 - pet["health"]))'}, CAPPED
    ),
    *(Mistake(buy, {"> 8": ">= 0"}, BELOW_ZERO) for buy in (rules.buy_potion, rules.buy_food)),
]


RETURN_THE_PET = _("End with `return pet`, outside the `if`, so that it happens either way.")


def _exercise(model: Function, **details: Any) -> Exercise:
    """Make an exercise, with those of MISTAKES that concern its model."""
    mistakes = [mistake for mistake in MISTAKES if mistake.model is model]
    return Exercise(model, mistakes=mistakes, **details)


def _action(key: str, *hints: Message) -> Exercise:
    """Make the exercise for the function that a key calls."""
    explain = partial(feedback.explain_key, key)
    return _exercise(ACTIONS[key].rule, make_cases=action_cases, hints=hints, explain=explain)


NEW_PET = _exercise(
    rules.new_pet,
    make_cases=[(), (), Snippet("new_pet() is new_pet()")],
    hints=[
        _("Return a dictionary with six pairs. The keys are in quotes, in small letters."),
        _('It starts like this: `return {{"health": 100, "hunger": 0, ...}}`'),
    ],
    explain=feedback.explain_new_pet,
)

DESCRIBE = _exercise(
    rules.describe,
    make_cases=describe_cases,
    hints=[
        _("Return one f-string. Do not forget the `f` in front of its first quote."),
        _("""It starts like this: `f"Health: {{pet['health']}}, Hunger: ..."`"""),
    ],
    explain=feedback.explain_describe,
    diagnose=feedback.diagnose_describe,
    compare=feedback.describes_the_pet,
)

REST = _action("s", _('Give `pet["sleep"]` a new value with `=`, then return the pet.'))
FEED = _action(
    "f",
    _("One `if` asks two questions, joined by `and`. There is food when food is over 0."),
    _('Inside the `if`, change two stats. `pet["food"] -= 1` is one of them.'),
    RETURN_THE_PET,
)
GIVE_POTION = _action(
    "p", _("It has the same shape as `feed`, with just one question to ask."), RETURN_THE_PET
)
SHOPPING_HINTS = (
    _('Ask `if pet["money"] > 8:`. Inside it, one stat goes down and one goes up.'),
    RETURN_THE_PET,
)
BUY_POTION = _action("b", *SHOPPING_HINTS)
BUY_FOOD = _action("t", *SHOPPING_HINTS)

PRESS = _exercise(
    rules.press,
    make_cases=press_cases,
    hints=[
        _("You have already written what each key does. `press` only picks the function to call."),
        _('Begin with `if key == "f":` and `pet = feed(pet)`. Use `elif` for each other key.'),
        RETURN_THE_PET,
    ],
    explain=feedback.explain_press,
    helpers=[REST, FEED, GIVE_POTION, BUY_POTION, BUY_FOOD],
)

TICK = _exercise(
    rules.tick,
    make_cases=tick_cases,
    hints=[
        _("Follow the four steps from top to bottom. Step 1 takes two lines and no `if`."),
        _("Steps 2, 3 and 4 each get an `if` of their own. 80 or more is `>= 80`."),
        RETURN_THE_PET,
    ],
    explain=feedback.explain_tick,
)

IS_ALIVE = _exercise(
    rules.is_alive,
    make_cases=is_alive_cases,
    hints=[_("A comparison is already `True` or `False`. Compare health with 0, and return that.")],
    explain=feedback.explain_is_alive,
)

CARETAKER = _exercise(
    rules.caretaker,
    make_cases=lambda: [(LONG_LIFE,)],
    hints=[
        _("Think of what you do when you play. Write an `if` and a `return` for each habit."),
        _("Feed the pet when it can eat, and buy food when there is none. Ask about food first."),
        _("A collapse costs 9 hunger and a nap is free. Press s before sleep reaches 80."),
    ],
    explain=feedback.explain_caretaker,
    diagnose=feedback.diagnose_caretaker,
    accepts=feedback.keeps_it_alive,
    trial=keys_chosen,
)

EXERCISES = [NEW_PET, DESCRIBE, *PRESS.helpers, PRESS, TICK, IS_ALIVE, CARETAKER]
