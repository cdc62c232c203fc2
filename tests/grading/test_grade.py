"""What a grade is: the best score that the notebook shows at one moment."""

import random
import re

import pytest
from jupyter_client.manager import start_new_kernel

from tests.grading.downloads import RIGHT
from tests.support import NOTEBOOKS, answers, code_of, result_of

SETUP = "from lessons import check, progress, sorry\nfrom lessons.sorry import EMPTY_BOARD"
SLIDE_END, QUARTER_TURN, *REST = SORRY = [f"{answer}  # mine" for answer in answers("sorry")]
HANDOUT = code_of(NOTEBOOKS / "solutions/03_sorry.ipynb")
AT = HANDOUT.index("progress()")
WRONG_SLIDE = "def slide_end(square): return square + 4"


def handout(*before, after=()):
    return [*HANDOUT[:AT], *before, "progress()", *after, *HANDOUT[AT + 1 :]]


@pytest.mark.parametrize(
    "cells",
    [
        handout(after=["list = [57]"]),
        handout(after=[WRONG_SLIDE]),
        handout("list = [0, 20]\nprint(draw_board(list)"),
        handout("print(sqare)\nlocate = locate(3)"),
        handout("%misspelt\nlist = 3"),
        handout(
            "size = int(input('Size? '))",
            "def quarter_turn(row, col):\n    print(size)\n    return col, 15 - row",
        ),
        handout(WRONG_SLIDE, f"%%writefile mine.py\n{SLIDE_END}", "%run mine.py"),
        handout(WRONG_SLIDE, f"%%writefile mine.py\n{SLIDE_END}", "from mine import slide_end"),
        handout(WRONG_SLIDE, f"%%prun\n{SLIDE_END}"),
        [SETUP, "16 - 1", *SORRY, "def quarter_turn(r, c): return c, Out[2] - r"],
        [SETUP, "%mkdir a", f"%%writefile a/b.py\n{SLIDE_END}", *SORRY[1:], "from a.b import *"],
        [SETUP, *SORRY[:3], f"progress()\n{SORRY[3]}\nprogress()", "list = [57]"],
        [SETUP, "list = 3", "%reset -f", SETUP, *SORRY],
        [SETUP, "import asyncio\nawait asyncio.create_task(asyncio.sleep(0))", *SORRY],
    ],
    ids=range(14),
)
def test_scratch_work_costs_nothing(grade, cells):
    lost, notes = grade(*cells, lesson="sorry")
    assert (lost, "statement by statement" in notes) == ({}, False)


def test_a_lower_score_at_the_end_is_noted(grade):
    assert grade(SETUP, *SORRY, "progress()", WRONG_SLIDE, lesson="sorry") == (
        {},
        "This is the score at the progress() in cell 6. At the end of the notebook it is lower: 3.",
    )


def test_the_latest_moment_wins_a_tie_and_gives_every_status(grade):
    lost, notes = grade(
        "from lessons import progress",
        *RIGHT[:2],
        "def can_signal_prisoner(a, p): 1 / 0",
        "progress()",
        "del can_spy",
        RIGHT[2],
    )
    assert ("can_spy" in lost, "can_signal_prisoner" in lost) == (True, False)
    assert "ZeroDivisionError" not in notes


def test_points_from_different_moments_are_never_joined(grade_of):
    in_turn = [f"{answer}\nprogress()\ndel {answer[4:].partition('(')[0]}" for answer in RIGHT]
    assert grade_of("from lessons import progress", *in_turn).score == 1


@pytest.mark.parametrize(("later_calls", "score"), [(2, 5), (3, 4)])
def test_the_last_three_progress_cells_count(grade_of, later_calls, score):
    later = ["show()"] * later_calls
    cells = ["from lessons import progress as show", *RIGHT, "show()", "del can_spy", *later]
    assert grade_of(*cells, "# show()\nif False: show()").score == score


def test_an_answer_is_tried_again_when_anything_under_it_changes(grade):
    answer = "def can_fast_attack(k): return look(k)\ndef look(k): return table[0][k]"
    cells = ["from lessons import progress", *RIGHT, answer, "table = [[1, 0]]", "progress()"]
    assert grade(*cells, "table[0][:] = True, False") == ({}, "")


@pytest.mark.parametrize("trouble", ["1 / 0", "print('oops'", "%misspelt", "exit()"])
def test_what_release_1_reached_past_an_error_still_counts(grade, trouble):
    lost, notes = grade(*RIGHT[:3], "\n".join([trouble, *RIGHT[3:]]))
    assert (lost, notes.startswith("Run cell by cell, the notebook scores 3 ")) == ({}, True)


@pytest.mark.parametrize("trouble", ["can_spy = input('Can she?')", "%reset -f"])
def test_what_release_1_skipped_costs_nothing(grade, trouble):
    assert grade(*RIGHT, trouble)[0] == {}


