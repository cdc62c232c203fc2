"""One-minute practice: exercises that begin from nearly right code, and are never graded."""

from collections.abc import Iterable

from lessons.checking.exercise import Exercise
from lessons.checking.running.runner import Case, Function
from lessons.checking.running.source import body


def mend(model: Function, cases: Iterable[Case], right: str, wrong: str) -> Exercise:
    if body(model).count(right) != 1:
        raise ValueError(f"{right!r} must be in {model.__name__} exactly once")
    return Exercise(model, cases, start=body(model).replace(right, wrong))


def gap(model: Function, cases: Iterable[Case], left_out: str) -> Exercise:
    return mend(model, cases, left_out, "...")


def shuffle(model: Function, cases: Iterable[Case], *order: int) -> Exercise:
    """The lines are counted from 1. Each keeps its indentation."""
    lines = body(model).split("\n")
    if sorted(order) != list(range(1, len(lines) + 1)):
        raise ValueError(f"the order must have each number from 1 to {len(lines)} once")
    return Exercise(model, cases, start="\n".join(lines[number - 1] for number in order))


def kind_of_drill(drill: Exercise) -> str:
    if sorted(drill.start.split("\n")) == sorted(body(drill.model).split("\n")):
        return "order"
    return "gap" if "..." in drill.start or not drill.start else "mend"
