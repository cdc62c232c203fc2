"""The live game, without any widgets: one pet, one clock, and the rules as they now stand."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from lessons.language import Message, _
from lessons.virtual_pet import rules
from lessons.virtual_pet.clock import Clock
from lessons.virtual_pet.exercises import EXERCISES
from lessons.virtual_pet.life import is_key
from lessons.virtual_pet.story import (
    ACTIONS,
    WHAT_A_CARETAKER_RETURNS,
    WHAT_A_PET_IS,
    is_pet,
    why_nothing_happens,
)
from lessons.widgets.live import BrokenRule, LiveRules

PAUSED = _("The game is paused. Resume it, or take one tick at a time with Step.")
OVER = _("The game is over. Restart it for a new pet.")
NEEDED: dict[str, tuple[Callable[[Any], bool], Message]] = {
    "describe": (lambda value: isinstance(value, str), _("The game needs a string.")),
    "is_alive": (lambda value: isinstance(value, bool), _("The game needs `True` or `False`.")),
    "caretaker": (is_key, WHAT_A_CARETAKER_RETURNS),
}


class Game:
    # One lock for all games: the timer's thread and the kernel's take turns to update and draw.
    _lock = threading.RLock()
    _ticking: ClassVar["Game | None"] = None

    def __init__(self, draw: Callable[[], None], interval: float) -> None:
        self.rules = LiveRules(EXERCISES)
        self.pet, self.age, self.over = rules.new_pet(), 0, False
        self.description = self.printed = self.caretakers_key = ""
        self.news: Message | None = None
        self.broken: BrokenRule | None = None
        self.caretaker_plays = False
        self._draw, self._interval = draw, interval
        self._clock: Clock | None = None

    @property
    def running(self) -> bool:
        return self._clock is not None

    def restart(self, paused: bool = False) -> None:
        with self._change():
            self._stop_clock()
            self.pet, self.age, self.over = rules.new_pet(), 0, False
            self.news, self.broken, self.printed = PAUSED if paused else None, None, ""
            self._become(self._ask("new_pet"))
            if not paused and not self.over:
                self._start_clock()

    def resume(self) -> None:
        with self._change():
            if not self.running and not self.over:
                self.news = self.broken = None
                self._start_clock()

    def pause(self, why: Message = PAUSED) -> None:
        with self._change():
            if self.running:
                self._stop_clock()
                self.news = why

    def step(self) -> None:
        with self._change():
            if not self.over:
                self._stop_clock()
                self.news, self.broken = PAUSED, None
                self._tick()

    def press(self, key: str) -> None:
        with self._change():
            if not self.over:
                self.broken = None
                self._press(key)

    def set_interval(self, seconds: float) -> None:
        with self._lock:
            self._interval = seconds
            if self._clock:
                self._clock.interval = seconds

    def reload_rules(self) -> None:
        with self._change():
            before = self.rules.yours
            self.rules.reload()
            if self.rules.yours != before and self.broken:
                self.broken, self.news = None, _("Your code has changed. Resume to try it.")
            if self.rules.yours.get("new_pet") is not before.get("new_pet") and self.age == 0:
                self.pet = self._ask("new_pet")
            self._describe()

    @contextmanager
    def _change(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except BrokenRule as broken:
                self._stop_clock()
                self.broken = broken
                self.news = _("The game is paused. Mend your function, run its cell, and resume.")
            self._draw()

    def _start_clock(self) -> None:
        if Game._ticking:
            Game._ticking.pause(_("This pet is paused while another one plays."))
        Game._ticking, self._clock = self, Clock(self._on_tick, self._interval)
        self._clock.start()

    def _stop_clock(self) -> None:
        if self._clock:
            self._clock.stop()
            Game._ticking = self._clock = None

    def _on_tick(self, clock: Clock) -> None:
        with self._lock:
            if clock is self._clock:  # It may have been stopped while it waited for the lock.
                with self._change():
                    self._tick()

    def _tick(self) -> None:
        self.printed = self.caretakers_key = ""
        if self.caretaker_plays and (key := self._ask("caretaker", self.pet)):
            self.caretakers_key = key
            self.pet = self._ask("press", self.pet, key)
        pet = self._ask("tick", self.pet)
        self.age += 1
        self._become(pet)

    def _press(self, key: str) -> None:
        before, pet = self.pet, self._ask("press", self.pet, key)
        if pet != before:
            self.news = ACTIONS[key].done if key in ACTIONS else None
        else:
            self.news = why_nothing_happens(before, key) or _(
                "By the rules, `{key}` should work now, but your code changed nothing.", key=key
            )
        self.pet = pet  # Only a tick can end the game, so a key need not wait for `is_alive`.
        self._describe()

    def _become(self, pet: rules.Pet) -> None:
        self.pet = pet
        if not self._ask("is_alive", pet):
            self._stop_clock()
            self.over, self.news = True, OVER
        self._describe()

    def _describe(self) -> None:
        self.description = ""
        if "describe" in self.rules.yours:
            self.description = self._ask("describe", self.pet)

    def _ask(self, rule: str, *args: object) -> Any:
        seen = self.rules.call(rule, *args)
        self.printed = seen.printed or self.printed
        is_usable, needed = NEEDED.get(rule, (is_pet, WHAT_A_PET_IS))
        if not is_usable(seen.value):
            raise BrokenRule.from_result(self.rules.blamed(rule, seen), seen, needed)
        return seen.value
