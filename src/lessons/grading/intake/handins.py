"""The hand-ins of a class: whose each is, what it holds, and what the teacher should know."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lessons.checking.exercise import Lesson
from lessons.checking.running.source import text_of
from lessons.checking.running.values import escape_controls
from lessons.grading.intake import folders
from lessons.grading.intake.downloads import Found, read_download
from lessons.grading.intake.notebooks import Cell, Unreadable
from lessons.grading.intake.platforms import READERS
from lessons.grading.intake.recognising import is_untouched, lessons_in, unpacked_in
from lessons.grading.intake.students import NAME_LINE, Student, shared_start, typed_name
from lessons.language import ENGLISH, Message, _

NO_LESSON = _("The notebook is unrelated: it holds no exercise of any lesson.")
ONLY_ASIDES = _("No notebook was handed in.")
TOP_OF_A_REPOSITORY = re.compile(r"(.*/)(\.git|pyproject\.toml|README\.md)")


@dataclass
class HandIn:
    """Plain data, so that it can be sent to a worker on another machine."""

    file: str
    cells: list[Cell]
    lessons: list[str]
    text_cells: list[Cell] = field(default_factory=list)
    student: Student = Student("", "")  # noqa: RUF009
    notes: list[str] = field(default_factory=list)  # For the teacher alone.
    cause: Message | None = None  # Why it cannot be graded.
    language: str = ENGLISH

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "HandIn":
        cause = data["cause"] and Message(**data["cause"])
        return replace(cls(**data), student=Student(**data["student"]), cause=cause)


def gather(
    roots: Sequence[Path],
    lessons: Mapping[str, Lesson],
    encoding: str | None = None,
    leave_out: Collection[Path] = (),
) -> list[HandIn]:
    handins = [
        _handin(found, lessons)
        for root in roots
        for found in _found_in(root, _prefix(root, roots), encoding, leave_out)
    ]
    _identify(handins, roots)
    people = defaultdict(list)
    for handin in handins:
        people[handin.student.key].append(handin)
    kept = [handin for key, own in people.items() if key for handin in _own_work(own, lessons)]
    _fill_in_languages(kept)
    _note_repeats(kept)
    order = {handin.file: place for place, handin in enumerate(handins)}
    return sorted(kept, key=lambda handin: order[handin.file])


def one_line(text: str) -> str:
    return escape_controls(text).replace("\n", " ").replace("\t", " ")


def _found_in(
    root: Path, prefix: str, encoding: str | None, leave_out: Collection[Path]
) -> Iterator[Found]:
    try:
        found = read_download(root, encoding, leave_out)
    except Unreadable as problem:
        raise Unreadable(Message("{root}: {why}", {"root": root, "why": problem})) from problem
    return (replace(each, path=one_line(prefix + each.path)) for each in found)


def _prefix(root: Path, roots: Sequence[Path]) -> str:
    """Enough of the root's path to tell its files from the other roots'."""
    shared = shared_start([each.parent.parts for each in roots])
    is_container = root.is_dir() or root.suffix.lower() == ".zip"
    parts = (root if is_container else root.parent).parts[shared:] if roots[1:] else ()
    return "".join(f"{part}/" for part in parts)


def _handin(found: Found, known: Mapping[str, Lesson]) -> HandIn:
    notebook = found.notebook
    lessons = lessons_in(notebook.cells, known, needs_import=False)
    lessons = lessons or lessons_in(notebook.text_cells, known, needs_import=False)
    handin = HandIn(found.path, notebook.cells, lessons, notebook.text_cells)
    handin.cause, handin.language = found.cause or (None if lessons else NO_LESSON), found.language
    if not lessons and (names := unpacked_in(notebook.cells)):
        handin.cause = _("This is the lesson `{name}`, which needs `--lesson`.", name=names[0])
    if len(lessons) > 1:
        handin.notes.append(f"The notebook holds {len(lessons)} lessons, and has a row for each.")
    if found.guessed_encoding:
        handin.notes.append(
            f"The zip does not say how this name is encoded, so it was read as "
            f"{found.guessed_encoding}. If it looks wrong, use --zip-encoding."
        )
    return handin


def _identify(handins: Sequence[HandIn], roots: Sequence[Path]) -> None:
    times: Counter[str] = Counter()
    for handin in handins:  # A zip can hold one name twice.
        times[handin.file] += 1
        handin.file += f" (copy {times[handin.file]})" if times[handin.file] > 1 else ""
    # For notebooks that are named one by one, their folder may be the only sign of whose they are.
    is_loose = all(root.name == handin.file for root, handin in zip(roots, handins, strict=False))
    unnamed = is_loose and not any(folders.is_a_name(root.name) for root in roots)
    above = f"{one_line(roots[0].parent.name)}/" if unnamed else ""
    left = {above + handin.file: handin for handin in handins}
    for read in READERS:
        for path, student in list(read(list(left))):
            if path in left:
                left.pop(path).student = student
    files = [folders.File(path, typed_name(h.cells), h.lessons) for path, h in left.items()]
    for path, student in folders.students_in([f for f in files if f.parts[-1] != ".git"]):
        left[path].student = student


def _own_work(files: list[HandIn], lessons: Mapping[str, Lesson]) -> list[HandIn]:
    """One person's files, without what only came along with them. One always stays."""
    notes = list(dict.fromkeys(file.student.note for file in files if file.student.note))
    real = [file for file in files if not file.student.is_aside and not file.file.endswith("/")]
    if not real:
        real = [file for file in files if not file.cause] or files[:1]
        if real[0].cause and real[0].student.is_aside:
            real[0].cause = ONLY_ASIDES
    own = [file for file in real if not _is_the_published_solution(file, lessons)]
    if own != real and any(file.lessons for file in own):
        notes.append("The course's solutions folder came along, and was not graded.")
        real = own
    if any(TOP_OF_A_REPOSITORY.fullmatch(file.file) for file in real):
        notes.append(f"This is a repository of {len(real)} files. Only their own work was graded.")
        real = _work_in_a_repository(real, lessons)
    for handin in real:
        student = handin.student
        handin.notes[:0] = [*["Handed in late."] * student.late, *notes]
        if student.anonymous:  # An error in that line would show the name.
            handin.cells = [(n, NAME_LINE.sub('student_name = ""', c)) for n, c in handin.cells]
    return real


