"""Keeps the text of the notebook's cells, and the cards and games that follow it.

The text is known in two ways: as each cell last ran and, where the page can be read, as it stands
there now. Only `progress()` judges text that has not been run.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from secrets import token_hex
from types import FunctionType
from typing import Any, Protocol

from lessons import catalogue
from lessons.checking.answers.cells import read_cell
from lessons.checking.answers.needs import Notebook
from lessons.checking.answers.program import Program
from lessons.checking.answers.versions import Answers, Memory
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.running.problem import Problem

MAX_READINGS = 8


class View(Protocol):
    """A card or a game on the page, which follows the learner's code as it changes.

    This is a protocol: each kind of card or panel supplies the two methods.
    """

    cell: object  # The id of the cell that shows it.
    number: int

    def refresh(self) -> None:
        """Update the view, because a cell has been run or edited."""

    def close(self) -> None:
        """Release the view, because its cell has been run again or deleted."""


@dataclass(eq=False)
class CellRun:
    """What happened when a cell last ran."""

    source: str
    count: int | None = None  # The number that Jupyter shows beside it.
    problem: Problem | None = None

    @property
    def binds(self) -> set[str]:
        return {name for statement in read_cell(self.source) for name in statement.names.binds}


class Session:
    """The state of the one notebook that this process runs."""

    def __init__(self) -> None:
        self.own_lessons: dict[str, Lesson] = {}  # A teacher's, from the set-up cell.
        self.checked_lessons: list[str] = []
        self.hints_asked: Counter[str] = Counter()
        self.views: list[View] = []
        self.cells: dict[object, CellRun] = {}  # By their ids, the latest last.
        self.cell: object = None  # The id of the one that is running, if the front end gives ids.
        self.run = CellRun("")  # That cell's run.
        self.memory = Memory()
        self._depth = 0  # A magic may run a cell within the cell.
        self._request: object = None
        self._answers: dict[tuple[Lesson, tuple[str, ...]], Answers] = {}
        self.page: dict[object, str] | None = None  # The text of each code cell there, by its id.
        self.widget: Any = None  # It reads the page.
        self.token, self.numbers = token_hex(4), count(1)  # They tell cards and games apart.

    @property
    def variables(self) -> dict[str, Any]:
        return vars(sys.modules["__main__"])

    @property
    def shell(self) -> Any:
        """IPython's shell, or None in plain Python."""
        return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None

    @property
    def is_exam(self) -> bool:
        return any(lesson.is_exam for lesson in self.own_lessons.values())

    def lesson(self, name: str) -> Lesson:
        return self.own_lessons.get(name) or catalogue.load(name)

    def lessons_by_function(self, with_drills: bool = False) -> dict[str, str]:
        """Map each exercise's name to its lesson's. If a teacher uses one of ours, theirs wins."""
        found = catalogue.lessons_by_function(with_drills)
        for name, lesson in self.own_lessons.items():
            drills = lesson.drills if with_drills else ()
            found |= {each.name: name for each in [*drills, *lesson.exercises]}
        return found

    @property
    def runs(self) -> list[CellRun]:
        """The last run of each cell that is still there: in the page's order, if that is known."""
        return list(self._text_on_page())

    @property
    def texts(self) -> list[str]:
        """The text of `runs`. A script counts as one cell."""
        if not self.cells and not self.shell and (script := self.variables.get("__file__")):
            return [Path(script).read_text("utf-8")]
        return [run.source for run in self.runs]

    @property
    def texts_as_run(self) -> list[str]:
        """The same in the order in which they ran, so that the last is the one that Python has."""
        runs = set(self.runs)
        return [run.source for run in list(self.cells.values()) if run in runs] or self.texts

    @property
    def texts_to_hand_in(self) -> list[str]:
        return self.texts if self.page is None else list(self.page.values())

    @property
    def notebook(self) -> Notebook:
        return Notebook(self.texts_as_run)

    def answers(self, lesson: Lesson, texts: Sequence[str] | None = None) -> Answers:
        """Return the answers to a lesson in some cells, which by default are `texts`."""
        key = lesson, tuple(self.texts if texts is None else texts)
        if key not in self._answers:
            self._answers = dict(list(self._answers.items())[-MAX_READINGS:])
            self._answers[key] = Answers(key[1], lesson, self.memory)
        return self._answers[key]

    def is_edited(self, programs: Iterable[Program] = (), run: CellRun | None = None) -> bool:
        """Whether the cell of this run, or one that these programs need, has been edited since."""
        edited = [each for each, text in self._text_on_page().items() if text != each.source]
        codes = {statement.code for each in edited for statement in read_cell(each.source)}
        return run in edited or any(codes & program.fingerprint for program in programs)

    def _text_on_page(self) -> dict[CellRun, str]:
        """Map the last run of each cell that is still there to that cell's present text."""
        cells, page = dict(self.cells), self.page
        if page is None:
            return {run: run.source for run in cells.values()}
        # A cell gets a new id when it is cut and pasted, and then its text tells which it is.
        moved = {run.source: run for cell, run in cells.items() if cell not in page}
        found = ((cells.get(cell) or moved.get(text), text) for cell, text in page.items())
        return {run: text for run, text in found if run}

    def refresh(self) -> None:
        """Bring every card and game up to date."""
        for view in list(self.views):
            view.refresh()
        if self.widget:  # After a reload, a card can be reached only through the widget.
            self.widget.outdated = [v.number for v in self.views if getattr(v, "warning", None)]

    def check_afresh(self, exercise: Exercise) -> None:
        """Forget what an exercise's answers did, as a library may have been installed since."""
        self.memory.forget(exercise)
        self._answers = {}

    def position_of(self, run: CellRun) -> int:
        """Return the index of a cell's run among `texts`. One that is not there counts as last."""
        runs = self.runs
        return runs.index(run) if run in runs else len(runs)

    def count_of(self, position: int) -> object:
        """Return the number that Jupyter shows beside the cell at an index of `texts`."""
        return self.runs[position].count or " "

    def names_of(self, value: object) -> list[str]:
        """Return the names that a learner's object goes by. It runs none of that object's code."""
        own = [value.__name__] if type(value) is FunctionType else []
        bound = [name for name, each in list(self.variables.items()) if each is value]
        return [name for name in dict.fromkeys([*own, *bound]) if name[0] != "_"] or ["?"]

    def catch_up(self) -> None:
        """Take in the cells that ran before this package was imported. Their ids are not known."""
        history = getattr(self.shell.history_manager, "input_hist_raw", [])
        self.cells |= {count: CellRun(text, count) for count, text in enumerate(history) if text}

    def game_of(self, lesson: Lesson) -> Any:
        """Return the newest open game of a lesson, or None."""
        games = [view for view in self.views if getattr(view, "lesson", None) is lesson]
        return games[-1] if games else None

    def before_cell(self, info: Any) -> None:
        """Note the text of the cell that is about to run.

        That cell's earlier run no longer counts, and nor does that of any deleted cell. Their cards
        and games are closed. A cell that a magic runs inside another cell is ignored.
        """
        kernel = getattr(self.shell, "kernel", None)
        request = kernel.get_parent() if kernel else {}
        # JupyterLite never reports the end of a cell that has an `await`.
        self._depth = self._depth + 1 if request.get("header") == self._request else 1
        if self._depth > 1:
            return
        metadata, self._request = request.get("metadata", {}), request.get("header")
        in_colab = metadata.get("colab", {}).get("cell_id")
        self.cell = getattr(info, "cell_id", None) or metadata.get("cellId") or in_colab
        self.run = CellRun(info.raw_cell or "")
        gone = [cell for cell in [*(metadata.get("deletedCells") or []), self.cell] if cell]
        gone += [cell for cell, run in self.cells.items() if self._may_be_this_cell(cell, run)]
        for cell in gone:
            self.cells.pop(cell, None)
        self.cells[key := self.cell or object()] = self.run
        if self.page is not None:  # The page's own report of this text may be on its way.
            self.page = self.page | {key: self.run.source}
        for view in [view for view in self.views if view.cell in gone]:
            view.close()

    def _may_be_this_cell(self, cell: object, run: CellRun) -> bool:
        """Whether a cell from `catch_up` looks like an earlier run of the one that is running."""
        if type(cell) is not int:
            return False
        is_same = run.source.strip() == self.run.source.strip()
        return is_same or bool(self.cell and run.binds & self.run.binds)

    def after_cell(self, result: Any) -> None:
        """Note whether the cell failed, and refresh every card and game.

        A cell that a magic runs inside another cell is ignored.
        """
        if not self._depth and result:  # The cell is empty, or it is the one that imported us.
            self.before_cell(result.info)
        self._depth = max(0, self._depth - 1)
        if self._depth or not result:
            return
        self.run.count = result.execution_count
        if (error := result.error_before_exec or result.error_in_exec) is not None:
            self.run.problem = Problem.from_exception(error, self.run.source)
        self.refresh()


session = Session()
