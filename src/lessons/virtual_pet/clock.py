"""A timer thread that does not drift."""

import threading
import time
from collections.abc import Callable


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

    def run(self) -> None:
        # Deadlines, not sleeps: the time that a tick takes must not push back the next one.
        deadline = self._now() + self.interval
        while not self._stop_asked.wait(max(0.0, deadline - self._now())):
            self._on_tick(self)
            deadline += self.interval
            if deadline <= self._now():  # After a stall, go on from now and replay nothing.
                deadline = self._now() + self.interval

    def stop(self) -> None:
        self._stop_asked.set()
