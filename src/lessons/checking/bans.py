"""Finds whether an answer uses a function, method or module that its exercise bans."""

import builtins
import gc
from collections.abc import Iterator, Sequence
from types import FunctionType, ModuleType

from lessons.checking.running.namespace import globals_and_imports, instructions_in, is_learners

MAX_VALUES = 20_000


def banned_use(answer: object, banned: Sequence[str]) -> str:
    """Return the first banned name that an answer uses, under any name or through helpers, or "".

    The code is read and not run, so a use counts even on a line that no case reaches.
    """
    used, attributes, own_attributes = set[str](), set[str](), set[str]()
    for value in _reachable(answer) if banned else ():
        if not is_learners(value):
            if callable(value) or type(value) is ModuleType:
                names = (str(getattr(value, each, "")) for each in ("__name__", "__module__"))
                # `heapq` takes its functions from `_heapq`, and `os.path` is a part of `os`.
                used.update(name.lstrip("_").partition(".")[0] for name in names)
        elif isinstance(value, FunctionType):
            for step in instructions_in(value.__code__):
                if step.opname in ("IMPORT_NAME", "IMPORT_FROM"):
                    used.add(step.argval.partition(".")[0])
                elif step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                    attributes.add(step.argval)
                elif step.opname == "STORE_ATTR":
                    own_attributes.add(step.argval)
        else:
            own_attributes.update(vars(value))
    used |= attributes - own_attributes
    return next((name for name in banned if name in used), "")


def _reachable(answer: object) -> Iterator[object]:
    """Yield the answer and all that it names or holds, without looking inside any library.

    It stops after MAX_VALUES values.
    """
    values, seen = [answer], {id(answer)}
    for value in values:
        yield value
        if isinstance(value, FunctionType) and is_learners(value):
            scope = vars(builtins) | value.__globals__
            held = [scope.get(name) for name in globals_and_imports(value.__code__)[0]]
            held += [value.__closure__, value.__defaults__, value.__kwdefaults__]
        elif isinstance(value, type):
            held = [*vars(value).values(), *value.__bases__] if is_learners(value) else []
        elif isinstance(value, FunctionType):  # A library's decorator may hold one of theirs.
            held = [getattr(value, "__wrapped__", None)]
        else:
            held = [] if isinstance(value, ModuleType) else gc.get_referents(value)
        for each in held:
            if id(each) not in seen and len(seen) < MAX_VALUES:
                seen.add(id(each))
                values.append(each)
