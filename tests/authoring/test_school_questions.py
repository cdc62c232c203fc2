"""Whole programs, printed text, part marks, rules of method and values, as a school sets them."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from lessons import check, folders, progress
from lessons.checking.exercise import Lesson, Value
from lessons.checking.feedback.explain import OWN_VARIABLES
from lessons.jupyter.widgets.cards import render_result
from tests.authors import notebook_after, write_lesson
from tests.grading.downloads import fill, read_gradebook
from tests.support import ROOT, Said, checked, code_of, diagnosis_of, run_cell, run_module

LESSON = folders.load_folder(ROOT / "docs/end_of_term")
EXERCISES = {each.name: each for each in LESSON.exercises}
ASK = "f = float(input())\n"


def result_of(name, *cells, **changes):
    return checked(replace(EXERCISES[name], **changes), LESSON, *cells)


def celsius(code, **changes):
    return result_of("celsius", f"%%program celsius\n{code}", **changes)


@pytest.mark.parametrize(
    "code",
    [
        ASK + "print((f - 32) / 1.8)",
        'print("How hot?")\n' + ASK + "print((f - 32) / 1.8)",
        'print("How hot?")\nprint((float(input("> ")) - 32) / 1.8)',
        'print("How hot? ", end="")\n' + ASK + "print((f - 32) / 1.8)",
        "input = input('F? ')\nfloat = float(input)\nprint((float - 32) / 1.8)\nexit()\nprint(0)",
        "from math import *\n" + ASK + "print(fsum([f, -32]) / 1.8)",
        "c = 0\ndef go():\n    global c\n    c = (float(input()) - 32) / 1.8\ngo()\nprint(c)",
        'text = """\n32"""\n' + ASK + "print((f - int(text[1:3])) / 1.8)",
    ],
)
def test_a_program_runs_as_a_file_would(code):
    assert celsius(code).status == "pass"


@pytest.mark.parametrize(
    ("code", "status", "finding"),
    [
        (ASK + "print(f - 32 / 1.8)", "wrong", Said("brackets")),
        (ASK + "print(round((f - 32) / 1.8, 2))", "wrong", Said(got="'12.78'")),
        ('print("A")\nprint("B")\n' + ASK + "print((f - 32) / 1.8)", "wrong", Said(got="'A'")),
        (ASK + "c = f", "wrong", Said(expected="'12.777777777777779'", got="None")),
        ("f = input()\nprint(f - 32)", "error", Said("kinds-do-not-mix", left="f")),
        ("total += 1", "error", OWN_VARIABLES),
        (ASK + ASK, "error", Said("too-much-input")),
        (ASK + "print(degrees)", "error", Said("unknown-name")),
        (ASK + "if f > 3\n    print(f)", "error", Said("missing-colon")),
        ("# Ask first.\n____", "not started", None),
    ],
)
def test_a_wrong_program_is_told_so_in_a_programs_words(code, status, finding):
    result = celsius(code)
    assert result.status == status
    assert finding in [diagnosis_of(result), *result.story]
    shown = re.sub(r"<style>.*?</style>", "", render_result(result)) + result.fixed
    assert not re.search(r"function|return|def ", shown)


def test_a_programs_card_has_its_screen_and_its_own_line_numbers():
    result = celsius('# Mine\nf = float(input("F? "))\nprint(f - 32 / 1.8)')
    assert result.transcript == [("F? ", "55"), (f"{55 - 32 / 1.8}\n", None)]
    assert [(each.number, each.part) for each in result.locations] == [(4, "f - 32 / 1.8")]


@pytest.mark.parametrize(
    ("printing", "line", "is_right"),
    [
        ("exact", 'f"It is {c} C"', False),
        ("numbers", 'f"It is {c} C"', True),
        ("numbers", 'f"It is {-c} C"', False),
        ("numbers", '"cold"', False),
        ("words", 'f"  {c} "', True),
        ("words", 'f"{c} C"', False),
    ],
)
def test_printing_can_be_compared_loosely(printing, line, is_right):
    result = celsius(f"{ASK}c = (f - 32) / 1.8\nprint({line})", printing=printing)
    assert (result.status == "pass") is is_right


GAME = """
def guess():
    "Guess 7."
    while (n := int(input("Guess? "))) != 7:
        print("Too low" if n < 7 else "Too high")
    print(f"Yes! {2.5:.2f}")
