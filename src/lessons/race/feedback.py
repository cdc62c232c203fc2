"""Explains a failing case of the race in the game's words."""

import ast
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

from lessons.checking.exercise import Explanation, Outcome
from lessons.checking.running.isolation import seeded
from lessons.checking.running.runner import Case
from lessons.checking.running.source import function_called, nodes_in, parse
from lessons.checking.running.values import plain_copy, short_repr, values_match
from lessons.language import Message, _, diagnosis
from lessons.race import rules
from lessons.race.game import GAMES, TO_WIN
from lessons.race.rules import HOME, START, landing

Explain = Callable[[Outcome, Sequence[Outcome]], Explanation]


# For the learner's own test: the right rule, and then some that are nearly right.
LANDINGS: dict[str, tuple[Message, Callable[[int, int], int]]] = {
    "right": (_("a rule that is right"), landing),
    "no long slides": (
        _("a rule that forgets the long slides"),
        lambda step, card: step + card if _gain(step, card) == 4 else landing(step, card),
    ),
    "no short slides": (
        _("a rule that forgets the short slides"),
        lambda step, card: step + card if _gain(step, card) == 3 else landing(step, card),
    ),
    "past Home": (
        _("a rule that lets a pawn run on past Home"),
        lambda step, card: max(step + card, landing(step, card)),
    ),
    "slides on 58": (
        _("a rule that lets a pawn slide from step 58"),
        lambda step, card: 61 if step + card == 58 else landing(step, card),
    ),
}


def _gain(step: int, card: int) -> int:
    """Return how many steps a slide adds to this move."""
    return landing(step, card) - step - card


def because(reason: Callable[..., Message]) -> Explain:
    """Make an `explain` hook from a function that takes a case's arguments and gives a reason."""
    return lambda failure, _outcomes: Explanation(why=reason(*failure.args))


def about_a_square(step: int, _player: int) -> Message:
    if step in (START, HOME):
        return _("Start and Home are not squares.")
    if step >= 60:
        return _("Yellow's safety zone is squares 60 to 64, and Red's is 70 to 74.")
    return _("Yellow's step 1 is square 0, and Red's is square 30. After square 59 comes 0.")


def about_landing(step: int, card: int) -> Message:
    end = step + card
    if end >= HOME:
        return _("A pawn that reaches Home stops there, at step 65.")
    if landing(step, card) != end:
        return _("The pawn reaches step {end}, where a slide begins.", end=end)
    return _("The pawn reaches step {end}, and does not slide from there.", end=end)


def about_gains(moves: list[int], card: int) -> Message:
    gains = [landing(step, card) - step for step in moves]
    if len(moves) == 1:
        return _("There is only one move. Return the step from which it starts.")
    return _("In order, these moves gain {gains}.", gains=gains)


def explain_legal_moves(failure: Outcome, _outcomes: Sequence[Outcome]) -> Explanation:
    (mine, card), got = failure.args, failure.seen.value
    for step in mine if type(got) is list else ():
        if step in got and step not in failure.expected:
            blocked = _(
                "From step {step} the pawn would rest on {end}, where one of its own stands.",
                step=step,
                end=landing(step, card),
            )
            return Explanation(why=_("A pawn at Home never moves.") if step == HOME else blocked)
        if step not in got and step in failure.expected:
            free = _("Nothing stops the pawn on step {step}, so list that step.", step=step)
            return Explanation(why=free)
    return Explanation(why=_("List the steps that the pawns stand on now, in order, each once."))


def explain_bumped(failure: Outcome, _outcomes: Sequence[Outcome]) -> Explanation:
    hit = [old for old, new in zip(failure.args[0], failure.expected, strict=True) if old != new]
    if hit:
        return Explanation(why=_("The pawn on step {step} stands on that square.", step=hit[0]))
    if failure.args[2] is None:
        return Explanation(why=_("The mover has gone Home, so nobody is bumped."))
    why = _("None of these pawns is on that square of the track, so nobody is bumped.")
    return Explanation(why=why)


def explain_move_pawn(failure: Outcome, _outcomes: Sequence[Outcome]) -> Explanation:
    pawns, player, step, card = failure.args
    ends = {"step": step, "end": landing(step, card)}
    if pawns[1 - player] != failure.expected[1 - player]:
        return Explanation(why=_("The pawn goes from {step} to {end}, and bumps a rival.", **ends))
    return Explanation(why=_("The pawn goes from {step} to {end}, and bumps nobody.", **ends))


def explain_play_race(failure: Outcome, _outcomes: Sequence[Outcome]) -> Explanation:
    """Name the first turn at which the learner's game and ours part, by their `move_pawn` calls.

    If their calls are missing, or do not have four arguments, it gives only general advice.
    """
    theirs = [args for name, args in failure.seen.helper_calls if name == "move_pawn"]
    ours = _moves_in_our_game(failure.args[0])
    if not theirs or any(len(move) != 4 for move in theirs):
        return Explanation(
            why=_("The same seed always gives the same game. Follow the steps exactly.")
        )
    parted = any(a != b for a, b in zip(theirs, ours, strict=False))
    situation = _("I played `play_race({seed})` beside our own game. {difference}")
    situation = situation.about(seed=failure.args[0], difference=_parting(theirs, ours))
    results = _("Your function returned `{got}`. It should return `{expected}`.")
    got, expected = short_repr(failure.seen.value), short_repr(failure.expected)
    return Explanation(situation, results.about(got=got, expected=expected), is_the_cause=parted)


