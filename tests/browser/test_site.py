"""Python on the built site: the games, the checks, and cells that never end."""

import re

import pytest
from playwright.sync_api import expect

from lessons.jupyter.rendering import render
from tests.browser.jupyter import SETUP
from tests.browser.school import LessonPage, built_site, new_device, school_host
from tests.browser.test_your_game import GAME, play_the_stall
from tests.support import edited, model

pytestmark = pytest.mark.other_front_ends
TABLET = {"viewport": {"width": 820, "height": 1100}, "has_touch": True}
FLOOD = "n = 1\nwhile n < 10: print(n)"


@pytest.fixture(scope="module")
def notebook(chromium, tmp_path_factory):
    """Python takes long to start, so the tests share one."""
    with (
        school_host(tmp_path_factory) as host,
        new_device(chromium, host, **TABLET) as device,
    ):
        notebook = LessonPage.open(device, host, "00_start_here.ipynb", "Ada")
        notebook.wait_for_python()
        expect(notebook.run(notebook.find("set_language"))).to_contain_text("kept in this browser")
        notebook.js("panel.model.sharedModel.deleteCellRange(0, panel.model.cells.length);")
        notebook.append(SETUP)
        yield notebook


def test_no_solution_is_in_it_unless_asked_for(tmp_path_factory):
    assert not [
        path for path in built_site(tmp_path_factory).rglob("*") if "solutions" in path.parts
    ]


def test_the_pet_by_key_and_by_touch(notebook):
    pet = notebook.append("virtual_pet.play()")
    pet.get_by_label("Pet keys").press("t")
    expect(pet).to_contain_text("Food: 11")
    expect(pet).to_contain_text(re.compile(r"Hunger: [2-9]"))
    pet.get_by_role("button", name="Buy potion (b)").tap()
    expect(pet).to_contain_text("Potions: 1")
    pet.get_by_role("button", name="Pause").tap()
    expect(pet).to_contain_text("The game is paused")


def test_the_other_games_by_touch(notebook):
    games = notebook.append("annalyn.explore()\nsorry.explore()")
    games.get_by_label("Dog present", exact=True).tap()
    expect(games.locator(".open-cage")).to_have_count(1)
    games.locator(".board-square").nth(57).tap()
    expect(games).to_contain_text("57 slides to 0.")
    race = notebook.append("race.play(seed=1)")
    race.locator(".race-to").last.tap()
    expect(race.get_by_role("status")).to_contain_text("Red draws")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (f"{edited('feed', '> 8', '>= 8')}\ncheck(feed)", "Watch your function run"),
        ("def rest(pet):\n    while True: pass\ncheck(rest)", "still running"),
        ("import time\ndef rest(pet):\n    while True: time.sleep(1)\ncheck(rest)", "too long"),
        ("def rest(pet): input()\ncheck(rest)", "asked for input()"),
        ("def rest(pet): exit()\ncheck(rest)", "called exit()"),
        ("virtual_pet.simulate()", "The pet died on tick 179."),
        (f"%%golf virtual_pet\n{render('virtual_pet/golf.txt')}", "Right, in 314 bytes."),
        (
            "import threading\nt = threading.Thread(target=print, args=[6])\nt.start(), t.join(), 6 * 7",
            "42",
        ),
        ("False or true", "NameError"),
        ("Not True", "no capital letters"),
    ],
    ids=lambda text: text[:20],
)
def test_cells(notebook, code, words):
    expect(notebook.append(code)).to_contain_text(words)


def test_the_last_lessons_clock_ticks_and_its_programs_are_checked(notebook):
    play_the_stall(notebook.append(GAME))
    expect(notebook.append(model("jam_stall"))).to_contain_text("jam_stall: Right")


def test_a_card_knows_its_cell(notebook):
    notebook.append(model("buy_food"))
    cell = notebook.find("def buy_food")
    card = notebook.append("check(buy_food)")
    expect(card).to_contain_text("Right")
    notebook.run(cell, edited("buy_food", "def", "Def"))
    expect(card).to_contain_text("Your code has changed")


@pytest.mark.parametrize(
    "code",
    ["for n in range(10**5): print(n)", "for n in range(10**4): display(n)", "print('x' * 10**7)"],
)
def test_too_much_output_is_hidden_and_the_cell_runs_on_to_its_error(notebook, code):
    notebook.append(f"{code}\n1 / 0")
    shown = notebook.outputs(notebook.find(code))
    assert shown.count("the rest is hidden") == 2  # As HTML and as text.
    assert "ZeroDivisionError" in shown
    assert len(shown) < 100_000
    expect(notebook.append("print(6 * 7)")).to_contain_text("42")
    notebook.js("panel.model.sharedModel.deleteCell(argument);", notebook.find(code))


def test_input_and_the_way_out_of_an_endless_cell(notebook):
    notebook.js("panel.model.sharedModel.deleteCellRange(1, panel.model.cells.length);")
    notebook.append("answer = 6 * 7")
    notebook.start(f"print(input('Name? ') * 2)\n{FLOOD}")
    notebook.page.locator(".jp-Stdin-input").fill("Ada")
    notebook.page.keyboard.press("Enter")
    endless = notebook.output(notebook.find(FLOOD))
    expect(endless).to_contain_text(re.compile("AdaAda.*press ■", re.DOTALL))
    notebook.page.locator("[data-command='notebook:interrupt-kernel']").tap()
    notebook.page.get_by_role("button", name="Stop and restart").tap()
    expect(notebook.status).to_contain_text("Python is on its way")
    notebook.wait_for_python()
    expect(notebook.append("answer, 'n' in dir()")).to_contain_text("(42, False)")


def test_the_notebook_reopens_after_a_reload_in_the_middle_of_a_flood(notebook):
    notebook.append("before = 'kept'")
    notebook.start(f"{FLOOD}  # again")
    expect(notebook.output(notebook.find("# again"))).to_contain_text("press ■")
    notebook.reload()
    notebook.wait_for_python()
    assert f"{FLOOD}  # again" in notebook.sources()
    expect(notebook.append("before, 'n' in dir()")).to_contain_text("('kept', False)")
