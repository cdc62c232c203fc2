"""`lessons new` and `lessons build`: a teacher's own lesson, from nothing to its handout."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import nbformat

from lessons import folders
from lessons.checking.exercise import Lesson
from lessons.checking.result import Status
from lessons.folders.private import find_hidden_inputs, public_files
from lessons.folders.validate import load_and_validate, weak_cases, why_not_a_name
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


def build(folder: Path, private: bool, code: str, is_exam: bool = False) -> Iterator[str]:
    """Write a lesson's handout and solution, and yield what to tell the teacher.

    `code` is the language. A private handout holds no model answers, and an exam is always private.
    It raises UserError, and writes nothing, if the lesson is invalid, if the grader fails one of
    the solution's answers, or if the grader passes one of the untouched handout's.
    """
    lesson, private = load_and_validate(folder), private or is_exam
    if not (folder / "lesson.md").is_file():
        raise UserError(f"{folder} has no lesson.md, the notebook's source.")
    if not private and any(exercise.hidden for exercise in lesson.exercises):
        raise UserError(
            "This lesson has hidden cases, which the handout would hold. Add --private."
        )
    if not folders.is_free(lesson.name):
        raise UserError("This lesson is a part of the course. Copy it, and give it another name.")

    files: dict[str, str] = {}  # What the handout carries, once its `@setup` line has been read.

    def packed(given: list[str]) -> str:
        if private:
            public = public_files(folder.resolve(), given, with_values=not is_exam, is_exam=is_exam)
            files.update(public)
        else:
            files.update(folders.all_in(folder, lesson))
        return folders.pack(files)

    source = LessonSource(folder, lesson, packed)
    handout, solution = source.notebook(code, False), source.notebook(code, True)
    handout.metadata.update({"lessons": {"exam": True}} if is_exam else {})  # The site asks.
    warnings = list(_hidden_input_warnings(lesson, files, handout))
    lessons = {lesson.name: for_grading(lesson, folder.resolve())}
    with Runner() as runner:
        blank, solved = (
            grade_one(_as_handin(each, lesson.name), lessons, runner)[0]
            for each in (handout, solution)
        )
    if mistake := next(_mistakes(blank, solved, folder), None):
        raise UserError(mistake)
    yield from (f"In the solution: {note}" for note in solved.notes if note.startswith("Cell"))
    places = built_notebooks(folder, lesson.name)
    for path, notebook in zip(places, (handout, solution), strict=True):
        path.parent.mkdir(exist_ok=True)
        path.write_text(nbformat.writes(notebook) + "\n", "utf-8", newline="\n")
    yield from warnings
    yield from weak_cases(lesson)
    yield f"Give students this one file: {places[0]}"
    if not private:
        yield "It holds the model answers, for solution()."
    elif warnings:
        yield "It holds no model answer."
    else:
        yield "It holds no model answer, and no hidden input is written out in its code."
    if private and not is_exam and any(each.kind == "value" for each in lesson.exercises):
        yield "It does hold the answer of each Value, and a check says which is right. See --exam."
    yield f"Keep {places[1]}"


def _hidden_input_warnings(
    lesson: Lesson, files: dict[str, str], handout: nbformat.NotebookNode
) -> Iterator[str]:
    """Yield a warning for each input of a hidden case that is written out in a handout's code.

    Raises UserError if such an input is a dictionary's key in the checking code, as its result
    may be there too.
    """
    cells = [cell.source for cell in handout.cells if cell.cell_type == "code"]
    parts = {
        "the code that checks answers": [files["__init__.py"]],
        "what `@setup` names, or a cell": [files.get("rules.py", ""), *cells],
    }
    for exercise, (part, codes) in product(lesson.exercises, parts.items()):
        found = dict.fromkeys(
            (case, is_key and code is files["__init__.py"])
            for code in codes
            for case, is_key in find_hidden_inputs(exercise, code)
        )
        for call, gives_away_result in found:
            where = f"The input of the hidden case `{call}` is in {part}, which students get."
            if gives_away_result:
                raise UserError(f"{where} Take it out of that dictionary, or make the case public.")
            yield f"Warning: {where}"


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
            yield "\n".join([advice, mark.message, *solved.notes])
        if blank.marks[name].status == Status.PASS:
            yield f"{place}: the untouched handout passes `{name}`. Does another cell define it?"
