"""Gathers a class's hand-ins: whose each is, what it holds, and what the teacher should know."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import mode
from textwrap import dedent
from typing import Any

from lessons import folders
from lessons.checking.exercise import Lesson
from lessons.checking.running.source import text_of
from lessons.checking.running.values import shared_prefix_length, shorten
from lessons.language import ENGLISH, Message, UserError, _
from lessons_teacher.grading.intake import notebooks, prose
from lessons_teacher.grading.intake.archives import DownloadedFile, read_download
from lessons_teacher.grading.intake.owners import FolderTree, UnclaimedFile
from lessons_teacher.grading.intake.students import NAME_LINE, Student, one_line, typed_name, words
from lessons_teacher.grading.notes import Note, note
from lessons_teacher.grading.platforms import PLATFORMS

NO_LESSON = _("The notebook is unrelated: it holds no exercise of any lesson.")
NO_NOTEBOOK = _("No notebook was handed in.")
SIGN_OF_A_REPOSITORY = re.compile(r".*/(\.git|pyproject\.toml|README\.md)")
NOTEBOOK_OR_ARCHIVE = re.compile(r"(?i)\.(ipynb|zip|7z|rar|tar|t?gz)\b[^/]*$")


@dataclass
class HandIn:
    """One file that a student handed in. It is plain data, so it can go to another machine."""

    file: str
    cells: list[notebooks.Cell]
    lessons: list[str]
    text_cells: list[notebooks.Cell] = field(default_factory=list)  # Only their definitions.
    student: Student = Student("", "")  # noqa: RUF009
    notes: list[Note] = field(default_factory=list)  # For the teacher alone.
    cause: Message | None = None  # Why it cannot be graded.
    language: str = ENGLISH
    is_untouched: bool = False  # Every exercise of its lessons is still blank.
    kind: str = "open"  # Of the handout that it began as: "open", "private" or "exam".
    prose: dict[str, str] = field(default_factory=dict)  # All that stands by each written question.

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "HandIn":
        cause = Message(**data["cause"]) if data["cause"] else None
        notes = list(map(Note.from_json, data["notes"]))
        return replace(cls(**data), student=Student(**data["student"]), cause=cause, notes=notes)


def gather(
    roots: Sequence[Path],
    lessons: Mapping[str, Lesson],
    encoding: str | None = None,
    leave_out: Collection[Path] = (),
    roster: Sequence[str] = (),
) -> list[HandIn]:
    """Read the folders, zips and files in `roots`, and return the hand-ins that get a row.

    Each has its student and notes. `encoding` is the code page of names in Windows zips. Paths in
    `leave_out` are not read. `roster` has the class's names. Raises UserError if a download as a
    whole is damaged or too big.
    """
    handins = []
    for root in roots:
        prefix = _path_prefix(root, roots)
        try:
            for file in read_download(root, encoding, leave_out):
                handins.append(read_handin(file, prefix, lessons))
        except UserError as problem:
            raise UserError(f"{root}: {problem}") from problem
    return identify(handins, roots, lessons, roster)


def identify(
    handins: Sequence[HandIn],
    roots: Sequence[Path],
    lessons: Mapping[str, Lesson],
    roster: Sequence[str] = (),
) -> list[HandIn]:
    """Set each hand-in's student, language and notes, and return those that get a gradebook row.

    A platform's own files are left out, as are extras such as receipts beside a student's work.
    A path that comes twice is renamed with `(copy 2)`.
    """
    _number_duplicate_paths(handins)
    _assign_students(handins, roots, lessons, roster)
    files_by_student = defaultdict(list)
    for handin in handins:
        if handin.student.key:  # A platform's own files, such as an index, are nobody's.
            files_by_student[handin.student.key].append(handin)
    kept = [handin for own in files_by_student.values() for handin in _pick_work(own, lessons)]
    _fill_in_languages(kept)
    _note_repeats(kept)
    note_namesakes(kept)
    order = {handin.file: index for index, handin in enumerate(handins)}
    return sorted(kept, key=lambda handin: order[handin.file])


def _path_prefix(root: Path, roots: Sequence[Path]) -> str:
    """Return enough of a root's path to tell its files from those of the other roots."""
    if len(roots) == 1:
        return ""
    shared = shared_prefix_length([each.parent.parts for each in roots])
    folder = root if root.is_dir() or root.suffix.lower() == ".zip" else root.parent
    return "".join(f"{part}/" for part in folder.parts[shared:])


