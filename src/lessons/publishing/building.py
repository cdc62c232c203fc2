"""`lessons new` and `lessons build`: a teacher's own lesson, from nothing to its handout."""

from collections.abc import Iterator
from pathlib import Path

import nbformat

from lessons import folders
from lessons.checking.result import Status
from lessons.folders.private import public_files
from lessons.folders.validate import load_and_validate, why_not_a_name
from lessons.grading.grade import grade_one
from lessons.grading.intake.handins import HandIn
from lessons.grading.own_lessons import for_grading
from lessons.grading.results import Grade
from lessons.grading.runner.supervisor import Runner
from lessons.language import UserError
from lessons.publishing.notebooks import LessonSource
from lessons.publishing.site import built_notebooks

EXAMPLE = Path(__file__).with_name("example")


def new(folder: Path) -> str:
    if why := why_not_a_name(name := folder.name):
        raise UserError(why[0].upper() + why[1:])
    if folder.exists() and any(folder.iterdir()):
        raise UserError(f"{folder} is there already.")
    folder.mkdir(parents=True, exist_ok=True)
    for example in EXAMPLE.iterdir():
        text = example.read_text("utf-8").replace("<title>", name.replace("_", " ").capitalize())
        (folder / example.stem).write_text(text.replace("<name>", name), "utf-8")
    return f"A small lesson is in {folder}. Make it your own, and then: lessons build {folder}"


def build(folder: Path, private: bool, code: str) -> Iterator[str]:
    """Nothing is written unless the grader gives the solution full marks, and the handout none."""
    lesson = load_and_validate(folder)
    if not (folder / "lesson.md").is_file():
        raise UserError(f"{folder} has no lesson.md, the notebook's source.")
    if not private and any(exercise.hidden for exercise in lesson.exercises):
        raise UserError(
            "This lesson has hidden cases, which the handout would hold. Add --private."
        )
    if not folders.is_free(lesson.name):
        raise UserError("This lesson is a part of the course. Copy it, and give it another name.")

    def packed(given: list[str]) -> str:
        return folders.pack(
            public_files(folder.resolve(), given) if private else folders.code_in(folder)
        )

    source = LessonSource(folder, lesson, packed)
    handout, solution = source.notebook(code, False), source.notebook(code, True)
    lessons = {lesson.name: for_grading(lesson, folder.resolve())}
    with Runner() as runner:
        blank, solved = (
            grade_one(_handed_in(each, lesson.name), lessons, runner)[0]
            for each in (handout, solution)
        )
    for mistake in _mistakes(blank, solved, folder):
        raise UserError(mistake)
    yield from (f"In the solution: {note}" for note in solved.notes if note.startswith("Cell"))
    places = built_notebooks(folder, lesson.name)
    for path, notebook in zip(places, (handout, solution), strict=True):
        path.parent.mkdir(exist_ok=True)
        path.write_text(nbformat.writes(notebook) + "\n", "utf-8", newline="\n")
    holds = "no model answer or hidden case" if private else "the model answers, for solution()"
    yield f"Give students this one file: {places[0]}\nIt holds {holds}.\nKeep {places[1]}"


def _handed_in(notebook: nbformat.NotebookNode, lesson: str) -> HandIn:
    cells = enumerate(notebook.cells, 1)
    return HandIn(lesson, [(n, c.source) for n, c in cells if c.cell_type == "code"], [lesson])


def _mistakes(blank: Grade, solved: Grade, folder: Path) -> Iterator[str]:
    source = folder / "lesson.md"
    lines = [" ".join(line.split()) for line in source.read_text("utf-8-sig").split("\n")]
    if cause := solved.cause or blank.cause:
        yield f"{source}: {cause}"
    for name, mark in solved.marks.items():
        place = f"{source}, line {lines.index(f'@exercise {name}') + 1}"
        if mark.status != Status.PASS:
            yield "\n".join(
                [
                    f"{place}: in the notebook, the model answer fails. If it uses something else "
                    "from rules.py, name that after `@setup`.",
                    mark.message,
                    *solved.notes,
                ]
            )
        if blank.marks[name].status == Status.PASS:
            yield f"{place}: the untouched handout passes `{name}`. Does another cell define it?"
