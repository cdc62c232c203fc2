"""The two halves of the game on their own, each wired to a function that the learner wrote."""

from collections.abc import Sequence
from typing import Any

from lessons.checking.examining import Code
from lessons.checking.running.patience import call_safely
from lessons.checking.running.runner import Function
from lessons.jupyter.session import session
from lessons.jupyter.widgets.keypad import Keypad
from lessons.jupyter.widgets.live_rules import BrokenRule, stopped_by
from lessons.jupyter.widgets.panel import Panel, button, news, news_line, row
from lessons.language import _
from lessons.virtual_pet.clock import Clock


class _Wired(Panel):
    def __init__(self, handler: Function, children: Sequence[Any]) -> None:
        self._handler, self._name = handler, getattr(handler, "__name__", "")
        self._follows_name = session.variables.get(self._name) is handler
        self._news = news_line()
        self._red: BrokenRule | None = None
        super().__init__([*children, self._news], "virtual_pet/pet.css")

    def refresh(self) -> None:
        if self._follows_name:
            self._handler = session.variables.get(self._name, self._handler)
            self._red = stopped_by(Code([self._name]))

    def _call(self, *args: object) -> bool:
        """Whether all went well."""
        broken, printed = self._red, ""
        if not broken:
            seen = call_safely(self._handler, args)
            broken = BrokenRule.from_problem(self._name, seen.problem) if seen.problem else None
            printed = seen.printed
        self._news.value = news(broken=broken, printed=printed)
        return not broken


class KeyField(_Wired):
    def __init__(self, handler: Function) -> None:
        keypad = Keypad(_("Your keys"), self._call)
        super().__init__(handler, [keypad.widget])
        self.hidden.append(keypad.listener)


class Timer(_Wired):
    def __init__(self, handler: Function, seconds: float) -> None:
        self._seconds = seconds
        self._clock: Clock | None = None
        self._button = button(_("Start the timer"), lambda: self._run(not self._clock))
        super().__init__(handler, [row(self._button)])
        self.when_taken_away(lambda: self._run(False))

    def close(self) -> None:
        self._run(False)
        super().close()

    def _run(self, should_run: bool) -> None:
        if self._clock:
            self._clock.stop()
        self._clock = Clock(self._on_tick, self._seconds) if should_run else None
        self._button.description = str(_("Stop the timer") if should_run else _("Start the timer"))
        if self._clock:
            self._clock.start()

    def _on_tick(self, _clock: Clock) -> None:
        if not self._call():
            self._run(False)
