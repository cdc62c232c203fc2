"""What every lesson's game shares: its place beside the notebook, and its list of exercises."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from lessons.checking.answers.answer import Answer
from lessons.checking.check import status_of
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.result import Status
from lessons.checking.running.runner import Case
from lessons.jupyter.rendering import render
from lessons.jupyter.session import session
from lessons.jupyter.widgets.cards import names_bound_by, other_version_warning
from lessons.jupyter.widgets.panel import Panel, button, html
from lessons.language import _

_ranks = count(1)  # templates/dock.js puts the game with the highest beside the notebook.


class ExerciseRow(NamedTuple):
    """One line of the list under a game: an exercise's name, its status, and its functions."""

    name: str
    status: Status
    uses: str  # The functions whose cells it vouches for, with spaces between them.


class GamePanel(Panel):
    """A lesson's game, with a title above it and the state of each exercise below it."""

    def __init__(self, lesson: Lesson, parts: Sequence[Any], stylesheet: str) -> None:
        self.lesson = lesson
        self._header, self._exercises = html(), html(classes="lessons-exercises")
        super().__init__([self._header, *parts, self._exercises], stylesheet)
        self.root.children = (html(render("widgets/beside.html"), "lessons-away"), self.box)
        self._bring_forward()

    def show(self, is_a_game: bool = True) -> None:
        self.refresh()
        super().show(is_a_game)

    def refresh(self) -> None:
        """Take up the learner's rules as they now are, and list the state of each."""
        self.reload_rules()
        answers, exercises = session.answers(self.lesson), self.lesson.exercises
        rows = [_row_for(answers.chosen(exercise).answer) for exercise in exercises]
        warnings = [other_version_warning(answers.last(exercise)) for exercise in exercises]
        self._exercises.value = render(
            "widgets/exercises.html",
            rows=rows,
            warnings=list(filter(None, warnings)),
            score=sum(row.status is Status.PASS for row in rows),
            has_built_in=any(row.status is Status.NOT_STARTED for row in rows),
        )

    def reload_rules(self) -> None:
        """Redraw the game if a rule of the learner's has changed. Each subclass supplies this."""
        raise NotImplementedError

    def can_load(self, exercise: Exercise, case: Case) -> bool:
        """Whether the game can show this case of an exercise. True, unless a subclass says not."""
        return True

    def load(self, exercise: Exercise, case: Case) -> None:
        """Set the game up as this case of an exercise describes. Each subclass supplies this."""
        raise NotImplementedError

    def offer(self, exercise: Exercise, case: Case) -> None:
        """Show a button under the running cell that loads a failing case into the game.

        It shows nothing if `can_load` refuses the case.
        """

        def load() -> None:
            # This game's cell may have been run again since.
            if isinstance(game := session.game_of(self.lesson), GamePanel):
                game._bring_forward()
                game.load(exercise, case)

        if self.can_load(exercise, case):
            offer = Panel([button(_("Try this case in the game"), load).add_class("lessons-opens")])
            offer.box.add_class("lessons-offer")
            offer.show(is_a_game=False)

    def _bring_forward(self) -> None:
        rank = next(_ranks)
        self._header.value = render("widgets/header.html", title=self.lesson.title, rank=rank)


def _row_for(answer: Answer) -> ExerciseRow:
    uses = names_bound_by([replace(answer.program, helpers=())])
    return ExerciseRow(answer.exercise.name, status_of(answer), " ".join(uses))
