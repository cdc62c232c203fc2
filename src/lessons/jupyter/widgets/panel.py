"""A game on the page: its widgets, and when it is refreshed and closed."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import ipywidgets as widgets
from IPython.display import display as show_widget

from lessons.jupyter.rendering import render
from lessons.jupyter.session import session
from lessons.jupyter.widgets import display
from lessons.jupyter.widgets.live_rules import BrokenRule
from lessons.language import Message, _


class _Root(widgets.VBox):  # type: ignore[misc]
    def __repr__(self) -> str:
        return ""  # The same on every run, so nbval can compare it.


class Panel:
    """The session closes it when its cell is run again, so nothing piles up."""

    def __init__(self, children: Sequence[Any], stylesheet: str) -> None:
        page = widgets.HTML(render("widgets/page.html", stylesheet=stylesheet))
        classes = "lessons lessons-game lessons-live"
        self.root = box(_Root, classes, styled(page, "lessons-hidden"), *children)
        self.hidden: list[Any] = []  # Widgets of ours that are not under the root.
        self.cell = session.cell

    def show(self, is_a_game: bool = True) -> None:
        # Without cell ids, the best guess is that a game replaces one of its own kind.
        for other in open_panels() if self.cell is None else ():
            if type(other) is type(self):
                other.close()
        session.shown.append(self)
        if is_a_game:
            display.show(render("widgets/gone.html"), str(_("(Run this cell to play.)")))
        show_widget(self.root)

    def when_taken_away(self, stop: Callable[[], None]) -> None:
        """At any fall in its views, not only to 0: a reloaded page never reports those it lost."""

        def on_views(change: Any) -> None:
            if (change.new or 0) < (change.old or 0):
                stop()

        self.root._view_count = 0  # From now on the page counts them.
        self.root.observe(on_views, "_view_count")

    def refresh(self) -> None:
        """The learner's code may have changed."""

    def close(self) -> None:
        session.shown.remove(self)
        for widget in [*self.hidden, *_family(self.root)]:
            for part in (getattr(widget, "layout", None), getattr(widget, "style", None)):
                if part is not None:
                    part.close()
            widget.close()


def open_panels() -> list[Panel]:
    return [shown for shown in session.shown if isinstance(shown, Panel)]


def sign_of_life() -> Any:
    """An unseen widget. Only a running kernel keeps it on the page, so a card beside it is live."""
    if "sign of life" not in session.kept:
        session.kept["sign of life"] = box(_Root, "lessons-live lessons-sign", widgets.HTML())
    return session.kept["sign of life"]


def _family(widget: Any) -> Iterator[Any]:
    yield widget
    for child in getattr(widget, "children", ()):
        yield from _family(child)


def styled(widget: Any, classes: str) -> Any:
    for name in classes.split():
        widget.add_class(name)
    return widget


def box(kind: Any, classes: str, *children: Any) -> Any:
    return kind(children, _dom_classes=classes.split())


def row(*children: Any, classes: str = "") -> Any:
    return box(widgets.Box, f"lessons-row {classes}", *children)


def column(*children: Any, classes: str = "") -> Any:
    return box(widgets.VBox, classes, *children)


def button(label: Message, on_click: Any) -> Any:
    made = widgets.Button(description=str(label))
    made.on_click(lambda _button: on_click())
    return made


def checkbox(label: Message, on_change: Any, ticked: bool = False) -> Any:
    made = widgets.Checkbox(ticked, description=str(label), indent=False)
    made.observe(lambda _change: on_change(), "value")
    return made


def news_line() -> Any:
    """A line that screen readers read out whenever it changes."""
    return styled(widgets.HTML(), "lessons-news")


def news(*story: Message | None, broken: BrokenRule | None = None, printed: str = "") -> str:
    return render(
        "widgets/news.html", story=list(filter(None, story)), broken=broken, printed=printed
    )
