"""The camp: five checkboxes, a picture, and the learner's answers beside the rules'."""

from collections.abc import Mapping

import ipywidgets as widgets

from lessons.annalyn.exercises import EXERCISES, answer_text, truth_table
from lessons.annalyn.story import ACTIONS, FACTS, reason
from lessons.checking.exercise import Exercise, Outcome
from lessons.checking.running.observing import Case
from lessons.language import _
from lessons.rendering import render
from lessons.widgets.live import BrokenRule, LiveRules
from lessons.widgets.panel import (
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

STYLESHEET = "annalyn/camp.css"


class Camp(Panel):
    def __init__(self, rule: str) -> None:
        self._rules = LiveRules(EXERCISES)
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
        top = row(self._picture, column(*self._boxes.values()))
        super().__init__([top, self._results, self._trouble, self._chosen, self._table], STYLESHEET)
        self.refresh()

    def refresh(self) -> None:
        self._rules.reload()
        broken = None
        for exercise in EXERCISES:
            seen = self._rules.observe(exercise.name, exercise.cases)
            seen += seen[-1:] * (len(exercise.cases) - len(seen))  # It was stopped part way.
            outcomes = map(exercise.outcome, exercise.cases, seen)
            self._outcomes[exercise.name] = {outcome.args: outcome for outcome in outcomes}
            if problem := next((each.problem for each in seen if each.problem), None):
                broken = broken or BrokenRule.from_problem(exercise.name, problem)
        self._trouble.value = news(broken=broken)
        self._draw()

    def load(self, camp: Mapping[str, bool]) -> None:
        for name, value in camp.items():
            self._boxes[name].value = value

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

    def __init__(self, exercise: Exercise, failing_row: Case) -> None:
        self._rule = exercise.name
        self._facts = dict(zip(exercise.parameters, failing_row, strict=True))
        self._camp: Camp | None = None
        super().__init__(
            [button(_("Load the outlined row into the checkboxes"), self._load)], STYLESHEET
        )
        self.root.add_class("camp-offer")

    def refresh(self) -> None:
        if self._camp:
            self._camp.refresh()

    def _load(self) -> None:
        if self._camp is None:
            self._camp = Camp(self._rule)
            self.root.children += (self._camp.root,)
        for panel in [self._camp, *open_panels()]:
            if isinstance(panel, Camp):
                panel.load(self._facts)