def _is_the_published_solution(handin: HandIn, lessons: Mapping[str, Lesson]) -> bool:
    code = "\n".join(source for _number, source in handin.cells)
    models = [each.model for name in handin.lessons for each in lessons[name].exercises]
    return (
        "/solutions/" in handin.file
        and bool(models)
        and all(text_of(m).body in code for m in models)
    )


def _work_in_a_repository(files: list[HandIn], lessons: Mapping[str, Lesson]) -> list[HandIn]:
    """Every handout is in there, in every language."""
    notebooks = [
        file
        for file in files
        if file.lessons or (file.cause != NO_LESSON and file.file.lower().endswith(".ipynb"))
    ]
    begun = [f for f in notebooks if not is_untouched(f.cells, [lessons[n] for n in f.lessons])]
    return begun or notebooks[:1] or [replace(files[0], lessons=[], cause=ONLY_ASIDES)]


def _fill_in_languages(handins: Sequence[HandIn]) -> None:
    """A PDF does not say. Then it is the student's other files', or else the class's."""
    known = {handin.student.key: handin.language for handin in handins if handin.language}
    commonest = max(sorted(known.values()), key=list(known.values()).count, default=ENGLISH)
    for handin in handins:
        handin.language = handin.language or known.get(handin.student.key, commonest)


def _note_repeats(handins: Sequence[HandIn]) -> None:
    same_work, same_name = defaultdict(list), defaultdict(set)
    for handin in handins:
        same_name[handin.student.name.casefold()].add(handin.student.key)
        for lesson in handin.lessons:
            same_work[handin.student.key, lesson].append(handin)
    for (_key, lesson), repeats in same_work.items():
        for handin in repeats if len(repeats) > 1 else ():
            other = next(other for other in repeats if other is not handin)
            handin.notes.append(
                f"Repeated: they handed in {lesson} {len(repeats)} times, and the best counts. "
                f"See {other.file}."
            )
    for handin in handins:
        if len(same_name[handin.student.name.casefold()]) > 1:
            handin.notes.append(
                f"Another student has this name. This one's id is {handin.student.id}."
                if handin.student.id
                else "Another hand-in has this name. It may be a repeat or a namesake's, so the "
                "two are kept apart."
            )
