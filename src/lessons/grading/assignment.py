"""One run over a class, from the teacher's options to the saved results."""

import codecs
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lessons.checking.exercise import Lesson
from lessons.checking.running.values import closest_name
from lessons.grading.intake.handins import gather
from lessons.grading.intake.notebooks import Unreadable
from lessons.grading.reports import gradebook, sheets
from lessons.grading.reports.saving import FOLDERS, check_places, earlier_results, save
from lessons.grading.reports.upload import Roster
from lessons.grading.results import Grade, Row, people_in
from lessons.grading.runner.scratch import graceful_shutdown
from lessons.language import UserError

TABLES = {
    "--gradebook": gradebook.as_csv,
    "--json": gradebook.as_json,
    "--junitxml": gradebook.as_junit,
}


def assigned(lessons: dict[str, Lesson], only: str | None) -> dict[str, Lesson]:
    """The lessons, each with just those of its exercises that --only names."""
    if only is None:
        return lessons
    wanted = re.findall(r"[^\s,;]+", only) or [""]
    known = [*lessons, *(each.name for lesson in lessons.values() for each in lesson.exercises)]
    for name in wanted:
        if name not in known:
            near = closest_name(name, known)
            advice = f"Did you mean {near}?" if near else f"Choose from: {', '.join(known)}."
            raise UserError(f"--only: no exercise is called {name!r}. {advice}")
    return {
        name: replace(lesson, exercises=exercises)
        for name, lesson in lessons.items()
        if (exercises := [e for e in lesson.exercises if name in wanted or e.name in wanted])
    }


class Assignment:
    """Making one reads the hand-ins and the roster, and refuses what cannot work."""

    def __init__(
        self, paths: Sequence[str], options: Any, here: Path, known: dict[str, Lesson]
    ) -> None:
        self.lessons = assigned(known, options.only)
        self._places = {
            option: here / given
            for option in (*TABLES, *FOLDERS, "--roster")
            if (given := getattr(options, option.removeprefix("--")))
        }
        roots = list(dict.fromkeys(Path(os.path.normpath(here / path)) for path in paths))
        roster = self._places.get("--roster")
        if options.upload and not roster:
            raise UserError("--upload needs --roster, with the platform's own worksheet.")
        try:
            for missing in (path for path in (*roots, roster) if path and not path.exists()):
                raise UserError(f"There is no file or folder {missing}.")
            check_places(self._places, roots)
            own = [here / folder for folder in options.lesson or ()]
            for folder in (folder for folder in own if any(map(folder.samefile, roots))):
                raise UserError(f"{folder} is the lesson. Name the folder that has the hand-ins.")
            not_hand_ins = [*self._places.values(), *earlier_results(roots), *own]
            encoding = options.zip_encoding and codecs.lookup(options.zip_encoding).name
            self.handins = gather(roots, known, encoding, not_hand_ins)
            if not self.handins:
                raise UserError(f"There is nothing to grade in {', '.join(paths)}.")
            self._roster = roster and Roster(roster, options.column, self.handins)
        except (Unreadable, LookupError, OSError) as problem:
            raise UserError(str(problem)) from problem
        if self._roster and options.upload:
            self._roster.check_for_upload()
            self._marked = self.lessons if options.only else self._the_classs_lesson()

    def _the_classs_lesson(self) -> dict[str, Lesson]:
        work = {(each.student.key, lesson) for each in self.handins for lesson in each.lessons}
        times, students = Counter(lesson for _key, lesson in work), len(dict(work))
        most = [lesson for lesson, count in times.items() if 2 * count > students]
        if times and len(most) != 1:
            choices = " or ".join(f"--only {lesson}" for lesson in sorted(times))
            raise UserError(f"The hand-ins are of several lessons. Choose with {choices}.")
        return {name: self.lessons[name] for name in most} or self.lessons

    def rows(self, results: Sequence[list[Grade]]) -> list[Row]:
        pairs = zip(self.handins, results, strict=True)
        return [Row(handin, grade) for handin, result in pairs for grade in result]

    def save(self, rows: Sequence[Row]) -> list[str]:
        """Returns what the teacher should know, and where the results are."""
        people, places = people_in(rows), self._places
        layouts = {person.student.platform or "plain folders and files" for person in people}
        told = [f"Students: {len(people)}. Layout: {', '.join(sorted(layouts))}."]
        if self._roster:
            told += self._roster.attendance(people)
        if self._roster and "--upload" in places:
            told += self._roster.fill_in(people, self._marked)
        with graceful_shutdown(may_stop=False):
            told += save(self._files(rows, told))
        if path := places.get("--gradebook"):
            told.append(f"Gradebook: {path}")
        if path := places.get("--reports"):
            told.append(f"Class page: {path / 'index.html'}")
        if (path := places.get("--upload")) and self._roster and self._roster.worksheet:
            grades, feedback = (path / name for name in FOLDERS["--upload"])
            told.append(self._roster.worksheet.where.format(grades=grades, feedback=feedback))
        return told

    def _files(self, rows: Sequence[Row], told: Sequence[str]) -> Iterator[tuple[Path, bytes]]:
        tables = {option: self._places[option] for option in TABLES if option in self._places}
        for option, path in tables.items():
            yield path, TABLES[option](rows, self.lessons)
        if folder := self._places.get("--reports"):
            names = [path.resolve().name for path in tables.values()]
            for name, page in sheets.pages(people_in(rows), self.lessons, told, names):
                yield folder / name, page.encode()
        if self._roster and (folder := self._places.get("--upload")):
            contents = self._roster.files(people_in(rows), self.lessons)
            yield from zip([folder / name for name in FOLDERS["--upload"]], contents, strict=True)
