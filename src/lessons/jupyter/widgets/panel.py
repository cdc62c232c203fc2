"""A group of widgets under a cell, and the widgets that games are built from."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import ipywidgets as widgets
from ipyevents import Event
from IPython.display import display as show_widget

from lessons.jupyter.rendering import render
from lessons.jupyter.session import session
from lessons.jupyter.widgets import display
from lessons.jupyter.widgets.page import the_page
from lessons.language import Message, _


class _RootBox(widgets.VBox):  # type: ignore[misc]
    """A box whose text form is the same on every run, so that nbval can compare it."""

    def __repr__(self) -> str:
        return ""

    def show(self) -> None:
        show_widget(self)


class Panel:
    """Some widgets under a cell. The session closes them when that cell is run again."""

    def __init__(self, children: Sequence[Any], *stylesheets: str) -> None:
        stylesheets = ("widgets/cards.css", "widgets/games.css", *stylesheets)
        styles = html(render("widgets/page.html", stylesheets=stylesheets))
        unseen = column(styles, the_page(), classes="lessons-hidden")
        self.box = column(*children, unseen, classes="lessons lessons-game")
        self.root = _box(_RootBox, "lessons-live", self.box)
        self.listeners: list[Any] = []  # They are not under the root, but must be closed with it.
        self.cell, self.number = session.cell, next(session.numbers)

    def show(self, is_a_game: bool = True) -> None:
        """Show the panel. A game also gets a notice that appears once its kernel is gone.

        If cells have no ids, it first closes every open panel of the same class.
        """
        if self.cell is None:  # Without cell ids, assume that it replaces one of its own kind.
            for other in open_panels():
                if type(other) is type(self):
                    other.close()
        session.views.append(self)
        if is_a_game:
            gone = render("widgets/gone.html", token=session.token)
            display.show(gone, str(_("(Run this cell to play.)")))
        self.root.show()

    def on_removal(self, callback: Callable[[], None]) -> None:
        """Call a function whenever the page removes a view of this panel.

        It does not wait for the last view, because a reloaded page never reports those it lost.
        """

        def on_views(change: Any) -> None:
            if (change.new or 0) < (change.old or 0):
                callback()

        self.root._view_count = 0  # From now on the page counts them.
        self.root.observe(on_views, "_view_count")

    def refresh(self) -> None:
        """Do nothing. The session calls this after each change, so subclasses can use new code."""

    def close(self) -> None:
        session.views.remove(self)
        for widget in [*self.listeners, *_with_descendants(self.root)]:
            for part in (getattr(widget, "layout", None), getattr(widget, "style", None)):
                if part is not None:
                    part.close()
            widget.close()


class Keypad:
    """A text field that calls a function with each key that is pressed in its game.

    On a visible widget, ipyevents takes every key on the page while the mouse rests there. So it
    listens on a hidden one, to which page.js passes one key at a time.
    """

    def __init__(self, name: Message, on_key: Callable[[str], object]) -> None:
        relay = html(classes="lessons-hidden lessons-key-relay")
        self.widget = column(html(render("widgets/keys.html", name=name), "lessons-keys"), relay)
        self.listener = Event(source=relay, watched_events=["keydown"])
        self.listener.on_dom_event(lambda event: on_key(event["key"]))


def click_listener(picture: Any, on_click: Callable[[str], None]) -> Any:
    """Return a listener that calls a function with the id of whatever is clicked in a picture."""

    def on_event(event: dict[str, Any]) -> None:
        if event["button"] == 0:
            on_click(event["target"]["id"])

    # Not "click": a redraw between the press and the release would lose it.
    listener = Event(source=picture, watched_events=["mousedown"])
    listener.on_dom_event(on_event)
    return listener


def open_panels() -> list[Panel]:
    return [view for view in session.views if isinstance(view, Panel)]


@cache
def heartbeat() -> Any:
    """Return a box that takes no room on the page, and holds only the page's widget."""
    return _box(_RootBox, "lessons-live lessons-sign", the_page())


def html(markup: str = "", classes: str = "") -> Any:
    return widgets.HTML(markup, _dom_classes=classes.split())


def row(*children: Any, classes: str = "") -> Any:
    return _box(widgets.Box, f"lessons-row {classes}", *children)


def column(*children: Any, classes: str = "") -> Any:
    return _box(widgets.VBox, classes, *children)


def button(label: Message, on_click: Callable[[], object]) -> Any:
    widget = widgets.Button(description=str(label))
    widget.on_click(lambda _button: on_click())
    return widget


def checkbox(label: Message, on_change: Callable[[], object], ticked: bool = False) -> Any:
    widget = widgets.Checkbox(ticked, description=str(label), indent=False)
    widget.observe(lambda _change: on_change(), "value")
    return widget


def news_line() -> Any:
    """Return an HTML widget that screen readers read out whenever it changes."""
    return html(classes="lessons-news")


def _box(kind: Any, classes: str, *children: Any) -> Any:
    return kind(children, _dom_classes=classes.split())


def _with_descendants(widget: Any) -> Iterator[Any]:
    yield widget
    for child in getattr(widget, "children", ()):
        yield from _with_descendants(child) if child is not the_page() else ()
