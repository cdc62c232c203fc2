"""Runs one version of a learner's answer on its exercise's cases."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import Any

from lessons.checking.answers.method import broken_rules
from lessons.checking.answers.program import Namespace, Program
from lessons.checking.compare import answer_key, is_like_the_model, is_right
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.result import Attempt
from lessons.checking.running.limits import Function, Limits
from lessons.checking.running.problem import Problem
from lessons.checking.running.runner import Observation, run
from lessons.checking.running.scratch import scratch_space
from lessons.checking.running.source import accepts_arguments
from lessons.checking.running.values import with_plain_numbers


@dataclass(frozen=True)
class Answer:
    """One version of the answer to an exercise. It is run when it is first asked about."""

    exercise: Exercise
    lesson: Lesson
    program: Program
    # The other exercises that it uses: those for which a model stands in, those that are wrong
    # and have no stand-in, and those that are not written yet.
    replaced_helpers: tuple[str, ...] = ()
    wrong_helpers: tuple[str, ...] = ()
    unwritten_helpers: tuple[str, ...] = ()
    # It is called just before the answer runs. If it returns a Problem, that is the result.
    before_running: Callable[["Answer"], Problem | None] = field(
        default=lambda _answer: None, compare=False
    )

    @property
    def stand_ins(self) -> dict[str, Function]:
        return {e.name: e.model for e in self.lesson.exercises if e.name in self.replaced_helpers}

    def load(self, stand_ins: Mapping[str, object], limits: Limits | None = None) -> Namespace:
        """Run the answer's statements in a new namespace. Call this within `scratch_space`."""
        namespace = Namespace(self.lesson.given_values, stand_ins, limits).load(self.program)
        self.exercise.materials.write_files()  # A statement may have written over one.
        return namespace

    @contextmanager
    def loaded(self) -> Iterator[Namespace]:
        """Load the answer with its stand-ins, in a scratch folder that lasts for the block."""
        with scratch_space(self.exercise.materials):
            yield self.load(self.stand_ins)

    def variables_for_snippets(self, namespace: Namespace) -> dict[str, Any]:
        """Return what a snippet sees: rules.py, with the learner's answers in place of ours."""
        exercises = {*self.lesson.names, self.exercise.name}
        variables: dict[str, Any] = {}
        for name in self.exercise.snippet_names:
            source = namespace.variables if name in exercises else self.exercise.rules
            variables |= {name: source[name]} if name in source else {}
        return variables

    @cached_property
    def passes(self) -> bool:
        """Whether it passes the checks that the learner can see.

        A value whose right answer is not known here passes once it has been recorded.
        """
        seen = self.attempt.observations
        if not seen or any(each.ran_forbidden for each in seen) or self.attempt.lacking:
            return False
        if self.exercise.is_marked_later:
            return True
        return self.attempt.is_like_the_model or is_right(self.exercise, seen)

    @cached_property
    def attempt(self) -> Attempt:
        """What the answer did on every case, or why it could not be run."""
        attempt = Attempt(
            text=self.program.text,
            sources=self.program.sources,
            replaced_helpers=self.replaced_helpers,
            wrong_helpers=self.wrong_helpers,
            unwritten_helpers=self.unwritten_helpers,
        )
        if problem := self.before_running(self):
            return replace(attempt, problem=problem)
        with scratch_space(self.exercise.materials) as blocked:
            attempt = self._filled_in(attempt, self.load(self.stand_ins))
        return replace(attempt, blocked=blocked[0]) if blocked else attempt

    def _filled_in(self, attempt: Attempt, namespace: Namespace) -> Attempt:
        if problem := namespace.failure_of(self.program):
            return replace(attempt, problem=problem)
        attempt = replace(attempt, skipped=next(iter(namespace.skipped.values()), None))
        if obstacle := self._obstacle(namespace.variables):
            return replace(attempt, obstacle=obstacle)
        # A line that failed gave no name a meaning: after `sum = sum + 1`, `sum` is still Python's.
        has_run = [each for each in self.program.own_code if each not in namespace.skipped]
        banned, lacking = broken_rules(has_run, self.exercise)
        if banned:
            return replace(attempt, obstacle="banned", banned=banned)
        seen = self._run(namespace)
        is_like = self.exercise.kind == "code" and is_like_the_model(self.exercise, seen)
        return replace(attempt, observations=seen, is_like_the_model=is_like, lacking=lacking)

    def _obstacle(self, variables: Mapping[str, Any]) -> str:
        """Return why the answer cannot be tried on its cases, as `Attempt.obstacle`, or ""."""
        if self.exercise.name not in variables:
            return "undefined"
        value, count = variables[self.exercise.name], self.exercise.argument_count
        if value is ...:
            return "blank"
        if self.exercise.kind == "code" and not callable(value):
            return "not callable"
        does_not_fit = count is not None and guarded(accepts_arguments, value, count) is False
        return "wrong parameters" if does_not_fit else ""

    def _run(self, namespace: Namespace) -> list[Observation]:
        exercise, key = self.exercise, answer_key(self.exercise)
        answer = namespace.variables[exercise.name]
        if exercise.kind == "code" and guarded(_is_the_model, answer, exercise):
            # As an enum, or behind a cache, it might run no line to show that.
            return [Observation(ran_forbidden=True)]
        variables = self.variables_for_snippets(namespace)
        if exercise.kind == "value" and (plain := guarded(with_plain_numbers, answer)) is not None:
            variables[exercise.name] = plain
        seen: list[Observation] = []
        # Each part is run by itself, so that an endless loop in one costs no other its points.
        for _parts, group in groupby(exercise.cases, lambda c: [p.has(c) for p in exercise.parts]):
            cases = list(group)
            own = run(
                answer,
                cases,
                Limits(exercise.lines),
                trial=exercise.trial,
                forbidden=self._forbidden_models(),
                keep_arguments=key.checks_arguments,
                variables=variables,
                expected_problems=key.errors,
            )
            seen += own + own[-1:] * (len(cases) - len(own) if exercise.parts else 0)
        return seen

    def _forbidden_models(self) -> Sequence[Function]:
        """Return the models that the answer may not run. A stand-in may call any before it."""
        names = self.lesson.names
        allowed = names[: max(map(names.index, self.replaced_helpers), default=-1) + 1]
        helpers = [each.model for each in self.exercise.helpers if each.name not in allowed]
        return [*helpers, self.exercise.model]


def _is_the_model(answer: Any, exercise: Exercise) -> bool:
    return (answer.__module__, answer.__name__) == (exercise.model.__module__, exercise.name)


def guarded(question: Function, *args: object) -> object:
    """Ask something about a learner's object within the limits. If that fails, return None."""
    [seen] = run(lambda: question(*args), [()], seed=None)
    return seen.value
