"""A teacher's lesson, from `lessons new` to the gradebook."""

import json
import re
import shutil
from pathlib import Path

import pytest

from lessons import check, hint, progress, solution
from lessons.checking.judge import BORROWED
from lessons_teacher.grading.results import in_english
from tests.authors import hand_in, write_lesson
from tests.grading.downloads import read_gradebook
from tests.support import (
    NOTEBOOKS,
    ROOT,
    Said,
    code_of,
    listen,
    run_cell,
    run_module,
    write_notebook,
)

DOUBLE = 'def double(n):\n    """Return twice n."""\n    return 2 * n\n'
CASES = "Exercise(rules.double, [(1,), (5,)])"


def scores():
    rows = read_gradebook(Path("grades.csv"))
    return [(row["student"], row["lesson"], row["score"]) for row in rows]


def test_the_teachers_page(lessons):
    page = (ROOT / "docs/teaching.md").read_text("utf-8").partition("## Your own lesson")[2]
    new, build, grade = re.findall(r"(?m)^lessons (.*)", page)
    assert lessons(new)[0] == 0
    assert lessons(build)[0] == 0  # What `new` writes works as it is.
    for step, name, text in re.findall(
        r"(?s)(at the|Replace|before)[^`]*`(dice/\S+)`:\n\n```\w+\n(.*?)```", page
    ):
        *lines, last = Path(name).read_text("utf-8").splitlines()
        lines += {"at the": [last, text], "Replace": [text], "before": [text, last]}[step]
        Path(name).write_text("\n".join(lines), "utf-8")
    assert lessons(build)[0] == 0
    for student, answer in {"Ada": "sum(r == 6 for r in rolls)", "Bo": "1"}.items():
        hand_in("dice/dice.ipynb", f"handins/{student}.ipynb", f"def sixes(rolls): return {answer}")
    assert lessons(grade)[0] == 0
    assert scores() == [("Ada", "dice", "1"), ("Bo", "dice", "0")]
    assert lessons("grade handins")[0] == 0
    assert "needs --lesson" in read_gradebook(Path("grades.csv"))[0]["notes"]


@pytest.mark.parametrize("option", ["--open", ""])
def test_its_handout_gets_what_ours_get(lessons, screen, variables, monkeypatch, option):
    messages_in = listen(monkeypatch)
    rules = f"FACTOR = 2\n{DOUBLE.replace('2 *', 'FACTOR *').replace('twice n', 'twice n, as in {1, 2}')}"
    exercise = CASES.replace("])", "], ['Try {this} `*`.'])")
    write_lesson("mine", rules, exercise, "@setup FACTOR\n@exercise double")
    assert lessons(f"build mine {option}")[0] == 0
    setup, starter = code_of(Path("mine/mine.ipynb"))
    shutil.rmtree("mine")
    assert run_cell(setup).error_in_exec is None
    assert "as in {1, 2}" in starter
    run_cell("def double(n):\n    return FACTOR + n")
    check("double"), hint("double"), progress(), solution("double")
    card, hinted, score, model = screen
    assert "`double(1)`" in card.text
    assert ("FACTOR + n</mark>" in card.html, 'class="replay"' in card.html) == (
        True,
        True,
    )
    assert "Try {this} <code>*</code>." in hinted.html
    assert Said(score=0, total=1) in messages_in(score.text)
    assert ("more tests" in score.text) == (not option)
    assert ("return FACTOR * n" in model.text) == bool(option)


def test_a_damaged_set_up_cell_gets_a_sentence(screen, variables):
    run_cell("from lessons.folders import unpack\nunpack('mine', 'eJwoops')")
    assert "damaged" in screen[0].text


def test_grading_needs_no_build_and_no_handout(lessons):
    (write_lesson("mine", DOUBLE, CASES) / "lesson.md").unlink()
    write_notebook(Path("in/Ada.ipynb"), "def double(x): return x + x")
    write_notebook(Path("in/Bo.ipynb"), "def double(x): return x")
    assert lessons("grade in --lesson mine")[0] == 0
    assert scores() == [("Ada", "mine", "1"), ("Bo", "mine", "0")]
    loose = run_module("pytest", "--nbval", "--lesson", "mine", "in")
    assert re.findall(r"Score: (\S+) mine", loose.stdout) == ["1/1", "0/1"]
    Path("grades.csv").unlink()
    run_module("pytest", "--nbval", "--lesson", "mine", "in", "--gradebook=grades.csv", "-n1")
    assert scores() == [("Ada", "mine", "1"), ("Bo", "mine", "0")]
    assert sorted(path.name for path in Path("mine").iterdir()) == ["__init__.py", "rules.py"]


