"""What every lesson's game shares: its place beside the notebook, and its list of exercises."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lessons.checking.check import status_of
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.result import Status
from lessons.checking.running.runner import Case
from lessons.jupyter.rendering import render
from lessons.jupyter.session import session
from lessons.jupyter.widgets.cards import other_version_warning
from lessons.jupyter.widgets.page import the_page
from lessons.jupyter.widgets.panel import Panel, button, html
from lessons.language import _


class GamePanel(Panel):
    """A lesson's game, with a title above it and the state of each exercise below it."""

    def __init__(self, lesson: Lesson, parts: Sequence[Any], stylesheet: str) -> None:
        self.lesson = lesson
        self.edited: set[str] = set()  # The exercises whose cells were edited since they ran.
        self._header, self._exercises = html(), html(classes="lessons-exercises")
        super().__init__([self._header, *parts, self._exercises], stylesheet)
        self.root.children = (html(render("widgets/beside.html"), "lessons-away"), self.box)
        self._bring_forward()

    def show(self, is_a_game: bool = True) -> None:
        self.refresh()
        super().show(is_a_game)

    def refresh(self) -> None:
        """Take up the learner's rules as they now are, and list the state of each."""
        graded, played = (
            session.answers(self.lesson),
            session.answers(self.lesson, session.texts_as_run),
        )
        statuses, warnings, self.edited = {}, [], set()
        for exercise in self.lesson.exercises:
            versions = graded.chosen(exercise), played.last(exercise)
            statuses[exercise.name] = status_of(versions[0].answer)
            warnings.append(other_version_warning(versions[1]))
            if session.is_edited(replace(each.answer.program, helpers=()) for each in versions):
                self.edited.add(exercise.name)
        self.reload_rules()
        self._exercises.value = render(
            "widgets/exercises.html",
            statuses=statuses,
            edited=self.edited,
            warnings=list(filter(None, warnings)),
            score=list(statuses.values()).count(Status.PASS),
            has_built_in=Status.NOT_STARTED in statuses.values(),
        )

    def reload_rules(self) -> None:
        """Redraw the game if a rule of the learner's has changed. Each subclass supplies this."""
        raise NotImplementedError

    def on_sight(self, is_seen: bool) -> None:
        """Do nothing. A game that runs by itself stops here when the learner cannot see it."""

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
        self.rank = next(session.numbers)  # The game with the highest goes in the panel.
        self._header.value = render("widgets/header.html", title=self.lesson.title, rank=self.rank)
        the_page().rank = self.rank
