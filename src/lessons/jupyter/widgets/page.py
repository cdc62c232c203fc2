"""The one widget through which the kernel and the notebook's page hear from each other."""

from pathlib import Path
from typing import Any

from anywidget import AnyWidget
from traitlets import Int, List, Unicode

from lessons.jupyter.session import session


class Page(AnyWidget):
    """Takes the cells' text and the pet's sight from the page. page.js is its other half."""

    _esm = Path(__file__).with_suffix(".js").read_text("utf-8")
    token = Unicode().tag(sync=True)  # It tells this kernel's cards from an earlier kernel's.
    outdated: Any = List().tag(sync=True)  # The numbers of the cards that have a warning.
    rank = Int().tag(sync=True)  # It changes when another game is to be in the panel.

    def __init__(self) -> None:
        super().__init__(token=session.token)
        self.on_msg(self._hear)

    def _hear(self, _widget: object, news: dict[str, Any], _buffers: object) -> None:
        if "cells" not in news:
            for view in session.views:
                if getattr(view, "rank", None) == news["game"]:
                    view.on_sight(news["is_seen"])  # type: ignore[attr-defined]
            return
        session.page = dict(news["cells"])
        # A widget's message may come in a thread of its own, where no answer can be run safely.
        loop = getattr(session.shell.kernel, "io_loop", None)
        (loop.add_callback if loop else lambda call: call())(session.refresh)


def the_page() -> Page:
    """Return the session's widget, which is made when it is first needed."""
    session.widget = session.widget or Page()
    page: Page = session.widget
    return page
