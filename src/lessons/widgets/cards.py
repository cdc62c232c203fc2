"""Shows a verdict in the notebook, and marks it as old when its answer changes."""

from uuid import uuid4

from lessons.checking.exercise import Exercise
from lessons.checking.explaining.verdict import Status, Verdict
from lessons.checking.running.source import model_code
from lessons.rendering import render
from lessons.session import session
from lessons.widgets import screen


class Card:
    def __init__(self, exercise: Exercise, verdict: Verdict) -> None:
        self._exercise, self._verdict, self._id = exercise, verdict, uuid4().hex
        self._answer = session.variables.get(exercise.name)

    def show(self, stale: bool = False) -> None:
        verdict = self._verdict
        model = model_code(self._exercise.model) if verdict.status is Status.PASS else ""
        html = render("widgets/card.html", verdict=verdict, model=model, stale=stale)
        screen.show(html, str(verdict), self._id, update=stale)
        (session.shown.remove if stale else session.shown.append)(self)

    def refresh(self) -> None:
        if session.variables.get(self._exercise.name) is not self._answer:
            self.show(stale=True)
