"""Decides the pet's open-ended exercises, and explains a failing case in the game's words."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from lessons import language
from lessons.checking.exercise import Explanation, Figure, Outcome
from lessons.checking.running.values import short_repr
from lessons.language import Message, _, diagnosis, ngettext
from lessons.virtual_pet import rules
from lessons.virtual_pet.game import (
    ACTIONS,
    LABELS,
    WHAT_A_CARETAKER_RETURNS,
    is_key,
    is_pet,
    life_of,
    survives,
    why_not_a_pet,
    why_nothing_happens,
)
from lessons.virtual_pet.rules import Pet

KEY_RULES = {
    "f": _("When hunger is over 8 and there is food, food falls by 1 and hunger by 9."),
    "s": _("Resting always sets sleep to 0."),
    "p": _("When there is a potion, potions fall by 1 and health rises by 9, even past 100."),
    "b": _("When money is over 8, buying a potion takes 9 money and adds 1 potion."),
    "t": _("When money is over 8, buying food takes 9 money and adds 1 food."),
}


def _explain_stats(
    before: Pet | None, failure: Outcome, situation: Message, why: Message
) -> Explanation:
    """Explain a wrong pet by its first wrong stat, with a table of all six.

    If the answer is not a pet at all, it says why not, in place of `why`, and has no table.
    """
    got, expected = failure.seen.value, failure.expected
    if not is_pet(got):
        returned = _("Your function returned `{got}`.", got=short_repr(got))
        return Explanation(situation, returned, why_not_a_pet(got))
    stat = _wrong_stats(failure)[0]
    results = _(
        "{stat} should be {expected}, and your function gave {got}.",
        stat=LABELS[stat],
        expected=expected[stat],
        got=got[stat],
    )
    stats = {"labels": LABELS, "before": before, "expected": expected, "got": got}
    return Explanation(situation, results, why, Figure("virtual_pet/changes.html", stats))


def _wrong_stats(failure: Outcome) -> list[str]:
    return failure.wrong_keys if is_pet(failure.seen.value) else list(LABELS)


def _stats(pet: Pet) -> list[Message]:
    return [_("{stat}: {number}", stat=label, number=pet[stat]) for stat, label in LABELS.items()]


def _take_this_pet(pet: Pet) -> Message:
    return _("Take this pet. {stats}.", stats=_stats(pet))


def explain_new_pet(failure: Outcome, _outcomes: Sequence[Outcome]) -> Explanation:
    if failure.expected is False:  # The case that asks whether two new pets are one.
        return Explanation(
            _("I asked for two new pets."),
            diagnosis(
                "same-pet-twice", "Your function returned the very same dictionary both times."
            ),
            _("Feeding one would feed the other. Make the dictionary inside the function."),
        )
    why = _("Every pet starts like this. {stats}.", stats=_stats(failure.expected))
    return _explain_stats(None, failure, _("I asked for a new pet."), why)


def explain_key(key: str, failure: Outcome, _outcomes: Sequence[Outcome]) -> Explanation:
    pet = failure.args[0]
    why = why_nothing_happens(pet, key) or KEY_RULES[key]
    situation = _("Press `{key}` with this pet. {stats}.", key=key, stats=_stats(pet))
    return _explain_stats(pet, failure, situation, why)


def explain_press(failure: Outcome, outcomes: Sequence[Outcome]) -> Explanation:
    return explain_key(failure.args[1], failure, outcomes)


def explain_tick(failure: Outcome, _outcomes: Sequence[Outcome]) -> Explanation:
    pet = failure.args[0]
    steps = {
        "hunger": _(
            "Step 1 raises hunger by 1. Step 3 adds 9 more, but only if sleep has reached 80."
        ),
        "sleep": _("Step 1 raises sleep by 1. Step 3 sets it to 0 if it is then 80 or more."),
        "health": _(
            "Step 2 takes 1 health if hunger is 80 or more. After step 1, hunger is {hunger}.",
            hunger=pet["hunger"] + 1,
        ),
        "money": _(
            "Step 4 pays 1 money if health is 80 or more. After step 2, health is {health}.",
            health=failure.expected["health"],
        ),
    }
    why = steps.get(_wrong_stats(failure)[0], _("A tick never changes food or potions."))
    return _explain_stats(pet, failure, _take_this_pet(pet), why)


def explain_is_alive(failure: Outcome, _outcomes: Sequence[Outcome]) -> Explanation:
    why = _("A pet is alive while its health is above 0, whatever its other stats are.")
    return Explanation(_take_this_pet(failure.args[0]), why=why)


@cache
def _stats_by_label() -> dict[str, str]:
    """Map each stat's label, in every language, to its key. `describe` may use any of them."""
    return {
        language.translations(code).gettext(label.text).casefold(): stat
        for code in reversed(language.available())  # English has the last word.
        for stat, label in LABELS.items()
    }


def _read_description(text: object) -> list[tuple[str, str]]:
    """Split a description into sorted pairs of a stat and the text of its number.

    Each part between commas or line breaks gives a pair, even if its label is unknown. Anything but
    a string gives an empty list.
    """
    parts = re.split(r"[,\n]", text) if isinstance(text, str) else []
    pairs = [part.strip().partition(": ") for part in parts if part.strip()]
    stats = _stats_by_label()  # In English, each label is its stat's name.
    return sorted((stats.get(label.casefold(), label), n.strip()) for label, _colon, n in pairs)


