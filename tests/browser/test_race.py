import re

from playwright.sync_api import expect

from lessons.race import rules
from tests.support import model

PLAY = """from lessons.race.rules import START, HOME
import lessons.race.view
lessons.race.view.DOUBLE_TAP = 0  # These tests play faster than anyone can read.
race.play(seed=1)"""


def test_by_key_button_pawn_and_ring(notebook):
    game = notebook.play(1, PLAY)
    cells, news = notebook.sources(), game.get_by_role("status")
    expect(news).to_contain_text(f"Your card: {rules.shuffled_deck(1)[-1]}.")
    for number, move in {
        1: lambda: game.get_by_label("Race keys").press("1"),
        2: lambda: game.get_by_role("button", name="2: Start").click(),
        3: lambda: game.locator(".race-from[id$=from3]").click(),
        4: lambda: game.locator(".race-from[id$=from4]").click(),
    }.items():
        pawn = game.get_by_role("button", name=re.compile(f"^{number}: "))
        while "→" not in pawn.inner_text():  # It is blocked, so take the topmost ring.
            before = news.inner_text()
            game.locator(".race-to").last.click(force=True)
            expect(news).not_to_have_text(before, use_inner_text=True)
        move()
        expect(pawn).not_to_contain_text("Start")
    assert notebook.sources() == cells


def test_a_rule_takes_over_and_a_broken_one_waits_to_be_fixed(notebook):
    game = notebook.play(1, PLAY)
    notebook.run(2, "def landing(step, card): return step + crad")
    expect(game.get_by_role("status")).to_contain_text("it does know card")
    notebook.run(2, "def landing(step, card): return HOME")
    expect(game).to_contain_text("✗ landing")
    game.get_by_label("Race keys").press_sequentially("1234")
    expect(game.get_by_role("status")).to_contain_text("nobody wins")
    notebook.run(2, model("landing"))
    game.get_by_role("button", name="New game").click()
    expect(game.get_by_role("button", name="4: Start →")).to_be_visible()


def test_a_drill_is_put_in_order_by_keyboard(notebook):
    cell = (
        "def picnic_cost(people):\n    return buns * 3\n    buns = people * 2\ncheck(picnic_cost)"
    )
    notebook.run(1, cell)
    notebook.cells.nth(1).locator(".cm-line").nth(1).click()
    notebook.page.keyboard.press("Alt+ArrowDown")
    notebook.page.keyboard.press("Control+Enter")
    expect(notebook.output(1)).to_contain_text("picnic_cost: Right")
