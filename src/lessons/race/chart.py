"""A strategy's tournament, drawn."""

from itertools import accumulate

from lessons.checking.examining import Code
from lessons.checking.running.meter import Meter
from lessons.checking.running.observing import LINE_BUDGET, Experiment, Function, seeded
from lessons.checking.running.patience import patiently
from lessons.checking.running.source import is_started
from lessons.language import _
from lessons.race import arena
from lessons.race.feedback import how_it_went
from lessons.session import session
from lessons.widgets.cards import Card
from lessons.widgets.live import BrokenRule, stopped_by


def show_tournament(strategy: Function) -> None:
    name = getattr(strategy, "__name__", "")
    names = [name] if session.variables.get(name) is strategy else []
    code = Code(names, strategy)
    broken, story, wins = stopped_by(code), [], []
    if not is_started(strategy):
        story = [_("`{name}` is not written yet.", name=name)]
    elif not broken:
        meter = Meter(code.world.copy(strategy), LINE_BUDGET)
        with seeded():
            [seen] = patiently(Experiment(meter, [(arena.GAMES,)], arena.tournament))
        if seen.problem:
            broken = BrokenRule.from_problem(name, seen.problem)
        elif type(seen.value[-1]) is not bool:
            broken = BrokenRule([how_it_went(seen.value)])
        else:
            story, wins = [how_it_went(seen.value)], list(accumulate(seen.value, initial=0))
    text = "\n".join(map(str, broken.story if broken else story))
    data = {"broken": broken, "story": story, "wins": wins, "needed": arena.TO_WIN}
    Card("race/tournament.html", text, lambda: (Code(names), None), **data).show()
