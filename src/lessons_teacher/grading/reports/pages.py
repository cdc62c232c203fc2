"""Renders what people read: each student's feedback, and the teacher's page about the class."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

from markdown_it import MarkdownIt

from lessons import language
from lessons.checking.exercise import Lesson
from lessons.checking.result import Status
from lessons.checking.running.source import text_of, without_comments
from lessons.jupyter.rendering import render
from lessons_teacher.grading.intake.prose import question_of
from lessons_teacher.grading.results import Mark, Row, StudentResults

# The class pages, and Windows' devices.
RESERVED_NAMES = {"index", "projector", "con", "prn", "aux", "nul"}
RESERVED_NAMES |= {f"{device}{number}" for device in ("com", "lpt") for number in range(10)}
UNSAFE_IN_A_FILE_NAME = re.compile(r"[\x00-,./:-@\[-^`{-\x9f]+")


@dataclass(frozen=True)
class Activity:
    """What a student last did in a notebook that is being watched."""

    saved_at: str
    changed: Collection[str]  # The exercises whose answers changed last.


@dataclass(frozen=True)
class ExerciseSummary:
    """How the class did on one exercise, going by each student's best hand-in."""

    exercise: str
    rows: list[Row]
    is_written: bool
    is_secret: bool  # The students' own checks do not say whether it is right.

    @property
    def answered(self) -> int:
        return sum(row.grade.marks[self.exercise].status != Status.NOT_STARTED for row in self.rows)

    @property
    def passed(self) -> int:
        return sum(row.grade.marks[self.exercise].status == Status.PASS for row in self.rows)

    @property
    def percent(self) -> int:
        return round(100 * self.passed / len(self.rows))

    @property
    def mistakes(self) -> list[dict[str, list[Row]]]:
        """The class's mistakes, commonest first. Each maps its wordings to the rows with them."""
        by_diagnosis: defaultdict[str, dict[str, list[Row]]] = defaultdict(dict)
        for row in self.rows:
            mark = row.grade.marks[self.exercise]
            if mark.topic:
                by_diagnosis[mark.diagnosis or mark.topic.casefold()].setdefault(
                    mark.topic, []
                ).append(row)
        return sorted(by_diagnosis.values(), key=lambda each: -sum(map(len, each.values())))


def summarise_exercises(
    results: Sequence[StudentResults], lessons: Mapping[str, Lesson]
) -> dict[str, list[ExerciseSummary]]:
    """Map each lesson that somebody was graded on to the summaries of its exercises."""
    summaries = {}
    for name, lesson in lessons.items():
        best = (each.best_row(name) for each in results)
        if rows := [row for row in best if row and row.grade.marks]:
            kinds = {row.handin.kind for row in rows}
            secret = {"written"} | ({"value"} if kinds != {"open"} else set())
            summaries[name] = [
                ExerciseSummary(
                    e.name, rows, e.kind == "written", "exam" in kinds or e.kind in secret
                )
                for e in lesson.exercises
            ]
    return summaries


@dataclass(frozen=True)
class CommonMistake:
    """A kind of mistake that is counted across all the exercises, with one anonymous sample."""

    students: int
    exercises: list[str]
    sample: Mark

    @property
    def sample_lines(self) -> list[str]:
        """The sample's code without its docstring, or its comments, which could name a student."""
        return [line for line in without_comments(self.sample.code).split("\n") if line.strip()]


def commonest_mistakes(summaries: Iterable[ExerciseSummary], count: int = 3) -> list[CommonMistake]:
    """Return the `count` mistakes that the most students made, in whichever exercises.

    Each one's sample is its shortest answer, preferring those whose card points at a line.
    """
    found = defaultdict[object, list[tuple[str, str, Mark]]](list)
    for summary in summaries:
        for row in summary.rows:
            mark = row.grade.marks[summary.exercise]
            if mark.topic and mark.code:
                instance = row.handin.student.key, summary.exercise, mark
                # With no line to blame, only the same words show that two mistakes are alike.
                words = mark.diagnosis or summary.exercise, mark.topic.casefold()
                found[mark.diagnosis if mark.diagnosis and mark.line else words].append(instance)
    mistakes = []
    for instances in found.values():
        students, exercises, marks = zip(*instances, strict=True)
        sample = min(marks, key=lambda mark: (not mark.line, len(mark.code)))
        mistakes.append(CommonMistake(len(set(students)), list(dict.fromkeys(exercises)), sample))
    return sorted(mistakes, key=lambda mistake: -mistake.students)[:count]


