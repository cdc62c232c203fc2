import shutil

from playwright.sync_api import expect

from lessons_teacher import cli
from tests.browser.jupyter import SETUP
from tests.support import ROOT

END_OF_LINE = """line => {
    line.scrollIntoView({block: "center"});
    const text = document.createRange();
    text.selectNodeContents(line);
    return text.getBoundingClientRect().toJSON();
}"""


def test_run_all_on_the_pet_handout_opens_one_pet_that_waits(open_notebook):
    notebook = open_notebook("02_virtual_pet.ipynb")
    notebook.run_all()
    outputs = notebook.js("return panel.model.toJSON().cells.flatMap((c) => c.outputs ?? []);")
    assert "When you are ready, write your program" in str(outputs[-1])
    assert [each for each in outputs if "ename" in each or each.get("name") == "stderr"] == []
    expect(notebook.game).to_contain_text("Your pet is waiting")
    assert notebook.clocks() == 0


def test_a_released_handout_has_its_last_game_in_the_panel(open_notebook, server):
    notebook = open_notebook(server.copy(ROOT / "tests/releases/1/03_sorry.ipynb"))
    notebook.run_all()
    expect(notebook.game.get_by_label("Pieces")).to_have_value("2 7 66")


def test_a_double_click_selects_the_blank(open_notebook, server):
    notebook = open_notebook(server.copy("00_start_here.ipynb"))
    notebook.run(notebook.find("set_language"))
    notebook.scroll_to(number := notebook.find("guess=____"))
    cell = notebook.panel.locator(f"[data-windowed-list-index='{number}']")
    text = cell.locator(".cm-line").last.evaluate(END_OF_LINE)
    notebook.page.mouse.dblclick(text["right"] - 20, text["top"] + 8)
    notebook.page.keyboard.type("32")
    notebook.page.keyboard.press("Control+Enter")
    expect(cell).to_contain_text("Yes, it is 32")
    expect(cell.locator(".cm-lineNumbers")).to_be_visible()


def test_the_italian_pet(open_notebook):
    notebook = open_notebook()
    notebook.run(0, f"{SETUP}\nset_language('it')")
    pet = notebook.play(1, "virtual_pet.play(paused=True)")
    pet.get_by_label("Tasti del cucciolo").press("t")
    expect(pet).to_contain_text("Cibo: 11")
    pet.get_by_label("Tasti del cucciolo").press("p")
    expect(pet.get_by_role("status")).to_contain_text("Non ci sono pozioni")
    pet.get_by_role("button", name="Riprendi").click()
    expect(pet).not_to_contain_text("Fame: 0")
    expect(pet).to_have_attribute("lang", "it")


def test_an_exam_shows_its_picture_and_takes_every_kind_of_answer(open_notebook, server):
    folder = shutil.copytree(ROOT / "docs/end_of_term", server.folder.parent / "end_of_term")
    assert cli.main(["build", str(folder), "--exam"]) == 0
    notebook = open_notebook(server.copy(folder / "solutions/end_of_term.ipynb"))
    notebook.run_all()
    assert notebook.score().count("Passes the examples") == 9
    assert notebook.score().count("Answer recorded") == 3
    notebook.scroll_to(notebook.find("Three shapes"))
    picture = notebook.panel.get_by_role("img", name="Three shapes")
    expect(picture).to_have_js_property("naturalWidth", 330)
    expect(notebook.cells.locator(".warning:visible")).to_have_count(0)
