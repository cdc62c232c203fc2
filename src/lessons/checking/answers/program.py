"""The statements that make up one version of an answer, and the namespace in which they run."""

import __future__

import inspect
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from importlib import invalidate_caches
from pathlib import Path
from types import CodeType
from typing import Any

from lessons.checking.answers.cells import Statement, read_cell
from lessons.checking.result import COMMANDS
from lessons.checking.running.limits import Limits
from lessons.checking.running.problem import Problem, as_typed
from lessons.checking.running.runner import run
from lessons.checking.running.snippet import typed_input
from lessons.checking.running.source import BLANK, Source

# A statement may build a large table, so it gets far more lines than one call of an answer does.
STATEMENT_LIMITS = Limits(lines=50_000_000, timeout=15)
IMPORT_LIMITS = Limits(STATEMENT_LIMITS.lines, timeout=60)
TYPED = ["1"] * 100  # What `input()` gives in a statement.


@dataclass(frozen=True)
class Program:
    """One version of an answer: the statements that it needs, and the exercises that it uses."""

    name: str
    statements: tuple[Statement, ...]
    helpers: tuple["Program", ...] = ()
    # Those of the statements that define it, without those that only change its variables.
    own_code: tuple[Statement, ...] = field(default=(), compare=False)

    def with_helpers(self) -> Iterator["Program"]:
        """Yield this program, and then each that it uses, however indirectly."""
        yield self
        for helper in self.helpers:
            yield from helper.with_helpers()

    @cached_property
    def fingerprint(self) -> frozenset[str]:
        """The text of all that it runs. It is the same wherever in a notebook that text stands."""
        return frozenset(each.code for part in self.with_helpers() for each in part.statements)

    @property
    def text(self) -> str:
        """Its statements as the learner typed them, without the set-up cell."""
        theirs = [each for each in self.statements if "from lessons import" not in each.code]
        return as_typed("\n".join(each.code for each in dict.fromkeys(theirs)))

    @cached_property
    def may_remember(self) -> bool:
        """Whether a call could depend on earlier ones: through a variable, a cache or a module."""
        statements = [each for part in self.with_helpers() for each in part.statements]
        return not all(each.is_plain_function for each in statements)

    @property
    def last_binding(self) -> Statement | None:
        """The last statement that binds the answer's name, if any does."""
        return next((s for s in reversed(self.statements) if self.name in s.names.binds), None)

    @cached_property
    def sources(self) -> list[Source]:
        """The answer's function or class, and then the learner's own that it uses.

        The list is empty unless the answer was made by a `def` or a `class`.
        """
        if not self.last_binding or self.name not in self.last_binding.definitions:
            return []
        used = {self.name}.union(*(s.names.reads | s.names.later for s in self.own_code))
        found = {self.name: self.last_binding}
        found |= {name: each for each in self.own_code for name in each.definitions if name in used}
        return [statement.source_of(name) for name, statement in found.items()]


