"""Everything that the judge needs to know about one answer, gathered in the learner's process."""

import inspect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from lessons.checking.exercise import Exercise
from lessons.checking.running.limits import Meter
from lessons.checking.running.namespace import World
from lessons.checking.running.patience import patiently
from lessons.checking.running.problem import Place, Problem
from lessons.checking.running.runner import Experiment, Function, Observation, seeded
from lessons.checking.running.source import Source, is_started, source_of
from lessons.checking.running.values import closest_name


@dataclass(frozen=True)
class Repair:
    """One small edit, of the one or two that together make every case pass."""

    kind: str
    places: list[Place]
    mended: str  # The whole function after it. Only `hint` shows this.


@dataclass(frozen=True)
class Step:
    """One line of a replay, once it has run."""

    function: str
    number: int
    event: str  # call, line, true, false, round, return, end, error, or folded
    value: str = ""  # What was returned, or how many steps were folded.
    variables: dict[str, str] = field(default_factory=dict)
    changed: list[str] = field(default_factory=list)
    parts: list[tuple[str, str]] = field(default_factory=list)  # Of a condition, with their values.
    printed: str = ""

    def changes(self, keys: Iterable[object]) -> bool:
        return any(f'["{key}"]' in name for key in keys for name in self.changed)


@dataclass(frozen=True)
class Attempt:
    defined: bool = False
    started: bool = False
    lookalike: str = ""  # A function whose name is nearly the exercise's.
    is_function: bool = True
    fits: bool = True  # It can be called with the exercise's arguments.
    parameters: list[str] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)  # The answer, then helpers of their own.
    observations: list[Observation] = field(default_factory=list)
    # The rest only helps to explain. No point depends on it.
    problem: Problem | None = None  # Why it could not be tried at all.
    culprit: str = ""  # Another function, which is the one at fault.
    through: str = ""  # The exercise that it called on the way there.
    twice: str = ""  # An exercise that its cell defines by mistake, or that it was taken for.
    overwritten: bool = False  # The grader saw it written, and now it is a stub or a value.
    repairs: list[Repair] = field(default_factory=list)
    replay: list[Step] = field(default_factory=list)

    @property
    def code(self) -> str:
        return self.sources[0].code if self.sources else ""

    @property
    def heading(self) -> list[Place]:
        """The answer's `def` line, if its text is known."""
        return [source.place(source.tree()) for source in self.sources[:1]]


def try_answer(exercise: Exercise, variables: Mapping[str, Any]) -> tuple[Attempt, list[set[str]]]:
    """Also, for each case, the names of the learner's functions that ran."""
    answer = variables.get(exercise.name)
    if answer is None or not is_started(answer):
        return Attempt(defined=answer is not None, lookalike=_lookalike(exercise, variables)), []
    if not callable(answer):
        return Attempt(defined=True, started=True, is_function=False), []
    parameters, fits = signature_of(answer, exercise.arguments)
    if getattr(answer, "__module__", None) == exercise.model.__module__:
        answer = inspect.unwrap(answer)  # A cache would hide that it is the model.
    world = World(answer)
    meter = Meter(world.copy(answer), exercise.lines, exercise.models)
    cases = exercise.cases if fits else []
    experiment = Experiment(meter, cases, exercise.trial, exercise.watches_arguments)
    with seeded():
        observations = patiently(experiment)
    own = [each for each in world.functions[1:] if each.__name__ not in exercise.neighbours]
    sources = list(filter(None, map(source_of, [answer, *own]))) if source_of(answer) else []
    found: dict[str, Any] = {"fits": fits, "parameters": parameters, "sources": sources}
    attempt = Attempt(defined=True, started=True, observations=observations, **found)
    return attempt, experiment.called


def _lookalike(exercise: Exercise, variables: Mapping[str, Any]) -> str:
    own_functions = [
        name
        for name, value in list(variables.items())
        if inspect.isfunction(value) and value.__globals__.get("__name__") == "__main__"
        if name not in exercise.neighbours
    ]
    found = closest_name(exercise.name, own_functions)
    return found if found and closest_name(found, exercise.neighbours) == exercise.name else ""


def signature_of(function: Function, arguments: int) -> tuple[list[str], bool]:
    """Its parameters, and whether it can be called with so many values."""
    try:
        signature = inspect.signature(function, follow_wrapped=False)
    except (TypeError, ValueError):  # Some built-in functions have none.
        return [], True
    try:
        signature.bind(*range(arguments))
    except TypeError:
        return list(signature.parameters), False
    return list(signature.parameters), True
