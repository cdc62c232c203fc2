"""The pet's game without any widgets: its words, a whole life played at once, and the live game."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from time import monotonic
from typing import Any, ClassVar

from lessons.checking.exercise import Lesson
from lessons.checking.running.limits import Function
from lessons.checking.running.values import plain_copy
from lessons.jupyter.widgets.clock import Clock
from lessons.jupyter.widgets.live_rules import BrokenRule, LiveRules, Need
from lessons.language import Message, _, diagnosis
from lessons.virtual_pet import rules
from lessons.virtual_pet.rules import Pet, is_alive, new_pet, press, tick

LABELS = {
    "health": _("Health"),
    "hunger": _("Hunger"),
    "sleep": _("Sleep"),
    "food": _("Food"),
    "potions": _("Potions"),
    "money": _("Money"),
}
MOODS = {
    "content": _("Your pet is content."),
    "hungry": _("Your pet is hungry."),
    "sleepy": _("Your pet is sleepy."),
    "ill": _("Your pet is ill."),
    "gone": _("Your pet is gone."),
}
WHAT_A_PET_IS = _(
    "A pet is a dictionary of six whole numbers, with these keys and no others: `{keys}`.",
    keys=list(LABELS),
)
WHAT_A_CARETAKER_RETURNS = diagnosis(
    "not-a-key", 'A caretaker returns one key, such as `"f"`, or `None`.'
)


@dataclass(frozen=True)
class Action:
    """What a key does: its rule, the label of its button, and what is said afterwards."""

    rule: Function
    label: Message
    done: Message


ACTIONS = {
    "f": Action(rules.feed, _("Feed"), _("Yum!")),
    "s": Action(rules.rest, _("Rest"), _("What a good nap.")),
    "p": Action(rules.give_potion, _("Give potion"), _("Glug, glug.")),
    "b": Action(rules.buy_potion, _("Buy potion"), _("You bought a potion.")),
    "t": Action(rules.buy_food, _("Buy food"), _("You bought some food.")),
}


def is_pet(value: object) -> bool:
    return (
        isinstance(value, dict)
        and value.keys() == LABELS.keys()
        and all(type(number) is int for number in value.values())
    )


def why_not_a_pet(value: object) -> Message:
    """Say what keeps a value from being a pet."""
    if not isinstance(value, dict):
        return diagnosis(
            "not-a-pet", "The game needs the whole pet back: the dictionary with all six stats."
        )
    for stat in LABELS:
        if stat not in value:
            return diagnosis("stat-missing", "The key `{key}` is missing.", key=stat)
        if type(value[stat]) is not int:
            return diagnosis(
                "stat-not-whole", "The value of `{key}` must be a whole number.", key=stat
            )
    return WHAT_A_PET_IS


def why_nothing_happens(pet: Pet, key: str) -> Message | None:
    """Say why, by the rules, a key leaves this pet unchanged, or return None if it changes it."""
    if key not in ACTIONS:
        return _("`{key}` does nothing. The keys are f, s, p, b and t.", key=key)
    if key == "f" and pet["hunger"] <= 8:
        return _("Your pet is not hungry enough to eat: hunger must be over 8.")
    if key == "f" and pet["food"] <= 0:
        return _("There is no food left. The t key buys some.")
    if key == "s" and pet["sleep"] == 0:
        return _("Your pet is wide awake already.")
    if key == "p" and pet["potions"] <= 0:
        return _("There is no potion to give. The b key buys one.")
    if key in "bt" and pet["money"] <= 8:
        return _("That costs 9, and there is not enough money.")
    return None


def mood(pet: Pet) -> str:
    """Return the key of MOODS that the picture of this pet should show.

    It is "ill" below 80 health. Otherwise it is "hungry" or "sleepy" once the higher of those two
    stats reaches 45, and "content" until then.
    """
    if pet["health"] < 80:
        return "ill"
    if max(pet["hunger"], pet["sleep"]) < 45:
        return "content"
    return "hungry" if pet["hunger"] >= pet["sleep"] else "sleepy"


LONG_LIFE = 10_000


def is_key(value: object) -> bool:
    """Whether a caretaker may return this value: some text, or None."""
    return value is None or isinstance(value, str)


def keys_chosen(caretaker: Function, ticks: int) -> list[Any]:
    """Let a caretaker look after a new pet, and return the key that it presses at each tick.

    The list ends early if the pet dies, or with the first choice that is not a key.
    """
    keys: list[Any] = []
    pet = new_pet()
    while len(keys) < ticks and is_alive(pet):
        key = caretaker(dict(pet))
        keys.append(key if key is None else plain_copy(key))
        if not is_key(key):
            break
        pet = tick(press(pet, key or ""))
    return keys


@lru_cache(maxsize=8)  # Many students choose the very same keys.
def survives(keys: tuple[str | None, ...]) -> bool:
    """Whether a new pet stays alive if one of these keys is pressed before each tick."""
    pet = new_pet()
    return all(is_alive(tick(press(pet, key or ""))) for key in keys)


def life_of(keys: Sequence[Any]) -> Iterator[Pet]:
    """Yield a new pet, and then that pet after each of these keys and its tick.

    It stops after the pet dies, or at the first item that is not a key.
    """
    pet = new_pet()
    yield pet
    for key in keys:
        if not is_key(key) or not is_alive(pet):
            return
        pet = tick(press(dict(pet), key or ""))
        yield pet


PAUSED = _("The game is paused. Resume it, or take one tick at a time with Step.")
WAITING = _("Your pet is waiting. Time starts when you press a key, or click it.")
OVER = _("The game is over. Restart it for a new pet.")
FIX = _("The game is paused. Fix your function, run its cell, and resume.")
SILENCE = 6.0  # Seconds without a word from the page, after which it counts as gone.
NEEDS: dict[str, Need] = {
    "describe": Need(lambda value: isinstance(value, str), _("The game needs a string.")),
    "is_alive": Need(lambda value: isinstance(value, bool), _("The game needs `True` or `False`.")),
    "caretaker": Need(is_key, WHAT_A_CARETAKER_RETURNS),
}


class Game:
    """The live game: one pet, one clock, and the rules as they now stand."""

    # One lock for all games: the timer's thread and the kernel's take turns to update and draw.
    _lock = threading.RLock()
    _ticking: ClassVar["Game | None"] = None

    def __init__(self, lesson: Lesson, draw: Callable[[], None], interval: float) -> None:
        self.rules = LiveRules(lesson)
        self.pet, self.age, self.over = new_pet(), 0, False
        self.description = self.printed = self.caretakers_key = ""
        self.broken: BrokenRule | None = None
        self.caretaker_plays = False
        self._news: Message | None = None
        self._has_real_pet = False  # Until then, the pet on the page is only a stand-in.
        self._stays_paused = False  # It was paused on purpose, so a restart leaves it so.
        self._draw, self._interval = draw, interval
        self._clock: Clock | None = None
        self._last_seen: tuple[float, Pet, int] | None = None  # When, and the pet and its age then.
        self._has_unseen_ticks = False  # The clock has ticked since the page's last word.

    @property
    def running(self) -> bool:
        return self._clock is not None

    @property
    def news(self) -> list[Message | None]:
        """The sentences to show under the pet."""
        return [OVER] if self.over else [FIX if self.broken else None, self._news]

    def begin(self, paused: bool = False) -> None:
        """Set out a new pet, which waits for a key or a click. If paused, it waits for Resume."""
        with self._updating():
            self._stop_clock()
            self.pet, self.age, self.over, self._has_real_pet = new_pet(), 0, False, False
            self._news, self._stays_paused = PAUSED if paused else WAITING, paused
            self.broken, self.printed = None, ""
            self._create_pet_if_needed()

    def load(self, pet: Pet, news: Message) -> None:
        """Pause the game, and put this pet in it."""
        with self._updating():
            self._stop_clock()
            self.age, self.over, self._has_real_pet, self._stays_paused = 0, False, True, True
            self.pet, self.broken, self.printed, self._news = dict(pet), None, "", news
            self._set_pet(self.pet)

    def wake(self) -> None:
        """Start the clock, unless the game is over, or paused on purpose or by a broken rule."""
        if not self._stays_paused and not self.broken:
            self.resume()

    def set_visible(self, is_visible: bool) -> None:
        """Note whether the page says that the learner can see the pet, and pause the game if not.

        It also saves the pet and its age. If the page then falls silent for SILENCE seconds,
        the game goes back to that pet.
        """
        with self._lock:
            if self.over and self._has_unseen_ticks:  # No clock was left to notice a silence.
                self._go_back_if_silent()
            self._last_seen, self._has_unseen_ticks = (monotonic(), dict(self.pet), self.age), False
            if not is_visible:
                self.pause(WAITING, on_purpose=False)

    def restart(self) -> None:
        """Start again with a new pet. A game that was paused on purpose stays paused."""
        self.begin(self._stays_paused)
        self.wake()

    def resume(self) -> None:
        with self._updating():
            if not self.running and not self.over:
                self._news, self.broken, self._stays_paused = None, None, False
                self._create_pet_if_needed()
                self._start_clock()

    def pause(self, why: Message = PAUSED, on_purpose: bool = True) -> None:
        with self._updating():
            if self.running:
                self._stop_clock()
                self._news, self._stays_paused = why, on_purpose

    def step(self) -> None:
        """Pause the game, and take one tick. It does nothing once the game is over."""
        with self._updating():
            if not self.over:
                self._stop_clock()
                self._news, self.broken, self._stays_paused = PAUSED, None, True
                self._create_pet_if_needed()
                self._tick()

    def press(self, key: str) -> None:
        with self._updating():
            if not self.running:
                self.wake()
            if not self.over:
                self._create_pet_if_needed()
                self._press(key)

    def set_interval(self, seconds: float) -> None:
        with self._lock:
            self._interval = seconds
            if self._clock:
                self._clock.interval = seconds

    def reload_rules(self) -> None:
        """Take up the learner's latest rules. If any has changed, clear any error and redraw.

        If `new_pet` has changed and the pet has not ticked yet, the pet is made anew.
        """
        with self._lock:
            if not (changed := self.rules.reload()):
                return
            with self._updating():
                if self.broken:
                    self.broken, self._news = None, _("Your code has changed. Resume to try it.")
                if self.age == 0 and "new_pet" in changed:
                    self._has_real_pet = False
                self._create_pet_if_needed()
                self._describe()

    @contextmanager
    def _updating(self) -> Iterator[None]:
        """Hold the lock around a change, and then redraw.

        An exception is not passed on. It stops the clock, and is kept in `broken` to be shown.
        """
        with self._lock:
            try:
                yield
                self._draw()
            except Exception as error:  # Even a fault of ours must not end the clock silently.
                self._stop_clock()
                fault = _("The game itself went wrong: `{error}`", error=repr(error))
                self.broken = error if isinstance(error, BrokenRule) else BrokenRule([fault])
                self._news = None
                self._draw()

    def _create_pet_if_needed(self) -> None:
        if not self._has_real_pet:
            pet = self._ask("new_pet")
            if pet["health"] <= 0:
                raise BrokenRule([_("Your `new_pet` gives a pet with no health.")])
            self._set_pet(pet)
            self._has_real_pet = True

    def _start_clock(self) -> None:
        if Game._ticking:
            Game._ticking.pause(_("This pet is paused while another one plays."), on_purpose=False)
        Game._ticking, self._clock = self, Clock(self._on_tick, self._interval)
        self._clock.start()
        if self._last_seen:
            self.set_visible(True)

    def _stop_clock(self) -> None:
        self._has_unseen_ticks = False
        if self._clock:
            self._clock.stop()
            Game._ticking = self._clock = None

    def _on_tick(self, clock: Clock) -> None:
        with self._lock:
            # It may have been stopped while it waited for the lock.
            if clock is self._clock and not self._go_back_if_silent():
                with self._updating():
                    self._tick()
                self._has_unseen_ticks = True

    def _go_back_if_silent(self) -> bool:
        """If the page has fallen silent, pause at the pet that it last saw, and return True."""
        if not self._last_seen or monotonic() - self._last_seen[0] <= SILENCE:
            return False
        with self._updating():
            self._stop_clock()
            _when, self.pet, self.age = self._last_seen
            self.over, self._news = False, WAITING
            self._describe()
        return True

    def _tick(self) -> None:
        self.printed = self.caretakers_key = ""
        if self.caretaker_plays and (key := self._ask("caretaker", self.pet)):
            self.caretakers_key = key
            self.pet = self._ask("press", self.pet, key)
        pet = self._ask("tick", self.pet)
        self.age += 1
        self._set_pet(pet)

    def _press(self, key: str) -> None:
        before, pet = self.pet, self._ask("press", self.pet, key)
        if pet == press(dict(before), key):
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

    def _set_pet(self, pet: Pet) -> None:
        """Take this as the pet, end the game if it is dead, and update its description.

        Raises BrokenRule if the learner's `is_alive` or `describe` fails, or if `is_alive` calls a
        pet with some health dead.
        """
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
        """Call a rule and return its result. Anything that it prints is kept in `printed`.

        Raises BrokenRule if the rule fails, or returns something that the game cannot use.
        """
        seen = self.rules.call(rule, *args, need=NEEDS.get(rule, Need(is_pet, WHAT_A_PET_IS)))
        self.printed = seen.printed or self.printed
        return seen.value
