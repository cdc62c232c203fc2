"""Tells from a notebook's code which lessons it holds.

Patterns and not a parser, because a cell with a syntax error in it still counts.
"""

import re
from collections.abc import Callable, Mapping, Sequence

from lessons import catalogue
from lessons.checking.exercise import Exercise, Lesson
from lessons.grading.intake.notebooks import Cell

STRINGS_AND_COMMENTS = re.compile(r"""(?s:\"{3}.*?\"{3}|'{3}.*?'{3})|"[^"\n]*"|'[^'\n]*'|#.*""")
GOLF_CELL = re.compile(r"^ *%+ ?golf\b", re.MULTILINE)  # Even a damaged one binds no name.
IMPORTS = re.compile(r"\bfrom +lessons\b(?:.*\([^()]*\)|.*)|\bimport +(?:[\w.]+ *, *)*lessons\b.*")
UNPACKS = re.compile(r'from lessons\.folders import unpack\s+unpack\("(\w+)"')


def lessons_in(
    cells: Sequence[Cell], lessons: Mapping[str, Lesson], needs_import: bool
) -> list[str]:
    if unpacked := unpacked_in(cells):
        return [name for name in lessons if name in unpacked]
    code = "\n".join(
        STRINGS_AND_COMMENTS.sub("", source)
        for _number, source in cells
        if not GOLF_CELL.search(source)
    )
    imports = "\n".join(IMPORTS.findall(code))
    own = {name for name in lessons if name not in catalogue.NAMES}
    if needs_import and not imports:
        lessons = {name: lessons[name] for name in lessons if name in own}
    defined = {
        name: {each.name for each in lesson.exercises if _defines(each, code)}
        for name, lesson in lessons.items()
    }
    # From the strongest sign to the weakest. One import line often names every lesson.
    signs: list[Callable[[Lesson], object]] = [
        lambda lesson: (
            (defined[lesson.name] if lesson.name in own else _is_answered(lesson, code))
            or _is_used(lesson, code, imports)
        ),
        lambda lesson: imports and defined[lesson.name],
        lambda lesson: re.search(rf"\b{lesson.name}\b", imports),
    ]
    found = ([name for name, lesson in lessons.items() if sign(lesson)] for sign in signs)
    names = next(filter(None, found), list[str]())

    def claim(name: str) -> tuple[int, bool, bool]:
        return len(defined[name]), _is_used(lessons[name], code, imports), name in own

    # Where two lessons share their exercises' names, the one that accounts for more has them.
    return [
        name
        for name in names
        if not any(set() < defined[name] <= defined[n] and claim(n) > claim(name) for n in names)
    ]


def unpacked_in(cells: Sequence[Cell]) -> list[str]:
    """The teacher's own lessons whose handout this is."""
    return [name for _number, source in cells for name in UNPACKS.findall(source)]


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
