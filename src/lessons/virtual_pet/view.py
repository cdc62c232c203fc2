"""The live pet on the page."""

from functools import lru_cache, partial

import ipywidgets as widgets

from lessons import language
from lessons.checking.exercise import Lesson
from lessons.jupyter.rendering import render
from lessons.jupyter.widgets.keypad import Keypad
from lessons.jupyter.widgets.panel import Panel, button, checkbox, news, news_line, row, styled
from lessons.language import _
from lessons.virtual_pet.game import Game
from lessons.virtual_pet.story import ACTIONS, LABELS, MOODS, mood


class PetPanel(Panel):
    """Each part is a widget of its own, and only the parts that changed are sent to the page."""

    def __init__(self, lesson: Lesson, interval: float) -> None:
        self.game = game = Game(lesson, self._draw, interval)
        self._creature = styled(widgets.HTML(), "pet-creature")
        self._stats = styled(widgets.HTML(), "pet-stats")
        self._news, self._owners = news_line(), widgets.HTML()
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
            styled(self._news, "pet-news"),
            row(*controls, speed, self._caretaker, classes="pet-buttons"),
            self._owners,
        ]
        super().__init__(parts, "virtual_pet/pet.css")
        self.hidden.append(keypad.listener)
        self.when_taken_away(game.pause)
        self._draw_owners()

    def refresh(self) -> None:
        self.game.reload_rules()
        self._draw_owners()

    def close(self) -> None:
        self.game.pause()
        super().close()

    def _pause_or_play(self) -> None:
        game = self.game
        (game.begin if game.over else game.pause if game.running else game.resume)()

    def _hand_over(self) -> None:
        self.game.caretaker_plays = self._caretaker.value

    def _draw(self) -> None:
        game = self.game
        self._stats.value = render("virtual_pet/stats.html", game=game, labels=LABELS)
        look = "gone" if game.over else mood(game.pet)
        self._creature.value = _creature(look, game.running, language.current())
        self._news.value = news(game.news, broken=game.broken, printed=game.printed)
        # Never disabled: a button that is would lose the focus.
        playing = _("Play again") if game.over else _("Resume")
        self._pause.description = str(_("Pause") if game.running else playing)

    def _draw_owners(self) -> None:
        self._owners.value = render("widgets/owners.html", rules=self.game.rules)


@lru_cache
def _creature(look: str, running: bool, _language: str) -> str:
    return render("virtual_pet/creature.html", mood=look, label=MOODS[look], running=running)
