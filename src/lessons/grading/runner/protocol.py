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

END = 0  # The cell number of the snapshot at the notebook's end. Real cells are counted from 1.


class Record:
    """One message on the pipe. A `Job` goes to the worker, and all the others come back."""

    def encode(self) -> bytes:
        # It starts with a line break, in case a process was killed halfway through the line before.
        return f"\n{json.dumps(_to_json(self))}\n".encode()


@dataclass(frozen=True)
class Job(Record):
    """Asks a worker to run a notebook's cells, and to try its answers to these exercises."""

    cells: list[tuple[int, str]]  # The number and the code of each.
    lesson: str
    exercises: list[str]
    language: str  # Until the notebook sets one.
    packed: str = ""  # A teacher's own lesson, without its model answers.
    is_hidden: bool = False  # The lesson has cases whose right results only the supervisor knows.
    forgiving: bool = False  # Go on past an error in a cell, where Jupyter would end the cell.
    # `Runner.run` fills in the rest.
    folder: str = ""
    skip: dict[str, str] = field(default_factory=dict)  # Stage ids, each with why it is skipped.
    max_memory: int = 0  # Bytes.


@dataclass(frozen=True)
class Started(Record):
    """Says that a new worker is ready for its job."""

    pid: int


@dataclass(frozen=True)
class Stage(Record):
    """Announces the next step that the worker runs, so that the supervisor can time it.

    A step, or stage, is a cell's start, a top-level statement, or an answer's run on its cases.
    """

    id: str  # The same in every run of a notebook, so that a later run can skip the stage.
    kind: str  # start, statement, import or answer: a key of `limits.TIMEOUTS`.
    cell: int = 0


@dataclass(frozen=True)
class Remark(Record):
    """Reports an event in a cell that deserves a note, such as an error or a skipped command."""

    kind: str  # The name of an exception, or one of the other words that grading/notes.py knows.
    cell: int
    detail: str = ""


@dataclass(frozen=True)
class ThreadStarted(Record):
    """Reports that a statement started a thread, and left it running."""

    stage_id: str


@dataclass(frozen=True)
class Tried(Record):
    """Reports what an answer did on its cases. It holds until the answer is next reported."""

    exercise: str
    attempt: Attempt


@dataclass(frozen=True)
class Snapshot(Record):
    """Marks a moment at which the notebook is scored: a call of `progress()`, or the end."""

    cell: int
    language: str
    begun: bool  # Some exercise of the lesson has been written, whether or not it was set.
    could_differ: bool  # A forgiving run might have had other answers at this point.


@dataclass(frozen=True)
class Ended(Record):
    """Says that the worker has finished its job, or has given up."""

    failure: str  # Empty if it finished.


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
