"""Waits for an answer in a thread, so that we can walk away from one that is stuck."""

import sys
import threading
import time
import traceback
from collections import defaultdict
from collections.abc import Callable

from lessons.checking.running.limits import Meter
from lessons.checking.running.runner import (
    LINE_BUDGET,
    Case,
    Experiment,
    Function,
    Observation,
    call_once,
)
from lessons.jupyter.session import IN_A_BROWSER

# The notebook and the grader share these. The budget of lines stops what they do not.
PATIENCE = 10.0  # Seconds for one call. All the calls together get five times as long.
PROCESSOR_SECONDS = 20.0  # For all the calls together.
BUSY_LINES = 5_000  # In one look at the worker, a twentieth of a second.

_sleepers: list[Callable[[float], None]] = [time.sleep]


def sleep(seconds: float) -> None:
    """A browser's `time.sleep`. Nobody can walk away there, so an answer's waits are counted."""
    _sleepers[-1](seconds)


def _without_a_thread(experiment: Experiment, patience: float) -> list[Observation]:
    meter, waited = experiment.meter, defaultdict[int, float](float)

    def count(seconds: float) -> None:
        waited[meter.calls] += seconds
        if waited[meter.calls] >= patience or sum(waited.values()) >= 5 * patience:
            meter.stop("slow")

    _sleepers.append(count)
    try:
        return experiment.run()
    finally:
        _sleepers.pop()


def call_safely(
    function: Function, case: Case = (), trial: Function = call_once, lines: int = LINE_BUDGET
) -> Observation:
    return patiently(Experiment(Meter(function, lines), [case], trial))[0]


def patiently(experiment: Experiment, patience: float = PATIENCE) -> list[Observation]:
    if IN_A_BROWSER:
        return _without_a_thread(experiment, patience)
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
