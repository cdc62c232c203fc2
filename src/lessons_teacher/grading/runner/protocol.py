"""The records that the supervisor and the worker exchange, and their encoding as lines of JSON."""

import json
from dataclasses import dataclass, field, fields
from typing import Any

from lessons.checking.result import Attempt, Finding, Step
from lessons.checking.running.problem import Location, Problem
from lessons.checking.running.runner import Observation
from lessons.checking.running.source import Source
from lessons.checking.running.values import Placeholder, is_small_and_flat
from lessons.language import Message


class Record:
    """One message on the pipe. A `Job` goes to the worker, and all the others come back."""

    def encode(self) -> bytes:
        # It starts with a line break, in case a process was killed halfway through the line before.
        return f"\n{json.dumps(_to_json(self))}\n".encode()


@dataclass(frozen=True)
class Job(Record):
    """Asks a worker to try a notebook's answers to these exercises."""

    cells: list[str]
    lesson: str
    exercises: list[str]
    packed: str = ""  # A teacher's own lesson, without its model answers.
    hidden: str = (
        ""  # The same with the inputs of its hidden cases, which are then the ones to try.
    )
    # `Runner.run` fills in the rest.
    folder: str = ""
    fatal: dict[str, str] = field(default_factory=dict)  # Steps to skip, each with what it did.


@dataclass(frozen=True)
class Started(Record):
    """Says that a new worker is ready for its job."""

    pid: int


@dataclass(frozen=True)
class NextStep(Record):
    """Announces the code that the worker runs next, so that the supervisor can time it."""

    id: str  # The same in every worker, so that a later one can skip the step.


@dataclass(frozen=True)
class Tried(Record):
    """Reports what the chosen version of an answer did."""

    exercise: str
    attempt: Attempt


@dataclass(frozen=True)
class Exited(Record):
    """Says that the worker's process no longer exists."""

    server_too: bool


PARTS = [Attempt, Finding, Message, Step, Observation, Location, Problem, Source, Placeholder]
DATACLASSES = [*Record.__subclasses__(), *PARTS]
# Decoding builds only these types, so that a line from a student's process cannot run code.
TYPES: dict[str, Any] = {
    kind.__name__: kind for kind in (*DATACLASSES, tuple, set, frozenset, dict, bytes)
}
DEFAULTS = {kind: {each.name: each.default for each in fields(kind)} for kind in DATACLASSES}
TAG = "$"  # The key under which a JSON object names its Python type.


def decode(line: bytes) -> Record | None:
    """Return the record on this line, or None if the line holds anything else."""
    try:
        record = json.loads(line, object_hook=_from_json)
    except (ValueError, TypeError, LookupError):
        return None
    return record if isinstance(record, Record) else None


def _to_json(value: Any) -> Any:
    """Convert a value to JSON's types. A dataclass, tuple or set becomes an object with a tag."""
    kind = type(value)
    looks_tagged = kind is dict and TAG in value
    if kind in (str, float, int) or (is_small_and_flat(value) and not looks_tagged):
        return value
    if kind is list:
        return list(map(_to_json, value))
    if kind in DEFAULTS:
        changed = [name for name, each in vars(value).items() if each is not DEFAULTS[kind][name]]
        return {TAG: kind.__name__} | {name: _to_json(getattr(value, name)) for name in changed}
    items = value.items() if kind is dict else value
    return {TAG: kind.__name__, "items": list(map(_to_json, items))}


def _from_json(data: dict[str, Any]) -> Any:
    """Rebuild the Python value that a tagged JSON object stands for. Others stay as they are."""
    if TAG not in data:
        return data
    kind = TYPES[data.pop(TAG)]
    return kind(**data) if kind in DEFAULTS else kind(data["items"])
