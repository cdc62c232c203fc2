"""The camp on the page: five checkboxes, a picture, and the learner's answers beside ours."""

import ipywidgets as widgets

from lessons.annalyn.feedback import ACTIONS, FACTS, answer_text, reason, truth_table
from lessons.annalyn.game import Camp
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.running.runner import Case
from lessons.jupyter.rendering import render
from lessons.jupyter.widgets.game_panel import GamePanel
from lessons.jupyter.widgets.live_rules import render_news
from lessons.jupyter.widgets.panel import checkbox, column, html, news_line, row
from lessons.language import _


class CampPanel(GamePanel):
    """The camp, redrawn whenever a checkbox or one of the learner's rules changes."""

    def __init__(self, lesson: Lesson, rule: str) -> None:
        self._camp, self._drawn_as_edited = Camp(lesson), set[str]()
        self._boxes = {name: checkbox(fact.label, self._draw) for name, fact in FACTS.items()}
        self._picture = html(classes="camp-picture")
        self._results, self._trouble, self._table = news_line(), news_line(), widgets.HTML()
        self._chosen = widgets.Dropdown(
            options=[(exercise.name, exercise) for exercise in lesson.exercises],
            label=rule,
            description=str(_("Truth table of")),
        )
        self._chosen.observe(lambda _change: self._draw(), "value")
        boxes = column(*self._boxes.values(), classes="camp-boxes")
        logic = column(self._chosen, self._table, classes="camp-logic")
        scene = row(self._picture, boxes, classes="camp-scene")
        story = column(scene, self._results, classes="camp-story")
        parts = [self._trouble, row(story, logic, classes="camp")]
        super().__init__(lesson, parts, "annalyn/camp.css")
        self._draw()

    def reload_rules(self) -> None:
        if changed := self._camp.reload():
            # The table follows the rule that they are working on.
            self._chosen.label = next(name for name in self.lesson.names if name in changed)
        if changed or self.edited != self._drawn_as_edited:
            self._draw()

    def load(self, exercise: Exercise, case: Case) -> None:
        self._chosen.value = exercise
        for name, value in zip(exercise.parameters, case, strict=True):
            self._boxes[name].value = value

    def _draw(self) -> None:
        camp, yours, self._drawn_as_edited = self._camp, self._camp.rules.yours, self.edited
        facts = {name: box.value for name, box in self._boxes.items()}
        outcomes = {exercise.name: camp.outcome(exercise, facts) for exercise in camp.tables}
        self._trouble.value = render_news(broken=camp.broken)
        results = [
            {
                "name": name,
                "action": ACTIONS[name],
                "reason": reason(name, facts),
                "rule": outcome.expected,
                "yours": name in yours and answer_text(outcome.seen),
                "agrees": not outcome.fault,
            }
            for name, outcome in outcomes.items()
        ]
        self._results.value = render("annalyn/results.html", results=results, edited=self.edited)
        values = {name: outcome.seen.value for name, outcome in outcomes.items()}
        scene = [FACTS[name].in_words(value) for name, value in facts.items()]
        self._picture.value = render("annalyn/camp.svg", facts=scene, **facts, **values)
        rule = self._chosen.value
        table = truth_table(rule.parameters, camp.tables[rule], outcomes[rule.name].args)
        unwritten = rule.name not in yours
        self._table.value = render(
            "annalyn/truth_table.html",
            figure=table,
            unwritten=unwritten,
            is_edited=rule.name in self.edited,
        )
