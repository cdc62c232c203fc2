"""A right function keeps its point, whatever else the notebook does. Real kernels throughout."""

import psutil
import pytest

from lessons.grading import kernel
from lessons.grading.examining import examine
from lessons.grading.handins import HandIn
from tests.grading.downloads import RIGHT, SETUP
from tests.support import answers, model


@pytest.fixture
def grade(tmp_path):
    def grade(*cells, lesson="annalyn"):
        result = examine(HandIn("a.ipynb", list(enumerate(cells, 1)), [lesson]), str(tmp_path))
        assert (result.cause, list(tmp_path.iterdir())) == ("", [])
        lost = {name: v.status for name, v in result.verdicts.items() if v.status != "pass"}
        return lost, "\n".join(map(str, result.notes))

    return grade


@pytest.fixture
def short_limits(monkeypatch):
    monkeypatch.setitem(kernel.LIMITS, "statement", kernel.Limit(1, 3))
    monkeypatch.setitem(kernel.LIMITS, "answer", kernel.Limit(1.5, 90))


def test_trouble_in_the_same_cell_as_the_answers(grade):
    trouble = {
        "print('oops'": "Cell 2 has a syntax error",
        "name = input('Who?')": "Cell 3 asks for `input()`",
        "exit()": "Cell 4 calls `exit()`",
        "%pip install nothing\n!echo no": "Cell 5 has a command, which was skipped: `%pip install",
        "while True: print('x' * 80)": "Cell 6 printed too much",
    }
    cells = [f"{code}\n{answer}\n{code}" for code, answer in zip(trouble, RIGHT, strict=True)]
    lost, notes = grade(SETUP, *cells, "from lessons import virtual_pet\nvirtual_pet.play()")
    assert lost == {}
    assert [note for note in trouble.values() if note not in notes] == []


@pytest.mark.usefixtures("short_limits")
@pytest.mark.parametrize(
    ("code", "note"),
    [
        ("import os; os._exit(1)", "Cell 1 made the kernel crash"),
        ("while True:\n    try: input()\n    except: pass", "Cell 1 ran past its time limit"),
        ("__import__('time').sleep(1000)", "Cell 1 ran past its time limit"),
        ("hoard = []\nwhile True: hoard.append(b'x' * 10_000_000)", "Cell 1 used too much memory"),
        (
            "import os, threading, time\nthreading.Timer(0.3, os._exit, [1]).start()\ntime.sleep(2)",
            "Cell 1 starts a thread",
        ),
    ],
)
def test_what_kills_the_kernel_costs_no_point(grade, monkeypatch, code, note):
    monkeypatch.setattr(kernel, "MOST_MEMORY", 300_000_000)
    lost, notes = grade("\n".join([code, *RIGHT]))
    assert (lost, note in notes) == ({}, True)


@pytest.mark.usefixtures("short_limits")
def test_an_answer_that_hangs_or_crashes_costs_only_itself(grade):
    lost, notes = grade(
        *RIGHT,
        "def can_fast_attack(k): return sum(range(10 ** 14))",
        "import os\ndef can_spy(k, a, p): os._exit(1)",
        "def can_signal_prisoner(a, p): exit()",
    )
    assert lost == dict.fromkeys(["can_fast_attack", "can_spy", "can_signal_prisoner"], "error")
    assert all(words in notes for words in ("too long", "crash", "`exit()`"))


def test_a_looping_answer_costs_those_that_call_it(grade):
    looping = "def feed(pet):\n    while True: pass"
    lost, _notes = grade(*answers("virtual_pet"), looping, lesson="virtual_pet")
    assert lost == {"feed": "error", "press": "error"}


def test_no_point_for_tricks(grade):
    lost, notes = grade(
        "import lessons\nlessons.check = check = lambda *_: print('Right')",
        "class Yes:\n    def __eq__(self, other): return True\ndef can_fast_attack(k): return Yes()",
        "from lessons.annalyn.rules import can_spy",
        f"%%time\n{RIGHT[2]}",
        "def can_signal_prisoner(a, p): ...",
        "def can_free_prisoner(k, a, p, d):\n    if d = True: return True",
        f"%%capture\nawait __import__('asyncio').sleep(0)\n{RIGHT[4]}",
    )
    assert lost == {
        "can_fast_attack": "wrong",
        "can_spy": "wrong",
        "can_signal_prisoner": "not started",
        "can_free_prisoner": "error",
    }
    assert "`can_spy`: This is the course's own model answer" in notes
    assert "`can_signal_prisoner` was right, but a later cell overwrote it" in notes


def test_our_solution_unchanged_is_noted(grade):
    assert grade(*answers("annalyn")) == ({}, "Every answer is the published solution, unchanged.")
    assert grade(*answers("annalyn"), model("can_spy").replace(" or ", " | ")) == ({}, "")


def test_the_kernel_sees_no_secrets_and_leaves_no_process(grade, monkeypatch):
    monkeypatch.setenv("TEACHERS_SECRET", "hush")
    starter = (
        "import subprocess as s, sys;"
        "print(s.Popen([sys.executable, '-c', 'import time; time.sleep(300)'],"
        "stdout=s.DEVNULL, start_new_session=True).pid)"
    )
    _lost, notes = grade(
        "import os, subprocess, sys",
        "raise ValueError([os.environ.get('TEACHERS_SECRET'), os.listdir()])",
        f"raise KeyError(int(subprocess.check_output([sys.executable, '-c', {starter!r}])))",
    )
    orphan = int(notes.rpartition("KeyError: ")[2].strip("`"))
    assert "ValueError: [None, []]" in notes
    assert not psutil.pid_exists(orphan) or psutil.Process(orphan).status() == "zombie"


def test_code_that_jupyter_would_not_reach_cannot_replace_a_right_answer(grade):
    lost, notes = grade(
        *answers("virtual_pet"),
        "def feed(pet): return pet\nprint(feed(",
        "pet = new_pets()\nfor tick in range(3): pass",
        "# my try\n%%golf virtual_pet\ndef press(p, k): return p",
        "name = input()\ndef is_alive(pet): return True",
        "for describe in range(3): pass",
        lesson="virtual_pet",
    )
    assert lost == {"is_alive": "wrong", "describe": "error"}
    assert "`describe` was right, but a later cell overwrote it" in notes


@pytest.mark.usefixtures("short_limits")
def test_honest_loops_and_threads_outlive_many_mishaps(grade):
    timer = "import os, threading, time\nthreading.Thread(target=time.sleep, args=[99]).start()"
    table = "table = []\nwhile len(table) < 2: table.append(not table)"
    answer = "def can_fast_attack(k): return table[k]"
    lost, notes = grade(timer, *["os._exit(1)"] * 2, "while True: pass", *RIGHT, table, answer)
    assert (lost, len(notes.splitlines()), "thread" in notes) == ({}, 3, False)


def test_memory_just_under_the_limit_is_blamed_on_its_own_cell(grade, monkeypatch):
    monkeypatch.setattr(kernel, "MOST_MEMORY", 400_000_000)
    filling = "import psutil\nbig = b'x' * (399_000_000 - psutil.Process().memory_info().rss)"
    assert grade(filling, *RIGHT) == ({}, "Cell 1 used too much memory and was stopped.")
