import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from lessons_teacher.grading.runner.scratch import graceful_shutdown


def test_only_the_first_signal_interrupts_and_the_old_handler_comes_back():
    before = signal.getsignal(signal.SIGTERM)
    with graceful_shutdown():
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGTERM)
        signal.raise_signal(signal.SIGTERM)
    assert signal.getsignal(signal.SIGTERM) == before


def test_graceful_shutdown_changes_nothing_outside_the_main_thread():
    def handler_inside():
        with graceful_shutdown():
            return signal.getsignal(signal.SIGTERM)

    with ThreadPoolExecutor() as pool:
        assert pool.submit(handler_inside).result() == signal.getsignal(signal.SIGTERM)
