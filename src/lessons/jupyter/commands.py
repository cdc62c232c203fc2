"""What a learner types: `check`, `hint` and their kin, and `%%golf`."""

import ast
import inspect
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lessons import catalogue, language
from lessons.checking.examining import examine
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.running.source import model_code, parse, source_of
from lessons.checking.running.values import closest_name, plain, same, shown
from lessons.jupyter.session import session
from lessons.jupyter.widgets import cards, display
from lessons.jupyter.widgets.display import command
from lessons.language import UserError, _, as_message


@command
def check(exercise: object = None) -> None:
    """Try your function on every test. Give the function, or its name in quotes."""
    lesson, found = _find(exercise, "check")
    if found.start and _is_untouched(found):
        display.say(_("Your turn. Change the code above, and run its cell again."))
        return
    examination = examine(lesson, found, exercise if callable(exercise) else None)
    cards.show_verdict(examination)
    if lesson.after_failure and examination.verdict.figure and examination.verdict.failing_case:
        lesson.after_failure(found, examination.verdict.failing_case)


@command
def hint(exercise: object = None) -> None:
    """Show a hint. Run it again for the next one."""
    lesson, found = _find(exercise, "hint")
    session.hints_asked[found] += 1
    hints, total = found.hints[: session.hints_asked[found]], len(found.hints)
    told = [
        _("Hint {number} of {total}: {hint}", number=number, total=total, hint=as_message(text))
        for number, text in enumerate(hints, 1)
    ]
    repairs = examine(lesson, found).attempt.repairs
    if len(hints) < total:
        told.append(_("Run this cell again for another hint."))
    else:
        if not repairs:
            told.append(_("There are no more hints.") if total else _("This one has no hints."))
        if lesson.is_open:
            call = f'solution("{found.name}")'
            told.append(_("`{call}` shows a model answer.", call=call))
    if repairs:
        cards.show_mended(found, told, repairs)
    else:
        display.say(*told)


@command
def predict(value: object, guess: object = ...) -> None:
    """Compare your guess with the value that Python has worked out."""
    got, said = shown(plain(value)), shown(plain(guess))
    if guess is ...:
        display.say(_("Your turn. Put your guess in place of the `...`, and run the cell again."))
    elif same(plain(guess), plain(value)):
        cards.show_note(_("✓ Yes, it is `{got}`.", got=got), "right")
    elif type(guess) is str and guess == got:
        cards.show_note(_("✗ Nearly: it is `{got}`, with no quotes.", got=got), "wrong")
    else:
        cards.show_note(_("✗ You said `{said}`, and it is `{got}`.", said=said, got=got), "wrong")


@command
def watch(function: object = None, *values: object) -> None:
    """Step through one call of a function of yours: `watch(feed, pet)`."""
    from lessons.jupyter.widgets.watching import show_call

    function = session.variables.get(function) if isinstance(function, str) else function
    show_call(function, values, catalogue.homes())


@command
def solution(exercise: object = None) -> None:
    """Show a model answer."""
    lesson, found = _find(exercise, "solution")
    if not lesson.is_open:
        raise UserError(_("In this lesson, only your teacher has the model answers."))
    introduction = _("Here is one way to write it. Read it, then try it again from memory.")
    display.say(introduction, code=model_code(found.model))


@command
def starter(exercise: object = None) -> None:
    """Show an exercise's starter code, in case its cell was damaged or deleted."""
    introduction = _("Copy this into the exercise's cell to start afresh.")
    display.say(introduction, code=_find(exercise, "starter")[1].starter)


@command
def progress() -> None:
    """Check every exercise of this notebook's lesson, and show the score."""
    lessons = _lessons_here()
    if not lessons:
        display.say(_("No exercise has been run yet. Choose Run > Run All Cells, then look here."))
    for lesson in lessons:
        cards.show_progress(lesson, needs_a_name=lesson.name != "warm_up")


def set_language(code: str) -> None:
    """Choose the language of everything that this notebook's checks and games say."""
    if code in language.available():
        language.set_default(code)
        cards.set_up()
    else:
        known = language.available()
        unknown = _("There is no language `{code}`. Choose from: {known}.", code=code, known=known)
        display.say(unknown, tone="wrong")


def speak_as_the_notebook_does() -> None:
    """For a new kernel, before any cell has run."""
    with suppress(OSError):
        saved = Path(os.environ.get("JPY_SESSION_NAME", "")).read_text("utf-8", "replace")
        language.set_default(language.chosen_in(saved) or language.ENGLISH)


@command
def golf_cell(line: str, cell: str) -> None:
    """`%%golf sorry` or `%%golf virtual_pet`: count the bytes of a right program."""
    from lessons.jupyter.widgets import golf

    asked = line.split()[:1] or [lesson.name for lesson in _lessons_here()]
    is_known = len(asked) == 1 and asked[0] in [*catalogue.NAMES, *session.own_lessons]
    course = is_known and catalogue.load(asked[0]).golf
    if not course:
        lines = [f"%%golf {name}" for name, lesson in catalogue.graded().items() if lesson.golf]
        raise UserError(_("Begin the cell with one of these lines: {lines}.", lines=lines))
    golf.play(course, cell)


def _lessons_here() -> list[Lesson]:
    variables = session.variables
    written = [
        lesson
        for rule, lesson in catalogue.homes().items()
        if callable(variables.get(rule)) or session.red_cell_of(rule)
    ]
    imported = [name for name in catalogue.NAMES if name in variables]
    return list(map(catalogue.load, dict.fromkeys(session.own_lessons or written or imported)))


def _is_untouched(exercise: Exercise) -> bool:
    source = source_of(session.variables.get(exercise.name))
    lines = source.tree().body[1:] if source else []
    start = getattr(parse(f"def start():\n{exercise.start}").body[0], "body", [])
    return list(map(ast.dump, lines)) == list(map(ast.dump, start))


def _find(given: object, asking: str) -> tuple[Lesson, Exercise]:
    if isinstance(given, str):
        names = [given.strip()]
    elif callable(given):  # A lambda knows no name of its own.
        bound_to = [name for name, value in session.variables.items() if value is given]
        names = [getattr(inspect.unwrap(given), "__name__", "?"), *bound_to]
    else:
        here = [each.name for lesson in _lessons_here() for each in lesson.exercises]
        example = f'{asking}("{[*here, "berries_left"][0]}")'
        raise UserError(_("Give the exercise's name in quotes, like this: `{call}`", call=example))
    homes = catalogue.homes("drills.py") | catalogue.homes()
    for name in filter(homes.__contains__, names):
        lesson = catalogue.load(homes[name])
        for found in (each for each in lesson.exercises if each.name == name):
            return lesson, found
        for found in (each for each in lesson.drills if each.name == name):
            return replace(lesson, exercises=[found], after_failure=None), found
        del homes[name]  # It only helps the model answers.
    if nearest := closest_name(names[0], homes):
        raise UserError(
            _("No exercise is called `{name}`. Did you mean `{near}`?", name=names[0], near=nearest)
        )
    known = [each.name for lesson in _lessons_here() for each in lesson.exercises] or list(homes)
    raise UserError(
        _("No exercise is called `{name}`. Choose from: {known}.", name=names[0], known=known)
    )
