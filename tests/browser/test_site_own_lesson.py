"""A teacher's exam on the site, with every kind of question, and a game in its panel there."""

import shutil

import pytest
from playwright.sync_api import expect

from lessons import folders
from lessons_teacher import cli
from tests.browser.school import Host, LessonPage, card, new_device
from tests.support import ROOT

pytestmark = pytest.mark.other_front_ends


def test_an_exam_and_a_side_panel(chromium, tmp_path):
    folder = shutil.copytree(ROOT / "docs/end_of_term", tmp_path / "end_of_term")
    assert cli.main(["build", str(folder), "--exam"]) == 0
    assert cli.main(["site", str(tmp_path / "site"), "--lesson", str(folder)]) == 0
    with Host(tmp_path / "site") as host, new_device(chromium, host) as device:
        notebook = LessonPage.open(device, host, "end_of_term.ipynb", "Ada")
        notebook.wait_for_python()
        notebook.run(notebook.find("set_language"))
        for each in folders.load_folder(folder).exercises:
            check = f'check("{each.name}")'
            if each.is_program:
                shown = notebook.run(notebook.find(f"%%program {each.name}"), each.solution)
            else:
                shown = notebook.run(notebook.find(check), f"{each.solution}\n{check}")
            words = "Passes the examples" if each.kind == "code" else "Answer recorded"
            expect(shown).to_contain_text(words)
        expect(notebook.append("lines_in('marks.txt') * 111")).to_contain_text("333")

        notebook.append("from lessons import virtual_pet\nvirtual_pet.play()")
        notebook.page.keyboard.press("F2")
        notebook.game.get_by_label("Pet keys").press("t")
        expect(notebook.game).to_contain_text("Food: 11")
        expect(notebook.game.locator(".exercises")).to_be_in_viewport(ratio=1)
        exam = card(notebook.go_home(), "End of term")
        expect(exam).to_contain_text("Continue")
        expect(exam).not_to_contain_text("right")