def _moves_in_our_game(seed: int) -> list[Case]:
    """Return the arguments of each `move_pawn` call that the model `play_race` makes."""
    moves = []

    def move_pawn(*args: Any) -> Any:
        moves.append(plain_copy(args))
        return rules.move_pawn(*args)

    with seeded():
        FunctionType(rules.play_race.__code__, vars(rules) | {"move_pawn": move_pawn})(seed)
    return moves


def _parting(theirs: Sequence[Case], ours: Sequence[Case]) -> Message:
    """Say where and how two lists of `move_pawn` arguments first differ."""
    differences = {  # By the position of the argument, in the order in which a turn settles them.
        0: _("On turn {turn}, your pawns are `{got}` before the move, and ours are `{expected}`."),
        1: _("On turn {turn}, player `{got}` moves in yours, and player `{expected}` in ours."),
        3: _("On turn {turn}, your card is `{got}`, and ours is `{expected}`."),
        2: _(
            "On turn {turn}, you move from step `{got}`, and the longest move is from `{expected}`."
        ),
    }
    for turn, (their_move, our_move) in enumerate(zip(theirs, ours, strict=False), 1):
        for index, message in differences.items():
            if not values_match(their_move[index], our_move[index]):
                got, expected = short_repr(their_move[index]), short_repr(our_move[index])
                if index == 3 and turn > 1 and (turn - 1) % 32 == 0:
                    message = _(
                        "On turn {turn} a new deck begins, and your card is `{got}` where ours is "
                        "`{expected}`. Each new deck adds 1 more to the seed."
                    )
                return message.about(turn=turn, got=got, expected=expected)
    if len(theirs) < len(ours):
        early = _("They agree up to turn {turn}. There yours stops, though nobody has won yet.")
        return early.about(turn=len(theirs))
    return _("They agree up to turn {turn}, when a player wins and ours stops.", turn=len(ours))


def diagnose_deck(outcomes: Sequence[Outcome]) -> Message | None:
    decks, right = [each.seen.value for each in outcomes], sorted(outcomes[0].expected)
    if not all(type(deck) is list and all(type(c) is int for c in deck) for deck in decks):
        return None
    if any(sorted(deck) != right for deck in decks):
        return diagnosis(
            "wrong-cards", "The deck must have 32 cards: four each of 1 to 8, and no others."
        )
    if all(deck == decks[0] for deck in decks):
        return diagnosis("seed-unused", "Your deck has the same order, whatever the seed is.")
    return diagnosis(
        "other-order",
        "The cards are right, and their order differs. Build 1, 1, 1, 1, 2 and so on. Then call "
        "`random.seed(seed)`, and shuffle once.",
    )


def explain_test(failure: Outcome, _outcomes: Sequence[Outcome]) -> Explanation:
    results = _("Your function returned `{got}`. It should return `{expected}`.")
    results = results.about(got=short_repr(failure.seen.value), expected=failure.expected)
    return Explanation(_("I gave your test {rule}.", rule=LANDINGS[failure.args[0]][0]), results)


def diagnose_test(outcomes: Sequence[Outcome]) -> Message | None:
    if values_match(outcomes[0].seen.value, False):
        return diagnosis(
            "right-rule-refused",
            "Your test refuses the right rule. It must return `True` when every example is right.",
        )
    if all(type(each.seen.value) is bool for each in outcomes):
        return diagnosis(
            "bug-not-caught",
            "Your test returns `True` for this wrong rule. To catch it, the test must reach an "
            "example that this bug gets wrong, and then return `False`.",
        )
    return None


def beats_chance(outcome: Outcome) -> bool:
    """Whether a strategy played only legal moves, and won at least TO_WIN tournament games."""
    results = outcome.seen.value
    return all(type(won) is bool for won in results) and sum(results) >= TO_WIN


def how_it_went(results: Sequence[object]) -> Message:
    """Say how many games of a tournament were won, or which illegal choice ended it."""
    match results[-1]:
        case [moves, choice]:
            return _(
                "Your strategy was offered `{moves}`, and returned `{got}`.",
                moves=short_repr(moves),
                got=short_repr(choice),
            )
    if (wins := results.count(True)) >= TO_WIN:
        return _("It won {wins} games out of {games}, and that beats luck!", wins=wins, games=GAMES)
    return _(
        "It won {wins} games out of {games}. It needs {needed}.",
        wins=wins,
        games=GAMES,
        needed=TO_WIN,
    )


def explain_strategy(failure: Outcome, _outcomes: Sequence[Outcome]) -> Explanation:
    situation = _("Your strategy met a player who picks at random.")
    return Explanation(situation, failure.seen.value and how_it_went(failure.seen.value))


def diagnose_strategy(outcomes: Sequence[Outcome]) -> Message:
    if type(outcomes[0].seen.value[-1]) is not bool:
        return diagnosis("illegal-move", "Always return one of the numbers in `moves`.")
    return diagnosis(
        "too-weak",
        "Every move was legal, but luck alone wins about half. Think about which pawn has the most "
        "to lose, and which move hurts the rival.",
    )


def invite_to_do_better(code: str) -> Message | None:
    """Return an invitation to improve a strategy that only calls `longest_move`, or else None.

    That means code with no other call, no `if` and no `for` or `while` statement.
    """
    tree = parse(code)
    calls = {function_called(call) for call in nodes_in(tree, ast.Call)}
    if calls == {"longest_move"} and not nodes_in(tree, ast.If, ast.IfExp, ast.For, ast.While):
        return _(
            "That is Red's own strategy, and the point is yours. Can you do better? It never "
            "looks at `theirs`, so it bumps only by luck."
        )
    return None
