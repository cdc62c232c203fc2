"""A feedback sheet for each student, and a page about the whole class."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from lessons import language
from lessons.checking.exercise import Lesson
from lessons.checking.result import Status
from lessons.grading.results import Person, Row
from lessons.jupyter.rendering import render

TAKEN_NAMES = {"index", "con", "prn", "aux", "nul"}  # The class page, and Windows' devices.
TAKEN_NAMES |= {f"{device}{number}" for device in ("com", "lpt") for number in range(10)}


@dataclass(frozen=True)
class Tally:
    """One exercise, in each student's best hand-in."""

    exercise: str
    rows: list[Row]

    @property
    def passed(self) -> int:
        return sum(row.grade.marks[self.exercise].status == Status.PASS for row in self.rows)

    @property
    def percent(self) -> int:
        return round(100 * self.passed / len(self.rows))

    @property
    def topics(self) -> list[dict[str, list[Row]]]:
        """The commonest diagnosis first, each with its wordings and those who got them."""
        alike: defaultdict[str, dict[str, list[Row]]] = defaultdict(dict)
        for row in self.rows:
            if (mark := row.grade.marks[self.exercise]).topic:
                alike[mark.diagnosis or mark.topic].setdefault(mark.topic, []).append(row)
        return sorted(alike.values(), key=lambda topic: -sum(map(len, topic.values())))


def tallies(people: Sequence[Person], lessons: Mapping[str, Lesson]) -> dict[str, list[Tally]]:
    best = {name: [row for p in people if (row := p.best(name))] for name in lessons}
    return {
        name: [Tally(exercise.name, rows) for exercise in lessons[name].exercises]
        for name, rows in best.items()
        if rows
    }


def sheet(person: Person, lessons: Mapping[str, Lesson]) -> str:
    with language.speaking(person.language):
        return render("grading/sheet.html", person=person, lessons=lessons)


def pages(
    people: Sequence[Person],
    lessons: Mapping[str, Lesson],
    remarks: Sequence[str] = (),
    other_files: Iterable[str] = (),
) -> Iterator[tuple[str, str]]:
    """Each page's file name and text."""
    taken = TAKEN_NAMES | {name.casefold().removesuffix(".html") for name in other_files}
    files = {person.student.key: _file_name(person.student.name, taken) for person in people}
    for person in people:
        yield files[person.student.key], sheet(person, lessons)
    page = render(
        "grading/class.html",
        people=people,
        files=files,
        remarks=remarks,
        lessons=lessons,
        tallies=tallies(people, lessons),
        Status=Status,
    )
    yield "index.html", page


def _file_name(student: str, taken: set[str]) -> str:
    stem = name = re.sub(r"[\x00-,./:-@\[-^`{-\x9f]+", "_", student)[:50].strip("_-") or "student"
    copy = 1
    while name.casefold() in taken:
        copy += 1
        name = f"{stem}_{copy}"
    taken.add(name.casefold())
    return f"{name}.html"
