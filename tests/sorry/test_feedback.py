import pytest

from lessons.jupyter.rendering import render
from tests.support import Said, diagnosis_of, facts_of, model, result_of


def wrapped(name, call):
    return f"{model(name).replace(f'def {name}', 'def right')}\ndef {name}(x):\n    return {call}"


LEFTOVER_STARS = """
grid = [list(line) for line in EMPTY_BOARD.splitlines()]
def draw_board(pieces):
    for piece in pieces:
        row, col = locate(slide_end(piece))
        grid[row][2 * col] = "*"
    return "\\n".join("".join(line) for line in grid)
"""
EVERY_PIECE_IN_EVERY_CELL = """
def cell_of(square):
    cells = []
    for each in range(80):
        cells.append(locate(each) if each == square else None)
    return cells[square]
def draw_board(pieces):
    text = ""
    for row, line in enumerate(EMPTY_BOARD.splitlines()):
        for col in range(16):
            here = any(cell_of(slide_end(piece)) == (row, col) for piece in pieces)
            text += ("*" if here else line[2 * col]) + " "
        text += "\\n"
    return text
"""


@pytest.mark.parametrize(
    ("name", "code", "finding"),
    [
        ("slide_end", wrapped("slide_end", "60 if x == 57 else right(x)"), Said("no-wrap-round")),
        ("locate", wrapped("locate", "right(x)[::-1]"), Said("row-column-swapped")),
        ("locate", wrapped("locate", "right(-x % 60 if x < 60 else x)"), Said("counts-anticlockwise")),
        ("locate", wrapped("locate", "right(x if x < 60 else x + 4 - x % 5 * 2)"), Said("zones-from-home")),
        ("locate", wrapped("locate", "right(min(x, 60))"), Said("zones-wrong")),
        ("locate", wrapped("locate", "(0, 0)"), Said(got="(0, 0)", expected="(15, 11)")),
        ("draw_board", wrapped("draw_board", "right(x).replace(' ', '')"), Said("spaces-differ")),
        ("draw_board", wrapped("draw_board", "'\\n' + right(x)"), Said(count=17)),
        ("draw_board", wrapped("draw_board", "right(x).split()"), Said("drawing-not-text")),
        ("draw_board", wrapped("draw_board", "print(right(x))"), Said("print-for-return")),
        ("draw_board", wrapped("draw_board", "right([])"), Said(square=0, end=0, cell=(15, 11))),
        ("draw_board", wrapped("draw_board", "right(x).replace('\\n', '/n')"), Said("one-long-line")),
        ("draw_board", LEFTOVER_STARS, Said("shared-variable", name="grid")),
    ],
)  # fmt: skip
def test_wrong_answers(name, code, finding):
    result = result_of(name, code)
    assert result.status == "wrong"
    assert finding in [diagnosis_of(result), *facts_of(result)]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("locate", wrapped("locate", "list(right(x))")),
        ("draw_board", wrapped("draw_board", "right(x).replace('\\n', '  \\n') + '\\n'")),
        ("draw_board", EVERY_PIECE_IN_EVERY_CELL),
    ],
)
def test_right_however_odd(name, code):
    assert result_of(name, code).status == "pass"


def test_invisible_differences_are_made_visible():
    result = result_of("draw_board", wrapped("draw_board", "right(x).replace(' ', '\\t', 1)"))
    html = render(result.figure.template, figure=result.figure.data)
    assert (html.count("<mark>"), html.count("#<mark>→</mark>"), html.count("#<mark>·</mark>")) == (
        2,
        1,
        1,
    )


def test_an_error_in_a_right_helper_is_blamed_on_the_call():
    result = result_of("draw_board", "def draw_board(pieces):\n    return slide_end(pieces)")
    assert diagnosis_of(result) == Said("wrong-argument", helper="slide_end")
    assert result.problem.location.line == "    return slide_end(pieces)"


def test_our_helpers_cannot_do_a_part_of_the_work():
    borrowing = "from lessons.sorry import rules\n" + model("draw_board").replace(
        "locate(", "rules.locate("
    )
    assert diagnosis_of(result_of("draw_board", borrowing)) == Said("borrowed")
