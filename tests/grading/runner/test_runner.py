"""A right function keeps its point, whatever else the notebook does to its process."""

import contextlib

import psutil
import pytest

from lessons.grading.runner import supervisor
from tests.browser.jupyter import wait_until
from tests.grading.downloads import RIGHT, SETUP
from tests.support import answers, model


@pytest.fixture(scope="module", params=["forked", "spawned"])
def runner(request):
    if request.param == "forked" and not supervisor.FORKS:
        pytest.skip("this system spawns")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEACHERS_SECRET", "hush")
        patch.setattr(supervisor, "FORKS", request.param == "forked")
        with supervisor.Runner() as runner:
            yield runner
    assert not runner._root.exists()


@pytest.fixture
def short_limits(monkeypatch):
    short = {"statement": (0.6, 2), "answer": (1, 90), "hurried": (0.5, 2)}
    monkeypatch.setattr(supervisor, "LIMITS", supervisor.LIMITS | short)


def test_trouble_in_the_same_cell_as_the_answers(grade):
    trouble = {
        "print('oops'": "Cell 2 has a syntax error",
        "name = input('Who?')": "Cell 3 asks for input()",
        "exit()": "Cell 4 calls exit()",
        "%pip install nothing\n!echo no": "Cell 5 has a command, which was skipped: %pip install",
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
        ("await __import__('asyncio').sleep(1000)", "Cell 1 ran past its time limit"),
        ("hoard = []\nwhile True: hoard.append(b'x' * 10_000_000)", "Cell 1 used too much memory"),
        (
            "import os, threading, time\nthreading.Timer(0.3, os._exit, [1]).start()\ntime.sleep(2)",
            "Cell 1 starts a thread",
        ),
    ],
)
def test_what_kills_the_process_costs_no_point(grade, monkeypatch, code, note):
    monkeypatch.setattr(supervisor, "MOST_MEMORY", 300_000_000)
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
    assert all(words in notes for words in ("too long", "crash", "exit()"))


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
    assert "can_spy: This is the course's own model answer" in notes
    assert "can_signal_prisoner: It was written, but a later cell overwrote it" in notes


def test_our_solution_unchanged_is_noted(grade):
    assert grade(*answers("annalyn")) == ({}, "Every answer is the published solution, unchanged.")
    assert grade(*answers("annalyn"), model("can_spy").replace(" or ", " | ")) == ({}, "")


def test_the_notebook_sees_no_secrets_and_leaves_no_process(grade):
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
    orphan = int(notes.rpartition("KeyError: ")[2])
    assert "ValueError: [None, []]" in notes
    with contextlib.suppress(psutil.NoSuchProcess):
        wait_until(lambda: psutil.Process(orphan).status() == "zombie", 20)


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
    assert "describe: It was written, but a later cell overwrote it" in notes


@pytest.mark.usefixtures("short_limits")
def test_honest_loops_and_threads_outlive_many_mishaps(grade):
    timer = "import os, threading, time\nthreading.Thread(target=time.sleep, args=[99]).start()"
    table = "table = []\nwhile len(table) < 2: table.append(not table)"
    answer = "def can_fast_attack(k): return table[k]"
    lost, notes = grade(timer, *["os._exit(1)"] * 2, "while True: pass", *RIGHT, table, answer)
    assert (lost, len(notes.splitlines()), "thread" in notes) == ({}, 3, False)


def test_memory_just_under_the_limit_is_blamed_on_its_own_cell(grade, monkeypatch):
    monkeypatch.setattr(supervisor, "MOST_MEMORY", 400_000_000)
    filling = "import psutil\nbig = b'x' * (399_000_000 - psutil.Process().memory_info().rss)"
    assert grade(filling, *RIGHT) == ({}, "Cell 1 used too much memory and was stopped.")


@pytest.mark.usefixtures("short_limits")
def test_a_cell_past_its_limit_is_interrupted_and_keeps_what_it_did(grade, tmp_path):
    counter = f"open({str(tmp_path / 'runs')!r}, 'a').write('x')"
    answer = "def can_fast_attack(k): return table[k]"
    lost, notes = grade(counter, *RIGHT, "while True: table = [True, False]", answer)
    assert (lost, (tmp_path / "runs").read_text("utf-8")) == ({}, "x")
    assert notes == "Cell 7 ran past its time limit, as an endless loop does."


@pytest.mark.usefixtures("short_limits")
def test_a_snapshots_time_is_not_its_cells(grade):
    slow = "import time\ndef can_fast_attack(k):\n    time.sleep(1.5)\n    return not k"
    last = "from lessons import progress\nif True: progress(); raise KeyError('reached')"
    assert grade(*RIGHT, slow, last) == ({}, "Cell 7 stopped with an error: KeyError: 'reached'")


def test_one_notebook_leaves_nothing_for_the_next(grade):
    grade("import builtins, math\nbuiltins.mark = math.mark = mark = 1\nopen('left', 'w')")
    look = "import math, os\nraise KeyError([os.listdir(), hasattr(math, 'mark'), 'mark' in dir()])"
    assert "KeyError: [[], False, False]" in grade(look)[1]


def test_commands_never_reach_the_teachers_machine(grade, tmp_path):
    file = tmp_path / "made"
    cells = [f"!touch {file}", f"%%writefile {file}\nx", f"%%bash\ntouch {file}", f"mkdir {file}"]
    lost, notes = grade(*cells, f"%matplotlib inline\nseen = !ls\n{RIGHT[0]}", *RIGHT[1:])
    assert (lost, file.exists(), notes.count("skipped"), "statement" in notes) == (
        {},
        False,
        5,
        False,
    )


def test_psutil_failing_as_on_macos_ends_nothing(grade, monkeypatch):
    def fails(*_arguments, **_options):
        raise SystemError("returned a result with an exception set")

    monkeypatch.setattr(psutil.Process, "environ", fails)
    monkeypatch.setattr(psutil.Process, "children", fails)
    assert grade("__import__('time').sleep(0.4)", *RIGHT) == ({}, "")
    monkeypatch.setattr(psutil, "pids", fails)
    assert grade(*RIGHT) == ({}, "")
