"""The race on the page."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any
from uuid import uuid4

import ipywidgets as widgets
from ipyevents import Event

from lessons.checking.exercise import Lesson
from lessons.jupyter.rendering import render
from lessons.jupyter.widgets.keypad import Keypad
from lessons.jupyter.widgets.live_rules import BrokenRule
from lessons.jupyter.widgets.panel import Panel, button, column, news, news_line, row, styled
from lessons.language import Message, _
from lessons.race import rules
from lessons.race.drawing import pawns_of, point
from lessons.race.game import RED, YELLOW, Race, Turn
from lessons.sorry.rules import locate

CELLS = [locate(square) for square in range(80)]
YELLOWS_STEPS = {
    step: point(rules.square_of(step, YELLOW), step, YELLOW, 0) for step in range(1, rules.HOME)
}
PLAYERS = [_("Yellow"), _("Red")]
BUMPS = [_("Bump! A yellow pawn goes back to Start."), _("Bump! A red pawn goes back to Start.")]


class RacePanel(Panel):
    def __init__(self, lesson: Lesson, seed: int, rival: str) -> None:
        self.race = race = Race(lesson, seed, rival)
        self._id, self._drawings = f"race-{uuid4().hex[:8]}-", 0
        self._picture = styled(widgets.HTML(), "board-picture")
        self._card, self._news, self._owners = widgets.HTML(), news_line(), widgets.HTML()
        self._buttons = [button(_("Start"), partial(self.move, number)) for number in range(4)]
        keypad = Keypad(_("Race keys"), self._on_key)
        clicks = Event(source=self._picture, watched_events=["mousedown"])
        clicks.on_dom_event(self._on_mouse)
        rivals = widgets.Dropdown(
            options=["longest_move", "my_strategy"], value=rival, description=str(_("Red plays by"))
        )
        rivals.observe(lambda change: setattr(race, "rival", change.new), "value")
        hand = row(self._card, row(*self._buttons, classes="race-moves"), classes="race-hand")
        controls = row(button(_("New game"), self._restart), rivals)
        beside = column(hand, keypad.widget, self._news, controls, classes="board-beside")
        board = row(self._picture, beside, classes="board-both")
        super().__init__([board, self._owners], "race/race.css")
        self.hidden += [clicks, keypad.listener]
        self._draw()

    def refresh(self) -> None:
        if self.race.rules.reload():
            self.race.go_on()
            self._draw()

    def move(self, number: int) -> None:
        race, step = self.race, self.race.pawns[YELLOW][number]
        if step in race.ends:
            race.go_on(number)
            self._draw()
        elif race.ends:
            self._tell(_why_not(step).about(number=number + 1), self._ending())

    def _restart(self) -> None:
        self.race.restart()
        self._draw()

    def _on_key(self, key: str) -> None:
        if key in ("1", "2", "3", "4"):
            self.move(int(key) - 1)

    def _on_mouse(self, event: dict[str, Any]) -> None:
        if event["button"] == 0 and event["target"]["id"].startswith(self._id):
            self._on_key(event["target"]["id"][-1])

    def _draw(self) -> None:
        race = self.race
        try:
            pawns = pawns_of(race, cache(partial(race.ask, "square_of")))
        except BrokenRule as broken:
            race.broken, race.ends = race.broken or broken, {}
            pawns = pawns_of(race, rules.square_of)
        self._drawings += 1
        data = {"id": self._id, "drawing": self._drawings, "steps": YELLOWS_STEPS}
        self._picture.value = render("race/race.svg", cells=CELLS, racers=pawns, **data)
        self._card.value = render("race/card.html", card=race.card if race.ends else 0)
        for number, step in enumerate(race.pawns[YELLOW]):
            way = [step, race.ends[step]] if step in race.ends else [step]
            places = " → ".join(str(_place(each)) for each in way)
            self._buttons[number].description = f"{number + 1}: {places}"
            self._buttons[number].button_style = "warning" if step in race.ends else ""
        self._owners.value = render("widgets/owners.html", rules=race.rules)
        self._tell(*(line for turn in race.turns[-6:] for line in _story(turn)), self._ending())

    def _ending(self) -> Message:
        if self.race.broken:
            return _("Mend your function and run its cell, and the game goes on.")
        if self.race.winner is not None:
            return _("Red wins this time.") if self.race.winner == RED else _("You win!")
        return _("Your card: {card}. Choose a yellow pawn.", card=self.race.card)

    def _tell(self, *story: Message) -> None:
        self._news.value = news(*story, broken=self.race.broken)


def _why_not(step: int) -> Message:
    if step == rules.HOME:
        return _("Pawn {number} is already Home.")
    return _("Pawn {number} cannot move with this card.")


def _place(step: int) -> object:
    return {rules.START: _("Start"), rules.HOME: _("Home")}.get(step, step)


def _story(turn: Turn) -> Iterator[Message]:
    """Read from what changed, so that it is true of any rules."""
    who, rival = {"player": PLAYERS[turn.player], "card": turn.card}, 1 - turn.player
    if turn.before == turn.after:
        yield _("{player} draws {card}, and no pawn moves.", **who)
    for old, new in zip(turn.before[turn.player], turn.after[turn.player], strict=True):
        if old != new:
            yield _(
                "{player} draws {card}: {old} → {new}.", old=_place(old), new=_place(new), **who
            )
    if turn.before[rival] != turn.after[rival]:
        sent_back = turn.after[rival].count(rules.START) > turn.before[rival].count(rules.START)
        yield BUMPS[rival] if sent_back else _("The rival's pawns have changed places too.")
