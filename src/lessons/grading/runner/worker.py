"""The code of the child processes: the server that forks workers, and a worker's run of a job."""

import ast
import asyncio
import gc
import io
import os
import random
import re
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import psutil

from lessons import catalogue, language
from lessons.checking.compare import answer_key, outcomes_of
from lessons.checking.running.problem import error_text
from lessons.checking.running.source import text_of
from lessons.checking.running.values import shorten
from lessons.grading.intake.notebooks import GOLF_CELL
from lessons.grading.runner import protocol
from lessons.grading.runner.protocol import END, Job, Record, Stage
from lessons.grading.runner.scratch import FOLDER_VARIABLES
from lessons.grading.runner.shell import Shell, split_at_syntax_errors
from lessons.grading.runner.snapshots import Snapshots
from lessons.jupyter.session import session
from lessons.jupyter.widgets import display

MAX_OUTPUT = 1_000_000  # Characters, for each statement.
MAX_INPUTS = 100  # Calls of `input()` that get an answer, in each cell.
MAX_FILE_SIZE = 200_000_000  # Bytes.
NEVER = float("inf")


def serve(forks: bool) -> None:
    """Run the server: start a worker for each lesson name that the supervisor writes to stdin.

    The server itself never reads a hand-in, so every forked worker starts clean. Without `forks`,
    the server becomes the worker, and exits after one notebook.
    """
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):  # Nothing that a notebook reads or prints may touch the pipes.
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)

    def send(record: Record) -> None:
        replies.write(record.encode())
        replies.flush()

    def exit_with_supervisor() -> None:
        """Wait until the supervisor's pipe closes, and exit, so that no endless loop is left."""
        os.read(requests.fileno(), 1)
        os._exit(1)

    shell = Shell.instance()
    while line := requests.readline():
        if forks:
            _warm_up(line.decode().strip())
            if worker_pid := os.fork():
                os.waitpid(worker_pid, 0)
                send(protocol.Exited(server_too=False))
                continue
            os.setsid()  # A process group of its own lets the supervisor kill all that it starts.
        try:
            send(protocol.Started(os.getpid()))
            job = next(job for job in map(protocol.decode, requests) if isinstance(job, Job))
            threading.Thread(target=exit_with_supervisor, daemon=True).start()
            Worker(job, shell, send).run()
        except Exception:
            traceback.print_exc()  # If no cell has run yet, the supervisor shows this.
        finally:
            os._exit(0)


@cache
def _warm_up(lesson: str) -> None:
    """Load into the server what each worker would otherwise have to load for this lesson."""
    for exercise in catalogue.load(lesson).exercises if lesson in catalogue.NAMES else ():
        text_of(exercise.model)
        outcomes_of(exercise, answer_key(exercise).observations)  # A comparison may fill a cache.
    import_module("ipywidgets")
    gc.freeze()  # Or each child's first collection would copy all of this memory.


class TooMuchOutput(BaseException):
    """Raised in a statement that prints more than `MAX_OUTPUT`. `except Exception` misses it."""


class TimeIsUp(KeyboardInterrupt):
    """Raised in a statement when the supervisor interrupts it for passing its timeout."""


class _DiscardedOutput(io.StringIO):
    """A stdout that keeps nothing, and raises `TooMuchOutput` once too much has been written."""

    written = 0

    def write(self, text: str) -> int:
        self.written += len(text)
        if self.written > MAX_OUTPUT:
            raise TooMuchOutput
        return len(text)


