"""The live game, without any widgets: one pet, one clock, and the rules as they now stand."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from lessons.checking.exercise import Lesson
from lessons.jupyter.widgets.live_rules import BrokenRule, LiveRules, Need
from lessons.language import Message, _
from lessons.virtual_pet import rules
from lessons.virtual_pet.clock import Clock
from lessons.virtual_pet.life import is_key
from lessons.virtual_pet.story import (
    ACTIONS,
    WHAT_A_CARETAKER_RETURNS,
    WHAT_A_PET_IS,
    is_pet,
    why_nothing_happens,
)

PAUSED = _("The game is paused. Resume it, or take one tick at a time with Step.")
OVER = _("The game is over. Restart it for a new pet.")
MEND = _("The game is paused. Mend your function, run its cell, and resume.")
NEEDS: dict[str, Need] = {
    "describe": (lambda value: isinstance(value, str), _("The game needs a string.")),
    "is_alive": (lambda value: isinstance(value, bool), _("The game needs `True` or `False`.")),
    "caretaker": (is_key, WHAT_A_CARETAKER_RETURNS),
}


class Game:
    # One lock for all games: the timer's thread and the kernel's take turns to update and draw.
    _lock = threading.RLock()
    _ticking: ClassVar["Game | None"] = None

    def __init__(self, lesson: Lesson, draw: Callable[[], None], interval: float) -> None:
        self.rules = LiveRules(lesson, share_data=True)
        self.pet, self.age, self.over = rules.new_pet(), 0, False
        self.description = self.printed = self.caretakers_key = ""
        self.broken: BrokenRule | None = None
        self.caretaker_plays = False
        self._news: Message | None = None
        self._is_born = False  # Until then, the pet on the page is only a stand-in.
        self._is_held = False  # It was paused on purpose, so a restart leaves it so.
        self._draw, self._interval = draw, interval
        self._clock: Clock | None = None

    @property
    def running(self) -> bool:
        return self._clock is not None

    @property
    def news(self) -> Message | None:
        return OVER if self.over else MEND if self.broken else self._news

    def begin(self, paused: bool = False) -> None:
        self._is_held = paused
        self.restart()

    def restart(self) -> None:
        with self._change():
            self._stop_clock()
            self.pet, self.age, self.over, self._is_born = rules.new_pet(), 0, False, False
            self._news, self.broken, self.printed = PAUSED if self._is_held else None, None, ""
            self._be_born()
            if not self._is_held:
                self._start_clock()

    def resume(self) -> None:
        with self._change():
            if not self.running and not self.over:
                self._news, self.broken, self._is_held = None, None, False
                self._be_born()
                self._start_clock()

    def pause(self, why: Message = PAUSED) -> None:
        with self._change():
            if self.running:
                self._stop_clock()
                self._news, self._is_held = why, True

    def step(self) -> None:
        with self._change():
            if not self.over:
                self._stop_clock()
                self._news, self.broken, self._is_held = PAUSED, None, True
                self._be_born()
                self._tick()

    def press(self, key: str) -> None:
        with self._change():
            if not self.over:
                self._be_born()
                self._press(key)

    def set_interval(self, seconds: float) -> None:
        with self._lock:
            self._interval = seconds
            if self._clock:
                self._clock.interval = seconds

    def reload_rules(self) -> None:
        with self._lock:
            made_it = self.rules.yours.get("new_pet")
            if not self.rules.reload():
                return
            with self._change():
                if self.broken:
                    self.broken, self._news = None, _("Your code has changed. Resume to try it.")
                self._is_born &= self.age > 0 or made_it is self.rules.yours.get("new_pet")
                self._be_born()
                self._describe()

    @contextmanager
    def _change(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
                self._draw()
            except Exception as error:  # Even a fault of ours must not end the clock silently.
                self._stop_clock()
                fault = _("The game itself went wrong: `{error}`", error=repr(error))
                self.broken = error if isinstance(error, BrokenRule) else BrokenRule([fault])
                self._draw()

    def _be_born(self) -> None:
        if not self._is_born:
            pet = self._ask("new_pet")
            if pet["health"] <= 0:
                raise BrokenRule([_("Your `new_pet` gives a pet with no health.")])
            self._become(pet)
            self._is_born = True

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
        if pet == rules.press(dict(before), key):
            self._news = why_nothing_happens(before, key) or ACTIONS[key].done
        elif pet == before:
            self._news = _(
                "By the rules, `{key}` should work now, but your code changed nothing.", key=key
            )
        else:
            self._news = _(
                "Your code changed the pet, but not as the rules say for `{key}`.", key=key
            )
        self.pet = pet  # Only a tick can end the game, so a key need not wait for `is_alive`.
        self._describe()

    def _become(self, pet: rules.Pet) -> None:
        self.pet = pet
        if not self._ask("is_alive", pet):
            if pet["health"] > 0:
                dead = _(
                    "Your `is_alive` returned `False`, but health is {health}.",
                    health=pet["health"],
                )
                raise BrokenRule([dead])
            self._stop_clock()
            self.over = True
        self._describe()

    def _describe(self) -> None:
        self.description = ""
        if "describe" in self.rules.yours:
            self.description = self._ask("describe", self.pet)

    def _ask(self, rule: str, *args: object) -> Any:
        seen = self.rules.call(rule, *args, needs=NEEDS.get(rule, (is_pet, WHAT_A_PET_IS)))
        self.printed = seen.printed or self.printed
        return seen.value
