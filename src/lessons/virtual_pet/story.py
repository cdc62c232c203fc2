"""The pet's stats, keys and moods, in words."""

from dataclasses import dataclass

from lessons.checking.running.runner import Function
from lessons.language import Message, _, diagnosis
from lessons.virtual_pet import rules
from lessons.virtual_pet.rules import Pet

LABELS = {
    "health": _("Health"),
    "hunger": _("Hunger"),
    "sleep": _("Sleep"),
    "food": _("Food"),
    "potions": _("Potions"),
    "money": _("Money"),
}
MOODS = {
    "content": _("Your pet is content."),
    "hungry": _("Your pet is hungry."),
    "sleepy": _("Your pet is sleepy."),
    "ill": _("Your pet is ill."),
    "gone": _("Your pet is gone."),
}
WHAT_A_PET_IS = _(
    "A pet is a dictionary of six whole numbers, with these keys and no others: `{keys}`.",
    keys=list(LABELS),
)
WHAT_A_CARETAKER_RETURNS = diagnosis(
    "not-a-key", 'A caretaker returns one key, such as `"f"`, or `None`.'
)


@dataclass(frozen=True)
class Action:
    rule: Function
    label: Message
    done: Message


ACTIONS = {
    "f": Action(rules.feed, _("Feed"), _("Yum!")),
    "s": Action(rules.rest, _("Rest"), _("What a good nap.")),
    "p": Action(rules.give_potion, _("Give potion"), _("Glug, glug.")),
    "b": Action(rules.buy_potion, _("Buy potion"), _("You bought a potion.")),
    "t": Action(rules.buy_food, _("Buy food"), _("You bought some food.")),
}


def is_pet(value: object) -> bool:
    return (
        isinstance(value, dict)
        and value.keys() == LABELS.keys()
        and all(type(number) is int for number in value.values())
    )


def why_not_a_pet(value: object) -> Message:
    if not isinstance(value, dict):
        return _("The game needs the whole pet back: the dictionary with all six stats.")
    for stat in LABELS:
        if stat not in value:
            return _("The key `{key}` is missing.", key=stat)
        if type(value[stat]) is not int:
            return _("The value of `{key}` must be a whole number.", key=stat)
    return WHAT_A_PET_IS


def why_nothing_happens(pet: Pet, key: str) -> Message | None:
    """None if the rules say that this key changes the pet."""
    if key not in ACTIONS:
        return _("`{key}` does nothing. The keys are f, s, p, b and t.", key=key)
    if key == "f" and pet["hunger"] <= 8:
        return _("Your pet is not hungry enough to eat: hunger must be over 8.")
    if key == "f" and pet["food"] <= 0:
        return _("There is no food left. The t key buys some.")
    if key == "s" and pet["sleep"] == 0:
        return _("Your pet is wide awake already.")
    if key == "p" and pet["potions"] <= 0:
        return _("There is no potion to give. The b key buys one.")
    if key in "bt" and pet["money"] <= 8:
        return _("That costs 9, and there is not enough money.")
    return None


def mood(pet: Pet) -> str:
    if pet["health"] < 80:
        return "ill"
    if max(pet["hunger"], pet["sleep"]) < 45:
        return "content"
    return "hungry" if pet["hunger"] >= pet["sleep"] else "sleepy"
