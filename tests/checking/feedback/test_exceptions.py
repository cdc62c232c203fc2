"""Errors in words, under any cell."""

import sys

import pytest

from lessons import language
from lessons.checking.feedback.exceptions import cause_of
from lessons.checking.running.problem import Problem
from lessons.jupyter.widgets.cards import explain_cell
from tests.support import Said, diagnosis_of, facts_of, listen, result_of, run_cell

GIVEN = "pet = {'hunger': 1}\nx = True\ntext = 'abc'\nsquares = [1]"
SAME_QUOTES = [('f"{pet["hunger"]}"', "same-quotes")] * (sys.version_info < (3, 12))


@pytest.mark.parametrize(
    ("cell", "diagnosis"),
    [
        ("x && x", "other-language"),
        ("y = !x", "other-language"),
        ("if x:\n    pass\nelse if x:\n    pass", "other-language"),
        ("legs = dogs x 4", "times-sign"),
        ("print(1, end=...32)", "dots-left"),
        ("print(1, end=)", "value-missing"),
        ("y = x and x\nor x", "line-broken"),
        ("def f(cat):\n    return pet['food']\nf({'food': 1})", "other-dictionary"),
        ("import ipywidgets\nipywidgets.Label().value = pet", "label-needs-text"),
        ("3x4", "times-sign"),
        ("squares[2col]", "times-sign"),
        ("def f():\n    return return 1", "word-twice"),
        ("x++", "other-language"),
        ("Not x", "capital-keyword"),
        ("def f():\n    Return 1", "capital-keyword"),
        ("Def f():\n    return 1", "capital-keyword"),
        ("def f()\n    return 1", "missing-colon"),
        ("if x:\n    pass\nelse\n    pass", "missing-colon"),
        ("print(x", "unclosed-bracket"),
        ("print(x))", "unmatched-bracket"),
        ("print('a)", "unclosed-quote"),
        ("{'a': 1 'b': 2}", "nothing-between"),
        *SAME_QUOTES,
        ("print(\u201ca\u201d)", "curly-quotes"),
        ("x\u200b = 1", "invisible-character"),
        ("def f():\n    y = 1\n  return y", "uneven-indentation"),
        ("def f():\n    y = 1\nreturn y", "return-outside"),
        ("def f():\nreturn 1", "not-indented"),
        ('{"health" = 100}', "equals-in-dictionary"),
        ("def f(y):\n    return y = False", "assignment-in-return"),
        ("if x = 1:\n    pass", "assignment-for-comparison"),
        ("print(x, end=1, 2)", "values-without-brackets"),
        ("squares.index(1) = 0", "cannot-assign"),
        ("squares.count(feed)", "not-defined"),
        ("pet.hunger", "dot-for-brackets"),
        ("pet('hunger')", "round-for-square"),
        ("pet['Hunger']", "misspelt-key"),
        ("pet[hunger]", "missing-quotes"),
        ("student_name = Ada", "missing-quotes"),
        ("False or true", "lower-case-constant"),
        ("text + 1", "text-plus-number"),
        ("squares + 1", "kinds-do-not-mix"),
        ("text[0] = '*'", "cannot-be-changed"),
        ("for n in 3:\n    pass", "loop-over-a-number"),
        ("range(4 / 2)", "decimal-for-whole"),
        ("squares = squares.append(2)\nsquares[0]", "none-used"),
        ("squares[1]", "past-the-end"),
        ("sqares", "misspelt-name"),
        ("check('rest')", "set-up-not-run"),
    ],
)
def test_the_cause_and_its_place(variables, cell, diagnosis):
    run_cell(GIVEN)
    found = cause_of(Problem.from_exception(run_cell(cell).error_in_exec, cell))
    assert found.message.id == diagnosis
    assert found.locations[0].line in cell.split("\n")


@pytest.mark.parametrize("cell", ["1 + 1", "raise ValueError('of my own')"])
def test_with_no_known_cause_nothing_is_said(screen, variables, cell):
    explain_cell(run_cell(cell))
    assert screen == []


def test_an_indentation_error_keeps_its_name_and_its_spaces():
    result = result_of("rest", "def rest(pet):\n    pet['sleep'] = 0\n  return pet")
    assert facts_of(result)[0].values["error"].startswith("IndentationError: unindent does not")
    assert [each.line for each in result.locations] == ["  return pet"]


def test_a_check_that_is_indented_too_far_does_not_go_unnoticed(screen, variables, monkeypatch):
    messages_in = listen(monkeypatch)
    explain_cell(run_cell("def rest(pet):\n    return pet\n\n    check('rest')"))
    assert Said("command-indented", name="check") in messages_in(screen[0].text)


def test_an_unknown_name_is_told_with_those_that_the_function_has():
    result = result_of("can_spy", "def can_spy(k, a, p):\n    return knight or archer")
    assert diagnosis_of(result) == Said("unknown-name", name="knight", own=["k", "a", "p"])


@pytest.mark.parametrize(
    ("cell", "word"),
    [("y = Falso", "False"), ("y = non x", "not"), ("x o x", "or"), ("se x: 1", "if")],
)
def test_a_word_of_the_learners_own_language(variables, cell, word):
    run_cell(GIVEN)
    problem = Problem.from_exception(run_cell(cell).error_in_exec, cell)
    with language.speaking("it"):
        assert cause_of(problem).message.values == {"word": word}
