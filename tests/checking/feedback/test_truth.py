"""Answers on which a plausible explanation is untrue. Each must get the true one."""

import pytest

from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.feedback.differences import describe
from lessons.checking.feedback.exceptions import cause_of
from lessons.checking.running.problem import Problem
from tests.support import checked, edited, model, result_of, run_cell, run_module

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
CAP = '    if pet["health"] > 100:\n        pet["health"] = 100\n    return pet'


@pytest.mark.parametrize(
    ("code", "words", "marked"),
    [
        (edited("is_good_landing", "rule(25, 3) != 31", "rule(10, 3) != 13"), "`13` is not the number", ["!= 13"]),
        (ANY_EXAMPLE, "as soon as one condition holds", ["return True"] * 5),
        (edited("is_good_landing", "rule(", "landing(") + "\n" + model("landing"), "never looks at `rule`", []),
        (edited("draw_board", "[row][2 * col]", "[2 * row][col]"), "wrong one of the two", ["[2 * row][col]"]),
        (NEVER_UPDATED, "`most` is never changed", ["gain > most"]),
        (ELSE_RETURNS, "a `return` has always ended the function", ["return False"]),
        (edited("feed", 'pet["food"] > 0', '"food"'), '`"food"` always counts as true', ['and "food"']),
        (edited("shuffled_deck", "for copy in range(4):\n            deck.append(card)", "deck.append([card] * 4)"), "list of lists", ["[card] * 4"]),
        (edited("shuffled_deck", "random.seed(seed)", "random.seed = seed"), "replaces `random.seed`", ["random.seed = seed"]),
        (edited("play_race", "[[START, START, START, START], [START, START, START, START]]", "[[START] * 4] * 2"), "the very same one", ["* 4] * 2"]),
        (edited("give_potion", "    return pet", CAP), "does not ask for", ["100"]),
        ("def can_fast_attack(knight_is_awake):\n    return knight_is_not_awake", "has `knight_is_awake` to work with", ["not_awake"]),
        ("def describe(pet):\n    return 'Food: ' + pet['food']", "f-string", ["Food: "]),
        ("def can_fast_attack(k):\n    return True when the knight is asleep", "a sentence", ["when the"]),
        ("def can_spy(k, a, p):\n    return k\n    return a\n    return p", "can never run", ["return k"]),
        (edited("play_race", "[START, START, START, START]", "[START] * 4", "pawns = move_pawn(", "("), "never becomes `False`", []),
        (edited("my_strategy", "bumped(theirs, 1, square_of(landing(step, card), 0)) != theirs", "False", "step > best", "step < best"), "luck alone", []),
        ("del random\n" + model("shuffled_deck"), "`random` has not been imported", ["random.seed"]),
    ],
    ids=range(18),
)  # fmt: skip
def test_the_card_gives_the_real_cause_and_marks_only_its_lines(code, words, marked):
    result = result_of(code.partition("def ")[2].partition("(")[0], code)
    lines = list({location.number: location.line for location in result.locations}.values())
    assert words in str(result.diagnoses[0])
    assert len(lines) == len(marked), lines
    assert all(part in line for part, line in zip(marked, lines, strict=True)), lines


def test_a_handler_is_not_taken_for_a_misspelt_exercise():
    result = result_of("tick", "def tick(pet): ...", "def on_tick(): print(1)")
    assert (result.status, result.diagnoses) == ("not started", ())


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("student_name = Mia Rossi", "Text needs quotes"),
        ("check('rest')", "set-up cell has not been run"),
        ("def f():\n    return check('rest')\nf()", "set-up cell has not been run"),
    ],
)
def test_errors_in_any_cell(variables, cell, words):
    assert words in str(
        cause_of(Problem.from_exception(run_cell(cell).error_in_exec, cell)).message
    )


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        (
            "def f(k):\n    return k =! True",
            "    return k =! True\nPython's comparisons are",
        ),
        ("total = max(1,\n    2", "total = max(1,\nThis bracket is opened"),
    ],
)
def test_ipythons_rewriting_of_a_cell_is_not_shown(tmp_path, cell, words):
    probe = f"""
from IPython import InteractiveShell
shell = InteractiveShell.instance()
shell.run_cell("import lessons")
shell.run_cell({cell!r})
"""
    (tmp_path / "probe.py").write_text(probe, "utf-8")
    assert words in run_module("probe", cwd=tmp_path).stdout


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


def card_for(model, body):
    cases = [(["Ab", "c"],)] if model is counts else [([3, 2, 2, 1],), ([2, 5, 4],), ([7, 1, 2],)]
    exercise = Exercise(model, cases)
    code = f"def {model.__name__}(xs):\n    {body}"
    return str(checked(exercise, Lesson("mine", "Mine", [exercise]), code))


@pytest.mark.parametrize(
    ("model", "body", "words"),
    [
        (flip, "xs.reverse()\n    return xs", "    return xs\nThis line does something that"),
        (without_twos, "for x in xs:\n        if x == 2:\n            xs.remove(x)\n    return xs", "loses its place"),
        (without_twos, "return sorted(x for x in xs if x != 2)", "right items, in reverse order"),
        (without_twos, "return tuple(x for x in xs if x != 2)", "a tuple, and it must be a list"),
        (without_twos, "return (x for x in xs if x != 2)", "a `generator`, and it must be a list"),
        (without_twos, "return [[x] for x in xs if x != 2]", "An item of yours is a list"),
        (without_twos, "return xs[:1]", "Yours lacks: `1`"),
        (without_twos, "return list(xs)", "too many: `2, 2`"),
        (counts, "return {x: len(x) for x in xs}", "differ in their capital letters"),
        (size, "return len(xs + [0])", "exactly 1 too high"),
        (size, "return len", "a function, and not its result"),
        (greeting, "return f'hello, number {xs[0]}!'.upper()", "only in their capital letters"),
        (greeting, "return f'Hello, number {xs[0]}.'", "yours has `'.'` in place of `'!'`"),
    ],
)  # fmt: skip
def test_a_teachers_exercise_is_told_how_its_result_differs(variables, model, body, words):
    card = card_for(model, body)
    assert words in card
    assert "game" not in card


def test_a_loop_is_not_said_to_lose_its_place_if_a_copy_does_the_same(variables):
    body = "for x in xs:\n        xs.remove(x)\n        return xs"
    assert "loses its place" not in card_for(without_twos, body)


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
    assert str(describe([0.1 + 0.2], [0.3, 7])) == "Yours lacks: `7`."
    assert describe([0.1 + 0.2], [0.3]) is None
