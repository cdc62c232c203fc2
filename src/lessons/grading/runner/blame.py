"""Decides which step of a notebook killed its process, so that the next run can leave it out."""

from collections.abc import Sequence

from lessons.grading.runner.records import LeftAThread, Record, Stage


class Blame:
    def __init__(self) -> None:
        self._culprits: dict[str, str] = {}  # Each step, and the mishap that it caused.
        self._threads: list[str] = []
        self._struck = ""  # The step that failed while those threads ran.

    @property
    def skip(self) -> dict[str, str]:
        return dict.fromkeys(self._threads, "thread") | self._culprits

    def interrupted(self, step: Stage) -> None:
        self._culprits[step.id] = "time"

    def assign(self, mishap: str, records: Sequence[Record]) -> None:
        last = [record for record in records if isinstance(record, Stage)][-1]
        threads = [record.step for record in records if isinstance(record, LeftAThread)]
        if threads and (mishap, last.kind) != ("time", "statement"):
            self._threads += threads  # A thread that runs wild strikes at an innocent step.
            self._struck = last.id
            return
        if last.id == self._struck:  # It fails without them too.
            self._threads = []
        self._culprits[last.id] = mishap
