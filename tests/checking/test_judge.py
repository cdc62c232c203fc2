"""What can go wrong in any exercise."""

from unittest.mock import ANY

import pytest

from lessons.checking.feedback.declared_mistakes import code_with
from lessons.checking.feedback.exceptions import STOPS, describe_type
from lessons.jupyter.rendering import render
from tests.support import EXERCISES, Said, diagnosis_of, facts_of, model, result_of

EQUAL_TO_ALL = "class Yes({}):\n    def __eq__(self, other): return True\n    __hash__ = None\n"


def attack(body):
    return result_of("can_fast_attack", f"def can_fast_attack(k):\n    {body}")


@pytest.mark.parametrize("name", EXERCISES)
def test_the_shown_answer_passes_and_the_starter_is_not_started(name):
    assert "->" not in model(name)
    result = result_of(name, model(name))
    assert (result.status, result.tips) == ("pass", [])
    assert result_of(name, EXERCISES[name].starter).status == "not started"
    assert 1 <= len(EXERCISES[name].hints) <= 3


@pytest.mark.parametrize(
    ("name", "index"),
    [(name, index) for name, each in EXERCISES.items() for index in range(len(each.mistakes))],
)
def test_every_declared_mistake_is_caught_and_named(name, index):
    exercise = EXERCISES[name]
    mistake = exercise.mistakes[index]
    # Under other names, the helpers' mistakes are this answer's own.
    code = code_with(exercise, [mistake])
    for helper in exercise.helpers:
        code = code.replace(f"{helper.name}(", f"my_{helper.name}(")
    result = result_of(name, f"{model('slide_end')}\n{code}")
    named = [said for said in result.diagnoses if said.id]
    assert (result.status, named) == ("wrong", [mistake.diagnosis])


@pytest.mark.parametrize("body", ["...", "pass", '"""Words."""', '"""Words."""\n    pass'])
def test_not_started(body):
    assert attack(body).status == "not started"


@pytest.mark.parametrize(
    ("body", "status", "diagnosis", "fact"),
    [
        ("print(not k)", "wrong", Said("print-for-return"), None),
        ("not k", "wrong", Said("no-return"), None),
        ("return None", "wrong", ANY, Said(got="None", expected="True")),
        ("if not k: return True", "wrong", Said("no-last-return"), None),
        ("return str(not k)", "wrong", Said("part-too-many", part="str(not k)"), None),
        ("return 1 - k", "wrong", ANY, Said(got="1", expected="True")),
        ("return 10 ** 9999", "wrong", ANY, Said(got="<int …>", expected="True")),
        ("x = []; x += [x] * 50; return x", "wrong", ANY, Said(got="<list …>", expected="True")),
        ("return '\\ud800'", "wrong", ANY, Said(got="'\\ud800'")),
        ("yield not k", "wrong", Said("wrong-kind", got=describe_type("generator")), None),
        ("return true", "error", Said("lower-case-constant", word="True"), None),
        ("return 1 / 0", "error", Said("division-by-zero"), None),
        ("raise KeyboardInterrupt", "error", ANY, Said(error="KeyboardInterrupt")),
        ("return input()", "error", Said("input-in-answer"), STOPS["input"]),
        ("raise SystemExit", "error", ANY, STOPS["exit"]),
        ("return can_fast_attack(k)", "error", Said("endless-recursion"), None),
        ("while True: pass", "error", Said("loop-never-changes"), STOPS["endless"]),
        ("while True: print('x' * 1000)", "error", Said("loop-never-changes"), STOPS["endless"]),
    ],
)  # fmt: skip
def test_general_mistakes(body, status, diagnosis, fact):
    result = attack(body)
    assert (result.status, result.diagnoses[0]) == (status, diagnosis)
    assert fact is None or fact in facts_of(result)
    if status == "error" and diagnosis is not ANY:
        assert [each.line.strip() for each in result.locations] == [body]
    assert "lessons" not in str(result)
    assert len(render("widgets/result.html", result=result).encode()) < 9_000


@pytest.mark.parametrize(
    ("code", "status", "diagnosis"),
    [
        ("def canSpy(k, a, p): return True", "not started", Said("misnamed", found="canSpy")),
        ("def can_spi(k, a, p): return True", "not started", Said("misnamed", found="can_spi")),
        ("def can_spy(k, a): return k or a", "error", Said("wrong-parameters", count=3)),
        ("can_spy = True", "error", Said("not-a-function", name="can_spy")),
        (EQUAL_TO_ALL.format("") + "def can_spy(*x): return Yes()", "wrong", Said("wrong-kind", got=describe_type("Yes"))),
        (EQUAL_TO_ALL.format("int") + "def can_spy(*x): return Yes()", "wrong", Said("number-for-boolean")),
        ("from lessons.annalyn.rules import can_spy", "wrong", Said("borrowed")),
        ("from lessons.annalyn import rules\ndef can_spy(*x): return rules.can_spy(*x)", "wrong", Said("borrowed")),
    ],
)  # fmt: skip
def test_definitions(code, status, diagnosis):
    result = result_of("can_spy", code)
    assert (result.status, diagnosis_of(result)) == (status, diagnosis)


@pytest.mark.parametrize("code", ["", model("buy_potion")], ids=["nothing", "another exercise"])
def test_an_answer_that_was_never_run_is_not_taken_for_a_misspelling(code):
    result = result_of("buy_food", code)
    assert (result.status, diagnosis_of(result)) == ("not started", None)
    assert facts_of(result) == [Said(name="buy_food")]


def test_swapped_parameters():
    code = model("can_signal_prisoner").replace(
        "archer_is_awake, prisoner_is_awake", "prisoner_is_awake, archer_is_awake"
    )
    heading = "def can_signal_prisoner(archer_is_awake, prisoner_is_awake):"
    assert diagnosis_of(result_of("can_signal_prisoner", code)) == Said(
        "swapped-parameters", line=heading
    )


def test_a_style_tip_never_costs_the_point():
    comparing, with_else, without_else = results = [
        attack("return k == False"),
        attack("if not k:\n        return True\n    else:\n        return False"),
        attack("if not k:\n        return True\n    return False"),
    ]
    assert [(result.status, len(result.tips)) for result in results] == [("pass", 1)] * 3
    assert comparing.tips != with_else.tips == without_else.tips


@pytest.mark.parametrize(
    "name", ["can_spy", "describe", "tick", "caretaker", "locate", "draw_board"]
)
@pytest.mark.parametrize(
    "body", ["return '<img src=x>'", "print('<img>')", "raise ValueError('<img>')"]
)
def test_the_learners_text_is_never_markup(name, body):
    html = render("widgets/result.html", result=result_of(name, f"def {name}(*x): {body}"))
    assert "<img" not in html
    assert "&lt;" in html


@pytest.mark.parametrize("name", EXERCISES)
def test_no_result_of_any_shape_breaks_the_judge(name):
    shapes = [
        "0",
        "-1",
        "''",
        "[]",
        "{}",
        "[[], []]",
        "(99, 99)",
        "{1: 2}",
        "{1}",
        "1.5",
        "b'x'",
        "print",
    ]
    for shape in [*shapes, "float('nan')", "{'<object>': [1]}"]:
        result = result_of(name, f"def {name}(*x): return {shape}")
        assert result.status == "wrong"
        assert name in render("widgets/result.html", result=result)