"""


@pytest.mark.parametrize(
    ("body", "is_right"),
    [
        ('print("Too low" if n < 7 else "Too high")', True),
        ('print("Too low" if n < 7 else "Too high")\n    print("Again?")', True),
        ("pass", False),
        ('print("Too high")', False),
    ],
)
def test_a_line_of_the_models_is_needed_even_before_a_bare_input(lessons, body, is_right):
    lesson = folders.load_folder(write_lesson("mine", GAME, "Program(rules.guess, [[*'197']])"))
    code = f"%%program guess\nwhile (n := int(input())) != 7:\n    {body}\nprint('Yes! 2.50')"
    assert (checked(lesson.exercises[0], lesson, code).status == "pass") is is_right
    assert checked(lesson.exercises[0], lesson, code.replace("2.50", "2.5")).status == "wrong"


@pytest.mark.parametrize("kind", ["--open", "--private"])
def test_a_game_that_goes_on_after_its_end_is_wrong(lessons, screen, kind):
    write_lesson("mine", GAME, "Program(rules.guess, [[*'171']])", "@setup\n@exercise guess")
    lessons(f"build mine {kind}")
    run_cell(code_of(Path("mine/mine.ipynb"))[0])
    game = "%%program guess\nwhile input() != '7': print('Too low')\nprint('Yes! 2.50')\n"
    for sign, more in {"✓": "", "✗": "print('Too low')\ninput()"}.items():
        run_cell(game + more, "a")
        check("guess")
        assert screen[-1].text.startswith(sign)


def test_a_card_stays_short_however_much_is_printed_or_called():
    [(screen, _typed)] = celsius("while True: print(4)").transcript
    assert screen.count("\n") == 25
    assert len(result_of("roll", "def roll():\n    return 4").replay) < 15


def test_work_under_the_wrong_name_is_reported_even_in_an_exam(lessons):
    write_lesson(
        "mine",
        GAME,
        "Program(rules.guess, [['7']]), Value('kind', 'b'), Value('n', 2)",
        "@setup\n@exercise guess\n@exercise kind\n@exercise n",
    )
    lessons("build mine --exam")
    blank = Path("mine/mine.ipynb").read_text("utf-8")
    work = blank.replace("kind = ____", "Kind = 'b'").replace("n = ____", "2")
    work = work.replace("%%program guess", "").replace("____", "print(7)")
    fill(Path("in"), {"Ann.ipynb": work.encode(), "Bo.ipynb": blank.encode()})
    Path("in/Cy.ipynb").write_text(re.sub(r'"(%%program|# ).*"', '"print(7)\\\\n"', blank), "utf-8")
    lessons("grade in --lesson mine")
    ann, bo, cy = (row["notes"] for row in read_gradebook(Path("grades.csv")))
    assert all(each in ann for each in ("%%program guess", "I found Kind", "n: Cell"))
    assert "Cell" not in bo
    assert ("No cell begins with" in cy, "untouched" in cy) == (True, False)


def test_an_answer_that_prints_may_also_return():
    code = "def welcome():\n    text = f'Welcome, {input()}!'\n    print(text)\n    return text"
    assert result_of("welcome", code).status == "pass"


def test_a_program_runs_for_real_and_keeps_its_variables_and_its_exit_to_itself(lessons):
    probe = f"""
