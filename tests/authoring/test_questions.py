"""Every kind of question, in the worked example of the docs: open, private and as an exam."""

import builtins
import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from lessons import check, folders, hint, language, progress, watch
from lessons.checking.feedback.exceptions import describe_type
from lessons.checking.result import Status
from lessons.jupyter.session import session
from tests.authors import write_lesson
from tests.grading.downloads import fill, read_gradebook, zipped
from tests.grading.platforms.samples import ENGLISH_WORKSHEET, as_csv
from tests.support import (
    ROOT,
    Said,
    checked,
    code_of,
    diagnosis_of,
    facts_of,
    listen,
    notebook_of,
    run_cell,
    run_module,
)

EXAMPLE = ROOT / "docs/end_of_term"
LESSON = folders.load_folder(EXAMPLE)
MODELS = {each.name: each.solution for each in LESSON.exercises}


def edited(name, old, new):
    assert old in MODELS[name]
    return MODELS[name].replace(old, new)


@pytest.mark.parametrize(
    ("name", "code", "status", "finding", "marked"),
    [
        ("level", edited("level", "raise ValueError(", "return 'ValueError' or ("), "wrong", Said("no-raise", kind="ValueError"), ""),
        ("level", edited("level", "raise ValueError", "raise IndexError"), "wrong", Said(kind="ValueError"), ""),
        ("level", edited("level", "> 100", "> 70"), "error", Said("number", part="70"), "70"),
        ("level", "class Big(ValueError): pass\n" + edited("level", "raise ValueError", "raise Big"), "pass", None, ""),
        ("welcome", "import sys\n" + edited("welcome", 'input("Your name? ")', "sys.stdin.readline().strip()"), "pass", None, ""),
        ("Jar", "class Jar:\n    def __init__(self, n): self.take(n)\n    def take(self, n): self.take(n)", "error", Said("endless-recursion"), "self.take"),
        ("Jar", edited("Jar", "-=", "+="), "wrong", Said(got="11", expected="7"), "+="),
        ("Jar", edited("Jar", "self.sweets = ", "sweets = "), "error", Said("self-left-out", part="sweets"), "sweets = sweets"),
        ("Jar", edited("Jar", "self.sweets -=", "self.sweets /= 0 *"), "error", Said(line="jar.take(2)"), "/= 0"),
        ("Jar", edited("Jar", "take(self, ", "take("), "error", Said("wrong-parameters", name="Jar.take"), ""),
        ("Jar", edited("Jar", "self.sweets -= count", "while count: pass"), "error", Said("loop-never-changes"), "while"),
        ("Jar", "Jar = LESSON.exercises[1].model", "wrong", Said("borrowed"), ""),
        ("Jar", "____ = ...\n" + LESSON.exercises[1].starter, "not started", None, ""),
        ("welcome", edited("welcome", "Your name? ", "Who? "), "pass", None, ""),
        ("welcome", edited("welcome", "Welcome,", "Hi"), "wrong", Said(lines=["'Ann'"]), ""),
        ("welcome", edited("welcome", "    print", "    input()\n    print"), "error", Said("too-much-input"), "input()"),
        ("label", edited("label", "dict(sorted(prices.items()))", "prices"), "wrong", Said("items-reversed"), ""),
        ("total", "def total(n): return sum(n)", "wrong", Said("banned", name="sum"), ""),
        ("total", "s = sum\ndef h(n): return s(n)\ndef total(n): return h(n)", "wrong", Said("banned", name="sum"), ""),
        ("total", "def total(n):\n    from builtins import sum as s\n    return s(n)", "wrong", Said("banned", name="sum"), ""),
        ("total", "import functools as f\n@f.cache\ndef h(n): return sum(n)\ndef total(n): return h((*n,))", "wrong", Said("banned", name="sum"), ""),
        ("total", "sum = 0\ndef total(n): return n[0] + total(n[1:]) if n else sum", "pass", None, ""),
        ("total", edited("total", "result", "sum"), "pass", None, ""),
        ("lines_in", edited("lines_in", "readlines", "read"), "wrong", Said(expected="3"), ""),
        ("week", "week = 7 * 86400.0", "pass", None, ""),
        ("week", "week = '60480'", "wrong", Said(kind=describe_type("str")), ""),
        ("week", "week = ...", "not started", None, ""),
        ("shape", "shape = 'b'", "wrong", Said(got="'b'"), ""),
        ("shape", "shape = 'C '", "pass", None, ""),
        ("why_loops", "why_loops = 'It can wait.'", "to mark", None, ""),
        ("why_loops", LESSON.exercises[LESSON.names.index("why_loops")].starter, "not started", None, ""),
    ],
    ids=range(31),
)  # fmt: skip
def test_each_kind_gets_a_true_card(monkeypatch, name, code, status, finding, marked):
    monkeypatch.setattr(builtins, "LESSON", LESSON, raising=False)
    result = checked(LESSON.exercises[LESSON.names.index(name)], LESSON, code)
    assert (result.status, list(result.errors)) == (status, [])
    told = [diagnosis_of(result), result.snippet_heading, *facts_of(result)]
    assert finding in told  # With None, there is no diagnosis.
    assert [marked in each.line for each in result.locations if each.is_blamed] == [True] * bool(
        marked
    )
    assert ("604800" in str(result) or "'c'" in str(result)) == (
        name == "week" and status == "pass"
    )
    with language.speaking("it"):
        assert not re.search(
            r"\b(the|your|should)\b", re.sub("`.*?`|\n    .*", "", str(result)), re.I
        )


