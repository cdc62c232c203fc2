"""`lessons grade --watch`: keeps the class page current while the students work."""

import argparse
import os
import re
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from lessons.checking.exercise import Lesson
from lessons.checking.result import Status
from lessons.language import ENGLISH, UserError
from lessons_teacher.grading.assignment import select_exercises
from lessons_teacher.grading.grade import Graders
from lessons_teacher.grading.intake.archives import is_clutter, read_download
from lessons_teacher.grading.intake.handins import NO_LESSON, HandIn, identify, read_handin
from lessons_teacher.grading.platforms.roster import Roster
from lessons_teacher.grading.platforms.upload import read_roster
from lessons_teacher.grading.reports import pages
from lessons_teacher.grading.reports.destinations import check_destinations
from lessons_teacher.grading.results import Grade, Row, by_student
from lessons_teacher.saving import real_path, save_all

POLL_SECONDS = 0.5
HEARTBEAT = 10  # Seconds. A page that has missed two beats says that the watch has stopped.
COPY = re.compile(r"-Copy\d+(?=\.ipynb$)")  # What File > Duplicate Notebook adds to a name.
NOT_WHILE_WATCHING = ("gradebook", "json", "junitxml", "marks", "upload")


def watch(
    options: argparse.Namespace, known: dict[str, Lesson], workers: int, say: Callable[[str], None]
) -> None:
    """Grade a folder's notebooks as they are saved, and rewrite the reports, until interrupted.

    The reports go to --reports, or else to `live`. Raises UserError for options that cannot be
    used with --watch.
    """
    # Absolute, because a model answer with data files moves the whole process to another folder.
    folder, reports = (
        Path(options.handins[0]).absolute(),
        Path(options.reports or "live").absolute(),
    )
    if len(options.handins) > 1 or not folder.is_dir():
        raise UserError("--watch needs one folder, which holds the students' notebooks.")
    for option in (name for name in NOT_WHILE_WATCHING if getattr(options, name)):
        raise UserError(f"--watch writes only --reports. For --{option}, grade without it.")
    if real_path(reports).is_relative_to(real_path(folder)):
        raise UserError(f"--reports must be outside {folder}, where the students are working.")
    check_destinations({"--reports": reports}, [])
    lessons = select_exercises(known, options.only)
    roster = None
    if options.roster:
        if not Path(options.roster).is_file():
            raise UserError(f"There is no file {options.roster}.")
        # Home folders have no platform's ids, so any roster is used as a plain list of names.
        roster = Roster(read_roster(Path(options.roster), options.column).entries)
    with Graders(lessons, workers) as graders:
        room = Room(folder, known, lessons, graders, roster)
        say(f"Open {reports.resolve() / 'index.html'}. It keeps itself current until Ctrl+C.")
        written: dict[str, bytes] = {}
        now = dict(room.pages())

        def write(live_until: float) -> None:
            stamp = b'data-until="%d"' % live_until
            files = {name: page.replace(b'data-until="0"', stamp, 1) for name, page in now.items()}
            changed = [name for name in files if files[name] != written.get(name)]
            for remark in save_all((reports / name, files[name]) for name in changed):
                say(remark)
            written.update(files)

        try:
            while True:
                now = dict(room.pages()) if room.update() else now
                write(HEARTBEAT * (time.time() // HEARTBEAT + 3))
                time.sleep(POLL_SECONDS)
        finally:
            write(0)


@dataclass
class _Notebook:
    """What is known of one file in the folder."""

    version: tuple[float, int]  # When it was saved, and its size.
    handin: HandIn
    grades: list[Grade]  # Of the latest version that has been graded.
    grading: Future[list[Grade]] | None = None
    changed: Collection[str] = ()  # The exercises whose answers changed last.

    def take(self, grades: list[Grade]) -> None:
        before, now = (
            {(name, mark.code) for grade in each for name, mark in grade.marks.items()}
            for each in (self.grades, grades)
        )
        self.changed = {name for name, _code in now - before} or self.changed
        self.grades, self.grading = grades, None


class Room:
    """The notebooks in a folder, each with its latest grades. It only ever reads that folder."""

    def __init__(
        self,
        folder: Path,
        known: Mapping[str, Lesson],
        lessons: Mapping[str, Lesson],
        graders: Graders,
        roster: Roster | None = None,
    ) -> None:
        self._roster = roster or Roster([])
        self._folder, self._known, self._lessons, self._graders = folder, known, lessons, graders
        self._notebooks: dict[str, _Notebook] = {}  # By their paths.

    def update(self) -> bool:
        """Begin to grade the notebooks that have changed, and collect the grades that are ready.

        Returns whether the pages need rewriting, because a file was saved, graded or removed.
        """
        versions = dict(_notebooks_in(self._folder))
        has_news = bool(self._notebooks.keys() - versions.keys())
        self._notebooks = {p: each for p, each in self._notebooks.items() if p in versions}
        for path, version in versions.items():
            if path not in self._notebooks or self._notebooks[path].version != version:
                self._read(path, version)
                has_news = True
        for notebook in self._notebooks.values():
            if notebook.grading and notebook.grading.done():
                notebook.take(notebook.grading.result())
                has_news = True
        return has_news

    def _read(self, path: str, version: tuple[float, int]) -> None:
        earlier, name = self._notebooks.get(path), Path(path).relative_to(self._folder).as_posix()
        with suppress(OSError):  # It has gone again, and the next look will show that.
            file = next(read_download(Path(path), None, ()))
            handin = read_handin(replace(file, path=name), "", self._known)
            handin.language = handin.language or ENGLISH
            notebook = self._notebooks[path] = earlier or _Notebook(version, handin, [])
            is_half_saved = handin.cause not in (None, NO_LESSON)
            # Jupyter also saves when only an output has changed.
            if not earlier or not (is_half_saved or handin.cells == earlier.handin.cells):
                if notebook.grading:
                    notebook.grading.cancel()
                notebook.handin, notebook.grading = handin, self._graders.submit(handin)
            notebook.version = version

    def pages(self) -> Iterator[tuple[str, bytes]]:
        """Yield the name and content of each sheet, and of the teacher's and the class's page.

        Notebooks that are not graded yet, or are no lesson's, are left out. Once some lesson has
        been begun, so are the handouts of lessons that nobody has begun. Of a student's copies of a
        lesson, only the one that was saved last is shown.
        """
        notebooks = [each for _path, each in sorted(self._notebooks.items()) if each.grades]
        grades = [grade for each in notebooks for grade in each.grades]
        # A home folder holds every lesson's handout, and notebooks that are no lesson's.
        begun = {grade.lesson for grade in grades if _is_begun(grade)}
        shown = [
            each
            for each in notebooks
            if each.handin.cause != NO_LESSON
            if each.handin.cause or (begun or self._lessons.keys()) & {*each.handin.lessons}
        ]
        shown.sort(key=lambda each: each.version)
        by_file = {COPY.sub("", each.handin.file): each for each in shown}
        handins = [
            replace(each.handin, file=file, notes=[]) for file, each in sorted(by_file.items())
        ]
        latest: dict[tuple[str, str], Row] = {}
        names = [entry.name for entry in self._roster.entries]
        handins = identify(handins, [self._folder], self._known, names) if handins else []
        for handin in sorted(handins, key=lambda each: by_file[each.file].version):
            notebook, notes = by_file[handin.file], [n for n in handin.notes if n.kind != "repeat"]
            handin = replace(handin, file=notebook.handin.file, notes=notes)
            latest |= {(handin.student.key, g.lesson): Row(handin, g) for g in notebook.grades}
        rows = sorted(latest.values(), key=lambda row: row.handin.file)
        live = {
            each.handin.file: pages.Activity(
                time.strftime("%H:%M:%S", time.localtime(each.version[0])), each.changed
            )
            for each in shown
        }
        remarks = [f"Updated at {time.strftime('%H:%M:%S')}. Students: {len(by_student(rows))}."]
        remarks += self._attendance(rows) if names else []
        yield from pages.report_pages(by_student(rows), self._lessons, remarks, (), live)

    def _attendance(self, rows: Sequence[Row]) -> Iterator[str]:
        """Yield who on the roster has not started, and who is working and is not on it."""
        working = {row.handin.student for row in rows if row.grade.cause or _is_begun(row.grade)}
        matches = self._roster.match(sorted(working, key=lambda student: student.key))
        if waiting := [each.name for each in self._roster.entries if each not in matches.values()]:
            yield f"Not started: {', '.join(waiting)}."
        if strangers := sorted({each.name for each in working if each.key not in matches}):
            yield f"Not on the roster: {', '.join(strangers)}."


def _is_begun(grade: Grade) -> bool:
    return any(mark.status != Status.NOT_STARTED for mark in grade.marks.values())


def _notebooks_in(folder: Path) -> Iterator[tuple[str, tuple[float, int]]]:
    """Yield the path and the version of each notebook. Hidden folders are skipped."""
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and not is_clutter(name)]
        for name in files:
            # Jupyter saves through a hidden file, `.~NAME`.
            if name.lower().endswith(".ipynb") and name[0] != ".":
                with suppress(OSError):
                    status = (path := Path(parent, name)).stat()
                    yield str(path), (status.st_mtime, status.st_size)
