"""The last lesson's own widgets and clock, and a program that is typed into."""

from playwright.sync_api import expect

from tests.browser.jupyter import wait_until
from tests.support import NOTEBOOKS, answers, code_of, model

SOLVED = code_of(NOTEBOOKS / "solutions/05_your_game.ipynb")
ON_SCREEN = [cell for cell in SOLVED if "ipywidgets" in cell or "def later" in cell]
# The last cell shows every widget, so the others need not.
GAME = "\n".join([*answers("your_game")[1:5], *ON_SCREEN]).replace("\ndisplay(screen", "\n(screen")
TIMERS = "sum(isinstance(each, threading.Timer) for each in threading.enumerate())"


def play_the_stall(stall):
    stall.get_by_role("button", name="Open the stall").click()
    expect(stall).to_contain_text("seconds: 28")
    stall.get_by_text("🍓").click()
    stall.get_by_text("🍓").click()
    expect(stall).to_contain_text("berries: 2")
    stall.get_by_role("textbox").fill("COOK")
    stall.get_by_role("textbox").press("Enter")
    expect(stall).to_contain_text("berries: 0, jam: 1")


def test_the_stall_takes_no_key_from_the_notebook_and_leaves_no_thread(notebook):
    stall = notebook.run(1, GAME)
    play_the_stall(stall)
    notebook.cells.nth(2).locator(".cm-content").click()
    stall.get_by_text("🍓").hover()
    notebook.page.keyboard.type("abd")
    assert notebook.sources()[2] == "abd"
    assert notebook.evaluate(TIMERS) > 0
    notebook.run(1)
    wait_until(lambda: notebook.evaluate(TIMERS) == 0, seconds=15)


def test_a_program_is_checked_and_can_be_typed_into(notebook):
    card = notebook.run(1, model("jam_price") + "\nexit()")
    expect(card).to_contain_text("jam_price: Right")
    notebook.write(2, "jam_price()")
    notebook.cells.nth(2).locator(".cm-content").press("Control+Enter")
    notebook.page.locator(".jp-Stdin-input").fill("7")
    notebook.page.keyboard.press("Enter")
    expect(notebook.output(2)).to_contain_text("35")
    assert notebook.evaluate("'jars' in dir()") is False
