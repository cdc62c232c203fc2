"""The cards that commands show. Each warns when the code that it was made from has changed."""

import ast
import os
import zlib
from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import count
from typing import Any
from uuid import uuid4

from lessons import catalogue
from lessons.checking.check import check_answer
from lessons.checking.exercise import Exercise, Lesson, total_of
from lessons.checking.feedback import exceptions, replay
from lessons.checking.feedback.style import indented_commands
from lessons.checking.result import Finding, Result, Status
from lessons.checking.running.limits import IN_A_BROWSER
from lessons.checking.running.namespace import Dependencies
from lessons.checking.running.problem import Problem
from lessons.checking.running.runner import Guard, run
from lessons.checking.running.source import definitions_in, parse, source_of
from lessons.checking.running.values import format_call, plain_copy, short_repr
from lessons.jupyter.rendering import render
from lessons.jupyter.session import CellRun, session
from lessons.jupyter.widgets import display
from lessons.jupyter.widgets.warnings import deletion_warning, duplicate_warning
from lessons.language import Message, UserError, _, as_message

MAX_CARDS = 200  # For front ends that do not say when a cell is run again.
CHANGED = _("Your code has changed since this was made. Run this cell again.")
NO_NAME = _(
    "Your name is missing. Type it between the quotes of `student_name`, near the top, and run "
    "that cell."
)
KEPT_HERE = _(
    "Your work is kept in this browser, and nowhere else. Safari may clear it after a week away, "
    "and a private window forgets it. So download it at the end of each sitting."
)
BINDER_FORGETS = _(
    "You are on Binder, which forgets your work when you leave, or after about ten idle minutes. "
    "Saving is not enough. To keep a notebook, choose File > Download, and do it often. Next "
    "time, drag that file into the list of files on the left."
)
_card_numbers = count(1)


class Card:
    """A piece of output that shows a warning once the code that it describes has changed.

    It describes the learner's `functions`, and whatever `other_state()` returns.
    A warning from `own_warning()` takes the place of the usual ones.
    """

    def __init__(
        self,
        template: str,
        text: Sequence[object],
        functions: Sequence[str] = (),
        other_state: Callable[[], object] = lambda: None,
        /,
        own_warning: Callable[[], Message | None] = lambda: None,
        **data: Any,
    ) -> None:
        self._template, self._text, self._data = template, "\n".join(map(str, text)), data
        self._functions, self._other_state = functions, other_state
        self._own_warning = own_warning
        self.cell, self.number, self._display_id = session.cell, next(_card_numbers), uuid4().hex
        self._first_state = self._state()
        self.warning = self._warning_for(self._first_state)
        # templates/edited.js warns when the cell of one of these is edited.
        used = [each.__name__ for each in self._first_state[0].definitions]
        self.uses = " ".join(dict.fromkeys([*functions, *used]))

    def show(self) -> None:
        self._draw(update=False)
        session.views.append(self)
        for old in _open_cards()[:-MAX_CARDS]:
            old.close()
        _show_heartbeat()

    def refresh(self) -> None:
        if (warning := self._warning_for(self._state())) != self.warning:
            self.warning = warning
            self._draw(update=True)

    def close(self) -> None:
        session.views.remove(self)

    def _state(self) -> tuple[Dependencies, object]:
        return Dependencies(session.namespace(), *self._functions), self._other_state()

    def _warning_for(self, state: tuple[Dependencies, object]) -> Message | None:
        usual = CHANGED if state != self._first_state else deletion_warning(state[0])
        return self._own_warning() or usual

    def _draw(self, update: bool) -> None:
        html = render(self._template, card=self, **self._data)
        text = f"{self.warning}\n{self._text}" if self.warning else self._text
        display.show(html, text, self._display_id, update)


def set_up_page() -> None:
    """Make Run All go on past a red cell, and let the page notice when its kernel is gone.

    On Binder and on the browser site, it also warns the learner that their work can be lost.
    """
    if kernel := getattr(session.shell, "kernel", None):
        kernel._abort_queues = lambda *_args, **_options: None
        display.show(render("widgets/gone.html", whole_notebook=True), "")
        _show_heartbeat()
    if "BINDER_REPO_URL" in os.environ:
        display.say(BINDER_FORGETS)
    if IN_A_BROWSER:
        display.say(KEPT_HERE)