class Worker:
    """Runs one job's cells in this process, and reports each step and result through `send`.

    Making one takes the process over: its working folder, environment, limits and random seed.
    """

    def __init__(self, job: Job, shell: Shell, send: Callable[[Record], None]) -> None:
        _set_up_process(Path(job.folder))
        self._job, self._shell, self._send = job, shell, send
        self._stage = Stage("", "start")
        self._interruptible_from = NEVER  # On the monotonic clock.
        self._snapshots, self._process = Snapshots(job, send), psutil.Process()
        self._output, self._loop = _DiscardedOutput(), asyncio.new_event_loop()
        self._error_while_awaiting: BaseException | None = None
        shell.forgiving, shell.around_statement = job.forgiving, self._run_statement
        shell.on_skipped = lambda command: self._remark("command", command)
        shell.events.register("pre_run_cell", session.before_cell)
        shell.events.register("post_run_cell", session.after_cell)
        shell.user_ns.update(exit=sys.exit, quit=sys.exit)
        display.intercept_commands(self._on_command)
        language.set_default(job.language)

    def run(self) -> None:
        """Run the cells, try the answers a last time, and report that the job has ended.

        `%%golf` cells are not run, nor is anything that the job says to skip.
        """
        os.dup2(os.open(os.devnull, os.O_RDWR), 2)  # The supervisor wants only start-up errors.
        signal.signal(getattr(signal, "SIGBREAK", signal.SIGINT), self._on_interrupt)
        for number, cell in self._job.cells:
            if cell.strip():
                self._shell.execution_count += 1
            is_golf = GOLF_CELL.match(re.sub(r"(?m)^ *#.*", "", cell).lstrip())
            if not is_golf and self._begin(Stage(str(number), "statement", number)):
                self._run_cell(cell)
        self._snapshots.take(Stage("", "end", END), self._shell.could_differ)
        self._send(protocol.Ended(failure=""))

    def _run_cell(self, cell: str) -> None:
        """Run one cell, answering up to MAX_INPUTS calls of `input()` with "1", and noting that.

        In a forgiving run, `input()` raises instead, and the cell is split at its syntax errors.
        """
        sys.stdin = typed = io.StringIO("" if self._job.forgiving else "1\n" * MAX_INPUTS)
        pieces = split_at_syntax_errors(cell) if self._job.forgiving else [cell]
        for code in pieces:
            task = self._loop.create_task(self._execute(code))
            while not task.done():
                try:
                    self._loop.run_until_complete(task)
                except BaseException as error:
                    self._error_while_awaiting = error
                    task.cancel()
        if not typed.closed and typed.tell():  # The cell read some of the input.
            self._shell.could_differ = True
            self._remark("input")

    async def _execute(self, code: str) -> None:
        """Have IPython run this code as a cell, and report a syntax error in it."""
        try:
            python = self._shell.transform_cell(code)
        except Exception:  # IPython's tokenizer gives up on some damaged cells.
            python = code
        result = await self._shell.run_cell_async(code, transformed_cell=python)
        self._shell.events.trigger("post_run_cell", result)
        if error := result.error_before_exec:
            self._shell.could_differ = True
            self._remark("SyntaxError", getattr(error, "msg", None) or error_text(error))

    async def _run_statement(self, node: ast.stmt, run: Callable[[], Awaitable[Any]]) -> bool:
        """Run a top-level statement under its own timeout, and return whether it failed.

        Errors and new threads are reported. A skipped statement counts as failed, unless it was
        skipped for starting a thread. If the statement nearly fills the memory, the process exits.
        """
        stage_id = f"{self._stage.cell}.{node.lineno}.{node.col_offset}.{node.end_col_offset}"
        kind = "import" if isinstance(node, ast.Import | ast.ImportFrom) else "statement"
        if not self._begin(Stage(stage_id, kind, self._stage.cell)):
            return self._job.skip[stage_id] != "thread"  # Starting a thread was no error.
        threads_before, memory_before = _count_threads(), self._process.memory_info().rss
        # An interrupt that comes sooner than this was meant for the statement before.
        self._interruptible_from = time.monotonic() + 0.3
        self._error_while_awaiting = None
        result = self._shell.displayhook.exec_result
        failed = bool(await run())
        self._interruptible_from = NEVER
        if os.getpid() != self._process.pid:  # The statement forked, and this is the copy.
            os._exit(0)
        error = self._error_while_awaiting or (result and result.error_in_exec)
        if failed and error:
            self._remark(type(error).__name__, error_text(error))
        if _count_threads() > threads_before and kind != "import":
            self._send(protocol.ThreadStarted(stage_id))
        # A statement that nearly fills the memory fails now, or an innocent one would do so later.
        limit = self._job.max_memory
        if self._process.memory_info().rss > max(0.75 * limit, memory_before + 0.02 * limit):
            self._send(protocol.Ended("memory"))
            os._exit(1)
        self._snapshots.follow()
        return failed

    def _begin(self, stage: Stage) -> bool:
        """Announce the next step to the supervisor, and return whether to run it.

        It discards what the step prints, and restarts the count of that. A step that the job says
        to skip is reported in a `Remark`.
        """
        self._stage, self._output.written = stage, 0
        sys.stdout = sys.stderr = self._output
        self._send(stage)
        if failure := self._job.skip.get(stage.id):
            self._remark(failure)
        return not failure

    def _on_command(self, name: str) -> None:
        """Take a snapshot of the answers, in place of the notebook's call of `progress()`.

        Other commands, and calls from other threads, do nothing.
        """
        if name == "progress" and threading.current_thread() is threading.main_thread():
            self._interruptible_from = NEVER
            if self._snapshots.take(self._stage, self._shell.could_differ):
                self._send(self._stage)  # This restarts the statement's timer.
            self._interruptible_from = 0.0

    def _on_interrupt(self, _number: int, _frame: object) -> None:
        if time.monotonic() > self._interruptible_from:
            raise TimeIsUp

    def _remark(self, kind: str, detail: str = "") -> None:
        """Send the supervisor a `Remark` about the current cell."""
        self._send(protocol.Remark(kind, self._stage.cell, shorten(detail.strip(), 120)))


def _count_threads() -> int:
    """Count the running threads, except those in which the checker runs answers."""
    return sum(thread.name != "lessons-answer" for thread in threading.enumerate())


def _set_up_process(folder: Path) -> None:
    """Move this process into a scratch folder, and give it a kernel's settings and a fixed seed.

    Except on Windows, it also limits each file that the process writes to MAX_FILE_SIZE.
    """
    os.environ.update(dict.fromkeys(FOLDER_VARIABLES, str(folder)))
    tempfile.tempdir = None
    os.chdir(folder / "work")
    sys.path.append("")
    sys.setrecursionlimit(3_000)  # Jedi sets this in a kernel, at the first Tab completion.
    random.seed(0)
    with suppress(ImportError):  # Windows has no such module.
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE_SIZE, MAX_FILE_SIZE))
