"""Makes drills: short ungraded exercises that begin from nearly right code."""

from collections.abc import Iterable

from lessons.checking.exercise import Exercise
from lessons.checking.running.limits import Function
from lessons.checking.running.runner import Case
from lessons.checking.running.source import BLANK, text_of


def mend(model: Function, cases: Iterable[Case], right: str, wrong: str) -> Exercise:
    """Make a drill that begins from the model, with the text `right` replaced by `wrong`.

    Raises ValueError unless that text is in the model exactly once.
    """
    body = text_of(model).body
    if body.count(right) != 1:
        raise ValueError(f"{right!r} must be in {model.__name__} exactly once")
    return Exercise(model, cases, start=body.replace(right, wrong))


def gap(model: Function, cases: Iterable[Case], left_out: str) -> Exercise:
    """Make a drill that begins from the model, with a blank in place of some of its text.

    Raises ValueError unless `left_out` is in the model's body exactly once.
    """
    return mend(model, cases, left_out, BLANK)


def shuffle(model: Function, cases: Iterable[Case], *order: int) -> Exercise:
    """Make a drill that begins from the model's lines in this order. They are counted from 1.

    Raises ValueError unless the order has each line of the model's body exactly once.
    """
    lines = text_of(model).body.split("\n")
    if sorted(order) != list(range(1, len(lines) + 1)):
        raise ValueError(f"the order must have each number from 1 to {len(lines)} once")
    return Exercise(model, cases, start="\n".join(lines[number - 1] for number in order))


def kind_of_drill(drill: Exercise) -> str:
    """Return "order", "gap" or "mend", by how the drill's starter differs from its model.

    "order" has the same lines, "gap" has a blank, and "mend" is any other.
    """
    if sorted(drill.start.split("\n")) == sorted(text_of(drill.model).body.split("\n")):
        return "order"
    has_gap = BLANK in drill.start or "..." in drill.start or not drill.start
    return "gap" if has_gap else "mend"
