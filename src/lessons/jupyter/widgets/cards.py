"""The cards that commands show. Each warns when the code that it was made from has changed."""

import ast
import os
from collections.abc import Callable, Container, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any
from uuid import uuid4

from lessons.checking.answers.cells import read_cell
from lessons.checking.answers.program import Namespace, Program
from lessons.checking.answers.versions import Version, program_for
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.result import Finding, Result, Status
from lessons.checking.running.limits import IN_A_BROWSER
from lessons.checking.running.problem import Problem
from lessons.checking.running.runner import Guard, run
from lessons.checking.running.scratch import Materials, scratch_space
from lessons.checking.running.values import format_call, short_repr
from lessons.checking.style import indented_commands
from lessons.jupyter.rendering import render
from lessons.jupyter.session import CellRun, session
from lessons.jupyter.widgets import display
from lessons.language import Message, UserError, _, as_message

MAX_CARDS = 200  # For front ends that do not say when a cell is run again.
CHANGED = _("Your code has changed since this was made. Run this cell again.")
EDITED = _("You have edited a cell, and not run it yet. This is about the code as it was before.")
KEPT_HERE = _(
    "Your work is kept in this browser, and nowhere else. Safari may clear it after a week away, "
    "and a private window forgets it. So download it at the end of each sitting."
)
BINDER_FORGETS = _(
    "You are on Binder, which forgets your work when you leave, or after about ten idle minutes. "
    "Saving is not enough. To keep a notebook, choose File > Download, and do it often. Next "
    "time, drag that file into the list of files on the left."
)


class Card:
    """A piece of output that shows a warning once the code that it describes has changed.

    `programs()` returns the learner's code that it describes, and `other_state()` anything else
    that it depends on. While those are unchanged, it shows whatever `own_warning()` returns.
    """

    def __init__(
        self,
        template: str,
        text: Sequence[object],
        programs: Callable[[], Iterable[Program]] = list,
        other_state: Callable[[], object] = lambda: None,
        /,
        own_warning: Callable[[], Message | None] = lambda: None,
        **data: Any,
    ) -> None:
        self._template, self._text, self._data = template, "\n".join(map(str, text)), data
        self._programs, self._other_state, self._own_warning = programs, other_state, own_warning
        self.cell, self.number, self._display_id = session.cell, next(session.numbers), uuid4().hex
        self._first_state = self._state()
        self.warning: Message | None = None
        self._run = session.run
        self.classes = f"kernel-{session.token} card-{session.token}-{self.number}"

    def show(self) -> None:
        self.warning = self._current_warning()
        self._draw(update=False)
        session.views.append(self)
        for old in _open_cards()[:-MAX_CARDS]:
            old.close()
        _show_heartbeat()

    def refresh(self) -> None:
        if (warning := self._current_warning()) != self.warning:
            self.warning = warning
            self._draw(update=True)

    def close(self) -> None:
        session.views.remove(self)

    def _current_warning(self) -> Message | None:
        if self._state() != self._first_state:
            return CHANGED
        return EDITED if session.is_edited(self._programs(), self._run) else self._own_warning()

    def _state(self) -> object:
        return [each.fingerprint for each in self._programs()], self._other_state()

    def _draw(self, update: bool) -> None:
        html = render(self._template, card=self, **self._data)
        text = f"{self.warning}\n{self._text}" if self.warning else self._text
        display.show(html, text, self._display_id, update)


def version_in(run: CellRun, exercise: Exercise, lesson: Lesson) -> Version:
    """Return the version of an answer that is in or above a cell."""
    return session.answers(lesson).in_cell(exercise, session.position_of(run))


def other_version_warning(version: Version) -> Message | None:
    """Return a warning if the grade goes by another version of an answer than this one."""
    answer, exercise = version.answer, version.answer.exercise
    if exercise not in answer.lesson.exercises:
        return None
    chosen = session.answers(answer.lesson).chosen(exercise)
    is_same_code = chosen.answer.program.last_binding == answer.program.last_binding
    if chosen.cell is None or (is_same_code and chosen.answer.passes == answer.passes):
        return None
    return _(
        "Another version of `{name}` counts for your grade: the one that cell [{count}] gives.",
        name=exercise.name,
        count=session.count_of(chosen.cell),
    )


def set_up_page() -> None:
    """Make Run All go on past a red cell, and let the page notice when its kernel is gone.

    On Binder and on the browser site, it also warns the learner that their work can be lost.
    """
    if kernel := getattr(session.shell, "kernel", None):
        kernel._abort_queues = lambda *_args, **_options: None
        display.show(render("widgets/gone.html", whole_notebook=True, token=session.token), "")
        _show_heartbeat()
    if "BINDER_REPO_URL" in os.environ:
        display.say(BINDER_FORGETS)
    if IN_A_BROWSER:
        display.say(KEPT_HERE)


