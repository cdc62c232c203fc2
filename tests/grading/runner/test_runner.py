"""A right function keeps its point, whatever else the notebook does to its process."""

import contextlib
import os
import signal

import psutil
import pytest

from lessons.grading.runner import limits, supervisor
from lessons.grading.runner.protocol import Job
from lessons.language import UserError
from tests.browser.jupyter import wait_until
from tests.grading.downloads import RIGHT, SETUP
from tests.support import answers, model


@pytest.fixture(scope="module", params=["forked", "spawned"])
def runner(request):
    if request.param == "forked" and not supervisor.FORKS:
        pytest.skip("this system cannot fork")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEACHERS_SECRET", "hush")
        patch.setattr(supervisor, "FORKS", request.param == "forked")
        with supervisor.Runner() as runner:
            yield runner
    assert not runner._root.exists()


@pytest.fixture
def short_timeouts(monkeypatch):
    short = {"statement": (0.6, 2), "answer": (1, 90), "short": (0.5, 2)}
    monkeypatch.setattr(limits, "TIMEOUTS", limits.TIMEOUTS | short)


def test_an_error_in_the_same_cell_as_an_answer_costs_no_point(grade):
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


@pytest.mark.usefixtures("short_timeouts")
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
def test_a_statement_that_hangs_or_kills_the_worker_costs_no_point(grade, monkeypatch, code, note):
    monkeypatch.setattr(supervisor, "MAX_MEMORY", 300_000_000)
    lost, notes = grade("\n".join([code, *RIGHT]))
    assert (lost, note in notes) == ({}, True)


@pytest.mark.usefixtures("short_timeouts")
def test_an_answer_that_hangs_or_crashes_costs_only_itself(grade):
    lost, notes = grade(
        *RIGHT,
        "def can_fast_attack(k): return sum(range(10 ** 14))",
        "import os\ndef can_spy(k, a, p): os._exit(1)",
        "def can_signal_prisoner(a, p): exit()",
    )
    assert lost == dict.fromkeys(["can_fast_attack", "can_spy", "can_signal_prisoner"], "error")
    assert all(words in notes for words in ("too long", "crash", "exit()"))


def test_a_looping_answer_costs_only_its_own_point(grade):
    looping = "def feed(pet):\n    while True: pass"
    lost, _notes = grade(*answers("virtual_pet"), looping, lesson="virtual_pet")
    assert lost == {"feed": "error"}


def test_faked_checks_borrowed_answers_and_stubs_earn_no_point(grade):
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


def test_a_copy_of_the_published_solution_is_noted(grade):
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


@pytest.mark.usefixtures("short_timeouts")
def test_harmless_loops_and_threads_still_run_after_many_failures(grade):
    timer = "import os, threading, time\nthreading.Thread(target=time.sleep, args=[99]).start()"
    table = "table = []\nwhile len(table) < 2: table.append(not table)"
    answer = "def can_fast_attack(k): return table[k]"
    lost, notes = grade(timer, *["os._exit(1)"] * 2, "while True: pass", *RIGHT, table, answer)
    assert (lost, len(notes.splitlines()), "thread" in notes) == ({}, 3, False)


def test_a_cell_that_nearly_fills_the_memory_is_the_one_stopped(grade, monkeypatch):
    monkeypatch.setattr(supervisor, "MAX_MEMORY", 400_000_000)
    filling = "import psutil\nbig = b'x' * (399_000_000 - psutil.Process().memory_info().rss)"
    assert grade(filling, *RIGHT) == ({}, "Cell 1 used too much memory and was stopped.")


@pytest.mark.usefixtures("short_timeouts")
def test_a_cell_past_its_timeout_is_interrupted_and_keeps_what_it_did(grade, tmp_path):
    counter = f"open({str(tmp_path / 'runs')!r}, 'a').write('x')"
    answer = "def can_fast_attack(k): return table[k]"
    lost, notes = grade(counter, *RIGHT, "while True: table = [True, False]", answer)
    assert (lost, (tmp_path / "runs").read_text("utf-8")) == ({}, "x")
    assert notes == "Cell 7 ran past its time limit, as an endless loop does."


