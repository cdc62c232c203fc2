"""Works out which of a notebook's statements an answer needs, without running any of them."""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from lessons.checking.answers.cells import Statement, read_cells
from lessons.checking.answers.names import ASSIGNS, CHANCE, COMPREHENSIONS, FILES
from lessons.checking.result import COMMANDS

# Statements that may affect any other: star imports, `%%writefile` and Python's settings.
ALWAYS_NEEDED = re.compile(
    r"\A%%(?!program)|from \S+ import \*|from __future__|sys\.(setrecursionlimit|path\.)"
)
# Statements that run code which cannot be read here, and so may bind any name.
RUNS_UNSEEN_CODE = re.compile(r"\bexec\(|globals\(\)(?:\[.*\] *=|\.update)")
RESET = "get_ipython().run_line_magic('reset',"
KNOWN_NAMES = {*vars(builtins), *COMMANDS, "display", FILES, CHANCE} - {"get_ipython"}
DYNAMIC = {"eval", "exec", "globals", "locals", "vars"}  # These reach names that no code spells.
ONLY_LOOK = {"print", "display", "len", "type", "repr", *COMMANDS}  # These change no argument.
# Code with none of these nodes, and no call, cannot change a list or use up an iterator.
MAY_CHANGE: tuple[type, ...] = (ast.AugAssign, ast.For, ast.With, ast.Starred, ast.In, ast.NotIn)
MAY_CHANGE += (ast.Tuple, ast.ClassDef, ast.Await, *COMPREHENSIONS)
FIXED_VALUE = (ast.Constant, ast.Tuple, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.Load)


class Scope(Enum):
    """How widely to look for the statements that an answer needs."""

    DEFINITION = auto()  # Only what binds the names that it uses: the answer's own code.
    NEEDS = auto()  # Also what may change those values, but not the trying out of an exercise.
    # As near as the text tells to what Python did: with exercises tried out, with any earlier value
    # that is left if a statement fails, and without the statements that an error cut off.
    CAUTIOUS = auto()


@dataclass(frozen=True)
class _Effect:
    """What one statement may do when it runs, itself or through the learner's functions."""

    uses: set[str]
    changes: Mapping[Scope, set[str]]
    replaces: set[str]  # Names whose earlier values no longer matter, if the statement works.
    cannot_fail: bool
    always_needed_in: Collection[Scope]