def _open_cards() -> list[Card]:
    return [view for view in session.views if isinstance(view, Card)]


@cache
def _heartbeat() -> Any:
    """Return an invisible widget that only a running kernel keeps on the page.

    The CSS marks a card that lacks one beside it as being from earlier.
    """
    from lessons.jupyter.widgets.panel import invisible_box  # ipywidgets is slow to load.

    return invisible_box()


def _show_heartbeat() -> None:
    if getattr(session.shell, "kernel", None):
        _heartbeat().show()


def update_heartbeat(_result: object) -> None:
    """After any cell, tell the page which cards are outdated, and what each function's cell held.

    It goes through the hidden widget of `_heartbeat`, because a reloaded page hears from nothing
    else. Until that widget has been made, this does nothing.
    """
    if _heartbeat.cache_info().currsize:
        outdated = [card.number for card in _open_cards() if card.warning]
        ran = [
            (run.count, zlib.adler32(run.source.strip().encode(errors="replace")), [*run.defined])
            for run in session.cells.values()
            if run.defined
        ]
        # They are apart, because each change of a stylesheet makes the browser restyle the page.
        styles, data, _script = _heartbeat().children
        styles.value = render("widgets/old_cards.html", numbers=outdated)
        data.value = render("widgets/ran.html", ran=ran)


def render_result(result: Result) -> str:
    """Return the inside of a result's card as HTML, for a notebook or a feedback sheet.

    If its figure or its replay cannot be drawn, the card does without them.
    """
    html: str | None = Guard().call(lambda: render("widgets/result.html", result=result))
    return html or render("widgets/result.html", result=replace(result, figure=None, replay=()))


def show_result(result: Result, exercise: Exercise, lesson: Lesson) -> None:
    """Show the card for `check`. After a pass, it offers the model code, if the lesson has it."""
    has_solution = lesson.is_open and exercise.kind == "code"
    Card(
        "widgets/card.html",
        [result],
        [exercise.name],
        own_warning=partial(duplicate_warning, exercise, lesson),
        result=result,
        inside=render_result(result),
        model=exercise.solution if has_solution and result.status is Status.PASS else "",
        hints=list(map(as_message, exercise.hints)),
        has_solution=has_solution,
    ).show()


def show_mended(exercise: Exercise, hints: Sequence[Message], code: str) -> None:
    """Show some hints, and folded under them the learner's own code after a repair."""
    offer = _("See the small change that makes your own code pass every test")
    data: dict[str, Any] = {"messages": hints, "folded_under": offer, "code": code, "tone": "note"}
    Card("widgets/note.html", [*hints, offer, code], [exercise.name], **data).show()


def show_note(message: Message, tone: str) -> None:
    """Show one sentence on a card that depends on its own cell, and on no function."""
    Card("widgets/note.html", [message], messages=[message], code="", tone=tone).show()


def show_progress(lesson: Lesson, needs_a_name: bool) -> None:
    """Check every exercise of a lesson, and show a card with the score and each one's status.

    The card also lists the first ten red cells, and reminders, such as that the student's name is
    missing if `needs_a_name`. In an exam it shows no score.
    """
    namespace = session.namespace()
    results = [check_answer(each, namespace, lesson, explain=False) for each in lesson.exercises]
    passed = {result.exercise for result in results if result.status is Status.PASS}
    score, total = total_of(e.points for e in lesson.exercises if e.name in passed), lesson.points
    headline = _("{lesson}: {score} out of {total}", lesson=lesson.title, score=score, total=total)
    reminders = []
    if lesson.is_exam:  # The examples alone say nothing about the score.
        headline = as_message(lesson.title)
    elif written := [each.name for each in lesson.exercises if each.kind == "written"]:
        left_out = _("This score leaves out what your teacher marks: `{names}`.", names=written)
        reminders.append(left_out)
    if not lesson.is_open:
        reminders.append(_("The tests that you cannot see follow when you hand it in."))
    if needs_a_name and not _has_a_name():
        reminders.append(NO_NAME)
    reminders += filter(None, (duplicate_warning(each, lesson) for each in lesson.exercises))
    failed = [cell for cell in session.cells.values() if cell.problem]

    def other_state() -> object:
        still_red = [cell for cell in session.cells.values() if cell in failed]
        return still_red, _has_a_name(), session.namespace().duplicated

    red_cells = [_describe_red_cell(cell) for cell in failed[:10]]
    lines = [f"{each.status.sign} {each.exercise}: {each.label}" for each in results]
    text = [headline, *lines, *reminders, *red_cells]
    data: dict[str, Any] = {"headline": headline, "results": results, "reminders": reminders}
    data |= {"red_cells": red_cells, "finished": score == total}
    Card("widgets/progress.html", text, lesson.names, other_state, **data).show()