def feedback_sheet(results: StudentResults, lessons: Mapping[str, Lesson]) -> bytes:
    """Return a student's feedback as a web page, in their language."""
    with language.speaking(results.language):
        data = {"results": results, "lessons": lessons, "question": _question}
        return render("grade-reports/sheet.html", **data).encode()


@cache
def _question(lesson: Lesson, name: str, code: str) -> str:
    """Return an exercise's question as HTML: the handout's text above it, or else its task."""
    exercise = lesson.exercises[lesson.names.index(name)]
    text = question_of(lesson, name, code)
    if not text and exercise.kind == "code":
        text = str(text_of(exercise.model).task)
    # A picture leaves its words, a folded part may hold an answer, and a heading becomes bold.
    text = re.sub(r"!\[(.*?)\]\(.*?\)|<img[^>]*>|(?s:<details>.*?</details>)", r"\1", text)
    return str(MarkdownIt("js-default").render(re.sub(r"(?m)^#+ +(.+)", r"**\1**", text)))


def feedback_notebook(results: StudentResults, lessons: Mapping[str, Lesson]) -> bytes:
    """Return a student's feedback as a notebook: a cell for each answer, above its card."""
    cells: list[dict[str, object]] = []
    for row in results.rows:
        with language.speaking(results.language):
            heading = render("grade-reports/heading.html", row=row, lessons=lessons)
        # On one line: after a blank one, the student's text would be read as Markdown.
        cells.append({"cell_type": "markdown", "metadata": {}, "source": " ".join(heading.split())})
        for mark in row.grade.marks.values():
            with language.speaking(results.language):
                html = render("grade-reports/card.html", mark=mark, grade=row.grade)
            card = {"output_type": "display_data", "metadata": {}, "data": {"text/html": html}}
            cell = {"cell_type": "code", "execution_count": None, "source": mark.code}
            cells.append({**cell, "metadata": {}, "outputs": [card]})
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook, indent=1).encode()


def report_pages(
    results: Sequence[StudentResults],
    lessons: Mapping[str, Lesson],
    remarks: Sequence[str],
    other_files: Iterable[str],
    live: Mapping[str, Activity] | None = None,
) -> Iterator[tuple[str, bytes]]:
    """Yield the file name and content of each student's sheet, and then of the class page.

    `remarks` go at the top of the class page. No sheet takes a name that is in `other_files`.
    `live` has the activity in each file of a class that is being watched. The page then reloads
    itself, and there is a second one for the projector, with only counts.
    """
    taken = RESERVED_NAMES | {name.casefold().removesuffix(".html") for name in other_files}
    files = {each.student.key: _claim_file_name(each.student.name, taken) for each in results}
    for each in results:
        yield files[each.student.key], feedback_sheet(each, lessons)
    summaries = summarise_exercises(results, lessons)
    page = render(
        "grade-reports/class.html",
        results=results,
        files=files,
        lessons=lessons,
        summaries=summaries,
        mistakes=commonest_mistakes(chain(*summaries.values())),
        live=live,
        remarks=remarks,
        Status=Status,
    )
    yield "index.html", page.encode()
    if live is not None:
        page = render(
            "grade-reports/projector.html", summaries=summaries, lessons=lessons, live=live
        )
        yield "projector.html", page.encode()


def _claim_file_name(student: str, taken: set[str]) -> str:
    """Return a safe file name for a student's sheet that is not in `taken`, and add it there."""
    stem = UNSAFE_IN_A_FILE_NAME.sub("_", student)[:50].strip("_-") or "student"
    name, copy = stem, 1
    while name.casefold() in taken:
        copy += 1
        name = f"{stem}_{copy}"
    taken.add(name.casefold())
    return f"{name}.html"
