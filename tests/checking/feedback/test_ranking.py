"""The faulty line and its diagnosis: proved by a repair, or read from the code."""

import json
import random
from statistics import median

import pytest

from lessons import check, hint
from lessons.checking.feedback.repair import workbench
from tests.benchmarks.diagnoses import WRONG_ANSWERS, marked_lines, tried
from tests.support import (
    EXERCISES,
    Said,
    diagnosis_of,
    edited,
    facts_of,
    listen,
    model,
    result_of,
    run_cell,
)

MEAL = '        pet["food"] -= 1\n        pet["hunger"] -= 9'
BOTH_PLANS = """def can_free_prisoner(k, a, p, d):
    free = d and not a
    free = p and not k and not a
    return free"""
STALE_COPY = edited(
    "tick",
    '    pet["hunger"] += 1\n',
    '    hunger = pet["hunger"]\n    pet["hunger"] += 1\n',
    'if pet["hunger"] >= 80',
    "if hunger >= 80",
)
UNKEPT = """def further(square, steps):
    return (square + steps) % 60

def slide_end(square):
    if square % 15 == 5:
        further(square, 4)
    return square"""
RENAMING = """def bumped(theirs, rival, square):
    for step in theirs:
        if square_of(step, rival) == square:
            step = START
    return theirs"""
SPENDTHRIFT = """def caretaker(pet):
    if pet["hunger"] > 50 and pet["food"]:
        return "f"
    return "b"
"""
HABITS = """def caretaker(pet):
    if pet["hunger"] > 100:
        return "f"
    if pet["sleep"] > 70:
        return "s"
    if pet["food"] < 2:
        return "t"
"""


@pytest.mark.parametrize(
    ("name", "code", "diagnosis", "line"),
    [
        ("rest", edited("rest", "return pet", "return rest"), "returns-itself", "return rest"),
        ("feed", edited("feed", 'if pet["hunger"]', "if hunger"), "key-as-variable", "if hunger"),
        ("rest", edited("rest", "    return pet", ""), "no-last-return", None),
        ("tick", edited("tick", '"] += 9', '"] + 9'), "value-thrown-away", "+ 9"),
        ("describe", edited("describe", "Sleep: {pet['sleep", "Sleep: {pet['hunger"), "key", "Sleep"),
        (
            "buy_food",
            edited("buy_food", "    if ", "    cost = 9\n    if ", '    pet["food"] +', 'pet["food"] +'),
            "outside-its-block",
            'pet["food"] += 1',
        ),
        ("can_free_prisoner", BOTH_PLANS, "result-overwritten", "free = p and"),
        ("locate", edited("locate", "< 60", "< 59"), "number", "< 59"),
        ("draw_board", edited("draw_board", '"\\n".join', '"/n".join'), "text", "/n"),
        ("feed", edited("feed", "> 8", ">= 8"), "boundary", ">= 8"),
        ("feed", edited("feed", " and ", " or "), "and-or", " or "),
        ("tick", STALE_COPY, "stale-copy", "if hunger >= 80"),
        ("tick", edited("tick", '-= 1\n', "-= 1\n        return pet\n"), "return-too-early", "return pet"),
        ("rest", "def rest(pet):\n    return pet\n    pet['sleep'] = 0", "unreachable", "return pet"),
        ("can_spy", edited("can_spy", "    return", "    knight_is_awake = True\n    return"), "parameter-overwritten", "= True"),
        ("can_fast_attack", "def can_fast_attack(k):\n    if k:\n        return False\n    print(True)", "print-for-return", "print"),
        ("locate", edited("locate", "row, col = quarter_turn", "return quarter_turn"), "return-in-loop", "return quarter"),
        ("feed", edited("feed", '"food"] > 0', '"food"] == True'), "kinds-compared", "== True"),
        ("square_of", edited("square_of", "== START", '== "START"'), "quoted-value", "START"),
        ("has_won", "def has_won(mine):\n    return mine == HOME", "kinds-compared", "HOME"),
        ("has_won", "def has_won(mine):\n    if len(mine) > 4:\n        return True", "path-without-return", None),
        ("bumped", RENAMING, "item-replaced", "step = START"),
        ("slide_end", UNKEPT, "value-thrown-away", "further(square, 4)"),
        ("can_fast_attack", "def can_fast_attack(k):\n    True", "no-return", "True"),
        ("stealth_attack_damage", "def stealth_attack_damage(seen):\n    12", "no-return", "12"),
        ("rest", edited("rest", "    return pet", "    check('rest')"), "command-indented", "check"),
        ("rest", edited("rest", "    return pet", "    progress()"), "command-indented", "progress"),
    ],
)  # fmt: skip
def test_the_diagnosis_and_its_line(name, code, diagnosis, line):
    result = result_of(name, "from lessons import check, progress", code)
    assert result.diagnoses[0].id == diagnosis
    blamed = [each.line for each in result.locations if each.is_blamed]
    assert any(line in each for each in blamed) if line else not blamed


