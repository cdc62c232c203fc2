"""A fault in a teacher's hook, or a change to the lesson, never costs a score in silence."""

import json
from pathlib import Path

import pytest

from tests.authors import hand_in, write_lesson
from tests.grading.downloads import read_gradebook

RULES = '''def half(n):
    """Return half of n."""
    return n / 2

def twice(n):
    """Return twice n."""
    return 2 * n
'''
RIGHT_TWICE = "def twice(n): return n + n"


def graded(lessons, options, answer, build="--language it"):
    """Grade this answer to `half`. Returns the gradebook's row, the sheet and the JSON's mark."""
    exercises = f"Exercise(rules.half, [(2,), (5,)], {options}), Exercise(rules.twice, [(3,)])"
    write_lesson("mine", RULES, exercises)
    assert lessons(f"build mine {build}")[0] == 0
    hand_in("mine/mine.ipynb", "in/Ada.ipynb", f"def half(n):\n    {answer}", RIGHT_TWICE)
    assert lessons("grade in --lesson mine --reports out --json g.json")[0] == 0
    [row], [record] = read_gradebook(Path("grades.csv")), json.loads(Path("g.json").read_bytes())
    assert (row["score"], row["twice"]) == ("1", "pass")
    return row, Path("out/Ada.html").read_text("utf-8"), record["exercises"]["half"]


@pytest.mark.parametrize(
    "hook",
    [
        "accepts=lambda o: abs(o.seen.value - o.expected) < 0.5",
        "accepts=lambda o: o.seen.value == o.expected or __import__('sys').exit()",
        "compare=lambda a, b: a == b or input()",
    ],
)
def test_a_result_that_a_comparison_fails_on_is_wrong(lessons, hook):
    assert graded(lessons, f"{hook}, lines=1000", "return None")[0]["half"] == "wrong"


@pytest.mark.parametrize(
    ("hook", "note"),
    [
        ("diagnose=lambda outcomes: 1 / 0", "diagnose raised ZeroDivisionError (__init__.py, line 3)"),
        ("explain=lambda *_: ''", "explain returned no sentence"),
        ("explain=lambda *_: input()", "explain never ended"),
    ],
)  # fmt: skip
def test_a_faulty_hook_leaves_the_built_in_card_and_a_note_for_the_teacher(lessons, hook, note):
    row, sheet, mark = graded(lessons, hook, "return n * 2")
    assert (note in row["notes"], mark["diagnosis"] is None) == (True, False)
    assert ("Content-Type" in sheet, "author" in sheet) == (False, False)


@pytest.mark.parametrize(
    ("hook", "answer"),
    [
        ("accepts=lambda o: o.seen.value == o.expected or {}[o.args]", "return n / 2 * (n < 9)"),
        ("explain=lambda failure, _: {}[failure.args]", "return n / 2 * (n < 9)"),
        ("hints=[]", "return {2: 1.0, 5: 2.5}[n]"),
    ],
)
def test_an_error_on_a_hidden_case_shows_its_input_to_no_student(lessons, hook, answer):
    row, sheet, mark = graded(lessons, f"hidden=[(70707,)], {hook}", answer, "--private")
    assert "70707" not in sheet + str(row)
    assert "70707" in mark["message"]  # The teacher's JSON has it.


@pytest.mark.parametrize("option", ["--open", "--private"])
@pytest.mark.parametrize(
    ("file", "old", "new", "is_noted"),
    [
        ("__init__.py", "(5,)", "(7,)", True),
        ("rules.py", "n / 2", "n // 2", True),
        ("__init__.py", "< 1", "< 0.01", True),
        ("rules.py", "n / 2", "0.5 * n  # Tidier.", False),
    ],
)
def test_a_lesson_that_changed_after_it_was_handed_out_is_noted(
    lessons, option, file, old, new, is_noted
):
    exercise = "Exercise(rules.half, [(2,), (5,)], compare=lambda a, b: abs(a - b) < 1)"
    write_lesson("mine", RULES.partition("def twice")[0], exercise)
    lessons(f"build mine {option}")
    hand_in("mine/mine.ipynb", "in/Ada.ipynb", "def half(n): return n / 2 + 0.6")
    path = Path("mine", file)
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    lessons("grade in --lesson mine")
    assert ("has been changed since" in read_gradebook(Path("grades.csv"))[0]["notes"]) == is_noted
