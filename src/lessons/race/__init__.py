"""Lesson 4: a race on the Sorry! board. This file has the commands that its notebook calls.

They import view.py only when they are called, because ipywidgets is slow to load.
"""

from random import SystemRandom
from typing import Any

from lessons.checking.exercise import Lesson
from lessons.jupyter.session import session
from lessons.jupyter.widgets.bug_hunt import show_suspect, try_suspect
from lessons.jupyter.widgets.display import command, require_function
from lessons.language import UserError, _
from lessons.race.drills import DRILLS, suspect
from lessons.race.exercises import BUMPED, EXERCISES
from lessons.race.game import STRATEGIES, is_step

__all__ = ["bug_hunt", "play", "tournament"]


@command
def play(rival: object = "longest_move", seed: object = None) -> None:
    """Show a race against the computer, which plays by the strategy that you give as `rival`.

    Give a function, or "longest_move" or "my_strategy". The same whole-number `seed` always gives
    the same cards. With no seed, they are random.
    """
    from lessons.race.view import RacePanel

    names = [rival] if type(rival) is str else session.names_of(rival)
    strategy: Any = next((name for name in names if name in STRATEGIES), rival)
    if not {*names} & {*STRATEGIES}:
        require_function(rival, "race.play(my_strategy)")
    if seed is not None and type(seed) is not int:
        raise UserError(_("A seed is a whole number."))
    RacePanel(LESSON, SystemRandom().randrange(10**6) if seed is None else seed, strategy).show()


@command
def tournament(strategy: object = None) -> None:
    """Chart this strategy's games against a player who picks at random."""
    from lessons.race.view import show_tournament

    require_function(strategy, "race.tournament(my_strategy)")
    show_tournament(LESSON, strategy)


@command
def bug_hunt(*case: object) -> None:
    """Show a function with a bug, or try it on the rival's pawns, the rival, and a square."""
    match case:
        case []:
            show_suspect(BUMPED, suspect)
        case [list(theirs), 0 | 1, int() | None as square] if all(map(is_step, theirs)) and (
            square is None or square in range(60)
        ):
            try_suspect(BUMPED, suspect, case)
        case _:
            raise UserError(
                _("Give a list of steps, then 0 or 1, and then a square of the track or `None`.")
            )


LESSON = Lesson("race", _("The race"), EXERCISES, drills=DRILLS, given=["START", "HOME"])
