"""What can go wrong in any exercise."""

import pytest

from lessons.checking.feedback.declared_mistakes import code_with
from lessons.jupyter.rendering import render
from tests.support import EXERCISES, model, result_of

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
    ("body", "status", "words"),
    [
        ("print(not k)", "wrong", "only `return` hands it"),
        ("not k", "wrong", "Put `return` in front"),
        ("return None", "wrong", "word for nothing"),
        ("if not k: return True", "wrong", "Every way through it"),
        ("return str(not k)", "wrong", "no quotes"),
        ("return 1 - k", "wrong", "That is a number"),
        ("return 10 ** 9999", "wrong", "It should return `True`"),
        ("x = []; x += [x] * 50; return x", "wrong", "It should return `True`"),
        ("return '\\ud800'", "wrong", "ud800"),
        ("yield not k", "wrong", "generator"),
        ("return true", "error", "`True`, with one capital"),
        ("return 1 / 0", "error", "return 1 / 0\nThis divides by 0"),
        ("raise KeyboardInterrupt", "error", "KeyboardInterrupt"),
        ("return input()", "error", "asked for `input()`"),
        ("raise SystemExit", "error", "called `exit()`"),
        ("return can_fast_attack(k)", "error", "calls itself"),
        ("while True: pass", "error", "still running"),
        ("while True: print('x' * 1000)", "error", "still running"),
    ],
)
def test_general_mistakes(body, status, words):
    result = attack(body)
    assert result.status == status
    assert words in str(result)
    assert "lessons" not in str(result)
    assert len(render("widgets/result.html", result=result).encode()) < 9_000


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        ("", "not started", "Run the cell that defines it"),
        ("def canSpy(k, a, p): return True", "not started", "found `canSpy`"),
        ("def can_spi(k, a, p): return True", "not started", "found `can_spi`"),
        ("def can_spy(k, a): return k or a", "error", "is given 3 values"),
        ("can_spy = True", "error", "is not a function"),
        (EQUAL_TO_ALL.format("") + "def can_spy(*x): return Yes()", "wrong", "Yes"),
        (EQUAL_TO_ALL.format("int") + "def can_spy(*x): return Yes()", "wrong", "a number"),
        ("from lessons.annalyn.rules import can_spy", "wrong", "own model answer"),
        (
            "from lessons.annalyn import rules\ndef can_spy(*x): return rules.can_spy(*x)",
            "wrong",
            "own model answer",
        ),
    ],
)
def test_definitions(code, status, words):
    result = result_of("can_spy", code)
    assert result.status == status
    assert words in str(result)


def test_another_exercise_is_not_taken_for_a_misspelling():
    assert "I found" not in str(result_of("buy_food", model("buy_potion")))


def test_swapped_parameters():
    code = model("can_signal_prisoner").replace(
        "archer_is_awake, prisoner_is_awake", "prisoner_is_awake, archer_is_awake"
    )
    assert "different order" in str(result_of("can_signal_prisoner", code))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return k == False", "no need to compare"),
        ("if not k:\n        return True\n    else:\n        return False", "write `return x`"),
        ("if not k:\n        return True\n    return False", "write `return x`"),
    ],
)
def test_a_style_tip_never_costs_the_point(body, words):
    result = attack(body)
    assert result.status == "pass"
    assert [words in str(tip) for tip in result.tips] == [True]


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
