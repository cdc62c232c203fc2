"""A game's list of exercises, and the warnings that it shares with the cards."""

import re

import pytest

from lessons import annalyn, check, progress, virtual_pet
from lessons.jupyter.session import session
from tests.support import answers, edited, model, run_cell


@pytest.fixture(autouse=True)
def closed_afterwards(variables):
    yield
    for view in list(session.views):
        view.close()


def listed(lesson):
    return session.game_of(lesson.LESSON)._exercises.value


def test_each_exercise_is_listed_with_its_true_state(screen):
    virtual_pet.play()
    for cell in [model("rest"), edited("feed", "> 8", ">= 8"), "def tick(pet): return 1 / 0"]:
        run_cell(cell)
    signs = dict(each[::-1] for each in re.findall(r">([✓✗!○])</span> (\w+)", listed(virtual_pet)))
    assert {n: s for n, s in signs.items() if s != "○"} == {"rest": "✓", "feed": "✗", "tick": "!"}
    assert (len(signs), "1 out of 11" in listed(virtual_pet)) == (11, True)


def test_a_syntax_error_is_said_once(screen):
    virtual_pet.play(paused=True)
    run_cell(model("rest"), "cell")
    run_cell("def rest(pet)\n    return pet", "cell")
    panel = session.game_of(virtual_pet.LESSON)
    assert ">!</span> rest" in listed(virtual_pet)
    panel.game.press("s")
    assert (panel._news.value + listed(virtual_pet)).count("stopped with an error") == 1


def test_the_game_plays_the_copy_that_ran_last_and_says_which_one_counts(screen, variables):
    annalyn.explore()
    variables.update(check=check, student_name="Ada")
    for number, code in enumerate(answers("annalyn"), 26):
        run_cell(code, f"cell {number}", number)
    run_cell("def stealth_attack_damage(seen): return 7\ncheck('stealth_attack_damage')", "scratch")
    progress()
    for text in (screen[-2].text, listed(annalyn)):
        assert "counts for your grade: the one that cell [30] gives" in text
    assert ("Not right yet" in screen[-2].text, "5 out of 5" in screen[-1].text) == (True, True)
    assert "✗ differs" in session.game_of(annalyn.LESSON)._table.value
    run_cell("", "scratch")
    assert "[30]" not in listed(annalyn)
