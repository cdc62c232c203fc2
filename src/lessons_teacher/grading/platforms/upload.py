"""Takes attendance against the --roster, and writes the marks and feedback for --upload."""

import csv
import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lessons import language
from lessons.checking.exercise import Lesson, total_of
from lessons.language import UserError
from lessons_teacher.grading.intake.handins import HandIn, note_namesakes
from lessons_teacher.grading.intake.students import name_key, one_line
from lessons_teacher.grading.notes import note
from lessons_teacher.grading.platforms import PLATFORMS, roster
from lessons_teacher.grading.reports.destinations import FEEDBACK_ZIP_COMMENT
from lessons_teacher.grading.reports.pages import feedback_notebook, feedback_sheet
from lessons_teacher.grading.results import StudentResults


def read_roster(path: Path, column: str | None) -> roster.Roster:
    """Read a file as the roster of whichever platform knows it, or else as a list of names.

    Raises UserError if the file is empty or not text, or is a worksheet that cannot be used.
    """
    tables = roster.read_tables(path)
    for table in tables:
        for platform in PLATFORMS:
            if platform.read_roster and (recognised := platform.read_roster(table, column)):
                return recognised
    return roster.read_list_of_names(tables[0])


class Attendance:
    """A roster whose rows have been matched to the students who handed something in.

    Making one updates the hand-ins with what the roster knows: spellings, e-mail addresses,
    lateness and drafts. It raises UserError if a worksheet cannot be matched to this download.
    """

    def __init__(self, class_list: roster.Roster, handins: Sequence[HandIn]) -> None:
        self.roster = class_list
        students = {handin.student.key: handin.student for handin in handins}
        self.matches = class_list.match(list(students.values()))
        namesakes = Counter(name_key(entry.name) for entry in class_list.entries)
        for handin in handins:
            if not (entry := self.matches.get(handin.student.key)):
                continue
            # In a list with no ids, a namesake may have been matched to the other's row.
            is_only_one = namesakes[name_key(entry.name)] == 1
            name = one_line(class_list.spelling(handin.student, entry))
            # Excel saves `?` for a letter that it cannot encode, and then the download's is better.
            if name and "?" not in name and not handin.student.anonymous:
                handin.student = replace(handin.student, name=name)
            if not handin.student.anonymous and (entry.id or is_only_one):
                handin.student = replace(handin.student, email=one_line(entry.email))
            if entry.late:
                handin.student = replace(handin.student, late=True)
                handin.notes.insert(0, note("late"))
            if entry.draft:
                handin.notes.insert(0, note("draft"))
        note_namesakes(handins)  # Two spellings may have become one.

    @property
    def absent(self) -> list[roster.Entry]:
        """The roster's rows that were matched to no hand-in."""
        present = set(self.matches.values())
        return [entry for entry in self.roster.entries if entry not in present]

    def remarks(self, results: Sequence[StudentResults]) -> Iterator[str]:
        """Yield a line for each student who is absent, and each who is not on the roster."""
        for entry in self.absent:
            yield f"Absent: {entry}"
        for each in results:
            if each.student.key not in self.matches:
                file, why = each.rows[0].handin.file, self.roster.why_unmatched(each.student)
                yield f"Not on the roster: {each.student.name}, {file}. {why}".rstrip()


