"""Nothing that a student receives holds a private lesson's model or its hidden cases."""

import json
import re
import zipfile
from pathlib import Path

import pytest

from lessons import folders
from lessons.checking.result import Status
from lessons_teacher.grading.grade import FAILED_HIDDEN
from lessons_teacher.grading.runner.supervisor import Runner
from tests.authors import hand_in, notebook_after, write_lesson
from tests.grading.downloads import fill, read_gradebook
from tests.support import Said, code_of, listen, run_cell

RULES = '''def sorted_up(numbers):
    """Return the numbers and their doubles, in any order."""
    secret_way = [n * 2 for n in numbers]  # secret remark
    return numbers + secret_way
'''
BEFORE = """import math
SECRET_CASES = [([70707],), ([80808, 1],)]
def alike(theirs, ours):
    return sorted(map(math.floor, theirs)) == sorted(ours)
"""
EXERCISE = """Exercise(rules.sorted_up, [([1],), ([2, 3],)], hidden=SECRET_CASES, compare=alike,
    mistakes=[Mistake(rules.sorted_up, {"numbers + secret_way": "secret_way"}, "Keep the numbers.")])"""
SECRETS = re.compile(r"(?i)secret[_ ](?:way|remark|cases)|70707|80808|141414|161616")
ANSWERS = {
    "Right": "return [2 * n for n in numbers] + numbers",
    "Table": "return {1: [1, 2], 2: [2, 3, 4, 6]}[numbers[0]]",
    "Prints": "print(numbers)\n    return [2 * n for n in numbers if n < 9] + numbers",
    "Keeps": "import builtins\n    builtins.kept = numbers\n    return [2 * n for n in numbers] + numbers"
    "\nprogress()\nraise ValueError(kept)",
    "Wrong": "return [2 * n for n in numbers]",
}


def everything_in(*paths):
    texts = []
    for file in (file for path in map(Path, paths) for file in [path, *path.rglob("*")]):
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                texts += [archive.read(name).decode() for name in archive.namelist()]
        elif file.is_file():
            texts.append(file.read_text("utf-8", "replace"))
    text = "\n".join(texts)
    return text + "".join(
        str(folders.files_in(each)) for each in re.findall(r'"(eJ[\w+/=]{60,})', text)
    )


def test_what_students_receive(lessons, without_jupyterlite, monkeypatch):
    write_lesson("mine", RULES, EXERCISE, before=BEFORE)
    assert lessons("build mine --private")[0] == lessons("site site --lesson mine")[0] == 0
    for name, body in ANSWERS.items():
        hand_in("mine/mine.ipynb", f"in/{name}.ipynb", f"def sorted_up(numbers):\n    {body}")
    jobs, run = [], Runner.run
    monkeypatch.setattr(Runner, "run", lambda self, job: jobs.append(job) or run(self, job))
    assert lessons("grade in --lesson mine --reports reports --json g.json")[0] == 0

    rows = read_gradebook(Path("grades.csv"))
    assert [row["student"] for row in rows if row["score"] == "1"] == ["Keeps", "Right"]
    sheets = {name: everything_in(f"reports/{name}.html") for name in ANSWERS}
    received = everything_in("mine/mine.ipynb", "site")
    assert "math.floor" in received  # So the search does see inside the handout.
    assert SECRETS.findall(received + "".join(sheets.values())) == []
    assert FAILED_HIDDEN.__html__() in sheets["Table"]
    assert "Keep the numbers." in sheets["Wrong"]

    sent = "".join(str(folders.files_in(job.hidden or job.packed)) for job in jobs)
    assert set(SECRETS.findall(sent)) == {"70707", "80808"}  # The inputs, and no result.
    assert "KeyError: 70707" in everything_in("reports/index.html")
    assert "141414" in str(json.loads(Path("g.json").read_bytes()))


@pytest.mark.parametrize("use", ["rules.sorted_up(ours)", "SECRET_CASES"])
def test_a_comparison_that_would_give_a_secret_away_is_refused(lessons, use):
    write_lesson(
        "mine", RULES, EXERCISE, before=BEFORE.replace("sorted(ours)", f"sorted(ours) or not {use}")
    )
    code, said = lessons("build mine --private")
    assert (code, "__init__.py, line 5: students would need" in said) == (2, True)


def test_each_lambda_is_sent_as_itself(lessons):
    exercise = "Exercise(rules.sorted_up, lambda: [([1],)], hidden=lambda: [([70707],)], compare=lambda a, b: set(a) == set(b))"
    write_lesson("mine", RULES, exercise)
    assert lessons("build mine --private")[0] == 0
    received = everything_in("mine/mine.ipynb")
    assert ("set(a) == set(b)" in received, SECRETS.findall(received)) == (True, [])


def test_no_cache_and_no_solution_line_reaches_the_handout(lessons):
    rules = "SEEN = []\n" + RULES.replace("    return", "    SEEN.append(numbers)\n    return")
    cell = "a = 70707 # solution\nb = 70707#Solution: why\npredict(1, guess=70707)  # easy"
    source = f"@setup SEEN\n@exercise sorted_up\n```python\n{cell}\n```"
    write_lesson("mine", rules, EXERCISE, source, BEFORE)
    assert lessons("build mine --private")[0] == 0
    assert SECRETS.findall(everything_in("mine/mine.ipynb")) == []


