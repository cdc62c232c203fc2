"""Runs notebooks one at a time. A step past its limit is interrupted, and killed if need be."""

import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

import psutil

from lessons.checking.running.limits import PROCESSOR_SECONDS, TIMEOUT
from lessons.grading.runner.blame import Blame
from lessons.grading.runner.records import Ended, Gone, Job, Record, Stage, Started, decode
from lessons.grading.runner.scratch import OUT_OF_REACH, environment_for, scratch_folder, sweep
from lessons.language import UserError

FORKS = sys.platform == "linux"
MOST_MEMORY = 1_000_000_000
MOST_SECONDS = 300
POLL_SECONDS = 0.02
MISHAPS_BEFORE_HURRYING = 3
# Processor seconds, which the machine's load does not change, and seconds by the clock.
LIMITS = {
    "start": (60.0, 120.0),
    "statement": (5.0, 15.0),
    "import": (30.0, 60.0),
    "answer": (PROCESSOR_SECONDS + 5, 9 * TIMEOUT),  # For one that its own limits cannot stop.
    "hurried": (1.0, 2.0),  # After an interrupt, and in a notebook that has often hung.
}


class Runner(ExitStack):
    def __init__(self, scratch_root: str | None = None) -> None:
        super().__init__()
        self.stopped = False  # Any thread may set this.
        self._root = self.enter_context(scratch_folder(scratch_root))
        self._server: subprocess.Popen[bytes] | None = None
        self._spared: set[int] = set()
        self.callback(self._stop_server)

    def run(self, job: Job, blame: Blame) -> list[Record]:
        """Again and again, without whatever killed it, until it ends or time runs out."""
        deadline = time.monotonic() + MOST_SECONDS
        while True:
            with self._fresh_folder() as folder:
                job = replace(job, folder=str(folder), skip=blame.skip, most_memory=MOST_MEMORY)
                records, mishap = self._run_once(job, blame)
            if not mishap or time.monotonic() > deadline:
                return records
            if not any(isinstance(record, Stage) for record in records):
                raise UserError(f"Python would not start in {self._root} ({mishap}).")
            blame.assign(mishap, records)

    @contextmanager
    def _fresh_folder(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self._root, ignore_cleanup_errors=True) as name:
            Path(name, "work").mkdir()
            yield Path(name)
        try:  # On a full disk, a right answer that writes a file has just failed.
            (self._root / "room").write_bytes(bytes(100_000))
        except OSError as error:
            raise UserError(f"Cannot write in {self._root}: {error.strerror}.") from error

    def _run_once(self, job: Job, blame: Blame) -> tuple[list[Record], str]:
        if not self._server or self._server.poll() is not None:
            self._start_server()
        self._send(f"{job.lesson}\n".encode())
        records: list[Record] = []
        family: list[psutil.Process] = []
        try:
            return records, self._watch(job, blame, records, family)
        finally:
            _kill(family)
            self._wait_until_gone(records[-1] if records else None)
            sweep(self._root, self._spared)

    def _watch(
        self, job: Job, blame: Blame, records: list[Record], family: list[psutil.Process]
    ) -> str:
        step, interrupted, since, waited, polls = Stage("", "start"), False, None, 0.0, 0
        looked = time.monotonic()
        while not self.stopped:
            with suppress(queue.Empty):
                records.append(record := self._inbox.get(timeout=POLL_SECONDS))
                match record:
                    case Started(pid):
                        family.append(psutil.Process(pid))
                        self._send(job.encode())
                    case Stage():
                        step, interrupted, since, waited = record, False, None, 0.0
                    case Ended(mishap):
                        return mishap
                    case Gone():
                        return "crash"
            if time.monotonic() - looked < POLL_SECONDS:
                continue
            # Counted, not measured: a stalled machine is nobody's fault.
            looked, waited, polls = time.monotonic(), waited + POLL_SECONDS, polls + 1
            if family and polls % 10 == 0:  # Listing children is slow.
                with suppress(*OUT_OF_REACH):
                    family[1:] = family[0].children(recursive=True)
            processor, memory = _usage(family)
            since = processor if since is None else since
            hurry = step.kind == "statement" and len(blame.skip) >= MISHAPS_BEFORE_HURRYING
            most_processor, most_waited = LIMITS["hurried" if interrupted or hurry else step.kind]
            if memory > job.most_memory:
                return "memory"
            if processor - since > most_processor or waited > most_waited:
                if interrupted or step.kind in ("start", "answer"):
                    return "time"
                interrupted, since, waited = True, None, 0.0
                blame.interrupted(step)
                with suppress(*OUT_OF_REACH):
                    family[0].send_signal(getattr(signal, "CTRL_BREAK_EVENT", signal.SIGINT))
        raise KeyboardInterrupt

    def _start_server(self) -> None:
        self._stop_server()
        code = f"from lessons.grading.runner.server import serve; serve({FORKS})"
        self._server = subprocess.Popen(
            [sys.executable, "-P", "-c", code],
            cwd=self._root,
            env=environment_for(self._root),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl+C is for us, and we do the tidying.
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._spared.add(self._server.pid)
        self._inbox: queue.SimpleQueue[Record] = queue.SimpleQueue()
        threading.Thread(target=_read, args=[self._server.stdout, self._inbox], daemon=True).start()

    def _send(self, data: bytes) -> None:
        assert self._server and self._server.stdin
        with suppress(OSError):  # Its death arrives through the inbox.
            self._server.stdin.write(data)
            self._server.stdin.flush()

    def _wait_until_gone(self, last: Record | None) -> None:
        with suppress(queue.Empty):
            while last and not isinstance(last, Gone):
                last = self._inbox.get(timeout=2)
        if last != Gone(with_the_server=False):
            self._stop_server()

    def _stop_server(self) -> None:
        if server := self._server:
            self._server = None
            server.kill()
            server.wait()
            with suppress(OSError):
                server.stdin.close()  # type: ignore[union-attr]


def _read(replies: IO[bytes], inbox: "queue.SimpleQueue[Record]") -> None:
    with replies:
        for record in filter(None, map(decode, filter(bytes.strip, replies))):
            inbox.put(record)
    inbox.put(Gone(with_the_server=True))


def _kill(family: Sequence[psutil.Process]) -> None:
    for process in family:
        with suppress(*OUT_OF_REACH):
            if os.name == "posix" and process is family[0]:
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()


def _usage(family: Sequence[psutil.Process]) -> tuple[float, int]:
    processor, memory = 0.0, 0
    for process in family:
        with suppress(*OUT_OF_REACH):
            processor += sum(process.cpu_times()[:2])
            memory += process.memory_info().rss
    return processor, memory
