"""What a grade is: each answer on its own text, and the same in a kernel as in the grader."""

import random
import re

import pytest
from jupyter_client.manager import start_new_kernel

from lessons.checking.judge import BORROWED
from lessons.checking.result import Status
from lessons_teacher.grading.results import in_english
from tests.grading.downloads import RIGHT, right_except
from tests.support import NOTEBOOKS, answers, code_of, model, result_of

SETUP = "from lessons import check, progress, sorry\nfrom lessons.sorry import EMPTY_BOARD"
SLIDE_END, QUARTER_TURN, *REST = SORRY = [f"{answer}  # mine" for answer in answers("sorry")]
HANDOUT = code_of(NOTEBOOKS / "solutions/03_sorry.ipynb")
WRONG_SLIDE = "def slide_end(square): return square + 4"


def test_the_sheet_shows_the_text_that_was_judged(grade_of):
    table = "T = [True]\nT.append(False)\ndef can_fast_attack(k): return T[k]"
    later = ["print(T)", "def can_fast_attack(k): return 7", "from lessons import *\nprogress()"]
    mark = grade_of(table, *later).marks["can_fast_attack"]
    assert (mark.status, mark.code) == ("pass", table)


def test_a_helper_that_is_fixed_below_the_handouts_own_cells(grade):
    calls_helper = "def slide_end(square): return mine(square)"
    cells = [calls_helper if cell.startswith("def slide_end") else cell for cell in HANDOUT]
    helpers = [code.replace("slide_end", "mine") for code in (WRONG_SLIDE, SLIDE_END)]
    assert grade(helpers[0], *cells, helpers[1], lesson="sorry") == ({}, "")


def test_random_answers_get_the_same_verdict_everywhere(grade_of):
    lucky = "import random\ndef can_spy(k, a, p): return random.randrange(10 ** 9)"
    noisy = "import random\nprint(random.random())"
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
    assert grade("pip install numpy", *RIGHT, "print(") == (
        {},
        "Cell 7 has a syntax error: '(' was never closed",
    )


def test_faked_checks_and_borrowed_answers_earn_no_point(grade):
    lost, notes = grade(
        "import lessons\nlessons.check = check = lambda *_: print('Right')",
        "class Yes:\n    def __eq__(self, other): return True\ndef can_fast_attack(k): return Yes()",
        "from lessons.annalyn.rules import can_spy",
        *RIGHT[2:],
    )
    assert lost == {"can_fast_attack": "wrong", "can_spy": "wrong"}
    assert f"can_spy: {in_english(BORROWED)}" in notes


def test_a_copy_of_the_published_solution_is_noted(grade):
    assert grade(*answers("annalyn")) == ({}, "Every answer is the published solution, unchanged.")
    assert grade(*answers("annalyn", model("can_spy").replace(" or ", " | "))) == ({}, "")


def test_commands_never_reach_the_teachers_machine(grade, tmp_path):
    file = tmp_path / "made"
    cells = [f"!touch {file}", f"%%writefile {file}\nx", f"%%bash\ntouch {file}", f"mkdir {file}"]
    answer = f"def can_fast_attack(k):\n    !touch {file}\n    %mkdir {file}\n    return not k"
    assert (grade(*cells, *right_except(answer)), file.exists()) == (({}, ""), False)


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


NOTEBOOK_COUNT = 5  # Each has its share of these cells, so that every one of them is tried.


def careless_notebook(number, dice):
    ways = (WAYS * 2)[4 * number :]
    written = [way.format(answer) for way, answer in zip(ways, SORRY, strict=False)]
    if number == 0:
        written[0:1] = [f"%%writefile mine.py\n{SLIDE_END}", "%run mine.py"]
    for cell in [*CARELESS[number::NOTEBOOK_COUNT], dice.choice(SORRY), "progress()"]:
        written.insert(dice.randrange(len(written) + 1), cell)
    if number % 2:
        dice.shuffle(written)
    return [SETUP, *written]


# None of these defines or changes what an answer uses, however much it mentions.
UNRELATED = [
    "pieces = [1, 2]\nrow, col, grid, square, line = range(5)",
    "for square in range(80): print(slide_end(square), locate(square))",
    "print(draw_board([57]))\ncheck('locate')\nprogress()",
    "def mine(cell):\n    global turns\n    turns = quarter_turn(*cell)\nmine((0, 0))",
    "lines = EMPTY_BOARD.splitlines()\nlines.clear()",
    "print(list(range(3)), len(EMPTY_BOARD)",
    "class Board:\n    def locate(self): 1 / 0\nBoard().locate()",
    "import random\nrandom.seed(3)\nopen('notes.txt', 'w').close()",
    "%%golf sorry\ndef locate(square): 0",
    "%%timeit -n1 -r1\nlist = 1",
    "name = input('Who? ')\nraise SystemError(name)",
    "print(sorted(globals())[:1])",
]
# A kernel would never come back from these.
FATAL = ["while True: pass", "import os\nos._exit(1)", "while True: locate(1)", "x = [0] * 10**12"]


@pytest.fixture(scope="module")
def in_a_kernel(tmp_path_factory):
    """Runs some cells and a `progress()` in a real kernel, and gives the signs that it shows."""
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
        return "\n".join(data.get("text/plain", "") for data in shown if isinstance(data, dict))

    def in_a_kernel(cells):
        run("%reset -f\n__import__('lessons').jupyter.session.session.__init__()")
        for cell in cells:
            run(cell)
        card = run(LAST_CELL).partition("The Sorry! board:")[2]
        return "".join(re.findall(r"(?m)^(.) \w+: ", card)[:4])

    yield in_a_kernel
    client.stop_channels()
    manager.shutdown_kernel(now=True)


LAST_CELL = "from lessons import progress, sorry\nprogress()"


@pytest.mark.parametrize("seed", range(NOTEBOOK_COUNT))
def test_an_unrelated_cell_changes_no_result_in_a_kernel_or_in_the_grader(
    grade_of, in_a_kernel, seed
):
    def marks(cells):
        graded = grade_of(*cells, LAST_CELL, lesson="sorry").marks.values()
        return [(mark.status, mark.code) for mark in graded]

    def with_more(cells, more):
        cells = list(cells)
        for cell in more:
            cells.insert(dice.randint(1, len(cells)), cell)
        return cells

    dice = random.Random(seed)
    cells = careless_notebook(seed, dice)
    cells = [cell for cell in cells if not cell.startswith(dice.choice(SORRY)[:12])]
    untidier = with_more(cells, UNRELATED[seed % 2 :: 2])
    expected = marks(cells)
    assert marks(with_more(untidier, FATAL)) == expected, untidier
    assert in_a_kernel(untidier) == "".join(Status(status).sign for status, _code in expected)
