"""A feedback sheet for each student, and a page about the whole class."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lessons import language
from lessons.catalogue import LESSONS
from lessons.checking.verdict import Status
from lessons.grading.marks import Row
from lessons.rendering import render

TAKEN_NAMES = {"index", "con", "prn", "aux", "nul"}  # The class page, and Windows' devices.
TAKEN_NAMES |= {f"{device}{number}" for device in ("com", "lpt") for number in range(10)}


@dataclass(frozen=True)
class Tally:
    lesson: str
    exercise: str
    statuses: Counter[str]
    topics: list[tuple[str, int]]

    @property
    def percent(self) -> int:
        return round(100 * self.statuses[Status.PASS] / self.statuses.total())


def tally(rows: Sequence[Row]) -> list[Tally]:
    tallies = []
    for name, lesson in LESSONS.items():
        graded = [row for row in rows if row.lesson == name and not row.cause]
        for exercise in lesson.exercises if graded else ():
            marks = [row.marks[exercise.name] for row in graded]
            topics = Counter(topic for mark in marks for topic in mark.topics).most_common(3)
            tallies.append(Tally(name, exercise.name, Counter(m.status for m in marks), topics))
    return tallies


def write_reports(rows: Sequence[Row], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    sheets: dict[str, str] = {}
    taken = set(TAKEN_NAMES)
    for own in _by_student(rows):
        student = own[0].handin.student
        name = _file_name(student, taken)
        sheets |= {row.handin.file: name for row in own}
        spoken = next((row.first.language for row in own if not row.cause), language.ENGLISH)
        with language.speaking(spoken):
            sheet = render(
                "grading/sheet.html", student=student, rows=own, lessons=LESSONS, Status=Status
            )
        (folder / name).write_text(sheet, encoding="utf-8")
    page = render(
        "grading/class.html", rows=rows, sheets=sheets, tallies=tally(rows), Status=Status
    )
    (folder / "index.html").write_text(page, encoding="utf-8")


def _by_student(rows: Sequence[Row]) -> list[list[Row]]:
    """Two people must never share a sheet, so repeats that may be namesakes stay apart."""
    times = Counter((row.handin.owner, row.lesson) for row in rows if row.lesson)
    unsure = {owner for (owner, _lesson), count in times.items() if count > 1}
    groups: defaultdict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in rows:
        handin = row.handin
        place = handin.file if handin.owner in unsure else handin.file.rpartition("/")[0]
        groups[handin.owner, "" if handin.student_id else place].append(row)
    return list(groups.values())


def _file_name(student: str, taken: set[str]) -> str:
    stem = name = re.sub(r"[\x00-,./:-@\[-^`{-\x9f]+", "_", student)[:50].strip("_-") or "student"
    copy = 1
    while name.casefold() in taken:
        copy += 1
        name = f"{stem}_{copy}"
    taken.add(name.casefold())
    return f"{name}.html"