class Namespace:
    """New global variables, in which programs are run.

    `given` has the lesson's own names. `stand_ins` has a value for each exercise whose program is
    not to be run, such as the model answer in place of a wrong helper.
    """

    def __init__(
        self,
        given: Mapping[str, object],
        stand_ins: Mapping[str, object] | None = None,
        limits: Limits | None = None,
    ) -> None:
        self._given, self._limits = given, limits
        self._exercises = dict(stand_ins or {})
        self.variables: dict[str, Any] = {"__name__": "__main__", BLANK: ..., **given}
        self.variables |= dict.fromkeys([*COMMANDS, "display"], _do_nothing)
        self.variables |= {"exit": sys.exit, "quit": sys.exit, **self._exercises}
        self.variables["get_ipython"] = _Shell
        self.skipped: dict[Statement, Problem] = {}
        self._done: list[Statement] = []
        self._compiler_flags = 0

    def load(self, program: Program) -> "Namespace":
        """Run a program after its helpers, and return the namespace that then holds its answer.

        That is this namespace, so that an answer and its helpers share their variables. Only a
        program that gives some name another meaning than it has here gets a new one. A statement
        that fails is skipped, and noted in `skipped`.
        """
        for helper in program.helpers:
            if helper.name not in self._exercises:
                self.load(helper)
        self._exercises.pop(program.name, None)
        home = self
        if self._clashes_with(program):
            home = Namespace(self._given, self._exercises, self._limits)
        home._run_all(program)
        if program.name in home.variables:
            self._exercises[program.name] = home.variables[program.name]
            self.variables.update(self._exercises)
        return home

    def failure_of(self, program: Program) -> Problem | None:
        """Return the error that kept a loaded program from defining its answer, if one did."""
        last = program.last_binding
        if not last or (last.is_conditional and program.name in self.variables):
            return None
        return self.skipped.get(last)

    def _clashes_with(self, program: Program) -> bool:
        """Whether a program and those loaded before it give some name different meanings."""

        def rebinds(ours: Sequence[Statement], theirs: Sequence[Statement]) -> bool:
            shared = {each.code for each in theirs}
            bound = set().union(*(each.names.binds for each in ours if each.code not in shared))
            bound -= {program.name, *self._exercises}
            return any(bound & (s.names.binds | s.names.reads | s.names.later) for s in theirs)

        return rebinds(program.statements, self._done) or rebinds(self._done, program.statements)

    def _run_all(self, program: Program) -> None:
        already_run = Counter(self._done)
        for statement in program.statements:
            if already_run[statement]:
                already_run[statement] -= 1
                continue
            self._done.append(statement)
            before = {n: self.variables[n] for n in [program.name] if n in self.variables}
            if problem := statement.problem or self._run(statement):
                self.skipped[statement] = problem
            if _may_import_by_chance(statement, program.name):
                self.variables.pop(program.name, None)
                self.variables.update(before)
            self.variables.update(self._exercises)

    def _run(self, statement: Statement) -> Problem | None:
        code = statement.compile(self._compiler_flags)
        self._compiler_flags |= code.co_flags & __future__.annotations.compiler_flag
        limits = self._limits or (IMPORT_LIMITS if statement.names.imports else STATEMENT_LIMITS)
        [seen] = run(partial(_execute, code, self.variables), [()], limits, seed=None)
        return seen.problem


def _may_import_by_chance(statement: Statement, name: str) -> bool:
    """Whether an import may bind an exercise's name by accident, as `from math import *` may.

    It is no accident if `as` gives it this name, if it is named in the cell that checks it,
    or if it is from a file that the notebook wrote. One of our model answers is let through too,
    so that the card can say why it is refused.
    """
    origin = statement.names.imports.get(name) or statement.names.imports.get("*", "")
    module, own_name = origin.partition(".")[0], origin.rpartition(".")[2]
    if own_name not in (name, "*") or module == "lessons":
        return False
    is_checked = own_name == name and any(name in each.checks for each in read_cell(statement.cell))
    return not (is_checked or Path(module).exists() or Path(f"{module}.py").exists())


def _execute(code: CodeType, variables: dict[str, Any]) -> None:
    with typed_input(TYPED):
        awaited = eval(code, variables)
        if code.co_flags & inspect.CO_COROUTINE:
            import asyncio  # It is slow to load, and few notebooks have an `await`.

            asyncio.run(awaited)


def _do_nothing(*_args: object, **_options: object) -> None:
    pass


class _Shell:
    """Takes IPython's place. It skips every magic and `!` command but `%%writefile`."""

    def write_file(self, name: str, text: str, appends: bool) -> None:
        path = Path(name).expanduser().resolve()
        # Both sides are resolved: Windows can give this folder by its short name (RUNNER~1).
        if path.is_relative_to(Path.cwd().resolve()):
            path.parent.mkdir(parents=True, exist_ok=True)  # The notebook's `%mkdir` is skipped.
            with path.open("a" if appends else "w", encoding="utf-8") as file:
                file.write(text if text.endswith("\n") else f"{text}\n")
            invalidate_caches()

    def getoutput(self, *_command: str) -> list[str]:
        return []

    system = run_line_magic = getoutput
