"""One race against the computer, without any widgets, by the rules as they now stand."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from lessons.checking.exercise import Lesson
from lessons.checking.running.runner import seeded
from lessons.jupyter.widgets.live_rules import BrokenRule, LiveRules, Need
from lessons.language import _
from lessons.race.rules import HOME, START

YELLOW, RED = 0, 1
MOST_TURNS = 30  # In a row, with no choice for Yellow.
NOT_IN_A_GAME = ("is_good_landing", "play_race")


def is_step(value: object) -> bool:
    return type(value) is int and START <= value <= HOME


def _are(test: Callable[[Any], bool], least: int, most: int) -> Callable[[Any], bool]:
    return lambda value: (
        type(value) is list and least <= len(value) <= most and all(map(test, value))
    )


NEEDS: dict[str, Need] = {
    "shuffled_deck": (
        _are(lambda card: type(card) is int and 0 < card < 100, 1, 1000),
        _("The game needs a list of cards."),
    ),
    "square_of": (
        lambda square: square is None or (type(square) is int and 0 <= square < 80),
        _("The game needs a square from 0 to 79, or `None`."),
    ),
    "landing": (is_step, _("The game needs a step from 0 to 65.")),
    "move_pawn": (_are(_are(is_step, 4, 4), 2, 2), _("The game needs two lists of four steps.")),
    "has_won": (lambda won: type(won) is bool, _("The game needs `True` or `False`.")),
    "next_player": (lambda who: type(who) is int and who in (0, 1), _("The game needs 0 or 1.")),
}


@dataclass(frozen=True)
class Turn:
    player: int
    card: int
    before: list[list[int]]
    after: list[list[int]]


class Race:
    def __init__(self, lesson: Lesson, seed: int, rival: str) -> None:
        used = [each for each in lesson.exercises if each.name not in NOT_IN_A_GAME]
        self.rules = LiveRules(replace(lesson, exercises=used))
        self.rival, self._seed = rival, seed
        self.restart()

    def restart(self) -> None:
        self.pawns, self.player = [[START] * 4, [START] * 4], YELLOW
        self.winner: int | None = None
        self.card = 0  # Until one is drawn.
        self._deck: list[int] = []
        self.go_on()

    def go_on(self, pawn: int | None = None) -> None:
        """Moves this pawn of Yellow's, if one is given, and plays on until Yellow has a choice."""
        self.turns: list[Turn] = []
        self.ends: dict[int, int] = {}  # Where each of Yellow's moves would end.
        self.broken: BrokenRule | None = None
        try:
            if pawn is not None:
                self._take_turn(pawn)
            while self.winner is None and not self.ends:
                self._offer_or_play()
        except BrokenRule as broken:
            self.broken = broken

    def _offer_or_play(self) -> None:
        if len(self.turns) > MOST_TURNS:
            stuck = _("You never get a move. Check your `legal_moves` and your `next_player`.")
            raise BrokenRule([stuck])
        if not self.card:
            if not self._deck:
                self._deck, self._seed = self.ask("shuffled_deck", self._seed), self._seed + 1
            self.card = self._deck.pop()
        mine = self.pawns[self.player]
        theirs = _("The game needs a list of steps on which this player's pawns stand.")
        needs = (_are(lambda step: is_step(step) and step in mine, 0, 4), theirs)
        moves = self.rules.call("legal_moves", mine, self.card, needs=needs).value
        if moves and self.player == YELLOW:
            self.ends = {step: self.ask("landing", step, self.card) for step in moves}
        else:
            self._take_turn(mine.index(self._reds_choice(moves)) if moves else None)

    def _reds_choice(self, moves: list[int]) -> int:
        # The board is the same from both sides, so a strategy may take itself for player 0.
        given = (moves, self.card, self.pawns[YELLOW])[: 3 if self.rival == "my_strategy" else 2]
        legal = _("Always return one of the numbers in `moves`.")
        needs = (lambda step: is_step(step) and step in moves, legal)
        return int(self.rules.call(self.rival, *given, needs=needs).value)

    def _take_turn(self, pawn: int | None) -> None:
        """Whole or not at all, so that a mended rule can take it again."""
        player, card, pawns = self.player, self.card, self.pawns
        if pawn is not None:
            step = pawns[player][pawn]
            first = pawns[player].index(step)
            pawns = self.ask("move_pawn", pawns, player, step, card)
            mine = pawns[player]  # Of several in Start, the rule moves the first.
            mine[first], mine[pawn] = mine[pawn], mine[first]
        has_won = self.ask("has_won", pawns[player])
        following = self.ask("next_player", player, card)
        self.turns.append(Turn(player, card, self.pawns, pawns))
        self.pawns, self.player, self.card = pawns, following, 0
        self.winner = player if has_won else None

    def ask(self, rule: str, *args: object) -> Any:
        with seeded():  # The learner's own dice are left as they were.
            return self.rules.call(rule, *args, needs=NEEDS[rule]).value