def test_the_replay_steps_through_methods_and_leaves_the_class_alone(variables):
    run_cell(edited("Jar", "-=", "+="))
    before = variables["Jar"].take.__code__
    steps = checked(LESSON.exercises[1], LESSON, edited("Jar", "-=", "+=")).replay
    assert [step.value for step in steps if step.event == "call"] == ["__init__", "take"]
    assert (steps[-1].variables["self.sweets"], variables["Jar"].take.__code__) == ("11", before)


def built(lessons, option):
    shutil.copytree(EXAMPLE, "end_of_term")
    if option == "--open":  # An open lesson has no hidden cases.
        declaration = Path("end_of_term/__init__.py")
        declaration.write_text(
            re.sub(
                r", hidden=\[.*?\]\]?(?=[,)]| *$)|hidden=\[.*\],",
                "",
                declaration.read_text("utf-8"),
            ),
            "utf-8",
        )
    status, said = lessons(f"build end_of_term {option}")
    assert (status, "Warning" in said) == (0, False), said
    return code_of(Path("end_of_term/end_of_term.ipynb"))


def answered(cells, **changes):
    return json.dumps(notebook_of(*cells, *(MODELS | changes).values())).encode()


@pytest.mark.parametrize("option", ["--open", "--private", "--exam"])
def test_it_is_graded_by_points_and_says_what_is_still_to_mark(lessons, monkeypatch, option):
    cells, messages_in = built(lessons, option), listen(monkeypatch)
    slips = {
        "level": edited("level", "mark < 0 or ", ""),  # Only a hidden case shows this.
        "Jar": edited("Jar", "-=", "+="),
        "shape": "shape = 'a'",
        "lines_in": "open('marks.txt', 'w').close()\n" + MODELS["lines_in"],
        "why_loops": 'why_loops = "It <b>waits',
    }
    download = {
        "Ann Lee_4103_assignsubmission_file_/a.ipynb": answered(cells, why_loops=""),
        "Pia Df_4104_assignsubmission_file_/a.ipynb": answered(cells, **slips),
    }
    fill(Path(), {"in.zip": zipped(download), "r.csv": as_csv(ENGLISH_WORKSHEET)})
    status, said = lessons(
        "grade in.zip --lesson end_of_term --reports out --roster r.csv --upload up"
    )
    ann, pia = read_gradebook(Path("grades.csv"))
    assert (status, ann["score"], ann["out_of"], ann["why_loops"]) == (0, "15", "18", "not started")
    assert (pia["score"], pia["why_loops"]) == ("11" if option == "--open" else "10", "to mark")
    assert "Still to mark: why_loops" in pia["notes"]
    assert "No mark for Pia Df (4104): you have yet to mark why_loops" in said
    assert [row["Grade"] for row in read_gradebook(Path("up/grades.csv"))] == ["8.33"]
    assert "It &lt;b&gt;waits" in Path("out/index.html").read_text("utf-8")
    sheet = Path("out/Pia_Df.html").read_text("utf-8")
    assert Said("operator", part="self.sweets += count") in messages_in(sheet)
    assert ('class="replay"' in sheet, "jar.take(2)" in sheet) == (True, True)


def test_an_exam_gives_no_help_and_holds_no_value(lessons, screen, variables, monkeypatch):
    cells, messages_in = built(lessons, "--exam"), listen(monkeypatch)
    packed = folders.files_in(re.search(r'"(eJ.*?)"', cells[0])[1])
    assert not re.search(
        r"604800|'c'|sorted\(p|-40|result \+=|take\(4\)", str(packed) + str(cells[1:])
    )
    for cell in [cells[0], *MODELS.values(), "week = 1", edited("total", "+=", "-="), "Jar(1).tak"]:
        run_cell(cell)
    for name in LESSON.names:
        check(name)
    hint("total"), hint("total"), watch("total", [1]), progress()
    text, html = ("\n".join(getattr(each, part) for each in screen) for part in ("text", "html"))
    assert str(Status.PASS.label) not in text
    assert ("✓ Jar: " in text, f"week: {Status.TO_MARK.label}" in text) == (True, True)
    assert (Said(expected="9") in messages_in(text), "Start from 0." in text) == (True, True)
    assert [each for each in messages_in(text + html) if each.id or "score" in each.values] == []
    assert not re.search(r"<mark>|class=\"replay|result \+=", html)
    assert session.is_exam and Path("marks.txt").is_file()


