from itertools import product

import pytest

from lessons.annalyn.feedback import FACTS
from lessons.checking.exercise import Outcome
from lessons.checking.running.runner import Observation
from tests.support import EXERCISES, LESSONS, Said, checked, diagnosis_of, facts_of, result_of

PARAMETERS = {
    "can_fast_attack": "k",
    "can_spy": "k, a, p",
    "can_signal_prisoner": "a, p",
    "can_free_prisoner": "k, a, p, d",
    "stealth_attack_damage": "seen",
}

KNIGHT, ARCHER, PRISONER, DOG, _DETECTED = FACTS.values()


def result_for(name, expression):
    return result_of(name, f"def {name}({PARAMETERS[name]}):\n    return {expression}")


@pytest.mark.parametrize(
    ("name", "expression", "diagnosis", "fact"),
    [
        ("can_fast_attack", "k", "not-missing", Said("opposite")),
        ("can_fast_attack", "False", "parameter-unused", Said("constant-answer", answer="False")),
        ("can_spy", "k and a and p", "and-for-or", None),
        ("can_spy", "k or a and p", "and-for-or", None),
        ("can_spy", "not k and a and not p", "one-example", None),
        ("can_spy", "k or a", "parameter-unused", Said("fact-ignored", fact=PRISONER.when_true)),
        ("can_spy", "k or not a or p", "not-too-many", Said("part-inverted", this=ARCHER.when_true)),
        ("can_signal_prisoner", "a and p", "not-missing", Said("part-inverted", this=ARCHER.when_true)),
        ("can_signal_prisoner", "not a or p", "or-for-and", None),
        ("can_signal_prisoner", "p", "condition-missing", Said("fact-ignored", fact=ARCHER.when_true)),
        ("can_free_prisoner", "p and not a and (d or not k)", "dog-needs-prisoner", None),
        ("can_free_prisoner", "d and not a", "only-the-dog", None),
        ("can_free_prisoner", "p and not (k or a)", "only-sneaking", None),
        ("can_free_prisoner", "not k and not a and (d or p)", "dog-needs-knight", None),
        ("can_free_prisoner", "d and not a or p and not (k and a)", "not-both-for-neither", None),
        ("can_free_prisoner", "not a and (not d or p and not k)", "not-missing", Said("part-inverted", this=DOG.when_true)),
        ("stealth_attack_damage", "12 if seen else 7", "not-missing", Said("opposite")),
        ("stealth_attack_damage", "'7' if seen else '12'", "quoted-value", None),
        ("stealth_attack_damage", "7.0 if seen else 12.0", "decimal-result", None),
    ],
)  # fmt: skip
def test_diagnoses(name, expression, diagnosis, fact):
    result = result_for(name, expression)
    assert diagnosis_of(result) == Said(diagnosis)
    assert fact is None or fact in facts_of(result)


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
    result = result_for("can_signal_prisoner", "a and not p")
    assert result.failing_case == (False, True)
    assert result.story == [
        Said(facts=[ARCHER.when_false, PRISONER.when_true]),
        Said(got="False", expected="True"),
    ]


def test_no_diagnosis_is_untrue_of_any_possible_can_spy():
    rows = list(product((False, True), repeat=3))
    people = [(each.when_true, each.when_false) for each in (KNIGHT, ARCHER, PRISONER)]
    undiagnosed = 0
    for results in product((False, True), repeat=8):
        table = dict(zip(rows, results, strict=True))
        found = checked(
            EXERCISES["can_spy"], LESSONS["annalyn"], f"can_spy = lambda *row: {table}[row]"
        )
        assert (found.status == "pass") == all(table[row] == any(row) for row in rows)
        pattern = EXERCISES["can_spy"].diagnose
        outcomes = [Outcome(row, any(row), Observation(table[row])) for row in rows]
        said = found.status != "pass" and pattern(outcomes)
        if not said:
            undiagnosed += 1
            continue
        about = said.values.get("fact") or said.values.get("this")
        who = next((place for place, facts in enumerate(people) if about in facts), 0)
        other = {row: tuple(x != (n == who) for n, x in enumerate(row)) for row in rows}
        claims = {
            "constant-answer": len(set(results)) == 1,
            "opposite": all(table[row] != any(row) for row in rows),
            "one-example": sum(results) == 1,
            "part-inverted": all(table[row] == any(other[row]) for row in rows),
            "fact-ignored": all(table[row] == table[other[row]] for row in rows),
            "needless-condition": len({row[who] for row in rows if table[row]}) == 1,
            "and-for-or": not all(table[row] for row in rows if sum(row) == 1),
        }
        assert claims[said.id], said
    assert undiagnosed > 100  # Most tables have no story, and get the plain counterexample.


def test_the_figure_is_the_whole_truth_table():
    figure = result_for("can_free_prisoner", "d and not a").figure
    assert len(figure.data["rows"]) == len(EXERCISES["can_free_prisoner"].cases) == 16
    assert [row for row, *_, agrees in figure.data["rows"] if not agrees] == [
        (False, False, True, False)
    ]
