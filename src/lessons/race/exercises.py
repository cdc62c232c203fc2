"""The race's exercises, from the deck to a strategy."""

from itertools import product

from lessons.checking.exercise import Exercise, Mistake
from lessons.language import _, diagnosis
from lessons.race import arena, cases, feedback, rules
from lessons.race.feedback import because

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
    [(step, player) for player, step in product((0, 1), [*cases.STEPS[1:], rules.START])],
    [
        _("Three kinds of step, so three `return`s: Start or Home, the safety zone, the track."),
        _("`player` is 0 or 1, so `30 * player` adds 30 for Red and nothing for Yellow."),
        _("On the track, take 1 away, add Red's 30, and wrap round with `% 60`."),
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
    cases.every_move,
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
    [(name,) for name in cases.LANDINGS],
    [
        _("Work out an example by hand. If `rule` gives anything else for it, return `False`."),
        _("Each part of the rule needs an example: both slides, step 58, and a card too big."),
    ],
    feedback.explain_test,
    diagnose=feedback.diagnose_test,
    trial=lambda test, name: test(cases.LANDINGS[name][1]),
)

LEGAL_MOVES = Exercise(
    rules.legal_moves,
    cases.hands,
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
    cases.collisions,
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
    cases.turns,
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
    cases.finishes,
    [_("Count the pawns whose step is `HOME`. After the loop, compare the count with 4.")],
    because(lambda mine: _("Pawns at Home: {count} out of 4.", count=mine.count(rules.HOME))),
)

NEXT_PLAYER = Exercise(
    rules.next_player,
    [(player, card) for card, player in product(cases.CARDS, (0, 1))],
    [_("After a 2, return the same player. Otherwise `1 - player` turns 0 into 1, and 1 into 0.")],
    because(lambda *_case: _("After a 2 the same player goes again. After any other, the rival.")),
)

LONGEST_MOVE = Exercise(
    rules.longest_move,
    cases.choices,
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
    [(arena.GAMES,)],
    [
        _("A pawn that is far along loses the most when it is bumped. Hurry it to safety."),
        _("A move bumps a rival if `bumped` gives a list that differs from `theirs`."),
    ],
    feedback.explain_strategy,
    diagnose=feedback.diagnose_strategy,
    accepts=feedback.beats_chance,
    helpers=[SQUARE_OF, LANDING, BUMPED, LONGEST_MOVE],
    trial=arena.tournament,
)

EXERCISES = [
    *(SHUFFLED_DECK, SQUARE_OF, LANDING, IS_GOOD_LANDING, LEGAL_MOVES, BUMPED, MOVE_PAWN),
    *(HAS_WON, NEXT_PLAYER, LONGEST_MOVE, PLAY_RACE, MY_STRATEGY),
]
