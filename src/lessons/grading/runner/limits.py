"""The limits on a notebook's time and memory while it is graded."""

from dataclasses import dataclass

from lessons.checking.running.limits import PROCESSOR_SECONDS, TIMEOUT
from lessons.grading.runner.protocol import Stage

MAX_MEMORY = 1_000_000_000  # Bytes, for a worker and its children together.
MAX_SECONDS = 300  # After this long, a notebook that has failed is not run again.
POLL_SECONDS = 0.02
SKIPS_BEFORE_SHORT_TIMEOUT = 3
# For each kind of stage: CPU seconds, which the machine's load does not change, and real seconds.
TIMEOUTS = {
    "start": (60.0, 120.0),
    "statement": (5.0, 15.0),
    "import": (30.0, 60.0),
    "answer": (PROCESSOR_SECONDS + 5, 9 * TIMEOUT),  # For one that its own limits cannot stop.
    "short": (1.0, 2.0),  # After an interrupt, and in a notebook that has often failed.
}


@dataclass
class Timer:
    """Measures how long a worker has spent on one step, such as a statement or an answer.

    It counts both CPU seconds and real seconds, and either can pass its timeout.
    """

    stage: Stage
    interrupted: bool = False
    cpu_at_start: float | None = None
    real_seconds: float = 0.0

    def tick(self, cpu_seconds: float, skipped_stages: int) -> bool:
        """Count one more poll of the worker, and return whether its step is past its timeout.

        `cpu_seconds` is the worker's total so far. The short timeout applies after an interrupt,
        and to every statement once SKIPS_BEFORE_SHORT_TIMEOUT steps are being skipped.
        """
        self.real_seconds += POLL_SECONDS  # Not the clock's time: a stalled machine is no fault.
        if self.cpu_at_start is None:
            self.cpu_at_start = cpu_seconds
        fails_often = skipped_stages >= SKIPS_BEFORE_SHORT_TIMEOUT
        is_short = self.interrupted or (fails_often and self.stage.kind == "statement")
        max_cpu, max_real = TIMEOUTS["short" if is_short else self.stage.kind]
        return cpu_seconds - self.cpu_at_start > max_cpu or self.real_seconds > max_real