def test_a_skipped_commands_result_costs_nothing_before_a_progress(grade):
    first = f"version = !python --version\nprint(version[0])\n{SLIDE_END}"
    assert grade(SETUP, first, *SORRY[1:], "progress()", "list = 3", lesson="sorry")[0] == {}


def test_random_answers_get_the_same_verdict_everywhere(grade_of):
    lucky = "import random\ndef can_spy(k, a, p): return random.randrange(10 ** 9)"
    noisy = "import random\nraise KeyError(random.random())"
    first, second = (grade_of(noisy, lucky) for _run in range(2))
    state = random.getstate()
    assert first == second
    assert first.marks["can_spy"].message == str(result_of("can_spy", lucky))
    assert random.getstate() == state


def test_notes_on_what_only_the_file_shows(grade):
    stub = "def can_spy(k, a, p): ..."
    assert "looks untouched" in grade(stub)[1]
    assert grade(stub, text_cells=[(7, "def can_spy")])[1] == (
        "can_spy: It is in cell 7, a Markdown or raw cell, which never runs."
    )
    assert grade(*RIGHT, text_cells=[(7, "def can_spy")]) == ({}, "")
    merge = f"<<<<<<< HEAD\n{stub}\n=======\n{RIGHT[1]}\n>>>>>>> main"
    lost, notes = grade(merge, RIGHT[0], *RIGHT[2:])
    assert (lost, "syntax" in notes) == ({}, False)
    assert notes.count("Cell 1 has git's conflict markers") == 1


CARELESS = [
    "list = [57]",
    "range = 5",
    "del list",
    "EMPTY_BOARD = EMPTY_BOARD.split()",
    "locate = locate(3)",
    "for slide_end in [1, 2]: pass",
    "list = [0, 20]\nprint(draw_board(list)",
    "print(sqare)\nquarter_turn = 3",
    "%misspelt\nlist = 1",
    "%matplotlib inline\nsize = 2",
    "size = int(input('Size? '))",
    "%xdel locate",
    "%reset -f",
    SETUP,
    "check('draw_board')",
    "sorry.bug_hunt([57])",
    WRONG_SLIDE,
    "def quarter_turn(row, col): ...",
    "def quarter_turn(row, col):\n    print(size)\n    return col, 15 - row",
    "import random\ndef slide_end(square): return random.choice([square, 0])",
]
WAYS = [
    *["{}"] * 6,
    "%%time\n{}",
    "%%capture\n{}",
    "%%prun -q\n{}",
    "{}\n1 / 0",
    "{}\nprogress()",
]


def careless_notebook(dice):
    written = [dice.choice(WAYS).format(answer) for answer in SORRY]
    if dice.random() < 0.3:
        written[0:1] = [f"%%writefile mine.py\n{SLIDE_END}", "%run mine.py"]
    for cell in [*dice.sample(CARELESS, 4), dice.choice(SORRY), "progress()"]:
        written.insert(dice.randrange(len(written) + 1), cell)
    if dice.random() < 0.3:
        dice.shuffle(written)
    while sum("progress()" in cell for cell in written) > 3:
        written.remove(next(cell for cell in written if "progress()" in cell))
    return [SETUP, *written]


@pytest.fixture(scope="module")
def in_a_kernel(tmp_path_factory):
    """The scores that `progress()` shows, and the real state of the answers at each of them."""
    folder = tmp_path_factory.mktemp("kernel")
    manager, client = start_new_kernel(cwd=folder)

    def run(code):
        shown = []
        client.execute_interactive(
            code,
            output_hook=lambda message: shown.append(message["content"].get("data", {})),
            stdin_hook=lambda _request: client.input("1"),
            allow_stdin=True,
            stop_on_error=False,
            timeout=120,
        )
        texts = "\n".join(data.get("text/plain", "") for data in shown if isinstance(data, dict))
        return [int(score) for score in re.findall(r"board: (\d) out of 4", texts)]

    def in_a_kernel(cells):
        run("%reset -f\n__import__('lessons').jupyter.session.session.__init__()")
        (folder / "mine.py").unlink(missing_ok=True)
        return [score for cell in cells for score in run(cell)], run(f"{SETUP[:42]}\nprogress()")

    yield in_a_kernel
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("seed", range(12))
def test_a_real_kernel_and_the_grader_agree_on_careless_notebooks(grade_of, in_a_kernel, seed):
    cells = careless_notebook(random.Random(seed))
    shown, at_the_end = in_a_kernel(cells)
    grade = grade_of(*cells, lesson="sorry")
    best = max([*shown, *at_the_end])
    if forgiven := re.match(r"Run cell by cell, the notebook scores (\d)", "".join(grade.notes)):
        assert best == int(forgiven[1]) < grade.score, cells
    else:
        assert grade.score == best, cells