class Upload:
    """The table of marks and the zip of feedback that a teacher gives back to the platform.

    A mark is the share of the points of `lessons` that were earned, scaled to the roster's maximum.
    Making one raises UserError unless the roster is a worksheet with a maximum, and the lessons
    are worth some points.
    """

    def __init__(
        self, attendance: Attendance, lessons: Mapping[str, Lesson], may_replace: bool
    ) -> None:
        if not isinstance(attendance.roster, roster.Worksheet):
            raise UserError(
                "--upload needs Moodle's grading worksheet or Canvas's gradebook export as "
                "--roster. A list of names has no ids, and only shows who is missing."
            )
        self.worksheet, self._matches = attendance.roster, attendance.matches
        self._lessons, self._may_replace = lessons, may_replace
        self._left_alone: list[roster.Entry] = []  # They have another mark already.
        self._marked: list[roster.Entry] = []
        self._maximum = self.worksheet.maximum()
        if not any(lesson.points for lesson in lessons.values()):
            raise UserError("These exercises are worth no points, so there is no mark to upload.")
        if not self._maximum:
            raise UserError("The roster gives this assignment no maximum in points to scale to.")

    def fill_in(self, results: Sequence[StudentResults]) -> Iterator[str]:
        """Write each matched student's mark into the worksheet, and yield lines for the teacher.

        A student gets no mark if their row is locked, a lesson has no score, or a written answer is
        still to be marked. Nothing is written until it is iterated.
        """
        for each in results:
            if not (entry := self._matches.get(each.student.key)):
                continue
            missing = ", ".join(name for name in self._lessons if not each.best_row(name))
            best = filter(None, map(each.best_row, self._lessons))
            unmarked = [name for row in best for name in row.grade.unmarked]
            if entry.why_locked:
                yield f"No mark for {entry}: {entry.why_locked}"
            elif missing:
                causes = " ".join(row.grade.cause for row in each.rows if row.grade.cause)
                yield f"No mark for {entry}: {causes or f'they did not hand in {missing}.'}"
            elif unmarked:
                yield f"No mark for {entry}: you have yet to mark {', '.join(unmarked)}."
            else:
                yield from self._write_mark(entry, each)

    def _write_mark(self, entry: roster.Entry, results: StudentResults) -> Iterator[str]:
        """Write a student's best score, scaled to the maximum, into their row for the upload.

        The mark is rounded to two decimals, and a comment is added where the platform takes one.
        A student who has another mark there is left out, unless that may be replaced. It yields
        a line about such a mark, a zero that may be dropped, a draft, or repeats.
        """
        best = list(filter(None, map(results.best_row, self._lessons)))
        score = total_of(row.grade.score or 0 for row in best)
        total = total_of(lesson.points for lesson in self._lessons.values())
        # Rounding must not pass a maximum such as 6.666, or the platform would skip the mark.
        mark = min(self._maximum, round(self._maximum * score / total, 2))
        written = f"{mark:.2f}" if mark == round(mark, 2) else f"{mark}"
        before = entry.cells[self.worksheet.mark_column].strip()
        if before.strip("-") and (
            roster.parse_number(before) != mark or not re.search(r"\d", before)
        ):
            if not self._may_replace:
                self._left_alone.append(entry)
                yield one_line(
                    f"Left out: {entry} has {before} already, and this run gives {written}. To "
                    "upload over it, add --replace-marks."
                )
                return
            yield one_line(f"To be changed: {entry} has {before}, and the upload gives {written}.")
        entry.cells[self.worksheet.mark_column] = written.replace(".", self.worksheet.decimal_sign)
        with language.speaking(results.language):
            self.worksheet.write_comment(entry, score, total)
        self._marked.append(entry)
        if mark == 0 and self.worksheet.may_drop_zero:
            yield f"Enter by hand: {entry} has 0, which {self.worksheet.platform} may not import."
        if entry.draft:
            yield f"Draft: {entry} has not submitted, and the mark is for their draft."
        if sum(row.grade.lesson in self._lessons for row in results.rows) > len(self._lessons):
            files = ", ".join(row.handin.file for row in best)
            yield f"Repeated: for {entry} the best hand-in counts, {files}."

    def grades_csv(self) -> bytes:
        """Return the file of marks to import, with a row for each student whom `fill_in` marked.

        Any other row would undo a mark or a comment entered since the roster was downloaded.
        """
        text = io.StringIO()
        csv.writer(text).writerows(self.worksheet.table_to_upload(self._marked))
        return text.getvalue().encode(self.worksheet.encoding)

    def feedback_zip(
        self, results: Sequence[StudentResults], lessons: Mapping[str, Lesson]
    ) -> bytes:
        """Return a zip of the students' feedback, under the names that the platform expects.

        It leaves out students whose other mark stays, files from another platform, those for which
        `feedback_name` gives "", and ungraded files that are not a notebook, a web page or a zip.
        """
        rows_by_name = defaultdict(list)
        for row in (row for each in results for row in each.rows):
            student = row.handin.student
            is_left_alone = self._matches.get(student.key) in self._left_alone
            if student.platform == self.worksheet.platform and not is_left_alone:
                name = self.worksheet.feedback_name(student, student.key in self._matches)
                rows_by_name[name].append(row)
        files = {}
        for name, rows in rows_by_name.items():
            own, extension = StudentResults(rows), name.lower().rpartition(".")[2]
            if extension == "html":
                files[name] = feedback_sheet(own, lessons)
            elif extension == "zip":
                files[name] = _zip({"feedback.ipynb": feedback_notebook(own, lessons)})
            elif name and (extension == "ipynb" or any(row.grade.marks for row in rows)):
                files[name] = feedback_notebook(own, lessons)
        return _zip(files, FEEDBACK_ZIP_COMMENT)


def main_lesson(handins: Sequence[HandIn], lessons: Mapping[str, Lesson]) -> Mapping[str, Lesson]:
    """Narrow `lessons` to the one that more than half of the students handed in.

    Raises UserError if there is no such lesson, or several. Students with no lesson are not
    counted, and if nobody has one, it returns all of `lessons`.
    """
    work = {(handin.student.key, lesson) for handin in handins for lesson in handin.lessons}
    if not work:
        return lessons
    students = {key for key, _lesson in work}
    counts = Counter(lesson for _key, lesson in work)
    majority = {name: lessons[name] for name in counts if 2 * counts[name] > len(students)}
    if len(majority) != 1:
        choices = " or ".join(f"--only {name}" for name in sorted(counts))
        raise UserError(f"The hand-ins are of several lessons. Choose with {choices}.")
    return majority


def _zip(files: Mapping[str, bytes], comment: bytes = b"") -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = comment
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
