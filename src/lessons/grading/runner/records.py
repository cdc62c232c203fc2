"""What the supervisor and the notebook's process tell each other, as lines of JSON."""

import json
from dataclasses import dataclass

from lessons.checking.running.attempt import Attempt

END = 0  # The cell of the snapshot at the notebook's end. Cells are counted from 1.


class Record:
    def encode(self) -> bytes:
        # After a line break, in case a process was killed halfway through the line before.
        return f"\n{json.dumps([type(self).__name__, self], default=vars)}\n".encode()


@dataclass(frozen=True)
class Job(Record):
    cells: list[tuple[int, str]]
    lessons: list[str]
    folder: str
    skip: dict[str, str]  # The steps to leave out, each with what it caused.
    forgiving: bool  # Statement by statement, past any error.
    most_memory: int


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

    lesson: str
    exercise: str
    attempt: Attempt


@dataclass(frozen=True)
class Snapshot(Record):
    cell: int
    language: str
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
