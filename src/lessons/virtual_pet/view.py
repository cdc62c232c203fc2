"""The pet on the page: the live game, and the chart of a whole life."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

import ipywidgets as widgets

from lessons import language
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.running.runner import Case
from lessons.jupyter.rendering import render
from lessons.jupyter.session import session
from lessons.jupyter.widgets.game_panel import GamePanel
from lessons.jupyter.widgets.live_rules import (
    BrokenRule,
    Chart,
    is_unwritten,
    render_news,
    show_chart,
    unusable_value,
)
from lessons.jupyter.widgets.panel import (
    Keypad,
    button,
    checkbox,
    click_listener,
    html,
    news_line,
    row,
)
from lessons.language import _
from lessons.virtual_pet.exercises import CARETAKER
from lessons.virtual_pet.feedback import how_it_ended
from lessons.virtual_pet.game import (
    ACTIONS,
    LABELS,
    MOODS,
    WHAT_A_CARETAKER_RETURNS,
    Game,
    is_key,
    life_of,
    mood,
)


class PetPanel(GamePanel):
    """The live pet. Each part is a widget of its own, so that only what changed is sent."""

    def __init__(self, lesson: Lesson, interval: float) -> None:
        self.game = game = Game(lesson, self._draw, interval)
        self._creature, self._stats = html(classes="pet-creature"), html(classes="pet-stats")
        self._news = news_line()
        self._pause = button(_("Pause"), self._pause_or_play)
        self._caretaker = checkbox(_("Let the caretaker play"), self._hand_over)
        speed = widgets.Dropdown(
            options=sorted({0.5, 0.75, 1.0, interval}),
            value=interval,
            description=str(_("Seconds per tick")),
        )
        speed.observe(lambda change: game.set_interval(change.new), "value")
        keypad = Keypad(_("Pet keys"), game.press)
        keys = [
            button(_("{action} ({key})", action=action.label, key=key), partial(game.press, key))
            for key, action in ACTIONS.items()
        ]
        controls = [self._pause, button(_("Step"), game.step), button(_("Restart"), game.restart)]
        parts = [
            row(self._creature, self._stats, classes="pet-scene"),
            keypad.widget,
            row(*keys, classes="pet-buttons"),
            self._news.add_class("pet-news"),
            row(*controls, speed, self._caretaker, classes="pet-buttons"),
        ]
        super().__init__(lesson, parts, "virtual_pet/layout.css")
        clicks = click_listener(self._creature, lambda _element: game.wake())
        self.listeners += [keypad.listener, clicks]
        self.on_removal(lambda: game.set_visible(False))

    def reload_rules(self) -> None:
        self.game.reload_rules()

    def on_sight(self, is_seen: bool) -> None:
        self.game.set_visible(is_seen)

    def load(self, exercise: Exercise, case: Case) -> None:
        self._caretaker.value = exercise is CARETAKER
        if exercise.name in ("new_pet", "caretaker"):  # Their cases begin with a new pet.
            self.game.begin()
            return
        keys = {action.rule.__name__: key for key, action in ACTIONS.items()}
        news = _("This is the pet from your check.")
        if key := case[1] if exercise.name == "press" else keys.get(exercise.name):
            news = _("This is the pet from your check. Now press `{key}`.", key=key)
        elif exercise.name == "tick":
            news = _("This is the pet from your check. Now click Step.")
        self.game.load(case[0], news)

    def close(self) -> None:
        self.game.pause()
        super().close()

    def _pause_or_play(self) -> None:
        if self.game.over:
            self.game.begin()
            self.game.wake()
        elif self.game.running:
            self.game.pause()
        else:
            self.game.resume()

    def _hand_over(self) -> None:
        self.game.caretaker_plays = self._caretaker.value

    def _draw(self) -> None:
        game = self.game
        self._stats.value = render("virtual_pet/stats.html", game=game, labels=LABELS)
        look = "gone" if game.over else mood(game.pet)
        self._creature.value = _creature(look, game.running, language.current())
        self._news.value = render_news(*game.news, broken=game.broken, printed=game.printed)
        # Never disabled: a button that is would lose the focus.
        playing = _("Play again") if game.over else _("Resume")
        self._pause.description = str(_("Pause") if game.running else playing)


@lru_cache
def _creature(look: str, running: bool, _language: str) -> str:
    """Return the HTML of the pet's picture. The language is given only for the cache."""
    return render("virtual_pet/pet_picture.html", mood=look, label=MOODS[look], running=running)


COLUMNS = 400  # Of the chart.
NOBODY = _("`{name}` is not written yet, so nobody looks after this pet.")


def show_life(lesson: Lesson, caretaker: object, ticks: int) -> None:
    """Play a life of at most `ticks` ticks with this caretaker, or none, and chart the stats.

    If the caretaker fails, or returns something that is no key, the card says so instead.
    """
    name = session.names_of(caretaker)[0]

    def draw(keys: list[Any]) -> Chart:
        if not is_key(keys[-1]):
            raise BrokenRule(unusable_value(name, keys[-1], WHAT_A_CARETAKER_RETURNS))
        life = list(life_of(keys))
        story = [NOBODY.about(name=name)] if is_unwritten(caretaker) else []
        lines = {s: _extremes([pet[s] for pet in life]) for s in LABELS if s != "potions"}
        chart = {"lines": lines, "labels": LABELS, "ticks": len(life) - 1}
        return [*story, how_it_ended(life)], chart

    player = (lambda _pet: None) if caretaker is None else caretaker
    show_chart("virtual_pet/life.html", CARETAKER, lesson, player, ticks, draw)


def _extremes(numbers: Sequence[int]) -> list[tuple[int, int]]:
    """Thin a series for a chart, and return the points that are kept as (index, value), in order.

    It is cut into at most COLUMNS spans, and the lowest and highest point of each are kept.
    """
    step = len(numbers) // COLUMNS + 1
    points = list(enumerate(numbers))
    spans = (points[start : start + step] for start in range(0, len(points), step))
    return sorted({pick(span, key=lambda point: point[1]) for span in spans for pick in (min, max)})
