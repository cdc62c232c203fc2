"""Lesson 1: Annalyn's infiltration."""

from lessons.annalyn.drills import DRILLS
from lessons.annalyn.exercises import CAN_FREE_PRISONER, EXERCISES
from lessons.annalyn.suspect import suspect
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.running.runner import Case
from lessons.jupyter.session import session
from lessons.jupyter.widgets.bug_hunt import show_suspect, try_suspect
from lessons.jupyter.widgets.display import command
from lessons.language import UserError, _

__all__ = ["bug_hunt", "explore"]


@command
def explore(rule: object = None) -> None:
    """Show the camp and its checkboxes, with the truth table of the rule that you name."""
    from lessons.annalyn.view import Camp

    names = [exercise.name for exercise in EXERCISES]
    name = getattr(rule, "__name__", rule)
    if name is not None and name not in names:
        raise UserError(
            _("No exercise is called `{name}`. Choose from: {known}.", name=name, known=names)
        )
    Camp(LESSON, str(name or "can_spy")).show()


@command
def bug_hunt(*camp: object) -> None:
    """Show the suspect, or try it on four booleans: knight, archer, prisoner, dog."""
    if not camp:
        show_suspect(CAN_FREE_PRISONER, suspect)
    elif len(camp) == 4 and all(type(fact) is bool for fact in camp):
        try_suspect(CAN_FREE_PRISONER, suspect, camp)
    else:
        raise UserError(_("Give four booleans, in this order: knight, archer, prisoner, dog."))


def _offer_row(exercise: Exercise, row: Case) -> None:
    if session.shell:
        from lessons.annalyn.view import RowOffer

        RowOffer(LESSON, exercise, row).show(is_a_game=False)


LESSON = Lesson(
    "annalyn", _("Annalyn's infiltration"), EXERCISES, after_failure=_offer_row, drills=DRILLS
)