def _open_cards() -> list[Card]:
    return [view for view in session.views if isinstance(view, Card)]


def _show_heartbeat() -> None:
    """Show an invisible widget, which only a running kernel keeps on the page.

    The CSS marks a card that lacks one beside it as being from earlier.
    """
    if getattr(session.shell, "kernel", None):
        from lessons.jupyter.widgets.panel import heartbeat  # ipywidgets is slow to load.

        heartbeat().show()


def render_result(result: Result) -> str:
    """Return the inside of a result's card as HTML, for a notebook or a feedback sheet.

    If its figure or its replay cannot be drawn, the card does without them.
    """
    html: str | None = Guard().call(lambda: render("widgets/result.html", result=result))
    return html or render("widgets/result.html", result=replace(result, figure=None, replay=()))


def show_result(result: Result, exercise: Exercise, lesson: Lesson) -> None:
    """Show the card for `check`. After a pass, it offers the model code, if the lesson has it."""
    has_solution = lesson.is_open and exercise.kind == "code"
    version = partial(version_in, session.run, exercise, lesson)
    Card(
        "widgets/card.html",
        [result],
        lambda: [version().answer.program],
        own_warning=lambda: other_version_warning(version()),
        result=result,
        inside=render_result(result),
        model=exercise.solution if has_solution and result.status is Status.PASS else "",
        hints=list(map(as_message, exercise.hints)),
        has_solution=has_solution,
        is_program=exercise.is_program,
    ).show()


def show_fixed(exercise: Exercise, lesson: Lesson, hints: Sequence[Message], code: str) -> None:
    """Show some hints, and folded under them the learner's own code after a repair."""
    offer = _("See the small change that makes your own code pass every test")
    data: dict[str, Any] = {"messages": hints, "folded_under": offer, "code": code, "tone": "note"}
    version, text = partial(version_in, session.run, exercise, lesson), [*hints, offer, code]
    Card("widgets/note.html", text, lambda: [version().answer.program], **data).show()


def show_note(message: Message, tone: str) -> None:
    """Show a one-sentence card. It goes stale only if its own cell is edited."""
    Card("widgets/note.html", [message], messages=[message], code="", tone=tone).show()


def show_replay(name: str, values: Sequence[object], exercises: Container[str]) -> None:
    """Call the function of this name on copies of the values, and show a card that replays it.

    It steps into the learner's helpers, but not into exercises. `replay.LIMITS` cuts a long call
    short. Raises UserError unless the function was made by a `def` in the notebook.
    """
    from lessons.checking.feedback import exceptions, replay  # A right answer needs neither.

    program = program_for(name, session.notebook)
    sources = [each for each in program.sources if each.name == name or each.name not in exercises]
    with scratch_space(Materials()):
        variables = Namespace({}).load(program).variables
        if not sources or name not in variables:
            advice = _("Give a function that you made with `def`, and then its values: `{call}`")
            raise UserError(advice.about(call="watch(feed, pet)"))
        recorder, function = replay.Recorder(variables, sources), variables[name]
        # `run` would turn an argument that is not plain, such as a function, into a placeholder.
        [seen] = run(lambda: recorder.record(function, *deepcopy(values)), [()], replay.LIMITS)
    [given] = run(lambda: values, [()])
    call = format_call(name, given.value or ())
    story = [_("`{call}` returned `{got}`.", call=call, got=short_repr(seen.value))]
    if seen.problem:
        story = [_("I tried `{call}`.", call=call), exceptions.what_happened(seen.problem)[0]]
    data: dict[str, Any] = {"story": story, "sources": sources, "steps": recorder.steps}
    Card("widgets/watch.html", story, lambda: [program_for(name, session.notebook)], **data).show()


def explain_cell(result: Any) -> None:
    """After any cell, show a card that explains its error, under Python's own message.

    It shows nothing in an exam, or if the cause is unknown. A cell with no error gets a card only
    if a command such as `check` is indented into the function with which the cell ends.
    """
    if not result or session.is_exam:
        return
    error = result.error_before_exec or result.error_in_exec
    if finding := Guard().call(_find_cause, result.info.raw_cell or "", error):
        kind = type(error).__name__ if error else ""
        text = [*(location.line for location in finding.locations), str(finding.message)]
        display.show(render("widgets/error.html", kind=kind, finding=finding), "\n".join(text))
        _show_heartbeat()  # It also has the page scroll to the card.


def _find_cause(cell: str, error: BaseException | None) -> Finding | None:
    if isinstance(error, Exception):
        from lessons.checking.feedback import exceptions

        return exceptions.cause_of(Problem.from_exception(error, cell))
    for last in read_cell(cell)[-1:]:
        # A check that is indented into the function would otherwise show nothing at all.
        if isinstance(last.node, ast.FunctionDef) and not error:
            return next(indented_commands([last.source_of(last.node.name)]), None)
    return None
