"""Retakes the docs' pictures in real JupyterLab: python -m tools.screenshots"""

import random
import tempfile
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from tests.browser.jupyter import QUIET_CHROMIUM, SETUP, TOKEN, Notebook, find_chromium, serve
from tests.support import ROOT, answers, edited, model, run_module, write_notebook


def take_games(notebook: Notebook, folder: Path) -> None:
    notebook.run(0)
    camp = notebook.play(1, "annalyn.explore()")
    for label in ("Knight awake", "Prisoner awake", "Dog present"):
        camp.get_by_label(label, exact=True).check()
    expect(camp.locator(".dog")).to_be_visible()
    camp.screenshot(path=folder / "annalyn.png")

    pet = notebook.play(1, "virtual_pet.play(interval=0.5)")
    pet.get_by_label("Pet keys").press("b")
    expect(pet).to_contain_text("Hunger: 14")
    pet.get_by_label("Pet keys").press("f")
    expect(pet).to_contain_text("Yum!")
    pet.screenshot(path=folder / "pet.png")

    board = notebook.play(1, "sorry.explore([2, 20, 66, 44])")
    board.screenshot(path=folder / "sorry.png", animations="disabled")

    race = notebook.play(1, "race.play(seed=4)")
    race.get_by_label("Race keys").press_sequentially("1213141234112233", delay=700)
    notebook.evaluate("1")
    race.screenshot(path=folder / "race.png", animations="disabled")


def take_lesson(notebook: Notebook, folder: Path) -> None:
    """Photograph a wrong answer, its card and the game together."""
    for text in ("set_language", "virtual_pet.play("):
        notebook.run(notebook.find(text))
    for name in ("new_pet", "rest"):
        notebook.run(notebook.find(f"def {name}("), model(name))
    number = notebook.find("def feed(")
    card = notebook.run(number, edited("feed", "> 8", ">= 8") + '\n\ncheck("feed")')
    card.get_by_role("button", name="Try this case in the game").click()
    expect(notebook.game).to_contain_text("This is the pet from your check")
    card.evaluate("card => card.closest('.jp-Cell').scrollIntoView()")
    notebook.page.screenshot(path=folder / "lesson.png", animations="disabled")


def take_reports(page: Page, scratch: Path, folder: Path) -> None:
    """Grade a made-up class with some typical slips, and photograph its page and one sheet."""
    slips = [
        *(edited(name, "    return pet", "        return pet") for name in ("feed", "buy_food")),
        edited("tick", 'if pet["sleep"]', 'elif pet["sleep"]'),
        edited("buy_potion", "> 8", ">= 8"),
        edited("is_alive", "> 0", ">= 0"),
    ]
    dice = random.Random(3)
    for letter in "ABCDEF":
        cells = answers("virtual_pet", *dice.sample(slips, dice.randrange(4)))
        write_notebook(scratch / f"in/Student {letter * 2}.ipynb", *cells)
    write_notebook(scratch / "in/Student GG.ipynb", *answers("virtual_pet", slips[0]))
    run_module("lessons_teacher", "grade", "in", "--reports=out", cwd=scratch, check=True)
    page.set_viewport_size({"width": 1200, "height": 900})
    page.goto((scratch / "out/index.html").as_uri())
    page.screenshot(path=folder / "class.png")
    page.goto((scratch / "out/Student_GG.html").as_uri())
    page.locator("#virtual_pet-feed").screenshot(path=folder / "sheet.png")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        serve(Path(home)) as server,
        sync_playwright() as driver,
    ):
        browser = driver.chromium.launch(executable_path=find_chromium(), args=QUIET_CHROMIUM)
        page, pictures = (
            browser.new_page(viewport={"width": 1366, "height": 768}),
            ROOT / "docs/pictures",
        )
        notebook = Notebook(page, f"{server.url}lab/tree/02_virtual_pet.ipynb?token={TOKEN}")
        take_lesson(notebook, pictures)
        notebook.open(
            server.write("\n".join([SETUP, *answers("annalyn"), *answers("virtual_pet")[2:7]]), "")
        )
        take_games(notebook, pictures)
        take_reports(browser.new_page(), Path(home), pictures)
