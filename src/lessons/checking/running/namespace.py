"""Some functions, with everything of the notebook's that they use."""

import builtins
import copy
import dis
from collections.abc import Iterator, Mapping
from functools import lru_cache
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

OUT_OF_SIGHT = {"eval", "exec", "globals", "locals", "vars", "open", "__import__"}
MOST_ITEMS = 20_000
MISSING = "<missing>"


class World:
    def __init__(self, *roots: object) -> None:
        self.names: set[str] = set()  # Every name that they look up, however indirectly.
        self.functions: list[FunctionType] = []  # The learner's own.
        self.modules: set[str] = set()
        self.data: list[object] = []  # The lists, dictionaries and sets.
        self.is_plain = True  # There is nothing but functions, modules and Python's own values.
        self._seen: dict[int, int] = {}
        self._room = MOST_ITEMS
        try:
            self.version: object = [self._mark(root) for root in roots]
        except (RuntimeError, TypeError):  # It is too deep, or a thread changed it as we looked.
            self.version, self.is_plain = [_Itself(root) for root in roots], False

    @property
    def is_certain(self) -> bool:
        """Then an equal `version` means that they will do the same."""
        return self.is_plain and not self.modules

    def copy(self, root: Any, instead: Mapping[str, object] | None = None) -> Any:
        return self.copies([root], instead)[0]

    def copies(
        self,
        roots: list[Any],
        instead: Mapping[str, object] | None = None,
        share_data: bool = False,
    ) -> list[Any]:
        """The roots in a world of their own, where they cannot change the learner's variables.

        What is not plain cannot be copied faithfully, so then its data stays shared.
        """
        share_data = share_data or not self.is_plain
        if share_data and not instead:
            return roots
        homes = {id(each.__globals__): dict(each.__globals__) for each in self.functions}
        memo: dict[int, Any] = {
            id(each): FunctionType(each.__code__, homes[id(each.__globals__)], each.__name__)
            for each in self.functions
        }

        def twin(value: object) -> Any:
            if not share_data and type(value) in (list, dict, set, tuple):
                return copy.deepcopy(value, memo)
            return memo.get(id(value), value)

        for each in self.functions:
            memo[id(each)].__defaults__ = twin(each.__defaults__)
            memo[id(each)].__kwdefaults__ = twin(each.__kwdefaults__)
        for home in homes.values():
            home.update({name: twin(home[name]) for name in self.names if name in home})
            home.update(instead or {})
        return list(map(twin, roots))

    def _mark(self, value: Any, name: str = "") -> object:
        kind = type(value)
        if value is None or kind in (bool, int, float, str, bytes, range):
            return kind, value
        if id(value) in self._seen:
            return self._seen[id(value)]
        self._seen[id(value)] = len(self._seen)
        if kind in (list, tuple, set, frozenset, dict) and len(value) < self._room:
            self._room -= len(value)
            self.data += [value] if kind in (list, set, dict) else []
            return kind, [
                self._mark(each) for each in ([*value, *value.values()] if kind is dict else value)
            ]
        is_theirs = kind is FunctionType and value.__globals__.get("__name__") == "__main__"
        if is_theirs and not value.__closure__ and not vars(value):
            return self._mark_function(value)
        if name and vars(builtins).get(name) is value:
            self.is_plain &= name not in OUT_OF_SIGHT
        elif kind is ModuleType and name:
            self.modules.add(value.__name__)
        elif kind in (FunctionType, BuiltinFunctionType) and not is_theirs:
            self.modules.add(value.__module__ or "?")
        else:
            self.is_plain = False
        return _Itself(value)

    def _mark_function(self, function: FunctionType) -> object:
        self.functions.append(function)
        names, imports = names_in(function.__code__)
        self.names.update(names)
        self.modules.update(imports)
        home = function.__globals__
        used = [self._mark(home.get(n, vars(builtins).get(n, MISSING)), n) for n in names]
        defaults = self._mark(function.__defaults__), self._mark(function.__kwdefaults__)
        return function.__code__, defaults, used


class _Itself:
    """Equal only to another that holds the very same object."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Itself) and other.value is self.value


@lru_cache(maxsize=256)
def names_in(code: CodeType) -> tuple[list[str], list[str]]:
    """Those that it looks up, and those that it imports."""

    def steps(code: CodeType) -> Iterator[dis.Instruction]:
        for step in dis.get_instructions(code):
            yield from steps(step.argval) if isinstance(step.argval, CodeType) else [step]

    found = list(steps(code))
    names = [step.argval for step in found if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")]
    return list(dict.fromkeys(names)), [s.argval for s in found if s.opname == "IMPORT_NAME"]
