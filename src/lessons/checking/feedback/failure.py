"""What every analyser is given: a wrong answer, and all the evidence about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lessons.checking.exercise import Exercise, Explanation, Lesson, Outcome
from lessons.checking.feedback.exceptions import trim_traceback
from lessons.checking.printing import Mismatch, first_mismatch
from lessons.checking.result import Attempt
from lessons.checking.running.problem import Location, Problem
from lessons.checking.running.runner import Guard, call_once
from lessons.checking.running.snippet import Snippet
from lessons.language import Message, as_message


@dataclass
class Failure:
    """A wrong answer, with all the evidence that an analyser may use to explain it."""

    exercise: Exercise
    lesson: Lesson
    attempt: Attempt  # The learner's code, its replay, and any repairs that were found.
    outcomes: Sequence[Outcome]
    outcome: Outcome  # The first that is wrong, which the card shows.
    guard: Guard = field(default_factory=Guard)

    @cached_property
    def problem(self) -> Problem | None:
        """The failing case's error, if it has one, as seen from the learner's own function."""
        problem = self.outcome.seen.problem if self.outcome.fault == "problem" else None
        helpers = [name for name in self.lesson.names if name != self.exercise.name]
        return problem and trim_traceback(problem, helpers, self.attempt.sources)

    @cached_property
    def mismatch(self) -> Mismatch | None:
        """Where the failing case's printing first goes wrong, if that is its fault."""
        seen, model = self.outcome.seen, self.outcome.model
        is_the_fault = self.outcome.fault == "printed"
        return first_mismatch(seen, model, self.exercise.printing) if is_the_fault else None

    @property
    def is_a_symptom(self) -> bool:
        """Whether the lesson has found that things went wrong before the result or the error."""
        return self.explanation.is_the_cause

    @property
    def is_one_call(self) -> bool:
        """Whether the failing case is one plain call, so that its value is what that returned."""
        return self.exercise.trial is call_once and not isinstance(self.outcome.args, Snippet)

    @property
    def is_complete(self) -> bool:
        """Whether every case gave a result. Only then can a pattern in the results be trusted."""
        has_problem = any(outcome.fault == "problem" for outcome in self.outcomes)
        return len(self.outcomes) == len(self.exercise.cases) and not has_problem

    @property
    def repaired_lines(self) -> list[Location]:
        """The places where a small edit makes every case pass."""
        return [location for repair in self.attempt.repairs for location in repair.locations]

    @cached_property
    def explanation(self) -> Explanation:
        """What the author's `explain` hook says of the failing case. A lone sentence is its `why`.

        It is empty if there is no hook. If the hook fails or gives no sentence, it is empty too,
        and the fault is noted in `guard.errors`.
        """
        if self.exercise.explain is None:
            return Explanation()
        errors = len(self.guard.errors)
        given = self._call_hook("explain", self.outcome, self.outcomes)
        if isinstance(given, Explanation):
            return given
        if given is None and len(self.guard.errors) == errors:
            self.guard.errors.append("explain returned no sentence")
        return Explanation(why=given)

    @cached_property
    def pattern(self) -> Message | None:
        """What the author's `diagnose` sees in all the results together, if anything.

        It is None unless every case gave a result.
        """
        if self.exercise.diagnose is None or not self.is_complete:
            return None
        given = self._call_hook("diagnose", self.outcomes)
        return given if isinstance(given, Message) else None

    def _call_hook(self, name: str, *args: Any) -> Explanation | Message | None:
        given = self.guard.call(getattr(self.exercise, name), *args, name=name)
        if isinstance(given, str | Message):
            # A sentence that is empty, or that lacks one of its values, cannot be shown.
            return as_message(given) if self.guard.call(str, as_message(given), name=name) else None
        return given if isinstance(given, Explanation) else None