@pytest.mark.parametrize("value", ["collections.Counter('aab')", "functools.partial(max, 1)"])
def test_what_cannot_be_sent_whole_is_refused(lessons, value):
    rules = f"import collections, functools\nTOOL = {value}\n{RULES}"
    write_lesson("mine", rules, EXERCISE, "@setup TOOL\n@exercise sorted_up", BEFORE)
    code, said = lessons("build mine --private")
    assert (code, "students would need `TOOL`" in said) == (2, True)


@pytest.mark.parametrize("key", ["(70707,)", "'[70707]'"])
def test_a_hidden_input_that_is_a_key_in_the_checking_code_is_refused(lessons, key):
    exercise = (
        "Exercise(rules.sorted_up, [([1],)], hidden=[([70707],)], accepts=lambda o: bool(ALSO))"
    )
    write_lesson("mine", RULES, exercise, before=f"ALSO = {{{key}: 141414}}\n")
    code, said = lessons("build mine --private")
    assert (code, "`sorted_up([70707])` is in the code that checks" in said) == (2, True)
    assert not list(Path().rglob("*.ipynb"))


@pytest.mark.parametrize(
    ("hidden", "given", "cell", "data", "is_refused"),
    [
        ("[(37,)]", "[5, 37]", "", "", True),
        ("[(37,)]", "0", "double(37)", "", True),
        ("[(70707,)]", "70707", "", "", True),
        ("[(0,), (-1,)]", "[0, -1]", "", "", True),
        ("[(37,)]", "0", "", "n,result\n37,74", True),
        ("[(len('extra.csv'),), Snippet('double(open(\"extra.csv\").read())')]", "0", "", "x", True),
        ("[(0,)]", "[0, 1, 2]", "double(0)", "0,1", False),
        ("[(60,)]", "60", "print(60)", "160", False),
        ("[(4242,)]", "0", "", "", False),  # It is in the table that the model looks things up in.
    ],
)  # fmt: skip
def test_hidden_data_that_would_travel_stops_the_build(
    lessons, hidden, given, cell, data, is_refused
):
    rules = f'GIVEN = {given}\nODD = {{4242: 1}}\ndef double(n):\n    """Twice n."""\n    return ODD.get(n, 2 * n)\n'
    source = f"@setup GIVEN ODD\n@exercise double\n```python\n{cell}\n```"
    folder = write_lesson("mine", rules, f"Exercise(rules.double, [(3,)], hidden={hidden})", source)
    declaration = (folder / "__init__.py").read_text("utf-8")[:-2] + ", files=['extra.csv'])"
    fill(folder, {"extra.csv": data.encode(), "__init__.py": declaration.encode()})
    code, said = lessons("build mine")
    assert (code, "which students get" in said) == ((2, True) if is_refused else (0, False))
    assert Path("mine/mine.ipynb").exists() != is_refused


def test_a_private_handout_records_a_value_and_holds_no_answer(
    lessons, screen, variables, monkeypatch
):
    messages_in = listen(monkeypatch)
    write_lesson("mine", "", "Value('week', 604800)", "@setup\n@exercise week")
    assert lessons("build mine")[0] == 0
    assert "604800" not in everything_in("mine/mine.ipynb")
    run_cell(code_of(Path("mine/mine.ipynb"))[0])
    run_cell("week = 604800\ncheck('week')\nprogress()", "answer")
    assert str(Status.TO_MARK.label) in screen[-2].text
    assert Said(names=["week"]) in messages_in(screen[-1].text)
    fill(Path(), {"in/a.ipynb": notebook_after("mine/mine.ipynb", "week = 604800")})
    lessons("grade in --lesson mine")
    assert read_gradebook(Path("grades.csv"))[0]["score"] == "1"


@pytest.mark.parametrize("kind", ["open", "private", "exam"])
def test_a_site_has_only_an_open_lessons_solution(lessons, without_jupyterlite, kind):
    write_lesson("mine", RULES, "Exercise(rules.sorted_up, [([1],)])")
    lessons(f"build mine --{kind}")
    said = lessons("site site --lesson mine --solutions")[1]
    assert ("secret_way" in everything_in("site")) == ("left out" not in said) == (kind == "open")


def test_a_data_file_with_a_bom_gives_the_results_of_a_clean_one(lessons):
    rules = 'def title():\n    """The first cell."""\n    return open("a.csv", encoding="utf-8").read(4)\n'
    folder = write_lesson("mine", rules, "Exercise(rules.title, [()])")
    declaration = (folder / "__init__.py").read_text("utf-8")[:-2] + ", files=['a.csv'])"
    fill(folder, {"a.csv": "name,mark".encode("utf-8-sig"), "__init__.py": declaration.encode()})
    lessons("build mine")
    hand_in("mine/mine.ipynb", "in/a.ipynb", "def title():\n    return 'name'")
    lessons("grade in --lesson mine")
    assert read_gradebook(Path("grades.csv"))[0]["score"] == "1"
