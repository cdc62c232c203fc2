import pytest

from lessons.jupyter.widgets.clock import Clock


class PretendTime:
    """Stands in for both the clock and the stop event, so that nothing really waits."""

    def __init__(self):
        self.now, self.stopped = 0.0, False

    def wait(self, seconds):
        self.now += seconds
        return self.stopped

    def set(self):
        self.stopped = True


def tick_times(work, interval=0.5):
    time, ticks = PretendTime(), []

    def on_tick(clock):
        ticks.append(time.now)
        time.now += work[len(ticks) - 1]
        if len(ticks) == len(work):
            clock.stop()

    Clock(on_tick, interval, lambda: time.now, time).run()
    return ticks


def test_work_does_not_make_it_drift():
    assert tick_times([0.02] * 600) == pytest.approx([0.5 * n for n in range(1, 601)])


def test_missed_ticks_are_not_replayed_after_a_stall():
    assert tick_times([0, 3600, 0, 0]) == [0.5, 1.0, 3601.5, 3602.0]


def test_stopping_ends_the_thread_without_waiting_for_the_interval():
    ticks = []
    clock = Clock(ticks.append, 3600)
    clock.start()
    clock.stop()
    clock.join(60)
    assert (clock.is_alive(), ticks) == (False, [])
