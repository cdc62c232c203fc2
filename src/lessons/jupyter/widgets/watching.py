"""`watch`: the replay of any call."""

from collections.abc import Container, Sequence
from typing import Any

from lessons.checking.feedback import exceptions
from lessons.checking.feedback.replay import LINES, Recorder
from lessons.checking.running.namespace import World
from lessons.checking.running.patience import call_safely
from lessons.checking.running.source import source_of
from lessons.checking.running.values import plain, shown, shown_call
from lessons.jupyter.widgets.cards import Card
from lessons.language import UserError, _


def show_call(function: Any, values: Sequence[object], exercises: Container[str]) -> None:
    """It steps into their own helpers, but not into other exercises."""
    world = World(function)
    if source_of(function) is None or function not in world.functions:
        advice = _("Give a function that you made with `def`, and then its values: `{call}`")
        raise UserError(advice.about(call="watch(feed, pet)"))
    followed = [f for f in world.functions if f is function or f.__name__ not in exercises]
    sources = list(filter(None, map(source_of, followed)))
    recorder = Recorder(world, function, sources)
    copies = [World(value).copy(value) for value in values]
    seen = call_safely(lambda: recorder.call(*copies), lines=LINES)
    call = shown_call(function.__name__, map(plain, values))
    story = [_("`{call}` returned `{got}`.", call=call, got=shown(seen.value))]
    if seen.problem:
        story = [_("I tried `{call}`.", call=call), exceptions.what_happened(seen.problem)[0]]
    data = {"story": story, "sources": sources, "steps": recorder.steps}
    Card("widgets/watch.html", story, [function.__name__], **data).show()
