from contextlib import nullcontext

import pytest

from lessons_teacher import build
from lessons_teacher.grading import grade
from lessons_teacher.grading.runner.supervisor import Runner


@pytest.fixture(scope="module")
def runner():
    with Runner() as runner:
        yield runner


@pytest.fixture(autouse=True)
def one_server(runner, monkeypatch):
    """Let builds and gradings share a server. Each notebook still gets a new worker from it.

    A runner takes one notebook at a time, so `lessons grade` must not be given `-n` here.
    """

    def lend():
        runner.stopped = False  # A grading sets this as it ends.
        return nullcontext(runner)

    for module in (build, grade):
        monkeypatch.setattr(module, "Runner", lend)
