"""A timer that does not drift: a thread, or in a browser a task."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterator

from lessons.jupyter.session import IN_A_BROWSER


class Clock(threading.Thread):
    """Calls `on_tick` with itself at every interval, until it is stopped."""

    def __init__(
        self,
        on_tick: Callable[["Clock"], None],
        interval: float,
        now: Callable[[], float] = time.monotonic,
        stopped: threading.Event | None = None,
    ) -> None:
        super().__init__(name="lessons-pet-clock", daemon=True)
        self.interval = interval
        self._on_tick, self._now = on_tick, now
        self._stop_asked = stopped or threading.Event()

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
        for pause in self._pauses():
            await asyncio.sleep(pause)
            if self._stop_asked.is_set():
                return

    def _pauses(self) -> Iterator[float]:
        """Deadlines, not sleeps: the time that a tick takes must not push back the next one."""
        deadline = self._now() + self.interval
        while True:
            yield max(0.0, deadline - self._now())
            self._on_tick(self)
            deadline += self.interval
            if deadline <= self._now():  # After a stall, go on from now and replay nothing.
                deadline = self._now() + self.interval

    def stop(self) -> None:
        self._stop_asked.set()
