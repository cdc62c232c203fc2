import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from lessons.sorry.rules import draw_board
from tests.browser.jupyter import wait_until

WRONG_SIGNAL = "def can_signal_prisoner(a, p): return a and p\n"


def test_checkboxes_change_the_outcomes_the_picture_and_the_lit_row(notebook):
    camp = notebook.play(1, "annalyn.explore('can_free_prisoner')")
    answers, cells = camp.locator(".answer"), notebook.sources()
    expect(answers).to_have_text(["True", "False", "False", "False", "12"])
    for label, expected in {
        "Knight awake": "False True False False 12",
        "Prisoner awake": "False True True False 12",
        "Dog present": "False True True True 12",
        "Annalyn detected": "False True True True 7",
        "Archer awake": "False True False False 7",
    }.items():
        camp.get_by_label(label, exact=True).press("Space")
        expect(answers).to_have_text(expected.split())
        expect(camp.locator(".open-cage")).to_have_count(int(expected.split()[3] == "True"))
    notebook.page.keyboard.type("bdd")
    expect(camp.locator("[aria-current] td")).to_have_text(["True"] * 4 + ["False"])
    camp.get_by_label("Truth table of").select_option("can_fast_attack")
    expect(camp.locator("[aria-current] td")).to_have_text(["True", "False"])
    assert notebook.sources() == cells


def test_a_failed_check_loads_its_row_and_an_edit_reaches_everything(notebook):
    camp = notebook.play(1, "annalyn.explore()")
    card = notebook.run(2, WRONG_SIGNAL + "check('can_signal_prisoner')")
    expect(card.get_by_role("alert")).to_contain_text("Not right yet")
    card.get_by_role("button", name="Try this case in the game").click()
    expect(camp.get_by_label("Truth table of")).to_have_value("can_signal_prisoner")
    expect(camp.get_by_label("Prisoner awake", exact=True)).to_be_checked()
    expect(camp.locator(".results")).to_contain_text("False ✗ differs")
    notebook.run(2, "def can_signal_prisoner(a, p): return p and not a")
    expect(camp.locator(".results")).to_contain_text("True ✓")


@pytest.mark.parametrize(
    ("body", "words"), [("input()", "asked for input()"), ("exit()", "called exit()")]
)
def test_an_answer_can_neither_hang_nor_end_the_kernel(notebook, body, words):
    expect(notebook.run(1, f"def rest(pet): {body}\ncheck(rest)")).to_contain_text(words)
    expect(notebook.run(2, "rest.__name__")).to_contain_text("'rest'")


def test_a_cell_with_a_syntax_error_is_not_judged_by_its_older_version(notebook):
    right = "def can_fast_attack(k):\n    return not k"
    for code, words in [
        (right, "Right"),
        (right.replace("not k", "k..."), "SyntaxError"),
        (right.replace("return not k", "if k = True: pass"), "To compare two things"),
        (right, "Right"),
    ]:
        notebook.run(1, code)
        expect(notebook.run(2, "check('can_fast_attack')")).to_contain_text(words)


def shows(board, pieces):
    wait_until(lambda: board.locator(".board-text pre").all_text_contents() == [draw_board(pieces)])


def test_typing_pieces(notebook):
    board = notebook.play(1, "sorry.explore([0, 20])")
    field = board.get_by_label("Pieces")
    shows(board, [0, 20])
    for typed, words in {
        "[2; 7, 66]": "The pieces rest on 2, 7, 66.",
        "80": "There is no square 80.",
        "<b>x": "<b>x is not a whole number.",
        "5 9": "would meet on square 9",
    }.items():
        field.fill(typed)
        field.press("Enter")
        expect(board.get_by_role("status")).to_contain_text(words)
        shows(board, [2, 7, 66])
    field.fill("")
    field.press("Enter")
    shows(board, [])


def test_clicking_sliding_and_numbering(notebook):
    board = notebook.play(1, "sorry.explore()")
    squares = board.locator(".board-square")
    squares.nth(57).click()
    expect(board).to_contain_text("57 slides to 0.")
    expect(board.locator(".board-trail")).to_have_count(1)
    for square in (1, 2, 3, 0, 2):
        squares.nth(square).click()
    shows(board, [1, 3])
    board.get_by_label("Show square numbers").check()
    board.get_by_label("Count from").select_option("1")
    expect(board.get_by_label("Pieces")).to_have_value("2 4")
    expect(board.locator("svg text", has_text="80")).to_have_count(1)


def test_a_click_after_unfinished_typing_keeps_both(notebook):
    board = notebook.play(1, "sorry.explore([1])")
    board.get_by_label("Pieces").press("End")
    notebook.page.keyboard.type(" 3")
    board.locator(".board-square").nth(7).click()
    shows(board, [1, 3, 7])


def test_a_refusal_is_in_sight_on_a_small_screen_and_can_be_corrected(notebook):
    notebook.page.set_viewport_size({"width": 1366, "height": 650})
    board = notebook.play(1, "sorry.explore([5, 9])")
    expect(board.get_by_label("Pieces")).to_have_value("5 9")
    expect(board.get_by_text("would meet on square 9")).to_be_in_viewport(ratio=1)


def test_the_whole_truth_table_is_in_sight_with_its_checkboxes(notebook):
    notebook.page.set_viewport_size({"width": 1366, "height": 768})
    wrong = "def can_free_prisoner(k, a, p, d): return k\n"
    camp = notebook.play(1, wrong + "annalyn.explore('can_free_prisoner')")
    camp.evaluate("panel => panel.scrollTo(0, panel.scrollHeight)")
    for part in (camp.locator(".truth"), camp.get_by_label("Knight awake", exact=True)):
        expect(part).to_be_in_viewport(ratio=1)


def test_the_learners_draw_board_draws_it_as_text(notebook):
    board = notebook.play(1, "sorry.explore([1])")
    notebook.run(2, "def draw_board(pieces): return f'<i>{pieces}</i> $x$'")
    expect(board.locator(".board-text pre")).to_have_text("<i>[1]</i> $x$")
    notebook.run(2, "def locate(square): return 99")
    expect(board).to_contain_text("Your locate returned 99.")


@pytest.mark.parametrize("theme", ["Light", "Dark"])
def test_accessible_in_a_600_px_pane(notebook, theme):
    notebook.page.set_viewport_size({"width": 900, "height": 1000})
    notebook.page.emulate_media(color_scheme=theme.lower())
    expect(notebook.page.locator("body")).to_have_attribute(
        "data-jp-theme-name", f"JupyterLab {theme}"
    )
    answers = (
        WRONG_SIGNAL
        + "def tick(pet): return pet\ndef draw_board(pieces): return sorry.EMPTY_BOARD\n"
    )
    cards = "check('can_signal_prisoner'); check('tick'); check('draw_board'); hint('tick'); progress()\n"
    games = "virtual_pet.simulate(); annalyn.explore(); sorry.explore([5]); race.play(); race.tournament(lambda *a: a[0][0]); virtual_pet.play(paused=True)"
    output = notebook.run(1, answers + cards + games)
    output.get_by_text("Watch your function run").first.click()
    expect(output.get_by_label("Pet keys")).to_be_visible()
    expect(notebook.page.locator("#jupyterlab-splash")).to_have_count(0)
    assert notebook.page.locator(".jp-Notebook").bounding_box()["width"] <= 600
    found = Axe().run(notebook.page, context=".lessons").response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
    too_wide = "all => all.filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.className)"
    assert output.locator(".lessons").evaluate_all(too_wide) == []
