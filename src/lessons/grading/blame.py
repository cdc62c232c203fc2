"""Decides which step of a notebook killed its kernel, so that the next run can leave it out."""

from collections.abc import Sequence

from lessons.grading.kernel import Event
from lessons.grading.notes import about_mishap, thread_left_out
from lessons.language import Message


class Blame:
    def __init__(self) -> None:
        self.culprits: dict[str, str] = {}  # Each step, and the mishap that it caused.
        self._notes: list[Message] = []
        self._threads: dict[str, int] = {}  # Steps that start a thread, with their cells.
        self._struck = ""  # The step that failed while those threads ran.

    @property
    def left_out(self) -> list[str]:
        return [*self.culprits, *self._threads]

    @property
    def notes(self) -> list[Message]:
        return [*self._notes, *map(thread_left_out, self._threads.values())]

    def assign(self, mishap: str, events: Sequence[Event]) -> None:
        last = [event for event in events if "step" in event][-1]
        threads = {e["left_a_thread"]: e["cell"] for e in events if "left_a_thread" in e}
        just_hung = (mishap, last["kind"]) == ("time", "statement")
        if threads and not just_hung:  # A thread that runs wild strikes at an innocent step.
            self._threads |= threads
            self._struck = last["step"]
            return
        if last["step"] == self._struck:  # It fails without them too.
            self._threads = {}
        self.culprits[last["step"]] = mishap
        if last["kind"] != "answer":
            self._notes.append(about_mishap(mishap, last["cell"]))
