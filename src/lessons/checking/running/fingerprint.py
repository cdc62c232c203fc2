"""Tells whether an answer, and all that it uses, is still as it was."""

import builtins
import dis
from collections.abc import Iterator, Mapping
from functools import lru_cache
from types import CodeType, FunctionType

OUT_OF_SIGHT = {"eval", "exec", "globals", "locals", "vars", "open", "__import__"}


def fingerprint(name: str, variables: Mapping[str, object]) -> object:
    """Equal at two moments only if the answer is sure to do the same at both."""
    seen: dict[int, int] = {}

    def mark(value: object) -> object:
        if value is None or type(value) in (bool, int, float, str, range):
            return type(value), value
        if id(value) in seen:
            return seen[id(value)]
        seen[id(value)] = len(seen)
        if type(value) in (list, tuple, set, dict) and len(value) < 1_000:  # type: ignore[arg-type]
            parts = [*value, *value.values()] if isinstance(value, dict) else value
            return type(value), [mark(part) for part in parts]  # type: ignore[attr-defined]
        if type(value) is FunctionType and not value.__closure__ and not vars(value):
            home = vars(builtins) | value.__globals__
            used = [mark(home.get(each)) for each in _names_used(value.__code__)]
            return value.__code__, mark(value.__defaults__), mark(value.__kwdefaults__), used
        known = getattr(value, "__name__", "") if callable(value) else ""
        is_built_in = known not in OUT_OF_SIGHT and vars(builtins).get(known) is value
        return value if is_built_in else object()

    try:
        return mark(variables.get(name))
    except Exception:  # It is too deep, or a thread changed it as we looked.
        return object()


@lru_cache(maxsize=256)
def _names_used(code: CodeType) -> list[str]:
    def names() -> Iterator[str]:
        for step in dis.get_instructions(code):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME", "IMPORT_NAME"):
                yield "__import__" if step.opname == "IMPORT_NAME" else step.argval
            elif isinstance(step.argval, CodeType):
                yield from _names_used(step.argval)

    return list(dict.fromkeys(names()))
