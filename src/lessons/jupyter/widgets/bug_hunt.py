"""The bug hunt, in which a learner looks for an input on which a plausible function is wrong."""

from lessons.checking.compare import outcome_of, run_authors_code
from lessons.checking.exercise import Exercise, Explanation
from lessons.checking.running.limits import Function
from lessons.checking.running.runner import Case
from lessons.checking.running.source import model_code
from lessons.checking.running.values import short_repr
from lessons.jupyter.rendering import render
from lessons.jupyter.widgets import display
from lessons.language import _


def show_suspect(exercise: Exercise, suspect: Function) -> None:
    """Show the code of the wrong function, and invite the learner to catch it out."""
    invitation = _(
        "This function claims to do the job of `{name}`, but it hides a bug. Find an input that "
        "gives it away.",
        name=exercise.name,
    )
    display.say(invitation, code=model_code(suspect))


def try_suspect(exercise: Exercise, suspect: Function, case: Case) -> None:
    """Run the wrong function on the learner's input, and show whether that caught it out."""
    [seen], [model] = (run_authors_code(exercise, f, [case]) for f in (suspect, exercise.model))
    outcome = outcome_of(exercise, case, seen, model)
    if not outcome.fault:
        display.say(_("The suspect gets this one right. Try another input."))
        return
    caught = _("Caught! On this input the suspect breaks the rules.")
    explanation = exercise.explain and exercise.explain(outcome, [outcome])
    assert isinstance(explanation, Explanation)
    results = _("It returns `{got}`, and the rules give `{expected}`.")
    results = results.about(got=short_repr(seen.value), expected=short_repr(model.value))
    html = render("widgets/caught.html", caught=caught, explanation=explanation, results=results)
    display.show(html, f"{caught}\n{explanation.why}")
