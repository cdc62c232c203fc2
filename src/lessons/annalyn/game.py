"""The camp without any widgets: what each rule gives for every setting of the five facts."""

from collections.abc import Mapping

from lessons.checking.check import status_of
from lessons.checking.compare import answer_key, outcomes_of
from lessons.checking.exercise import Exercise, Lesson, Outcome
from lessons.checking.result import Status
from lessons.checking.running.problem import Problem
from lessons.checking.running.runner import Observation
from lessons.jupyter.widgets.live_rules import BrokenRule, LiveRules

NO_RESULT = Observation(problem=Problem(""))


class Camp:
    """The truth table of each rule: the learner's where it is written, and ours where not."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson, self.rules = lesson, LiveRules(lesson)
        self._fill_tables()

    def reload(self) -> set[str]:
        """Take up the learner's rules as they are now, and return the names of those changed."""
        if changed := self.rules.reload():
            self._fill_tables()
        return changed

    def outcome(self, exercise: Exercise, facts: Mapping[str, bool]) -> Outcome:
        """Return the row of a rule's truth table that these facts pick."""
        row = tuple(facts[name] for name in exercise.parameters)
        return next(outcome for outcome in self.tables[exercise] if outcome.args == row)

    def _fill_tables(self) -> None:
        self.tables: dict[Exercise, list[Outcome]] = {}
        self.broken: BrokenRule | None = None  # The first rule that stops with an error.
        for exercise in self._lesson.exercises:
            seen = answer_key(exercise).observations
            if answer := self.rules.yours.get(exercise.name):
                seen = answer.attempt.observations
                if status_of(answer) is Status.ERROR and not self.broken:
                    self.broken = BrokenRule.from_result(self.rules.result_of(exercise.name))
            missing = [NO_RESULT] * (len(exercise.cases) - len(seen))
            self.tables[exercise] = outcomes_of(exercise, [*seen, *missing])
