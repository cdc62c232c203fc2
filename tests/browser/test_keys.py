"""The keys reach the pet, and only the pet, in every front end."""

import pytest
from playwright.sync_api import expect

PAUSED = "virtual_pet.play(paused=True)"
HUNGRY = """def new_pet():
    return {"health": 50, "hunger": 30, "sleep": 40, "food": 10, "potions": 0, "money": 100}
"""
OTHERS = [
    pytest.param(name, marks=pytest.mark.other_front_ends)
    for name in ("notebook-chromium", "lab-firefox")
]


@pytest.fixture(scope="module", params=["lab-chromium", *OTHERS])
def front_end(request):
    app, browser = request.param.split("-")
    return app, request.getfixturevalue(browser)


@pytest.fixture(scope="module")
def shared(open_notebook, front_end):
    app, browser = front_end
    return open_notebook(app=app, browser=browser)


def test_each_key_and_none_of_jupyters_shortcuts(notebook):
    pet = notebook.play(1, HUNGRY + PAUSED)
    cells = notebook.sources()
    pet.get_by_role("textbox", name="Pet keys").click()
    for key, stat in zip(
        "fsbpT", ["Hunger: 21", "Sleep: 0", "Potions: 1", "Health: 59", "Food: 10"], strict=True
    ):
        notebook.page.keyboard.press(key)
        expect(pet).to_contain_text(stat)
    notebook.page.keyboard.type("addxm100iiy")
    expect(pet).to_contain_text("y does nothing")
    pet.get_by_role("button", name="Buy food (t)").click()  # The focus is now on a button.
    notebook.page.keyboard.type("abdd")
    expect(pet).to_contain_text("Money: 64")
    assert notebook.sources() == cells
    expect(pet.get_by_label("Pet keys")).to_have_value("")


def test_modifiers_and_auto_repeat_are_not_game_keys(notebook):
    pet, keyboard = notebook.play(1, PAUSED), notebook.page.keyboard
    field = pet.get_by_label("Pet keys")
    field.click()
    keyboard.press("Control+s")
    notebook.page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
    for held in ({"key": "t", "repeat": True}, {"key": "t", "altKey": True}):
        field.dispatch_event("keydown", held)
    field.press("b")
    expect(pet).to_contain_text("Potions: 1")
    expect(pet).to_contain_text("Food: 10")


def test_it_can_be_played_without_a_mouse(notebook):
    pet, keyboard = notebook.play(1, PAUSED), notebook.page.keyboard
    field = pet.get_by_label("Pet keys")
    expect(field).to_be_visible()
    notebook.js("panel.content.mode = 'command'; panel.content.activeCell.node.focus();")
    keyboard.press("F2")
    keyboard.press("t")
    expect(pet).to_contain_text("Food: 11")
    for _ in range(4):
        keyboard.press("Tab")
    keyboard.press("Enter")
    keyboard.press("Space")
    expect(pet).to_contain_text("Potions: 2")
    keyboard.press("Escape")
    expect(notebook.cells.nth(1)).to_be_focused()


@pytest.mark.parametrize("then", [None, "notebook:run-cell", "notebook:clear-cell-output"])
def test_typing_is_never_stolen_while_the_mouse_rests_on_the_pet(notebook, then):
    pet = notebook.play(1, PAUSED)
    pet.get_by_label("Pet keys").hover()
    if then:
        notebook.command(then)
    notebook.select(2)
    notebook.command("notebook:enter-edit-mode")
    expect(notebook.cells.nth(2).locator(".cm-content")).to_be_focused()
    notebook.page.keyboard.type("1fspbt")
    expect(notebook.cells.nth(2).locator(".cm-content")).to_have_text("1fspbt")


def test_no_key_is_lost_or_reordered_in_a_burst(notebook):
    field = notebook.run(1, "heard = []\nvirtual_pet.key_field(heard.append)").get_by_label(
        "Your keys"
    )
    burst = "".join("fspbt"[n * n % 7 % 5] for n in range(200))
    field.click()
    notebook.page.keyboard.type(burst)
    notebook.wait_for(f"len(heard) >= {len(burst)}")
    assert notebook.evaluate("''.join(heard)") == burst
