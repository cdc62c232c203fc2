"""A safe way to hear keys.

On a visible widget, ipyevents takes every key on the page for as long as the mouse rests there.
So it listens on a hidden one, and widgets/page.js relays to it the keys typed in our field.
"""

from collections.abc import Callable

import ipywidgets as widgets
from ipyevents import Event

from lessons.checking.running.observing import Experiment, Function
from lessons.checking.running.patience import patiently
from lessons.language import Message, _
from lessons.rendering import render
from lessons.session import session
from lessons.widgets.live import BrokenRule
from lessons.widgets.panel import Panel, column, news, news_line, styled


class Keypad:
    def __init__(self, name: Message, on_key: Callable[[str], None]) -> None:
        field = styled(widgets.HTML(render("virtual_pet/keys.html", name=name)), "lessons-keys")
        relay = styled(widgets.HTML(), "lessons-relay")
        self.widget = column(field, relay)
        self.listener = Event(source=relay, watched_events=["keydown"])
        self.listener.on_dom_event(lambda event: on_key(event["key"]))


class KeyField(Panel):
    """The keypad on its own, wired to a handler that the learner wrote."""

    def __init__(self, handler: Function) -> None:
        self._handler = handler
        self._name = getattr(handler, "__name__", "")
        self._follows_name = session.variables.get(self._name) is handler
        self._news = news_line()
        keypad = Keypad(_("Your keys"), self._on_key)
        super().__init__([keypad.widget, self._news], "virtual_pet/pet.css")
        self.hidden.append(keypad.listener)

    def refresh(self) -> None:
        if self._follows_name:
            self._handler = session.variables.get(self._name, self._handler)

    def _on_key(self, key: str) -> None:
        [seen] = patiently(Experiment(self._handler, [(key,)]))
        broken = BrokenRule.from_problem(self._name, seen.problem) if seen.problem else None
        self._news.value = news(broken=broken, printed=seen.printed)
