"""Starts a worker for each notebook, and enforces the limits on its time and memory."""

import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import psutil

from lessons.grading.runner import protocol, scratch
from lessons.grading.runner.limits import MAX_MEMORY, MAX_SECONDS, POLL_SECONDS, Timer
from lessons.grading.runner.protocol import Exited, Job, Record, Stage
from lessons.language import UserError

FORKS = sys.platform == "linux"  # Windows has no fork, and on macOS it is unsafe.


class SkipList:
    """The statements and answers of one notebook that hung or killed a worker, to be skipped."""

    def __init__(self) -> None:
        self.failures: dict[str, str] = {}  # By the stage's id.
        self._thread_starters: list[str] = []
        self._failed_beside_threads = ""

    def reasons(self) -> dict[str, str]:
        """Map the id of each step to skip to the reason: "time", "memory", "crash" or "thread"."""
        return dict.fromkeys(self._thread_starters, "thread") | self.failures

    def add_cause(self, failure: str, records: Sequence[Record]) -> None:
        """Add the step to blame for a failed run, which is normally the last one that began.

        A thread can kill the worker during an innocent step. So statements that started threads are
        blamed first, unless a statement timed out. They are cleared if it fails again without them.
        """
        last = [record for record in records if isinstance(record, Stage)][-1]
        starters = [each.stage_id for each in records if isinstance(each, protocol.ThreadStarted)]
        if starters and (failure, last.kind) != ("time", "statement"):
            self._thread_starters += starters
            self._failed_beside_threads = last.id
            return
        if last.id == self._failed_beside_threads:
            self._thread_starters = []
        self.failures[last.id] = failure


class Runner(ExitStack):
    """Runs notebooks one at a time, each in a new worker. Use it in a `with` statement."""

    def __init__(self, scratch_root: str | None = None) -> None:
        super().__init__()
        self.stopped = False  # Any thread may set this, and `run` then raises KeyboardInterrupt.
        self._root = self.enter_context(scratch.scratch_folder(scratch_root))
        self._server: _Server | None = None
        self._ignored_pids: set[int] = set()

    def run(self, job: Job, skips: SkipList) -> list[Record]:
        """Run a notebook, and return the records that its last worker sent.

        A statement or answer that hangs or kills the worker is added to `skips`. After a kill, the
        notebook starts again, unless MAX_SECONDS have passed: the records are then incomplete.
        Raises UserError if Python will not start, or the disk is full.
        """
        deadline = time.monotonic() + MAX_SECONDS
        while True:
            server = self._running_server()
            job = replace(job, skip=skips.reasons(), max_memory=MAX_MEMORY)
            with tempfile.TemporaryDirectory(dir=self._root, ignore_cleanup_errors=True) as folder:
                Path(folder, "work").mkdir()
                records, failure = self._run_once(server, replace(job, folder=folder), skips)
            try:  # Is there room? On a full disk, a right answer that writes a file would fail.
                (self._root / "room").write_bytes(bytes(100_000))
            except OSError as error:
                raise UserError(f"Cannot write in {self._root}: {error.strerror}.") from error
            if not failure or time.monotonic() > deadline:
                return records
            if not any(isinstance(record, Stage) for record in records):
                headline = f"Python would not start in {self._root} ({failure})."
                raise UserError("\n".join([headline, *server.stderr_tail]))
            skips.add_cause(failure, records)

    def _running_server(self) -> "_Server":
        """Return the server, after starting a new one if there is none or it has exited."""
        if not self._server or self._server.process.poll() is not None:
            self._server = _Server(self._root)
            self._ignored_pids.add(self._server.process.pid)
            self.callback(self._server.stop)
        return self._server

    def _run_once(self, server: "_Server", job: Job, skips: SkipList) -> tuple[list[Record], str]:
        """Run the job in one new worker. Return its records, and "time", "memory", "crash" or "".

        A slow statement is first interrupted and added to `skips`. The worker and its children are
        always killed at the end. Raises KeyboardInterrupt once `stopped` is set.
        """
        records: list[Record] = []
        processes: list[psutil.Process] = []  # The worker, and then its descendants.
        timer, polls, last_poll = Timer(Stage("", "start")), 0, time.monotonic()
        server.send(f"{job.lesson}\n".encode())
        try:
            while not self.stopped:
                with suppress(queue.Empty):
                    records.append(server.inbox.get(timeout=POLL_SECONDS))
                    match records[-1]:
                        case protocol.Started(pid):
                            processes.append(psutil.Process(pid))
                            server.send(job.encode())
                        case Stage() as stage:
                            timer = Timer(stage)
                        case protocol.Ended(failure):
                            return records, failure
                        case Exited():
                            return records, "crash"
                if time.monotonic() - last_poll < POLL_SECONDS:
                    continue
                last_poll, polls = time.monotonic(), polls + 1
                if processes and polls % 10 == 0:  # Listing children is slow.
                    with suppress(*scratch.PROCESS_ERRORS):
                        processes[1:] = processes[0].children(recursive=True)
                cpu_seconds, memory = _cpu_seconds_and_memory(processes)
                if memory > job.max_memory:
                    return records, "memory"
                if timer.tick(cpu_seconds, len(skips.reasons())):
                    if timer.interrupted or timer.stage.kind in ("start", "answer"):
                        return records, "time"
                    # An interrupt ends only this statement, so the notebook need not start again.
                    server.interrupt(processes[0])
                    skips.failures[timer.stage.id] = "time"
                    timer = Timer(timer.stage, interrupted=True)
            raise KeyboardInterrupt
        finally:
            _kill(processes)
            server.wait_for_worker_exit(records[-1] if records else None)
            scratch.kill_leftovers(self._root, self._ignored_pids)


class _Server:
    """Starts the process that runs `worker.serve`, and holds the supervisor's end of its pipes."""

    def __init__(self, folder: Path) -> None:
        code = f"from lessons.grading.runner.worker import serve; serve({FORKS})"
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

    def interrupt(self, worker: psutil.Process) -> None:
        """Send the signal that raises `TimeIsUp` in the worker's current statement."""
        with suppress(*scratch.PROCESS_ERRORS):
            if hasattr(signal, "CTRL_BREAK_EVENT"):
                # Windows sends this to the whole console, unless it is given a process group's id.
                # In a venv, python.exe is a launcher: it leads the group, and the worker does not.
                os.kill(self.process.pid, signal.CTRL_BREAK_EVENT)
            else:
                worker.send_signal(signal.SIGINT)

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


def _kill(processes: Sequence[psutil.Process]) -> None:
    """Kill these processes. On POSIX, also kill the process group that the first one leads."""
    for process in processes:
        with suppress(*scratch.PROCESS_ERRORS):
            if os.name == "posix" and process is processes[0]:
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()


def _cpu_seconds_and_memory(processes: Sequence[psutil.Process]) -> tuple[float, int]:
    cpu_seconds, memory = 0.0, 0
    for process in processes:
        with suppress(*scratch.PROCESS_ERRORS):
            cpu_seconds += sum(process.cpu_times()[:2])  # User and system time.
            memory += process.memory_info().rss
    return cpu_seconds, memory
