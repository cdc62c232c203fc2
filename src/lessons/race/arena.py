"""Many games by the built-in rules, between a strategy and a player who picks at random."""

import random
from collections.abc import Iterator
from typing import Any

from lessons.checking.running.runner import Function
from lessons.race.rules import START, has_won, legal_moves, move_pawn, next_player

GAMES, TO_WIN = 300, 185


def tournament(strategy: Function, games: int) -> list[Any]:
    """Whether it won each game. An illegal choice ends the list, as [the moves, the choice]."""
    results: list[Any] = []
    for seed in range(games):
        results.append(result := _game(strategy, random.Random(seed), first=seed % 2))
        if type(result) is list:
            break
    return results


def _game(strategy: Function, dice: random.Random, first: int) -> Any:
    pawns, player = [[START] * 4, [START] * 4], first
    for card in _cards(dice):
        # Shuffled, or `moves[0]` would stick to one pawn, which is a good idea by accident.
        dice.shuffle(moves := legal_moves(pawns[player], card))
        step = moves[0] if player else strategy(list(moves), card, list(pawns[1]))
        if type(step) is not int or step not in moves:
            return [moves, step]
        move_pawn(pawns, player, step, card)
        if has_won(pawns[player]):
            return player == 0
        player = next_player(player, card)


def _cards(dice: random.Random) -> Iterator[int]:
    while True:
        yield from dice.sample(sorted([*range(1, 9)] * 4), 32)
