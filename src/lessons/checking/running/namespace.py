"""A learner's variables, and the part of them that a given function depends on."""

import builtins
import dis
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, ModuleType
from typing import Any

from lessons.checking.running.problem import Problem

# With these built-ins, code can reach things that it does not name.
UNTRACEABLE = {"eval", "exec", "globals", "locals", "vars", "open", "__import__"}
METHOD_TYPES = (FunctionType, staticmethod, classmethod)
MAX_ITEMS = 20_000
MISSING = "<missing>"


@dataclass(frozen=True)
class Namespace:
    """A learner's variables, and what is known about the code that should have defined them."""

    variables: dict[str, Any]
    # Functions whose latest definition stopped with an error. An older version may still be bound.
    broken: Mapping[str, Problem] = field(default_factory=dict)
    deleted: Collection[str] = ()  # Functions that are still bound, though their `def` is gone.
    duplicated: Collection[str] = ()  # Functions that have more than one `def`.
    version: object = field(default_factory=object)  # Equal for as long as no code has run.


class Dependencies:
    """Some functions, with everything in the namespace that they use, as it is at this moment.

    A root is a variable's name, or a value. Two instances are equal if nothing in them differs.
    """

    def __init__(self, namespace: Namespace, *roots: object) -> None:
        named = [root for root in roots if isinstance(root, str)]
        values = [namespace.variables.get(r) if isinstance(r, str) else r for r in roots]
        self.names = set(named)  # The roots, and every name that they look up, however indirectly.
        self.definitions: list[Any] = []  # The learner's own functions and classes.
        self.functions: list[FunctionType] = []  # Those functions, and the classes' methods.
        self.modules: set[str] = set()
        self.containers: list[Any] = []  # The lists, dicts and sets.
        self.is_copyable = True  # There is nothing but functions, modules and plain values.
        self._variables = namespace.variables
        self._visited: dict[int, int] = {}
        self._items_left = MAX_ITEMS
        try:
            self._fingerprint: object = [self._visit(value) for value in values]
        except (RuntimeError, TypeError):  # It is too deep, or a thread changed it as we looked.
            self._fingerprint, self.is_copyable = list(map(_Identity, values)), False
        used = [*named, *sorted(self.names - {*named})]
        self.broken = {name: namespace.broken[name] for name in used if name in namespace.broken}
        self.deleted = [name for name in used if name in namespace.deleted]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Dependencies):
            return False
        return self._fingerprint == other._fingerprint and self.broken == other.broken

    @property
    def is_deterministic(self) -> bool:
        """Whether the code must behave the same each time: it is copyable, and uses no module."""
        return self.is_copyable and not self.modules

    def uses(self, name: str) -> bool:
        """Whether the code looks this name up, or holds a function of that name in a table."""
        return name in self.names or any(each.__name__ == name for each in self.definitions)

    def copy(
        self, root: Any, replacements: Mapping[str, object] | None = None, share_data: bool = False
    ) -> Any:
        """Return a copy of a function or class, or of a tuple of them, that has globals of its own.

        It cannot change the learner's variables, unless `share_data` is set or they cannot be
        copied faithfully. `replacements` gives other values for some of the global names. In those
        two cases, with no replacements, `root` itself is returned.
        """
        replacements = replacements or {}
        share_data = share_data or not self.is_copyable
        if share_data and not replacements:
            return root
        scopes = {id(each.__globals__): dict(each.__globals__) for each in self.functions}
        copies: dict[int, Any] = {}  # By the id of the original.

        # Not `deepcopy`: in newer Pythons it keeps a table's functions, whatever its memo holds.
        def copy_of(value: Any) -> Any:
            if share_data or id(value) in copies:
                return copies.get(id(value), value)
            kind = type(value)
            if kind in (tuple, frozenset):
                return kind(map(copy_of, value))
            if kind not in (list, dict, set):
                return value
            new: Any = kind()
            copies[id(value)] = new  # Noted before it is filled, as it may hold itself.
            fill = new.extend if kind is list else new.update
            fill(map(copy_of, value.items() if kind is dict else value))
            return new

        for each in self.functions:
            closure = each.__closure__ and (CellType(),)  # A method's class, for `super()`.
            scope = scopes[id(each.__globals__)]
            copies[id(each)] = FunctionType(each.__code__, scope, each.__name__, closure=closure)
        own = [(each, copies[id(each)]) for each in self.functions]
        for each in self.definitions:  # A table of functions gets the replacements too.
            if each.__name__ in replacements and self._variables.get(each.__name__) is each:
                copies[id(each)] = replacements[each.__name__]
        classes = [each for each in self.definitions if _is_plain_class(each)]
        for each in sorted(classes, key=lambda each: len(each.__mro__)):  # Bases come first.
            if id(each) not in copies:
                copies[id(each)] = _copy_class(each, copy_of)
        for original, copied in own:
            copied.__defaults__ = copy_of(original.__defaults__)
            copied.__kwdefaults__ = copy_of(original.__kwdefaults__)
        for scope in scopes.values():
            scope.update({name: copy_of(scope[name]) for name in self.names if name in scope})
            scope.update(replacements)
        return tuple(map(copy_of, root)) if type(root) is tuple else copy_of(root)

    def _visit(self, value: Any, name: str = "") -> object:
        """Record a value and all that it leads to, and return a fingerprint to compare it by later.

        A value that cannot be copied, such as an instance or a huge list, clears `is_copyable`.
        """
        kind = type(value)
        if value is None or kind in (bool, int, float, str, bytes, range):
            return kind, value
        if id(value) in self._visited:
            return self._visited[id(value)]
        self._visited[id(value)] = len(self._visited)
        if kind in (list, tuple, set, frozenset, dict) and len(value) < self._items_left:
            self._items_left -= len(value)
            if kind in (list, set, dict):
                self.containers.append(value)
            items = [*value, *value.values()] if kind is dict else value
            return kind, [self._visit(item) for item in items]
        if is_learners(value) and kind is FunctionType and not (value.__closure__ or vars(value)):
            self.definitions.append(value)
            return self._visit_function(value)
        if is_learners(value) and isinstance(value, type):
            self.definitions.append(value)
            return self._visit_class(value)
        if name and vars(builtins).get(name) is value:
            self.is_copyable &= name not in UNTRACEABLE
            return name  # A kernel makes a new `input` for each cell.
        if kind is ModuleType and name:
            self.modules.add(value.__name__)
        elif kind in (FunctionType, BuiltinFunctionType, type) and not is_learners(value):
            self.modules.add(value.__module__ or "?")
        else:
            self.is_copyable = False
        return _Identity(value)

    def _visit_class(self, cls: type) -> object:
        methods = functions_of(cls)
        fingerprints = [self._visit_function(each) for each in methods if self._is_method(each)]
        if not _is_plain_class(cls):  # Such as an enum, which its metaclass has put together.
            self.is_copyable = False
            return _Identity(cls), fingerprints
        data = {n: v for n, v in vars(cls).items() if n[:2] != "__" and not _functions_in(v, cls)}
        bases = [base for base in cls.__bases__ if base is not object]
        others = [self._visit(each) for each in (*bases, *data.values())]
        return _Identity(cls), fingerprints, others

    def _is_method(self, function: FunctionType) -> bool:
        """Whether a method can be copied, which it can if it closes over nothing but its class.

        If it cannot, this also sets `is_copyable` to False.
        """
        is_method = function.__code__.co_freevars in ((), ("__class__",))
        self.is_copyable &= is_method
        return is_method

    def _visit_function(self, function: FunctionType) -> object:
        self.functions.append(function)
        names, imports = globals_and_imports(function.__code__)
        self.names.update(names)
        self.modules.update(imports)
        scope = function.__globals__
        used = [self._visit(scope.get(n, vars(builtins).get(n, MISSING)), n) for n in names]
        defaults = self._visit(function.__defaults__), self._visit(function.__kwdefaults__)
        return function.__code__, defaults, used


