"""The race's exercises, from the deck to a strategy, and the cases that they are tried on."""

import random
from functools import cache
from itertools import product

from lessons.checking.exercise import Exercise, Mistake
from lessons.checking.running.runner import Case
from lessons.language import _, diagnosis
from lessons.race import feedback, rules
from lessons.race.feedback import LANDINGS, because
from lessons.race.game import GAMES, tournament
from lessons.race.rules import HOME, START, legal_moves, move_pawn, square_of

CARDS, STEPS = range(1, 9), range(START, HOME + 1)


def landing_cases() -> list[Case]:
    return [(step, card) for step, card in product(range(START, HOME), CARDS)]


@cache
def _positions() -> list[tuple[list[list[int]], int, int]]:
    """Return the pawns, the player and the card at each turn of some games played at random."""
    dice, positions = random.Random(0), []
    for _game in range(3):
        pawns, player = [[START] * 4, [START] * 4], 0
        while [HOME] * 4 not in pawns:
            card = dice.choice(CARDS)
            positions.append(([list(own) for own in pawns], player, card))
            move_pawn(pawns, player, dice.choice(legal_moves(pawns[player], card)), card)
            player = 1 - player
    return positions


def legal_moves_cases() -> list[Case]:
    chosen: list[Case] = [([1, 20, 30, 40], 2), ([0, 0, 7, 20], 1), ([3, 5, 20, 65], 2)]
    chosen += [([1, 10, 30, 40], 5), ([60, 63, 65, 65], 5), ([0, 0, 0, 3], 3), ([40, 1, 30, 2], 7)]
    return chosen + [(pawns[player], card) for pawns, player, card in _positions()[::3]]


def longest_move_cases() -> list[Case]:
    chosen: list[Case] = [([20], 3), ([1, 3], 3), ([3, 1], 3), ([30, 1], 1), ([62, 30], 5)]
    return chosen + [(legal_moves(mine, card), card) for mine, card in legal_moves_cases()]


def bumped_cases() -> list[Case]:
    chosen: list[Case] = [([5, 20, 0, 0], 0, 30), ([5, 20, 0, 0], 0, 4), ([5, 20, 0, 0], 1, 34)]
    chosen += [([5, 20, 0, 0], 1, 5), ([0, 7, 62, HOME], 1, None)]
    track = product((0, 1), range(1, 60))
    return chosen + [([HOME, step, START, 60], p, square_of(step, p)) for p, step in track]


def move_pawn_cases() -> list[Case]:
    chosen: list[Case] = [
        ([[1, 20, 0, 0], [0, 0, 0, 0]], 0, 20, 3),
        ([[1, 0, 0, 0], [0, 0, 0, 0]], 1, 0, 3),
        ([[30, 0, 0, 0], [0, 3, 0, 0]], 0, 30, 3),
        ([[0, 40, 0, 0], [0, 0, 1, 0]], 1, 1, 5),
        ([[0, 0, 0, 60], [HOME, 0, 0, 9]], 0, 60, 8),
    ]
    return chosen + [
        (pawns, player, step, card)
        for pawns, player, card in _positions()[::3]
        for step in legal_moves(pawns[player], card)[-1:]
    ]


def has_won_cases() -> list[Case]:
    return [(list(mine),) for mine in product((HOME, START, 64), repeat=4)]


SHUFFLED_DECK = Exercise(
    rules.shuffled_deck,
    [(seed,) for seed in (1, 2, 3, 0, 2026)],
    [
        _(
            "Start with an empty list. One loop goes through the cards, and one inside it adds "
            "four."
        ),
        _("`range(1, 9)` counts from 1 to 8."),
        _("After the loops come `random.seed(seed)`, `random.shuffle(deck)` and the `return`."),
    ],
    diagnose=feedback.diagnose_deck,
)

SQUARE_OF = Exercise(
    rules.square_of,
    [(step, player) for player, step in product((0, 1), [*STEPS[1:], rules.START])],
    [
        _("Three kinds of step, so three `return`s: Start or Home, the safety zone, the track."),
        _("`player` is 0 or 1, so `30 * player` adds 30 for Red and nothing for Yellow."),
        _("On the track, take 1 away, add Red's 30, and wrap around with `% 60`."),
    ],
    because(feedback.about_a_square),
    [
        Mistake(
            rules.square_of,
            {" % 60": ""},
            diagnosis("no-wrap-round", "Red runs off the end of the track. After 59 comes 0."),
        )
    ],
)

LANDING = Exercise(
    rules.landing,
    landing_cases,
    [
        _("First add the card to the step, and give the result a name."),
        _("Deal with Home first, and then with the steps from 58 up, where nothing slides."),
        _("A slide begins where `end % 15` is 6 or 13."),
    ],
    because(feedback.about_landing),
    [
        Mistake(
            rules.landing,
            {"end >= 58": "end >= 60"},
            diagnosis("slides-on-58", "You let a pawn slide from step 58. There, it stays put."),
        ),
        Mistake(
            rules.landing,
            {"end >= HOME": "end == HOME"},
            diagnosis("past-home", "You let a pawn run on past Home. It stops at 65."),
        ),
    ],
    mistakes_at_once=2,
)

IS_GOOD_LANDING = Exercise(
    rules.is_good_landing,
    [(name,) for name in LANDINGS],
    [
        _("Work out an example by hand. If `rule` gives anything else for it, return `False`."),
        _("Each part of the rule needs an example: both slides, step 58, and a card too big."),
    ],
    feedback.explain_test,
    diagnose=feedback.diagnose_test,
    trial=lambda test, name: test(LANDINGS[name][1]),
)

