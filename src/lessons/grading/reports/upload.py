"""The way back: finds each student on the roster, and fills in the platform's own worksheet."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lessons.checking.exercise import Lesson
from lessons.grading.intake.handins import HandIn, one_line
from lessons.grading.reports.canvas import Canvas, zipped
from lessons.grading.reports.moodle import Moodle
from lessons.grading.reports.roster import Entry, could_be, names_in, number_in, tables_in
from lessons.grading.reports.saving import OUR_ZIP
from lessons.grading.results import Person, Row
from lessons.language import UserError


class Roster:
    def __init__(self, path: Path, column: str | None, handins: Sequence[HandIn]) -> None:
        tables = tables_in(path)
        worksheets = (
            platform(table[header:], column)
            for platform in (Canvas, Moodle)
            for table in tables
            if (header := platform.header_in(table)) is not None
        )
        self.worksheet = sheet = next(worksheets, None)
        self._entries = sheet.entries if sheet else names_in(tables[0])
        students = {handin.student.key: handin.student for handin in handins}
        self._entry_of: dict[str, Entry] = {}
        if sheet is None:
            left = list(self._entries)
            for key, student in students.items():
                if entry := next((entry for entry in left if could_be(entry, student)), None):
                    self._entry_of[key] = left.pop(left.index(entry))
            return
        with_id = defaultdict(list)
        for key, student in students.items():
            if student.platform == sheet.name and student.id:
                with_id[student.id.lstrip("0")].append(key)
        if not with_id:
            raise UserError(
                f"{path} is from {sheet.name}, but the hand-ins are not a {sheet.name} download, "
                "so they have no ids to match."
            )
        for number, times in Counter(entry.id for entry in self._entries if entry.id).items():
            if times > 1:
                raise UserError(f"{path} has {times} rows with the id {one_line(number)}.")
        for entry in self._entries:
            if len(keys := with_id[entry.id.lstrip("0")]) == 1:
                self._entry_of[keys[0]] = entry
        for handin in handins:
            if (entry := self._entry_of.get(handin.student.key)) and entry.late:
                handin.student = replace(handin.student, late=True)
                handin.notes.insert(0, "Handed in late.")

    def check_for_upload(self) -> None:
        if self.worksheet is None:
            raise UserError(
                "--upload needs Moodle's grading worksheet or Canvas's gradebook export as "
                "--roster. A list of names has no ids, and only shows who is missing."
            )
        if not all(entry.maximum > 0 for entry in self._entries):
            raise UserError("The roster gives this assignment no maximum in points to scale to.")

    def attendance(self, people: Sequence[Person]) -> Iterator[str]:
        present = {id(entry) for entry in self._entry_of.values()}
        for entry in self._entries:
            if id(entry) not in present:
                yield f"Absent: {entry}"
        for person in people:
            if person.student.key not in self._entry_of:
                hidden = person.student.anonymous and person.student.platform == "Canvas"
                why = " Canvas imports no marks while grading is anonymous." if hidden else ""
                file = person.rows[0].handin.file
                yield f"Not on the roster: {person.student.name}, {file}.{why}"

    def fill_in(self, people: Sequence[Person], lessons: Mapping[str, Lesson]) -> Iterator[str]:
        """Writes the marks into the table, and tells of each one that needs a look."""
        assert self.worksheet
        for person in people:
            if (entry := self._entry_of.get(person.student.key)) is None:
                continue
            best = [person.best(lesson) for lesson in lessons]
            if entry.cells[self.worksheet.column].strip().upper() == "EX":
                yield f"No mark for {entry}: they are excused."
            elif entry.locked:
                yield f"No mark for {entry}: the worksheet says that it cannot be changed."
            elif None in best:
                causes = [row.grade.cause for row in person.rows if row.grade.cause]
                missing = ", ".join(name for name in lessons if not person.best(name))
                why = " ".join(causes) or f"they did not hand in {missing}."
                yield f"No mark for {entry}: {why}"
            else:
                yield from self._mark(entry, person, list(filter(None, best)), lessons)

    def _mark(
        self, entry: Entry, person: Person, best: Sequence[Row], lessons: Mapping[str, Lesson]
    ) -> Iterator[str]:
        sheet = self.worksheet
        assert sheet
        score = sum(row.grade.score or 0 for row in best)
        total = sum(len(lesson.exercises) for lesson in lessons.values())
        mark = min(entry.maximum, round(entry.maximum * score / total, 2))
        written = f"{mark:.2f}" if mark == round(mark, 2) else f"{mark}"
        before = entry.cells[sheet.column].strip()
        entry.cells[sheet.column] = written.replace(".", sheet.decimal_sign)
        sheet.comment(entry, person, score, total)
        if before.strip("-") and number_in(before) != mark:
            yield one_line(f"Changed: {entry} had {before}, and now has {written}.")
        if sum(row.grade.lesson in lessons for row in person.rows) > len(lessons):
            files = ", ".join(row.handin.file for row in best)
            yield f"Repeated: for {entry} the best hand-in counts, {files}."

    def files(self, people: Sequence[Person], lessons: Mapping[str, Lesson]) -> tuple[bytes, bytes]:
        """With commas and in UTF-8, which both platforms read unless they are told otherwise."""
        assert self.worksheet
        text = io.StringIO()
        csv.writer(text).writerows(self.worksheet.table)
        feedback = {
            name: content
            for person in people
            if person.student.platform == self.worksheet.name
            if person.student.key in self._entry_of or self.worksheet.name == "Canvas"
            for name, content in self.worksheet.feedback(person, lessons)
        }
        return text.getvalue().encode(self.worksheet.encoding), zipped(feedback, OUR_ZIP)
