"""The commands that a learner types: `check`, `hint` and the rest, and two magics."""

import ast
import sys
from contextlib import suppress
from types import ModuleType

from lessons import catalogue, language
from lessons.checking.answers.cells import read_cell
from lessons.checking.answers.needs import Notebook
from lessons.checking.check import check_answer
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.result import Result
from lessons.checking.running.isolation import is_inside_a_run
from lessons.checking.running.source import parse, statements_of
from lessons.checking.running.values import closest_name, plain_copy, short_repr, values_match
from lessons.jupyter.session import session
from lessons.jupyter.widgets import cards, display
from lessons.jupyter.widgets.display import command
from lessons.language import UserError, _, as_message


@command
def check(exercise: object = None) -> None:
    """Try your answer on the tests, and show the result. Give it, or its name in quotes.

    It tries the code in this cell, or else the nearest above. If a test fails and the lesson's game
    is open, a button may offer to load that test into it. A practice exercise that you have not
    changed yet is not tested: you are asked to change it.
    """
    lesson, found = _find_exercise(exercise, "check")
    if found.start and _is_untouched(found):
        display.say(_("Your turn. Change the code above, and run its cell again."))
        return
    session.check_afresh(found)
    result = _check_here(found, lesson)
    cards.show_result(result, found, lesson)
    if found in lesson.exercises:
        session.checked_lessons.append(lesson.name)
        if result.failing_case is not None and (game := session.game_of(lesson)):
            game.offer(found, result.failing_case)


def _check_here(exercise: Exercise, lesson: Lesson) -> Result:
    version = cards.version_in(session.run, exercise, lesson)
    return check_answer(version.answer, session.answers(lesson))


@command
def hint(exercise: object = None) -> None:
    """Show an exercise's hints so far. Each time that you run this, it shows one more.

    With the last hint it also tests your code, and offers a small change that fixes it, if it
    finds one.
    """
    lesson, found = _find_exercise(exercise, "hint")
    session.hints_asked[found.name] += 1
    hints, total = found.hints[: session.hints_asked[found.name]], len(found.hints)
    messages = [
        _("Hint {number} of {total}: {hint}", number=number, total=total, hint=as_message(text))
        for number, text in enumerate(hints, 1)
    ]
    fixed = ""
    if len(hints) < total:
        messages.append(_("Run this cell again for another hint."))
    else:
        fixed = _check_here(found, lesson).fixed
        if not fixed:
            messages.append(_("There are no more hints.") if total else _("This one has no hints."))
        if lesson.is_open and found.kind != "written":
            call = f'solution("{found.name}")'
            messages.append(_("`{call}` shows a model answer.", call=call))
    if fixed:
        cards.show_fixed(found, lesson, messages, fixed)
    else:
        display.say(*messages)


@command
def predict(value: object, guess: object = ...) -> None:
    """Show whether your guess matches the value that Python has worked out, and show that value.

    While the guess is still the blank, it only asks you to fill that in.
    """
    actual, guessed = plain_copy(value), plain_copy(guess)
    got, said = short_repr(actual), short_repr(guessed)
    # Something like `range(3)` has no plain copy, so it is compared as it is.
    is_same_object = type(guess) is type(value) and said == got and (guess == value) is True
    if guess is ...:
        display.say(_("Your turn. Put your guess in place of the blank, and run the cell again."))
    elif values_match(guessed, actual) or is_same_object:
        cards.show_note(_("✓ Yes, it is `{got}`.", got=got), "right")
    elif type(guess) is str and guess == got:
        cards.show_note(_("✗ Nearly: it is `{got}`, with no quotes.", got=got), "wrong")
    elif type(actual) is str and said == actual:
        cards.show_note(_("✗ Nearly: it is `{got}`, with quotes. It is text.", got=got), "wrong")
    elif said == got:
        alike = _("✗ Both are shown as `{got}`, but Python does not count them as equal.", got=got)
        cards.show_note(alike, "wrong")
    else:
        cards.show_note(_("✗ You said `{said}`, and it is `{got}`.", said=said, got=got), "wrong")


@command
def watch(function: object = None, *values: object) -> None:
    """Step through one call of a function of yours: `watch(feed, pet)`.

    It runs on copies of the values, so yours do not change. In an exam, it only says no.
    """
    if session.is_exam:
        raise UserError(_("In an exam, there is no replay."))
    names = [function] if type(function) is str else session.names_of(function)
    cards.show_replay(names[0], values, session.lessons_by_function())


@command
def solution(exercise: object = None) -> None:
    """Show an exercise's model answer, unless only your teacher has it."""
    lesson, found = _find_exercise(exercise, "solution")
    if not lesson.is_open or found.kind == "written":
        raise UserError(_("In this lesson, only your teacher has the model answers."))
    introduction = _("Here is one way to write it. Read it, then try it again from memory.")
    display.say(introduction, code=found.solution)


@command
def starter(exercise: object = None) -> None:
    """Show an exercise's starter code, in case its cell was damaged or deleted."""
    _lesson, found = _find_exercise(exercise, "starter")
    display.say(_("Copy this into the exercise's cell to start afresh."), code=found.starter)


@command
def progress() -> None:
    """Check every exercise as it stands on the page, even if not run yet, and show the score.

    The card also lists red cells, and says if your name is missing. In an exam it shows no score.
    """
    from lessons.jupyter.widgets.progress import show_progress

    lessons = _this_notebooks_lessons()
    if not lessons:
        display.say(_("No exercise has been run yet. Choose Run > Run All Cells, then look here."))
    for lesson in lessons:
        show_progress(lesson, needs_a_name=lesson.name != "warm_up")


