"""The camp: five checkboxes, a picture, and the learner's answers beside the rules'."""

from collections.abc import Mapping

import ipywidgets as widgets

from lessons.annalyn.exercises import EXERCISES, answer_text, truth_table
from lessons.annalyn.story import ACTIONS, FACTS, reason
from lessons.checking.examining import examine
from lessons.checking.exercise import Exercise, Lesson, Outcome
from lessons.checking.result import Status
from lessons.checking.running.problem import Problem
from lessons.checking.running.runner import Case, Observation
from lessons.jupyter.rendering import render
from lessons.jupyter.widgets.live_rules import BrokenRule, LiveRules
from lessons.jupyter.widgets.panel import (
    Panel,
    button,
    checkbox,
    column,
    news,
    news_line,
    open_panels,
    row,
    styled,
)
from lessons.language import _

STYLESHEET = "annalyn/camp.css"


class Camp(Panel):
    def __init__(self, lesson: Lesson, rule: str) -> None:
        self._lesson, self._rules = lesson, LiveRules(lesson)
        self._outcomes: dict[str, dict[Case, Outcome]] = {}
        self._boxes = {name: checkbox(fact.label, self._draw) for name, fact in FACTS.items()}
        self._picture = styled(widgets.HTML(), "camp-picture")
        self._results, self._trouble, self._table = news_line(), news_line(), widgets.HTML()
        self._chosen = widgets.Dropdown(
            options=[(exercise.name, exercise) for exercise in EXERCISES],
            label=rule,
            description=str(_("Truth table of")),
        )
        self._chosen.observe(lambda _change: self._draw(), "value")
        story = column(self._picture, self._trouble, self._results, classes="camp-story")
        logic = column(*self._boxes.values(), self._chosen, self._table, classes="camp-logic")
        super().__init__([row(story, logic, classes="camp")], STYLESHEET)
        self._try_the_rules()

    def refresh(self) -> None:
        if self._rules.reload():
            self._try_the_rules()

    def load(self, rule: Exercise, camp: Mapping[str, bool]) -> None:
        self._chosen.value = rule
        for name, value in camp.items():
            self._boxes[name].value = value

    def _try_the_rules(self) -> None:
        broken = None
        for exercise in EXERCISES:
            seen = exercise.expected
            if exercise.name in self._rules.yours:
                examination = examine(self._lesson, exercise)
                seen = examination.tried[0].observations
                seen = seen + [Observation(problem=Problem(""))] * (len(exercise.cases) - len(seen))
                if examination.brief.status is Status.ERROR:
                    broken = broken or BrokenRule.from_verdict(exercise.name, examination.verdict)
            self._outcomes[exercise.name] = {each.args: each for each in exercise.outcomes(seen)}
        self._trouble.value = news(*(self._rules.warnings if not broken else ()), broken=broken)
        self._draw()

    def _draw(self) -> None:
        camp = {name: box.value for name, box in self._boxes.items()}
        now = {
            exercise: self._outcomes[exercise.name][tuple(camp[p] for p in exercise.parameters)]
            for exercise in EXERCISES
        }
        self._results.value = render(
            "annalyn/results.html",
            results=[
                {
                    "action": ACTIONS[exercise.name],
                    "reason": reason(exercise.name, camp),
                    "rule": outcome.expected,
                    "yours": exercise.name in self._rules.yours and answer_text(outcome.seen),
                    "agrees": exercise.is_right(outcome),
                }
                for exercise, outcome in now.items()
            ],
        )
        happens = {exercise.name: outcome.seen.value for exercise, outcome in now.items()}
        facts = [FACTS[name].told(value) for name, value in camp.items()]
        self._picture.value = render("annalyn/camp.svg", facts=facts, **camp, **happens)
        chosen = self._chosen.value
        self._table.value = render(
            "annalyn/truth_table.html",
            figure=truth_table(
                chosen.parameters, self._outcomes[chosen.name].values(), now[chosen].args
            ),
            unwritten=chosen.name not in self._rules.yours,
        )


class RowOffer(Panel):
    """The button under a failed check. It sets every camp to the failing row, and shows one."""

    def __init__(self, lesson: Lesson, exercise: Exercise, failing_row: Case) -> None:
        self._lesson, self._rule = lesson, exercise
        self._facts = dict(zip(exercise.parameters, failing_row, strict=True))
        self._camp: Camp | None = None
        super().__init__(
            [button(_("Load the outlined row into the checkboxes"), self._load)], STYLESHEET
        )
        self.root.add_class("camp-offer").add_class("lessons-reveals")

    def refresh(self) -> None:
        if self._camp:
            self._camp.refresh()

    def _load(self) -> None:
        if self._camp is None:
            self._camp = Camp(self._lesson, self._rule.name)
            self.root.children += (self._camp.root,)
        for panel in [self._camp, *open_panels()]:
            if isinstance(panel, Camp):
                panel.load(self._rule, self._facts)
