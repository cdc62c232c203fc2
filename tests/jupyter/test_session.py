"""What is shown is current, or says that it is not. And the function at fault is the one blamed."""

import pytest

from lessons import annalyn, check, hint, progress, race, sorry, virtual_pet
from lessons.jupyter import lite
from lessons.jupyter.session import session
from lessons.jupyter.widgets import cards
from lessons.jupyter.widgets.panel import open_panels
from tests.support import EXERCISES, answers, edited, model, run_cell

CHANGED = "Your code has changed"
WITH_A_HELPER = "def rest(pet):\n    return nap(pet)"
NAP = "def nap(pet):\n    pet['sleep'] = 0\n    return pet"
GLOBAL_GRID = edited(
    "draw_board",
    "    grid = []\n    for line in EMPTY_BOARD.splitlines():\n        grid.append(list(line))\n",
    "",
)


pytestmark = pytest.mark.usefixtures("open_notebook")


def write(*cells):
    """Each in the cell of the function that it defines."""
    for cell in cells:
        run_cell(cell, cell.split()[1].partition("(")[0])


def in_a_cell(command, *arguments, **options):
    session.cell = object()
    command(*arguments, **options)


def opened(command, *arguments, **options):
    in_a_cell(command, *arguments, **options)
    return open_panels()[-1]


@pytest.mark.parametrize(
    "change",
    [
        NAP.replace("= 0", "= 1"),
        NAP.replace("):", ")"),
        NAP.replace("def", "Def"),
        WITH_A_HELPER.replace("nap(pet)", "pet"),
        WITH_A_HELPER.replace("):", ")"),
    ],
)
def test_every_card_says_when_its_code_has_changed(screen, change):
    write(NAP, WITH_A_HELPER, model("feed"))
    for command in (lambda: check("rest"), lambda: check("rest"), progress, lambda: check("feed")):
        in_a_cell(command)
    write(change)
    assert [CHANGED in card.text for card in screen] == [True, True, True, False]
    write(NAP, WITH_A_HELPER)
    assert [CHANGED in card.text for card in screen] == [False] * 4


def test_running_an_unchanged_cell_changes_nothing(screen):
    write(model("rest"))
    in_a_cell(check, "rest")
    write(model("rest"))
    assert screen[0].text.startswith("✓ rest: Right")


def test_a_broken_cell_counts_until_it_is_deleted(screen):
    write(model("rest"))
    run_cell("def rest(pet)\n    return 1", "scratch")
    in_a_cell(check, "rest")
    run_cell("", "scratch")
    in_a_cell(check, "rest")
    assert "SyntaxError" in screen[0].text
    assert screen[1].text.startswith("✓ rest: Right")


@pytest.mark.parametrize("slip", [("):", ")"), ("def", "Def")])
def test_no_game_goes_on_with_a_function_whose_cell_is_red(screen, slip):
    names = ["can_spy", "rest", "caretaker", "slide_end"]
    write(*map(model, names))
    camp, board = opened(annalyn.explore), opened(sorry.explore, [5])
    pet = opened(virtual_pet.play, paused=True)
    in_a_cell(virtual_pet.simulate, session.variables["caretaker"], 10)
    write(*(edited(name, *slip) for name in names))
    pet.game.press("s")
    for shown in (camp._trouble, board._news, pet._news):
        assert "SyntaxError" in shown.value
    assert CHANGED in screen[-1].text


def test_fixing_a_helper_clears_the_pets_error():
    write(NAP.replace("return pet", "return 1 / 0"), WITH_A_HELPER)
    pet = opened(virtual_pet.play, paused=True)
    pet.game.press("s")
    assert "ZeroDivisionError" in pet._news.value
    write(NAP)
    assert "ZeroDivisionError" not in pet._news.value


def test_progress_lists_red_cells_and_asks_for_a_name(screen):
    write(model("can_fast_attack"), EXERCISES["can_spy"].starter)
    run_cell("False or true", "practice")
    in_a_cell(progress)
    run_cell("student_name = 'Ada'")
    run_cell("False or True", "practice")
    in_a_cell(progress)
    for words in ("is red, with a `NameError`. It begins: `False or true`", "name is missing"):
        assert [words in card.text for card in screen] == [True, False]
    assert "can_spy: Not started\n○ can_signal_prisoner: Not run yet" in screen[1].text


def test_hint_suggests_an_exercise_of_this_lesson(screen):
    write(model("rest"))
    hint()
    assert 'hint("new_pet")' in screen[0].text


@pytest.mark.parametrize(
    ("name", "changes", "key"),
    [
        ("feed", ("    return pet", "        return pet"), "f"),
        ("rest", ("    return pet", ""), "s"),
        ("rest", ('"sleep"', '"Sleep"'), "s"),
    ],
)
def test_the_pet_and_check_blame_the_same_function(screen, name, changes, key):
    write(*answers("virtual_pet"), edited(name, *changes))
    pet = opened(virtual_pet.play, paused=True)
    pet.game.press(key)
    in_a_cell(check, "press")
    assert str(pet.game.broken.story[0]) == f"Your `{name}` is not right yet."
    assert f"Your `{name}` still needs fixing" in screen[-1].text


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("quarter_turn", ("return (col, 15 - row)", "print((col, 15 - row))")),
        ("quarter_turn", ("15 - row", "16 - row")),
        ("quarter_turn", ("(row, col):", "(cell):")),
        ("locate", ("for turn in range(turns)", "while turns > 0")),
        ("locate", ("quarter_turn(row, col)", "quarter_turn((row, col), turns)")),
        ("draw_board", ("slide_end(piece)", "slide_end(pieces)")),
    ],
)
def test_the_board_and_check_blame_the_same_function(screen, name, changes):
    write(*answers("sorry"), edited(name, *changes))
    board = opened(sorry.explore, [15, 38, 59])
    in_a_cell(check, "draw_board")
    assert f"<p>Your <code>{name}</code> " in board._news.value
    blamed = [each for each in EXERCISES if f"`{each}` still needs fixing" in screen[-1].text]
    assert blamed == ([] if name == "draw_board" else [name])


