"""The last lesson: answers from an empty cell, a game in any words, and its name."""

import subprocess
import sys
from pathlib import Path

import pytest

from lessons import catalogue
from tests.authors import notebook_after, write_lesson
from tests.grading.downloads import fill, read_gradebook
from tests.support import NOTEBOOKS, Said, answers, diagnosis_of, edited, model, result_of


def test_the_game_may_have_the_learners_own_words_but_must_end_when_it_is_won():
    own = edited("jam_stall", '"🏆"', '"Hai vinto!"', "while", 'print("Ciao!")\nwhile', '"> "', "")
    assert result_of("jam_stall", own).status == "pass"
    assert result_of("jam_stall", edited("jam_stall", ">= 20", "> 20")).status == "wrong"


def test_a_program_that_python_cannot_read_is_no_part_of_another_answer():
    assert not result_of(
        "read_number", "%%program jam_price\nreturn 5", "def read_number(t): 1"
    ).tips


def test_a_function_with_a_slip_in_its_name_is_found():
    result = result_of("read_number", edited("read_number", "read_number", "readNumber"))
    assert diagnosis_of(result).id == "misnamed"


@pytest.mark.parametrize(
    ("name", "old", "new", "finding"),
    [
        ("jam_price", "print(jars * 5)", "return jars * 5", Said("return-in-program")),
        ("jam_price", "print(jars * 5)", "def f():\n    print(jars * 5)", Said("never-called")),
        ("jam_price", "print(jars * 5)", "jars * 5", Said("unprinted")),
        ("jam_stall", "print(show_stall(stall))", "show_stall(stall)", Said("unprinted")),
        ("read_number", "ValueError", "valueerror", Said("misspelt-name", near="ValueError")),
        ("read_number", "ValueError", '"ValueError"', Said("not-an-error")),
        ("read_number", "except ValueError:", "if not text:", Said("try-alone")),
        ("show_stall", "stall.items()", "stall", Said("only-keys", name="stall")),
    ],
)
def test_the_slips_that_this_lesson_invites_are_named(name, old, new, finding):
    assert diagnosis_of(result_of(name, edited(name, old, new))) == finding


def test_the_game_runs_outside_a_notebook_as_the_lesson_says(tmp_path):
    code = [*answers("your_game")[1:5], model("jam_stall").partition("\n")[2]]
    (tmp_path / "jam.py").write_text("\n".join(code), "utf-8")
    command, typed = [sys.executable, "-IS", "-Xutf8", "jam.py"], "pick 5\npick 3\ncook 4\nsell 4\n"
    said = subprocess.check_output(command, cwd=tmp_path, input=typed, encoding="utf-8")
    assert said.endswith("coins: 20\n🏆\n")


def test_a_teachers_lesson_of_the_same_name_is_still_built_and_graded(lessons, monkeypatch):
    catalogue.load("your_game")
    for name in [each for each in sys.modules if each.startswith("lessons.your_game")]:
        monkeypatch.setitem(sys.modules, name, sys.modules[name])  # So ours are put back.
    rules = 'STEP = 2\ndef hop(n):\n    """Hop."""\n    return n + STEP\n'
    write_lesson(
        "your_game", rules, "Exercise(rules.hop, [(1,), (5,)])", "@setup STEP\n@exercise hop"
    )
    assert lessons("build your_game")[0] == 0
    work = notebook_after("your_game/your_game.ipynb", "def hop(n): return STEP + n")
    ours = (NOTEBOOKS / "solutions/05_your_game.ipynb").read_bytes()
    fill(Path("in"), {"Ann/your_game.ipynb": work, "Bo/05_your_game.ipynb": ours})
    for options, scores in {"--lesson your_game": ["1", ""], "": ["", "6"]}.items():
        assert lessons(f"grade in {options}")[0] == 0
        assert [row["score"] for row in read_gradebook(Path("grades.csv"))] == scores
