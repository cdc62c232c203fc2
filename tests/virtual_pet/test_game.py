import pytest

from lessons.virtual_pet import LESSON
from lessons.virtual_pet.game import SILENCE, Game
from tests.support import model, run_cell

NEVER = 3600  # The tests take each tick themselves.


@pytest.fixture
def game(variables):
    run_cell("import random")
    game = Game(LESSON, lambda: None, NEVER)
    game.begin()
    game.wake()
    yield game
    game.pause()


@pytest.fixture
def write(game, variables):
    def write(code):
        run_cell(code)
        game.reload_rules()

    return write


def news(game):
    return " ".join(map(str, filter(None, game.news)))


def trouble(game):
    return " ".join(map(str, game.broken.story))


def test_death_ends_the_game_and_its_thread(game):
    clock = game._clock
    for _ in range(200):
        game._on_tick(clock)
    clock.join(60)
    game.press("t")
    game.resume()
    assert (game.age, game.over, game.running, clock.is_alive()) == (179, True, False, False)
    assert game.pet["food"] == 10
    game.restart()
    assert (game.age, game.pet["health"], game.running) == (0, 100, True)


def test_a_tick_that_was_waiting_for_the_lock_is_dropped_after_a_pause(game):
    clock = game._clock
    game.pause()
    game._on_tick(clock)
    assert game.age == 0


def test_keys_leave_the_clock_alone(game):
    clock = game._clock
    game.press("t")
    assert (game.pet["food"], game._clock) == (11, clock)


def test_only_one_pet_ticks_at_a_time(game):
    other = Game(LESSON, lambda: None, NEVER)
    other.restart()
    assert (game.running, other.running) == (False, True)
    game.resume()
    assert (game.running, other.running) == (True, False)


def test_the_learners_feed_runs_before_they_have_written_press(game, write):
    write("def feed(pet):\n    pet['food'] = 77\n    return pet\ndef press(pet, key): ...")
    game.press("f")
    assert game.pet["food"] == 77
    assert list(game.rules.yours) == ["feed"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return pet['fod']", "`KeyError"),
        ("while True: pass", "Your code was still running"),
        ("pet['food'] = 1", "hands nothing back"),
        ("return {'food': 1}", "never looks at `pet`"),
    ],
)
def test_a_broken_rule_pauses_the_game_and_loses_nothing(game, write, body, words):
    game.press("t")
    write(f"def feed(pet):\n    {body}")
    game.press("f")
    assert trouble(game).startswith("Your `feed` is not right yet.")
    assert words in trouble(game)
    assert (game.running, game.pet["food"]) == (False, 11)
    write(model("feed"))
    game.resume()
    assert (game.broken, game.running) == (None, True)


def test_a_key_that_does_nothing_says_why(game, write):
    game.press("p")
    assert "no potion" in news(game)
    write("def buy_food(pet): return pet")
    game.press("t")
    assert "your code changed nothing" in news(game)


def test_the_caretaker_plays_before_each_tick(game, write):
    write("def caretaker(pet):\n    pet['money'] = 999\n    return 't'")
    game.caretaker_plays = True
    game.step()
    assert (game.pet["food"], game.pet["money"], game.running) == (11, 92, False)


def test_a_pet_that_has_not_lived_yet_follows_an_edit_of_new_pet(game, write):
    write(model("new_pet").replace("10,", "3,"))
    game.step()
    write(model("new_pet"))
    assert game.pet["food"] == 3


def test_the_built_in_caretaker_plays_until_theirs_is_written(game):
    game.caretaker_plays = True
    for _ in range(200):
        game._on_tick(game._clock)
    assert (game.age, game.running) == (200, True)


def test_no_exception_ends_the_clock_silently(game, monkeypatch):
    monkeypatch.setattr(game, "_tick", lambda: 1 / 0)
    game._on_tick(game._clock)
    assert "ZeroDivisionError" in trouble(game)


def test_the_news_is_what_really_happened(game, write):
    write("def press(pet, key): return pet")
    game.press("t")
    assert "bought" not in news(game)
    write("def tick(pet): return 1 / 0")
    game.step()
    game.press("s")
    assert "ZeroDivisionError" in trouble(game)
    assert "wide awake" in news(game)  # The older error hides no later news.


def test_a_broken_new_pet_is_not_replaced_by_ours(game, write):
    write("def new_pet(): return 1")
    game.restart()
    game.resume()
    assert ("`new_pet`" in trouble(game), game.running) == (True, False)


def test_an_inverted_is_alive_is_pointed_at(game, write):
    write("def is_alive(pet): return pet['health'] <= 0")
    game.restart()
    assert ("`is_alive` returned `False`" in trouble(game), game.over) == (True, False)


def test_a_restart_leaves_a_paused_game_paused(game):
    game.pause()
    game.restart()
    assert not game.running


def test_a_new_pet_waits_for_a_key_but_a_paused_one_for_resume(game):
    for paused in (False, True):
        game.begin(paused)
        assert not game.running
        game.press("t")
        assert (game.pet["food"], game.running) == (11, not paused)


def test_the_ticks_since_the_page_fell_silent_are_undone(game, monkeypatch):
    now = [0]
    monkeypatch.setattr("lessons.virtual_pet.game.monotonic", lambda: now[0])
    game.pet["hunger"] = 90
    game.set_visible(True)
    for now[0] in range(1, int(SILENCE) + 1):
        game._on_tick(game._clock)
    assert game.pet["health"] == 100 - SILENCE
    now[0] += 1
    game._on_tick(game._clock)
    assert (game.pet["health"], game.age, game.running) == (100, 0, False)


@pytest.mark.parametrize(("next_word", "is_over"), [(2, True), (SILENCE + 1, False)])
def test_a_death_counts_only_if_the_page_saw_it(game, monkeypatch, next_word, is_over):
    now = [0]
    monkeypatch.setattr("lessons.virtual_pet.game.monotonic", lambda: now[0])
    game.pet |= {"hunger": 90, "health": 1}
    game.set_visible(True)
    game._on_tick(game._clock)
    assert game.over
    for now[0] in (next_word, 100):
        game.set_visible(True)
        assert (game.over, game.pet["health"], game.running) == (is_over, int(not is_over), False)


def test_a_death_by_the_step_button_is_never_undone(game, monkeypatch):
    now = [0]
    monkeypatch.setattr("lessons.virtual_pet.game.monotonic", lambda: now[0])
    game.pet |= {"hunger": 90, "health": 2}
    game.set_visible(True)
    game._on_tick(game._clock)
    game.step()
    now[0] = 100
    game.set_visible(True)
    assert game.over
