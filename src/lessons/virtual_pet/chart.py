"""A whole life, simulated at once and drawn."""

import io
from collections.abc import Sequence

from lessons.checking.running.observing import Experiment, Function
from lessons.checking.running.patience import patiently
from lessons.checking.running.values import shown
from lessons.language import _
from lessons.rendering import render
from lessons.virtual_pet.feedback import how_it_ended
from lessons.virtual_pet.life import is_key, keys_chosen, replay
from lessons.virtual_pet.rules import Pet
from lessons.virtual_pet.story import LABELS, WHAT_A_CARETAKER_RETURNS
from lessons.widgets import screen
from lessons.widgets.live import BrokenRule

INK = "#010203"  # Stands in for the theme's text colour, which matplotlib cannot name.
LINES = {
    "health": "#2e9e5b",
    "hunger": "#e8772e",
    "sleep": "#8e6bd9",
    "food": "#e5484d",
    "money": "#c9a100",
}


def show_life(caretaker: Function, ticks: int) -> None:
    [seen] = patiently(Experiment(caretaker, [(ticks,)], trial=keys_chosen))
    if seen.problem:
        broken = BrokenRule.from_problem("caretaker", seen.problem)
        screen.say(*broken.story, code=broken.line, tone="wrong")
    elif not is_key(seen.value[-1]):
        screen.say(
            _("Your `{name}` returned `{got}`.", name="caretaker", got=shown(seen.value[-1])),
            WHAT_A_CARETAKER_RETURNS,
            tone="wrong",
        )
    else:
        life = list(replay(seen.value))
        ending = how_it_ended(life)
        screen.show(render("virtual_pet/life.html", ending=ending, svg=_chart(life)), str(ending))


def _chart(life: Sequence[Pet]) -> str:
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "pet"}):
        figure = Figure(figsize=(7, 4.6), layout="constrained")
        for axes, stat in zip(figure.subplots(len(LINES), sharex=True), LINES, strict=True):
            numbers = [pet[stat] for pet in life]
            axes.plot(numbers, color=LINES[stat], linewidth=2 if len(life) < 1_500 else 0.8)
            axes.set_ylim(0, max(numbers) * 1.1 + 1)
            axes.set_ylabel(str(LABELS[stat]), color=INK)
            axes.tick_params(colors=INK)
            axes.spines[:].set_color(INK)
            axes.spines[["top", "right"]].set_visible(False)
        axes.set_xlabel(str(_("Ticks")), color=INK)
        figure.align_ylabels()
        drawing = io.StringIO()
        no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(drawing, format="svg", transparent=True, metadata=no_metadata)
    svg = drawing.getvalue()
    # Its stylesheet starts with `*{`, which would reach the whole page.
    return svg[svg.index("<svg") :].replace(INK, "currentColor").replace("*{", ".pet-life *{")
