"""The limits on a worker's time and memory. They are for code that its own limits cannot stop."""

from dataclasses import dataclass

from lessons.checking.running.limits import PROCESSOR_SECONDS, TIMEOUT

MAX_MEMORY = 1_000_000_000  # Bytes.
MAX_FILE_SIZE = 200_000_000  # Bytes.
MAX_SECONDS = 300  # For all the versions of one answer, if they keep killing their workers.
POLL_SECONDS = 0.02
# For one step: processor seconds, which the machine's load does not change, and real seconds.
STEP_SECONDS = (PROCESSOR_SECONDS + 10, 12 * TIMEOUT)


@dataclass
class Timer:
    """Measures how long a worker has spent on one step, by the processor and by the clock."""

    cpu_at_start: float | None = None
    real_seconds: float = 0.0

    def tick(self, cpu_seconds: float) -> bool:
        """Count one more poll, given the worker's processor time. Return whether time is up."""
        self.real_seconds += POLL_SECONDS  # Not the clock's time: a stalled machine is no fault.
        if self.cpu_at_start is None:
            self.cpu_at_start = cpu_seconds
        max_cpu, max_real = STEP_SECONDS
        return cpu_seconds - self.cpu_at_start > max_cpu or self.real_seconds > max_real
