"""Follows a notebook's cells as they run, to know whether Python has the code that is on screen."""

import re
import sys
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Protocol

from lessons.checking.exercise import Lesson
from lessons.checking.running.namespace import Namespace, is_learners
from lessons.checking.running.problem import Problem

# At the margin, or anywhere if the cell cannot be read. A method has a `self`.
DEFINITION = r"(?im)^{indent}(?:def|class)[ \t]+(\w+)\b(?! *\( *self\b)"


class View(Protocol):
    """A card or a game on the page, which follows the learner's code as it changes.

    This is a protocol: each kind of card or panel supplies the two methods.
    """

    cell: object  # The id of the cell that shows it.

    def refresh(self) -> None:
        """Update the view after a cell has run, since the learner's code may have changed."""

    def close(self) -> None:
        """Release the view, because its cell has been run again or deleted."""


@dataclass(eq=False)
class CellRun:
    """What happened when a cell last ran."""

    source: str
    count: int | None = None  # The number that Jupyter shows beside it.
    problem: Problem | None = None
    defined: dict[str, object] = field(default_factory=dict)
    # The functions that it failed to define, each with the older value that Python still has.
    missed: dict[str, object] = field(default_factory=dict)


class Session:
    """The state of the one notebook that this process runs."""

    def __init__(self) -> None:
        self.checked_lessons: list[str] = []
        self.hints_asked: Counter[str] = Counter()
        self.views: list[View] = []
        self.cells: dict[object, CellRun] = {}  # By their ids, the latest last.
        self.cell: object = None  # The id of the one that is running.
        self._version = object()  # A new one whenever the learner's code may have run.
        self._depth = 0  # A magic may run a cell within the cell.
        self._request: object = None
        self._deleted: dict[str, object] = {}  # Functions whose cells have been changed or removed.
        self._variables_before: dict[str, object] = {}
        self._previous_run = CellRun("")  # Of the cell that is running.

    @property
    def variables(self) -> dict[str, Any]:
        return vars(sys.modules["__main__"])

    @property
    def shell(self) -> Any:
        """IPython's shell, or None in plain Python."""
        return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None

    def namespace(self) -> Namespace:
        """Return the notebook's variables, with the names that are broken, deleted or duplicated.

        A name is broken if its cell failed before defining it, deleted if its `def` is gone though
        Python still has it, and duplicated if several cells define it.
        """
        variables, runs = self.variables, list(self.cells.values())
        broken = {
            name: run.problem
            for run in runs
            for name, older in run.missed.items()
            if run.problem and variables.get(name) is older
        }
        deleted = [n for n, old in list(self._deleted.items()) if variables.get(n) is old]
        definitions = Counter(name for run in runs for name in run.defined)
        return Namespace(
            variables,
            broken,
            deleted=[name for name in deleted if name not in broken],
            duplicated=[name for name, count in definitions.items() if count > 1],
            version=self._version if self.shell else object(),  # Without cells, we cannot tell.
        )

    def definitions_of(self, name: str) -> dict[int | None, object]:
        """Return each cell's function of this name, by the number beside that cell.

        Cells for which the front end gave no id are left out.
        """
        # Without ids, a second run of one cell cannot be told from a second cell.
        runs = [run for cell, run in self.cells.items() if isinstance(cell, str)]
        return {run.count: run.defined[name] for run in runs if name in run.defined}

    def game_of(self, lesson: Lesson) -> Any:
        """Return the newest open game of a lesson, or None."""
        games = [view for view in self.views if getattr(view, "lesson", None) is lesson]
        return games[-1] if games else None

    def before_cell(self, info: Any) -> None:
        """Note which cell is about to run, and what the variables are before it does.

        That cell's earlier run no longer counts, and nor does that of any deleted cell. Their cards
        and games are closed, and the functions that they defined are noted as deleted.
        A cell that a magic runs inside another cell is ignored.
        """
        kernel = getattr(self.shell, "kernel", None)
        request = kernel.get_parent() if kernel else {}
        # JupyterLite never reports the end of a cell that has an `await`.
        self._depth = self._depth + 1 if request.get("header") == self._request else 1
        if self._depth > 1:
            return
        metadata = request.get("metadata", {})
        self._request, self._version = request.get("header"), object()
        self.cell = info.cell_id or metadata.get("cellId")
        self._variables_before = dict(self.variables)
        self._previous_run = self.cells.get(self.cell, CellRun(""))
        gone = [cell for cell in [*(metadata.get("deletedCells") or []), self.cell] if cell]
        for cell in gone:
            for name, function in self.cells.pop(cell, CellRun("")).defined.items():
                if self.variables.get(name) is function:
                    self._deleted[name] = function
        for view in [view for view in self.views if view.cell in gone]:
            view.close()

    def after_cell(self, result: Any) -> None:
        """Record what the cell defined or failed to define, and refresh every card and game.

        A cell that a magic runs inside another cell is ignored.
        """
        if not self._depth and result:  # The cell is empty, or it is the one that imported us.
            self.before_cell(result.info)
        self._depth = max(0, self._depth - 1)
        if self._depth or not result:
            return
        self.cells[self.cell or object()] = self._record(result)
        self._version = object()
        for view in list(self.views):
            view.refresh()

    def _record(self, result: Any) -> CellRun:
        source, now, before = result.info.raw_cell or "", self.variables, self._variables_before
        error = result.error_before_exec or result.error_in_exec
        run = CellRun(source, result.execution_count)
        mentioned = set(re.findall(r"\w+", source))
        for name in mentioned:
            if is_learners(value := now.get(name)) and value is not before.get(name):
                run.defined[name] = value
        if error is not None:
            run.problem = Problem.from_exception(error, source)
        if error is not None and "%%golf" not in source:
            indent = r"[^\S\n]*" if isinstance(error, SyntaxError) else ""
            meant = {*re.findall(DEFINITION.format(indent=indent), source)}
            meant |= mentioned & {*self._previous_run.defined, *self._previous_run.missed}
            run.missed = {n: now.get(n) for n in meant if now.get(n) is before.get(n)}
        return run


session = Session()
