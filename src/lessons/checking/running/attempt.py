"""Everything that the judge needs to know about one answer, gathered in the learner's kernel."""

import difflib
import inspect
import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from lessons.checking.exercise import Exercise
from lessons.checking.running.observing import Experiment, Function, Observation, Problem
from lessons.checking.running.patience import patiently
from lessons.checking.running.source import code_of, is_started


@dataclass(frozen=True)
class Attempt:
    defined: bool = False
    started: bool = False
    lookalike: str = ""  # A function whose name is nearly the exercise's.
    is_function: bool = True
    fits: bool = True  # It can be called with the exercise's arguments.
    parameters: list[str] = field(default_factory=list)
    code: str = ""
    problem: Problem | None = None  # Set by the grader when the answer could not be tried at all.
    overwritten: bool = False  # The grader saw it written, and now it is a stub or a value.
    observations: list[Observation] = field(default_factory=list)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Attempt":
        observations = [
            Observation(**seen | {"problem": seen["problem"] and Problem(**seen["problem"])})
            for seen in data["observations"]
        ]
        problem = data["problem"] and Problem(**data["problem"])
        return replace(cls(**data), observations=observations, problem=problem)


def try_answer(exercise: Exercise, variables: Mapping[str, Any]) -> Attempt:
    answer = variables.get(exercise.name)
    if answer is None or not is_started(answer):
        return Attempt(defined=answer is not None, lookalike=_lookalike(exercise, variables))
    if not callable(answer):
        return Attempt(defined=True, started=True, is_function=False)
    parameters, fits = _signature(answer, len(exercise.parameters))
    if getattr(answer, "__wrapped__", None) is exercise.model:  # A cache would hide the call.
        answer = exercise.model
    experiment = Experiment(
        answer,
        exercise.cases if fits else [],
        trial=exercise.trial,
        models=exercise.models,
        helpers={helper.name: variables.get(helper.name) for helper in exercise.helpers},
        lines=exercise.lines,
    )
    learners_dice = random.getstate()
    random.seed(0)  # The same answer always gets the same verdict.
    try:
        observations = patiently(experiment)
    finally:
        random.setstate(learners_dice)
    return Attempt(
        defined=True,
        started=True,
        fits=fits,
        parameters=parameters,
        code=code_of(answer),
        observations=observations,
    )


def nearest_name(name: str, candidates: Iterable[str]) -> str:
    """The candidate that is this name misspelt or in camelCase, if there is one."""
    squeezed = {candidate.replace("_", "").lower(): candidate for candidate in candidates}
    matches = difflib.get_close_matches(name.replace("_", "").lower(), squeezed, 1, cutoff=0.75)
    return squeezed[matches[0]] if matches else ""


def _lookalike(exercise: Exercise, variables: Mapping[str, Any]) -> str:
    exercises = exercise.model.__globals__
    own_functions = [
        name
        for name, value in list(variables.items())
        if inspect.isfunction(value) and value.__globals__.get("__name__") == "__main__"
        if name not in exercises
    ]
    found = nearest_name(exercise.name, own_functions)
    return found if found and nearest_name(found, exercises) == exercise.name else ""


def _signature(function: Function, arguments: int) -> tuple[list[str], bool]:
    try:
        signature = inspect.signature(function, follow_wrapped=False)
    except (TypeError, ValueError):  # Some built-in functions have none.
        return [], True
    try:
        signature.bind(*range(arguments))
    except TypeError:
        return list(signature.parameters), False
    return list(signature.parameters), True
