"""Retakes the README's pictures in real JupyterLab: python -m tools.screenshots"""

import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.jupyter import QUIET_CHROMIUM, SETUP, Notebook, find_chromium, serve
from tests.support import ROOT, answers


def take(notebook: Notebook, folder: Path) -> None:
    notebook.run(0)
    camp = notebook.run(1, "annalyn.explore()")
    for label in ("Knight awake", "Prisoner awake", "Dog present"):
        camp.get_by_label(label, exact=True).check()
    expect(camp.locator(".dog")).to_be_visible()
    camp.locator(".lessons-game").screenshot(path=folder / "annalyn.png")

    pet = notebook.run(1, "virtual_pet.play(interval=0.5)")
    expect(pet).to_contain_text("Hunger: 14")
    pet.get_by_label("Pet keys").press_sequentially("bf")
    expect(pet).to_contain_text("Yum!")
    pet.locator(".lessons-game").screenshot(path=folder / "pet.png")

    board = notebook.run(1, "sorry.explore([2, 20, 66, 44])")
    board.locator(".lessons-game").screenshot(path=folder / "sorry.png", animations="disabled")

    race = notebook.run(1, "race.play(seed=4)")
    race.get_by_label("Race keys").press_sequentially("1213141234112233", delay=150)
    notebook.evaluate("1")
    race.locator(".lessons-game").screenshot(path=folder / "race.png", animations="disabled")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        serve(Path(home)) as server,
        sync_playwright() as driver,
    ):
        browser = driver.chromium.launch(executable_path=find_chromium(), args=QUIET_CHROMIUM)
        page = browser.new_page(viewport={"width": 1250, "height": 2200})
        written = "\n".join([SETUP, *answers("annalyn"), *answers("virtual_pet")[2:7]])
        take(Notebook(page, server.address_of(server.write(written, ""))), ROOT / "docs/pictures")
