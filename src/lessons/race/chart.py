"""A strategy's tournament, drawn."""

from itertools import accumulate
from typing import Any

from lessons.checking.running.runner import Function
from lessons.checking.running.source import is_started
from lessons.jupyter.widgets.charts import Drawn, show_chart
from lessons.jupyter.widgets.live_rules import BrokenRule
from lessons.language import _
from lessons.race.arena import GAMES, TO_WIN
from lessons.race.exercises import MY_STRATEGY
from lessons.race.feedback import how_it_went


def show_tournament(strategy: Function) -> None:
    name = getattr(strategy, "__name__", "")

    def draw(results: list[Any]) -> Drawn:
        if not is_started(strategy):
            return [_("`{name}` is not written yet.", name=name)], None
        if type(results[-1]) is not bool:
            raise BrokenRule([how_it_went(results)])
        wins = list(accumulate(results, initial=0))
        return [how_it_went(results)], {"wins": wins, "needed": TO_WIN, "name": name}

    show_chart("race/tournament.html", MY_STRATEGY, strategy, GAMES, draw)
