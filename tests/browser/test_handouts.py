from playwright.sync_api import expect

from tests.browser.jupyter import SETUP


def test_run_all_on_the_pet_handout_leaves_one_pet_ticking(open_notebook):
    notebook = open_notebook("02_virtual_pet.ipynb")
    notebook.run_all()
    outputs = notebook.js("return panel.model.toJSON().cells.flatMap((c) => c.outputs ?? []);")
    assert "When you are ready, write your program" in str(outputs[-1])
    assert [each for each in outputs if "ename" in each or each.get("name") == "stderr"] == []
    assert notebook.clocks() == 1


def test_the_italian_pet(open_notebook):
    notebook = open_notebook()
    notebook.run(0, f"{SETUP}\nset_language('it')")
    pet = notebook.run(1, "virtual_pet.play(paused=True)")
    pet.get_by_label("Tasti del cucciolo").press("t")
    expect(pet).to_contain_text("Cibo: 11")
    pet.get_by_label("Tasti del cucciolo").press("p")
    expect(pet.get_by_role("status")).to_contain_text("Non ci sono pozioni")
    pet.get_by_role("button", name="Riprendi").click()
    expect(pet).not_to_contain_text("Fame: 0")
    expect(pet.locator(".lessons-game")).to_have_attribute("lang", "it")