def test_pytest_skips_what_only_the_teacher_can_mark(lessons):
    built(lessons, "--exam")
    run = run_module("pytest", "--nbval", "--lesson=end_of_term", "end_of_term/solutions")
    assert "11 passed, 1 skipped" in run.stdout
    assert "Score: 15/18" in run.stdout


KEYS = 'def keys(stock):\n    """Sort the keys."""\n    return dict(sorted(stock.items()))\n'


@pytest.mark.parametrize("option", ["--open", "--private"])
@pytest.mark.parametrize("indent", ["  ", "\t"])
def test_any_indentation_builds(lessons, indent, option):
    rules = MODELS["level"] + "\n" + MODELS["Jar"] + "\n"
    exercises = (
        "Exercise(rules.level, [(1,), (70,)]), Exercise(rules.Jar, [Snippet('Jar(2).sweets')])"
    )
    source = "@setup\n\n@exercise level\n\n@exercise Jar"
    write_lesson("mine", rules.replace("    ", indent), exercises, source)
    assert lessons(f"build mine {option}")[0] == 0


@pytest.mark.parametrize(
    ("rules", "exercise", "more", "words"),
    [
        (KEYS, "[({'b': 1, 'a': 2},), ({},)]", "", "only returns `stock` as it is passes every case"),
        (KEYS, "[Snippet('keys(None)')]", "", "rules.py, line 3: `keys(None)` gave no result"),
        (KEYS, "[Snippet('keys(')]", "", "__init__.py, line 3: SyntaxError"),
        (KEYS, "[Snippet('1 + 1')]", "", "does not use it"),
        (KEYS, "[Snippet('keys({})', typed='Ann')]", "", "typed lines must be a list"),
        (KEYS, "[({},)], banned='sum'", "", "must be a list of str"),
        (KEYS, "[({},)], banned=['sorted']", "", "uses `sorted`"),
        (KEYS, "[({},)], points='2'", "", "must be a number"),
        (KEYS, "[({},)]", "\n\n![A map](my%20map.png)", "lesson.md, line 5: there is no picture"),
        (KEYS.replace("dict(sorted(stock.items()))", "list(stock.keys() & stock.keys())"), "[(dict.fromkeys('abcdef'),)]", "", "a set has no fixed order"),
    ],
    ids=range(10),
)  # fmt: skip
def test_the_build_names_an_authors_mistake(lessons, rules, exercise, more, words):
    write_lesson(
        "mine", rules, f"Exercise(rules.keys, {exercise})", f"@setup\n\n@exercise keys{more}"
    )
    assert words in lessons("build mine")[1]


@pytest.mark.parametrize("option", ["--open", "--private"])
def test_an_error_class_with_no_body_can_be_an_exercise(lessons, option):
    rules = 'class Empty(Exception):\n    """An error for a jar with nothing in it."""\n'
    write_lesson(
        "mine",
        rules,
        "Exercise(rules.Empty, [Snippet('issubclass(Empty, Exception)')])",
        "@setup\n@exercise Empty",
    )
    assert lessons(f"build mine {option}")[0] == 0
    assert code_of(Path("mine/mine.ipynb"))[1].startswith("class Empty:")


@pytest.mark.parametrize("file", ["rules.py", "templates/map.png"])
def test_a_file_that_is_not_utf_8_is_named(lessons, file):
    write_lesson("mine", KEYS, "Exercise(rules.keys, [({},)])")
    fill(Path("mine"), {file: KEYS.encode("utf-16")})
    assert f"{Path(file)}: save it as UTF-8" in lessons("build mine")[1]


def test_a_banned_module_is_found_by_a_dotted_import():
    exercise = replace(LESSON.exercises[LESSON.names.index("total")], banned=["os"])
    result = checked(exercise, LESSON, "def total(n):\n    import os.path\n    return os.sep")
    assert [each.id for each in result.diagnoses] == ["banned"]


def test_a_trial_may_pass_keywords_and_its_card_invents_no_call(lessons, variables):
    rules = 'def greet(name, end):\n    """Greet."""\n    return name + end\n'
    trial = "trial=lambda greet, name, n: greet(name, end='!')[int(n):].upper()"
    lesson = folders.load_folder(
        write_lesson("mine", rules, f"Exercise(rules.greet, [('Ann', '1')], {trial})")
    )
    right, *wrong = results = [
        checked(lesson.exercises[0], lesson, f"def greet(name, end): return {body}")
        for body in ("name + end", "name", "None")
    ]
    assert (right.status, Said(got="'NN'") in facts_of(wrong[0])) == ("pass", True)
    assert not re.search(r"`greet\(|Your line|lambda|function returned", "".join(map(str, results)))