def test_a_helper_of_their_own_is_blamed_by_its_name(screen):
    zone = "def first_zone(step):\n    return (14 - stpe, 13)"
    write(*answers("sorry"), zone, edited("locate", "14 - step, 13", "first_zone(step)"))
    in_a_cell(check, "locate")
    assert "led to `first_zone`" in screen[0].text


def test_what_is_still_built_in_is_what_their_code_calls():
    write(*answers("virtual_pet"), EXERCISES["give_potion"].starter)
    game = opened(virtual_pet.play, paused=True).game
    game.press("b"), game.press("p")
    assert (game.broken, game.pet["health"]) == (None, 109)


def test_a_board_leaves_their_variables_alone(screen):
    write(*answers("sorry"))
    run_cell(
        f"grid = [list(line) for line in EMPTY_BOARD.splitlines()]\n{GLOBAL_GRID}", "draw_board"
    )
    opened(sorry.explore, [2, 20])
    in_a_cell(check, "draw_board")
    run_cell("y = 2")
    in_a_cell(check, "draw_board")
    assert screen[-1].text == screen[-2].text
    assert "`grid`, which lives outside it" in screen[-1].text
    assert "*" not in str(session.variables["grid"])


def test_a_board_is_redrawn_only_when_its_own_code_changes(monkeypatch):
    write(*answers("sorry"))
    board, draws = opened(sorry.explore, [2]), []
    monkeypatch.setattr(board, "_draw", lambda: draws.append(1))
    run_cell("y = 2")
    write(model("locate"), model("rest"))
    assert draws == []
    write(edited("quarter_turn", "15", "14"))
    assert draws == [1]


def edit_the_page(**cells):
    """Report the page's code cells by id, as its widget does."""
    session.page = cells
    session.refresh()


def test_only_progress_judges_text_that_has_not_been_run(screen):
    wrong = edited("rest", "= 0", "= 1")
    write(wrong)
    edit_the_page(rest=model("rest"), feed=model("feed"), name="student_name = 'Ada'")
    in_a_cell(check, "rest"), in_a_cell(progress)
    assert screen[0].text.startswith(f"{cards.EDITED}\n✗ rest")
    assert ("2 out of 11" in screen[1].text, "name is missing" in screen[1].text) == (True, False)


def test_a_check_goes_by_the_pages_order_and_a_game_by_the_last_run(screen):
    wrong = edited("rest", "= 0", "= 1")
    run_cell(model("rest"), "upper"), run_cell(wrong, "lower"), run_cell("pass", "between")
    edit_the_page(upper=model("rest"), between="pass", lower=wrong)
    run_cell("from lessons import check\ncheck('rest')", "between")
    assert screen[0].text.startswith("✓ rest")
    pet = opened(virtual_pet.play, paused=True)
    assert pet.game.rules.yours["rest"].program.text == wrong
    run_cell(model("rest"), "upper")
    assert pet.game.rules.yours["rest"].passes


def test_a_cell_that_is_cut_and_pasted_still_counts_as_run(screen):
    write(model("rest"))
    edit_the_page(pasted=model("rest"))
    in_a_cell(check, "rest")
    assert screen[0].text.startswith("✓ rest")


def test_an_endless_feed_leaves_the_other_keys_working():
    write("def feed(pet):\n    while True: pass")
    game = opened(virtual_pet.play, paused=True).game
    game.press("f"), game.press("b")
    assert game.pet["potions"] == 1


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("has_won", "def has_won(mine): return 65 in mine"),
        ("landing", "def landing(step, card): return 65"),
        ("next_player", "def next_player(player, card): return 0"),
        ("bumped", "def bumped(theirs, rival, square): return [0, 0, 0, 0] if rival else theirs"),
    ],
)
def test_the_race_names_the_rule_that_spoils_it_and_announces_no_win(name, code):
    write(code)
    panel = opened(race.play, seed=1)
    panel._after(panel.race.play_to_the_end)
    assert f"Your <code>{name}</code>" in panel._news.value
    assert "You win" not in panel._news.value


def test_a_returning_pupil_gets_definitions_back_and_nothing_else(variables):
    cells = ["LIMIT = 3\ndef over(n): return n > LIMIT\nprint(1 / 0)", "while True: pass"]
    cells += ["name = input()", "count = 0\nwhile True: count += 1", "ran = []", "over(ran.pop())"]
    lite.resume(dict(zip("abcdef", cells, strict=True)))
    assert (variables["over"](4), "name" in variables, session.texts) == (True, False, cells)