def set_language(code: str) -> None:
    """Choose the language of everything that this notebook's checks and games say.

    It also prepares the page, so that Run All goes on past a red cell, and may say where your work
    is kept. For an unknown code, it only lists the languages that there are.
    """
    if is_inside_a_run():  # An answer needs the set-up cell, which is being run again for it.
        return
    known = language.available()
    if code in known:
        language.set_default(code)
        cards.set_up_page()
    else:
        unknown = _("There is no language `{code}`. Choose from: {known}.", code=code, known=known)
        display.say(unknown, tone="wrong")


@command
def golf_cell(line: str, cell: str) -> None:
    """Run a `%%golf LESSON` cell: test the program in it, and count its bytes if it is right.

    With no LESSON it takes this notebook's. If that lesson has no golf, it lists those that do.
    """
    named = line.split()[:1] or [lesson.name for lesson in _this_notebooks_lessons()]
    is_known = len(named) == 1 and named[0] in [*catalogue.NAMES, *session.own_lessons]
    if not is_known or not session.lesson(named[0]).golf:
        lines = [f"%%golf {name}" for name, lesson in catalogue.graded().items() if lesson.golf]
        raise UserError(_("Begin the cell with one of these lines: {lines}.", lines=lines))
    from lessons.jupyter.widgets import golf

    golf.play(session.lesson(named[0]), cell)


@command
def program_cell(line: str, cell: str) -> None:
    """Run a `%%program NAME` cell: check the program, and let `NAME()` run it for real."""
    name = line.partition("#")[0].strip()
    if not name.isidentifier() or not _find_exercise(name, "check")[1].is_program:
        programs = [
            e.name for each in _this_notebooks_lessons() for e in each.exercises if e.is_program
        ]
        lines = [f"%%program {each}" for each in programs or ["NAME"]]
        raise UserError(_("Begin the cell with one of these lines: {lines}.", lines=lines))
    statements = read_cell(f"%%program {name}\n{cell}")

    def run_program() -> None:
        # Its own variables stay out of the notebook, and its `exit()` must not end the kernel.
        variables = session.variables | {"exit": sys.exit, "quit": sys.exit}
        for statement in statements:
            exec(statement.compile(), variables)
        with suppress(SystemExit):
            variables[name]()

    run_program.__qualname__ = name  # An error may name it.
    session.variables[name] = run_program
    check(name)


def _this_notebooks_lessons() -> list[Lesson]:
    """Return the lessons that this notebook is about. Any that its set-up cell unpacked are those.

    Otherwise they are the lessons with an exercise whose function the learner has defined, or tried
    to. If the notebook imports a lesson, only imported or checked ones count, and the imported ones
    are returned when no such function is found.
    """
    if session.own_lessons:
        return list(session.own_lessons.values())
    variables, notebook = list(session.variables.values()), Notebook(session.texts_to_hand_in)
    modules = [each.__name__ for each in variables if type(each) is ModuleType]
    imported = [name for name in catalogue.CHECKABLE if f"lessons.{name}" in modules]
    named = [*imported, *session.checked_lessons] if imported else catalogue.CHECKABLE
    defined = {name for each in notebook.statements for name in each.functions_bound}
    written = [
        lesson
        for function, lesson in session.lessons_by_function().items()
        if function in defined
        if lesson in named
    ]
    return [session.lesson(name) for name in dict.fromkeys(written or imported)]


def _is_untouched(drill: Exercise) -> bool:
    """Whether the learner's function is still the drill's starter code."""
    statement = session.notebook.last_to_bind(drill.name)
    match statement and statement.node, parse(f"def start():\n{drill.start}").body:
        case ast.FunctionDef() as theirs, [ast.FunctionDef(body=start)]:
            return list(map(ast.dump, statements_of(theirs))) == list(map(ast.dump, start))
    return False  # A starter need not be valid Python.


def _find_exercise(given: object, command_name: str) -> tuple[Lesson, Exercise]:
    """Return the lesson and the exercise or drill that `given` means. It is a name or a function.

    Raises UserError, with a suggestion, if there is none.
    """
    lesson_of = session.lessons_by_function(with_drills=True)
    holders = [name for name in session.names_of(given) if name in lesson_of]
    if type(given) is str and (given.strip() in lesson_of or not holders):
        names = [given.strip()]
    elif callable(given):
        names = session.names_of(given)
    else:
        example = f'{command_name}("{[*holders, *_exercises_here(), "berries_left"][0]}")'
        raise UserError(_("Give the exercise's name in quotes, like this: `{call}`", call=example))
    for name in dict.fromkeys(name for name in names if name in lesson_of):
        lesson = session.lesson(lesson_of.pop(name))
        for exercise in [*lesson.exercises, *lesson.drills]:
            if exercise.name == name:
                return lesson, exercise
    if near := closest_name(names[0], lesson_of):
        message = _("No exercise is called `{name}`. Did you mean `{near}`?", near=near)
    else:
        known = _exercises_here() or list(session.lessons_by_function())
        message = _("No exercise is called `{name}`. Choose from: {known}.", known=known)
    raise UserError(message.about(name=names[0]))


def _exercises_here() -> list[str]:
    return [name for lesson in _this_notebooks_lessons() for name in lesson.names]
