"""What a learner types: check, hint, solution, starter, progress, set_language and %%golf."""

import inspect

from lessons import catalogue, language
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.explaining.judging import judge
from lessons.checking.explaining.verdict import Status, Verdict
from lessons.checking.running.attempt import Attempt, nearest_name, try_answer
from lessons.checking.running.observing import Problem
from lessons.checking.running.source import model_code, starter_code
from lessons.language import _
from lessons.rendering import render
from lessons.session import session
from lessons.widgets import screen
from lessons.widgets.cards import Card
from lessons.widgets.screen import BadInput, command


@command
def check(exercise: object = None) -> None:
    """Try your function on every test. Give the function, or its name in quotes."""
    lesson, found = _find(exercise)
    verdict = _verdict(found, exercise if callable(exercise) else None)
    Card(found, verdict).show()
    if lesson.after_failure and verdict.failing_case is not None:
        lesson.after_failure(found, verdict.failing_case)


@command
def hint(exercise: object = None) -> None:
    """Show a hint. Run it again for the next one."""
    found = _find(exercise)[1]
    session.hints_asked[found] += 1
    hints, total = found.hints[: session.hints_asked[found]], len(found.hints)
    told = [
        _("Hint {number} of {total}: {hint}", number=number, total=total, hint=text)
        for number, text in enumerate(hints, 1)
    ]
    if len(hints) < total:
        screen.say(*told, _("Run this cell again for another hint."))
    else:
        call = f'solution("{found.name}")'
        screen.say(*told, _("That was the last hint. `{call}` shows a model answer.", call=call))


@command
def solution(exercise: object = None) -> None:
    """Show a model answer."""
    introduction = _("Here is one way to write it. Read it, then try it again from memory.")
    screen.say(introduction, code=model_code(_find(exercise)[1].model))


@command
def starter(exercise: object = None) -> None:
    """Show an exercise's starter code, in case its cell was damaged or deleted."""
    introduction = _("Copy this into the exercise's cell to start afresh.")
    screen.say(introduction, code=starter_code(_find(exercise)[1].model))


@command
def progress() -> None:
    """Check every exercise of this notebook's lesson, and show the score."""
    lessons = _lessons_here()
    if not lessons:
        screen.say(_("No exercise has been run yet. Choose Run > Run All Cells, then look here."))
    for lesson in lessons:
        verdicts = [_verdict(exercise) for exercise in lesson.exercises]
        score, total = sum(verdict.status is Status.PASS for verdict in verdicts), len(verdicts)
        headline = _(
            "{lesson}: {score} out of {total}", lesson=lesson.title, score=score, total=total
        )
        html = render(
            "widgets/progress.html", headline=headline, verdicts=verdicts, finished=score == total
        )
        lines = [f"{v.status.sign} {v.exercise}: {v.status.label}" for v in verdicts]
        screen.show(html, "\n".join([str(headline), *lines]))


def set_language(code: str) -> None:
    """Choose the language of everything that this notebook's checks and games say."""
    if code in language.available():
        session.language = code
    else:
        known = language.available()
        unknown = _("There is no language `{code}`. Choose from: {known}.", code=code, known=known)
        screen.say(unknown, tone="wrong")


@command
def golf_cell(line: str, cell: str) -> None:
    """`%%golf sorry` or `%%golf virtual_pet`: count the bytes of a right program."""
    from lessons.widgets import golf

    asked = line.split()[:1] or [lesson.name for lesson in _lessons_here()]
    course = len(asked) == 1 and asked[0] in catalogue.NAMES and catalogue.load(asked[0]).golf
    if not course:
        lines = [f"%%golf {name}" for name, lesson in catalogue.graded().items() if lesson.golf]
        raise BadInput(_("Begin the cell with one of these lines: {lines}.", lines=lines))
    golf.play(course, cell)


def _verdict(exercise: Exercise, function: object = None) -> Verdict:
    if error := session.unreadable.get(exercise.name):
        return judge(exercise, Attempt(problem=Problem.from_syntax_error(error)))
    given = {} if function is None else {exercise.name: function}
    return judge(exercise, try_answer(exercise, session.variables | given))


def _lessons_here() -> list[Lesson]:
    variables = session.variables
    defined = [
        name
        for name in catalogue.CHECKABLE
        if any(callable(variables.get(rule)) for rule in catalogue.rules_of(name))
    ]
    return list(map(catalogue.load, defined or [n for n in catalogue.NAMES if n in variables]))


def _find(given: object) -> tuple[Lesson, Exercise]:
    if isinstance(given, str):
        names = [given.strip()]
    elif callable(given):  # A lambda knows no name of its own.
        bound_to = [name for name, value in session.variables.items() if value is given]
        names = [getattr(inspect.unwrap(given), "__name__", "?"), *bound_to]
    else:
        example = 'check("can_spy")'
        raise BadInput(_("Give the exercise's name in quotes, like this: `{call}`", call=example))
    homes = {rule: name for name in catalogue.CHECKABLE for rule in catalogue.rules_of(name)}
    for name in filter(homes.__contains__, names):
        lesson = catalogue.load(homes[name])
        return lesson, next(each for each in lesson.exercises if each.name == name)
    if nearest := nearest_name(names[0], homes):
        raise BadInput(
            _("No exercise is called `{name}`. Did you mean `{near}`?", name=names[0], near=nearest)
        )
    known = [each.name for lesson in _lessons_here() for each in lesson.exercises] or list(homes)
    raise BadInput(
        _("No exercise is called `{name}`. Choose from: {known}.", name=names[0], known=known)
    )
