"""Shows verdicts in the notebook, and marks one as old when its answer changes."""

from uuid import uuid4

from lessons import notebook
from lessons.checking.exercise import Exercise
from lessons.checking.source import model_code
from lessons.checking.verdict import Status, Verdict
from lessons.rendering import render

# For each exercise: the last card's display id, its verdict, and the answer that it is about.
_latest: dict[Exercise, tuple[str, Verdict, object]] = {}


def show_verdict(exercise: Exercise, verdict: Verdict) -> None:
    display_id = uuid4().hex
    _latest[exercise] = (display_id, verdict, notebook.variables().get(exercise.name))
    notebook.show(_card(exercise, verdict, stale=False), str(verdict), display_id)
    notebook.when_code_changes(_mark_old_cards)


def _mark_old_cards() -> None:
    for exercise, (display_id, verdict, answer) in list(_latest.items()):
        if notebook.variables().get(exercise.name) is not answer:
            del _latest[exercise]
            card = _card(exercise, verdict, stale=True)
            notebook.show(card, str(verdict), display_id, update=True)


def _card(exercise: Exercise, verdict: Verdict, stale: bool) -> str:
    model = model_code(exercise.model) if verdict.status is Status.PASS else ""
    return render("checking/card.html", verdict=verdict, model=model, stale=stale)
