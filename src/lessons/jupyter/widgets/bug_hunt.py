"""The bug hunt: find an input on which a plausible function is wrong."""

from lessons.checking.exercise import Exercise
from lessons.checking.running.runner import Case, Function
from lessons.checking.running.source import model_code
from lessons.checking.running.values import shown
from lessons.jupyter.rendering import render
from lessons.jupyter.widgets import display
from lessons.language import _


def show_suspect(exercise: Exercise, suspect: Function) -> None:
    invitation = _(
        "This function claims to do the job of `{name}`, but it hides a bug. Find an input that "
        "gives it away.",
        name=exercise.name,
    )
    display.say(invitation, code=model_code(suspect))


def try_suspect(exercise: Exercise, suspect: Function, case: Case) -> None:
    outcome = exercise.outcome(case, exercise.observe(suspect, case))
    if exercise.is_right(outcome):
        display.say(_("The suspect gets this one right. Try another input."))
        return
    caught = _("Caught! On this input the suspect breaks the rules.")
    why = exercise.explanation(outcome, [outcome])
    results = _("It returns `{got}`, and the rules give `{expected}`.")
    results = results.about(got=shown(outcome.seen.value), expected=shown(outcome.expected))
    html = render("widgets/caught.html", caught=caught, explanation=why, results=results)
    display.show(html, f"{caught}\n{why.why}")
