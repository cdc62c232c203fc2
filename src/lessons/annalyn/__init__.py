"""Lesson 1: Annalyn's infiltration. This file has the commands that its notebook calls.

They import their views only when they are called, so that the first cell is quick.
"""

from lessons.annalyn.drills import DRILLS, suspect
from lessons.annalyn.exercises import CAN_FREE_PRISONER, EXERCISES
from lessons.checking.exercise import Lesson
from lessons.jupyter.session import session
from lessons.jupyter.widgets.display import command
from lessons.language import UserError, _

__all__ = ["bug_hunt", "explore"]


@command
def explore(rule: object = None) -> None:
    """Show the camp and its checkboxes, with the truth table of the rule that you name.

    With no rule, the table is that of `can_spy`. For an unknown one, it only lists the names.
    """
    from lessons.annalyn.view import CampPanel

    name = session.names_of(rule)[0] if callable(rule) else rule
    if name is not None and name not in LESSON.names:
        unknown = _("No exercise is called `{name}`. Choose from: {known}.")
        raise UserError(unknown.about(name=name, known=LESSON.names))
    CampPanel(LESSON, str(name or "can_spy")).show()


@command
def bug_hunt(*camp: object) -> None:
    """Show a function with a bug, or try it on four booleans: knight, archer, prisoner, dog."""
    from lessons.jupyter.widgets.bug_hunt import show_suspect, try_suspect

    if not camp:
        show_suspect(CAN_FREE_PRISONER, suspect)
    elif len(camp) == 4 and all(type(fact) is bool for fact in camp):
        try_suspect(CAN_FREE_PRISONER, suspect, camp)
    else:
        raise UserError(_("Give four booleans, in this order: knight, archer, prisoner, dog."))


LESSON = Lesson("annalyn", _("Annalyn's infiltration"), EXERCISES, drills=DRILLS)
