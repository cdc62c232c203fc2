"""Answers on which a plausible explanation is untrue. Each must get the true one."""

import pytest

from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.feedback.differences import describe
from lessons.checking.feedback.exceptions import cause_of, describe_type
from lessons.checking.running.problem import Problem
from tests.support import (
    Said,
    checked,
    diagnosis_of,
    edited,
    facts_of,
    model,
    result_of,
    run_cell,
    run_module,
)

ANY_EXAMPLE = """def is_good_landing(rule):
    if rule(0, 3) == 3:
        return True
    if rule(1, 5) == 10:
        return True
    if rule(10, 3) == 16:
        return True
    if rule(55, 3) == 58:
        return True
    if rule(63, 8) == 65:
        return True
    return False"""
NEVER_UPDATED = """def longest_move(moves, card):
    most = 0
    best = moves[0]
    for move in moves:
        gain = landing(move, card) - move
        if gain > most:
            best = move
    return best"""
ELSE_RETURNS = """def can_spy(knight_is_awake, archer_is_awake, prisoner_is_awake):
    if knight_is_awake:
        return True
    else:
        return False
    if archer_is_awake:
        return True
    return prisoner_is_awake"""
LIST = describe_type("list")
CAP = '    if pet["health"] > 100:\n        pet["health"] = 100\n    return pet'


@pytest.mark.parametrize(
    ("code", "diagnosis", "marked"),
    [
        (edited("is_good_landing", "rule(25, 3) != 31", "rule(10, 3) != 13"), Said("number", part="13"), ["!= 13"]),
        (ANY_EXAMPLE, Said("return-decides-alone"), ["return True"] * 5),
        (edited("is_good_landing", "rule(", "landing(") + "\n" + model("landing"), Said("parameter-unused", name="rule"), []),
        (edited("draw_board", "[row][2 * col]", "[2 * row][col]"), Said("sum-misplaced"), ["[2 * row][col]"]),
        (NEVER_UPDATED, Said("never-updated", name="most"), ["gain > most"]),
        (ELSE_RETURNS, Said("unreachable", number=6), ["return False"]),
        (edited("feed", 'pet["food"] > 0', '"food"'), Said("always-true", part='"food"'), ['and "food"']),
        (edited("shuffled_deck", "for copy in range(4):\n            deck.append(card)", "deck.append([card] * 4)"), Said("list-appended"), ["[card] * 4"]),
        (edited("shuffled_deck", "random.seed(seed)", "random.seed = seed"), Said("library-rebound", name="random.seed"), ["random.seed = seed"]),
        (edited("play_race", "[[START, START, START, START], [START, START, START, START]]", "[[START] * 4] * 2"), Said("list-shared"), ["* 4] * 2"]),
        (edited("give_potion", "    return pet", CAP), Said("line-too-many"), ["100"]),
        ("def can_fast_attack(knight_is_awake):\n    return knight_is_not_awake", Said("unknown-name", own=["knight_is_awake"]), ["not_awake"]),
        ("def describe(pet):\n    return 'Food: ' + pet['food']", Said("text-plus-number"), ["Food: "]),
        ("def can_fast_attack(k):\n    return True when the knight is asleep", Said("sentence-for-code"), ["when the"]),
        ("def can_spy(k, a, p):\n    return k\n    return a\n    return p", Said("unreachable", number=3), ["return k"]),
        (edited("play_race", "[START, START, START, START]", "[START] * 4", "pawns = move_pawn(", "("), Said("endless-loop"), []),
        (edited("my_strategy", "bumped(theirs, 1, square_of(landing(step, card), 0)) != theirs", "False", "step > best", "step < best"), Said("too-weak"), []),
        ("del random\n" + model("shuffled_deck"), Said("not-imported", name="random"), ["random.seed"]),
    ],
    ids=range(18),
)  # fmt: skip
def test_the_card_gives_the_real_cause_and_marks_only_its_lines(code, diagnosis, marked):
    result = result_of(code.partition("def ")[2].partition("(")[0], code)
    lines = list(
        {
            location.number: location.line for location in result.locations if location.is_blamed
        }.values()
    )
    assert diagnosis_of(result) == diagnosis
    assert len(lines) == len(marked), lines
    assert all(part in line for part, line in zip(marked, lines, strict=True)), lines


def test_a_handler_is_not_taken_for_a_misspelt_exercise():
    result = result_of("tick", "def tick(pet): ...", "def on_tick(): print(1)")
    assert (result.status, result.diagnoses) == ("not started", ())


