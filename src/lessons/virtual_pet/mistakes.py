"""The usual mistakes in the pet's rules, each as a small change to the model answer."""

from lessons.checking.exercise import Mistake
from lessons.language import diagnosis
from lessons.virtual_pet import rules

EIGHT_IS_NOT_OVER = diagnosis(
    "acts-at-8", "Your function also acts at exactly 8. Over 8 is `> 8`, not `>= 8`."
)
NINE_IS_OVER = diagnosis("misses-9", "Your function does nothing at exactly 9, but 9 is over 8.")
BELOW_ZERO = diagnosis(
    "below-zero", "A stat can fall below 0 with your function. First check that there is enough."
)
SHOP_SWAPPED = diagnosis(
    "shop-swapped", "Potions and food are swapped: b buys a potion, and t buys food."
)

STARVE = '    if pet["hunger"] >= 80:\n        pet["health"] -= 1\n'
PAY = '    if pet["health"] >= 80:\n        pet["money"] += 1\n'
RISE = '    pet["hunger"] += 1\n    pet["sleep"] += 1\n'
COLLAPSE_ENDS = '        pet["hunger"] += 9\n'

MISTAKES = [
    Mistake(rules.feed, {"> 8": ">= 8"}, EIGHT_IS_NOT_OVER),
    Mistake(rules.feed, {"> 8": "> 9"}, NINE_IS_OVER),
    Mistake(rules.feed, {' and pet["food"] > 0': ""}, BELOW_ZERO),
    Mistake(rules.feed, {'pet["hunger"] > 8 and ': ""}, BELOW_ZERO),
    Mistake(
        rules.feed,
        {"> 0": "> 1"},
        diagnosis("last-one-unused", "Your function never uses the last one. One is enough."),
    ),
    Mistake(
        rules.feed,
        {" and ": " or "},
        diagnosis(
            "or-for-and",
            "`or` is content with one true side. Here both are needed, and that is `and`.",
        ),
    ),
    Mistake(rules.give_potion, {"> 0": ">= 0"}, BELOW_ZERO),
    *(
        Mistake(
            rules.give_potion,
            {'pet["health"] += 9': f'pet["health"] = {capped}'},
            diagnosis(
                "health-capped", "Your function stops health at 100. There is no upper limit."
            ),
        )
        for capped in (
            'min(100, pet["health"] + 9)',
            'max(pet["health"], min(100, pet["health"] + 9))',
        )
    ),
    *(
        mistake
        for buy in (rules.buy_potion, rules.buy_food)
        for mistake in (
            Mistake(buy, {"> 8": ">= 8"}, EIGHT_IS_NOT_OVER),
            Mistake(buy, {"> 8": "> 9"}, NINE_IS_OVER),
            Mistake(buy, {"> 8": ">= 0"}, BELOW_ZERO),
            Mistake(buy, {"> 8": "> 0"}, BELOW_ZERO),
        )
    ),
    Mistake(rules.buy_potion, {'"potions"': '"food"'}, SHOP_SWAPPED),
    Mistake(rules.buy_food, {'"food"': '"potions"'}, SHOP_SWAPPED),
    Mistake(rules.press, {'"b"': '"T"', '"t"': '"b"', '"T"': '"t"'}, SHOP_SWAPPED),
    *(
        Mistake(
            rules.tick,
            {f'pet["{stat}"] >= 80': f'pet["{stat}"] > 80'},
            diagnosis(
                "misses-80",
                "Your function misses the moment when `{stat}` is exactly 80. "
                "80 or more is `>= 80`, not `> 80`.",
                stat=stat,
            ),
        )
        for stat in ("hunger", "sleep", "health")
    ),
    Mistake(
        rules.tick,
        {STARVE: "", COLLAPSE_ENDS: COLLAPSE_ENDS + STARVE},
        diagnosis(
            "sleep-before-hunger",
            "Your function deals with sleep before hunger. Step 2 comes before step 3.",
        ),
    ),
    Mistake(
        rules.tick,
        {PAY: "", RISE: RISE + PAY},
        diagnosis(
            "paid-too-early",
            "Your function pays the money before health falls. Paying is the last step.",
        ),
    ),
    Mistake(
        rules.tick,
        {RISE: "", PAY: PAY + RISE},
        diagnosis(
            "rises-last", "Your function raises hunger and sleep last. They rise first, in step 1."
        ),
    ),
    *(
        Mistake(
            rules.tick,
            {f'    if pet["{stat}"]': f'    elif pet["{stat}"]' for stat in stats},
            diagnosis(
                "elif-between-steps",
                "Your function skips a step when an earlier one has happened, as `elif` does. "
                "Several steps can happen in one tick, so each needs its own `if`.",
            ),
        )
        for stats in (["sleep"], ["health"], ["sleep", "health"])
    ),
    Mistake(
        rules.tick,
        {COLLAPSE_ENDS: ""},
        diagnosis(
            "collapse-is-free", "When the pet collapses from lack of sleep, hunger also rises by 9."
        ),
    ),
    Mistake(
        rules.is_alive,
        {"> 0": ">= 0"},
        diagnosis(
            "alive-at-0", "Your function counts health 0 as alive. Alive is `> 0`, not `>= 0`."
        ),
    ),
    Mistake(
        rules.is_alive,
        {"> 0": "<= 0"},
        diagnosis("opposite", "Your answer is the exact opposite of the rule."),
    ),
    Mistake(
        rules.describe,
        {": {": ":{"},
        diagnosis("colon-without-space", "Each colon needs a space after it."),
    ),
]
