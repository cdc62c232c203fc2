"""A whole life, simulated at once and drawn."""

from collections.abc import Sequence

from lessons.checking.examining import Code
from lessons.checking.running.meter import Meter
from lessons.checking.running.observing import LINE_BUDGET, Experiment, Function
from lessons.checking.running.patience import patiently
from lessons.checking.running.source import is_started
from lessons.checking.running.values import shown
from lessons.language import _
from lessons.session import session
from lessons.virtual_pet.feedback import how_it_ended
from lessons.virtual_pet.life import is_key, keys_chosen, replay
from lessons.virtual_pet.story import LABELS, WHAT_A_CARETAKER_RETURNS
from lessons.widgets.cards import Card
from lessons.widgets.live import BrokenRule, stopped_by

COLUMNS = 400  # A long life is drawn as the lowest and highest value in each.


def show_life(caretaker: Function | None, ticks: int) -> None:
    names = [name for name, value in session.variables.items() if value is caretaker is not None]
    name = getattr(caretaker, "__name__", "")
    code = Code([name]) if name in names else Code([], caretaker)
    broken, story, lines = stopped_by(code), [], {}
    if not broken:
        meter = Meter(code.world.copy(caretaker) or (lambda _pet: None), LINE_BUDGET)
        [seen] = patiently(Experiment(meter, [(ticks,)], keys_chosen))
        if seen.problem:
            broken = BrokenRule.from_problem(name, seen.problem)
        elif not is_key(seen.value[-1]):
            got = _("Your `{name}` returned `{got}`.", name=name, got=shown(seen.value[-1]))
            broken = BrokenRule([got, WHAT_A_CARETAKER_RETURNS])
        else:
            life = list(replay(seen.value))
            story, ticks = [how_it_ended(life)], len(life) - 1
            lines = {
                stat: _points([pet[stat] for pet in life]) for stat in LABELS if stat != "potions"
            }
    if caretaker and not broken and not is_started(caretaker):
        story.insert(
            0, _("`{name}` is not written yet, so nobody looks after this pet.", name=name)
        )
    Card(
        "virtual_pet/life.html",
        "\n".join(map(str, broken.story if broken else story)),
        lambda: (Code([name] if name in names else []), None),
        broken=broken,
        story=story,
        lines=lines,
        labels=LABELS,
        ticks=ticks,
    ).show()


def _points(numbers: Sequence[int]) -> list[tuple[int, int]]:
    step = len(numbers) // COLUMNS + 1
    points = list(enumerate(numbers))
    spans = (points[start : start + step] for start in range(0, len(points), step))
    return sorted({pick(span, key=lambda point: point[1]) for span in spans for pick in (min, max)})
