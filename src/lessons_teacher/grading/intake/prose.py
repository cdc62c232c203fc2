"""Finds what a student wrote for a written question, outside the string that was meant for it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile

from lessons.checking.exercise import Lesson
from lessons.checking.running.source import BLANK
from lessons.language import ENGLISH, UserError, available
from lessons_teacher.authoring.notebooks import Cell, LessonSource
from lessons_teacher.grading.intake.notebooks import NotebookCell


def handout_cells(lesson: Lesson, language: str) -> list[str]:
    """Return the text of each cell of a teacher's handout, or none if it cannot be built."""
    return [cell.source for cell in _handout(lesson, language)]


@cache
def _handout(lesson: Lesson, language: str) -> list[Cell]:
    folders = [folder for each in lesson.exercises[:1] for folder in each.materials.folders]
    try:
        code = language if language in available() else ENGLISH
        handouts = [LessonSource(folder, lesson).cells(code, False) for folder in folders]
    except (OSError, UserError):
        return []
    return [cell for handout in handouts for cell in handout]


def question_of(lesson: Lesson, name: str, language: str) -> str:
    """Return the text cell that stands last above an exercise in a teacher's handout, or ""."""
    question = ""
    for cell in _handout(lesson, language):
        if cell.kind == "markdown":
            question = cell.source
        elif re.search(rf'(?m)^check\("{name}"\)|^%%program {name}$', cell.source):
            return question
        elif re.search(r"(?m)^check\(|^%%program|set_language", cell.source):
            question = ""
    return ""


def own_paragraphs(text: str, handout: Sequence[str]) -> list[str]:
    """Return the paragraphs of a cell that did not come with the handout."""
    given = {each for cell in handout for each in _paragraphs(cell)}
    return [each for each in _paragraphs(text) if each not in given]


def prose_for(name: str, cells: Sequence[NotebookCell], handout: Sequence[str]) -> str:
    """Return what was typed in a written question's cell, and in the text cells next to it.

    If there is nothing, any prose at the notebook's end may be the answer.
    """
    starter = re.compile(
        rf"""^\s*{name} *=\s*(r?["']+)?|^check\(["']?{name}["']?\)|\"\"\"|{BLANK}""", re.MULTILINE
    )
    found = [starter.sub("", part).strip() for part in _region(name, cells, handout)]
    return "\n\n".join(filter(None, found)) or "\n\n".join(_at_the_end(cells, handout))


def _at_the_end(cells: Sequence[NotebookCell], handout: Sequence[str]) -> list[str]:
    """Return the student's own paragraphs in the text cells below `progress()`."""
    ends = [n for n, cell in enumerate(cells) if cell.is_code and "progress()" in cell.text]
    below = cells[ends[-1] :] if ends and handout else []
    return [each for c in below if not c.is_code for each in own_paragraphs(c.text, handout)]


def _region(name: str, cells: Sequence[NotebookCell], handout: Sequence[str]) -> Iterator[str]:
    """Yield the student's own paragraphs from a question to whatever the handout has next."""
    anchor = re.compile(rf"""^{name} *=|^check\(["']?{name}["']?\)""", re.MULTILINE)
    place = next((i for i, text in enumerate(handout) if f'check("{name}")' in text), 0)
    question = _paragraphs(handout[place - 1])[-1:] if place else []
    for words in question:  # An answer may be typed straight after them, with no empty line.
        if not any(words in _paragraphs(cell.text) for cell in cells):
            cells = [c._replace(text=c.text.replace(words, f"{words}\n\n")) for c in cells]
    starts = [i for i, cell in enumerate(cells) if {*question} & {*_paragraphs(cell.text)}]
    if len(starts) != 1:  # The question was deleted or reworded, or its words are not unique.
        starts = [i for i, cell in enumerate(cells) if anchor.search(cell.text)][-1:]
    for start in starts:
        for cell in cells[start : None if handout else start + 1]:
            paragraphs, own = _paragraphs(cell.text), own_paragraphs(cell.text, handout)
            if anchor.search(cell.text) or cell is cells[start]:
                after_question = paragraphs.index(question[0]) if {*question} & {*paragraphs} else 0
                yield from (each for each in paragraphs[after_question:] if each in own)
            elif cell.is_code and re.search(r"(?m)^(check\(|progress\(|%%program)", cell.text):
                return
            else:
                yield from takewhile(own.__contains__, paragraphs)
                if own != paragraphs:
                    return


def _paragraphs(text: str) -> list[str]:
    return [each.strip() for each in re.split(r"\n\s*\n", text) if each.strip()]
