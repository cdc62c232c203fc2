"""What a running notebook remembers, and whether Python still has the code that is on screen."""

import re
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, Protocol

# At the margin, or anywhere if the cell cannot be read. A method has a `self`.
DEFINITION = r"(?im)^{indent}def[ \t]+(\w+)\b(?! *\( *self\b)"
IN_A_BROWSER = sys.platform == "emscripten"  # There, Python has no threads.


class Shown(Protocol):
    """A card or a game on the page."""

    cell: object

    def refresh(self) -> None:
        """A cell has run, so the learner's code may have changed."""

    def close(self) -> None:
        """Its cell has been run again, or deleted."""


@dataclass(eq=False)
class CellRun:
    """The last run of one cell."""

    source: str
    count: int | None = None
    error: BaseException | None = None
    defined: dict[str, object] = field(default_factory=dict)
    # What it should have defined and did not, each with the older value that Python still has.
    missed: dict[str, object] = field(default_factory=dict)


class Session:
    def __init__(self) -> None:
        self.own_lessons: dict[str, Any] = {}  # A teacher's, which the set-up cell unpacked.
        self.hints_asked: Counter[object] = Counter()
        self.shown: list[Shown] = []
        self.cells: dict[object, CellRun] = {}  # By their ids, the latest last.
        self.kept: dict[object, Any] = {}  # What others work out once and share, such as verdicts.
        # The grader sets this. Then `progress()` calls it, and the other commands do nothing.
        self.take_snapshot: Callable[[], None] | None = None
        self.cell: object = None  # The id of the one that is running.
        self.moment = 0  # It moves on whenever the learner's code may have run.
        self._depth = 0
        self._request: object = None
        self._orphans: dict[str, object] = {}
        self._before: dict[str, object] = {}
        self._earlier = CellRun("")

    @property
    def variables(self) -> dict[str, Any]:
        return vars(sys.modules["__main__"])

    @property
    def shell(self) -> Any:
        """IPython's shell, or None in plain Python."""
        return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None

    def red_cell_of(self, name: str) -> CellRun | None:
        """The cell that holds a newer version of this function, and that stopped with an error."""
        value = self.variables.get(name)
        runs = reversed(list(self.cells.values()))
        return next((run for run in runs if name in run.missed and run.missed[name] is value), None)

    def is_orphan(self, name: str) -> bool:
        """Python has this function, but the cell that defined it no longer does."""
        value = self.variables.get(name)
        return value is not None and self._orphans.get(name) is value and not self.red_cell_of(name)

    def before_cell(self, info: Any) -> None:
        """IPython calls this, and the next. A magic may run a cell within the cell."""
        kernel = getattr(self.shell, "kernel", None)
        request = kernel.get_parent() if kernel else {}
        # JupyterLite never reports the end of a cell that has an `await`.
        self._depth = self._depth + 1 if request.get("header") == self._request else 1
        if self._depth > 1:
            return
        self._request, sent = request.get("header"), request.get("metadata", {})
        self.cell, self._before = info.cell_id or sent.get("cellId"), dict(self.variables)
        self.moment += 1
        self._earlier = self.cells.get(self.cell, CellRun(""))
        gone = [*(sent.get("deletedCells") or []), *filter(None, [self.cell])]
        for run in filter(None, (self.cells.pop(cell, None) for cell in gone)):
            self._orphans |= {n: v for n, v in run.defined.items() if self.variables.get(n) is v}
        for shown in [shown for shown in self.shown if shown.cell in gone]:
            shown.close()

    def after_cell(self, result: Any) -> None:
        if not self._depth and result:  # The cell is empty, or it is the one that imported us.
            self.before_cell(result.info)
        self._depth = max(0, self._depth - 1)
        if self._depth or not result:
            return
        source, now = result.info.raw_cell or "", self.variables
        run = CellRun(
            source, result.execution_count, result.error_before_exec or result.error_in_exec
        )
        mentioned = set(re.findall(r"\w+", source))
        run.defined = {
            name: now[name]
            for name in mentioned
            if type(now.get(name)) is FunctionType and now[name] is not self._before.get(name)
            if now[name].__globals__ is now
        }
        if run.error and "%%golf" not in source:
            indent = r"[^\S\n]*" if isinstance(run.error, SyntaxError) else ""
            meant = {*re.findall(DEFINITION.format(indent=indent), source)}
            meant |= mentioned & {*self._earlier.defined, *self._earlier.missed}
            run.missed = {n: now.get(n) for n in meant if now.get(n) is self._before.get(n)}
        self.cells[self.cell or object()] = run
        self.moment += 1
        for shown in list(self.shown):
            shown.refresh()


session = Session()
