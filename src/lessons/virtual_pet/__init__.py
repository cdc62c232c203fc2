"""Lesson 2: the virtual pet. This file has the commands that its notebook calls.

They import view.py only when they are called, because ipywidgets is slow to load.
"""

from lessons.checking.exercise import Golf, Lesson
from lessons.jupyter.widgets.bug_hunt import show_suspect, try_suspect
from lessons.jupyter.widgets.display import command, require_function
from lessons.language import UserError, _
from lessons.virtual_pet.drills import DRILLS, suspect
from lessons.virtual_pet.exercises import EXERCISES, PRESS, TICK
from lessons.virtual_pet.game import LONG_LIFE
from lessons.virtual_pet.rules import new_pet as _new_pet

__all__ = ["bug_hunt", "key_field", "play", "simulate", "timer"]


@command
def play(paused: bool = False, interval: float = 0.75) -> None:
    """Show the live pet. From the first key or click, it ticks every `interval` seconds.

    The interval must be from 0.5 to 1. With `paused`, the pet waits for the Resume button instead.
    """
    from lessons.virtual_pet.view import PetPanel

    if not isinstance(interval, int | float) or not 0.5 <= interval <= 1:
        raise UserError(_("The interval is a number of seconds, from 0.5 to 1."))
    panel = PetPanel(LESSON, float(interval))
    panel.game.begin(paused)
    panel.show()


@command
def simulate(caretaker: object = None, ticks: int = LONG_LIFE) -> None:
    """Chart a new pet's life with this caretaker, or with no care at all.

    It ends when the pet dies, or after `ticks` ticks, which must be from 1 to 10,000.
    """
    from lessons.virtual_pet.view import show_life

    if type(ticks) is not int or not 1 <= ticks <= LONG_LIFE:
        raise UserError(_("The ticks are a whole number, from 1 to {most}.", most=LONG_LIFE))
    if caretaker is not None:
        require_function(caretaker, "virtual_pet.simulate(caretaker)")
    show_life(LESSON, caretaker, ticks)


@command
def key_field(handler: object = None) -> None:
    """Show a field that calls your function with each key that is pressed in it."""
    from lessons.jupyter.widgets.handlers import KeyField

    require_function(handler, "virtual_pet.key_field(on_key)")
    KeyField(handler, LESSON).show()


@command
def timer(handler: object = None, seconds: float = 0.5) -> None:
    """Show a button that starts and stops a timer, which calls your function every `seconds`.

    The seconds must be from 0.1 to 60. An error stops the timer, as does running its cell again.
    """
    from lessons.jupyter.widgets.handlers import Timer

    require_function(handler, "virtual_pet.timer(on_tick)")
    if not isinstance(seconds, int | float) or not 0.1 <= seconds <= 60:
        raise UserError(_("The seconds are a number from 0.1 to 60."))
    Timer(handler, LESSON, seconds).show()


@command
def bug_hunt(*unnamed: object, **stats: object) -> None:
    """Show a `tick` with a bug, or try it on a pet with some stats changed: `bug_hunt(sleep=5)`."""
    pet = _new_pet()
    if unnamed or stats.keys() - pet.keys():
        raise UserError(_("Name each stat that you change, like this: `{call}`", call="hunger=5"))
    for stat, number in stats.items():
        least = 1 if stat == "health" else 0
        if type(number) is not int or number < least or (stat == "sleep" and number > 79):
            raise UserError(
                _("Stats are whole numbers from 0 up. Health is at least 1, and sleep at most 79.")
            )
        pet[stat] = number
    if stats:
        try_suspect(TICK, suspect, (pet,))
    else:
        show_suspect(TICK, suspect)


LESSON = Lesson(
    "virtual_pet",
    _("The virtual pet"),
    EXERCISES,
    Golf([TICK, PRESS], "virtual_pet/golf.txt"),
    drills=DRILLS,
)
