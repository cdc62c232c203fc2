"""Whatever one answer does, every other exercise keeps its result."""

import random
from dataclasses import replace

import pytest

from lessons import check, progress
from lessons.checking.check import check_answer
from lessons.checking.running.isolation import restore_libraries
from lessons.jupyter.session import session
from lessons_teacher.grading.grade import grade_one
from lessons_teacher.grading.intake.handins import HandIn
from lessons_teacher.grading.runner import supervisor
from tests.support import (
    LESSONS,
    Said,
    answers,
    edited,
    lesson_of,
    listen,
    model,
    run_cell,
)

SETUP = """import builtins, copy, math, random, sys, time
from lessons.race.rules import HOME, START
from lessons.sorry import EMPTY_BOARD
opaque = object()"""
VALUES = [
    "list(range(200000))", "None", "'x' * 200000", "10 ** 9999", "float('nan')", "print", "object()",
    "iter(int, 1)", "[[[]]] * 3", "{1: {2}}", "type('T', (), {'__repr__': lambda s: 1 / 0})()",
]  # fmt: skip
REBOUND = [
    "random.seed", "random.shuffle", "random.Random", "random.getstate", "math.isclose",
    "copy.deepcopy", "time.monotonic", "sys.stdout", "builtins.sorted", "builtins.isinstance",
]  # fmt: skip
RAISED = ["KeyboardInterrupt", "SystemExit", "GeneratorExit", "MemoryError", "SyntaxError('x')"]


def odd_answer(name, dice):
    """An answer that returns, prints, raises or rebinds something odd."""
    value, other = dice.choice(VALUES), dice.choice(["range", *lesson_of(name).names])
    line = dice.choice(
        [
            f"return {value}",
            f"print({value})",
            f"raise {dice.choice(RAISED)}",
            f"{dice.choice(REBOUND)} = 42",
            f"{dice.choice(REBOUND)} = 42",
            f"global {other}; {other} = 42",
            f"global {other}; {other} = opaque",
        ]
    )
    return f"def {name}(*given):\n    {line}"


@pytest.fixture(scope="module")
def runner():
    with supervisor.Runner() as runner:
        yield runner


@pytest.fixture(autouse=True)
def libraries():
    yield
    restore_libraries()


def lost_points(cells, lesson, runner, skipping=None):
    """The exercises that fail in a notebook of these cells, which the grader must agree on."""
    exercises = [each for each in LESSONS[lesson].exercises if each.name != skipping]
    handin = HandIn("a.ipynb", list(enumerate(cells, 1)), [lesson])
    [grade] = grade_one(handin, {lesson: replace(LESSONS[lesson], exercises=exercises)}, runner)
    for cell in cells:
        run_cell(cell)
    here = session.answers(LESSONS[lesson])
    results = [check_answer(here.chosen(each).answer, here) for each in exercises]
    assert [error for result in results for error in result.errors] == []
    assert {r.exercise: r.status for r in results} == {n: m.status for n, m in grade.marks.items()}
    return [result.exercise for result in results if result.status != "pass"]


@pytest.mark.parametrize("name", [name for lesson in LESSONS.values() for name in lesson.names])
def test_an_odd_answer_costs_only_its_own_point(variables, runner, name):
    lesson, odd = lesson_of(name), odd_answer(name, random.Random(name))
    cells = [odd if each == name else model(each) for each in lesson.names]
    # A strategy plays a whole tournament, so it is tried only beside itself and its own helpers.
    skipping = None if f"{name}(" in model("my_strategy") else "my_strategy"
    assert lost_points([SETUP, *cells], lesson.name, runner, skipping) == [name], odd


@pytest.mark.parametrize("target", REBOUND[:7])
def test_a_library_name_that_a_cell_rebinds_costs_nothing(
    screen, variables, monkeypatch, runner, target
):
    messages_in = listen(monkeypatch)
    cells = [SETUP, *answers("annalyn"), f"{target} = 42"]
    assert lost_points(cells, "annalyn", runner) == []
    run_cell(cells[-1])
    progress()
    assert Said(score=5, total=5) in messages_in(screen[-1].text)


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("caretaker", "return list(range(200000))"),
        ("my_strategy", "return list(range(200000))"),
        ("my_strategy", "print(list(range(200000)))"),
        ("my_strategy", "print(given[0][0])"),
    ],
)
def test_a_huge_or_printed_choice_is_only_wrong(variables, runner, name, line):
    lesson = lesson_of(name).name
    cells = [SETUP, *answers(lesson, f"def {name}(*given):\n    {line}")]
    assert lost_points(cells, lesson, runner) == [name]


def test_an_answer_that_rebound_a_library_passes_once_it_is_fixed(screen, variables, monkeypatch):
    messages_in = listen(monkeypatch)
    slip = edited("shuffled_deck", "random.seed(seed)", "random.seed = seed")
    for code in (f"import random\n{slip}", model("shuffled_deck")):
        run_cell(code)
        check("shuffled_deck")
        assert run_cell("shuffled_deck(1)").error_in_exec is None
    assert Said("library-rebound", name="random.seed") in messages_in(screen[0].text)
    assert screen[1].text.startswith("✓")