def test_calling_the_model_answer_earns_nothing(lessons):
    write_lesson("mine", DOUBLE, CASES)
    lessons("build mine")
    borrowing = "def double(n):\n    from lessons.mine import rules\n    return rules.double(n)"
    hand_in("mine/mine.ipynb", "in/Ada.ipynb", borrowing)
    lessons("grade in --lesson mine")
    assert in_english(BORROWED) in read_gradebook(Path("grades.csv"))[0]["notes"]


@pytest.mark.parametrize("option", ["--open", "--private"])
def test_ordinary_python_and_plain_sentences(lessons, option):
    rules = "TWO, _same = 2, 1\n" + DOUBLE.replace("(n)", "(n, by=TWO)").replace(
        "2 * n", "by * n * _same"
    )
    options = "], explain=lambda *_: 'It is {2} of them.', diagnose=lambda _: 'Look again.', compare=near)"
    before = "GAP = 0.1\ndef near(a, b, gap=GAP): return abs(a - b) < gap\n"
    write_lesson(
        "mine", rules, CASES.replace("])", options), "@setup TWO _same\n@exercise double", before
    )
    assert lessons(f"build mine {option}")[0] == 0
    write_notebook(Path("in/Ada.ipynb"), "def double(n): return [7, 8][n > 1] * 9 + n ** 3")
    lessons("grade in --lesson mine --json g.json")
    told = json.loads(Path("g.json").read_bytes())[0]["exercises"]["double"]["message"]
    assert ("It is {2} of them." in told, "Look again." in told) == (True, True)


def test_names_that_clash(lessons):
    rules = DOUBLE.replace("double(n)", "describe(pet)").replace("2 * n", "2 * pet")
    exercises = ", ".join(CASES.replace("double", name) for name in ("describe", "score"))
    write_lesson("mine", rules + DOUBLE.replace("double", "score"), exercises)
    assert lessons("build mine")[0] == 0
    hand_in("mine/solutions/mine.ipynb", "in/Ada.ipynb")
    hand_in(NOTEBOOKS / "solutions/02_virtual_pet.ipynb", "in/Bo.ipynb")
    write_notebook(Path("in/Cy.ipynb"), rules)
    assert lessons("grade in --lesson mine --json g.json")[0] == 0
    assert scores() == [("Ada", "mine", "2"), ("Bo", "virtual_pet", "11"), ("Cy", "mine", "1")]
    columns = json.loads(Path("g.json").read_bytes())[0]
    assert [name for name in columns if "." in name] == [
        "virtual_pet.describe",
        "mine.describe",
        "mine.score",
    ]
    assert "feed" in columns


