"""A whole life, simulated at once and drawn."""

from collections.abc import Sequence
from typing import Any

from lessons.checking.running.runner import Function
from lessons.checking.running.source import is_started
from lessons.jupyter.widgets.charts import Drawn, show_chart
from lessons.jupyter.widgets.live_rules import BrokenRule
from lessons.language import _
from lessons.virtual_pet.exercises import CARETAKER
from lessons.virtual_pet.feedback import how_it_ended
from lessons.virtual_pet.life import is_key, replay
from lessons.virtual_pet.story import LABELS, WHAT_A_CARETAKER_RETURNS

COLUMNS = 400  # A long life is drawn as the lowest and highest value in each.
NOBODY = _("`{name}` is not written yet, so nobody looks after this pet.")


def show_life(caretaker: Function | None, ticks: int) -> None:
    name = getattr(caretaker, "__name__", "")

    def draw(keys: list[Any]) -> Drawn:
        if not is_key(keys[-1]):
            raise BrokenRule.from_result(name, keys[-1], WHAT_A_CARETAKER_RETURNS)
        life = list(replay(keys))
        story = [NOBODY.about(name=name)] if caretaker and not is_started(caretaker) else []
        lines = {s: _points([pet[s] for pet in life]) for s in LABELS if s != "potions"}
        chart = {"lines": lines, "labels": LABELS, "ticks": len(life) - 1}
        return [*story, how_it_ended(life)], chart

    show_chart("virtual_pet/life.html", CARETAKER, caretaker or (lambda _pet: None), ticks, draw)


def _points(numbers: Sequence[int]) -> list[tuple[int, int]]:
    step = len(numbers) // COLUMNS + 1
    points = list(enumerate(numbers))
    spans = (points[start : start + step] for start in range(0, len(points), step))
    return sorted({pick(span, key=lambda point: point[1]) for span in spans for pick in (min, max)})
