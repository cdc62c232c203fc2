"""Compares what an answer did with what the model answer does, case by case."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from lessons.checking.exercise import Exercise, Outcome, is_expected, list_cases
from lessons.checking.printing import first_mismatch
from lessons.checking.running.limits import Function, Limits
from lessons.checking.running.problem import Problem
from lessons.checking.running.runner import MAX_INPUTS, Case, Guard, Observation, call_once, run
from lessons.checking.running.scratch import fresh_copies_of
from lessons.checking.running.snippet import Snippet
from lessons.checking.running.values import plain_copy, values_match


@dataclass(frozen=True)
class AnswerKey:
    """What the model answer does on each case, and so what an answer is judged on."""

    observations: list[Observation]
    checks_printing: bool  # The model prints, so an answer must print the same.
    checks_arguments: bool  # It matters what an answer leaves in its arguments.

    @property
    def errors(self) -> int:
        """On how many cases the model raises an error."""
        return sum(bool(each.problem) for each in self.observations)

    @cached_property
    def only_prints(self) -> bool:
        return self.checks_printing and all(each.value is None for each in self.observations)

    @cached_property
    def own_text(self) -> str:
        return self.as_text(self.observations)

    def as_text(self, observations: Sequence[Observation]) -> str:
        """Return all that some observations are judged on. As text, `1` is not `True`."""
        results = [
            (each.value, each.printed, each.problem, each.ran_forbidden) for each in observations
        ]
        return repr([results, self.checks_arguments and [each.arguments for each in observations]])


@cache
def answer_key(exercise: Exercise) -> AnswerKey:
    if exercise.recorded:
        seen = [_recorded_observation(*each) for each in exercise.recorded]
    else:
        seen = run_authors_code(exercise, exercise.model, exercise.cases)
    calls = [each for case, each in zip(exercise.cases, seen, strict=False) if type(case) is tuple]
    works_in_place = all(each.value is None for each in calls)
    prints = any(each.printed for each in seen)
    return AnswerKey(seen, prints, works_in_place or not exercise.may_change_arguments)


def _recorded_observation(
    value: object, printed: str, left: Case, error: str = "", lines_read: int = MAX_INPUTS
) -> Observation:
    problem = Problem(error, is_raised=True) if error else None
    return Observation(value, printed, problem, arguments=left, inputs=[(0, "", "")] * lines_read)


@cache
def with_hidden_cases(exercise: Exercise) -> Exercise:
    """Return the exercise with its hidden cases added after the others."""
    if not exercise.hidden:
        return exercise
    return replace(exercise, make_cases=[*exercise.cases, *list_cases(exercise.hidden)], hidden=())


def is_open_ended(exercise: Exercise) -> bool:
    """Whether an exercise has both a `trial` and an `accepts` of its own, as a strategy does.

    A right answer to it may be quite unlike the model.
    """
    return exercise.trial is not call_once and exercise.accepts is not is_expected


def run_authors_code(
    exercise: Exercise,
    function: Function,
    cases: Sequence[Case | Snippet],
    timeout: float | None = None,
    seed: int = 0,
) -> list[Observation]:
    """Run a model answer, or a variant of one, on some cases. By default it gets no timeout.

    It runs among copies of the lesson's files, with `random` seeded. The result has an observation
    for each case, up to the first that had to be stopped.
    """
    with fresh_copies_of(exercise.materials):
        return run(
            function,
            cases,
            Limits(exercise.lines, timeout),
            trial=exercise.trial,
            keep_arguments=True,
            seed=seed,
            variables=exercise.rules | {exercise.name: function},
            expected_problems=len(cases),
        )


def is_like_the_model(exercise: Exercise, observations: Sequence[Observation]) -> bool:
    """Whether an answer did exactly what the model does, and so is right.

    Most answers do, and this is much quicker than comparing them case by case.
    """
    key = answer_key(exercise)
    is_equal = [each.value for each in observations] == [each.value for each in key.observations]
    return is_equal and key.as_text(observations) == key.own_text


def is_right(exercise: Exercise, observations: Sequence[Observation]) -> bool:
    """Whether an answer has a result for every case, and each is right."""
    rows = zip(exercise.cases, observations, answer_key(exercise).observations, strict=False)
    is_complete = len(observations) == len(exercise.cases)
    return is_complete and not any(outcome_of(exercise, *row).fault for row in rows)


def outcomes_of(exercise: Exercise, observations: Iterable[Observation]) -> list[Outcome]:
    """Compare an answer's observations, in the order of the cases, with the answer key."""
    rows = zip(exercise.cases, observations, answer_key(exercise).observations, strict=False)
    return [outcome_of(exercise, *row) for row in rows]


def part_marks(
    exercise: Exercise, observations: Sequence[Observation]
) -> list[tuple[str, float, float]]:
    """Return each part's name, the points that these observations earn, and its maximum."""
    is_whole = len(observations) == len(exercise.cases)
    outcomes = outcomes_of(exercise, observations) if exercise.parts else []
    wrong = [each.args for each in outcomes if each.fault]
    return [
        (part.name, part.points if is_whole and not any(map(part.has, wrong)) else 0, part.points)
        for part in exercise.parts
    ]


def outcome_of(
    exercise: Exercise, case: Case | Snippet, seen: Observation, model: Observation
) -> Outcome:
    """Compare what an answer did on one case with what the model did, and return the Outcome.

    Its `fault` is "" or the first of these that applies: "problem" (an unwanted error or stop),
    "error" (a due error was not raised), "result", "printed" or "arguments".
    """
    outcome, key = Outcome(case, model.value, seen, model), answer_key(exercise)
    must_raise = model.problem.kind if model.problem and model.problem.is_raised else None
    only_prints = model.value is None and not model.problem and (model.printed or key.only_prints)
    if seen.problem and must_raise not in (seen.problem.kind, *seen.problem.base_kinds):
        outcome.fault = "problem"
    elif must_raise and not seen.problem:
        outcome.fault = "error"
    elif not (must_raise or only_prints) and (model.problem or not _is_accepted(exercise, outcome)):
        outcome.fault = "result"
    elif key.checks_printing and first_mismatch(seen, model, exercise.printing):
        outcome.fault = "printed"
    elif key.checks_arguments and seen.arguments is not None:
        wanted = model.arguments if exercise.may_change_arguments else case
        outcome.fault = "" if values_match(seen.arguments, wanted) else "arguments"
    return outcome


def _is_accepted(exercise: Exercise, outcome: Outcome) -> bool:
    """Whether the result is right. If an author's hook fails on it, as on None, it is wrong."""
    if exercise.compare:
        values = plain_copy(outcome.seen.value), plain_copy(outcome.expected)
        return bool(Guard().call(exercise.compare, *values, name="compare"))
    if exercise.accepts is is_expected:
        return is_expected(outcome)
    return bool(Guard().call(exercise.accepts, outcome, name="accepts"))
