"""Cards that are made from the learner's code, and that say so when it is no longer that code."""

import ast
from collections.abc import Callable, Sequence
from typing import Any
from uuid import uuid4

from lessons.checking.attempt import Repair
from lessons.checking.examining import Code, Examination, examine
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.result import Explaining, Finding, Status
from lessons.checking.running.problem import Problem
from lessons.checking.running.source import definitions, model_code, parse
from lessons.jupyter.rendering import render
from lessons.jupyter.session import IN_A_BROWSER, CellRun, session
from lessons.jupyter.widgets import display
from lessons.language import Message, _

MOST_CARDS = 200  # For front ends that do not say when a cell is run again.
CHANGED = _("Your code has changed since this was made. Run this cell again.")
NO_NAME = _(
    "Your name is missing. Type it between the quotes of `student_name`, near the top, and run "
    "that cell."
)
KEPT_HERE = _(
    "Your work is kept in this browser, on this device, and nowhere else. A private window forgets "
    "it. To keep a copy or hand it in, choose File > Download."
)


class Card:
    """It is made from these functions of the learner's, and from whatever `also` gives."""

    def __init__(
        self,
        template: str,
        text: Sequence[object],
        functions: Sequence[str] = (),
        also: Callable[[], object] = lambda: None,
        /,
        **data: Any,
    ) -> None:
        self._template, self._text, self._data = template, "\n".join(map(str, text)), data
        self._functions, self._also = functions, also
        self.cell, self._display_id, self._made = session.cell, uuid4().hex, self._made_from()
        self.number = session.kept["cards"] = session.kept.get("cards", 0) + 1
        self.warning = self._warning(self._made)

    def show(self) -> None:
        display.show(self._html(), self._as_text(), self._display_id)
        session.shown.append(self)
        for old in [each for each in session.shown if isinstance(each, Card)][:-MOST_CARDS]:
            old.close()
        _show_sign_of_life()

    def refresh(self) -> None:
        if (warning := self._warning(self._made_from())) != self.warning:
            self.warning = warning
            display.show(self._html(), self._as_text(), self._display_id, update=True)
            _vouch()

    def close(self) -> None:
        session.shown.remove(self)

    def _made_from(self) -> tuple[Code, object]:
        return Code(self._functions), self._also()

    def _warning(self, now: tuple[Code, object]) -> Message | None:
        return CHANGED if now != self._made else about_orphans(now[0])

    def _html(self) -> str:
        return render(self._template, card=self, **self._data)

    def _as_text(self) -> str:
        return f"{self.warning}\n{self._text}" if self.warning else self._text


def about_orphans(code: Code) -> Message | None:
    if not code.orphans:
        return None
    return _(
        "The cell that defined `{name}` has changed or gone. Python still has the old function, "
        "but will forget it at the next restart. If you need it, run a cell that defines it.",
        name=code.orphans[0],
    )


def set_up() -> None:
    """Run All goes on past a red cell, and the notebook will know when its kernel is gone."""
    if kernel := getattr(session.shell, "kernel", None):
        kernel._abort_queues = lambda *_args, **_options: None
        display.show(render("widgets/gone.html", whole_notebook=True), "")
        _show_sign_of_life()
    if IN_A_BROWSER:
        display.say(KEPT_HERE)


def _show_sign_of_life() -> None:
    if getattr(session.shell, "kernel", None):
        from IPython.display import display as show_widget

        from lessons.jupyter.widgets.panel import sign_of_life

        show_widget(sign_of_life())
        _vouch()


def _vouch() -> None:
    """A reloaded page no longer hears of updates to a card, but it does hear of widgets."""
    if sign := session.kept.get("sign of life"):
        old = [each.number for each in session.shown if isinstance(each, Card) and each.warning]
        sign.children[0].value = render("widgets/old_cards.html", numbers=old)


def show_verdict(examination: Examination) -> None:
    exercise, verdict = examination.exercise, examination.verdict
    answer = session.variables.get(exercise.name)
    is_shown = verdict.status is Status.PASS and examination.lesson.is_open
    model = model_code(exercise.model) if is_shown else ""
    is_apart = any(answer in run.defined.values() for run in session.cells.values())
    has_a_hint = exercise.hints or examination.attempt.repairs
    help = "hint" if has_a_hint else "solution" if examination.lesson.is_open else ""
    data = {"verdict": verdict, "model": model, "is_apart": is_apart, "help": help}
    Card("widgets/card.html", [verdict], [exercise.name], **data).show()


def show_mended(exercise: Exercise, told: Sequence[Message], repairs: Sequence[Repair]) -> None:
    code = "\n\n".join(dict.fromkeys(repair.mended for repair in repairs))
    offer = _("See the small change that makes your own code pass every test")
    data = {"messages": told, "folded_under": offer, "code": code, "tone": "note"}
    Card("widgets/note.html", [*told, offer, code], [exercise.name], **data).show()


def show_note(said: Message, tone: str) -> None:
    """About its own cell, and no function."""
    Card("widgets/note.html", [said], messages=[said], code="", tone=tone).show()


def show_progress(lesson: Lesson, needs_a_name: bool) -> None:
    verdicts = [examine(lesson, each).brief for each in lesson.exercises]
    score, total = sum(verdict.status is Status.PASS for verdict in verdicts), len(verdicts)
    headline = _("{lesson}: {score} out of {total}", lesson=lesson.title, score=score, total=total)
    red = [run for run in session.cells.values() if run.error]

    def also() -> object:
        return [run for run in session.cells.values() if run in red], _has_a_name()

    told = [_("The tests that you cannot see follow when you hand it in.")] * (not lesson.is_open)
    if needs_a_name and not _has_a_name():
        told.append(NO_NAME)
    red_cells = [_about_a_red_cell(run) for run in red[:10]]
    lines = [f"{v.status.sign} {v.exercise}: {v.label}" for v in verdicts]
    text, names = [headline, *lines, *told, *red_cells], [v.exercise for v in verdicts]
    data = {"headline": headline, "verdicts": verdicts, "told": told, "red_cells": red_cells}
    Card("widgets/progress.html", text, names, also, finished=score == total, **data).show()


def _has_a_name() -> bool:
    name = session.variables.get("student_name")
    return isinstance(name, str) and bool(name.strip())


def _about_a_red_cell(run: CellRun) -> Message:
    lines = (line.strip() for line in run.source.splitlines())
    return _(
        "Cell [{count}] is red, with a `{kind}`. It begins: `{line}`",
        count=run.count or " ",
        kind=type(run.error).__name__,
        line=next(filter(None, lines), "")[:60],
    )


@Explaining()
def explain_cell(result: Any) -> None:
    """IPython calls this after any cell. Python's own message stays above what it shows."""
    if not result:
        return
    source, error = result.info.raw_cell or "", result.error_before_exec or result.error_in_exec
    found: Finding | None = None
    if isinstance(error, Exception):
        from lessons.checking.feedback.exceptions import cause_of

        found = cause_of(Problem.of(error, source))
    elif not error and "def " in source:  # A check that is indented too far shows nothing at all.
        from lessons.checking.feedback.muddles import commands_in

        match parse(source).body:
            case [*_earlier, ast.FunctionDef() as last]:
                found = next(commands_in(definitions(source)[last.name, last.lineno]), None)
    if found:
        kind = type(error).__name__ if error else ""
        html = render("widgets/error.html", kind=kind, found=found)
        display.show(html, "\n".join([*(place.line for place in found.places), str(found.message)]))
