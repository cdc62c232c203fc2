"""The camp on the page: five checkboxes, a picture, and the learner's answers beside ours."""

from collections.abc import Mapping

import ipywidgets as widgets

from lessons.annalyn.feedback import ACTIONS, FACTS, answer_text, reason, truth_table
from lessons.annalyn.game import Camp
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.running.runner import Case
from lessons.jupyter.rendering import render
from lessons.jupyter.widgets.live_rules import render_news
from lessons.jupyter.widgets.panel import (
    Panel,
    button,
    checkbox,
    column,
    news_line,
    open_panels,
    row,
    styled,
)
from lessons.language import _

STYLESHEET = "annalyn/camp.css"


class CampPanel(Panel):
    """The camp, redrawn whenever a checkbox or one of the learner's rules changes."""

    def __init__(self, lesson: Lesson, rule: str) -> None:
        self._camp = Camp(lesson)
        self._boxes = {name: checkbox(fact.label, self._draw) for name, fact in FACTS.items()}
        self._picture = styled(widgets.HTML(), "camp-picture")
        self._results, self._trouble, self._table = news_line(), news_line(), widgets.HTML()
        self._chosen = widgets.Dropdown(
            options=[(exercise.name, exercise) for exercise in lesson.exercises],
            label=rule,
            description=str(_("Truth table of")),
        )
        self._chosen.observe(lambda _change: self._draw(), "value")
        story = column(self._picture, self._trouble, self._results, classes="camp-story")
        logic = column(*self._boxes.values(), self._chosen, self._table, classes="camp-logic")
        super().__init__([row(story, logic, classes="camp")], STYLESHEET)
        self._draw()

    def refresh(self) -> None:
        if self._camp.reload():
            self._draw()

    def load(self, rule: Exercise, facts: Mapping[str, bool]) -> None:
        """Show this rule's truth table, and set the checkboxes to these facts."""
        self._chosen.value = rule
        for name, value in facts.items():
            self._boxes[name].value = value

    def _draw(self) -> None:
        camp, yours = self._camp, self._camp.rules.yours
        facts = {name: box.value for name, box in self._boxes.items()}
        outcomes = {exercise.name: camp.outcome(exercise, facts) for exercise in camp.tables}
        warnings = [] if camp.broken else camp.rules.warnings
        self._trouble.value = render_news(*warnings, broken=camp.broken)
        results = [
            {
                "action": ACTIONS[name],
                "reason": reason(name, facts),
                "rule": outcome.expected,
                "yours": name in yours and answer_text(outcome.seen),
                "agrees": not outcome.fault,
            }
            for name, outcome in outcomes.items()
        ]
        self._results.value = render("annalyn/results.html", results=results)
        values = {name: outcome.seen.value for name, outcome in outcomes.items()}
        scene = [FACTS[name].in_words(value) for name, value in facts.items()]
        self._picture.value = render("annalyn/camp.svg", facts=scene, **facts, **values)
        rule = self._chosen.value
        table = truth_table(rule.parameters, camp.tables[rule], outcomes[rule.name].args)
        unwritten = rule.name not in yours
        self._table.value = render("annalyn/truth_table.html", figure=table, unwritten=unwritten)


class LoadRowButton(Panel):
    """The button under a failed check. It shows a camp, and sets every camp to the failing row."""

    def __init__(self, lesson: Lesson, exercise: Exercise, failing_row: Case) -> None:
        self._lesson, self._rule = lesson, exercise
        self._facts = dict(zip(exercise.parameters, failing_row, strict=True))
        self._camp: CampPanel | None = None
        load = button(_("Load the outlined row into the checkboxes"), self._load)
        super().__init__([load], STYLESHEET)
        styled(self.root, "camp-offer lessons-reveals")

    def refresh(self) -> None:
        if self._camp:
            self._camp.refresh()

    def _load(self) -> None:
        if self._camp is None:
            self._camp = CampPanel(self._lesson, self._rule.name)
            self.root.children += (self._camp.root,)
        for panel in [self._camp, *open_panels()]:
            if isinstance(panel, CampPanel):
                panel.load(self._rule, self._facts)
