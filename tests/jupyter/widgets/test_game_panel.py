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


def test_a_second_copy_is_named_with_what_it_may_cost(screen, variables):
    annalyn.explore()
    variables.update(check=check, student_name="Ada")
    right = model("stealth_attack_damage") + "\ncheck('stealth_attack_damage')"
    for number, code in enumerate(answers("annalyn")[:-1]):
        run_cell(code, f"cell {number}")
    run_cell(right, "exercise", count=30)
    run_cell("def stealth_attack_damage(seen): return 7", "scratch", count=31)
    named = "a second `stealth_attack_damage`, in cell [31], and it is not right"
    assert named in screen[-1].text
    run_cell(right, "exercise", count=32)
    progress()
    for text in (screen[-2].text, screen[-1].text):
        assert (named in text, "cell [31] can cost you this point" in text) == (True, True)
    assert "in cell [31]" in listed(annalyn)
    run_cell("", "scratch")
    assert "[31]" not in screen[-2].text + listed(annalyn)