@pytest.mark.parametrize(
    ("code", "diagnosis"), [(HABITS, "starved-with-food"), (SPENDTHRIFT, "money-on-potions")]
)
def test_a_caretaker_is_told_how_its_pet_died(code, diagnosis):
    assert diagnosis_of(result_of("caretaker", code)) == Said(diagnosis)


def test_blank_lines_are_not_called_spaces():
    code = edited("draw_board", "(characters))", '(characters) + "\\n")')
    assert Said("blank-lines") in facts_of(result_of("draw_board", code))


def test_two_slips_are_both_marked():
    result = result_of("feed", edited("feed", "> 8", ">= 8", "-= 9", "+= 9"))
    assert len({place.number for place in result.locations}) == 2
    assert result.diagnoses == [Said("boundary", number=3), Said("operator", number=5)]


def test_a_cell_that_redefines_another_exercise():
    cells = model("buy_potion"), edited("buy_food", "def buy_food", "def buy_potion")
    assert result_of("buy_food", *cells).diagnoses[0].id == "redefines-another"
    assert result_of("buy_potion", *cells).status == "pass"


def test_the_fixed_line_is_folded_under_the_hints(screen, variables, monkeypatch):
    messages_in = listen(monkeypatch)
    run_cell(edited("feed", "> 8", ">= 8"))
    check("feed"), hint("feed"), hint("feed"), hint("feed")
    above_the_last_hint, _hint, inside_it = screen[0].html.rpartition('<details class="hint">')
    assert Said(number=3, total=3) in messages_in(inside_it)
    assert ("&gt; 8" in above_the_last_hint, "&gt; 8" in inside_it) == (False, True)
    assert ["pet['hunger'] > 8" in each.text for each in screen[1:]] == [False, False, True]
    assert "&gt; 8" in screen[3].html.partition("<details>")[2]


@pytest.mark.parametrize("name", ["tick", "feed", "locate", "can_free_prisoner", "describe"])
def test_the_model_answer_is_never_laid_over_theirs(name):
    first = EXERCISES[name].parameters[0]
    code = f"{model(name).splitlines()[0]}\n    return {first}"
    assert result_of(name, code).fixed == ""


def test_explaining_changes_no_variable_and_no_grade(screen, variables, monkeypatch):
    run_cell(
        "seen = []\n"
        + edited("feed", "> 8", ">= 8", "    return", "    seen.append(1)\n    return")
    )
    dice, messages_in = random.getstate(), listen(monkeypatch)
    check("feed")
    assert Said("boundary") in messages_in(screen[0].text)
    assert (variables["seen"], random.getstate()) == ([], dice)
    monkeypatch.setattr(workbench, "_budget_for", lambda _exercise: 0)
    result = result_of("feed", edited("feed", "> 8", ">= 8"))
    assert (result.status, result.fixed) == ("wrong", "")


def test_the_same_answer_gets_the_same_card_in_another_notebook():
    code = "import random\n" + edited("feed", "> 8", "> random.randrange(20)")
    first = result_of("feed", code)
    random.random()
    second = result_of("feed", code)
    assert first.replay is not second.replay  # So it did not come from the cache.
    assert str(first) == str(second)


def test_no_edit_reaches_a_variable_of_the_same_name_as_a_local(screen, variables):
    for name in ("slide_end", "quarter_turn", "locate"):
        run_cell(model(name))
    run_cell(
        "grid, lines = [['a']], ['b']\n" + edited("draw_board", "grid.append(list(line))", "pass")
    )
    check("draw_board")
    assert (variables["grid"], variables["lines"]) == ([["a"]], ["b"])


def test_no_edit_is_tried_on_code_that_could_do_harm():
    writes = "    open('log', 'a').close()\n    return pet"
    result = result_of("feed", edited("feed", "> 8", ">= 8", "    return pet", writes))
    assert (result.status, result.fixed) == ("wrong", "")


def test_most_messy_answers_get_a_short_card_with_a_faulty_line():
    answers = json.loads((WRONG_ANSWERS / "sixth.json").read_bytes())
    results = [tried(each["exercise"], each["code"])[0] for each in answers]
    marks = [marked_lines(result, each) for result, each in zip(results, answers, strict=True)]
    assert "pass" not in {result.status for result in results}
    blamed = [ok for pair in zip(results, answers, strict=True) for ok in marked_lines(*pair, True)]
    assert sum(map(any, marks)) >= 85
    assert blamed.count(False) <= 0.05 * len(blamed)
    assert median(len(str(result).split()) for result in results) <= 70
