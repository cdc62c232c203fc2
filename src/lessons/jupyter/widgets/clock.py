"""A timer that does not drift: a thread, or in a browser a task."""

import asyncio
from collections.abc import Callable, Iterator
from threading import Event, Thread
from time import monotonic

from lessons.checking.running.limits import IN_A_BROWSER


class Clock(Thread):
    """Calls `on_tick(clock)` at every interval, until it is stopped."""

    def __init__(
        self,
        on_tick: Callable[["Clock"], None],
        interval: float,
        now: Callable[[], float] = monotonic,
        stopped: Event | None = None,
    ) -> None:
        super().__init__(name="lessons-pet-clock", daemon=True)
        self.interval = interval
        self._on_tick, self._now = on_tick, now
        self._stop_asked = stopped or Event()

    def start(self) -> None:
        if IN_A_BROWSER:
            self._task = asyncio.ensure_future(self.run_between_cells())
        else:
            super().start()

    def run(self) -> None:
        for pause in self._pauses():
            if self._stop_asked.wait(pause):
                return

    async def run_between_cells(self) -> None:
        """Do the work of `run` as an asyncio task, for a browser."""
        for pause in self._pauses():
            await asyncio.sleep(pause)
            if self._stop_asked.is_set():
                return

    def _pauses(self) -> Iterator[float]:
        """Yield how long to wait before each tick, and make that tick when the wait is over.

        It waits for deadlines, so the time that one tick takes does not delay the next.
        Ticks that were missed during a stall are skipped.
        """
        deadline = self._now() + self.interval
        while True:
            yield max(0.0, deadline - self._now())
            self._on_tick(self)
            deadline += self.interval
            if deadline <= self._now():  # After a stall, go on from now and replay nothing.
                deadline = self._now() + self.interval

    def stop(self) -> None:
        self._stop_asked.set()
