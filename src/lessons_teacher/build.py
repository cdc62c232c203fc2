"""`lessons new` and `lessons build`: a teacher's own lesson, from nothing to its handout."""

from collections.abc import Iterator
from pathlib import Path

import nbformat

from lessons import folders
from lessons.checking.result import Status
from lessons.language import UserError
from lessons_teacher.authoring.built import built_notebooks, kind_of_handout, language_of_handout
from lessons_teacher.authoring.leaks import find_leaks
from lessons_teacher.authoring.notebooks import LessonSource
from lessons_teacher.authoring.private import public_files
from lessons_teacher.authoring.validate import load_and_validate, weak_cases, why_not_a_name
from lessons_teacher.grading.grade import grade_one
from lessons_teacher.grading.intake.handins import HandIn
from lessons_teacher.grading.own_lessons import for_grading
from lessons_teacher.grading.results import Grade
from lessons_teacher.grading.runner.supervisor import Runner
from lessons_teacher.saving import save_all

EXAMPLE = Path(__file__).with_name("example")
KINDS = {
    "open": "It is open: it holds the model answers, for solution().",
    "private": "It is private: it holds no model answer. For solution(), build with --open.",
    "exam": "It is an exam: it holds no model answer, and its checks give no help.",
}


def new(folder: Path) -> str:
    """Write a small example lesson into a folder, and return what to tell the teacher.

    Raises UserError if the folder's name cannot be a lesson's, or the folder is not empty.
    """
    name = folder.name
    if why := why_not_a_name(name):
        raise UserError(why[0].upper() + why[1:])
    if folder.exists() and any(folder.iterdir()):
        raise UserError(f"{folder} is there already.")
    folder.mkdir(parents=True, exist_ok=True)
    for example in EXAMPLE.iterdir():
        text = example.read_text("utf-8").replace("<title>", name.replace("_", " ").capitalize())
        (folder / example.stem).write_text(text.replace("<name>", name), "utf-8")
    return f"A small lesson is in {folder}. Make it your own, and then: lessons build {folder}"


def build(folder: Path, kind: str | None, code: str | None) -> Iterator[str]:
    """Write a lesson's handout and solution, and yield what to tell the teacher.

    `kind` is "open", "private" or "exam". Without one, it is that of the folder's handout, or else
    private. `code` is the language, which a rebuild also keeps.

    It raises UserError, and writes nothing, if the lesson is invalid, if the handout would give a
    secret away, if the grader fails one of the solution's answers, or if the grader passes one of
    the untouched handout's.
    """
    lesson = load_and_validate(folder)
    places = built_notebooks(folder, lesson.name)
    kind = kind or kind_of_handout(places[0])
    code = code or language_of_handout(places[0])
    private, is_exam = kind != "open", kind == "exam"
    if not (folder / "lesson.md").is_file():
        raise UserError(f"{folder} has no lesson.md, the notebook's source.")
    if is_exam and b"\n@answer " in (folder / "lesson.md").read_bytes():
        raise UserError("Students can unfold an `@answer`, so an exam cannot have one.")
    if not private and any(exercise.hidden for exercise in lesson.exercises):
        raise UserError(
            "This lesson has hidden cases, which the handout would hold. Add --private."
        )
    if not lesson.is_a_teachers:
        raise UserError("This lesson is a part of the course. Copy it, and give it another name.")

    files: dict[str, str] = {}  # What the handout carries, once its `@setup` line has been read.

    def packed(given: list[str]) -> str:
        if private:
            files.update(public_files(folder.resolve(), given, is_exam=is_exam))
        else:
            files.update(folders.all_in(folder, lesson))
        return folders.pack(files)

    source = LessonSource(folder, lesson, packed)
    handout, solution = source.notebook(code, False), source.notebook(code, True)
    cells = [cell.source for cell in handout.cells if cell.cell_type == "code"]
    if private and (leak := next(find_leaks(lesson, files, cells), None)):
        raise UserError(f"{leak} Take it out of there, or else do not hide it.")
    lessons = {lesson.name: for_grading(lesson, folder.resolve())}
    with Runner() as runner:
        blank, solved = (
            grade_one(_as_handin(each, lesson.name), lessons, runner)[0]
            for each in (handout, solution)
        )
    if mistake := next(_mistakes(blank, solved, folder), None):
        raise UserError(mistake)
    yield from (
        f"In the solution: {note}" for note in solved.notes if note.kind == "unreadable-cell"
    )
    texts = [f"{nbformat.writes(each)}\n".encode() for each in (handout, solution)]
    yield from save_all(zip(places, texts, strict=True))
    yield from weak_cases(lesson)
    yield f"Give students this one file: {places[0]}"
    yield KINDS[kind]
    yield f"Keep {places[1]}"


def _as_handin(notebook: nbformat.NotebookNode, lesson: str) -> HandIn:
    cells = enumerate(notebook.cells, 1)
    return HandIn(lesson, [(n, c.source) for n, c in cells if c.cell_type == "code"], [lesson])


def _mistakes(blank: Grade, solved: Grade, folder: Path) -> Iterator[str]:
    """Yield what the grades of the handout and the solution show to be wrong in lesson.md.

    That is a notebook that could not be graded, a model answer that fails, or an exercise that
    the untouched handout passes.
    """
    source = folder / "lesson.md"
    lines = [" ".join(line.split()) for line in source.read_text("utf-8-sig").split("\n")]
    if cause := solved.cause or blank.cause:
        yield f"{source}: {cause}"
    for name, mark in solved.marks.items():
        place = f"{source}, line {lines.index(f'@exercise {name}') + 1}"
        if mark.status not in (Status.PASS, Status.TO_MARK):
            advice = (
                f"{place}: in the notebook, the model answer fails. If it uses something else "
                "from rules.py, name that after `@setup`."
            )
            yield "\n".join([advice, mark.message, *map(str, solved.notes)])
        if blank.marks[name].status == Status.PASS:
            yield f"{place}: the untouched handout passes `{name}`. Does another cell define it?"
