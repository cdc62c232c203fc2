import re

from playwright.sync_api import expect

from tests.browser.jupyter import SETUP, wait_until

PLAY = "virtual_pet.play(interval=0.5)"
AFTER_SOME_TICKS = re.compile(r"Hunger: ([2-9]|\d\d)")
WATCH_FOR_BLANKS = """(stats) => {
    window.blanks = 0;
    const look = () => { window.blanks += (stats.textContent.match(/: \\d+/g) || []).length < 6; };
    new MutationObserver(look).observe(stats, { childList: true, subtree: true });
}"""


def start(notebook, code=PLAY):
    pet = notebook.play(1, code)
    pet.locator(".pet-creature").click()
    return pet


def click(pet, name):
    pet.get_by_role("button", name=name, exact=True).click()


def test_ticking_pausing_stepping_and_restarting(notebook):
    pet = start(notebook)
    pet.locator(".pet-stats").evaluate(WATCH_FOR_BLANKS)
    expect(pet).to_contain_text(AFTER_SOME_TICKS)
    click(pet, "Pause")
    expect(pet).to_contain_text("The game is paused")
    wait_until(lambda: notebook.clocks() == 0)
    age = int(pet.locator(".pet-age").inner_text().split()[1])
    click(pet, "Step")
    expect(pet).to_contain_text(f"Hunger: {age + 1} ")
    pet.get_by_label("Seconds per tick").select_option("1.0")
    click(pet, "Buy potion (b)")
    click(pet, "Resume")
    notebook.wait_for(
        "[t.interval for t in __import__('threading').enumerate() if 'clock' in t.name] == [1.0]"
    )
    expect(pet).to_contain_text("Potions: 1")
    click(pet, "Restart")
    expect(pet).to_contain_text("Potions: 0")
    assert notebook.page.evaluate("blanks") == 0
    assert pet.locator("[role=status] .pet-bars").count() == 0


def test_running_again_leaves_one_timer_and_clearing_leaves_none(notebook):
    for _ in range(3):
        pet = start(notebook)
    expect(pet).to_contain_text(AFTER_SOME_TICKS)
    wait_until(lambda: notebook.clocks() == 1)
    notebook.command("notebook:clear-cell-output")
    wait_until(lambda: notebook.clocks() == 0)


def test_ticks_go_on_while_a_cell_is_busy_and_nothing_lands_under_it(notebook):
    game = "__import__('lessons').jupyter.widgets.panel.open_panels()[-1].game"
    slow = f"import time\nwhile {game}.age < 3: time.sleep(0.05)\nprint('done')"
    pet = start(notebook, "def tick(pet):\n    print('<b>tock')\n    return pet\n" + PLAY)
    expect(notebook.run(2, slow)).to_have_text("done")
    expect(pet).to_contain_text("<b>tock")


def test_death_ends_the_game_and_its_thread(notebook):
    dying = "def new_pet(): return dict(health=2, hunger=90, sleep=0, food=1, potions=1, money=0)\n"
    pet = start(notebook, dying + PLAY)
    expect(pet.get_by_role("img", name="Your pet is gone.")).to_be_visible()
    wait_until(lambda: notebook.clocks() == 0)
    expect(pet.get_by_role("button", name="Play again")).to_be_enabled()
    games = "__import__('lessons').jupyter.widgets.panel.open_panels()"
    wait_until(lambda: not notebook.evaluate(f"{games}[-1].game._has_unseen_ticks"))  # It was seen.
    pet.get_by_label("Pet keys").press("p")
    notebook.evaluate("1")
    expect(pet).to_contain_text("Health: 0")


def test_the_game_follows_the_learners_code(notebook):
    pet = notebook.play(1, "virtual_pet.play(paused=True)")
    notebook.run(2, "def rest(pet):\n    while True:\n        pass")
    expect(pet).to_contain_text("! rest")
    click(pet, "Rest (s)")
    expect(pet.get_by_role("status")).to_contain_text("Your rest is not right yet.")
    notebook.run(2, "def rest(pet): return pet | {'money': 5}\ndef caretaker(pet): return 's'")
    pet.get_by_label("Let the caretaker play").check()
    click(pet, "Resume")
    expect(pet).to_contain_text("The caretaker pressed s")
    expect(pet).to_contain_text("Money: 6")


def test_a_reload_keeps_it_playable(notebook):
    pet = start(notebook)
    expect(pet).to_contain_text(AFTER_SOME_TICKS)
    notebook.js("await panel.context.save();")
    notebook.page.reload()
    notebook.wait_for_kernel()
    pet.get_by_label("Pet keys").press("t")
    pet.get_by_label("Pet keys").press("b")
    expect(pet).to_contain_text("Potions: 1")
    expect(pet).to_contain_text("Food: 11")
    notebook.select(1)
    notebook.command("notebook:clear-cell-output")
    wait_until(lambda: notebook.clocks() == 0)


def test_their_own_timer_stops_and_its_errors_come_in_words(notebook):
    ticking = "ticks = []\ndef on_tick(): ticks.append(1 / (3 - len(ticks)))\n"
    for _ in range(2):
        timer = notebook.run(1, ticking + "virtual_pet.timer(on_tick, 0.1)")
        click(timer, "Start the timer")
    expect(timer).to_contain_text("This divides by 0")
    wait_until(lambda: notebook.clocks() == 0)
    notebook.run(2, "def on_tick(): pass")
    click(timer, "Start the timer")
    wait_until(lambda: notebook.clocks() == 1)
    click(timer, "Stop the timer")
    wait_until(lambda: notebook.clocks() == 0)


def test_the_pet_waits_for_a_key_and_again_whenever_it_is_out_of_sight(notebook):
    notebook.run(0, f"print('\\n' * 99)\n{SETUP}")  # The game's own cell is then out of view.
    pet = notebook.play(1, PLAY)
    notebook.cells.first.locator(".cm-line").first.click()
    news, clocks = notebook.panel.locator(".pet-news"), notebook.clocks
    for hide, bring_back in [
        (
            pet.get_by_label("Close the panel").click,
            notebook.panel.locator(".lessons-opener").click,
        ),
        (
            lambda: notebook.command("launcher:create"),
            lambda: notebook.command("application:close"),
        ),
    ]:
        expect(news).to_contain_text("Your pet is waiting")
        assert clocks() == 0
        pet.get_by_label("Pet keys").press("s")
        wait_until(lambda: clocks() == 1)
        hide()
        expect(notebook.page.locator(".pet-news")).to_contain_text("Your pet is waiting")
        bring_back()
        expect(pet).to_be_visible()