@pytest.mark.parametrize(
    ("cell", "diagnosis"),
    [
        ("student_name = Mia Rossi", "missing-quotes"),
        ("def f():\n    return check('rest')\nf()", "set-up-not-run"),
    ],
)
def test_errors_in_any_cell(variables, cell, diagnosis):
    found = cause_of(Problem.from_exception(run_cell(cell).error_in_exec, cell))
    assert found.message.id == diagnosis


@pytest.mark.parametrize(
    ("cell", "line", "diagnosis"),
    [
        ("def f(k):\n    return k =! True", "    return k =! True", "comparison-misspelt"),
        ("total = max(1,\n    2", "total = max(1,", "unclosed-bracket"),
    ],
)
def test_ipythons_rewriting_of_a_cell_is_not_shown(variables, tmp_path, cell, line, diagnosis):
    message = cause_of(Problem.from_exception(run_cell(cell).error_in_exec, cell)).message
    assert message.id == diagnosis
    probe = f"""
from IPython import InteractiveShell
shell = InteractiveShell.instance()
shell.run_cell("import lessons")
shell.run_cell({cell!r})
"""
    (tmp_path / "probe.py").write_text(probe, "utf-8")
    assert f"{line}\n{message}" in run_module("probe", cwd=tmp_path).stdout


def flip(xs):
    xs.reverse()


def without_twos(xs):
    return [x for x in xs if x != 2]


def counts(words):
    return {word.lower(): len(word) for word in words}


def size(xs):
    return len(xs)


def greeting(xs):
    return f"Hello, number {xs[0]}!"


def result_for(model, body):
    cases = [(["Ab", "c"],)] if model is counts else [([3, 2, 2, 1],), ([2, 5, 4],), ([7, 1, 2],)]
    exercise = Exercise(model, cases)
    code = f"def {model.__name__}(xs):\n    {body}"
    return checked(exercise, Lesson("mine", "Mine", [exercise]), code)


@pytest.mark.parametrize(
    ("model", "body", "finding"),
    [
        (flip, "xs.reverse()\n    return xs", Said("line-too-many", part="return xs")),
        (without_twos, "for x in xs:\n        if x == 2:\n            xs.remove(x)\n    return xs", Said("list-changed-in-loop", name="xs")),
        (without_twos, "return sorted(x for x in xs if x != 2)", Said("items-reversed")),
        (without_twos, "return tuple(x for x in xs if x != 2)", Said("wrong-kind", got=describe_type("tuple"), needed=LIST)),
        (without_twos, "return (x for x in xs if x != 2)", Said("wrong-kind", got=describe_type("generator"), needed=LIST)),
        (without_twos, "return [[x] for x in xs if x != 2]", Said("wrong-items", got=LIST)),
        (without_twos, "return xs[:1]", Said("items-missing", missing="1")),
        (without_twos, "return list(xs)", Said("items-extra", extra="2, 2")),
        (counts, "return {x: len(x) for x in xs}", Said("keys-capitals")),
        (size, "return len(xs + [0])", Said("part-too-many")),
        (size, "return xs and len", Said("function-result")),
        (greeting, "return f'hello, number {xs[0]}!'.upper()", Said("text-capitals")),
        (greeting, "return f'Hello, number {xs[0]}.'", Said("text-differs", got="'.'", expected="'!'")),
    ],
)  # fmt: skip
def test_a_teachers_exercise_is_told_how_its_result_differs(variables, model, body, finding):
    result = result_for(model, body)
    assert finding in [diagnosis_of(result), *facts_of(result)]
    assert "game" not in str(result)


def test_a_loop_is_not_said_to_lose_its_place_if_a_copy_does_the_same(variables):
    body = "for x in xs:\n        xs.remove(x)\n        return xs"
    assert diagnosis_of(result_for(without_twos, body)) == Said("return-in-loop")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("max([])", "empty-list"),
        ("'a b'.split('')", None),
        ("import random\nrandom.randint(5, 1)", None),
        ("{1: 2}[3]", "no-such-key"),
        ("{1, 2}.remove(3)", None),
        ("set().pop()", None),
    ],
)
def test_only_a_list_is_called_empty_and_only_a_dictionary_lacks_a_key(variables, code, cause):
    found = cause_of(Problem.from_exception(run_cell(code).error_in_exec))
    assert (found and found.message.id) == cause


def test_an_item_that_would_pass_is_not_called_missing():
    assert describe([0.1 + 0.2], [0.3, 7]) == Said("items-missing", missing="7")
    assert describe([0.1 + 0.2], [0.3]) is None
