"""Explains a failing case of the race in the game's words."""

from collections.abc import Callable, Sequence

from lessons.checking.exercise import Explanation, Outcome
from lessons.checking.running.values import same, shown
from lessons.language import Message, _, diagnosis
from lessons.race.arena import GAMES, TO_WIN
from lessons.race.cases import LANDINGS
from lessons.race.rules import HOME, START, landing

Explain = Callable[[Outcome, Sequence[Outcome]], Explanation]


def because(reason: Callable[..., Message]) -> Explain:
    """The reason is given the case's arguments."""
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
    problem = failure.seen.problem
    if problem and problem.place and "longest_move" in problem.place.line:
        remember = _(
            "I tried `play_race({seed})`. Remember that a player who has won has no moves left, so "
            "your loop must stop as soon as either has won."
        )
        if problem.kind in ("IndexError", "ValueError"):
            return Explanation(remember.about(seed=failure.args[0]))
    return Explanation(why=_("The same seed always gives the same game. Follow the steps exactly."))


def diagnose_deck(outcomes: Sequence[Outcome]) -> Message | None:
    decks, right = [each.seen.value for each in outcomes], sorted(outcomes[0].expected)
    if not all(type(deck) is list and all(type(c) is int for c in deck) for deck in decks):
        return None
    if sorted(decks[0]) != right:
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
    return Explanation(_("I gave your test {rule}.", rule=LANDINGS[failure.args[0]][0]))


def diagnose_test(outcomes: Sequence[Outcome]) -> Message | None:
    if same(outcomes[0].seen.value, False):
        return diagnosis(
            "right-rule-refused",
            "Your test refuses the right rule. Check the result that each example expects.",
        )
    if all(type(each.seen.value) is bool for each in outcomes):
        return diagnosis(
            "bug-not-caught",
            "Your test lets this bug through. It needs an example for which `rule` gives the wrong "
            "step, and then it must return `False`.",
        )
    return None


def beats_chance(outcome: Outcome) -> bool:
    results = outcome.seen.value
    return all(type(won) is bool for won in results) and sum(results) >= TO_WIN


def how_it_went(results: Sequence[object]) -> Message:
    match results[-1]:
        case [moves, choice]:
            return _(
                "Your strategy was offered `{moves}`, and returned `{got}`.",
                moves=shown(moves),
                got=shown(choice),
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