class Notebook:
    """The statements of some cells, in order, and what each of them may use and change.

    `exercises` are the names of the functions and classes that are set. `data` are the names of
    the lists and dictionaries that the lesson gives. A point is a place between two statements,
    given as the number of statements before it.
    """

    def __init__(
        self, cells: Sequence[str], exercises: Collection[str] = (), data: Collection[str] = ()
    ) -> None:
        by_cell = list(read_cells(cells))
        self.statements = [each for cell in by_cell for each in cell]
        self.cell_of = [index for index, cell in enumerate(by_cell) for _each in cell]
        self.end = len(self.statements)
        self._exercises, self._data = set(exercises), data
        self._bound: set[str] = set()
        self._classes: set[str] = set()
        # For each name, those that may be looked up if its value is called.
        self._calls: defaultdict[str, set[str]] = defaultdict(set)
        # For each variable that can be changed in place, all that may share a part of its value.
        self._sharing = {name: {name} for name in (FILES, CHANCE)}
        self._effects = list(map(self._follow, self.statements))
        self._is_cut_off = [each for cell in by_cell for each in self._cut_off_in(cell)]

    def end_of(self, cell: int) -> int:
        """Return the point at the end of a cell."""
        return sum(each <= cell for each in self.cell_of)

    def cells_that_change(self, name: str) -> set[int]:
        effects = zip(self.cell_of, self._effects, strict=True)
        return {cell for cell, effect in effects if name in effect.changes[Scope.NEEDS]}

    def assignments_to(self, name: str) -> list[int]:
        """Return the indexes of the statements that bind a name, other than by defining it.

        `area = area(3)` is one, and `def area(r):` is not.
        """
        statements = enumerate(self.statements)
        return [index for index, s in statements if name in s.names.binds - s.functions_bound]

    def last_to_bind(self, name: str) -> Statement | None:
        return next((each for each in reversed(self.statements) if name in each.names.binds), None)

    def reached_from(self, *names: str) -> set[str]:
        """Return these names, and all that their functions may look up, however indirectly."""
        return reachable(names, self._calls)

    def needs(
        self, names: Collection[str], point: int, scope: Scope, given: Collection[str] = ()
    ) -> tuple[list[int], set[str]]:
        """Return the indexes of the statements that give some names their values at a point.

        With them come the `given` names that they use, for which no statement is needed. A name
        that is not bound by then, and not built in, gets the value that it has at the end.
        """
        needed, unbound, used = self._walk_back(names, point, scope, {*given})
        if missing := (unbound & self._bound) - KNOWN_NAMES:
            from_below, _unbound, also_used = self._walk_back(missing, self.end, scope, {*given})
            return [*from_below, *needed], used | also_used
        return needed, used

    def _walk_back(
        self, names: Collection[str], point: int, scope: Scope, given: set[str]
    ) -> tuple[list[int], set[str], set[str]]:
        """Collect the statements above a point that some names need, from the bottom up.

        Returns their indexes in order, the names that none of them binds, and the `given` names
        that they use. A function looks its names up when it is called, and so those are wanted as
        they are at the point. The walk is repeated until it finds no more of them.
        """
        wanted = set(names)
        while True:
            live, needed, used, later = wanted - given, [], set(wanted), set[str]()
            for index in reversed(range(point)):
                effect = self._effects[index]
                is_cut_off = scope is Scope.CAUTIOUS and self._is_cut_off[index]
                if is_cut_off and effect.replaces.isdisjoint(names):
                    continue
                if scope in effect.always_needed_in or not live.isdisjoint(effect.changes[scope]):
                    needed.append(index)
                    is_replaced = scope is not Scope.CAUTIOUS or effect.cannot_fail
                    live -= effect.replaces if is_replaced else effect.replaces.intersection(names)
                    live |= effect.uses - given
                    used |= effect.uses
                    later |= self.statements[index].names.later
            if scope is Scope.CAUTIOUS and DYNAMIC & (used | later):
                # It may reach any function, and any variable that its strings spell.
                code = " ".join(self.statements[index].code for index in needed)
                later |= {*re.findall(r"\w+", code)}.union(
                    *(s.definitions for s in self.statements)
                )
            later.discard(CHANCE)  # Each test begins with `random` seeded afresh.
            if later <= wanted:
                bound = (self.statements[index].names.binds for index in needed)
                return needed[::-1], live.difference(*bound), used & given
            wanted |= later

    def _cut_off_in(self, cell: Sequence[Statement]) -> Iterator[bool]:
        """Yield, for each statement of a cell, whether an error may have kept it from running."""
        is_cut_off = not all(statement.node for statement in cell)
        for statement in cell:
            yield is_cut_off
            is_cut_off |= bool(statement.names.reads - self._bound - KNOWN_NAMES)

    def _follow(self, statement: Statement) -> _Effect:
        """Return the next statement's effect, and note what its names hold from now on."""
        names, always = statement.names, []
        uses = reachable(names.reads, self._calls, stop_at=self._exercises)
        if names.reads & self._exercises:  # It tries an exercise out, and may keep the result.
            likely = self._changed_by(statement, names.methods, classes=set())
        else:
            likely = self._changed_by(statement, uses, classes=names.methods)
        all_uses = self.reached_from(*names.reads)
        cautious = self._changed_by(statement, all_uses, classes=all_uses)
        replaces = set() if statement.is_conditional else names.binds
        if statement.code.startswith(RESET):
            likely = cautious = replaces = set(self._bound)
        elif not names.later and ALWAYS_NEEDED.search(statement.code):
            always = list(Scope)
        elif names.reads & DYNAMIC and RUNS_UNSEEN_CODE.search(statement.code):
            always = [Scope.CAUTIOUS]
        changes = {Scope.DEFINITION: replaces | names.binds | names.stores}
        changes |= {Scope.NEEDS: likely, Scope.CAUTIOUS: cautious}
        cannot_fail = bool(statement.node) and not (names.reads or names.imports)
        self._note_calls(statement, replaces)
        self._note_sharing(statement, uses, replaces)
        return _Effect(uses, changes, replaces, cannot_fail, always)

    def _changed_by(self, statement: Statement, mentioned: set[str], classes: set[str]) -> set[str]:
        """Return the names whose values a statement may change.

        Besides what it assigns to, those are the variables among `mentioned`, the learner's own
        classes among `classes`, and all that shares a value with any of them.
        """
        changed = statement.names.stores | _assigned_among(mentioned)
        may_change = any(isinstance(node, MAY_CHANGE) for node in statement.nodes)
        is_decorated = getattr(statement.node, "decorator_list", [])
        if may_change or is_decorated or statement.calls - ONLY_LOOK:
            changed |= (mentioned & self._sharing.keys()) | (classes & self._classes)
        shared = (self._sharing.get(name, ()) for name in changed)
        return changed.union(statement.names.binds, *shared)

    def _note_calls(self, statement: Statement, replaced: set[str]) -> None:
        """Note which functions the values that a statement makes or fills may hold."""
        names = statement.names
        held = {name for name in names.reads if self._calls.get(name) or name in self._exercises}
        for name in replaced - names.reads:
            self._calls.pop(name, None)
        for name in names.binds | names.stores | (names.methods & self._sharing.keys()):
            origin = names.imports.get(name, "").split(".")
            self._calls[name] |= {CHANCE} if "random" in origin else names.later | held
        classes = {n for n, node in statement.definitions.items() if type(node) is ast.ClassDef}
        self._classes = (self._classes - replaced) | (classes - self._exercises)

    def _note_sharing(self, statement: Statement, uses: set[str], replaced: set[str]) -> None:
        """Note which variables may share a value after a statement, as after `row = grid[0]`."""
        names, assigned = statement.names, _assigned_among(uses)
        self._bound |= names.binds | assigned
        imported = {name for name in names.imports if name not in self._data}
        variables = names.binds - imported - statement.definitions.keys()
        value = getattr(statement.node, "value", None)
        if value and all(isinstance(node, FIXED_VALUE) for node in ast.walk(value)):
            variables &= names.reads  # A number or a text cannot be changed in place.
        variables |= assigned - self._exercises
        may_link = variables or names.stores or names.methods
        linked = ((uses if may_link else set()) | (variables - replaced)) - {FILES, CHANCE}
        group = set().union(*(self._sharing.get(name, ()) for name in linked))
        for name in replaced:
            self._sharing.pop(name, set()).discard(name)
        group = (group - replaced) | variables
        self._sharing |= dict.fromkeys(group, group)


def _assigned_among(names: set[str]) -> set[str]:
    """Return the global variables that functions assign to, given the names that they use."""
    return {name.removeprefix(ASSIGNS) for name in names if name.startswith(ASSIGNS)}


def reachable(
    names: Iterable[str], links: Mapping[str, set[str]], stop_at: Collection[str] = ()
) -> set[str]:
    """Return these names, and all that the links lead to. No link from `stop_at` is followed."""
    found = set(names)
    todo = list(found)
    while todo:
        if (name := todo.pop()) not in stop_at:
            todo += links.get(name, set()) - found
            found.update(links.get(name, ()))
    return found
