"""A safe way to hear keys.

On a visible widget, ipyevents takes every key on the page for as long as the mouse rests there.
So it listens on a hidden one, and widgets/page.js relays to it the keys typed in our field.
"""

from collections.abc import Callable

import ipywidgets as widgets
from ipyevents import Event

from lessons.jupyter.rendering import render
from lessons.jupyter.widgets.panel import column, styled
from lessons.language import Message


class Keypad:
    def __init__(self, name: Message, on_key: Callable[[str], object]) -> None:
        field = styled(widgets.HTML(render("widgets/keys.html", name=name)), "lessons-keys")
        relay = styled(widgets.HTML(), "lessons-relay")
        self.widget = column(field, relay)
        self.listener = Event(source=relay, watched_events=["keydown"])
        self.listener.on_dom_event(lambda event: on_key(event["key"]))
