import pytest

from lessons.jupyter.commands import golf_cell
from lessons.jupyter.rendering import render
from lessons.sorry import EMPTY_BOARD
from tests.support import answers, model, run_cell

OURS = render("sorry/golf.txt")
PLAIN = "\n".join([f"EMPTY_BOARD = {EMPTY_BOARD!r}", *answers("sorry")])


@pytest.mark.parametrize(
    ("lesson", "program", "words"),
    [
        ("sorry", OURS, "Right, in 368 bytes."),
        ("sorry", OURS + "#é", "Right, in 371 bytes."),
        ("sorry", f"{PLAIN}\nprint(draw_board(map(int, input('?').split())))", "Right, in"),
        (
            "sorry",
            f"{PLAIN}\nimport sys\nprint(draw_board(eval(sys.stdin.read())))\nexit()",
            "Right, in",
        ),
        (
            "sorry",
            f"{PLAIN}\nif __name__ == '__main__': print(draw_board(eval(input())))",
            "Right, in",
        ),
        ("sorry", OURS.replace("input()", "open(0).read()"), "Right, in"),
        ("virtual_pet", render("virtual_pet/golf.txt"), "Right, in 314 bytes."),
    ],
)
def test_right_programs_are_counted(screen, variables, lesson, program, words):
    golf_cell(lesson, program)
    assert words in screen[0].text
    assert not {"tick", "press", "draw_board", "g"} & variables.keys()


@pytest.mark.parametrize(
    ("lesson", "program", "words"),
    [
        ("sorry", OURS.replace("-60*(s==57)", ""), "pieces `[57]`"),
        ("sorry", "print(EMPTY_BOARD)", "NameError"),
        ("sorry", "from lessons.sorry.rules import *", "stands alone"),
        ("sorry", "__import__('les' + 'sons')", "ImportError"),
        (
            "sorry",
            "import sys;print(sys.modules['les'+'sons.sorry.rules'].draw_board(eval(input())))",
            "model answer",
        ),
        ("sorry", "while 1:0", "still running"),
        ("sorry", "if x = 1: pass", "write `==`"),
        ("sorry", " ", "write your program"),
        ("virtual_pet", model("tick"), "must define `press`"),
        ("virtual_pet", f"{model('tick')}\n{model('press')}", "NameError"),
        ("chess", "1", "%%golf sorry"),
    ],
)
def test_nothing_else_is(screen, variables, lesson, program, words):
    run_cell(model("feed"))
    golf_cell(lesson, program)
    assert words in screen[0].text
    assert "Right, in" not in screen[0].text