def describes_the_pet(theirs: object, ours: str) -> bool:
    return _read_description(theirs) == _read_description(ours)


def explain_describe(failure: Outcome, _outcomes: Sequence[Outcome]) -> Explanation:
    pet, found = failure.args[0], _read_description(failure.seen.value)
    text, pairs = failure.seen.value, zip(LABELS, _stats(pet), strict=True)
    missing = [(stat, part) for stat, part in pairs if (stat, str(pet[stat])) not in found]
    if not isinstance(text, str):
        why = diagnosis(
            "description-not-text",
            "The description must be one string, with all six stats inside its quotes.",
        )
    elif not missing:
        why = _("The string should hold the six stats, once each, and nothing else.")
    elif dict(found).get(missing[0][0], "").isdecimal():
        why = _("It should say `{part}`, and yours has another number there.", part=missing[0][1])
    else:
        why = _(
            "It should say `{part}`, exactly so, with a comma or a line break before the next "
            "stat.",
            part=missing[0][1],
        )
    got = short_repr(failure.seen.value)
    return Explanation(_take_this_pet(pet), _("Your function returned `{got}`.", got=got), why)


def diagnose_describe(outcomes: Sequence[Outcome]) -> Message | None:
    first = outcomes[0].seen.value
    if isinstance(first, str) and re.search(r"\{\w+\[.+?\]\}", first):
        return diagnosis(
            "missing-f",
            "Your curly brackets were not filled in. Each string that has some needs its own `f` "
            "in front.",
        )
    if isinstance(first, str) and all(outcome.seen.value == first for outcome in outcomes):
        return diagnosis(
            "constant-answer",
            "Your string is the same for every pet. Fill in the numbers with an f-string.",
        )
    found = dict(_read_description(first))
    if found and found.keys() < LABELS.keys() and all(map(str.isdecimal, found.values())):
        left_out = [label for stat, label in LABELS.items() if stat not in found]
        return diagnosis("stat-left-out", "Your string leaves out: {stats}.", stats=left_out)
    return None


def keeps_it_alive(outcome: Outcome) -> bool:
    """Whether the keys that a caretaker chose keep a new pet alive to the end."""
    keys = outcome.seen.value
    return len(keys) >= outcome.args[0] and all(map(is_key, keys)) and survives(tuple(keys))


def explain_caretaker(failure: Outcome, _outcomes: Sequence[Outcome]) -> Explanation:
    situation = _("I left a new pet with your caretaker for {ticks} ticks.", ticks=failure.args[0])
    keys = failure.seen.value or [None]
    if not is_key(keys[-1]):
        returned = _("Your function returned `{got}`.", got=short_repr(keys[-1]))
        return Explanation(situation, returned)
    return Explanation(situation, how_it_ended(list(life_of(keys))))


def how_it_ended(life: Sequence[Pet]) -> Message:
    """Say whether the pet lived or when it died, with its last stats."""
    ticks, stats = len(life) - 1, _stats(life[-1])
    if rules.is_alive(life[-1]):
        return ngettext(
            "The pet is alive after {count} tick. {stats}.",
            "The pet is alive after {count} ticks. {stats}.",
            ticks,
            stats=stats,
        )
    return _("The pet died on tick {ticks}. {stats}.", ticks=ticks, stats=stats)


def diagnose_caretaker(outcomes: Sequence[Outcome]) -> Message | None:
    """Say why a caretaker failed, from the keys that it chose and the life that they gave.

    It looks first for a value that is no key, no key at all, or an unknown key. Otherwise it says
    why the pet starved: food not eaten, money not spent, or money that ran out.
    """
    keys = outcomes[0].seen.value or [None]
    if not all(map(is_key, keys)):
        return WHAT_A_CARETAKER_RETURNS
    pressed, life = set(keys) - {None, "", "None"}, list(life_of(keys))
    if not pressed:
        return diagnosis(
            "no-key",
            'Your caretaker never returned a key. Write `return "f"`, and the game presses f.',
        )
    if strangers := sorted(pressed - ACTIONS.keys()):
        return diagnosis(
            "unknown-key", "`{key}` does nothing. The keys are f, s, p, b and t.", key=strangers[0]
        )
    starving = [pet for pet in life[-80:] if pet["hunger"] >= 80]
    if 2 * sum(pet["food"] > 0 for pet in starving) > len(starving):
        return diagnosis(
            "starved-with-food",
            "The pet starved with food in store. Your caretaker did not press f in time.",
        )
    if 2 * sum(pet["money"] > 8 for pet in starving) > len(starving):
        return diagnosis(
            "starved-with-money",
            "The pet starved with no food, but with money to buy some. Your caretaker did not "
            "press t then.",
        )
    potions = sum(after["potions"] > before["potions"] for before, after in pairwise(life))
    collapses = sum(pet["sleep"] == 79 and key != "s" for pet, key in zip(life, keys, strict=False))
    if potions > collapses:
        return diagnosis(
            "money-on-potions", "The pet starved for want of money, which had gone on potions."
        )
    if collapses > 2:
        return diagnosis(
            "money-on-collapses",
            "The pet starved for want of money. It collapsed from lack of sleep again and again, "
            "and each collapse cost a meal that it never earned back.",
        )
    return diagnosis(
        "out-of-money",
        "The pet starved for want of money. It earns only while its health is 80 or more.",
    )
