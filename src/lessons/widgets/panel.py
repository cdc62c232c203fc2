"""A game on the page: its widgets, and when it is refreshed and closed."""

from collections.abc import Iterator, Sequence
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from lessons.language import Message
from lessons.rendering import render
from lessons.session import session
from lessons.widgets.live import BrokenRule


class _Root(widgets.VBox):  # type: ignore[misc]
    def __repr__(self) -> str:
        return "(Run this cell to play.)"  # The same on every run, so nbval can compare it.


class Panel:
    """Running a cell again closes the panels that it made before, so nothing piles up."""

    def __init__(self, children: Sequence[Any], stylesheet: str) -> None:
        page = widgets.HTML(render("widgets/page.html", stylesheet=stylesheet))
        self.root = box(_Root, "lessons lessons-game", styled(page, "lessons-hidden"), *children)
        self.hidden: list[Any] = []  # Widgets of ours that are not under the root.
        self._cell, self._run = session.running_cell

    def show(self) -> None:
        for other in open_panels():
            # Without cell ids, the best guess is that a game replaces one of its own kind.
            same_cell = other._cell == self._cell and (self._cell or type(other) is type(self))
            if same_cell and (other._run != self._run or self._run is None):
                other.close()
        session.shown.append(self)
        display(self.root)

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
    sentences = [*(broken.story if broken else ()), *filter(None, story)]
    return render("widgets/news.html", sentences=sentences, broken=broken, printed=printed)