from IPython import InteractiveShell
from pathlib import Path
shell = InteractiveShell.instance()
shell.run_cell("import lessons.folders as f, pathlib; f.session.own_lessons['t'] = f.load_folder(pathlib.Path({str(ROOT / "docs/end_of_term")!r}))")
shell.run_cell("# Mine\\n%%program celsius\\nhot = float(input())\\nprint((hot - 32) / 1.8)\\nexit()")
shell.run_cell("celsius()")
shell.run_cell("print('hot' in dir())")
"""
    Path("probe.py").write_text(probe, "utf-8")
    said = run_module("probe", input="212\n").stdout
    assert re.fullmatch(r"(?s)✓ celsius: Right.*\n100.0\nFalse\n", said), said


@pytest.mark.parametrize(
    ("body", "rules", "finding"),
    [
        ("return len([1 for c in f'{n}'])", {}, Said("banned", name="for")),
        ("return len(f'{[c for c in repr(n)]}') // 5", {}, Said("banned", name="for")),
        ("return len(repr(n))  # for a while", {}, Said("not-recursive", name="digits")),
        ("return 1", {}, Said("parameter-unused")),
        ("def go(m):\n        return m and 1 + go(m // 10)\n    return go(n)", {}, None),
        ("return len(repr(n))", {"required": ["while"]}, Said("required", name="while")),
        ("return len(repr(n))", {"required": ["len"]}, None),
        ("return sum(1 for c in repr(n))", {"required": [], "banned": ["in", "try"]}, None),
    ],
)
def test_rules_of_method(body, rules, finding):
    result = result_of("digits", f"def digits(n):\n    {body}", **rules)
    assert (diagnosis_of(result), result.status == "pass") == (finding, finding is None)


def test_a_die_that_always_gives_4_is_caught():
    assert result_of("roll", "def roll(): return 4").status == "wrong"
    assert (
        result_of("roll", "from random import *\ndef roll(): return choice(range(1, 7))").status
        == "pass"
    )


LEVEL = """
def level(mark):
    "Say."
    if mark > 100:
        raise ValueError
    return mark >= 60
