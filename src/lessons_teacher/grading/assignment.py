"""One run over a class: what comes before the grading, and what comes after it."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from lessons.checking.exercise import Lesson
from lessons.checking.running.values import closest_name
from lessons.language import UserError
from lessons_teacher.grading.intake.handins import gather
from lessons_teacher.grading.likeness import note_likeness
from lessons_teacher.grading.marks import OwnMarks, marks_files_of
from lessons_teacher.grading.platforms.upload import Attendance, Upload, main_lesson, read_roster
from lessons_teacher.grading.reports import destinations, gradebook, pages
from lessons_teacher.grading.results import Grade, Row, by_student
from lessons_teacher.grading.runner.scratch import graceful_shutdown
from lessons_teacher.grading.workbooks import is_workbook
from lessons_teacher.saving import is_device, save_all, unused_name

OTHER_FORMATS = {"--json": gradebook.as_json, "--junitxml": gradebook.as_junit}


def select_exercises(lessons: dict[str, Lesson], only: str | None) -> dict[str, Lesson]:
    """Narrow the lessons to the exercises and lessons that --only names, if it was given.

    Raises UserError for a name that is neither.
    """
    if only is None:
        return lessons
    wanted = re.findall(r"[^\s,;]+", only) or [""]
    known = [*lessons, *(each.name for lesson in lessons.values() for each in lesson.exercises)]
    for name in wanted:
        if name not in known:
            near = closest_name(name, known)
            advice = f"Did you mean {near}?" if near else f"Choose from: {', '.join(known)}."
            raise UserError(f"--only: no exercise is called {name!r}. {advice}")
    selected = {}
    for name, lesson in lessons.items():
        if exercises := [e for e in lesson.exercises if name in wanted or e.name in wanted]:
            selected[name] = replace(lesson, exercises=exercises)
    return selected


class Assignment:
    """A class's hand-ins, the lessons to grade them on, and where the results are to go.

    Making one reads the hand-ins and the roster, and raises UserError for options that cannot
    work. The caller then grades `handins`, and gives the grades to `rows` and those to `save`.
    """

    def __init__(
        self, paths: Sequence[str], options: Any, cwd: Path, known: dict[str, Lesson]
    ) -> None:
        self.lessons = select_exercises(known, options.only)
        self._paths = {
            option: cwd / given
            for option in ("--gradebook", *OTHER_FORMATS, *destinations.FOLDER_OPTIONS, "--roster")
            if (given := getattr(options, option.removeprefix("--")))
        }
        marks_files = [cwd / each for each in options.marks or ()]
        self._paths |= {f"--marks {path}": path for path in marks_files}
        roots = list(dict.fromkeys(Path(os.path.normpath(cwd / path)) for path in paths))
        lesson_folders = [cwd / folder for folder in options.lesson or ()]
        self._attendance = self._upload = None
        try:
            self._check_paths(roots, lesson_folders)
            ours = self._our_marks_files()
            leave_out = [*self._paths.values(), *lesson_folders, *ours]
            leave_out += destinations.earlier_results(roots)
            encoding = codecs.lookup(options.zip_encoding).name if options.zip_encoding else None
            roster = options.roster and read_roster(self._paths["--roster"], options.column)
            names = [entry.name for entry in roster.entries] if roster else []
            self.handins = gather(roots, known, encoding, leave_out, names)
            if not self.handins:
                raise UserError(f"There is nothing to grade in {', '.join(paths)}.")
            if roster:
                self._attendance = Attendance(roster, self.handins)
            self._marks = OwnMarks(marks_files, ours, self.handins, self.lessons, known)
        except (LookupError, OSError) as problem:
            raise UserError(str(problem)) from problem
        is_moodle = any(handin.student.platform == "Moodle" for handin in self.handins)
        self._is_several_downloads = is_moodle and sum(root.suffix == ".zip" for root in roots) > 1
        if self._attendance and options.upload:
            marked = self.lessons if options.only else main_lesson(self.handins, self.lessons)
            self._upload = Upload(self._attendance, marked, options.replace_marks)

    def _check_paths(self, roots: Sequence[Path], lesson_folders: Sequence[Path]) -> None:
        """Raise UserError if an input is missing, or a result cannot go where it is meant to."""
        roster = self._paths.get("--roster")
        if "--upload" in self._paths and not roster:
            raise UserError("--upload needs --roster, with the platform's own worksheet.")
        marks_files = [path for option, path in self._paths.items() if option.startswith("--marks")]
        for path in [*roots, roster, *marks_files]:
            if path and not path.exists():
                raise UserError(f"There is no file or folder {path}.")
        destinations.check_destinations(self._paths, roots)
        for folder in lesson_folders:
            if any(map(folder.samefile, roots)):
                raise UserError(f"{folder} is the lesson. Name the folder that has the hand-ins.")

    def rows(self, grades: Iterable[list[Grade]]) -> list[Row]:
        """Return the gradebook's rows, given each hand-in's grades in the order of `handins`.

        It also adds notes to hand-ins that are alike, and applies the teacher's marks.
        """
        pairs = zip(self.handins, grades, strict=True)
        rows = [Row(handin, grade) for handin, own_grades in pairs for grade in own_grades]
        absent = self._attendance.absent if self._attendance else []
        note_likeness(rows, self.lessons, [entry.name for entry in absent])
        return list(map(self._marks.apply, rows))

    def save(self, rows: Sequence[Row]) -> list[str]:
        """Write every result that the options ask for, and return lines to show the teacher.

        It may also write a file for marking written answers.
        Ctrl+C is ignored while it writes. Raises UserError if a file cannot be written.
        """
        results = by_student(rows)
        layouts = {each.student.platform or "plain folders and files" for each in results}
        remarks = [f"Students: {len(results)}. Layout: {', '.join(sorted(layouts))}."]
        if self._is_several_downloads:
            remarks.append(
                "Moodle gives a student another id in each assignment, so they count once for "
                "each download. Grade each apart, and join the gradebooks with: lessons term"
            )
        if self._attendance:
            remarks += self._attendance.remarks(results)
        if self._upload:
            remarks += self._upload.fill_in(results)
        remarks += self._marks.remarks
        marks_file, shrinking = self._marks_file(rows, remarks), self._shrinking(rows, remarks)
        with graceful_shutdown(may_stop=False):
            remarks += save_all(chain(marks_file.items(), self._files(rows, remarks)), shrinking)
        if path := self._paths.get("--gradebook"):
            remarks.append(f"Gradebook: {path}")
        if path := self._paths.get("--reports"):
            remarks.append(f"Class page: {path / 'index.html'}")
        if self._upload:
            grades, feedback = self._upload_paths()
            instructions = self._upload.worksheet.instructions
            remarks.append(instructions.format(grades=grades, feedback=feedback))
        return remarks

    def _shrinking(self, rows: Sequence[Row], remarks: list[str]) -> list[Path]:
        """Return the gradebooks that hold results which `rows` lack, and add a remark about it."""
        paths = filter(None, map(self._paths.get, ("--gradebook", "--json")))
        losses = {
            path: loss for path in paths if (loss := gradebook.what_would_be_lost(path, rows))
        }
        remarks += [f"{path.name} had {loss}" for path, loss in losses.items()][:1]
        return list(losses)

    def _our_marks_files(self) -> list[Path]:
        path = self._paths.get("--gradebook")
        return marks_files_of(path) if path else []

    def _marks_file(self, rows: Sequence[Row], remarks: list[str]) -> dict[Path, bytes]:
        """Return a new marks file by its path, if an answer to mark is in none yet.

        It adds a remark that names each file with answers to mark.
        """
        book, files = self._paths.get("--gradebook"), {}
        to_fill_in, records = self._marks.still_to_mark(rows)
        if book and records and not is_device(book):
            suffix = ".xlsx" if is_workbook(book) else ".csv"
            path = unused_name(book.with_name(f"{book.stem}-marks{suffix}"))
            files[path] = gradebook.as_spreadsheet(records, path)
        for path in [*to_fill_in, *files]:
            remarks.append(f"To mark the written answers, fill in {path}, and grade again.")
        return files

    def _files(self, rows: Sequence[Row], remarks: Sequence[str]) -> Iterator[tuple[Path, bytes]]:
        """Yield the path and content of each gradebook, report and upload that was asked for."""
        results, gradebooks = by_student(rows), []
        if path := self._paths.get("--gradebook"):
            gradebooks.append(path.resolve().name)
            yield path, gradebook.as_spreadsheet(gradebook.records_of(rows, self.lessons), path)
        for option, as_bytes in OTHER_FORMATS.items():
            if path := self._paths.get(option):
                gradebooks.append(path.resolve().name)
                yield path, as_bytes(rows, self.lessons)
        if folder := self._paths.get("--reports"):
            for name, page in pages.report_pages(results, self.lessons, remarks, gradebooks):
                yield folder / name, page
        if self._upload:
            grades, feedback = self._upload_paths()
            yield grades, self._upload.grades_csv()
            yield feedback, self._upload.feedback_zip(results, self.lessons)

    def _upload_paths(self) -> list[Path]:
        """Return the paths of the file of marks and of the zip of feedback."""
        return [self._paths["--upload"] / name for name in destinations.FOLDER_OPTIONS["--upload"]]