def read_handin(file: DownloadedFile, prefix: str, known: Mapping[str, Lesson]) -> HandIn:
    """Make a hand-in of a file, with its cells, lessons and language, but no student yet.

    A file that is unreadable, or holds no known lesson, gets a `cause` and raises nothing.
    `prefix` goes before the file's path.
    """
    handin = HandIn(one_line(prefix + file.path), [], [], cause=file.cause, language="")
    cells = []
    if not handin.cause:
        try:
            cells = notebooks.read_notebook(file.content, file.path)
        except UserError as problem:
            handin.cause = problem.message
    handin.cells = [(cell.number, cell.text) for cell in cells if cell.is_code]
    handin.text_cells, handin.language = (
        _definitions_in_text(cells),
        notebooks.language_of(handin.cells),
    )
    handin.lessons = notebooks.lessons_in(handin.cells, known, needs_import=False)
    if not handin.lessons:
        handin.lessons = notebooks.lessons_in(handin.text_cells, known, needs_import=False)
    if not handin.lessons and not handin.cause:
        handin.cause = NO_LESSON
        if names := notebooks.packed_lessons_in(handin.cells):
            handin.cause = _("This is the lesson `{name}`, which needs `--lesson`.", name=names[0])
    handin.is_untouched = notebooks.is_untouched(handin.cells, [known[n] for n in handin.lessons])
    for name, packed in folders.packed_in(code for _number, code in handin.cells).items():
        if lesson := known.get(name):
            handout = prose.handout_cells(lesson, handin.language)
            written = [each.name for each in lesson.exercises if each.kind == "written"]
            handin.prose |= {each: prose.prose_for(each, cells, handout) for each in written}
            handin.text_cells = _definitions_in_text(cells, handout)
        handin.kind = folders.kind_of(packed)
    handin.is_untouched &= not any(handin.prose.values())
    if (count := len(handin.lessons)) > 1:
        handin.notes.append(note("several-lessons", count))
    if file.guessed_encoding:
        handin.notes.append(note("zip-encoding", file.guessed_encoding))
    return handin


def _definitions_in_text(
    cells: Sequence[notebooks.NotebookCell], handout: Sequence[str] = ()
) -> list[notebooks.Cell]:
    """Return each `def`, `class` and assignment in the text cells that the handout did not have."""
    found = []
    for cell in (each for each in cells if not each.is_code):
        text = "\n".join(prose.own_paragraphs(cell.text, handout))
        if definitions := re.findall(
            r"(?m)(?:\bdef|\bclass|%%program) +\w+[ (\w]*|^\w+ *=(?!=)", text
        ):
            found.append((cell.number, "\n".join(definitions)))
    return found


def _number_duplicate_paths(handins: Sequence[HandIn]) -> None:
    """Add `(copy 2)` and so on to a path that came before. A zip can hold one name twice."""
    counts: Counter[str] = Counter()
    for handin in handins:
        counts[handin.file] += 1
        if counts[handin.file] > 1:
            handin.file += f" (copy {counts[handin.file]})"


def _assign_students(
    handins: Sequence[HandIn],
    roots: Sequence[Path],
    lessons: Mapping[str, Lesson],
    roster: Sequence[str],
) -> None:
    """Set each hand-in's student, by a platform's ids or else by the paths and the roster."""
    # For notebooks that are named one by one, a platform's id may be in their folder's name.
    are_files = all(root.name == handin.file for root, handin in zip(roots, handins, strict=False))
    folder = f"{one_line(roots[0].parent.name)}/" if are_files else ""
    unclaimed = {folder + handin.file: handin for handin in handins}
    for platform in PLATFORMS:
        for path, student in platform.find_owners(list(unclaimed)):
            if path in unclaimed:
                unclaimed.pop(path).student = student
    by_file = {each.file: each for each in unclaimed.values() if not each.file.endswith("/.git")}
    files = {}
    for path, each in by_file.items():
        work = [] if _is_the_published_solution(each, lessons) else each.lessons
        typed = typed_name(each.cells)
        files[path] = UnclaimedFile(path, typed, work, each.language, each.is_untouched)
    for path, student in FolderTree(list(files.values()), roster, lessons).find_owners():
        by_file[path].student, typed = student, files[path].typed_name
        if not {*words(typed)} <= {*words(student.name)}:
            by_file[path].notes.append(note("other-name", typed, student.name))


