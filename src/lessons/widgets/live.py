"""The rules that a game runs on: the learner's where they are written, ours where not."""

from collections.abc import Sequence
from types import FunctionType
from typing import Any

from lessons.checking.exercise import Exercise
from lessons.checking.explaining import problems
from lessons.checking.running.observing import Case, Experiment, Observation, Problem
from lessons.checking.running.patience import patiently
from lessons.checking.running.source import is_started
from lessons.checking.running.values import shown
from lessons.language import Message, _
from lessons.session import session


class BrokenRule(Exception):
    """The game cannot go on with one of the learner's functions."""

    def __init__(self, story: Sequence[Message], line: str = "") -> None:
        super().__init__(*story)
        self.story, self.line = story, line

    @classmethod
    def from_problem(cls, name: str, problem: Problem) -> "BrokenRule":
        headline = _("Your `{name}` could not finish.", name=name)
        return cls([headline, *problems.what_happened(problem)], problem.line)

    @classmethod
    def from_result(cls, name: str, seen: Observation, needed: Message) -> "BrokenRule":
        got = shown(seen.value, seen.type_name)
        return cls([_("Your `{name}` returned `{got}`.", name=name, got=got), needed])


class LiveRules:
    def __init__(self, exercises: Sequence[Exercise]) -> None:
        self._exercises = {exercise.name: exercise for exercise in exercises}
        self.reload()

    def reload(self) -> None:
        variables = session.variables
        yours = {n: variables[n] for n in self._exercises if is_started(variables.get(n))}
        # Our functions are rebuilt to look names up in the table, so that the built-in
        # `press` calls the learner's `feed`.
        table: dict[str, Any] = {}
        for name, exercise in self._exercises.items():
            table |= {n: v for n, v in exercise.model.__globals__.items() if n not in table}
            table[name] = FunctionType(exercise.model.__code__, table)
        table |= yours
        self._table, self.yours = table, yours

    @property
    def owners(self) -> dict[str, bool]:
        """For each rule, whether it is the learner's."""
        return {name: name in self.yours for name in self._exercises}

    def observe(self, name: str, cases: Sequence[Case]) -> list[Observation]:
        exercise, function = self._exercises[name], self._table[name]
        helpers = {h.name: self.yours[h.name] for h in exercise.helpers if h.name in self.yours}
        if name not in self.yours and not helpers:
            return [Observation(exercise.result_of(function, case)) for case in cases]
        return patiently(Experiment(function, cases, helpers=helpers, lines=exercise.lines))

    def call(self, name: str, *args: Any) -> Observation:
        [seen] = self.observe(name, [args])
        if problem := seen.problem:
            raise BrokenRule.from_problem(self.blamed(name, seen), problem)
        return seen

    def blamed(self, name: str, seen: Observation) -> str:
        """A built-in rule can only go wrong through one of the learner's that it called."""
        if seen.problem and seen.problem.function in self.yours:
            return seen.problem.function
        if name in self.yours:
            return name
        helpers = [h.name for h in self._exercises[name].helpers if h.name in self.yours]
        called = [helper for helper, _args, _result in seen.helper_calls]
        return [name, *helpers, *called][-1]
