"""The rules of the race."""

import random
from collections.abc import Callable

START = 0
HOME = 65


def shuffled_deck(seed: int) -> list[int]:
    """Return four of each card from 1 to 8, shuffled with this seed."""
    deck = []
    for card in range(1, 9):
        for copy in range(4):
            deck.append(card)
    random.seed(seed)
    random.shuffle(deck)
    return deck


def square_of(step: int, player: int) -> int | None:
    """Return the board's square for this player's step, or None in Start and at Home."""
    if step == START or step == HOME:
        return None
    if step >= 60:
        return step + 10 * player
    return (step - 1 + 30 * player) % 60


def landing(step: int, card: int) -> int:
    """Return the step on which a pawn comes to rest after this card."""
    end = step + card
    if end >= HOME:
        return HOME
    if end >= 58:
        return end
    if end % 15 == 6:
        return end + 4
    if end % 15 == 13:
        return end + 3
    return end


def is_good_landing(rule: Callable[[int, int], int]) -> bool:
    """Try the rule on examples of your own. Return True if it gets them all right."""
    if rule(1, 2) != 3:
        return False
    if rule(1, 5) != 10:
        return False
    if rule(25, 3) != 31:
        return False
    if rule(55, 3) != 58:
        return False
    return rule(63, 8) == HOME


def legal_moves(mine: list[int], card: int) -> list[int]:
    """Return the steps from which a pawn of mine may move, in order and each once."""
    moves = []
    for step in mine:
        end = landing(step, card)
        is_free = end == HOME or end not in mine
        if step != HOME and is_free and step not in moves:
            moves.append(step)
    return moves


def bumped(theirs: list[int], rival: int, square: int | None) -> list[int]:
    """Return a new list of the rival's pawns, with any on this square sent to Start."""
    after = []
    for step in theirs:
        if step < 60 and square_of(step, rival) == square:
            after.append(START)
        else:
            after.append(step)
    return after


def move_pawn(pawns: list[list[int]], player: int, step: int, card: int) -> list[list[int]]:
    """Move the player's first pawn on this step, and bump any rival. Return the pawns."""
    mine = pawns[player]
    end = landing(step, card)
    mine[mine.index(step)] = end
    rival = 1 - player
    pawns[rival] = bumped(pawns[rival], rival, square_of(end, player))
    return pawns


def has_won(mine: list[int]) -> bool:
    """Return True when all four pawns are Home."""
    count = 0
    for step in mine:
        if step == HOME:
            count += 1
    return count == 4


def next_player(player: int, card: int) -> int:
    """Return whose turn it is, after this player has drawn this card."""
    if card == 2:
        return player
    return 1 - player


def longest_move(moves: list[int], card: int) -> int:
    """Return the move that gains the most steps. On a tie, return the first."""
    best = moves[0]
    for step in moves:
        if landing(step, card) - step > landing(best, card) - best:
            best = step
    return best


def play_race(seed: int) -> list[list[int]]:
    """Play a whole game, in which both choose the longest move. Return the pawns."""
    pawns = [[START, START, START, START], [START, START, START, START]]
    player = 0
    deck = shuffled_deck(seed)
    while not has_won(pawns[0]) and not has_won(pawns[1]):
        if len(deck) == 0:
            seed += 1
            deck = shuffled_deck(seed)
        card = deck.pop()
        moves = legal_moves(pawns[player], card)
        pawns = move_pawn(pawns, player, longest_move(moves, card), card)
        player = next_player(player, card)
    return pawns


def my_strategy(moves: list[int], card: int, theirs: list[int]) -> int:
    """Return one of the moves. You are player 0, and theirs are player 1's pawns."""
    best = moves[0]
    for step in moves:
        if bumped(theirs, 1, square_of(landing(step, card), 0)) != theirs:
            return step
        if step > best:
            best = step
    return best
