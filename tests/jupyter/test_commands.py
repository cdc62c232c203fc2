import pytest

import lessons
from lessons import (
    annalyn,
    check,
    hint,
    progress,
    race,
    solution,
    sorry,
    starter,
    virtual_pet,
)
from lessons.checking.drills import gap
from lessons.checking.exercise import Lesson
from lessons.jupyter.session import session
from tests.support import answers, model, run_cell, run_module


def test_the_public_names():
    assert lessons.__all__ == [
        "____",
        "check",
        "hint",
        "predict",
        "progress",
        "set_language",
        "solution",
        "starter",
        "watch",
    ]
    assert annalyn.__all__ == ["bug_hunt", "explore"]
    assert virtual_pet.__all__ == ["bug_hunt", "key_field", "play", "simulate", "timer"]
    assert race.__all__ == ["bug_hunt", "play", "tournament"]
    assert sorry.__all__ == ["EMPTY_BOARD", "bug_hunt", "explore"]


def test_check_takes_a_function_a_lambda_or_a_name(screen, variables):
    run_cell(f"{model('can_spy')}\ncan_fast_attack = lambda k: not k")
    for given in (variables["can_spy"], variables["can_fast_attack"], "can_spy"):
        check(given)
    assert [card.text.split(": ")[1][:5] for card in screen] == ["Right"] * 3
    assert "Compare with the model answer" in screen[0].html


def test_a_failing_card_does_not_give_the_answer_away(screen, variables):
    run_cell("def can_spy(k, a, p): return k")
    check("can_spy")
    assert "knight_is_awake or" not in screen[0].html


def test_hints_come_one_at_a_time(screen):
    for _ in range(4):
        hint("tick")
    assert [card.text.count("Hint ") for card in screen] == [1, 2, 3, 3]
    assert 'solution("tick")' in screen[2].text


def test_solution_and_starter(screen):
    solution("can_fast_attack")
    starter("can_fast_attack")
    head = (
        'def can_fast_attack(knight_is_awake):\n    """Return True when the knight is asleep."""\n'
    )
    assert screen[0].text.endswith(head + "    return not knight_is_awake")
    assert screen[1].text.endswith(head + "    ____")


def test_progress(screen, variables):
    progress()
    for code in answers("sorry")[:3]:
        run_cell(code)
    progress()
    assert "No exercise has been run" in screen[0].text
    assert screen[1].text.startswith("The Sorry! board: 3 out of 4")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: check("canSpy"), "Did you mean `can_spy`?"),
        (lambda: check("zzz"), "Choose from"),
        (lambda: check(True), "name in quotes"),
        (lambda: check("can_spy", True), "check(exercise=None)"),
        (lambda: hint(), "name in quotes"),
        (lambda: lessons.set_language("xx"), "Choose from: en"),
        (lambda: annalyn.explore("tick"), "Choose from"),
        (lambda: annalyn.bug_hunt(1, 2), "four booleans"),
        (lambda: virtual_pet.play(interval=0.1), "from 0.5 to 1"),
        (lambda: virtual_pet.play(pause=True), "play(paused=False, interval=0.75)"),
        (lambda: virtual_pet.simulate("f"), "function itself"),
        (lambda: virtual_pet.simulate(ticks=0), "from 1 to 10000"),
        (lambda: virtual_pet.simulate(lambda pet: pet["x"]), "KeyError"),
        (lambda: virtual_pet.simulate(lambda pet: 3), "returns one key"),
        (lambda: virtual_pet.key_field(None), "function itself"),
        (lambda: virtual_pet.bug_hunt(sleep=80), "at most 79"),
        (lambda: virtual_pet.bug_hunt(slep=8), "Name each stat"),
        (lambda: sorry.explore(count_from=2), "from 0 or from 1"),
        (lambda: sorry.bug_hunt([80]), "no square 80"),
        (lambda: race.play(5), "Give the function itself"),
        (lambda: race.play(seed="x"), "whole number"),
        (lambda: race.tournament("f"), "function itself"),
        (lambda: race.bug_hunt([70], 1, 3), "list of steps"),
    ],
)
def test_bad_input_gets_a_sentence(screen, variables, call, words):
    call()
    assert words in screen[0].text


@pytest.mark.parametrize(
    ("hunt", "miss", "hit"),
    [
        (
            annalyn.bug_hunt,
            lambda hunt: hunt(True, True, True, True),
            lambda hunt: hunt(False, False, False, True),
        ),
        (
            virtual_pet.bug_hunt,
            lambda hunt: hunt(hunger=69, sleep=79),
            lambda hunt: hunt(hunger=70, sleep=79),
        ),
        (sorry.bug_hunt, lambda hunt: hunt([0, 20]), lambda hunt: hunt(57)),
        (race.bug_hunt, lambda hunt: hunt([5], 1, 34), lambda hunt: hunt([65], 1, None)),
    ],
)
def test_bug_hunts(screen, hunt, miss, hit):
    hunt(), miss(hunt), hit(hunt)
    assert "def suspect(" in screen[0].text
    assert "gets this one right" in screen[1].text
    assert screen[2].text.startswith("Caught!")


def test_a_life_is_charted(screen):
    virtual_pet.simulate()
    assert screen[0].text.startswith("The pet died on tick 179.")
    assert "<svg" in screen[0].html


def test_importing_loads_nothing_heavy(tmp_path):
    heavy = "{'matplotlib', 'ipywidgets', 'jinja2', 'babel', 'pytest', 'nbval'}"
    (tmp_path / "probe.py").write_text(
        f"import lessons, sys; print({heavy} & set(sys.modules))", "utf-8"
    )
    assert run_module("probe", cwd=tmp_path).stdout == "set()\n"


def test_progress_keeps_to_the_lesson_that_the_set_up_cell_imports(screen, variables):
    run_cell(f"from lessons import annalyn\n{model('can_spy')}\ndef describe(camp): return 1")
    progress()
    assert [card.text.partition("\n")[0] for card in screen] == [
        "Annalyn's infiltration: 1 out of 5"
    ]


def is_old(age):
    """Return True from 18 up."""
    return age >= 18


def test_a_drill_whose_starter_is_not_python_can_be_checked(variables, screen):
    drill = gap(is_old, [(17,), (18,)], ">=")
    session.own_lessons["mine"] = Lesson("mine", "Mine", [], drills=[drill])
    run_cell("def is_old(age):\n    return age > 17")
    check("is_old")
    assert screen[-1].text.startswith("✓")
