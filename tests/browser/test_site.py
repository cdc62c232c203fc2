"""The built site, under a sub-path of a plain static host."""

import json
import re

import pytest
from playwright.sync_api import expect

from lessons import cli
from lessons.jupyter.rendering import render
from tests.browser.jupyter import (
    QUIET_CHROMIUM,
    SETUP,
    Notebook,
    find_chromium,
    hosting,
    wait_until,
)
from tests.grading.downloads import read_gradebook
from tests.support import edited, model

pytestmark = pytest.mark.other_front_ends
TABLET = {"viewport": {"width": 820, "height": 1100}, "has_touch": True, "reduced_motion": "reduce"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "school" / "class 1"
    assert cli.main(["site", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def start_browser(playwright, chromium, site, tmp_path_factory):
    """Closes the browser, and opens it again with the same profile on the front page."""
    profile, contexts, outside = tmp_path_factory.mktemp("profile"), [], []

    def start_browser():
        while contexts:
            contexts.pop().close()
        context = playwright.chromium.launch_persistent_context(
            profile, executable_path=find_chromium(), args=QUIET_CHROMIUM, **TABLET
        )
        contexts.append(context)
        context.set_default_timeout(90_000)
        context.on("request", lambda request: outside.append(request.url))
        context.pages[0].goto(address)
        return context.pages[0]

    with hosting(site.parents[1]) as host:
        address = f"{host}school/class%201/"
        yield start_browser
        contexts.pop().close()
    assert any("pyodide.asm.wasm" in url for url in outside)  # The workers' requests are seen too.
    assert [u for u in outside if u.startswith(("http", "ws")) and not u.startswith(host)] == []


def open_lesson(page, title, **options):
    link = page.get_by_role("link", name=title, exact=True).evaluate("link => link.href")
    return Notebook(page, link, **options)


@pytest.fixture(scope="module")
def notebook(start_browser):
    """Python takes long to start, so the tests share one."""
    notebook = open_lesson(start_browser(), "Start here")
    expect(notebook.run(notebook.find("set_language"))).to_contain_text("kept in this browser")
    notebook.js("panel.model.sharedModel.deleteCellRange(0, panel.model.cells.length);")
    notebook.append(SETUP)
    return notebook


def test_no_solution_is_in_it_unless_asked_for(site):
    assert not [path for path in site.rglob("*") if "solutions" in path.parts]


def test_the_pet_by_key_and_by_touch(notebook):
    pet = notebook.append("virtual_pet.play()")
    expect(pet).to_contain_text(re.compile(r"Hunger: [2-9]"))
    pet.get_by_label("Pet keys").press("t")
    expect(pet).to_contain_text("Food: 11")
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
        ("import threading\nthreading.Thread(target=print, args=[6 * 7]).start()", "42"),
        ("False or true", "NameError"),
        ("Not True", "no capital letters"),
    ],
    ids=lambda text: text[:20],
)
def test_cells(notebook, code, words):
    expect(notebook.append(code)).to_contain_text(words)


def test_a_card_knows_its_cell(notebook):
    notebook.append(model("buy_food"))
    cell = notebook.find("def buy_food")
    card = notebook.append("check(buy_food)")
    expect(card).to_contain_text("Right")
    notebook.run(cell, edited("buy_food", "def", "Def"))
    expect(card).to_contain_text("Your code has changed")


def test_a_save_during_another_raises_no_conflict(notebook):
    overlap = """const contents = app.serviceManager.contents, old = panel.context.contentsModel;
    while (Date.now() - Date.parse(old.last_modified) < 600) await new Promise(requestAnimationFrame);
    const saved = new Promise((done) => contents.fileChanged.connect(function again() {
        contents.fileChanged.disconnect(again);
        panel.context.save().then(() => done("saved"));
    }));
    const asked = new Promise((done) => setInterval(
        () => document.querySelector(".jp-Dialog") && done("asked"), 50));
    panel.context.save();
    return Promise.race([saved, asked]);"""
    assert notebook.js(overlap) == "saved"


def test_input_and_the_way_out_of_an_endless_cell(notebook):
    cell = notebook.find("import")
    notebook.write(cell, "print(input('Name? ') * 2)\nwhile True: pass")
    notebook.select(cell)
    notebook.js("app.commands.execute('notebook:run-cell');")
    notebook.page.locator(".jp-Stdin-input").fill("Ada")
    notebook.page.keyboard.press("Enter")
    expect(notebook.output(cell)).to_contain_text("AdaAda")
    notebook.js("await panel.sessionContext.restartKernel();")
    expect(notebook.run(cell, "check(rest)")).to_contain_text("Python has forgotten")


def test_work_in_italian_survives_and_is_graded_as_shown(notebook, start_browser, site, tmp_path):
    title, path = "L'incursione di Annalyn", "it/01_annalyn.ipynb"
    notebook.append("%reset -f")
    notebook.open(path, kernel=notebook.js("return panel.sessionContext.session.kernel.model;"))
    notebook.write(notebook.find("True or True"), "False or true")
    notebook.write(notebook.find("def can_spy"), f"{model('can_spy')}  # mine")
    notebook.run_all()
    assert f"{title}: 1 su 5" in notebook.score()
    wait_until(lambda: not notebook.js("return panel.context.model.dirty;"))  # It saves itself.

    handout = site / "files" / path
    handout.write_text(json.dumps(json.loads(handout.read_bytes()) | {"cells": []}), "utf-8")
    notebook = open_lesson(start_browser(), title, needs_kernel=False)
    expect(notebook.output(1).locator(".earlier")).to_be_visible()
    with notebook.page.expect_download() as download:
        notebook.command("docmanager:download")
    download.value.save_as(tmp_path / "in" / "ada.ipynb")
    notebook.page.close()
    assert cli.main(["grade", str(tmp_path / "in"), f"--gradebook={tmp_path / 'g.csv'}"]) == 0
    assert [row["score"] for row in read_gradebook(tmp_path / "g.csv")] == ["1"]
