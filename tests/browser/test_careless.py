"""Edited cells, red cells, restarts and reloads: nothing on the page may mislead."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.jupyter import SETUP
from tests.support import NOTEBOOKS, edited, model

REST = f'{model("rest")}\ncheck("rest")'


def test_a_card_warns_at_the_first_keystroke(notebook):
    card, score = notebook.run(1, REST), notebook.run(2, "progress()")
    expect(card).to_contain_text("Right")
    expect(notebook.cells.locator(".warning:visible")).to_have_count(0)
    notebook.cells.nth(1).locator(".cm-content").press("x")
    expect(card.get_by_text("You have edited a cell")).to_be_visible()
    notebook.write(1, REST.replace("= 0", "= 1"))
    expect(score.get_by_text("Your code has changed")).to_be_visible()
    notebook.run(1, REST)
    expect(notebook.cells.locator(".warning:visible")).to_have_count(0)


def test_a_check_draws_nothing_that_the_answer_displays(notebook):
    drawing = "from IPython.display import HTML, display\ndef rest(pet): display(HTML('<hr>'))"
    card = notebook.run(1, f"{drawing}\ncheck(rest)")
    expect(card).to_contain_text("Not right yet")
    assert (card.locator("hr").count(), notebook.run(2, "rest(0)").locator("hr").count()) == (0, 1)


def test_a_deleted_red_cell_no_longer_counts(notebook):
    notebook.run(1, REST)
    expect(notebook.append("def rest(pet)\n    pass")).to_contain_text("needs a colon")
    expect(notebook.run(2, "progress()")).to_contain_text("is red")
    notebook.select(3)
    notebook.command("notebook:delete-cell")
    expect(notebook.output(2)).to_contain_text("Your code has changed")
    expect(notebook.run(2, "check(rest)")).to_contain_text("rest: Right")


def test_the_replay_works_by_keyboard(notebook):
    card = notebook.run(1, f"{edited('feed', '> 8', '>= 8')}\ncheck(feed)")
    card.get_by_text("Watch your function run").press("Enter")
    notebook.page.keyboard.press("Tab")
    notebook.page.keyboard.press("ArrowRight")
    expect(card.locator(".step:visible")).to_contain_text('pet["hunger"] >= 8 → True')
    notebook.page.keyboard.press("ArrowRight")
    expect(card.locator(".step:visible mark")).to_have_text('pet["food"] = 9')


FAST = "def can_fast_attack(k):\n    return not k"


@pytest.mark.parametrize(
    "commands",
    [["delete-cell"], ["change-cell-to-markdown"], ["edit", "clear-cell-output"]],
    ids=" ".join,
)
def test_no_tick_is_left_for_an_answer_that_is_gone(notebook, commands):
    camp = notebook.play(1, "annalyn.explore('can_fast_attack')")
    number = len(notebook.sources())
    notebook.append(FAST)
    card = notebook.run(2, "check(can_fast_attack)\nprogress()")
    expect(camp.get_by_text("✓")).to_have_count(4)
    expect(card.locator(".warning:visible")).to_have_count(0)
    notebook.select(number)
    for command in commands:
        if command == "edit":
            notebook.write(number, FAST.replace("not ", ""))
        else:
            notebook.command(f"notebook:{command}")
    expect(camp.get_by_text("✓")).to_have_count(0)
    expect(card.locator(".stale > .warning")).to_have_count(2)
    expect(notebook.run(2, "progress()")).to_contain_text("0 out of 5")
    notebook.js("panel.model.sharedModel.deleteCellRange(3, panel.model.cells.length);")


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


def test_nothing_vouches_for_an_edited_answer_out_of_view_after_a_reload(open_notebook, server):
    filler = ["\n" * 40] * 6
    cells = [SETUP, "annalyn.explore('can_fast_attack')", "check(can_fast_attack)", *filler, FAST]
    notebook = open_notebook(server.write(*cells))
    for number in (0, 1, 9, 2):
        notebook.run(number)
    camp, card = notebook.game, notebook.output(2)

    def is_vouched_for(is_so):
        expect(camp.get_by_text("You have edited a rule")).to_be_visible(visible=not is_so)
        expect(camp.get_by_text("✓")).to_have_count(4 * is_so)
        expect(card.locator(".warning:visible")).to_have_count(int(not is_so))

    is_vouched_for(True)
    notebook.js("await panel.context.save();")
    notebook.page.reload()
    notebook.wait_for_kernel()
    is_vouched_for(True)
    notebook.write(9, FAST.replace("not ", ""))
    is_vouched_for(False)
    notebook.js("await panel.context.save();")
    notebook.page.reload()
    notebook.wait_for_kernel()
    is_vouched_for(False)
    notebook.run(9, FAST)
    is_vouched_for(True)


def test_a_notebook_that_is_not_trusted_shows_no_false_warning(open_notebook, server):
    saved = json.loads((NOTEBOOKS / "solutions/01_annalyn.ipynb").read_bytes())
    saved["cells"] = [cell for cell in saved["cells"] if cell.get("outputs")][:4]
    (server.folder / "untrusted.ipynb").write_text(json.dumps(saved), "utf-8")
    notebook = open_notebook("untrusted.ipynb")
    expect(notebook.cells.locator(".lessons .warning").first).to_be_attached()
    assert notebook.js("return panel.model.cells.get(0).trusted;") is False
    expect(notebook.cells.locator(".warning:visible")).to_have_count(0)


def test_after_a_shutdown_the_game_and_the_cards_say_so(open_notebook):
    notebook = open_notebook()
    pet, card = notebook.play(1, "virtual_pet.play()"), notebook.run(2, REST)
    expect(card).to_contain_text("Right")
    notebook.js("await panel.sessionContext.shutdown();")
    expect(pet.get_by_text("This game is not running")).to_be_visible()
    expect(pet.get_by_label("Pet keys")).to_be_hidden()
    expect(card.locator(".earlier")).to_be_visible()


def test_a_comment_may_stand_above_the_golf_line(notebook):
    card = notebook.run(1, "# My best try\n\n%%golf sorry\nprint(1 / 0)")
    expect(card).to_contain_text("this program is not right yet")
    expect(card).to_contain_text("line 4")
