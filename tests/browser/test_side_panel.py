"""The game stays beside the notebook, whatever the learner does to the page."""

import pytest
from playwright.sync_api import expect

from tests.browser.jupyter import SETUP, TOKEN, Notebook, wait_until
from tests.support import edited

LAPTOP, NARROW = {"width": 1366, "height": 657}, {"width": 700, "height": 768}
PHONE = {"width": 400, "height": 800}


@pytest.mark.parametrize(
    ("game", "code", "shows"),
    [
        ("virtual_pet.play()", edited("feed", "> 8", ">= 8") + "\ncheck(feed)", "Hunger: 8"),
        ("sorry.explore()", edited("slide_end", " % 60", "") + "\ncheck(slide_end)", "57 slides to 60"),
        ("race.play()", "HOME = 65\n" + edited("landing", "+ 4", "+ 3") + "\ncheck(landing)", "1: Start → 9"),
    ],
    ids=["pet", "board", "race"],
)  # fmt: skip
def test_the_card_and_the_game_are_in_view_together(notebook, game, code, shows):
    notebook.page.set_viewport_size(LAPTOP)
    panel, card = notebook.play(1, game), notebook.run(2, code)
    card.get_by_role("button", name="Try this case in the game").click()
    expect(panel).to_contain_text(shows)
    expect(panel.locator(".exercises .wrong")).to_be_in_viewport(ratio=1)
    cells = notebook.panel.locator(".jp-Notebook").bounding_box()
    assert cells["x"] + cells["width"] <= panel.bounding_box()["x"] + 1


def test_one_key_reaches_the_game_and_escape_returns_to_the_cursor(notebook):
    notebook.page.set_viewport_size(LAPTOP)
    pet, keyboard = notebook.play(1, "virtual_pet.play(paused=True)"), notebook.page.keyboard
    notebook.cells.nth(2).locator(".cm-content").click()
    for key in ("1", "F2", "b", "Escape", "2", "Alt+g", "b", "Escape", "3"):
        keyboard.press(key)
    expect(pet).to_contain_text("Potions: 2")
    assert notebook.sources()[2] == "123"


def test_escape_returns_to_the_cursor_after_a_click_in_the_game(notebook):
    camp, keyboard = notebook.play(1, "annalyn.explore()"), notebook.page.keyboard
    notebook.cells.nth(2).locator(".cm-content").click()
    keyboard.type("a  b")
    for target in (camp.get_by_label("Dog present"), camp.locator(".camp-picture")):
        keyboard.press("ArrowLeft")
        target.click()
        keyboard.press("Escape")
    keyboard.type("or")
    assert notebook.sources()[2] == "a or b"


@pytest.mark.parametrize(
    ("game", "code", "parts"),
    [
        ("annalyn.explore()", edited("can_free_prisoner", " or ", " and "), ".truth, .results"),
        ("virtual_pet.play()", edited("feed", "> 8", ">= 8"), "input, .widget-button, .pet-bars"),
        ("sorry.explore()", edited("slide_end", " % 60", ""), "svg"),
        ("race.play()", edited("landing", "+ card", "+ crad"), "svg, .trouble, .race-moves"),
    ],
    ids=["camp", "pet", "board", "race"],
)  # fmt: skip
def test_the_game_and_the_verdict_fit_a_laptop_and_a_phone(notebook, game, code, parts):
    notebook.page.set_viewport_size(LAPTOP)
    panel = notebook.play(1, game)
    notebook.write(2, "\n" * 30 + f"{code}\ncheck({code[4:].partition('(')[0]})")
    with notebook.without_the_list_of_files():
        notebook.select(2)
        notebook.command("notebook:run-cell")
        expect(notebook.output(2).locator(".headline")).to_be_in_viewport(ratio=1)
        toolbar = notebook.panel.locator("> .jp-Toolbar").bounding_box()
        assert toolbar["y"] + toolbar["height"] <= panel.bounding_box()["y"] + 1
        for size in (LAPTOP, PHONE):
            notebook.page.set_viewport_size(size)
            if size is PHONE:
                notebook.panel.locator(".lessons-opener").click()
            expect(panel.locator(parts).first).to_be_visible()
            above = panel.locator(".exercises").bounding_box()["y"] + 1
            for part in panel.locator(parts).all():
                expect(part).to_be_in_viewport(ratio=0.99)
                assert part.bounding_box()["y"] + part.bounding_box()["height"] <= above
        panel.get_by_label("Close the panel").click()
        notebook.page.set_viewport_size(LAPTOP)


def test_hints_unfold_one_at_a_time(notebook):
    card = notebook.run(1, edited("feed", "> 8", ">= 8") + "\ncheck(feed)")
    for number in (1, 2, 3):
        expect(card.locator(".hint > summary:visible")).to_have_count(number)
        card.get_by_text(f"Hint {number} of 3").click()
    expect(card.get_by_text("See the small change")).to_be_visible()


def test_in_a_narrow_window_the_game_is_whole_in_its_cell(notebook):
    notebook.page.set_viewport_size(NARROW)
    notebook.command("application:toggle-left-area")
    notebook.run(0, f"print('\\n' * 20)\n{SETUP}")
    notebook.write(1, "virtual_pet.play()")
    notebook.cells.nth(1).locator(".cm-content").press("Shift+Enter")
    expect(notebook.output(1).locator(".lessons-game")).to_be_in_viewport(ratio=0.99)
    notebook.panel.locator(".lessons-opener").click()
    notebook.game.get_by_label("Close the panel").click()
    expect(notebook.output(1).locator(".pet-scene")).to_be_visible()
    notebook.page.set_viewport_size(LAPTOP)
    notebook.command("application:toggle-left-area")
    expect(notebook.game).to_be_visible()


def test_each_lesson_has_its_own_panel_and_only_the_one_in_view_ticks(open_notebook, server):
    notebook, errors = open_notebook(), []
    notebook.page.on("pageerror", lambda error: errors.append(error))
    first = notebook.js("return panel.context.path;")
    notebook.play(1, "virtual_pet.play()").get_by_label("Pet keys").press("b")
    wait_until(lambda: notebook.clocks() == 1)
    notebook.open(server.write(SETUP, ""))
    notebook.run(0)
    expect(notebook.play(1, "sorry.explore()")).to_contain_text("The Sorry! board")
    notebook.open(first)
    expect(notebook.game).to_contain_text("Your pet is waiting")
    expect(notebook.game).to_contain_text("Potions: 1")
    notebook.select(1)
    notebook.command("notebook:delete-cell")
    expect(notebook.game).to_have_count(0)
    assert errors == []


def test_lessons_start_shows_no_list_of_files(server, chromium, new_page):
    page = new_page(chromium)
    Notebook(page, f"{server.url}?token={TOKEN}")
    expect(page.get_by_role("heading", name="Start here")).to_be_visible()
    expect(page.locator("#filebrowser")).to_be_hidden()
    page.context.close()
