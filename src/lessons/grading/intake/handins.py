"""The hand-ins of a class: whose each is, what it holds, and what the teacher should know."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path

from lessons import catalogue
from lessons.checking.running.values import harmless
from lessons.grading.intake.downloads import Found, read_download
from lessons.grading.intake.notebooks import Cell, Unreadable
from lessons.grading.intake.recognising import lessons_in
from lessons.grading.intake.students import identify

NO_LESSON = "The notebook is unrelated: it holds no exercise of any lesson."


@dataclass
class HandIn:
    """Plain data, so that it can be sent to a worker on another machine."""

    file: str
    cells: list[Cell]
    lessons: list[str]
    text_cells: list[Cell] = field(default_factory=list)
    student: str = ""
    student_id: str = ""
    notes: list[str] = field(default_factory=list)
    cause: str = ""  # Why it cannot be graded.

    @property
    def owner(self) -> str:
        """Who, as far as we can tell. Without an id, namesakes look alike."""
        return self.student_id or self.student.casefold()


def gather(
    roots: Sequence[Path], encoding: str | None, leave_out: Collection[Path]
) -> list[HandIn]:
    handins: dict[str, HandIn] = {}
    for root in roots:
        try:
            found = read_download(root, encoding, leave_out)
        except Unreadable as problem:
            raise Unreadable(f"{root}: {problem}") from problem
        prefix = "" if len(roots) == 1 else _prefix(root, roots)
        loose = root.is_file() and root.suffix.lower() != ".zip"
        if loose:  # Its own folder may be the only sign of whose it is.
            found = [replace(each, path=f"{root.parent.name}/{each.path}") for each in found]
        folders = _shared_start([each.path.split("/")[:-1] for each in found])
        if len(found) == 1:  # Its folders or its zip hold no class, so they may be the student's.
            folders = int(loose)
        for each in found:
            if each.path.endswith("/") and each.path.count("/") > folders + 1:
                continue  # An empty folder matters only if it may be a student's.
            handin = _handin(each, folders)
            file = one_line(prefix + (each.path.partition("/")[2] if loose else each.path))
            handin.file, copy = file, 1
            while handin.file in handins:  # A zip can hold one name twice.
                copy += 1
                handin.file = f"{file} (copy {copy})"
            handins[handin.file] = handin
    _note_repeats(list(handins.values()))
    return list(handins.values())


def one_line(text: str) -> str:
    return harmless(text).replace("\n", " ").replace("\t", " ")


def _shared_start(paths: Sequence[Sequence[str]]) -> int:
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))))


def _prefix(root: Path, roots: Sequence[Path]) -> str:
    """Enough of the root's path to tell its files from the other roots'."""
    shared = _shared_start([each.parent.parts for each in roots])
    is_container = root.is_dir() or root.suffix.lower() == ".zip"
    return "".join(f"{part}/" for part in (root if is_container else root.parent).parts[shared:])


def _handin(found: Found, shared_folders: int) -> HandIn:
    student = identify(found.path, found.cells, shared_folders)
    lessons = lessons_in(found.cells, catalogue.graded(), needs_import=False)
    notes = []
    if student.late:
        notes.append("Handed in late.")
    if len(lessons) > 1:
        notes.append(f"The notebook holds {len(lessons)} lessons, and has a row for each.")
    if found.guessed_encoding:
        notes.append(
            f"The zip does not say how this name is encoded, so it was read as "
            f"{found.guessed_encoding}. If it looks wrong, use --zip-encoding."
        )
    cause = found.cause or ("" if lessons else NO_LESSON)
    cells = found.cells if lessons else []
    name, cause = one_line(student.name), one_line(cause)
    return HandIn(found.path, cells, lessons, found.text_cells, name, student.id, notes, cause)


def _note_repeats(handins: Sequence[HandIn]) -> None:
    same_work: defaultdict[tuple[str, str], list[HandIn]] = defaultdict(list)
    same_name: defaultdict[str, set[str]] = defaultdict(set)
    for handin in handins:
        same_name[handin.student.casefold()].add(handin.owner)
        for lesson in handin.lessons:
            same_work[handin.owner, lesson].append(handin)
    for (_owner, lesson), repeats in same_work.items():
        for handin in repeats if len(repeats) > 1 else ():
            other = next(other for other in repeats if other is not handin)
            handin.notes.append(
                f"Repeated: {len(repeats)} hand-ins of {lesson} have this name. See {other.file}."
            )
    for handin in handins:
        if handin.student_id and len(same_name[handin.student.casefold()]) > 1:
            handin.notes.append(
                f"Another student has this name. This one's id is {handin.student_id}."
            )
