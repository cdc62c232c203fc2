"""What the supervisor and the notebook's process tell each other, as lines of JSON."""

import json
from dataclasses import dataclass, field, fields
from typing import Any

from lessons.checking.result import Attempt, Finding, Step
from lessons.checking.running.problem import Location, Problem
from lessons.checking.running.runner import Observation
from lessons.checking.running.source import Source
from lessons.checking.running.values import Placeholder, is_small_and_flat
from lessons.language import Message

END = 0  # The cell of the snapshot at the notebook's end. Cells are counted from 1.


class Record:
    def encode(self) -> bytes:
        # After a line break, in case a process was killed halfway through the line before.
        return f"\n{json.dumps(as_json(self))}\n".encode()


@dataclass(frozen=True)
class Job(Record):
    cells: list[tuple[int, str]]
    lesson: str
    exercises: list[str]
    language: str  # Until the notebook sets one.
    packed: str = ""  # A teacher's own lesson, without its model answers.
    is_hidden: bool = False  # It has cases whose results only the supervisor knows.
    forgiving: bool = False  # Statement by statement, past any error.
    folder: str = ""
    skip: dict[str, str] = field(default_factory=dict)  # Steps, each with what it caused.
    most_memory: int = 0


@dataclass(frozen=True)
class Started(Record):
    pid: int


@dataclass(frozen=True)
class Stage(Record):
    """What runs next. If the process must be killed, this is the culprit."""

    id: str
    kind: str  # start, statement, import or answer: each has its limits.
    cell: int = 0


@dataclass(frozen=True)
class Remark(Record):
    kind: str  # The name of an exception, or of a case in `notes.about_cell`.
    cell: int
    detail: str = ""


@dataclass(frozen=True)
class LeftAThread(Record):
    step: str


@dataclass(frozen=True)
class Tried(Record):
    """It holds for every snapshot from now on, until the answer is tried again."""

    exercise: str
    attempt: Attempt


@dataclass(frozen=True)
class Snapshot(Record):
    cell: int
    language: str
    begun: bool  # Some exercise of the lesson has been written, whether or not it was set.
    could_differ: bool  # A forgiving run would not have done the same.


@dataclass(frozen=True)
class Ended(Record):
    mishap: str  # time, memory or crash; empty if all went well.


@dataclass(frozen=True)
class Gone(Record):
    with_the_server: bool


PARTS = [Attempt, Finding, Message, Step, Observation, Location, Problem, Source, Placeholder]
RECORDS = [*Record.__subclasses__(), *PARTS]
KINDS: dict[str, Any] = {
    kind.__name__: kind for kind in (*RECORDS, tuple, set, frozenset, dict, bytes)
}
DEFAULTS = {kind: {each.name: each.default for each in fields(kind)} for kind in RECORDS}
TAG = "$"


def as_json(value: Any) -> Any:
    """What JSON has no word for becomes an object with a tag. Nothing in it can run code."""
    kind = type(value)
    if kind in (str, float, int) or (
        is_small_and_flat(value) and not (kind is dict and TAG in value)
    ):
        return value
    if kind is list:
        return list(map(as_json, value))
    if kind in DEFAULTS:
        defaults = DEFAULTS[kind]
        own = {
            name: as_json(each) for name, each in vars(value).items() if each is not defaults[name]
        }
        return {TAG: kind.__name__, **own}
    return {
        TAG: kind.__name__,
        "items": list(map(as_json, value.items() if kind is dict else value)),
    }


def _from_json(data: dict[str, Any]) -> Any:
    if TAG not in data:
        return data
    kind = KINDS[data.pop(TAG)]
    return kind(**data) if kind in DEFAULTS else kind(data["items"])


def from_json(text: bytes | str) -> Any:
    return json.loads(text, object_hook=_from_json)


def decode(line: bytes) -> Record | None:
    try:
        return record if isinstance(record := from_json(line), Record) else None
    except (ValueError, TypeError, LookupError):
        return None
