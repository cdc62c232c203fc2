"""Runs in the notebook's own process: executes its cells, and tells the supervisor each step."""

import ast
import asyncio
import io
import os
import random
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from lessons import language
from lessons.checking.running.problem import error_text
from lessons.checking.running.values import shorten
from lessons.grading.intake.notebooks import GOLF_CELL
from lessons.grading.runner.records import END, Ended, Job, LeftAThread, Record, Remark, Stage
from lessons.grading.runner.scratch import INTERRUPT, POINTED_AT_SCRATCH
from lessons.grading.runner.shell import Shell
from lessons.grading.runner.snapshots import Snapshots
from lessons.grading.runner.statements import statements
from lessons.jupyter.session import session
from lessons.jupyter.widgets import display

MOST_OUTPUT = 1_000_000  # Characters, for each statement.
MOST_INPUTS = 100  # For each cell.
LARGEST_WRITTEN_FILE = 200_000_000


class TooMuchOutput(BaseException):
    pass


class TimeIsUp(KeyboardInterrupt):
    pass


class _Sink(io.StringIO):
    written = 0

    def write(self, text: str) -> int:
        self.written += len(text)
        if self.written > MOST_OUTPUT:
            raise TooMuchOutput
        return len(text)


class Run:
    def __init__(self, job: Job, shell: Shell, tell: Callable[[Record], None]) -> None:
        _move_into(Path(job.folder))
        self._job, self._shell, self._tell = job, shell, tell
        self._step, self._began = Stage("", "start"), float("inf")
        self._snapshots, self._process = Snapshots(job, tell), psutil.Process()
        self._sink, self._loop = _Sink(), asyncio.new_event_loop()
        self._error: BaseException | None = None
        shell.forgiving, shell.around_statement = job.forgiving, self._statement
        shell.on_skipped = lambda command: self._remark("command", command)
        shell.events.register("pre_run_cell", session.before_cell)
        shell.events.register("post_run_cell", session.after_cell)
        shell.user_ns.update(exit=sys.exit, quit=sys.exit)
        display.intercept_commands(self._on_command)
        language.set_default(job.language)

    def run(self) -> None:
        signal.signal(INTERRUPT, self._on_interrupt)
        for number, cell in self._job.cells:
            self._shell.execution_count += bool(cell.strip())
            if not GOLF_CELL.match(cell.lstrip()) and self._begin(f"{number}", "statement", number):
                self._run_cell(cell)
        self._snapshots.take(Stage("", "end", END), self._shell.could_differ)
        self._tell(Ended(""))

    def _run_cell(self, cell: str) -> None:
        sys.stdin = typed = io.StringIO("" if self._job.forgiving else "1\n" * MOST_INPUTS)
        for code in statements(cell) if self._job.forgiving else [cell]:
            task = self._loop.create_task(self._execute(code))
            while not task.done():
                try:
                    self._loop.run_until_complete(task)
                except BaseException as error:  # It struck while the cell awaited something.
                    self._error = error
                    task.cancel()
        if not typed.closed and typed.tell():
            self._shell.could_differ = True
            self._remark("input")

    async def _execute(self, code: str) -> None:
        try:
            python = self._shell.transform_cell(code)
        except Exception:  # IPython's tokenizer gives up on some damaged cells.
            python = code
        result = await self._shell.run_cell_async(code, transformed_cell=python)
        self._shell.events.trigger("post_run_cell", result)
        if error := result.error_before_exec:
            self._shell.could_differ = True
            self._remark("SyntaxError", getattr(error, "msg", None) or error_text(error))

    async def _statement(self, node: ast.stmt, run: Callable[[], Awaitable[Any]]) -> bool:
        """True if the cell ends here."""
        place = (self._step.cell, node.lineno, node.col_offset, node.end_col_offset)
        step = ".".join(map(str, place))
        kind = "import" if isinstance(node, ast.Import | ast.ImportFrom) else "statement"
        if not self._begin(step, kind, self._step.cell):
            return self._job.skip[step] != "thread"
        threads, memory = _threads(), self._process.memory_info().rss
        self._began, self._error = time.monotonic(), None
        result = self._shell.displayhook.exec_result
        failed = bool(await run())
        self._began = float("inf")
        if os.getpid() != self._process.pid:  # The statement forked, and this is the copy.
            os._exit(0)
        if failed and (error := self._error or (result and result.error_in_exec)):
            self._remark(type(error).__name__, error_text(error))
        if _threads() > threads and kind != "import":
            self._tell(LeftAThread(step))
        # Own up now, or the next step would cross the limit and get the blame.
        most = self._job.most_memory
        if self._process.memory_info().rss > max(0.75 * most, memory + 0.02 * most):
            self._tell(Ended("memory"))
            os._exit(1)
        self._snapshots.follow()
        return failed

    def _begin(self, step: str, kind: str, cell: int) -> bool:
        self._step, self._sink.written = Stage(step, kind, cell), 0
        sys.stdout = sys.stderr = self._sink
        self._tell(self._step)
        if mishap := self._job.skip.get(step):
            self._remark(mishap)
        return not mishap

    def _on_command(self, name: str) -> None:
        if name == "progress" and threading.current_thread() is threading.main_thread():
            self._began = float("inf")
            if self._snapshots.take(self._step, self._shell.could_differ):
                self._tell(self._step)  # A snapshot's time is not its cell's.
            self._began = 0.0

    def _on_interrupt(self, _number: int, _frame: object) -> None:
        if time.monotonic() - self._began > 0.3:  # Or it was meant for the statement before.
            raise TimeIsUp

    def _remark(self, kind: str, detail: str = "") -> None:
        self._tell(Remark(kind, self._step.cell, shorten(detail.strip(), 120)))


def _threads() -> int:
    return sum(thread.name != "lessons-answer" for thread in threading.enumerate())


def _move_into(folder: Path) -> None:
    os.environ.update(dict.fromkeys(POINTED_AT_SCRATCH, str(folder)))
    tempfile.tempdir = None
    os.chdir(folder / "work")
    sys.path.append("")
    sys.setrecursionlimit(3_000)  # As in a kernel that has completed a name.
    random.seed(0)
    with suppress(ImportError):  # Windows has no such limit.
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_WRITTEN_FILE, LARGEST_WRITTEN_FILE))
