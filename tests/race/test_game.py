import random

import pytest

from lessons import race
from lessons.race import rules
from lessons.race.game import RED, Race, position_for
from lessons.race.view import RacePanel
from tests.support import EXERCISES, answers, edited, model, result_of, run_cell


@pytest.fixture
def game(variables):
    run_cell("import random")
    return Race(race.LESSON, 1, "longest_move")


def write(game, *cells):
    for cell in cells:
        run_cell(cell)
    game.rules.reload()


def move(game, step):
    game.advance(game.pawns[0].index(step))


def play_greedily(game):
    while game.ends:
        move(game, rules.longest_move(list(game.ends), game.card))


@pytest.mark.parametrize("written", [[], answers("race")], ids=["ours", "theirs"])
def test_it_is_the_game_that_the_learners_loop_plays(game, written):
    write(game, *written)
    play_greedily(game)
    assert game.pawns == rules.play_race(1)
    assert rules.has_won(game.pawns[game.winner])


def test_the_rest_of_a_game_can_be_played_for_the_learner(game):
    game.play_to_the_end()
    assert game.pawns == rules.play_race(1)


@pytest.mark.parametrize("parameters", ["moves, card", "moves, card, theirs"])
def test_red_plays_by_any_strategy_and_follows_its_cell(variables, parameters):
    run_cell(f"def mine({parameters}): return 1 / 0")
    game = Race(race.LESSON, 1, variables["mine"])
    game.play_to_the_end()
    assert "Your `mine` could not finish" in str(game.broken.story[0])
    run_cell(f"def mine({parameters}): return max(moves)")
    game.advance()
    game.play_to_the_end()
    assert game.winner is not None


@pytest.mark.parametrize(
    "name",
    ["shuffled_deck", "landing", "legal_moves", "move_pawn", "next_player", "longest_move"],
)  # fmt: skip
def test_a_loaded_case_is_what_the_game_asks_the_rule(game, variables, name):
    asked, call = [], game.rules.call

    def spy(rule, *args, need):
        asked.extend([repr(args)] if rule == name else [])
        return call(rule, *args, need=need)

    game.rules.call = spy
    loadable = [case for case in EXERCISES[name].cases[::7] if position_for(name, case)]
    assert loadable
    for case in loadable:
        asked.clear()
        game.load(position_for(name, case))
        assert repr(case) in asked


def test_a_double_tap_plays_one_card_and_the_news_names_a_slide(variables, monkeypatch):
    now = [100.0]
    monkeypatch.setattr("lessons.race.view.monotonic", lambda: now[0])
    panel = RacePanel(race.LESSON, 1, "longest_move")
    panel.load(EXERCISES["landing"], (1, 5))
    for now[0] in (100.0, 100.2):
        panel.move(0)
    assert "Yellow draws 5: 1 → 6, and slides to 10." in panel._news.value
    now[0] = 101
    panel.move(0)
    assert panel.race.pawns[0][0] > 10


def test_a_strategy_that_only_calls_longest_move_is_right_and_invited_to_do_better():
    borrowed = "def my_strategy(moves, card, theirs):\n    return longest_move(moves, card)"
    for code, is_invited in [(borrowed, True), (model("my_strategy"), False)]:
        result = result_of("my_strategy", code)
        assert (result.status, "Can you do better?" in str(result)) == ("pass", is_invited)


def test_one_rule_takes_over_before_the_others_are_written(game):
    write(game, "def landing(step, card): return HOME")
    game.advance(2)
    assert game.pawns[0] == [0, 0, 65, 0]


