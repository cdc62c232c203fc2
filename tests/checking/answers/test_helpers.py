"""Each exercise is judged on its own code: in a check, in a game, in a handler and in the grader."""

from pathlib import Path

import pytest

from lessons import check, sorry, virtual_pet
from lessons.jupyter.session import session
from lessons.jupyter.widgets.panel import open_panels
from lessons_teacher.grading.grade import grade_one
from lessons_teacher.grading.intake.handins import HandIn
from tests.authors import hand_in, write_lesson
from tests.grading.downloads import read_gradebook
from tests.support import LESSONS, answers, code_of, edited, model, result_of, run_cell

SLIP = edited("feed", "> 8", ">= 8")
WRONG_FEEDS = [SLIP, "def feed(pet): 1 / 0", "def feed(pet)\n    return pet", "def feed(pet):\n    while True: pass"]  # fmt: skip
BY_TABLE = """ACTIONS = {"f": feed, "s": rest, "p": give_potion, "b": buy_potion, "t": buy_food}
def press(pet, key):
    return ACTIONS[key](pet) if key in ACTIONS else pet"""
WRONG_PRESSES = {
    "NameError": edited("press", "return pet", "return pett"),
    "can reach its end without a `return`": edited("press", "    return pet", ""),
    "still running": edited("press", "    return pet", "    while True:\n        pass"),
}
TIMER = """home = {"pet": new_pet()}
def on_tick():
    home["pet"] = tick(home["pet"])
    describe(home["pet"])"""


pytestmark = pytest.mark.usefixtures("open_notebook")


def write(*cells):
    for cell in cells:
        run_cell(cell)


def opened(command, *arguments, **options):
    command(*arguments, **options)
    return open_panels()[-1]


@pytest.mark.parametrize(
    ("feed", "press"), [*((feed, model("press")) for feed in WRONG_FEEDS), (SLIP, BY_TABLE)]
)
def test_a_right_answer_keeps_its_point_beside_a_wrong_helper(feed, press):
    result = result_of("press", feed, press)
    assert (result.status, "Your `feed` still needs mending" in str(result)) == ("pass", True)


@pytest.mark.parametrize("feed", [*WRONG_FEEDS, "import os\ndef feed(pet): os._exit(1)"])
def test_in_the_gradebook_a_wrong_helper_costs_one_point(feed):
    cells = [feed if "def feed" in cell else cell for cell in answers("virtual_pet")]
    [grade] = grade_one(HandIn("a.ipynb", list(enumerate(cells, 1)), ["virtual_pet"]), LESSONS)
    assert [name for name, mark in grade.marks.items() if mark.topic] == ["feed"]
    assert grade.score == 10


def test_a_helper_that_is_not_started_is_not_replaced():
    result = result_of("press", "def feed(pet): ...", model("press"))
    assert (result.status, "Write `feed` first" in str(result)) == ("wrong", True)


def test_a_later_exercise_cannot_do_the_work_of_an_earlier_one():
    assert result_of("feed", "def press(pet, key): return 1", "def feed(p): return press(p, 'f')").status == "wrong"  # fmt: skip


def test_two_faults_that_cancel_out_earn_no_point():
    feed = edited("feed", "    return pet", "    return [pet]")
    assert result_of("press", feed, edited("press", "feed(pet)", "feed(pet)[0]")).status == "error"


@pytest.mark.parametrize("words", WRONG_PRESSES)
def test_an_answers_own_fault_is_shown_beside_a_wrong_helper(screen, words):
    write(*answers("virtual_pet", SLIP, WRONG_PRESSES[words]))
    game = opened(virtual_pet.play, paused=True).game
    game.press("f")
    check("press")
    in_the_game = " ".join(map(str, game.broken.story))
    assert in_the_game.startswith("Your `press`")
    assert (words in in_the_game, words in screen[-1].text) == (True, True)
    assert {location.function for location in game.broken.locations} <= {"press"}


def test_the_board_blames_the_function_that_broke_it():
    printing = edited("draw_board", "    return", "    print(", "(lines)", "(lines))")
    write(*answers("sorry", edited("slide_end", "(square + 3) % 60", "square + 3"), printing))
    news = opened(sorry.explore, [5])._news.value
    assert ("<code>draw_board</code> returned" in news, "only <code>return</code>" in news) == (True, True)  # fmt: skip
    assert ("slide_end" in news, "last good board" in news) == (False, False)


def test_a_timer_that_fails_runs_once_names_the_wrong_rule_and_says_how_to_go_on():
    write(*answers("virtual_pet", edited("tick", "    return pet", "")), "calls = []")
    write(TIMER.replace("():\n", "():\n    calls.append(1)\n"))
    timer = opened(virtual_pet.timer, session.variables["on_tick"])
    assert (timer.call(), session.variables["calls"]) == (False, [1])
    assert "your <code>tick</code>, which is not right yet" in timer._news.value
    assert "run the cell that makes <code>home</code> again" in timer._news.value
    write(model("tick"), TIMER)
    assert (timer.call(), session.variables["home"]["pet"]["hunger"]) == (True, 1)


def test_a_handler_whose_pet_is_lost_says_how_to_get_it_back():
    write(*answers("virtual_pet"), TIMER, 'home["pet"] = None')
    write('def on_key(key):\n    home["pet"] = press(home["pet"], key)')
    field = opened(virtual_pet.key_field, session.variables["on_key"])
    assert not field.call("t")
    assert "run the cell that makes <code>home</code> again" in field._news.value
    assert "<mark>press(home" in field._news.value


RULES = '''def double(n):
    """Return twice n."""
    return 2 * n

def quadruple(n):
    """Return four times n."""
    return double(double(n))
'''


@pytest.mark.parametrize(
    ("option", "score", "words"),
    [("--open", 1, "still needs mending"), ("--private", 0, "may be the cause")],
)
def test_a_teachers_lesson_scores_the_same_on_screen_and_in_the_gradebook(
    lessons, screen, option, score, words
):
    write_lesson("mine", RULES, "Exercise(rules.double, [(3,)]), Exercise(rules.quadruple, [(3,)])")
    assert lessons(f"build mine {option}")[0] == 0
    written = ["def double(n): return n", 'def quadruple(n): return double(double(n))\ncheck("quadruple")']  # fmt: skip
    hand_in("mine/mine.ipynb", "in/Ada.ipynb", *written)
    write(*code_of(Path("in/Ada.ipynb")))
    assert (words in screen[-2].text, f"{score} out of 2" in screen[-1].text) == (True, True)
    lessons("grade in --lesson mine")
    assert read_gradebook(Path("grades.csv"))[0]["score"] == str(score)