def _has_a_name() -> bool:
    name = session.variables.get("student_name")
    return isinstance(name, str) and bool(name.strip())


def _describe_red_cell(cell: CellRun) -> Message:
    return _(
        "Cell [{count}] is red, with a `{kind}`. It begins: `{line}`",
        count=cell.count or " ",
        kind=cell.problem and cell.problem.kind,
        line=cell.source.strip().partition("\n")[0].strip()[:60],
    )


def show_replay(function: Any, values: Sequence[object], exercises: Container[str]) -> None:
    """Call a function on copies of the values, and show a card that replays it line by line.

    It steps into the learner's helpers, but not into exercises. `replay.LIMITS` cuts a long call
    short. Raises UserError unless the function was made by a `def` in the notebook.
    """
    dependencies = Dependencies(session.namespace(), function)
    if source_of(function) is None or function not in dependencies.definitions:
        advice = _("Give a function that you made with `def`, and then its values: `{call}`")
        raise UserError(advice.about(call="watch(feed, pet)"))
    followed = [f for f in dependencies.definitions if f is function or f.__name__ not in exercises]
    sources = [source for source in map(source_of, followed) if source]
    copied = dependencies.copy(tuple(followed), {replay.RECORDER: None})
    recorder = replay.Recorder({each.__name__: each for each in reversed(copied)}, sources)
    # `run` would turn an argument that is not plain, such as a function, into a placeholder.
    copies = [Dependencies(session.namespace(), (value,)).copy((value,))[0] for value in values]
    [seen] = run(lambda: recorder.record(copied[0], *copies), [()], replay.LIMITS, seed=None)
    call = format_call(function.__name__, map(plain_copy, values))
    story = [_("`{call}` returned `{got}`.", call=call, got=short_repr(seen.value))]
    if seen.problem:
        story = [_("I tried `{call}`.", call=call), exceptions.what_happened(seen.problem)[0]]
    data: dict[str, Any] = {"story": story, "sources": sources, "steps": recorder.steps}
    Card("widgets/watch.html", story, [function.__name__], **data).show()


def explain_cell(result: Any) -> None:
    """After any cell, show a card that explains its error, under Python's own message.

    It shows nothing in an exam, or if the cause is unknown. A cell with no error gets a card only
    if a command such as `check` is indented into the function with which the cell ends.
    """
    if not result or catalogue.is_exam():
        return
    error = result.error_before_exec or result.error_in_exec
    if finding := Guard().call(_find_cause, result.info.raw_cell or "", error):
        kind = type(error).__name__ if error else ""
        text = [*(location.line for location in finding.locations), str(finding.message)]
        display.show(render("widgets/error.html", kind=kind, finding=finding), "\n".join(text))


def _find_cause(cell: str, error: BaseException | None) -> Finding | None:
    if isinstance(error, Exception):
        return exceptions.cause_of(Problem.from_exception(error, cell))
    match parse(cell).body:
        # A check that is indented into the function would otherwise show nothing at all.
        case [*_earlier, ast.FunctionDef() as last] if not error:
            return next(indented_commands([definitions_in(cell)[last.name, last.lineno]]), None)
    return None
