"""A key field and a timer, each of which calls a function that the learner hands to it."""

from collections.abc import Sequence
from typing import Any

from lessons.checking.exercise import Lesson
from lessons.jupyter.session import session
from lessons.jupyter.widgets.clock import Clock
from lessons.jupyter.widgets.live_rules import BrokenRule, call_handler, render_news
from lessons.jupyter.widgets.panel import Keypad, Panel, button, news_line, row
from lessons.language import _


class _HandlerPanel(Panel):
    """A panel that calls the latest version of a learner's function, and shows any trouble."""

    def __init__(self, handler: Any, lesson: Lesson, children: Sequence[Any]) -> None:
        self._handler, self._name, self._lesson = handler, session.names_of(handler)[0], lesson
        self._follows_name = session.variables.get(self._name) is handler
        self._news = news_line()
        super().__init__([*children, self._news], "virtual_pet/layout.css")

    def refresh(self) -> None:
        if self._follows_name:
            self._handler = session.variables.get(self._name, self._handler)

    def call(self, *args: object) -> bool:
        """Call the handler, show what it printed or how it failed, and return whether it worked."""
        try:
            printed = call_handler(self._handler, args, self._lesson).printed
        except BrokenRule as broken:
            self._news.value = render_news(broken=broken)
            return False
        self._news.value = render_news(printed=printed)
        return True


class KeyField(_HandlerPanel):
    """A field that calls a handler with each key that is pressed in it."""

    def __init__(self, handler: object, lesson: Lesson) -> None:
        keypad = Keypad(_("Your keys"), self.call)
        super().__init__(handler, lesson, [keypad.widget])
        self.listeners.append(keypad.listener)


class Timer(_HandlerPanel):
    """A button that starts and stops the calling of a handler at regular intervals.

    It also stops when the handler fails, or the panel leaves the page.
    """

    def __init__(self, handler: object, lesson: Lesson, seconds: float) -> None:
        self._seconds = seconds
        self._clock: Clock | None = None
        self._button = button(_("Start the timer"), lambda: self._set_running(not self._clock))
        super().__init__(handler, lesson, [row(self._button)])
        self.on_removal(lambda: self._set_running(False))

    def close(self) -> None:
        self._set_running(False)
        super().close()

    def _set_running(self, running: bool) -> None:
        if self._clock:
            self._clock.stop()
        self._clock = Clock(self._on_tick, self._seconds) if running else None
        self._button.description = str(_("Stop the timer") if running else _("Start the timer"))
        if self._clock:
            self._clock.start()

    def _on_tick(self, _clock: Clock) -> None:
        if not self.call():
            self._set_running(False)