"""
PARTS = """Exercise(rules.level, [
    Part("errors", [(101,)], points=1.5),
    Part("levels", [(75,), (59,)], hidden=[(60,)], points=2),
])"""


@pytest.mark.parametrize("kind", ["--private", "--exam"])
def test_each_part_earns_all_of_its_points_or_none(lessons, kind):
    write_lesson("mine", LEVEL, PARTS)
    assert lessons(f"build mine {kind}")[0] == 0
    answers = {
        "Ann": (LEVEL, [1.5, 2]),
        "Bo": ("def level(m):\n    while m > 100: pass\n    return m >= 60", [0, 2]),
        "Cy": (LEVEL.replace(">= 60", "> 60.5"), [1.5, 0]),
        "Cyril": (
            "def level(m): return m >= 60\nprogress()\ndef level(m):\n    if m > 100\nprogress()",
            [0, 2],
        ),
        "Di": ("def level(m): return m > 60.5", [0, 0]),
    }
    fill(
        Path("in"),
        {f"{n}.ipynb": notebook_after("mine/mine.ipynb", a[0]) for n, a in answers.items()},
    )
    assert lessons("grade in --lesson mine --json g.json --reports out")[0] == 0
    rows, records = read_gradebook(Path("grades.csv")), json.loads(Path("g.json").read_bytes())
    for (name, (_code, points)), row, record in zip(answers.items(), rows, records, strict=True):
        assert [float(row[f"level: {part}"]) for part in ("errors", "levels")] == points
        assert (record["score"], record["out_of"]) == (sum(points), 3.5)
        assert [each["points"] for each in record["exercises"]["level"]["parts"].values()] == points
        sheet = Path(f"out/{name}.html").read_text("utf-8")
        assert (f"levels: {points[1]} out of 2" in sheet, "level(60)" in sheet) == (True, False)


def test_progress_counts_parts_and_a_value_needs_its_name_in_quotes(lessons, screen, variables):
    write_lesson("mine", LEVEL, f"{PARTS}, Value('n', 12)", "@setup\n@exercise level\n@exercise n")
    lessons("build mine")
    for cell in (code_of(Path("mine/mine.ipynb"))[0], "def level(m): return m >= 60", "n = '12'"):
        run_cell(cell)
    progress(), check("n"), check(variables["n"])
    assert "2 out of 4.5" in screen[-3].text
    assert "Answer recorded: `'12'`" in screen[-3].text
    assert "asks for a number" in screen[-2].text
    assert 'check("n")' in screen[-1].text


@pytest.mark.parametrize(
    ("answer", "code", "is_right"),
    [
        (0.5, "__import__('fractions').Fraction(1, 2)", True),
        (0.5, "__import__('fractions').Fraction(1, 3)", False),
        (12, "__import__('decimal').Decimal('12.0')", True),
        ([1, 2], "__import__('numpy').array([1.0, 2.0])", True),
        (["a", "c"], "['A', 'C']", True),
        (["a", "c"], "['C', 'A']", False),
        ({"a", "c"}, "{'C', 'a'}", True),
        ("Hello", '"""\nHello\n"""', True),
        ("Hello", "'hello'", False),
        (12, "'12'", False),
        (1, "True", False),
    ],
)
def test_a_value_is_right_when_a_teacher_would_say_so(answer, code, is_right):
    exercise = Value("x", answer)
    result = checked(exercise, Lesson("mine", "Mine", [exercise]), f"x = {code}")
    assert (result.status == "pass") is is_right


@pytest.mark.parametrize("kind", ["--open", "--private"])
def test_a_lesson_of_values_may_set_up_a_library(lessons, kind):
    write_lesson("mine", "import math\n", "Value('n', 3)", "@setup math\n@exercise n")
    assert lessons(f"build mine {kind}")[0] == 0
    fill(Path("in"), {"a.ipynb": notebook_after("mine/mine.ipynb", "n = math.isqrt(9)")})
    lessons("grade in --lesson mine")
    assert read_gradebook(Path("grades.csv"))[0]["score"] == "1"


def test_the_build_shows_how_to_test_a_random_result(lessons):
    rules = 'import random\ndef roll():\n    """Roll."""\n    return random.randint(1, 6)\n'
    write_lesson("mine", rules, "Exercise(rules.roll, [()])")
    assert "Snippet('sorted({roll() for _ in range(500)})')" in lessons("build mine")[1]


def test_the_site_refuses_a_library_that_it_lacks(lessons):
    write_lesson(
        "mine",
        "import numpy, math\n" + LEVEL,
        "Exercise(rules.level, [(1,), (70,)])",
        "@setup numpy math\n@exercise level",
    )
    lessons("build mine")
    status, said = lessons("site out --lesson mine")
    assert (status, "imports numpy, which" in said) == (2, True)


def test_a_check_leaves_no_figure_and_draws_on_none(lessons):
    import matplotlib.pyplot as plt

    own = plt.figure()
    code = "import matplotlib.pyplot as plt\ndef total(n):\n    plt.plot(n)\n    plt.figure()"
    assert result_of("total", code).status == "wrong"
    assert (plt.get_fignums(), own.axes) == ([own.number], [])
    plt.close(own)


@pytest.mark.parametrize(
    ("exercises", "source", "words"),
    [
        ("Exercise(rules.half, [(2,), (64,)], hidden=[(64,)])", "@setup", "also among its public"),
        ("Exercise(rules.half, [(2,)], hidden=[(7352,)])", "@setup", "is in a docstring"),
        ("Exercise(rules.half, [(2,)]), Value('n', rules.N)", "@setup N\n@exercise n", "answer to `n`"),
        ("Exercise(rules.half, [(2,)])", "@setup\n\n@answer Divide.\n", "cannot have one"),
    ],
)  # fmt: skip
def test_an_exam_that_would_give_a_secret_away_is_not_built(lessons, exercises, source, words):
    rules = 'N = 48213\ndef half(n):\n    "Halve n, as in half(7352)."\n    return n // 2'
    write_lesson("mine", rules, exercises, f"{source}\n@exercise half")
    assert words in lessons("build mine --exam")[1]
    assert not Path("mine/mine.ipynb").exists()


def test_a_rebuild_keeps_the_handouts_language(lessons):
    write_lesson("mine", LEVEL, PARTS)
    for options, code in (("--language it", "it"), ("", "it"), ("--language en", "en")):
        lessons(f"build mine {options}")
        assert f'set_language("{code}")' in code_of(Path("mine/mine.ipynb"))[0]
