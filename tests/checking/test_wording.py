"""The exact English of a few whole cards. Other tests ask for a finding's id and its values.

It also holds the sentences that have neither an id nor a value to tell them apart.
"""

import pytest

from lessons import check, predict, progress
from tests.support import DRILLS, result_of, run_cell

ATTACK = "def can_fast_attack(k):\n    "
CARDS = {
    "a story": (
        "can_signal_prisoner",
        "def can_signal_prisoner(a, p):\n    return a and not p",
        """✗ can_signal_prisoner: Not right yet
Picture the camp: the archer is asleep, the prisoner is awake.
Your function returned `False`. It should return `True`.
The prisoner hears the bird call, and the archer sleeps through it.
   2  return a and not p
In `a and not p`, the `not` stands in front of the wrong thing.""",
    ),
    "an error": (
        "can_fast_attack",
        ATTACK + "raise ValueError(k)",
        """! can_fast_attack: Could not finish
Picture the camp: the knight is asleep.
Python stopped with an error: `ValueError: False`
Python had got to line 2: `raise ValueError(k)`
In this case there should be no error.""",
    ),
    "a tip on comparing": (
        "can_fast_attack",
        ATTACK + "return k == False",
        """✓ can_fast_attack: Right
Your function passed 2 tests out of 2.
A tip, which costs you nothing: there is no need to compare a boolean with `True` or `False`. Just write `x`, or `not x`.""",
    ),
    "a tip on returning": (
        "can_fast_attack",
        ATTACK + "if not k:\n        return True\n    return False",
        """✓ can_fast_attack: Right
Your function passed 2 tests out of 2.
A tip, which costs you nothing: a condition is already `True` or `False`. In place of `if x: return True` and then `return False`, write `return x`.""",
    ),
    "a blank": (
        "can_fast_attack",
        ATTACK + "...",
        """○ can_fast_attack: Not started
Replace the blank with your code, and run its cell again.""",
    ),
}


@pytest.mark.parametrize("card", CARDS)
def test_a_check(card):
    name, code, wording = CARDS[card]
    assert str(result_of(name, code)) == wording


class Alike:
    def __repr__(self):
        return "alike"


@pytest.mark.parametrize(
    ("value", "guess", "wording"),
    [
        (1, ..., "Your turn. Put your guess in place of the blank, and run the cell again."),
        (1, "1", "✗ Nearly: it is `1`, with no quotes."),
        (Alike(), Alike(), "✗ Both are shown as `alike`, but Python does not count them as equal."),
    ],
)
def test_a_prediction(screen, variables, value, guess, wording):
    predict(value, guess=guess)
    assert screen[0].text == wording


def test_an_untouched_drill(screen, variables):
    name, drill = next(iter(DRILLS.items()))
    run_cell(drill.starter)
    check(name), progress()
    assert [card.text for card in screen] == [
        "Your turn. Change the code above, and run its cell again.",
        "No exercise has been run yet. Choose Run > Run All Cells, then look here.",
    ]
