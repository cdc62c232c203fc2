"""Runs one job in a fresh kernel, and kills the kernel if a step goes over its limits."""

import json
import os
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

from lessons.grading.nbval_bridge import kernel_of_this_environment
from lessons.grading.scratch import environment_for, kill, scratch_folder

Event = dict[str, Any]

MOST_MEMORY = 1_000_000_000
POLL_SECONDS = 0.02
LONGEST_SOCKET_PATH = 95


@dataclass(frozen=True)
class Limit:
    """Processor time does not depend on the machine's load. The clock catches what only waits."""

    processor_seconds: float
    clock_seconds: float


LIMITS = {
    "start": Limit(60, 120),
    "statement": Limit(5, 15),
    "import": Limit(30, 60),
    "answer": Limit(20, 90),
}
HURRIED = {"statement": Limit(1, 2)}  # For a notebook that has already hung several times.


def run_job(
    job: Mapping[str, object], scratch_root: str | None, hurry: bool
) -> tuple[list[Event], str]:
    """The kernel's log, and its mishap if it did not finish: time, memory or crash."""
    with scratch_folder(scratch_root) as folder:
        log, job_file = folder / "log.jsonl", folder / "job.json"
        log.touch()
        job_file.write_text(
            json.dumps({**job, "log": str(log), "most_memory": MOST_MEMORY}), encoding="utf-8"
        )
        code = f"await __import__('lessons.grading.inside', fromlist='*').run({str(job_file)!r})"
        with log.open("rb") as lines, _kernel_running(code, folder) as process:
            return _watch(process, lines, LIMITS | HURRIED if hurry else LIMITS)


@contextmanager
def _kernel_running(code: str, folder: Path) -> Iterator[psutil.Process]:
    (work := folder / "work").mkdir()
    manager = kernel_of_this_environment(connection_file=str(folder / "kernel.json"))
    if os.name == "posix" and len(bytes(folder)) < LONGEST_SOCKET_PATH:
        manager.transport, manager.ip = "ipc", str(folder / "k")  # Workers cannot race for ports.
    manager.start_kernel(
        cwd=str(work),
        env=environment_for(folder),
        extra_arguments=["--HistoryManager.enabled=False", "--IPKernelApp.capture_fd_output=False"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    child = manager.provisioner.process  # type: ignore[union-attr]
    process, client = psutil.Process(child.pid), manager.client()
    try:
        # Nobody listens to the kernel's output, so no amount of it can reach this process.
        client.start_channels(iopub=False, stdin=False, hb=False, control=False)
        client.execute(code, silent=True, allow_stdin=False)
        yield process
    finally:
        kill(_family(process))
        child.wait()
        client.shell_channel.close()
        manager.cleanup_resources()
        client.context.destroy(linger=0)


def _watch(
    process: psutil.Process, lines: IO[bytes], limits: Mapping[str, Limit]
) -> tuple[list[Event], str]:
    events: list[Event] = []
    limit, processor_at_start, waited, unfinished = limits["start"], 0.0, 0.0, b""
    family, polls = [process], 0
    while True:
        time.sleep(POLL_SECONDS)
        polls += 1
        if polls % 10 == 0:  # Listing children is slow.
            family = _family(process)
        alive, processor, memory = _is_alive(process), *_usage(family)
        *whole, unfinished = (unfinished + lines.read()).split(b"\n")
        for event in map(json.loads, whole):
            events.append(event)
            if "step" in event:
                limit, processor_at_start, waited = limits[event["kind"]], processor, 0.0
            if "mishap" in event:
                return events, event["mishap"]
        waited += POLL_SECONDS  # Counted, not measured: a stalled machine is nobody's fault.
        if not alive:
            return events, "crash"
        if memory > MOST_MEMORY:
            return events, "memory"
        if processor - processor_at_start > limit.processor_seconds or waited > limit.clock_seconds:
            return events, "time"


def _family(process: psutil.Process) -> list[psutil.Process]:
    try:
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return [process]


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _usage(family: list[psutil.Process]) -> tuple[float, int]:
    processor, memory = 0.0, 0
    for process in family:
        with suppress(psutil.Error):
            processor += sum(process.cpu_times()[:2])
            memory += process.memory_info().rss
    return processor, memory
