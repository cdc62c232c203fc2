"""What the learner's code did, told with its values."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessons.checking.exercise import Exercise, Lesson, Snippet
from tests.support import Said, checked, diagnosis_of, edited, facts_of, result_of

TWO_IFS = """def feed(pet):
    if pet["hunger"] >= 8:
        pet["hunger"] -= 9
    if pet["food"] > 0:
        pet["food"] -= 1
    return pet"""
APPENDS_THE_SQUARE = """def bumped(theirs, rival, square):
    new = []
    for t in theirs:
        t = square_of(t, rival)
        new.append(t)
    return new"""
MISCALCULATED = """def is_good_landing(rule):
    if rule(3, 3) != 6:
        return False
    return True"""
STEP_AS_POSITION = """def move_pawn(pawns, player, step, card):
    pawns[player][step] = landing(step, card)
    return pawns"""
DIVIDES = """def locate(square):
    turns = square / 15
    for turn in range(turns):
        print(turn)"""
ELSE_NONE = """def caretaker(pet):
    if pet["hunger"] > 8:
        return "f"
    else:
        return "None"
    if pet["food"] == 0:
        return "t"
"""
SWAPPED = """def can_free_prisoner(k, a, p, d):
    return d or not a and p or not k or not a"""
CHANGES_ITS_LIST = """def longest_move(moves, card):
    best = moves.pop() + len(moves) + card
    return best"""


def was(name, value):
    return Said(name=name, value=value)


@pytest.mark.parametrize(
    ("code", "account"),
    [
        (TWO_IFS, [Said("condition", numbers=[4], truth=True, used=[was('pet["food"]', "10")]), Said("changed", number=5, old="10", new="9")]),
        (APPENDS_THE_SQUARE, [Said("changed", number=5, name="new", old="[]", new="[4]", used=[was("t", "4")])]),
        (MISCALCULATED, [Said("condition", used=[was("rule(3, 3)", "10")]), Said("returned", number=3)]),
        (STEP_AS_POSITION, [Said("values", values=[Said(name="pawns[player]", count=4), was("step", "20")])]),
        (DIVIDES, [Said("values", values=[was("turns", "0.0")]), Said("origin", number=2)]),
        ("def draw_board(pieces):\n    return slide_end(pieces)", [Said("called", call="slide_end([])")]),
        ("def rest(pet):\n    if pet['sleep'] > 8:\n        return 0", [Said("condition", truth=False), Said("skipped", number=3)]),
        (CHANGES_ITS_LIST, [Said("set", new="23", used=[was("moves.pop()", "20"), was("len(moves)", "0"), was("card", "3")])]),
    ],
    ids=range(8),
)  # fmt: skip
def test_the_step_that_made_the_wrong_part_is_told(code, account):
    result = result_of(code[4:].partition("(")[0], code)
    assert result.account == account


def test_a_line_of_the_account_is_shown_and_not_blamed():
    locations = result_of("feed", TWO_IFS).locations
    assert [(each.number, each.is_blamed) for each in locations] == [(4, False), (5, False)]


@pytest.mark.parametrize(
    ("code", "diagnosis"),
    [
        (ELSE_NONE, Said("unreachable", number=6)),
        (SWAPPED, Said("and-or-swapped")),
        ("def can_spy(k, a, p):\n    return ___", Said("dots-left")),
        ("def press(pet, key):\n    return key == f", Said("missing-quotes", name="f")),
        ("def rest(pet):\n    return bag", Said("unknown-name", own=["pet"])),
        ("def rest(pet):\n    raise SystemExit", Said("exit-in-answer")),
        ("def longest_move(moves, card):\n    return cards[0]", Said("unknown-name")),
        ("def can_spy(k, a, p):\n    return k && !a;", Said("other-language")),
        ("def rest(pet):\n    set sleep to 0;;", Said("no-such-command", word="set")),
    ],
    ids=range(9),
)
def test_the_advice_is_safe_to_follow(code, diagnosis):
    assert diagnosis_of(result_of(code[4:].partition("(")[0], code)) == diagnosis


def test_a_game_is_explained_where_it_left_ours_and_not_where_it_crashed():
    both = "[[START, START, START, START], [START, START, START, START]]"
    code = edited("play_race", f"pawns = {both}", "start = [0] * 4\n    pawns = [start, start]")
    result = result_of("play_race", code)
    assert result.story[0].values["difference"] == Said(turn=2)
    assert diagnosis_of(result) == Said("list-shared")
    assert "IndexError" not in str(result)


class Jar:
    def __init__(self, n):
        self.sweets = n

    def take(self, n):
        self.sweets -= n

    def level(self):
        return self.sweets


def roll():
    return random.randint(1, 6)


def count_down(n):
    for each in range(n, 0, -1):
        print(each)


def own(exercise, code):
    assert exercise.solution  # It is read now, as a check hides the modules of the current folder.
    return checked(exercise, Lesson("mine", "Mine", [exercise]), code)


@pytest.mark.parametrize(
    ("body", "finding"),
    [
        ("def _init_(self, n): self.sweets = n", Said("init-misspelt")),
        ("def __init__(self, n): self.level = n\n def level(self): pass", Said("method-replaced", name="level")),
        ("def __init__(s, n): s.sweets = n\n def level(s): pass\n def take(self, n): self.sweets = n * n", Said("changed", name="self.sweets", old="9", new="4")),
    ],
)  # fmt: skip
def test_a_teachers_class(body, finding):
    exercise = Exercise(Jar, [Snippet("jar = Jar(9)\njar.level()\njar.take(2)\njar.sweets")])
    result = own(exercise, f"class Jar:\n import os\n {body}")
    assert finding in [*result.diagnoses, *result.account]


def test_the_first_wrong_print_is_told():
    code = "def count_down(n):\n    import os; print(n)\n    print(n - 2)\n    print(0)"
    account = own(Exercise(count_down, [(3,)]), code).account
    assert account == [Said("printed", number=3, text="'1'", used=[was("n", "3")])]


def test_the_models_result_is_not_given_as_the_rule_of_an_open_question():
    exercise = Exercise(roll, [()], accepts=lambda outcome: outcome.seen.value in range(1, 7))
    result = own(exercise, "def roll():\n    return 9")
    assert all("expected" not in each.text for each in facts_of(result))


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(-3, 3)), max_size=4), st.integers(1, 7))
def test_every_change_that_is_told_did_happen(branches, rounds):
    lines = [
        "def slide_end(s):",
        "    import os  # So no repair is tried.",
        "    s = s + 100",
        f"    for n in range({rounds}):",
    ]
    lines += [f"        if n < {limit}: s += {amount}" for limit, amount in branches]
    lines += ["        s += 0", "    return s"]
    happened, s = {(3, 0, 100)}, 100
    for n in range(rounds):
        for number, (limit, amount) in enumerate([*branches, (99, 0)], 5):
            if n < limit:
                happened.add((number, s, s := s + amount))
    account = result_of("slide_end", "\n".join(lines)).account
    assert account
    for told in (each.values for each in account if each.id in ("changed", "set")):
        new = int(told["new"])
        assert (told["number"], int(told["old"] or new), new) in happened
