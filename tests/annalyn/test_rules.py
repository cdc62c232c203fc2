from itertools import product

import pytest

from lessons.annalyn import rules
from lessons.annalyn.exercises import EXERCISES

T, F = True, False


@pytest.mark.parametrize(
    ("rule", "size", "true_rows"),
    [
        (rules.can_fast_attack, 1, {(F,)}),
        (rules.can_spy, 3, set(product((T, F), repeat=3)) - {(F, F, F)}),
        (rules.can_signal_prisoner, 2, {(F, T)}),
        (
            rules.can_free_prisoner,
            4,
            {(F, F, F, T), (F, F, T, T), (T, F, F, T), (T, F, T, T), (F, F, T, F)},
        ),
    ],
)
def test_truth_tables(rule, size, true_rows):
    for row in product((T, F), repeat=size):
        assert rule(*row) is (row in true_rows)


def test_damage():
    assert (rules.stealth_attack_damage(True), rules.stealth_attack_damage(False)) == (7, 12)


def test_checks_try_all_32_rows():
    assert sum(len(set(exercise.cases)) for exercise in EXERCISES) == 32
