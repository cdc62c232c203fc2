"""Annalyn's exercises. Each is tried on every row of its truth table."""

import inspect
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product

from lessons.annalyn import rules
from lessons.annalyn.feedback import diagnose_table, explain_row
from lessons.checking.exercise import Exercise, Mistake
from lessons.checking.running.limits import Function
from lessons.language import Message, _, diagnosis


def _exercise(
    model: Function,
    hints: Sequence[Message],
    mistakes: Sequence[tuple[Mapping[str, str], Message]] = (),
) -> Exercise:
    """Make an exercise whose cases are all the rows of its truth table."""
    parameters = list(inspect.signature(model).parameters)

    return Exercise(
        model,
        lambda: sorted(product((False, True), repeat=len(parameters)), key=sum),
        hints,
        partial(explain_row, model),
        [Mistake(model, edits, diagnosis) for edits, diagnosis in mistakes],
        diagnose=partial(diagnose_table, parameters),
        lines=200_000,
    )


AND_FOR_OR = diagnosis(
    "and-for-or", "`and` needs both of its sides to be true. Here one is enough, and that is `or`."
)
OR_FOR_AND = diagnosis(
    "or-for-and", "`or` is content with one true side. Here both are needed, and that is `and`."
)
ANYONE = "knight_is_awake or archer_is_awake or prisoner_is_awake"
EITHER_WAY = "with_the_dog or by_sneaking"

CAN_FAST_ATTACK = _exercise(
    rules.can_fast_attack,
    [
        _("When `knight_is_awake` is `True`, the answer is `False`, and the other way around."),
        _("`not` turns `True` into `False`, and `False` into `True`."),
    ],
)

CAN_SPY = _exercise(
    rules.can_spy,
    [
        _("Say it aloud: the knight is awake, or the archer is, or the prisoner is."),
        _("You can use `or` twice in one line: `a or b or c`."),
    ],
    [
        ({" or ": " and "}, AND_FOR_OR),
        ({"or archer": "and archer"}, AND_FOR_OR),
        ({"or prisoner": "and prisoner"}, AND_FOR_OR),
        ({ANYONE: "archer_is_awake or knight_is_awake and prisoner_is_awake"}, AND_FOR_OR),
    ],
)

CAN_SIGNAL_PRISONER = _exercise(
    rules.can_signal_prisoner,
    [
        _("Two things must both be true. Which word joins them?"),
        _("You are told whether the archer is awake, but you need her asleep. That takes a `not`."),
    ],
    [({" and ": " or "}, OR_FOR_AND)],
)

CAN_FREE_PRISONER = _exercise(
    rules.can_free_prisoner,
    [
        _("There are two plans. Work out each on a line of its own, and give it a name."),
        _("The dog's plan needs just two things: the dog is there, and the archer is not awake."),
        _("Sneaking needs three things, joined by `and`. Return the one plan `or` the other."),
    ],
    [
        (
            {"with_the_dog = ": "with_the_dog = prisoner_is_awake and "},
            diagnosis(
                "dog-needs-prisoner",
                "You have a condition too many. With the dog, the prisoner may be asleep: "
                "only the archer matters.",
            ),
        ),
        (
            {"with_the_dog = ": "with_the_dog = not knight_is_awake and "},
            diagnosis(
                "dog-needs-knight",
                "You have a condition too many. With the dog, the knight may be awake: "
                "he fears it.",
            ),
        ),
        (
            {EITHER_WAY: "with_the_dog"},
            diagnosis(
                "only-the-dog",
                "You have the plan with the dog. There is a second way, without the dog.",
            ),
        ),
        *(
            (
                {EITHER_WAY: only},
                diagnosis(
                    "only-sneaking",
                    "You have the sneaking plan. There is a second way, with the dog.",
                ),
            )
            for only in ("by_sneaking", "by_sneaking and not pet_dog_is_present")
        ),
        ({EITHER_WAY: "with_the_dog and by_sneaking"}, AND_FOR_OR),
        ({"present and not": "present or not"}, OR_FOR_AND),
        *(
            (
                {old: new},
                diagnosis(
                    "archer-forgotten",
                    "One of your two plans forgets that the archer must be asleep.",
                ),
            )
            for old, new in [
                ("present and not archer_is_awake", "present"),
                ("knight_is_awake and not archer_is_awake", "knight_is_awake"),
            ]
        ),
        (
            {"not knight_is_awake and not archer": "not (knight_is_awake and archer"}
            | {"_is_awake\n    return": "_is_awake)\n    return"},
            diagnosis(
                "not-both-for-neither",
                "You let Annalyn sneak in while one kidnapper is awake. Both must sleep: that is "
                "`not a and not b`, which is not the same as `not (a and b)`.",
            ),
        ),
    ],
)

STEALTH_ATTACK_DAMAGE = _exercise(
    rules.stealth_attack_damage,
    [
        _("This rule returns a number, not a boolean. Which number depends on an `if`."),
        _("Begin with `if annalyn_is_detected:`, and give each branch its own `return`."),
    ],
)

EXERCISES = [
    CAN_FAST_ATTACK,
    CAN_SPY,
    CAN_SIGNAL_PRISONER,
    CAN_FREE_PRISONER,
    STEALTH_ATTACK_DAMAGE,
]