LEGAL_MOVES = Exercise(
    rules.legal_moves,
    legal_moves_cases,
    [
        _("Start with an empty list, and look at each step in `mine`."),
        _("The way is free if the pawn lands at Home, or on a step that is `not in mine`."),
        _("Leave out a pawn that is Home, and a step that is in your list already."),
    ],
    feedback.explain_legal_moves,
    [
        Mistake(
            rules.legal_moves,
            {" and step not in moves": ""},
            diagnosis(
                "start-repeated", "Start is in your list once for each pawn. Once is enough."
            ),
        ),
        Mistake(
            rules.legal_moves,
            {"end == HOME or ": ""},
            diagnosis(
                "home-blocked", "You let a pawn at Home block the others. They can share it."
            ),
        ),
    ],
    mistakes_at_once=2,
    helpers=[LANDING],
)

BUMPED = Exercise(
    rules.bumped,
    bumped_cases,
    [
        _(
            "Build a new list, with one step for each pawn: either `START`, or the step that it "
            "had."
        ),
        _("A step is not a square. `square_of(step, rival)` turns one into the other."),
    ],
    feedback.explain_bumped,
    [
        Mistake(
            rules.bumped,
            {"step < 60 and ": ""},
            diagnosis(
                "bumped-from-home",
                "You bump a pawn that is Home: its square is `None`, and so is the mover's.",
            ),
        )
    ],
    helpers=[SQUARE_OF],
    may_change_arguments=False,
)

MOVE_PAWN = Exercise(
    rules.move_pawn,
    move_pawn_cases,
    [
        _("Two jobs: put the landing in place of the step, and then replace the rival's list."),
        _("`pawns[player].index(step)` finds the pawn. The rival is `1 - player`."),
        _("`bumped` needs the square of the landing: `square_of(end, player)`."),
    ],
    feedback.explain_move_pawn,
    helpers=[SQUARE_OF, LANDING, BUMPED],
)

HAS_WON = Exercise(
    rules.has_won,
    has_won_cases,
    [_("Count the pawns whose step is `HOME`. After the loop, compare the count with 4.")],
    because(lambda mine: _("Pawns at Home: {count} out of 4.", count=mine.count(rules.HOME))),
)

NEXT_PLAYER = Exercise(
    rules.next_player,
    [(player, card) for card, player in product(CARDS, (0, 1))],
    [_("After a 2, return the same player. Otherwise `1 - player` turns 0 into 1, and 1 into 0.")],
    because(lambda *_case: _("After a 2 the same player goes again. After any other, the rival.")),
)

LONGEST_MOVE = Exercise(
    rules.longest_move,
    longest_move_cases,
    [
        _("A move gains `landing(step, card) - step` steps."),
        _("Begin with `moves[0]` as the best so far. Only a move that gains more replaces it."),
    ],
    because(feedback.about_gains),
    [
        Mistake(
            rules.longest_move,
            {"card) - step >": "card) >", "card) - best": "card)"},
            diagnosis(
                "furthest-for-longest", "You compare where the pawns land. Compare how far they go."
            ),
        ),
        Mistake(
            rules.longest_move,
            {" > ": " >= "},
            diagnosis("last-of-a-tie", "On a tie you take the last move. Keep the first."),
        ),
    ],
    helpers=[LANDING],
)

PLAY_RACE = Exercise(
    rules.play_race,
    [(seed,) for seed in range(1, 13)],
    [
        _("Before the loop: the pawns, the player and the deck. Loop while nobody has won."),
        _(
            "In the loop: a new deck if this one is empty, a card, the moves, a move, the next "
            "player."
        ),
    ],
    feedback.explain_play_race,
    [
        Mistake(
            rules.play_race,
            {"pawns[0]) and not has_won(pawns[1]": "pawns[player]"},
            diagnosis(
                "plays-on", "Your loop goes on after a player has won. Ask about both players."
            ),
        ),
        Mistake(
            rules.play_race,
            {"            seed += 1\n": ""},
            diagnosis("same-deck", "Each new deck is the same as the first. Add 1 to the seed."),
        ),
        Mistake(
            rules.play_race,
            {"pop()": "pop(0)"},
            diagnosis("first-card", "You draw the deck's first card. `.pop()` takes the last."),
        ),
        Mistake(
            rules.play_race,
            {"next_player(player, card)": "1 - player"},
            diagnosis(
                "no-second-go", "Nobody goes again after a 2. `next_player` knows that rule."
            ),
        ),
    ],
    helpers=[
        *(SHUFFLED_DECK, SQUARE_OF, LANDING, LEGAL_MOVES, BUMPED, MOVE_PAWN),
        *(HAS_WON, NEXT_PLAYER, LONGEST_MOVE),
    ],
)

MY_STRATEGY = Exercise(
    rules.my_strategy,
    [(GAMES,)],
    [
        _("A pawn that is far along loses the most when it is bumped. Hurry it to safety."),
        _("A move bumps a rival if `bumped` gives a list that differs from `theirs`."),
    ],
    feedback.explain_strategy,
    diagnose=feedback.diagnose_strategy,
    accepts=feedback.beats_chance,
    helpers=[SQUARE_OF, LANDING, BUMPED, LONGEST_MOVE],
    trial=tournament,
    tip=feedback.invite_to_do_better,
)

EXERCISES = [
    *(SHUFFLED_DECK, SQUARE_OF, LANDING, IS_GOOD_LANDING, LEGAL_MOVES, BUMPED, MOVE_PAWN),
    *(HAS_WON, NEXT_PLAYER, LONGEST_MOVE, PLAY_RACE, MY_STRATEGY),
]
