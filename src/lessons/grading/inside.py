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

from lessons import language, notebook
from lessons.catalogue import EXERCISES
from lessons.checking.attempt import try_answer
from lessons.checking.observing import error_text
from lessons.checking.source import is_started
from lessons.checking.values import shorten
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
        if name != "golf":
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
        self._job, self._log_file, self._pid = job, log, os.getpid()
        self._cell, self._noted = 0, set[tuple[int, str]]()
        self._last_started: dict[str, object] = {}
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
        if not self._begin(f"{number}", "statement"):
            return
        code, filename = as_python(cell), f"<cell {number}>"
        linecache.cache[filename] = (len(code), None, code.splitlines(True), filename)
        for index, statement in enumerate(list(statements(code))):
            kind = "import" if isinstance(statement, ast.Import | ast.ImportFrom) else "statement"
            if isinstance(statement, Broken):
                self._syntax_error(statement)
            elif not self._can_wait(statement) and self._begin(step := f"{number}.{index}", kind):
                threads = threading.active_count()
                await self._execute(statement, filename)
                if threading.active_count() > threads and kind != "import":
                    self._log(left_a_thread=step, cell=number)
                self._remember_answers()

    def try_answers(self) -> None:
        sys.setrecursionlimit(1_000)
        self._log(language=language.current())
        for name in self._job["exercises"]:
            self._try(name, name, self._variables)
            if name in self._last_started and not is_started(self._variables.get(name)):
                self._try(f"earlier {name}", name, self._variables | self._last_started)
        self._log(done=True)

    def _try(self, step: str, name: str, variables: dict[str, Any]) -> None:
        if self._begin(step, "answer"):
            self._log(tried=step, attempt=try_answer(EXERCISES[name], variables, PATIENCE))

    def _begin(self, step: str, kind: str) -> bool:
        if step in self._job["skip"]:
            return False
        self._log(step=step, kind=kind, cell=self._cell)
        sys.stdout = sys.stderr = _Sink()
        return True

    def _can_wait(self, statement: ast.stmt) -> bool:
        """In a notebook that keeps hanging, leave out what only tries a function out."""
        if not self._job["hurry"]:
            return False
        names = [node.id for node in ast.walk(statement) if isinstance(node, ast.Name)]
        return isinstance(statement, ast.While) or (
            isinstance(statement, ast.Expr | ast.Assert)
            and any(self._last_started.get(name) for name in names)
        )

    async def _execute(self, statement: ast.stmt, filename: str) -> None:
        try:
            with self.shell.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
                code = self.shell.compile(ast.Module([statement], []), filename, "exec")
        except (SyntaxError, RecursionError) as error:
            broken = error if isinstance(error, SyntaxError) else SyntaxError(str(error))
            self._syntax_error(Broken(f"def {getattr(statement, 'name', '')}", broken))
            return
        try:
            if inspect.iscoroutine(pending := eval(code, self._variables)):
                await pending
        except BaseException as error:
            self.note(type(error).__name__, error_text(error))
        if os.getpid() != self._pid:  # The statement forked, and this is the copy.
            os._exit(0)

    def _syntax_error(self, broken: Broken) -> None:
        error = broken.error
        self.note("SyntaxError", error.msg)
        if defined := re.match(r"\s*def +(\w+)", broken.code):
            line = shorten((error.text or "").strip())
            self._log(
                unparsed=defined[1], problem=["SyntaxError", error.msg, error.lineno or 0, line]
            )

    def _remember_answers(self) -> None:
        for name in self._job["exercises"]:
            answer = self._variables.get(name)
            if answer is not self._last_started.get(name) and is_started(answer):
                self._last_started[name] = answer

    def _log(self, **event: object) -> None:
        self._log_file.write(json.dumps(event, default=vars) + "\n")
