from itertools import product

from lessons.checking.exercise import Exercise, Lesson, Mistake
from lessons.dice.rules import is_double
from lessons.language import _

IS_DOUBLE = Exercise(
    is_double,
    lambda: list(product(range(1, 7), repeat=2)),
    hints=[_("`==` asks whether two values are the same.")],
    mistakes=[Mistake(is_double, {"==": "!="}, _("`!=` asks whether they differ."))],
)
LESSON = Lesson("dice", _("Dice"), [IS_DOUBLE])
