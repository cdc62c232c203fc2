"""Waits for an answer in a thread, so that we can walk away from one that is stuck."""

import sys
import threading
import time
import traceback

from lessons.checking.running.observing import Experiment, Observation

# The notebook and the grader share these. The budget of lines stops what they do not.
PATIENCE = 10.0  # Seconds for one call. All the calls together get five times as long.
PROCESSOR_SECONDS = 20.0  # For all the calls together.
BUSY_LINES = 5_000  # In one look at the worker, a twentieth of a second.
HAS_THREADS = sys.platform != "emscripten"  # A browser has none.


def patiently(experiment: Experiment, patience: float = PATIENCE) -> list[Observation]:
    if not HAS_THREADS:
        return experiment.run()
    meter = experiment.meter
    worker = threading.Thread(target=experiment.run, name="lessons-answer", daemon=True)
    worker.start()
    in_all = in_this_call = 0.0
    processor_deadline = time.process_time() + PROCESSOR_SECONDS
    try:
        while in_this_call < patience and in_all < 5 * patience:
            calls, lines, began = meter.calls, meter.lines_left, time.monotonic()
            worker.join(0.05)
            if not worker.is_alive() or time.process_time() > processor_deadline:
                break
            waited = min(time.monotonic() - began, 0.5)  # A stalled machine is nobody's fault.
            in_all += waited
            if meter.calls != calls:
                in_this_call = 0.0
            elif lines - meter.lines_left < BUSY_LINES:  # Busy code is left to its budget.
                in_this_call += waited
        stuck_at = sys._current_frames().get(worker.ident or 0)
        frames = [frame for frame, _line in traceback.walk_stack(stuck_at)] if stuck_at else []
        return experiment.so_far((frame, frame.f_lasti) for frame in reversed(frames))
    finally:
        meter.stop("slow")
