"""The pet's mistakes that no small edit mends, each as a change to the model answer."""

from lessons.checking.exercise import Mistake
from lessons.language import diagnosis
from lessons.virtual_pet import rules

BELOW_ZERO = diagnosis(
    "below-zero",
    "A stat can fall below 0 with your function. It must first ask whether there is enough.",
)
CAPPED = diagnosis("health-capped", "Your function stops health at 100. There is no upper limit.")
HEALS = 'pet["health"] += 9'

MISTAKES = [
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