def is_learners(value: object) -> bool:
    """Whether a value is a function or class that was defined in the notebook."""
    if type(value) is FunctionType:
        return value.__globals__.get("__name__") == "__main__"
    return isinstance(value, type) and value.__module__ == "__main__"


def globals_of(definition: Any) -> dict[str, Any]:
    """Return the globals of a function, or of the module that defined a class."""
    return getattr(definition, "__globals__", None) or vars(sys.modules[definition.__module__])


def functions_of(definition: Any) -> list[FunctionType]:
    """Return the methods that a `class` statement defined. Anything else gives a list of itself."""
    if not isinstance(definition, type):
        return [definition]
    members = vars(definition).values()
    return [each for member in members for each in _functions_in(member, definition)]


def _functions_in(member: object, cls: type) -> list[FunctionType]:
    """Return the functions behind a member of a class, such as a property's getter and setter."""
    parts = [getattr(member, "__func__", member)] if type(member) in METHOD_TYPES else []
    if type(member) is property:
        parts = [member.fget, member.fset, member.fdel]
    functions = [each for each in parts if type(each) is FunctionType]
    return [each for each in functions if each.__code__.co_qualname.startswith(f"{cls.__name__}.")]


def _is_plain_class(value: object) -> bool:
    return type(value) is type and "__slots__" not in vars(value)


def _copy_class(cls: type, copy_of: Callable[[object], Any]) -> type:
    """Make a class anew, from copies of its bases, its methods and its other members."""
    members = {}
    for name, member in vars(cls).items():
        if type(member) is property:
            members[name] = property(*map(copy_of, (member.fget, member.fset, member.fdel)))
        elif type(member) in (staticmethod, classmethod):
            members[name] = type(member)(copy_of(member.__func__))
        elif name not in ("__dict__", "__weakref__"):
            members[name] = member if name.startswith("__dataclass") else copy_of(member)
    copied = type(cls.__name__, tuple(map(copy_of, cls.__bases__)), members)
    for method in functions_of(cls):
        for cell in copy_of(method).__closure__ or () if copy_of(method) is not method else ():
            cell.cell_contents = copied
    return copied


class _Identity:
    """A wrapper that is equal only to another that holds the very same object."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.value is self.value


@lru_cache(maxsize=256)
def globals_and_imports(code: CodeType) -> tuple[list[str], list[str]]:
    """Return the global names that some code looks up, and the modules that it imports."""
    instructions = list(instructions_in(code))
    names = [each.argval for each in instructions if each.opname in ("LOAD_GLOBAL", "LOAD_NAME")]
    imports = [each.argval for each in instructions if each.opname == "IMPORT_NAME"]
    return list(dict.fromkeys(names)), imports


def instructions_in(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the instructions of some code, and of the functions that it defines."""
    for instruction in dis.get_instructions(code):
        if isinstance(instruction.argval, CodeType):
            yield from instructions_in(instruction.argval)
        else:
            yield instruction
