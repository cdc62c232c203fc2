"""The rules that a game runs on: the learner's where they are written, ours where not."""

from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

from lessons.checking.examining import Code, examine, failing_helper, in_their_own_code
from lessons.checking.exercise import Lesson
from lessons.checking.feedback import exceptions
from lessons.checking.judge import RED_CELL
from lessons.checking.result import Result
from lessons.checking.running.limits import Meter
from lessons.checking.running.patience import patiently
from lessons.checking.running.problem import Place, Problem
from lessons.checking.running.runner import Experiment, Observation
from lessons.checking.running.source import is_started
from lessons.checking.running.values import plain, shown
from lessons.jupyter.session import session
from lessons.jupyter.widgets.cards import about_orphans
from lessons.language import Message, _

Need = tuple[Callable[[Any], bool], Message]  # What the game can use, and the words for it.


class BrokenRule(Exception):
    """The game cannot go on with one of the learner's functions."""

    def __init__(self, story: Sequence[Message], places: Sequence[Place] = ()) -> None:
        super().__init__(*story)
        self.story, self.places = story, places

    @classmethod
    def from_problem(cls, name: str, problem: Problem) -> "BrokenRule":
        headline, cause = (
            _("Your `{name}` could not finish.", name=name),
            exceptions.cause_of(problem),
        )
        advice = [cause.message] if cause else []
        return cls([headline, *exceptions.what_happened(problem), *advice], problem.stack[-1:])

    @classmethod
    def from_result(cls, name: str, value: object, needed: Message) -> "BrokenRule":
        return cls([_("Your `{name}` returned `{got}`.", name=name, got=shown(value)), needed])

    @classmethod
    def from_verdict(cls, name: str, verdict: Result) -> "BrokenRule":
        headline = _("Your `{name}` is not right yet.", name=name)
        story = verdict.story if verdict.problem or not verdict.diagnoses else []
        return cls([headline, *story, *verdict.diagnoses], verdict.places)


def stopped_by(code: Code) -> BrokenRule | None:
    """If the code on screen has an error, Python's older version must not stand in for it."""
    for name in code.red:
        if is_started(session.variables.get(name)):
            return BrokenRule([RED_CELL.about(name=name)])
    return None


class LiveRules:
    """With `share_data`, their functions may keep a tally in the notebook's own variables."""

    def __init__(self, lesson: Lesson, share_data: bool = False) -> None:
        self._lesson, self._share_data = lesson, share_data
        self._exercises = {exercise.name: exercise for exercise in lesson.exercises}
        self._code: Code | None = None
        self.reload()

    def reload(self) -> bool:
        """Whether the game's code has changed."""
        before, self._code, variables = self._code, Code(self._exercises), session.variables
        self.yours = {n: variables[n] for n in self._exercises if is_started(variables.get(n))}
        self._table = self._built_with(self._code)
        return not before or (before, before.orphans) != (self._code, self._code.orphans)

    @property
    def owners(self) -> dict[str, bool]:
        """For each rule, whether it is the learner's."""
        return {name: name in self.yours for name in self._exercises}

    @property
    def warnings(self) -> list[Message]:
        assert self._code
        red, orphans = stopped_by(self._code), about_orphans(self._code)
        return [*(red.story if red else ()), *filter(None, [orphans])]

    def call(self, name: str, *args: Any, needs: Need) -> Observation:
        assert self._code
        exercise = self._exercises[name]
        used = [each.__name__ for each in exercise.models]
        if self._code.red and (red := stopped_by(Code(used))):
            raise red
        if not self.yours.keys() & used:
            return Observation(self._table[name](*map(plain, args)))
        # An endless rule is tried once, however many games are open.
        stuck_code, stuck = session.kept.get((self._lesson, name), (None, None))
        if stuck and stuck_code == self._code:
            raise stuck
        if self._code.world.data and not self._share_data:
            self._table = self._built_with(self._code)
        experiment = Experiment(Meter(self._table[name], exercise.lines), [args])
        [seen] = patiently(experiment)
        if not seen.problem and needs[0](seen.value):
            return seen
        broken = self._blame(name, seen, experiment.called, needs[1])
        if seen.problem and seen.problem.kind in ("endless", "slow"):
            session.kept[self._lesson, name] = self._code, broken
        raise broken

    def _built_with(self, code: Code) -> dict[str, Any]:
        """Our functions look names up in this table, so that our `press` calls their `feed`."""
        table: dict[str, Any] = {}
        for name, exercise in self._exercises.items():
            table |= {n: v for n, v in exercise.model.__globals__.items() if n not in table}
            table[name] = FunctionType(exercise.model.__code__, table)
        ours = {
            n: table[n] for n in self._exercises if n not in self.yours and n in code.world.names
        }
        theirs = code.world.copies(list(self.yours.values()), ours, self._share_data)
        table.update(zip(self.yours, theirs, strict=True))
        return table

    def _blame(
        self, name: str, seen: Observation, called: list[set[str]], needed: Message
    ) -> BrokenRule:
        lesson, exercise = self._lesson, self._exercises[name]
        helper = failing_helper(lesson, exercise, called, seen.problem)
        if helper and (helper.at_fault in self.yours or helper.at_fault not in self._exercises):
            while helper.attempt.culprit:
                further = helper.attempt.through or helper.attempt.culprit
                helper = examine(lesson, self._exercises[further])
            return BrokenRule.from_verdict(helper.at_fault, helper.verdict)
        if seen.problem:
            problem, _through = in_their_own_code(lesson, exercise, seen.problem)
            return BrokenRule.from_problem(name, problem)
        return BrokenRule.from_result(name, seen.value, needed)
