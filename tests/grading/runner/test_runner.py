"""A right function keeps its point, whatever else the notebook does to its process."""

import os

import psutil
import pytest

from lessons.checking.feedback.exceptions import STOPS
from lessons.language import UserError
from lessons_teacher.grading.results import in_english
from lessons_teacher.grading.runner import limits, supervisor
from lessons_teacher.grading.runner.protocol import Job
from tests.grading.downloads import RIGHT, right_except
from tests.support import LESSONS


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
def short_limits(monkeypatch):
    monkeypatch.setattr(limits, "STEP_SECONDS", (1, 90))
    monkeypatch.setattr(supervisor, "MAX_MEMORY", 300_000_000)


def error_of(grade, *cells):
    """The note on an answer that raises whatever its last cell gives."""
    *before, expression = cells
    return grade(*before, f"def can_spy(k, a, p): raise KeyError({expression})")[1]


@pytest.mark.usefixtures("short_limits")
def test_an_answer_that_hangs_or_crashes_costs_only_itself(grade):
    lost, notes = grade(
        *right_except(
            "def can_fast_attack(k): return sum(range(10 ** 14))",
            "import os\ndef can_spy(k, a, p): os._exit(1)",
            "def can_signal_prisoner(a, p): exit()",
            "hoard = []\ndef can_free_prisoner(*x):\n    while True: hoard.append(b'x' * 10_000_000)",
        )
    )
    assert lost == dict.fromkeys(LESSONS["annalyn"].names[:4], "error")
    assert all(in_english(STOPS[kind]) in notes for kind in ("slow", "crash", "exit"))


@pytest.mark.usefixtures("short_limits")
def test_a_version_that_crashes_costs_nothing_beside_a_right_one(grade):
    assert grade(*RIGHT, "import os\ndef can_spy(k, a, p): os._exit(1)") == ({}, "")


def test_a_thread_that_one_answer_leaves_behind_is_not_blamed_on_the_next(grade):
    bomb = "import os, threading\ndef can_fast_attack(k):\n    threading.Timer(0.2, os._exit, [1]).start()\n    return not k"
    slow = "import time\ndef can_spy(k, a, p):\n    time.sleep(0.05)\n    return k or a or p"
    assert grade(*right_except(bomb, slow)) == ({}, "")


def test_an_answer_whose_versions_keep_crashing_is_given_up(grade, monkeypatch):
    monkeypatch.setattr(supervisor, "MAX_SECONDS", 0)
    crashes = [f"import os\ndef can_fast_attack(k): os._exit({n})" for n in range(50)]
    assert grade(*crashes, *RIGHT[1:])[0] == {"can_fast_attack": "error"}


def test_the_notebook_sees_no_secrets(grade):
    notes = error_of(grade, "import os", "[os.environ.get('TEACHERS_SECRET'), os.listdir()]")
    assert "[None, []]" in notes


def test_one_notebook_leaves_nothing_for_the_next(grade):
    error_of(grade, "import math", "[open('left', 'w'), setattr(math, 'mark', 1)]")
    assert "[[], False]" in error_of(
        grade, "import math, os", "[os.listdir(), hasattr(math, 'mark')]"
    )


def test_grading_survives_the_errors_that_psutil_raises_on_macos(grade, monkeypatch):
    def fails(*_arguments, **_options):
        raise SystemError("returned a result with an exception set")

    monkeypatch.setattr(psutil.Process, "cpu_times", fails)
    assert grade(
        *right_except("def can_fast_attack(k): return not (k or __import__('time').sleep(0.4))")
    ) == ({}, "")


def test_a_server_that_cannot_start_shows_the_end_of_its_stderr(monkeypatch, tmp_path):
    broken = "import sys\nprint(*range(100), sep='\\n', file=sys.stderr)\nraise OSError('damaged')"
    (tmp_path / "dataclasses.py").write_text(broken, "utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with supervisor.Runner() as runner, pytest.raises(UserError) as raised:
        runner.run(Job([], "annalyn", ["can_spy"]))
    headline, *stderr = str(raised.value).splitlines()
    assert headline.startswith("Python would not start")
    assert (len(stderr), stderr[-1]) == (8, "OSError: damaged")


def test_a_worker_that_cannot_start_shows_its_error(runner):
    with pytest.raises(UserError, match=r"(?s)would not start.*no_such_lesson"):
        runner.run(Job([], "no_such_lesson", ["can_spy"]))


def test_a_notebooks_own_stderr_never_reaches_the_supervisor(grade, runner):
    error_of(grade, "import os", "os.write(2, b'private words\\n')")
    assert "private words" not in runner._server.stderr_tail
