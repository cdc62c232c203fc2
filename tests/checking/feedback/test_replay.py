from dataclasses import replace

import pytest

from lessons import watch
from lessons.checking.exercise import Figure
from lessons.checking.feedback.replay import MAX_STEPS
from lessons.jupyter.rendering import render
from lessons.jupyter.widgets.cards import render_result
from tests.support import Said, edited, listen, model, result_of, run_cell


def test_it_follows_the_failing_case():
    code = edited("feed", "> 8", ">= 8", "    return", "    print('full')\n    return")
    call, test, food, hunger, printing, result = result_of("feed", code).replay
    assert [step.event for step in (call, test, result)] == ["call", "true", "return"]
    assert ('pet["hunger"] >= 8', "True") in test.parts
    assert ('pet["hunger"]', "8") in test.parts
    assert (food.changed, hunger.changed) == (['pet["food"]'], ['pet["hunger"]'])
    assert (hunger.variables['pet["hunger"]'], printing.printed) == ("-1", "full\n")
    assert "'hunger': -1" in result.value


def test_a_part_that_python_skips_has_no_value():
    step = result_of("can_spy", "def can_spy(k, a, p):\n    return k and a and p").replay[-1]
    assert step.parts[-1][1] == "False"
    assert len(step.parts) < 3


def test_it_ends_at_the_error():
    step = result_of("rest", "def rest(pet):\n    x = 1\n    return pet['nap']").replay[-1]
    assert (step.event, step.number, step.value) == ("error", 3, "KeyError")


@pytest.mark.parametrize("loop", ["for n in range(5000):", "while True:"])
def test_long_loops_are_folded(loop):
    result = result_of("slide_end", f"def slide_end(s):\n    {loop}\n        s += 1\n    return s")
    assert "folded" in [step.event for step in result.replay]
    assert len(result.replay) <= MAX_STEPS + 2
    html = render("widgets/result.html", result=result)
    assert len(html) < 20_000
    assert "<script" not in html


def test_watch_works_on_copies(screen, variables):
    run_cell(f"{model('new_pet')}\n{model('buy_food')}\npet = new_pet()")
    watch(variables["buy_food"], variables["pet"])
    assert "'food': 11" in screen[0].text
    assert screen[0].html.count('type="radio"') == 5
    assert variables["pet"]["food"] == 10


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), Said(call="watch(feed, pet)")),
        ((3,), Said(call="watch(feed, pet)")),
        ((print,), Said(call="watch(feed, pet)")),
        (("rest",), Said(error="TypeError: rest() missing 1 required positional argument: 'pet'")),
        (("rest", 3), Said(error="TypeError: 'int' object does not support item assignment")),
    ],
)  # fmt: skip
def test_watch_explains_bad_input(screen, variables, monkeypatch, arguments, message):
    messages_in = listen(monkeypatch)
    run_cell(model("rest"))
    watch(*arguments)
    assert message in messages_in(screen[0].text)


@pytest.mark.parametrize("line", ["[1 / 0 for n in [1]]", "(lambda: 1 / 0)()"])
def test_an_error_in_an_inner_scope_is_a_step_of_the_function_around_it(monkeypatch, line):
    messages_in = listen(monkeypatch)
    result = result_of("rest", f"def rest(pet):\n    return {line}")
    assert (result.replay[-1].function, result.replay[-1].event) == ("rest", "error")
    assert Said(kind="ZeroDivisionError") in messages_in(
        render("widgets/result.html", result=result)
    )


def test_a_card_does_without_a_figure_that_cannot_be_drawn():
    result = replace(
        result_of("rest", "def rest(pet): return pet"), figure=Figure("no/such.html", {})
    )
    assert result.story[-1].__html__() in render_result(result)


def test_a_key_with_an_apostrophe_is_shown_as_it_was_typed():
    step = result_of("rest", """def rest(pet):\n    d = {"it's": 1}\n    return d""").replay[-1]
    assert step.variables["""d["it's"]"""] == "1"
