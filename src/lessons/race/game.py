"""The race without any widgets: one game against the computer, and a strategy's tournament."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

from lessons.checking.answers.answer import guarded
from lessons.checking.exercise import Lesson
from lessons.checking.running.isolation import seeded
from lessons.checking.running.limits import Function
from lessons.checking.running.runner import Case
from lessons.checking.running.source import accepts_arguments
from lessons.checking.running.values import plain_copy
from lessons.jupyter.session import session
from lessons.jupyter.widgets.live_rules import BrokenRule, LiveRules, Need, call_handler
from lessons.language import _
from lessons.race.rules import (
    HOME,
    START,
    has_won,
    landing,
    legal_moves,
    move_pawn,
    next_player,
    square_of,
)

YELLOW, RED = 0, 1
MAX_CHOICES = 500  # With a wrong rule, a game may never end.
MAX_TURNS = 30  # In a row, with no choice for Yellow.
STRATEGIES = ("longest_move", "my_strategy")
NOT_IN_A_GAME = ("is_good_landing", "play_race")


def is_step(value: object) -> bool:
    return type(value) is int and START <= value <= HOME


def _list_of(test: Callable[[Any], bool], least: int, most: int) -> Callable[[Any], bool]:
    """Make a test for a list of `least` to `most` items, each of which passes `test`."""
    return lambda value: (
        type(value) is list and least <= len(value) <= most and all(map(test, value))
    )


NEEDS: dict[str, Need] = {
    "shuffled_deck": Need(
        _list_of(lambda card: type(card) is int and 0 < card < 100, 1, 1000),
        _("The game needs a list of cards."),
    ),
    "square_of": Need(
        lambda square: square is None or (type(square) is int and 0 <= square < 80),
        _("The game needs a square from 0 to 79, or `None`."),
    ),
    "landing": Need(is_step, _("The game needs a step from 0 to 65.")),
    "move_pawn": Need(
        _list_of(_list_of(is_step, 4, 4), 2, 2), _("The game needs two lists of four steps.")
    ),
    "has_won": Need(lambda won: type(won) is bool, _("The game needs `True` or `False`.")),
    "next_player": Need(
        lambda who: type(who) is int and who in (0, 1), _("The game needs 0 or 1.")
    ),
}


@dataclass(frozen=True)
class Turn:
    """One move of a race, with both players' pawns before and after it."""

    player: int
    card: int
    before: list[list[int]]
    after: list[list[int]]


@dataclass(frozen=True)
class Position:
    """Where the pawns stand, and who holds which card. With card 0, one is still to be drawn."""

    yellow: list[int]
    red: list[int]
    card: int
    player: int = YELLOW
    pawn: int | None = None  # The one to move at once, counted from 0.
    seed: int | None = None  # Of the next deck.


def position_for(exercise: str, case: Case) -> Position | None:
    """Return a position in which the game asks a rule about this case, or None if there is none."""
    start = [START] * 4
    match exercise, case:
        case "shuffled_deck", [seed]:
            return Position(start, start, card=0, seed=seed)
        case "square_of", [step, player]:
            own = [step, *start[1:]]
            return Position(start, own, card=1) if player == RED else Position(own, start, card=1)
        case "landing", [step, card]:
            return Position([step, HOME, HOME, HOME], start, card)
        case "legal_moves", [mine, card]:
            return Position(mine, start, card)
        case "bumped", [theirs, rival, square]:
            for step, card in product(range(HOME), range(1, 9)):
                if square_of(landing(step, card), 1 - rival) == square:
                    mine = [step, *start[1:]]
                    yellow, red = (mine, theirs) if rival == RED else (theirs, mine)
                    return Position(yellow, red, card, 1 - rival, pawn=0)
        case "move_pawn", [[yellow, red] as pawns, player, step, card]:
            return Position(yellow, red, card, player, pawns[player].index(step))
        case "next_player", [player, card]:
            return Position(start, start, card, player, pawn=0)
        case "longest_move", [moves, card]:
            return Position(start, [*moves, HOME, HOME, HOME][:4], card, RED)
    return None


