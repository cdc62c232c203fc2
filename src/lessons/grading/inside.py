"""Runs in the student's kernel: executes the notebook, tries each answer, and logs as it goes.

It judges nothing. The log is a file of JSON lines, and its last step names the culprit if the
kernel has to be killed.
"""

import ast
import inspect
import io
import json
import linecache
import os
import re
import sys
import threading
from pathlib import Path
from typing import Any

import psutil
from IPython.core.error import StdinNotImplementedError

from lessons import language, notebook
from lessons.catalogue import EXERCISES
from lessons.checking.attempt import try_answer
from lessons.checking.observing import Problem, error_text
from lessons.checking.values import shorten
from lessons.grading.history import History
from lessons.grading.recognising import GOLF_CELL
from lessons.grading.statements import Broken, as_python, statements

PATIENCE = 10.0
MOST_OUTPUT = 1_000_000  # Characters, for each statement.
LARGEST_WRITTEN_FILE = 200_000_000


class TooMuchOutput(BaseException):
    pass


class _Sink(io.TextIOBase):
    written = 0

    def write(self, text: str) -> int:
        self.written += len(text)
        if self.written > MOST_OUTPUT:
            raise TooMuchOutput
        return len(text)


class _ShellWithoutCommands:
    """The notebook's `get_ipython()`: `%pip` and `!` must not touch the teacher's machine."""

    def __init__(self, run: "_Run") -> None:
        self._run = run

    def __getattr__(self, name: str) -> Any:
        return getattr(self._run.shell, name)

    def system(self, command: str) -> list[str]:
        self._run.note("command", f"!{command}")
        return []

    getoutput = system

    def run_line_magic(self, name: str, line: str) -> Any:
        if name == "time":
            return self._run.shell.run_line_magic(name, line)
        return self._run.note("command", f"%{name} {line}")

    def run_cell_magic(self, name: str, line: str, _cell: str) -> None:
        self._run.note("command", f"%%{name} {line}")


async def run(job_file: str) -> None:
    job = json.loads(Path(job_file).read_bytes())
    notebook.being_graded = True
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_WRITTEN_FILE, LARGEST_WRITTEN_FILE))
    with Path(job["log"]).open("a", encoding="utf-8", buffering=1) as log:
        this_run = _Run(job, log)
        for number, cell in job["cells"]:
            await this_run.run_cell(number, cell)
        this_run.try_answers()


class _Run:
    def __init__(self, job: dict[str, Any], log: io.TextIOBase) -> None:
        self._job, self._log_file = job, log
        self._cell, self._noted = 0, set[tuple[int, str]]()
        self._history, self._process = History(job["exercises"]), psutil.Process()
        self.shell = notebook.shell()
        self._variables = notebook.variables()
        stand_in = _ShellWithoutCommands(self)
        self._variables.update(exit=sys.exit, quit=sys.exit, get_ipython=lambda: stand_in)

    def note(self, kind: str, detail: str = "") -> None:
        if (self._cell, kind) not in self._noted:
            self._noted.add((self._cell, kind))
            self._log(note=kind, cell=self._cell, detail=shorten(detail.strip(), 120))

    async def run_cell(self, number: int, cell: str) -> None:
        self._cell = number
        if GOLF_CELL.search(cell) or not self._begin(f"{number}", "statement"):
            return
        code, filename = as_python(cell), f"<cell {number}>"
        linecache.cache[filename] = (len(code), None, code.splitlines(True), filename)
        parts = list(statements(code))
        failed = any(isinstance(part, Broken) for part in parts)
        for index, part in enumerate(parts):
            if isinstance(part, Broken):
                self._syntax_error(part)
                continue
            finished = await self._step(f"{number}.{index}", part, filename)
            self._history.follow(self._variables, past_an_error=failed)
            failed = failed or not finished

    async def _step(self, step: str, statement: ast.stmt, filename: str) -> bool:
        """Whether Jupyter would have gone on to the cell's next statement."""
        kind = "import" if isinstance(statement, ast.Import | ast.ImportFrom) else "statement"
        if not self._begin(step, kind):
            return False
        threads, memory = threading.active_count(), self._process.memory_info().rss
        finished = await self._execute(statement, filename)
        if threading.active_count() > threads and kind != "import":
            self._log(left_a_thread=step, cell=self._cell)
        # Own up now, or the next step would cross the limit and get the blame.
        most = self._job["most_memory"]
        if self._process.memory_info().rss > max(0.75 * most, memory + 0.02 * most):
            self._log(mishap="memory")
            os._exit(1)
        return finished

    def try_answers(self) -> None:
        sys.setrecursionlimit(1_000)
        self._log(language=language.current())
        for name in self._job["exercises"]:
            self._try(name, name, self._variables)
        for name, answer in self._history.overwritten.items():
            self._try(f"earlier {name}", name, self._variables | {name: answer})
        self._variables.update(self._history.in_jupyter)
        for name in self._job["exercises"] if self._history.in_jupyter else ():
            self._try(f"in Jupyter {name}", name, self._variables)
        self._log(mishap="")

    def _try(self, step: str, name: str, variables: dict[str, Any]) -> None:
        if self._begin(step, "answer"):
            self._log(tried=step, attempt=try_answer(EXERCISES[name], variables, PATIENCE))

    def _begin(self, step: str, kind: str) -> bool:
        if step in self._job["skip"]:
            return False
        self._log(step=step, kind=kind, cell=self._cell)
        sys.stdout = sys.stderr = _Sink()
        return True

    async def _execute(self, statement: ast.stmt, filename: str) -> bool:
        try:
            with self.shell.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
                code = self.shell.compile(ast.Module([statement], []), filename, "exec")
        except (SyntaxError, RecursionError) as error:
            broken = error if isinstance(error, SyntaxError) else SyntaxError(str(error))
            self._syntax_error(Broken(f"def {getattr(statement, 'name', '')}", broken))
            return False
        finished = True
        try:
            if inspect.iscoroutine(pending := eval(code, self._variables)):
                await pending
        except BaseException as error:
            self.note(type(error).__name__, error_text(error))
            finished = isinstance(error, StdinNotImplementedError)  # The student would have typed.
        if os.getpid() != self._process.pid:  # The statement forked, and this is the copy.
            os._exit(0)
        return finished

    def _syntax_error(self, broken: Broken) -> None:
        error = broken.error
        self.note("SyntaxError", error.msg)
        if defined := re.match(r"\s*def +(\w+)", broken.code):
            self._log(unparsed=defined[1], problem=Problem.from_syntax_error(error))

    def _log(self, **event: object) -> None:
        self._log_file.write(json.dumps(event, default=vars) + "\n")
