import random
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessons.race import rules
from lessons.race.game import GAMES, TO_WIN, tournament
from lessons.race.rules import HOME, START, bumped, landing, square_of
from lessons.sorry.rules import locate, slide_end


def hits(step, card, theirs):
    return bumped(theirs, 1, square_of(landing(step, card), 0)) != theirs


def is_in_danger(step, theirs):
    behind = [square_of(each, 1) if each else 29 for each in theirs if each < 60]
    return 0 < step < 60 and any(0 < (square_of(step, 0) - each) % 60 <= 8 for each in behind)


# Each ranks a move, and the first of the best is taken.
SENSIBLE = {
    "the leading pawn": lambda step, card, theirs: step,
    "the furthest landing": lambda step, card, theirs: landing(step, card),
    "the longest move": lambda step, card, theirs: landing(step, card) - step,
    "a slide": lambda step, card, theirs: landing(step, card) > step + card,
    "a bump": hits,
    "out of danger": lambda step, card, theirs: (
        is_in_danger(step, theirs) - is_in_danger(landing(step, card), theirs)
    ),
}
AIMLESS = {
    "the first": lambda step, card, theirs: 0,
    "the last pawn": lambda step, card, theirs: -step,
    "an odd step": lambda step, card, theirs: step % 2,
    "front or back, by the card": lambda step, card, theirs: step if card % 2 else -step,
    "a lucky number": lambda step, card, theirs: -(step * 7 % 11),
    **{f"dice {n}": lambda *_move, dice=random.Random(n): dice.random() for n in range(4)},  # noqa: B008
}


@pytest.mark.parametrize("idea", SENSIBLE | AIMLESS)
def test_a_sensible_idea_reaches_the_mark_and_an_aimless_one_does_not(idea):
    rank = (SENSIBLE | AIMLESS)[idea]
    wins = tournament(lambda moves, *rest: max(moves, key=lambda m: rank(m, *rest)), GAMES)
    assert (sum(wins) >= TO_WIN) == (idea in SENSIBLE)


@given(st.integers(0, 10**9))
def test_in_any_game_no_pawn_is_lost_and_none_share_a_square(seed):
    dice, pawns, player = random.Random(seed), [[START] * 4, [START] * 4], 0
    for _turn in range(2_000):
        card = dice.randint(1, 8)
        moves = rules.legal_moves(pawns[player], card)
        assert max(step for step in pawns[player] if step < HOME) in moves
        mine, theirs = sum(pawns[player]), list(pawns[1 - player])
        pawns = rules.move_pawn(pawns, player, dice.choice(moves), card)
        assert sum(pawns[player]) > mine
        assert all(new in (old, START) for old, new in zip(theirs, pawns[1 - player], strict=True))
        assert [len(own) for own in pawns] == [4, 4]
        squares = [square_of(step, p) for p in (0, 1) for step in pawns[p] if START < step < HOME]
        assert len(squares) == len(set(squares))
        if rules.has_won(pawns[player]):
            return
        player = rules.next_player(player, card)
    pytest.fail("the game did not end")


@given(st.integers(0, 10**9))
def test_a_seeded_game_ends_with_one_winner_and_can_be_played_again(seed):
    assert Counter(rules.shuffled_deck(seed)) == dict.fromkeys(range(1, 9), 4)
    pawns = rules.play_race(seed)
    assert sorted(map(rules.has_won, pawns)) == [False, True]
    assert rules.play_race(seed) == pawns


@pytest.mark.parametrize("player", [0, 1])
def test_the_steps_follow_the_board(player):
    cells = [locate(square_of(step, player)) for step in range(1, HOME)]
    assert {abs(a - c) + abs(b - d) for (a, b), (c, d) in pairwise(cells)} == {1}
    for step in range(1, 58):
        assert square_of(landing(step - 1, 1), player) == slide_end(square_of(step, player))