class Race:
    """One game of Yellow, the learner, against Red, by the rules as they now stand."""

    def __init__(self, lesson: Lesson, seed: int, rival: str | Function) -> None:
        """Start a game. The rival is a name from STRATEGIES, or any strategy of the learner's."""
        self._lesson, self.rules = lesson, LiveRules(lesson, skip=NOT_IN_A_GAME)
        self.rival, self._seed = rival, seed
        self.restart()

    def restart(self) -> None:
        self.load(Position([START] * 4, [START] * 4, card=0))

    def load(self, position: Position) -> None:
        """Set the pawns out as in a position, and play on from it."""
        self.pawns, self.player = [[*position.yellow], [*position.red]], position.player
        self.card, self._deck = position.card, list[int]()
        self._seed = self._seed if position.seed is None else position.seed
        self.winner: int | None = None
        self.culprits: dict[str, None] = {}  # The wrong rules that have changed this game.
        self.advance(position.pawn)

    def play_to_the_end(self) -> None:
        """Make the longest move for Yellow, turn after turn, until somebody has won.

        It stops early if a rule fails, or after MAX_CHOICES moves.
        """
        for _turn in range(MAX_CHOICES):
            if not self.ends:
                return
            moves = list(self.ends)
            gains = [self.ends[step] - step for step in moves]
            self.advance(self.pawns[YELLOW].index(moves[gains.index(max(gains))]))

    def advance(self, pawn: int | None = None) -> None:
        """Move this pawn, if one is given, and play on until Yellow has a choice or somebody wins.

        `turns` then holds the turns just taken, and `ends` holds Yellow's choices. If a rule fails,
        play stops and the error is kept in `broken`, not raised.
        """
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
        """Put Yellow's moves for the card in hand in `ends`, or else take Red's turn, or pass.

        It first draws a card if none is held. It raises BrokenRule if a rule fails, or if more than
        MAX_TURNS turns go by with no move for Yellow.
        """
        if len(self.turns) > MAX_TURNS:
            raise BrokenRule([_("You never get a move.")])
        if not self.card:
            if not self._deck:
                self._deck, self._seed = self.ask("shuffled_deck", self._seed), self._seed + 1
            self.card = self._deck.pop()
        mine = self.pawns[self.player]
        theirs = _("The game needs a list of steps on which this player's pawns stand.")
        need = Need(_list_of(lambda step: is_step(step) and step in mine, 0, 4), theirs)
        moves = self.ask("legal_moves", mine, self.card, need=need)
        if moves and self.player == YELLOW:
            self.ends = {step: self.ask("landing", step, self.card) for step in moves}
        else:
            self._take_turn(mine.index(self._reds_choice(moves)) if moves else None)

    def _reds_choice(self, moves: list[int]) -> int:
        # The board is the same from both sides, so a strategy may take itself for player 0.
        given = moves, self.card, self.pawns[YELLOW]
        legal = _("Always return one of the numbers in `moves`.")
        need = Need(lambda step: is_step(step) and step in moves, legal)
        if type(self.rival) is str:
            count = 3 if self.rival == "my_strategy" else 2
            return int(self.rules.call(self.rival, *given[:count], need=need).value)
        # Its cell may have been run again since the game began.
        latest = session.variables.get(session.names_of(self.rival)[0])
        strategy: Any = latest if callable(latest) else self.rival
        count = 2 if guarded(accepts_arguments, strategy, 3) is False else 3
        return int(call_handler(strategy, given[:count], self._lesson, need).value)

    def _take_turn(self, pawn: int | None) -> None:
        """Move the current player's pawn, or pass for None, and record the turn and any winner.

        If a rule fails, it raises BrokenRule and nothing changes, so the turn can be taken again.
        """
        player, card, pawns = self.player, self.card, self.pawns
        if pawn is not None:
            step = pawns[player][pawn]
            first = pawns[player].index(step)
            pawns = self.ask("move_pawn", pawns, player, step, card)
            mine = pawns[player]  # Of several in Start, the rule moves the first.
            mine[first], mine[pawn] = mine[pawn], mine[first]
        has_won = self.ask("has_won", pawns[player])
        if has_won != (pawns[player] == [HOME] * 4):
            said = _("Your `has_won` returned `{got}` for the pawns `{pawns}`.")
            raise BrokenRule([said.about(got=has_won, pawns=repr(pawns[player]))])
        following = self.ask("next_player", player, card)
        self.turns.append(Turn(player, card, self.pawns, pawns))
        self.pawns, self.player, self.card = pawns, following, 0
        self.winner = player if has_won else None

    def ask(self, rule: str, *args: object, need: Need | None = None) -> Any:
        """Call a rule and return its result. May raise BrokenRule.

        If that is not what the real rules give, the function at fault is added to `culprits`.
        """
        with seeded():  # The learner's own dice are left as they were.
            value = self.rules.call(rule, *args, need=need or NEEDS[rule]).value
            if culprit := self.rules.culprit(rule, args, value):
                self.culprits[culprit] = None
        return value


GAMES, TO_WIN = 300, 185


def tournament(strategy: Function, games: int) -> list[Any]:
    """Play a strategy against a random player, and return whether it won each game.

    An illegal choice ends the list, with the item [the moves on offer, the choice].
    """
    results: list[Any] = []
    for seed in range(games):
        results.append(play_against_chance(strategy, random.Random(seed), first=seed % 2))
        if type(results[-1]) is list:
            break
    return results


def play_against_chance(strategy: Function, dice: random.Random, first: int) -> Any:
    """Play one game against a random player, and return whether the strategy won.

    The strategy is player 0, and `first` is the player who begins. An illegal choice ends the game,
    and the result is then [the moves on offer, the choice].
    """
    pawns, player = [[START] * 4, [START] * 4], first
    for card in _cards(dice):
        # Shuffled, or `moves[0]` would stick to one pawn, which is a good idea by accident.
        dice.shuffle(moves := legal_moves(pawns[player], card))
        step = moves[0] if player else strategy(list(moves), card, list(pawns[1]))
        if type(step) is not int or step not in moves:
            return [moves, plain_copy(step)]
        move_pawn(pawns, player, step, card)
        if has_won(pawns[player]):
            return player == 0
        player = next_player(player, card)


def _cards(dice: random.Random) -> Iterator[int]:
    while True:
        yield from dice.sample(sorted([*range(1, 9)] * 4), 32)
