from itertools import product

import pytest

from lessons.checking.exercise import Outcome
from lessons.checking.running.runner import Observation
from tests.support import EXERCISES, LESSONS, checked, result_of

PARAMETERS = {
    "can_fast_attack": "k",
    "can_spy": "k, a, p",
    "can_signal_prisoner": "a, p",
    "can_free_prisoner": "k, a, p, d",
    "stealth_attack_damage": "seen",
}


def result_for(name, expression):
    return result_of(name, f"def {name}({PARAMETERS[name]}):\n    return {expression}")


@pytest.mark.parametrize(
    ("name", "expression", "words"),
    [
        ("can_fast_attack", "k", "exact opposite"),
        ("can_fast_attack", "False", "returns `False` whatever it is given"),
        ("can_spy", "k and a and p", "one is enough"),
        ("can_spy", "k or a and p", "one is enough"),
        ("can_spy", "not k and a and not p", "one situation only"),
        ("can_spy", "k or a", "whether the prisoner is awake"),
        ("can_spy", "k or not a or p", "where the archer is awake"),
        ("can_signal_prisoner", "a and p", "where the archer is awake"),
        ("can_signal_prisoner", "not a or p", "both are needed"),
        ("can_signal_prisoner", "p", "whether the archer is awake"),
        ("can_free_prisoner", "p and not a and (d or not k)", "the prisoner may be asleep"),
        ("can_free_prisoner", "d and not a", "second way, without the dog"),
        ("can_free_prisoner", "p and not (k or a)", "second way, with the dog"),
        ("can_free_prisoner", "not k and not a and (d or p)", "the knight may be awake"),
        ("can_free_prisoner", "d and not a or p and not (k and a)", "Both must sleep"),
        ("can_free_prisoner", "not a and (not d or p and not k)", "where the dog is here"),
        ("stealth_attack_damage", "12 if seen else 7", "exact opposite"),
        ("stealth_attack_damage", "'7' if seen else '12'", "no quotes"),
        ("stealth_attack_damage", "7.0 if seen else 12.0", "whole number"),
    ],
)
def test_diagnoses(name, expression, words):
    assert words in str(result_for(name, expression))


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("can_fast_attack", "def can_fast_attack(k): return k != True"),
        ("can_fast_attack", "can_fast_attack = lambda k: not k"),
        ("can_fast_attack", "from operator import not_ as can_fast_attack"),
        ("can_spy", "def can_spy(*who): return any(who)"),
        (
            "can_free_prisoner",
            "def can_free_prisoner(k,a,p,d): return not a and (d or p and not k)",
        ),
        (
            "can_signal_prisoner",
            "def can_signal_prisoner(a, p):\n if p:\n  print(p)\n  if not a:\n   return True\n return False",
        ),
    ],
)
def test_right_however_odd(name, code):
    assert result_of(name, code).status == "pass"


def test_the_simplest_failing_situation_is_told_in_the_games_words():
    assert str(result_for("can_signal_prisoner", "a and not p")).splitlines()[1:3] == [
        "Picture the camp: the archer is asleep, the prisoner is awake.",
        "Your function returned `False`. It should return `True`.",
    ]
    assert "The prisoner hears the bird call" in str(result_for("can_signal_prisoner", "False"))


def test_no_diagnosis_is_untrue_of_any_possible_can_spy():
    rows = list(product((False, True), repeat=3))
    people = ["knight", "archer", "prisoner"]
    undiagnosed = 0
    for results in product((False, True), repeat=8):
        table = dict(zip(rows, results, strict=True))
        found = checked(
            EXERCISES["can_spy"], LESSONS["annalyn"], f"can_spy = lambda *row: {table}[row]"
        )
        assert (found.status == "pass") == all(table[row] == any(row) for row in rows)
        pattern = EXERCISES["can_spy"].diagnose
        outcomes = [Outcome(row, any(row), Observation(table[row])) for row in rows]
        said = str((found.status != "pass" and pattern(outcomes)) or "")
        who = next((place for place, name in enumerate(people) if name in said), 0)
        other = {row: tuple(x != (n == who) for n, x in enumerate(row)) for row in rows}
        claims = {
            "whatever it is given": len(set(results)) == 1,
            "exact opposite": all(table[row] != any(row) for row in rows),
            "one situation only": sum(results) == 1,
            "wrong way round": all(table[row] == any(other[row]) for row in rows),
            "no difference": all(table[row] == table[other[row]] for row in rows),
            "You only say": len({row[who] for row in rows if table[row]}) == 1,
            "one is enough": not all(table[row] for row in rows if sum(row) == 1),
        }
        assert not said or [true for words, true in claims.items() if words in said] == [True], said
        undiagnosed += not said
    assert undiagnosed > 100  # Most tables have no story, and get the plain counterexample.


def test_the_figure_is_the_whole_truth_table():
    figure = result_for("can_free_prisoner", "d and not a").figure
    assert len(figure.data["rows"]) == len(EXERCISES["can_free_prisoner"].cases) == 16
    assert [row for row, *_, agrees in figure.data["rows"] if not agrees] == [
        (False, False, True, False)
    ]