@pytest.mark.parametrize(
    ("rules", "exercise", "source", "words"),
    [
        (DOUBLE.replace("2 * n", "1 / (n - 5)"), CASES, None, r"rules.py, line 3: `double\(5\)`.*ZeroDivisionError"),
        (DOUBLE.replace("return 2 * n", "while n: pass"), CASES, None, "rules.py, line 3: .*still running"),
        ("import random\n" + DOUBLE.replace("2 * n", "random.random()"), CASES, None, "rules.py, line 2: .*varying"),
        (DOUBLE.replace("2 * n", "range(n)"), CASES, None, "rules.py, line 1: .*Results may be only"),
        ("def double(n):\n    return n", CASES, None, "rules.py, line 1: `double` needs a docstring"),
        (DOUBLE.replace("(n):", "(n)"), CASES, None, "rules.py, line 1: SyntaxError"),
        (DOUBLE.replace("2 * n", "list({'a', 'b'})"), CASES, None, "rules.py, line 1: .*no fixed order"),
        (DOUBLE.replace("2 * n", "n * 1e-30"), CASES, None, "rules.py, line 1: .*0 would pass"),
        (DOUBLE.replace("2 * n", "print('x' * 1000 * n)"), CASES, None, "rules.py, line 1: .*prints over 4000"),
        (DOUBLE, "Exercise(rules.double, [([1]), ([2])])", None, "line 3: .*tuple of its arguments"),
        (DOUBLE, CASES.replace("])", "], 'A hint.')"), None, "line 3: the hints of `double` must be a list"),
        (DOUBLE, CASES.replace("])", "], helpers=[rules.double])"), None, "line 3: .*a list of Exercise"),
        (DOUBLE, "Exercise(rules.double, [])", None, "__init__.py, line 3: `double` has no cases"),
        (DOUBLE, "Exercise(rules.double, [1, 2])", None, r"__init__.py, line 3: .*tuple of its arguments: \(n,\)"),
        (DOUBLE, "Exercise(rules.double, [(1, 2)])", None, "__init__.py, line 3: .*tuple of its arguments"),
        (DOUBLE, "Exercise(rules.double, lambda: 1 + '')", None, "__init__.py, line 3: TypeError"),
        (DOUBLE, "Exercise(rules.duble, [(1,)])", None, "__init__.py, line 3: AttributeError"),
        (DOUBLE, "rules.double", None, "__init__.py, line 3: "),
        (DOUBLE, f"{CASES}, {CASES}", None, "rules.py, line 1: a notebook already has a `double`"),
        (DOUBLE, CASES.replace("])", "], mistakes=[Mistake(rules.double, {'3': '4'}, 'No')])"), None, "line 3: the mistake"),
        (DOUBLE, CASES, "@setup\n\n@exercise duble", "lesson.md, line 3: .*Did you mean `double`"),
        (DOUBLE, CASES, "@setup\nText\n@excercise double", "lesson.md, line 3: .*Did you mean `exercise`"),
        (DOUBLE, CASES, "@setup\n@include names", "lesson.md, line 2: .*Did you mean `name`"),
        (DOUBLE, CASES, "@exercise double\n@setup", "lesson.md, line 1: `@setup` must come before"),
        (DOUBLE, CASES, "@setup\n\n```python\n1", "lesson.md, line 3: this fence is never closed"),
        (DOUBLE, CASES, "@setup", "lesson.md: it has no line `@exercise double`"),
        ("TWO = 2\n" + DOUBLE.replace("2 *", "TWO *"), CASES, None, "(?s)lesson.md, line 3: .*after `@setup`.*TWO"),
        (DOUBLE, CASES, f"@setup\n@exercise double\n```python\n{DOUBLE}```", "line 2: the untouched handout passes"),
    ],
)  # fmt: skip
def test_an_authors_mistake_gets_a_sentence(lessons, rules, exercise, source, words):
    write_lesson("mine", rules, exercise, source)
    code, said = lessons("build mine")
    assert code == 2
    assert re.search(words, said), said
    assert not list(Path().rglob("*.ipynb"))


@pytest.mark.parametrize(
    "line",
    [
        "new sorry",
        "new my-lesson",
        "new mine",
        "build .",
        "grade . --lesson nothing",
        "grade mine --lesson mine",
    ],
)
def test_what_cannot_be_a_lesson_is_refused(lessons, line):
    write_lesson("mine", DOUBLE, CASES)
    assert lessons(line)[0] == 2
    assert Path("mine/rules.py").read_text("utf-8") == DOUBLE


def test_a_source_as_people_save_it(lessons):
    source = "\ufeff# Mine \n@setup\nText\n```\nnot\n\n@python\n```\n```py\nx = 1\n```  \n@exercise  double "
    write_lesson(
        "mine", "\ufeff" + DOUBLE.replace("\n", "\r\n"), CASES, source.replace("\n", "\r\n")
    )
    assert lessons("build mine --private --language it")[0] == 0
    cells = json.loads(Path("mine/mine.ipynb").read_bytes())["cells"]
    assert ["".join(cell["source"]) for cell in cells[2:4]] == [
        "Text\n\n```\nnot\n\n@python\n```",
        "x = 1",
    ]
    assert 'set_language("it")' in "".join(cells[1]["source"])


def test_a_build_is_private_unless_asked_and_a_rebuild_keeps_its_kind(lessons):
    write_lesson("mine", DOUBLE, CASES)
    options = ["", "--open", "", "--exam", "", "--private", ""]
    kinds = [
        re.search(r"It is (?:an )?(\w+)", lessons(f"build mine {each}")[1])[1] for each in options
    ]
    assert kinds == ["private", "open", "open", "exam", "exam", "private", "private"]
    assert not Path("mine/earlier").exists()


def test_an_open_handout_cannot_have_hidden_cases(lessons):
    write_lesson("mine", DOUBLE, CASES.replace("])", "], hidden=[(7,)])"))
    code, said = lessons("build mine --open")
    assert (code, "hidden cases" in said) == (2, True)


def test_a_rebuild_keeps_a_handout_that_the_teacher_edited(lessons):
    write_lesson("mine", DOUBLE, CASES)
    lessons("build mine --exam")
    edited = Path("mine/mine.ipynb").read_bytes().replace(b"Hand it in", b"Good luck")
    Path("mine/mine.ipynb").write_bytes(edited)
    said = lessons("build mine")[1]
    assert (str(Path("earlier/mine.ipynb")) in said, "It is an exam" in said) == (True, True)
    assert Path("mine/earlier/mine.ipynb").read_bytes() == edited
