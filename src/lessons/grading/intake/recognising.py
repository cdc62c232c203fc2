"""Tells from a notebook's code which lessons it holds.

Patterns and not a parser, because a cell with a syntax error in it still counts.
"""

import re
from collections.abc import Callable, Mapping, Sequence

from lessons.checking.exercise import Exercise, Lesson
from lessons.grading.intake.notebooks import Cell

STRINGS_AND_COMMENTS = re.compile(r"""(?s:\"{3}.*?\"{3}|'{3}.*?'{3})|"[^"\n]*"|'[^'\n]*'|#.*""")
GOLF_CELL = re.compile(r"^ *%+ ?golf\b", re.MULTILINE)  # Even a damaged one binds no name.
IMPORTS = re.compile(r"\bfrom +lessons\b(?:.*\([^()]*\)|.*)|\bimport +(?:[\w.]+ *, *)*lessons\b.*")


def lessons_in(
    cells: Sequence[Cell], lessons: Mapping[str, Lesson], needs_import: bool
) -> list[str]:
    code = "\n".join(
        STRINGS_AND_COMMENTS.sub("", source)
        for _number, source in cells
        if not GOLF_CELL.search(source)
    )
    imports = "\n".join(IMPORTS.findall(code))
    if needs_import and not imports:
        return []
    # From the strongest sign to the weakest. One import line often names every lesson.
    signs: list[Callable[[Lesson], object]] = [
        lambda lesson: _is_answered(lesson, code) or _is_used(lesson, code, imports),
        lambda lesson: imports and any(_defines(each, code) for each in lesson.exercises),
        lambda lesson: re.search(rf"\b{lesson.name}\b", imports),
    ]
    found = ([name for name, lesson in lessons.items() if sign(lesson)] for sign in signs)
    return next(filter(None, found), [])


def is_untouched(cells: Sequence[Cell], lessons: Sequence[Lesson]) -> bool:
    code = "\n".join(STRINGS_AND_COMMENTS.sub("", source) for _number, source in cells) + "\n"
    names = "|".join(each.name for lesson in lessons for each in lesson.exercises)
    begun = rf"(?m)^(def +)?({names})\b *(=|\((?!.*:\s+\.\.\.\s*\n(?![ \t])))"
    return bool(lessons) and not re.search(begun, code)


def _is_used(lesson: Lesson, code: str, imports: str) -> bool:
    names = "|".join([lesson.name, *re.findall(rf"\b{lesson.name} +as +(\w+)", imports)])
    used = re.search(rf"\b({names})\.\w|\blessons\.{lesson.name} +import", code)
    return bool(used and re.search(rf"\b{lesson.name}\b|\*|import +lessons", imports))


def _is_answered(lesson: Lesson, code: str) -> bool:
    """Any program may have one `describe` or `locate` of its own, so that alone is not enough."""
    defined = [exercise for exercise in lesson.exercises if _defines(exercise, code)]
    return len(defined) > 1 or any(
        "_" in exercise.name
        or re.search(rf"def +{exercise.name} *\( *{exercise.parameters[0]}\b", code)
        for exercise in defined
        if "_" in exercise.name or exercise.parameters
    )


def _defines(exercise: Exercise, code: str) -> bool:
    name = exercise.name
    if "_" in name:
        return bool(re.search(rf"(?m)\bdef +{name}\b|^{name} *=", code))
    return bool(re.search(rf"(?m)\bdef +{name}\b(?! *\( *self\b)|^{name} *= *lambda\b", code))
