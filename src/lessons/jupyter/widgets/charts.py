"""A function of the learner's plays a long game at once, and a card charts how it went."""

from collections.abc import Callable, Sequence
from typing import Any

from lessons.checking.attempt import signature_of
from lessons.checking.examining import Code
from lessons.checking.exercise import Exercise
from lessons.checking.running.patience import call_safely
from lessons.checking.running.runner import Function, seeded
from lessons.jupyter.session import session
from lessons.jupyter.widgets.cards import Card
from lessons.jupyter.widgets.live_rules import BrokenRule, stopped_by
from lessons.language import Message, _

Drawn = tuple[Sequence[Message], dict[str, object] | None]  # The story, and the chart's data.


def show_chart(
    template: str, exercise: Exercise, function: Function, length: int, draw: Callable[[Any], Drawn]
) -> None:
    """`draw` is given what the exercise's trial returns. It may raise BrokenRule."""
    name = getattr(function, "__name__", "")
    names = [name] if session.variables.get(name) is function else []
    code = Code(names, function)
    broken, chart = None, None
    try:
        if red := stopped_by(code):
            raise red
        if not signature_of(function, exercise.arguments)[1]:
            needs = _(
                "`{name}` cannot play here. That takes a function with the parameters "
                "`{parameters}`."
            )
            raise BrokenRule([needs.about(name=name, parameters=exercise.parameters)])
        with seeded():
            seen = call_safely(code.world.copy(function), (length,), exercise.trial)
        if seen.problem:
            raise BrokenRule.from_problem(name, seen.problem)
        story, chart = draw(seen.value)
    except BrokenRule as error:
        broken, story = error, error.story
    Card(template, story, names, broken=broken, story=[] if broken else story, chart=chart).show()