def _pick_work(files: list[HandIn], lessons: Mapping[str, Lesson]) -> list[HandIn]:
    """Return those of one student's files that get a row in the gradebook, at least one.

    Beside real work it drops a platform's extras, published solutions, attachments and a clone's
    untouched handouts. It adds notes on that and on lateness, and blanks the typed name if
    grading is anonymous.
    """
    notes = list(dict.fromkeys(note(file.student.note) for file in files if file.student.note))
    work = [file for file in files if not file.student.is_extra and not file.file.endswith("/")]
    if not work:
        work = [file for file in files if not file.cause] or files[:1]
        if work[0].cause and work[0].student.is_extra:
            work[0].cause = NO_NOTEBOOK
    own = [file for file in work if not _is_the_published_solution(file, lessons)]
    if len(own) < len(work) and any(file.lessons for file in own):
        notes.append(note("solutions"))
        work = own
    if any(SIGN_OF_A_REPOSITORY.fullmatch(file.file) for file in work):
        notes.append(note("repository", len(work)))
        work = _pick_from_repository(work)
    attachments = [file.file.split("/")[-1] for file in work if _is_attachment(file)]
    if attachments and any(file.lessons for file in work):
        notes.append(note("attachments", shorten(", ".join(attachments), 300)))
        work = [file for file in work if not _is_attachment(file)]
    for handin in work:
        handin.notes = notes + handin.notes
        if handin.student.late:
            handin.notes.insert(0, note("late"))
        if handin.student.anonymous:  # An error in that line would show the name.
            handin.cells = [(n, NAME_LINE.sub('student_name = ""', c)) for n, c in handin.cells]
    return work


def _is_attachment(handin: HandIn) -> bool:
    """Whether a file, such as `notes.txt`, neither is a notebook nor could hold one."""
    return not handin.cells and not handin.lessons and not NOTEBOOK_OR_ARCHIVE.search(handin.file)


def _is_the_published_solution(handin: HandIn, lessons: Mapping[str, Lesson]) -> bool:
    """Whether a notebook is in a `solutions` folder and holds every model answer unchanged."""
    if "/solutions/" not in handin.file or not handin.lessons:
        return False
    code = "\n".join(text for _number, text in handin.cells)
    exercises = [each for name in handin.lessons for each in lessons[name].exercises]
    bodies = [text_of(each.model).body for each in exercises if each.kind == "code"]
    return bool(bodies) and all(body in code or dedent(body) in code for body in bodies)


def _pick_from_repository(files: list[HandIn]) -> list[HandIn]:
    """Pick the notebooks that were worked on, out of a clone that holds every handout.

    An unreadable notebook counts as worked on. If there is none, it returns the first
    handout or file, so that the student still gets a row.
    """
    candidates, begun = [], []
    for file in files:
        if file.lessons or (file.cause != NO_LESSON and file.file.lower().endswith(".ipynb")):
            candidates.append(file)
            if not file.is_untouched:
                begun.append(file)
    return begun or candidates[:1] or [replace(files[0], cause=NO_NOTEBOOK)]


def _fill_in_languages(handins: Sequence[HandIn]) -> None:
    """Give a file with no language, such as a PDF, that of its student or else of the class."""
    known = {handin.student.key: handin.language for handin in handins if handin.language}
    commonest = mode(sorted(known.values())) if known else ENGLISH
    for handin in handins:
        handin.language = handin.language or known.get(handin.student.key, commonest)


def _note_repeats(handins: Sequence[HandIn]) -> None:
    """Add a note to each hand-in whose student handed the same lesson in more than once."""
    attempts = defaultdict(list)
    for handin in handins:
        for lesson in handin.lessons:
            attempts[handin.student.key, lesson].append(handin)
    for (_key, lesson), repeats in attempts.items():
        if len(repeats) == 1:
            continue
        for handin in repeats:
            other = repeats[1] if handin is repeats[0] else repeats[0]
            handin.notes.append(note("repeat", lesson, len(repeats), other.file))


def note_namesakes(handins: Sequence[HandIn]) -> None:
    """Add a note, unless it is there already, to each hand-in whose student has another's name."""
    keys_by_name = defaultdict(set)
    for handin in handins:
        keys_by_name[handin.student.name.casefold()].add(handin.student.key)
    for handin in handins:
        id = handin.student.id
        warning = note("namesake", id) if id else note("repeat-or-namesake")
        if len(keys_by_name[handin.student.name.casefold()]) > 1 and warning not in handin.notes:
            handin.notes.append(warning)
