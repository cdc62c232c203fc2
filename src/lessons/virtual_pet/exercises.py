"""The pet's exercises."""

from functools import partial
from typing import Any

from lessons.checking.exercise import Exercise
from lessons.checking.running.runner import Function
from lessons.language import Message, _
from lessons.virtual_pet import cases, feedback, life, rules
from lessons.virtual_pet.mistakes import MISTAKES
from lessons.virtual_pet.story import ACTIONS

RETURN_THE_PET = _("End with `return pet`, outside the `if`, so that it happens either way.")


def _exercise(model: Function, **details: Any) -> Exercise:
    mistakes = [mistake for mistake in MISTAKES if mistake.model is model]
    return Exercise(model, mistakes=mistakes, **details)


def _action(key: str, *hints: Message) -> Exercise:
    explain = partial(feedback.explain_key, key)
    return _exercise(ACTIONS[key].rule, make_cases=cases.for_actions, hints=hints, explain=explain)


NEW_PET = _exercise(
    rules.new_pet,
    make_cases=lambda: [(), ()],
    hints=[
        _("Return a dictionary with six pairs. The keys are in quotes, in small letters."),
        _('It starts like this: `return {{"health": 100, "hunger": 0, ...}}`'),
    ],
    explain=feedback.explain_new_pet,
    accepts=feedback.is_fresh_pet,
)

DESCRIBE = _exercise(
    rules.describe,
    make_cases=cases.for_describe,
    hints=[
        _("Return one f-string. Do not forget the `f` in front of its first quote."),
        _("""It starts like this: `f"Health: {{pet['health']}}, Hunger: ..."`"""),
    ],
    explain=feedback.explain_describe,
    diagnose=feedback.diagnose_describe,
    accepts=feedback.describes_the_pet,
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
    make_cases=cases.for_press,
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
    make_cases=cases.for_tick,
    hints=[
        _("Follow the four steps from top to bottom. Step 1 takes two lines and no `if`."),
        _("Steps 2, 3 and 4 each get an `if` of their own. 80 or more is `>= 80`."),
        RETURN_THE_PET,
    ],
    explain=feedback.explain_tick,
)

IS_ALIVE = _exercise(
    rules.is_alive,
    make_cases=cases.for_is_alive,
    hints=[_("A comparison is already `True` or `False`. Compare health with 0, and return that.")],
    explain=feedback.explain_is_alive,
)

CARETAKER = _exercise(
    rules.caretaker,
    make_cases=lambda: [(life.LONG_LIFE,)],
    hints=[
        _("Think of what you do when you play. Write an `if` and a `return` for each habit."),
        _("Feed the pet when it can eat, and buy food when there is none. Ask about food first."),
        _("A collapse costs 9 hunger and a nap is free. Press s before sleep reaches 80."),
    ],
    explain=feedback.explain_caretaker,
    diagnose=feedback.diagnose_caretaker,
    accepts=feedback.keeps_it_alive,
    trial=life.keys_chosen,
)

EXERCISES = [NEW_PET, DESCRIBE, *PRESS.helpers, PRESS, TICK, IS_ALIVE, CARETAKER]
