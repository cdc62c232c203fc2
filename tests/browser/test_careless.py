"""Edited cells, red cells, restarts and reloads: nothing on the page may mislead."""

import re

from playwright.sync_api import expect

from tests.browser.jupyter import SETUP
from tests.support import edited, model

REST = f'{model("rest")}\ncheck("rest")'


def test_a_card_warns_at_the_first_keystroke(notebook):
    card, score = notebook.run(1, REST), notebook.run(2, "progress()")
    expect(card).to_contain_text("Right")
    expect(notebook.cells.locator(".warning:visible")).to_have_count(0)
    notebook.cells.nth(1).locator(".cm-content").press("x")
    for shown in (card, score):
        expect(shown.get_by_text("You have edited a cell")).to_be_visible()
    notebook.run(1, REST)
    expect(notebook.cells.locator(".warning:visible")).to_have_count(0)


def test_a_deleted_red_cell_no_longer_counts(notebook):
    notebook.run(1, REST)
    expect(notebook.append("def rest(pet)\n    pass")).to_contain_text("needs a colon")
    expect(notebook.output(1)).to_contain_text("Your code has changed")
    notebook.command("notebook:delete-cell")
    expect(notebook.run(2, "check(rest)")).to_contain_text("rest: Right")


def test_the_replay_works_by_keyboard(notebook):
    card = notebook.run(1, f"{edited('feed', '> 8', '>= 8')}\ncheck(feed)")
    card.get_by_text("Watch your function run").press("Enter")
    notebook.page.keyboard.press("Tab")
    notebook.page.keyboard.press("ArrowRight")
    expect(card.locator(".step:visible")).to_contain_text('pet["hunger"] >= 8 → True')
    notebook.page.keyboard.press("ArrowRight")
    expect(card.locator(".step:visible mark")).to_have_text('pet["food"] = 9')


def test_run_all_goes_past_red_cells_to_the_score(open_notebook, server):
    notebook = open_notebook(server.copy("01_annalyn.ipynb"))
    for old, new in {"True or True": "False or true", '= ""': "student_name = Ada Rossi"}.items():
        notebook.write(notebook.find(old), new)
    notebook.write(notebook.find("def can_spy"), model("can_spy"))
    notebook.run_all()
    assert ": 1 out of 5" in notebook.score()
    assert re.findall(r"is red, with a `(\w+)`", notebook.score()) == ["SyntaxError", "NameError"]


def test_coming_back(open_notebook, server):
    games = ["virtual_pet.play(paused=True)", "annalyn.explore()"]
    failing = f"{edited('rest', '= 0', '= 1')}\ncheck(rest)"
    notebook = open_notebook(server.write(f"{SETUP}\nset_language('it')", failing, *games))
    notebook.page.set_viewport_size({"width": 1400, "height": 2400})

    def all_is_from_earlier():
        expect(notebook.cells.locator(".earlier:visible")).to_have_count(4)
        expect(notebook.output(2).locator(".earlier")).to_contain_text("Run All Cells")
        expect(notebook.cells.locator(".jupyter-widgets:visible")).to_have_count(0)

    notebook.run_all()
    expect(notebook.game.locator(".camp-picture")).to_be_visible()
    expect(notebook.cells.locator(".earlier:visible")).to_have_count(0)
    notebook.js("await panel.context.save(); await panel.sessionContext.restartKernel();")
    all_is_from_earlier()
    expect(notebook.game.locator(".camp-picture")).to_be_hidden()
    notebook.page.reload()
    notebook.wait_for_kernel()
    all_is_from_earlier()
    notebook.output(1).locator("summary").first.click()
    notebook.output(1).get_by_role("radio").last.check()
    expect(notebook.output(1).locator(".step:visible")).to_contain_text("Restituisce")
    expect(notebook.run(1).locator(".advice")).to_contain_text("Python ha dimenticato")
    notebook.run_all()
    expect(notebook.game.locator(".camp-picture")).to_be_visible()
    expect(notebook.cells.locator(".earlier:visible")).to_have_count(0)
    expect(notebook.page.get_by_text("Jupyter news")).to_have_count(0)


def test_nothing_vouches_for_an_edited_answer_even_after_a_reload(open_notebook):
    notebook = open_notebook()
    camp = notebook.play(1, "annalyn.explore('can_fast_attack')")
    card = notebook.run(2, "def can_fast_attack(k):\n    return not k\ncheck(can_fast_attack)")

    def is_vouched_for(is_so):
        expect(camp.get_by_text("✓").locator("visible=true")).to_have_count(4 * is_so)
        expect(camp.get_by_text("You have edited a rule")).to_be_visible(visible=not is_so)
        expect(card.get_by_text("You have edited a cell")).to_be_visible(visible=not is_so)

    is_vouched_for(True)
    right = notebook.sources()[2]
    notebook.write(2, right.replace("not ", ""))
    is_vouched_for(False)
    notebook.js("await panel.context.save();")
    notebook.page.reload()
    notebook.wait_for_kernel()
    is_vouched_for(False)
    notebook.write(2, right)
    notebook.run(2)
    is_vouched_for(True)


def test_a_comment_may_stand_above_the_golf_line(notebook):
    card = notebook.run(1, "# My best try\n\n%%golf sorry\nprint(1 / 0)")
    expect(card).to_contain_text("this program is not right yet")
    expect(card).to_contain_text("line 4")
