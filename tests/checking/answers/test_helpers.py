"""Each exercise is judged on its own code: in a check, in a game, in a handler and in the grader."""

from pathlib import Path

import pytest

from lessons import check, sorry, virtual_pet
from lessons.checking.feedback.exceptions import STOPS
from lessons.checking.judge import HELPER_REPLACED
from lessons.jupyter.session import session
from lessons.jupyter.widgets.panel import open_panels
from lessons_teacher.grading.grade import grade_one
from lessons_teacher.grading.intake.handins import HandIn
from lessons_teacher.grading.runner.supervisor import Runner
from tests.authors import hand_in, write_lesson
from tests.grading.downloads import read_gradebook
from tests.support import (
    LESSONS,
    Said,
    answers,
    code_of,
    diagnosis_of,
    edited,
    listen,
    model,
    result_of,
    run_cell,
)

SLIP = edited("feed", "> 8", ">= 8")
WRONG_FEEDS = [SLIP, "def feed(pet): 1 / 0", "def feed(pet)\n    return pet", "def feed(pet):\n    while True: pass"]  # fmt: skip
BY_TABLE = """ACTIONS = {"f": feed, "s": rest, "p": give_potion, "b": buy_potion, "t": buy_food}
def press(pet, key):
    return ACTIONS[key](pet) if key in ACTIONS else pet"""
WRONG_PRESSES = [
    (edited("press", "return pet", "return pett"), Said(error="NameError: name 'pett' is not defined")),
    (edited("press", "    return pet", ""), Said("no-last-return")),
    (edited("press", "    return pet", "    while True:\n        pass"), STOPS["endless"]),
]  # fmt: skip
TIMER = """home = {"pet": new_pet()}
def on_tick():
    home["pet"] = tick(home["pet"])
    describe(home["pet"])"""
LOST_PET = Said(name="home", place='home["pet"]')


pytestmark = pytest.mark.usefixtures("open_notebook")


@pytest.fixture(scope="module")
def runner():
    with Runner() as runner:
        yield runner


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
    assert (result.status, result.tips) == ("pass", [HELPER_REPLACED.about(name="feed")])


@pytest.mark.parametrize("feed", [*WRONG_FEEDS, "import os\ndef feed(pet): os._exit(1)"])
def test_in_the_gradebook_a_wrong_helper_costs_one_point(runner, feed):
    cells = [feed if "def feed" in cell else cell for cell in answers("virtual_pet")]
    [grade] = grade_one(
        HandIn("a.ipynb", list(enumerate(cells, 1)), ["virtual_pet"]), LESSONS, runner
    )
    assert [name for name, mark in grade.marks.items() if mark.topic] == ["feed"]
    assert grade.score == 10


def test_a_helper_that_is_not_started_is_not_replaced():
    result = result_of("press", "def feed(pet): ...", model("press"))
    assert result.status == "wrong"
    assert diagnosis_of(result) == Said("helper-not-written", name="feed")


def test_a_later_exercise_cannot_do_the_work_of_an_earlier_one():
    assert result_of("feed", "def press(pet, key): return 1", "def feed(p): return press(p, 'f')").status == "wrong"  # fmt: skip


def test_two_faults_that_cancel_out_earn_no_point():
    feed = edited("feed", "    return pet", "    return [pet]")
    assert result_of("press", feed, edited("press", "feed(pet)", "feed(pet)[0]")).status == "error"


@pytest.mark.parametrize(("press", "fault"), WRONG_PRESSES, ids=["error", "no return", "endless"])
def test_an_answers_own_fault_is_shown_beside_a_wrong_helper(screen, monkeypatch, press, fault):
    messages_in = listen(monkeypatch)
    write(*answers("virtual_pet", SLIP, press))
    game = opened(virtual_pet.play, paused=True).game
    game.press("f")
    check("press")
    assert game.broken.story[0] == Said(name="press")
    assert fault in game.broken.story
    assert fault in messages_in(screen[-1].text)
    assert {location.function for location in game.broken.locations} <= {"press"}


def test_the_board_blames_the_function_that_broke_it(monkeypatch):
    messages_in = listen(monkeypatch)
    printing = edited("draw_board", "    return", "    print(", "(lines)", "(lines))")
    write(*answers("sorry", edited("slide_end", "(square + 3) % 60", "square + 3"), printing))
    news = opened(sorry.explore, [5])._news.value
    assert Said(name="draw_board", got="None") in messages_in(news)
    assert Said("print-for-return") in messages_in(news)
    assert ("slide_end" in news, "last good board" in news) == (False, False)


def test_a_timer_that_fails_runs_once_names_the_wrong_rule_and_says_how_to_go_on(monkeypatch):
    messages_in = listen(monkeypatch)
    write(*answers("virtual_pet", edited("tick", "    return pet", "")), "calls = []")
    write(TIMER.replace("():\n", "():\n    calls.append(1)\n"))
    timer = opened(virtual_pet.timer, session.variables["on_tick"])
    assert (timer.call(), session.variables["calls"]) == (False, [1])
    assert Said(name="tick") in messages_in(timer._news.value)
    assert LOST_PET in messages_in(timer._news.value)
    write(model("tick"), TIMER)
    assert (timer.call(), session.variables["home"]["pet"]["hunger"]) == (True, 1)


def test_a_handler_whose_pet_is_lost_says_how_to_get_it_back(monkeypatch):
    messages_in = listen(monkeypatch)
    write(*answers("virtual_pet"), TIMER, 'home["pet"] = None')
    write('def on_key(key):\n    home["pet"] = press(home["pet"], key)')
    field = opened(virtual_pet.key_field, session.variables["on_key"])
    assert not field.call("t")
    assert LOST_PET in messages_in(field._news.value)
    assert "<mark>press(home" in field._news.value


RULES = '''def double(n):
    """Return twice n."""
    return 2 * n

def quadruple(n):
    """Return four times n."""
    return double(double(n))
'''


@pytest.mark.parametrize(
    ("option", "score", "message"),
    [
        ("--open", 1, HELPER_REPLACED.about(name="double")),
        ("--private", 0, Said("wrong-helper", name="double")),
    ],
)
def test_a_teachers_lesson_scores_the_same_on_screen_and_in_the_gradebook(
    lessons, screen, monkeypatch, option, score, message
):
    messages_in = listen(monkeypatch)
    write_lesson("mine", RULES, "Exercise(rules.double, [(3,)]), Exercise(rules.quadruple, [(3,)])")
    assert lessons(f"build mine {option}")[0] == 0
    written = ["def double(n): return n", 'def quadruple(n): return double(double(n))\ncheck("quadruple")']  # fmt: skip
    hand_in("mine/mine.ipynb", "in/Ada.ipynb", *written)
    write(*code_of(Path("in/Ada.ipynb")))
    assert message in messages_in(screen[-2].text)
    assert Said(score=score, total=2) in messages_in(screen[-1].text)
    lessons("grade in --lesson mine")
    assert read_gradebook(Path("grades.csv"))[0]["score"] == str(score)
