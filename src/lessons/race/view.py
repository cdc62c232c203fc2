"""The race on the page: the live game with its moving pawns, and the chart of a tournament."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import accumulate, product
from time import monotonic
from typing import Any
from uuid import uuid4

import ipywidgets as widgets

from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.running.limits import Function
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
)
from lessons.jupyter.widgets.panel import (
    Keypad,
    button,
    click_listener,
    column,
    html,
    news_line,
    row,
)
from lessons.language import Message, _
from lessons.race import rules
from lessons.race.exercises import MY_STRATEGY
from lessons.race.feedback import how_it_went
from lessons.race.game import GAMES, RED, STRATEGIES, TO_WIN, YELLOW, Race, Turn, position_for
from lessons.race.rules import HOME, START
from lessons.sorry.rules import locate

CELLS = [locate(square) for square in range(80)]
PLAYERS = [_("Yellow"), _("Red")]
BUMPS = [_("Bump! A yellow pawn goes back to Start."), _("Bump! A red pawn goes back to Start.")]


SQUARE_TIME, PAUSE = 0.11, 0.45  # In seconds.
DOUBLE_TAP = 0.5  # A move that comes sooner after the last would play a card unseen.
CORNERS = [(-12, -12), (12, -12), (-12, 12), (12, 12)]  # Of Start and of Home.

Point = tuple[int, int]
SquareOf = Callable[[int, int], int | None]


@dataclass(frozen=True)
class Pawn:
    """A pawn as it is drawn: the path that it walks, and where this card would take it."""

    player: int
    number: int
    path: list[tuple[float, Point]]  # Seconds since the redraw, each with where it is by then.
    target: Point | None


def position_of(square: int | None, step: int, player: int, number: int) -> Point:
    """Return where a pawn is drawn, as (x, y) in the picture, in which a cell is 30 wide.

    With no square, the pawn is in Start or at Home, as `step` says, in the corner for its number.
    """
    if square is not None:
        row, col = locate(square)
        return 30 * col + 15, 30 * row + 15
    x, y = (405, 267) if step > HOME // 2 else (345, 417)
    x, y = (x, y) if player == YELLOW else (480 - x, 480 - y)
    return x + CORNERS[number][0], y + CORNERS[number][1]


def pawns_of(race: Race, square_of: SquareOf) -> list[Pawn]:
    """Return all eight pawns, each with the path that animates the latest turns."""

    def at(step: int, player: int, number: int) -> Point:
        return position_of(square_of(step, player), step, player, number)

    first = race.turns[0].before if race.turns else race.pawns
    paths = {(p, n): [(0.0, at(first[p][n], p, n))] for p, n in product((0, 1), range(4))}
    now = 0.0
    for player, number, steps in _walks(race):
        path = paths[player, number]
        path.append((now, path[-1][1]))
        for step in steps:
            now += SQUARE_TIME if steps != [START] else PAUSE
            path.append((now, at(step, player, number)))
        now += PAUSE
    targets = {
        (YELLOW, number): at(race.ends[step], YELLOW, number)
        for number, step in enumerate(race.pawns[YELLOW])
        if step in race.ends
    }
    return [Pawn(*pawn, path, targets.get(pawn)) for pawn, path in paths.items()]


def _walks(race: Race) -> Iterator[tuple[int, int, list[int]]]:
    """Yield the player, the number and the steps of each pawn that moved, in the order to show."""
    for turn in race.turns:
        for player, number in product((turn.player, 1 - turn.player), range(4)):
            old, new = turn.before[player][number], turn.after[player][number]
            if old != new:
                yield player, number, list(range(old + 1, new + 1)) or [new]


YELLOWS_STEPS = {
    step: position_of(rules.square_of(step, YELLOW), step, YELLOW, 0)
    for step in range(1, rules.HOME)
}


class RacePanel(GamePanel):
    """The board, the card and the controls of one race."""

    def __init__(self, lesson: Lesson, seed: int, rival: str | Function) -> None:
        self.race = race = Race(lesson, seed, rival)
        self._id, self._drawings = f"race-{uuid4().hex[:8]}-", 0
        self._last_move = -DOUBLE_TAP  # On the monotonic clock.
        self._picture, self._card, self._news = html(classes="board-picture"), html(), news_line()
        self._buttons = [button(_("Start"), partial(self.move, number)) for number in range(4)]
        keypad = Keypad(_("Race keys"), self._on_key)
        clicks = click_listener(self._picture, self._on_click)
        name = rival if type(rival) is str else session.names_of(rival)[0]
        rivals = {each: each for each in STRATEGIES} | {name: rival}
        self._rivals = widgets.Dropdown(
            options=list(rivals), value=name, description=str(_("Red plays by"))
        )
        self._rivals.observe(lambda change: setattr(race, "rival", rivals[change.new]), "value")
        hand = row(self._card, row(*self._buttons, classes="race-moves"), classes="race-hand")
        new_game = button(_("New game"), partial(self._after, race.restart))
        finish = button(_("Play the rest for me"), partial(self._after, race.play_to_the_end))
        side = column(hand, keypad.widget, row(new_game, finish, self._rivals), classes="race-side")
        parts = [row(self._picture, side, classes="board-both"), self._news]
        super().__init__(lesson, parts, "race/race.css")
        self.listeners += [clicks, keypad.listener]
        self._draw()

    def reload_rules(self) -> None:
        # The learner's own strategy is no rule of the lesson's, and may have been fixed too.
        if self.race.rules.reload() or (self.race.broken and callable(self.race.rival)):
            self._after(self.race.advance)

    def can_load(self, exercise: Exercise, case: Case) -> bool:
        return position_for(exercise.name, case) is not None

    def load(self, exercise: Exercise, case: Case) -> None:
        if exercise.name == "longest_move":
            self._rivals.value = exercise.name
        if position := position_for(exercise.name, case):
            self._after(partial(self.race.load, position))

    def move(self, number: int) -> None:
        """Move this yellow pawn, counted from 0, or say why it cannot move.

        It does nothing within DOUBLE_TAP seconds of the last move, or when Yellow has no choice.
        """
        race, step = self.race, self.race.pawns[YELLOW][number]
        if monotonic() - self._last_move < DOUBLE_TAP:
            return
        if step in race.ends:
            self._after(partial(race.advance, number))
            self._last_move = monotonic()
        elif race.ends:
            self._show_news(_why_it_cannot_move(step).about(number=number + 1), self._ending())

    def _after(self, change: Callable[[], None]) -> None:
        """Make a change to the race, and then redraw it."""
        change()
        self._draw()

    def _on_key(self, key: str) -> None:
        if key in ("1", "2", "3", "4"):
            self.move(int(key) - 1)

    def _on_click(self, element: str) -> None:
        if element.startswith(self._id):  # A pawn's id ends with its number.
            self._on_key(element[-1])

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
            path = [step, race.ends[step]] if step in race.ends else [step]
            places = " → ".join(str(_step_name(each)) for each in path)
            self._buttons[number].description = f"{number + 1}: {places}"
            self._buttons[number].button_style = "warning" if step in race.ends else ""
        story = [line for turn in race.turns[-6:] for line in _story(turn)]
        self._show_news(*story, self._ending())

    def _ending(self) -> Message:
        """Return the last line of the news: who has won, or what to do next."""
        if self.race.broken:
            return _("Fix your function and run its cell, and the game goes on.")
        if self.race.winner is not None and self.race.culprits:
            return _("The race is over, but not by the rules, so nobody wins.")
        if self.race.winner is not None:
            return _("Red wins this time.") if self.race.winner == RED else _("You win!")
        return _("Your card: {card}. Choose a yellow pawn.", card=self.race.card)

    def _show_news(self, *story: Message) -> None:
        wrong = _("Your `{name}` is not right yet, and that has changed this game.")
        blame = [wrong.about(name=name) for name in self.race.culprits]
        self._news.value = render_news(*blame, *story, broken=self.race.broken)


def _why_it_cannot_move(step: int) -> Message:
    if step == rules.HOME:
        return _("Pawn {number} is already Home.")
    return _("Pawn {number} cannot move with this card.")


def _step_name(step: int) -> object:
    return {rules.START: _("Start"), rules.HOME: _("Home")}.get(step, step)


def _story(turn: Turn) -> Iterator[Message]:
    """Yield sentences that tell one turn: the card, each move or slide, and any bump.

    They come from comparing the pawns before and after, so they are true even of wrong rules.
    """
    who, rival = {"player": PLAYERS[turn.player], "card": turn.card}, 1 - turn.player
    if turn.before == turn.after:
        yield _("{player} draws {card}, and no pawn moves.", **who)
    for old, new in zip(turn.before[turn.player], turn.after[turn.player], strict=True):
        steps = {"old": _step_name(old), "new": _step_name(new), "slide": old + turn.card}
        if old + turn.card < new == rules.landing(old, turn.card):
            yield _("{player} draws {card}: {old} → {slide}, and slides to {new}.", **who, **steps)
        elif old != new:
            yield _("{player} draws {card}: {old} → {new}.", **who, **steps)
    if turn.before[rival] != turn.after[rival]:
        sent_back = turn.after[rival].count(rules.START) > turn.before[rival].count(rules.START)
        yield BUMPS[rival] if sent_back else _("The rival's pawns have changed places too.")


def show_tournament(lesson: Lesson, strategy: object) -> None:
    """Play a strategy in GAMES games against a random player, and show a chart of its wins.

    If the strategy is unwritten, fails or makes an illegal move, the card says so instead.
    """
    name = session.names_of(strategy)[0]

    def draw(results: list[Any]) -> Chart:
        if is_unwritten(strategy):
            return [_("`{name}` is not written yet.", name=name)], None
        if type(results[-1]) is not bool:
            raise BrokenRule([how_it_went(results)])
        wins = list(accumulate(results, initial=0))
        return [how_it_went(results)], {"wins": wins, "needed": TO_WIN, "name": name}

    show_chart("race/tournament.html", MY_STRATEGY, lesson, strategy, GAMES, draw)
