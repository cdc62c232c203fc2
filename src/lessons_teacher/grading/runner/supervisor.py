"""Starts a worker for each notebook, and enforces the limits on its time and memory."""

import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import psutil

from lessons.checking.result import Attempt
from lessons.checking.running.problem import Problem
from lessons.language import UserError
from lessons_teacher.grading.runner import protocol, scratch
from lessons_teacher.grading.runner.limits import MAX_MEMORY, MAX_SECONDS, POLL_SECONDS, Timer
from lessons_teacher.grading.runner.protocol import Exited, Job, Record, Tried

FORKS = sys.platform == "linux"  # Windows has no fork, and on macOS it is unsafe.
PROCESS_ERRORS = (psutil.Error, OSError, SystemError)  # On macOS, psutil can raise any of these.


class Runner(ExitStack):
    """Tries one notebook's answers at a time, in a new worker. Use it in a `with` statement."""

    def __init__(self, scratch_root: str | None = None) -> None:
        super().__init__()
        self.stopped = False  # Any thread may set this, and `run` then raises KeyboardInterrupt.
        self._root = Path(self.enter_context(scratch.scratch_folder(scratch_root)))
        self._server: _Server | None = None

    def run(self, job: Job) -> dict[str, Attempt]:
        """Try a notebook's answers, and return what each did, by the name of its exercise.

        A step that hangs or kills a worker is skipped by the next one, so it costs only its own
        answer. Raises UserError if Python will not start, or the disk is full.
        """
        attempts: dict[str, Attempt] = {}
        fatal: dict[str, str] = {}
        deadline = time.monotonic() + MAX_SECONDS
        while remaining := [name for name in job.exercises if name not in attempts]:
            server = self._running_server()
            with scratch.scratch_folder(self._root) as folder:
                rest = replace(job, exercises=remaining, folder=folder, fatal=fatal)
                records, failure = self._run_once(server, rest)
            self._check_for_room()
            tried = {each.exercise: each.attempt for each in records if isinstance(each, Tried)}
            steps = [each.id for each in records if isinstance(each, protocol.NextStep)]
            if not steps:
                headline = f"Python would not start in {self._root} ({failure})."
                raise UserError("\n".join([headline, *server.stderr_tail]))
            if not tried and (steps[-1] in fatal or time.monotonic() > deadline):
                tried = {remaining[0]: Attempt(problem=Problem(failure))}
            elif failure == "slow" or not tried:
                # An earlier answer may have left a thread or a full memory behind. So a crash is
                # blamed on a step only in a worker that had no other answer before it.
                fatal[steps[-1]] = failure
            attempts |= tried
            deadline = time.monotonic() + MAX_SECONDS if tried else deadline
        return attempts

    def _check_for_room(self) -> None:
        """Raise UserError if the disk is full, as then a right answer could have failed."""
        try:
            (self._root / "room").write_bytes(bytes(100_000))
        except OSError as error:
            raise UserError(f"Cannot write in {self._root}: {error.strerror}.") from error

    def _running_server(self) -> "_Server":
        """Return the server, after starting a new one if there is none or it has exited."""
        if not self._server or self._server.process.poll() is not None:
            self._server = _Server(self._root)
            self.callback(self._server.stop)
        return self._server

    def _run_once(self, server: "_Server", job: Job) -> tuple[list[Record], str]:
        """Run the job in one new worker. Return its records, and "slow", "crash" or "".

        The worker is always killed at the end. Raises KeyboardInterrupt once
        `stopped` is set.
        """
        records: list[Record] = []
        worker, timer, last_poll = None, Timer(), time.monotonic()
        server.send(f"{job.lesson}\n".encode())
        try:
            while not self.stopped:
                with suppress(queue.Empty):
                    records.append(server.inbox.get(timeout=POLL_SECONDS))
                    match records[-1]:
                        case protocol.Started(pid):
                            worker = psutil.Process(pid)
                            server.send(job.encode())
                        case protocol.NextStep():
                            timer = Timer()
                        case Tried(name) if name == job.exercises[-1]:
                            return records, ""
                        case Exited():
                            return records, "crash"
                if time.monotonic() - last_poll < POLL_SECONDS:
                    continue
                last_poll = time.monotonic()
                cpu_seconds, memory = _cpu_seconds_and_memory(worker)
                if memory > MAX_MEMORY:
                    return records, "crash"
                if timer.tick(cpu_seconds):
                    return records, "slow"
            raise KeyboardInterrupt
        finally:
            if worker:
                _kill(worker)
            server.wait_for_worker_exit(records[-1] if records else None)


class _Server:
    """Starts the process that runs `worker.serve`, and holds the supervisor's end of its pipes."""

    def __init__(self, folder: Path) -> None:
        code = f"from lessons_teacher.grading.runner.worker import serve; serve({FORKS})"
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", code],
            cwd=folder,
            env=scratch.environment_for(folder),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # Ctrl+C must reach only the supervisor, which cleans up.
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.inbox: queue.SimpleQueue[Record] = queue.SimpleQueue()
        self.stderr_tail: deque[str] = deque(maxlen=8)
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        """Put each record that arrives in the inbox, and keep other lines in `stderr_tail`."""
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in filter(bytes.strip, lines):
                if record := protocol.decode(line):
                    self.inbox.put(record)
                else:
                    self.stderr_tail.append(line.decode(errors="replace").rstrip())
        self.inbox.put(Exited(server_too=True))

    def send(self, data: bytes) -> None:
        assert self.process.stdin
        with suppress(OSError):  # If the server has died, the inbox will say so.
            self.process.stdin.write(data)
            self.process.stdin.flush()

    def wait_for_worker_exit(self, last_record: Record | None) -> None:
        """Discard records until the worker has exited, giving up after two seconds of silence.

        The server is then stopped, unless it has reported that only the worker exited.
        """
        with suppress(queue.Empty):
            while last_record and not isinstance(last_record, Exited):
                last_record = self.inbox.get(timeout=2)
        if last_record != Exited(server_too=False):
            self.stop()

    def stop(self) -> None:
        assert self.process.stdin
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self.process.stdin.close()


def _kill(worker: psutil.Process) -> None:
    """Kill a worker. On POSIX, also kill the process group that it leads."""
    with suppress(*PROCESS_ERRORS):
        if os.name == "posix":
            os.killpg(worker.pid, signal.SIGKILL)
        worker.kill()


def _cpu_seconds_and_memory(worker: psutil.Process | None) -> tuple[float, int]:
    with suppress(*PROCESS_ERRORS):
        if worker:
            return sum(worker.cpu_times()[:2]), worker.memory_info().rss  # User and system time.
    return 0, 0
