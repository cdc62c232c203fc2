"""What a learner types: check, hint, solution, starter, progress, set_language and %%golf."""

import inspect
from collections import Counter

from lessons import language, notebook
from lessons.catalogue import CHECKABLE, EXERCISES, LESSONS
from lessons.checking import golf
from lessons.checking.attempt import Attempt, nearest_name, try_answer
from lessons.checking.cards import show_verdict
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.judging import judge
from lessons.checking.observing import Problem
from lessons.checking.source import model_code, starter_code
from lessons.checking.verdict import Status, Verdict
from lessons.language import _
from lessons.notebook import BadInput, command
from lessons.rendering import render

_hints_asked: Counter[str] = Counter()


@command
def check(exercise: object = None) -> None:
    """Try your function on every test. Give the function, or its name in quotes."""
    found = _find(exercise)
    verdict = _verdict(found, exercise if callable(exercise) else None)
    show_verdict(found, verdict)
    lesson = next(lesson for lesson in CHECKABLE if found in lesson.exercises)
    if lesson.after_failure and verdict.failing_case is not None:
        lesson.after_failure(found, verdict.failing_case)


@command
def hint(exercise: object = None) -> None:
    """Show a hint. Run it again for the next one."""
    found = _find(exercise)
    _hints_asked[found.name] += 1
    hints, total = found.hints[: _hints_asked[found.name]], len(found.hints)
    told = [
        _("Hint {number} of {total}: {hint}", number=number, total=total, hint=text)
        for number, text in enumerate(hints, 1)
    ]
    if len(hints) < total:
        notebook.say(*told, _("Run this cell again for another hint."))
    else:
        call = f'solution("{found.name}")'
        notebook.say(*told, _("That was the last hint. `{call}` shows a model answer.", call=call))


@command
def solution(exercise: object = None) -> None:
    """Show a model answer."""
    introduction = _("Here is one way to write it. Read it, then try it again from memory.")
    notebook.say(introduction, code=model_code(_find(exercise).model))


@command
def starter(exercise: object = None) -> None:
    """Show an exercise's starter code, in case its cell was damaged or deleted."""
    introduction = _("Copy this into the exercise's cell to start afresh.")
    notebook.say(introduction, code=starter_code(_find(exercise).model))


@command
def progress() -> None:
    """Check every exercise of this notebook's lesson, and show the score."""
    lessons = _lessons_here()
    if not lessons:
        notebook.say(_("No exercise has been run yet. Choose Run > Run All Cells, then look here."))
    for lesson in lessons:
        verdicts = [_verdict(exercise) for exercise in lesson.exercises]
        score, total = sum(verdict.status is Status.PASS for verdict in verdicts), len(verdicts)
        headline = _(
            "{lesson}: {score} out of {total}", lesson=lesson.title, score=score, total=total
        )
        html = render(
            "checking/progress.html", headline=headline, verdicts=verdicts, finished=score == total
        )
        lines = [f"{v.status.sign} {v.exercise}: {v.status.label}" for v in verdicts]
        notebook.show(html, "\n".join([str(headline), *lines]))


def set_language(code: str) -> None:
    """Choose the language of everything that this notebook's checks and games say."""
    if code in language.available():
        language.switch_to(code)
    else:
        known = language.available()
        unknown = _("There is no language `{code}`. Choose from: {known}.", code=code, known=known)
        notebook.say(unknown, tone="wrong")


@command
def golf_cell(line: str, cell: str) -> None:
    """`%%golf sorry` or `%%golf virtual_pet`: count the bytes of a right program."""
    courses = {name: lesson.golf for name, lesson in LESSONS.items() if lesson.golf}
    asked = line.split()[:1] or [lesson.name for lesson in _lessons_here()]
    if len(asked) != 1 or asked[0] not in courses:
        lines = [f"%%golf {name}" for name in courses]
        raise BadInput(_("Begin the cell with one of these lines: {lines}.", lines=lines))
    golf.play(courses[asked[0]], cell)


def _verdict(exercise: Exercise, function: object = None) -> Verdict:
    if error := notebook.unreadable.get(exercise.name):
        return judge(exercise, Attempt(problem=Problem.from_syntax_error(error)))
    given = {} if function is None else {exercise.name: function}
    return judge(exercise, try_answer(exercise, notebook.variables() | given))


def _lessons_here() -> list[Lesson]:
    variables = notebook.variables()
    defined = [
        lesson
        for lesson in CHECKABLE
        if any(callable(variables.get(exercise.name)) for exercise in lesson.exercises)
    ]
    return defined or [lesson for name, lesson in LESSONS.items() if name in variables]


def _find(given: object) -> Exercise:
    if isinstance(given, str):
        names = [given.strip()]
    elif callable(given):  # A lambda knows no name of its own.
        bound_to = [name for name, value in notebook.variables().items() if value is given]
        names = [getattr(inspect.unwrap(given), "__name__", "?"), *bound_to]
    else:
        example = 'check("can_spy")'
        raise BadInput(_("Give the exercise's name in quotes, like this: `{call}`", call=example))
    for name in names:
        if name in EXERCISES:
            return EXERCISES[name]
    if nearest := nearest_name(names[0], EXERCISES):
        raise BadInput(
            _("No exercise is called `{name}`. Did you mean `{near}`?", name=names[0], near=nearest)
        )
    known = [each.name for lesson in _lessons_here() or CHECKABLE for each in lesson.exercises]
    raise BadInput(
        _("No exercise is called `{name}`. Choose from: {known}.", name=names[0], known=known)
    )
