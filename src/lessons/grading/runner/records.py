"""What the supervisor and the notebook's process tell each other, as lines of JSON."""

import json
from dataclasses import dataclass, field

from lessons.checking.running.attempt import Attempt

END = 0  # The cell of the snapshot at the notebook's end. Cells are counted from 1.


class Record:
    def encode(self) -> bytes:
        # After a line break, in case a process was killed halfway through the line before.
        return f"\n{json.dumps([type(self).__name__, self], default=vars)}\n".encode()


@dataclass(frozen=True)
class Job(Record):
    cells: list[tuple[int, str]]
    lesson: str
    exercises: list[str]
    language: str  # Until the notebook sets one.
    forgiving: bool = False  # Statement by statement, past any error.
    folder: str = ""
    skip: dict[str, str] = field(default_factory=dict)  # Steps, each with what it caused.
    most_memory: int = 0


@dataclass(frozen=True)
class Started(Record):
    pid: int


@dataclass(frozen=True)
class Step(Record):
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


KINDS = {kind.__name__: kind for kind in Record.__subclasses__()}


def decode(line: bytes) -> Record | None:
    try:
        kind, fields = json.loads(line)
        if "attempt" in fields:
            fields["attempt"] = Attempt.from_json(fields["attempt"])
        return KINDS[kind](**fields)
    except (ValueError, TypeError, LookupError):
        return None
