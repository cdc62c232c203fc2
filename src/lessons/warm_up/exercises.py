"""The warm-up's one exercise."""

from lessons.checking.exercise import Exercise, Mistake
from lessons.language import _, diagnosis
from lessons.warm_up.rules import berries_left

BERRIES_LEFT = Exercise(
    berries_left,
    lambda: [(10, 3), (5, 5), (8, 0), (100, 1), (42, 17)],
    hints=[
        _("Start with the berries that were picked, and take away those that were eaten."),
        _("The line begins with four spaces and `return`. Python's minus sign is `-`."),
    ],
    mistakes=[
        Mistake(
            berries_left,
            {"-": "+"},
            diagnosis("plus-for-minus", "You add the eaten berries. Take them away."),
        ),
        Mistake(
            berries_left,
            {"picked - eaten": "eaten - picked"},
            diagnosis(
                "subtraction-reversed",
                "The subtraction is the wrong way around. Start from the picked berries.",
            ),
        ),
    ],
)