def test_red_plays_by_their_strategy(game):
    write(game, "def my_strategy(moves, card, theirs): return min(moves)")
    game.rival = "my_strategy"
    for _ in range(6):
        move(game, max(game.ends))
    assert 0 not in game.pawns[RED]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("def bumped(theirs, rival, square): return None", "Your `bumped` is not right yet"),
        ("def landing(step, card): return 1 / 0", "ZeroDivisionError"),
        ("def legal_moves(mine, card): return []", "You never get a move"),
        ("def next_player(player, card): return 'Red'", "needs 0 or 1"),
        ("def longest_move(moves, card): return 99", "one of the numbers"),
    ],
)
def test_a_broken_rule_stops_the_game_until_it_is_fixed(game, code, words):
    write(game, code)
    while not game.broken:
        move(game, max(game.ends))
    assert words in " ".join(map(str, game.broken.story))
    write(game, *answers("race"))
    game.advance()
    play_greedily(game)
    assert game.winner is not None


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("shuffled_deck", edited("shuffled_deck", "1, 9", "1, 8"), "32 cards"),
        (
            "shuffled_deck",
            "deck = []\n" + edited("shuffled_deck", "    deck = []\n", ""),
            "shared by every call",
        ),
        (
            "shuffled_deck",
            edited("shuffled_deck", "    random.seed(seed)\n", ""),
            "their order differs",
        ),
        (
            "shuffled_deck",
            edited("shuffled_deck", "    random.shuffle", "    deck = random.shuffle"),
            "`None`",
        ),
        (
            "is_good_landing",
            "def is_good_landing(rule): return rule(1, 2) == 3",
            "forgets the long slides",
        ),
        (
            "is_good_landing",
            "def is_good_landing(rule): return rule(1, 5) == 6",
            "refuses the right rule",
        ),
        (
            "shuffled_deck",
            edited("shuffled_deck", "return deck", "return random.shuffle(deck)"),
            "only makes a change",
        ),
        ("square_of", edited("square_of", "step == HOME", "HOME"), "`HOME` always counts as true"),
        (
            "bumped",
            "def bumped(t, r, s):\n t[:] = [x * (x > 59 or square_of(x, r) != s) for x in t]\n return t",
            "build something new",
        ),
        ("legal_moves", edited("legal_moves", "not in mine", "in mine"), "`end in mine`"),
        ("move_pawn", edited("move_pawn", "square_of(end, player)", "end"), "bumps a rival"),
        ("longest_move", edited("longest_move", " > ", " >= "), "Keep the first"),
        (
            "play_race",
            edited("play_race", " and not", " or not"),
            "agree up to turn 125, when a player wins",
        ),
        (
            "play_race",
            edited("play_race", "pop()", "pop(0)"),
            "On turn 1, your card is `7`, and ours is `3`.",
        ),
        (
            "play_race",
            edited("play_race", "longest_move(moves, card)", "moves[0]"),
            "the longest move is from",
        ),
        (
            "play_race",
            edited("play_race", "player = 0", "player = 1"),
            "On turn 1, player `1` moves in yours",
        ),
        (
            "play_race",
            edited(
                "play_race",
                "while not has_won(pawns[0]) and not has_won(pawns[1])",
                "for turn in range(9)",
            ),
            "up to turn 9. There yours stops",
        ),
        ("my_strategy", "def my_strategy(moves, card, theirs): return moves[0]", "luck alone"),
        ("my_strategy", "def my_strategy(moves, card, theirs): return card", "was offered `[0]`"),
    ],
)
def test_wrong_answers(name, code, words):
    result = result_of(name, code)
    assert result.status != "pass"
    assert words in str(result)


def test_the_tournament_is_charted(screen, variables):
    for name in ("square_of", "landing", "bumped", "my_strategy"):
        run_cell(model(name))
    race.tournament(variables["my_strategy"])
    race.tournament(lambda moves, card, theirs: 1 / 0)
    assert screen[0].text.startswith("It won 2")
    assert screen[0].html.count("<polyline") == 1
    assert "ZeroDivisionError" in screen[1].text
    race.tournament(rules.longest_move)
    assert "with the parameters `moves, card, theirs`" in screen[2].text


def test_naming_a_mistake_leaves_the_learners_dice_alone():
    dice = random.getstate()
    assert result_of("play_race", edited("play_race", "pop()", "pop(0)")).diagnoses[0].id
    assert random.getstate() == dice


def test_a_loaded_case_of_bumped_is_what_the_game_asks_it(game):
    case = next(case for case in EXERCISES["bumped"].cases if position_for("bumped", case))
    write(game, f"def bumped(*case): return list(case[0]) if case != {case} else 1 / 0")
    game.load(position_for("bumped", case))
    assert game.broken
