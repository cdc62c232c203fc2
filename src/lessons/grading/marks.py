"""Results as plain data: a mark for each test, gathered into a row for each notebook and lesson."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from lessons import language
from lessons.catalogue import LESSONS
from lessons.checking.verdict import Status, Verdict
from lessons.grading.examining import Examination
from lessons.grading.handins import HandIn
from lessons.rendering import render


@dataclass(frozen=True)
class Mark:
    """Rides on a test's report, from the worker that graded to the process that keeps score."""

    file: str
    lesson: str
    exercise: str
    status: str = ""
    cause: str = ""
    notes: list[str] = field(default_factory=list)
    topics: list[str] = field(default_factory=list)  # What the teacher may want to teach again.
    language: str = language.ENGLISH
    feedback_html: str = ""
    notes_html: list[str] = field(default_factory=list)


def mark_for(file: str, lesson: str, exercise: str, result: Examination, with_html: bool) -> Mark:
    if result.cause:
        return Mark(file, lesson, exercise, cause=result.cause)
    verdict = result.verdicts[exercise]
    with language.speaking(result.language):
        feedback = render("checking/verdict.html", verdict=verdict) if with_html else ""
        notes_html = [note.__html__() for note in result.notes if with_html]
    with language.speaking(language.ENGLISH):
        notes, topics = [str(note).replace("`", "") for note in result.notes], _topics(verdict)
    status = verdict.status.value
    return Mark(
        file, lesson, exercise, status, "", notes, topics, result.language, feedback, notes_html
    )


def _topics(verdict: Verdict) -> list[str]:
    if verdict.diagnoses:
        return [str(diagnosis) for diagnosis in verdict.diagnoses]
    if verdict.problem:
        return [f"Could not finish ({verdict.problem.kind})."]
    return [f"Missed: {verdict.why}"] if verdict.why else []


@dataclass(frozen=True)
class Row:
    handin: HandIn
    lesson: str
    marks: dict[str, Mark]

    @property
    def first(self) -> Mark:
        return next(iter(self.marks.values()))

    @property
    def cause(self) -> str:
        return next((mark.cause for mark in self.marks.values() if mark.cause), "")

    @property
    def score(self) -> int | None:
        return None if self.cause else sum(m.status == Status.PASS for m in self.marks.values())

    @property
    def out_of(self) -> int | None:
        return None if self.cause else len(self.marks)

    @property
    def notes(self) -> list[str]:
        return [note for note in (self.cause, *self.handin.notes, *self.first.notes) if note]


def tests_of(handin: HandIn) -> list[tuple[str, str]]:
    """(lesson, exercise) for each test. A file that cannot be graded has one, which fails."""
    exercises = [(name, each.name) for name in handin.lessons for each in LESSONS[name].exercises]
    return exercises or [("", "notebook")]


def rows_of(handins: Iterable[HandIn], marks: Iterable[Mark]) -> list[Row]:
    """Only the hand-ins and exercises that have marks appear."""
    received = {(mark.file, mark.exercise): mark for mark in marks}
    rows: dict[tuple[str, str], Row] = {}
    for handin in handins:
        for lesson, exercise in tests_of(handin):
            if mark := received.get((handin.file, exercise)):
                row = rows.setdefault((handin.file, lesson), Row(handin, lesson, {}))
                row.marks[exercise] = mark
    return list(rows.values())
