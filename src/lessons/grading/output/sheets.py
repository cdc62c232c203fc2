"""A feedback sheet for each student, and a page about the whole class."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from lessons import language
from lessons.checking.exercise import Lesson
from lessons.checking.explaining.verdict import Status
from lessons.grading.results import Row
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


def tally(rows: Sequence[Row], lessons: Mapping[str, Lesson]) -> Iterator[Tally]:
    for name, lesson in lessons.items():
        graded = [row.grade for row in rows if row.grade.lesson == name and row.grade.marks]
        for exercise in lesson.exercises if graded else ():
            marks = [grade.marks[exercise.name] for grade in graded]
            topics = Counter(mark.topic for mark in marks if mark.topic).most_common(3)
            yield Tally(name, exercise.name, Counter(mark.status for mark in marks), topics)


def pages(
    rows: Sequence[Row], lessons: Mapping[str, Lesson], other_files: Iterable[str]
) -> Iterator[tuple[str, str]]:
    """Each page's file name and text."""
    sheets: dict[str, str] = {}
    taken = TAKEN_NAMES | {name.casefold().removesuffix(".html") for name in other_files}
    for own in _by_student(rows):
        student = own[0].handin.student
        name = _file_name(student, taken)
        sheets |= {row.handin.file: name for row in own}
        spoken = next((row.grade.language for row in own if row.grade.marks), language.ENGLISH)
        with language.speaking(spoken):
            sheet = render(
                "grading/sheet.html", student=student, rows=own, lessons=lessons, Status=Status
            )
        yield name, sheet
    tallies = list(tally(rows, lessons))
    page = render("grading/class.html", rows=rows, sheets=sheets, tallies=tallies, Status=Status)
    yield "index.html", page


def _by_student(rows: Sequence[Row]) -> list[list[Row]]:
    """Two people must never share a sheet, so repeats that may be namesakes stay apart."""
    times = Counter((row.handin.owner, row.grade.lesson) for row in rows if row.grade.lesson)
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