@pytest.mark.usefixtures("short_timeouts")
def test_time_spent_in_progress_does_not_count_against_its_cell(grade):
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
    assert lost == {}
    assert not file.exists()
    assert notes.count("skipped") == 5
    assert "statement by statement" not in notes


def test_grading_survives_the_errors_that_psutil_raises_on_macos(grade, monkeypatch):
    def fails(*_arguments, **_options):
        raise SystemError("returned a result with an exception set")

    monkeypatch.setattr(psutil.Process, "environ", fails)
    monkeypatch.setattr(psutil.Process, "children", fails)
    assert grade("__import__('time').sleep(0.4)", *RIGHT) == ({}, "")
    monkeypatch.setattr(psutil, "pids", fails)
    assert grade(*RIGHT) == ({}, "")


def test_out_is_numbered_as_in_jupyter(grade):
    _lost, notes = grade("'first'", "", "'second'", "raise KeyError(Out)")
    assert "KeyError: {1: 'first', 2: 'second'}" in notes


def test_a_server_that_cannot_start_shows_the_end_of_its_stderr(monkeypatch, tmp_path):
    broken = "import sys\nprint(*range(100), sep='\\n', file=sys.stderr)\nraise OSError('damaged')"
    (tmp_path / "IPython.py").write_text(broken, "utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with supervisor.Runner() as runner, pytest.raises(UserError) as raised:
        runner.run(Job([], "annalyn", [], "en"), supervisor.SkipList())
    headline, *stderr = str(raised.value).splitlines()
    assert headline.startswith("Python would not start")
    assert (len(stderr), stderr[-1]) == (8, "OSError: damaged")


def test_a_worker_that_cannot_start_shows_its_error(runner):
    with pytest.raises(UserError, match=r"(?s)would not start.*no_such_lesson"):
        runner.run(Job([], "no_such_lesson", [], "en"), supervisor.SkipList())


def test_a_notebooks_own_stderr_never_reaches_the_supervisor(grade, runner):
    grade("import os\nos.write(2, b'private words\\n')")
    assert "private words" not in runner._server.stderr_tail


@pytest.mark.skipif(not supervisor.FORKS, reason="it needs a server that is not the worker")
@pytest.mark.parametrize("runner", ["forked"], indirect=True)
@pytest.mark.usefixtures("short_timeouts")
def test_on_windows_ctrl_break_goes_to_the_process_that_leads_the_group(grade, monkeypatch):
    """The forking server stands in for a venv's launcher: the worker is its child."""
    ctrl_break, real_kill, parents_of_targets = 999, os.kill, []

    def kill(pid, number):
        if number == ctrl_break:
            parents_of_targets.append(psutil.Process(pid).ppid())
        else:
            real_kill(pid, number)

    monkeypatch.setattr(signal, "CTRL_BREAK_EVENT", ctrl_break, raising=False)
    monkeypatch.setattr(os, "kill", kill)
    grade("while True: pass")
    assert parents_of_targets == [os.getpid()]


@pytest.mark.skipif(os.name == "nt", reason="a symlink stands in for Windows's short name")
def test_writefile_works_when_the_folder_goes_by_a_short_name(grade):
    """On Windows, `Path.cwd()` keeps a name such as RUNNER~1, which `resolve()` spells out."""
    alias = (
        "from pathlib import Path\n"
        "short = Path.cwd().with_name('WORK~1')\n"
        "short.symlink_to(Path.cwd())\n"
        "Path.cwd = lambda: short"
    )
    assert grade(alias, f"%%writefile mine.py\n{RIGHT[0]}", "%run mine.py", *RIGHT[1:]) == ({}, "")
