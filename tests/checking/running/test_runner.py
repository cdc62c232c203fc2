import sys
import threading

import pytest

from lessons.checking.running.limits import Limits
from lessons.checking.running.runner import Guard, run


def swallows_everything():
    while True:
        try:
            while True:
                pass
        except:  # noqa: E722
            pass


def asks_until_it_gets_a_number():
    while True:
        try:
            return int(input())
        except:  # noqa: E722
            print("Try again")


@pytest.mark.parametrize(
    ("function", "kind"), [(swallows_everything, "endless"), (asks_until_it_gets_a_number, "input")]
)
def test_a_bare_except_cannot_keep_a_loop_alive(function, kind):
    before = set(threading.enumerate())
    [seen] = run(function, [(), ()], Limits(10_000))
    assert seen.problem.kind == kind
    for thread in set(threading.enumerate()) - before:
        thread.join(60)
        assert not thread.is_alive()


def test_an_answer_that_is_stuck_outside_python_is_left_behind():
    release = threading.Event()

    def waits():
        release.wait()

    [seen] = run(waits, [()], Limits(100, timeout=0.5))
    release.set()
    assert (seen.problem.kind, seen.problem.location.line.strip()) == ("slow", "release.wait()")


def test_prints_are_captured_for_this_thread_only(capsys):
    def chatty():
        other = threading.Thread(target=print, args=["theirs"])
        other.start()
        other.join()
        print("mine")

    stdout = sys.stdout
    [seen] = run(chatty, [()], Limits(timeout=None))
    assert (seen.printed, capsys.readouterr().out, sys.stdout) == ("mine\n", "theirs\n", stdout)


def test_each_call_gets_its_own_copy_of_the_arguments():
    pieces = [1]
    seen = run(lambda given: given.append(2) or given, [(pieces,), (pieces,)])
    assert ([each.value for each in seen], pieces) == ([[1, 2], [1, 2]], [1])


def test_a_hook_that_never_ends_is_stopped_and_noted():
    guard = Guard()
    assert guard.call(lambda: any(False for _ in iter(int, 1)), name="compare") is None
    assert guard.errors[0].startswith("compare never ended (test_runner.py, line")
