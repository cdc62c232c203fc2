"""Each answer is judged on its own text, however untidy the notebook around it is."""

import sys
from pathlib import Path

import pytest

from lessons import folders
from lessons.checking.answers.versions import Answers
from tests.authors import write_lesson
from tests.support import checked

RULES = '''SCORES = [3, 1, 2]

def double(n):
    """Return twice n."""
    return 2 * n

def quad(n):
    """Return four times n."""
    return double(double(n))

def total(xs):
    """Add up."""
    return sum(xs)

def mean(xs):
    """Return the mean."""
    return total(xs) / len(xs)

def put(item):
    """Keep an item."""
    SCORES.append(item)

def kept():
    """Count the items."""
    return len(SCORES)

def is_even(n):
    """Use is_odd."""
    return n % 2 == 0

def is_odd(n):
    """Use is_even."""
    return n % 2 == 1

def greet():
    """Print Hi."""
    print("Hi")

class Base:
    """A base."""
    def size(self):
        """Return 3."""
        return 3

class Jar(Base):
    """A jar."""

class Club:
    """It keeps a list of its members."""
    members = []
    def __init__(self):
        """Join."""
        Club.members.append(self)
'''
EXERCISES = """
Exercise(rules.double, [(0,), (3,)]), Exercise(rules.quad, [(0,), (3,)]),
Exercise(rules.total, [([1, 2],), ([],)], banned=["sum", "statistics", "sort"]),
Exercise(rules.mean, [([1, 2],)], banned=["sum"]),
Exercise(rules.put, [(1,)]), Exercise(rules.kept, [Snippet("put(5)\\nkept()")]),
Exercise(rules.is_even, [(2,), (3,)]), Exercise(rules.is_odd, [(2,), (3,)]),
Exercise(rules.greet, [()]),
Exercise(rules.Base, [Snippet("Base().size()")]),
Exercise(rules.Jar, [Snippet("Jar().size(), isinstance(Jar(), Base)")]),
Exercise(rules.Club, [Snippet("Club()\\nlen(Club.members)")]),
Value("week", 604800), Value("shape", "c"), Value("secret", ...), Value("best", 3),
"""
DOUBLE, WRONG_DOUBLE = "def double(n): return 2 * n", "def double(n): return 4 * n"
QUAD = "def quad(n): return double(double(n))"
BY_TABLE = "def double(n): return T[n]"
BASE = "class Base:\n    def size(self): return 3"
CLUB = "class Club:\n    members = []\n    def __init__(self): Club.members.append(self)"


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return folders.load_folder(
        write_lesson(tmp_path_factory.mktemp("a") / "mine", RULES, EXERCISES)
    )


@pytest.fixture
def result(lesson):
    return lambda name, *cells: checked(lesson.exercises[lesson.names.index(name)], lesson, *cells)


RIGHT = {
    # What a cell may hold.
    "wrapped in a magic": ("double", "\n%%time\n" + DOUBLE),
    "above a syntax error": ("double", DOUBLE + "\nprint(double("),
    "below a syntax error": ("double", "print('oops'\n" + DOUBLE),
    "among commands": ("double", f"!ls\n%matplotlib inline\nseen = !ls\n{DOUBLE}\ndouble?"),
    "indented as a whole": ("double", "  " + DOUBLE),
    "in an if": ("double", f"if True:\n    {DOUBLE}\n    print(oops)"),
    "with a timed value": ("week", "%time week = 7 * 86400"),
    "with an await": ("week", "import asyncio", "week = await asyncio.sleep(0, 604800)"),
    "with a display": ("double", "def double(n):\n    display(n)\n    return 2 * n"),
    "with late annotations": ("double", "from __future__ import annotations", "def double(n: Later): return 2 * n"),
    "with IPython's own displays": ("greet", "from IPython.display import clear_output, display", "def greet():\n    clear_output()\n    display(1)\n    print('Hi')"),
    "tried out under its own name": ("double", DOUBLE + "\ndouble = double(3)\ncheck('double')"),
    "whose name is then reused": ("double", DOUBLE + "\nsix = double(3)\ndouble = six\ncheck('double')"),
    "imported where it is checked": ("mean", "from statistics import mean\ncheck('mean')"),
    "above a library's star import": ("mean", "def mean(xs): return 1.5\nfrom statistics import *"),
    # A variable that has the name of an exercise.
    "as a value": ("best", DOUBLE, "double = 3\nbest = double"),
    "as a value, above that exercise": ("best", "double = 3\nbest = double", DOUBLE),
    "as a value, beside its blank": ("best", "def double(n): ____", "double = 3\nbest = double", "double = 4"),
    "as a running total": ("best", DOUBLE, "double = 0\nfor n in (1, 2): double += n", "best = double"),
    "as a constant": ("quad", DOUBLE, "double = 2", "def quad(n): return 2 * double * n"),
    # Values that are built up.
    "in a loop": ("double", "T = {}", "for i in range(5):\n    T[i] = 2 * i", BY_TABLE),
    "below the answer": ("double", BY_TABLE, "T = []", "T += [0, 2, 4]", "T.append(6)"),
    "by a function": ("double", "T = []", "def fill(): T.extend([0, 2, 4, 6])", "fill()", BY_TABLE),
    "by a global": ("double", "T = None", "def fill():\n    global T\n    T = [0, 2, 4, 6]", "fill()", BY_TABLE),
    "by an object": ("double", "T = []", "class F:\n    def go(self): T.extend([0, 2, 4, 6])", "f = F()", "f.go()", BY_TABLE),
    "through an alias": ("double", "G = [[0, 2, 4]]", "row = G[0]", "row.append(6)", "def double(n): return G[0][n]"),
    "through a part": ("double", "row = [0, 2, 4]", "G = [row]", "row.append(6)", "def double(n): return G[0][n]"),
    "from an iterator": ("double", "rows = iter(['title', 0, 2, 4, 6])", "next(rows)", "T = list(rows)", BY_TABLE),
    "with an exercise": ("quad", DOUBLE, "T = {}", "for i in range(5): T[i] = double(double(i))", "def quad(n): return T[n]"),
    "by an exercise": ("double", "T = [0, 2, 4]", "def put(item): T.append(item)", "put(6)", BY_TABLE),
    "in a file": ("double", "with open('two.txt', 'w') as f:\n    f.write('2')", "def double(n): return n * int(open('two.txt').read())"),
    "after a seed": ("best", "from random import seed, randint", "seed(7)", "best = randint(1, 6)"),
    "past a failing line": ("double", "T = [0, 2, 4, 6]", "T = Tee", "T[9] = 0", BY_TABLE),
    "past a prompt": ("double", "two = 1 + int(input('One? '))", "def double(n): return two * n"),
    "on a class": ("Base", "class Base:\n    n = 0", "Base.size = lambda self: 3"),
    "from the lesson's data": ("best", "from lessons.mine.rules import SCORES", "SCORES.sort()", "best = SCORES.pop()"),
    "with a long loop": ("week", "week = 0\nfor i in range(3_024_000):\n    week += i % 5 == 0"),
    # Names from elsewhere.
    "a star import": ("double", "from operator import *", "def double(n): return add(n, n)"),
    "a written module": ("double", "def double(n): ____", f"%%writefile a/b.py\n{DOUBLE}", "from a.b import *"),
    "a file that is run": ("double", "TWO = 2", "%%writefile b.py\ndef double(n): return TWO * n", "%run b.py"),
    "a name in a string": ("double", "def two(): return 2", "def double(n): return n * globals()['t' + 'wo']()"),
    "a helper below": ("double", "def double(n): return two() * n", "def two(): return 2"),
    "a helper that is fixed below": ("double", "def two(): return 3", "def double(n): return two() * n", "def two(): return 2", "progress()", "two = 0"),
    "a stream": ("greet", "from sys import stdout", "def greet(): stdout.write('Hi')"),
    # Scratch work.
    "a later wrong copy": ("double", DOUBLE, WRONG_DOUBLE, "progress()"),
    "a later unreadable copy": ("double", DOUBLE, "def double(n) return n", "progress()"),
    "a later blank": ("double", DOUBLE, "def double(n): ____"),
    "a later variable": ("double", DOUBLE, "for double in range(3): pass", "del double"),
    "a later built-in": ("double", "def double(n): return sum([n, n])", "sum = 0"),
    "a cell that never ran": ("double", "sum = 0\nprint(", "print(oops)\nsum = 1", "def double(n): return sum([n, n])"),
    "a reset": ("double", "sum = 0", "%reset -f", "def double(n): return sum([n, n])"),
    "an endless loop": ("double", "T = [0, 2, 4, 6]", "while True: print(T)", BY_TABLE),
    "a class that is tried out": ("Club", CLUB, "c = Club()\nprint(len(Club.members))", "check('Club')"),
    "a later value": ("week", "week = 604800", "week = 7", "progress()"),
    # Other exercises.
    "a cached helper": ("quad", "from functools import cache", "@cache\n" + WRONG_DOUBLE, "@cache\n" + QUAD),
    "a helper in an object": ("quad", WRONG_DOUBLE, "class Box:\n    f = staticmethod(double)", "box = Box()", "def quad(n): return box.f(box.f(n))"),
    "a helper in an enum": ("quad", WRONG_DOUBLE, "import enum\nclass N(enum.Enum):\n    ONE = 1\n    def f(self, n): return double(n)", "def quad(n): return N.ONE.f(N.ONE.f(n))"),
    "an unreadable helper": ("quad", "def double(n) return", QUAD),
    "a helper with a ban": ("mean", "def total(xs): return sum(xs)", "def mean(xs): return total(xs) / len(xs)"),
    "a helper with other constants": ("quad", "K = 2", "def double(n): return K * n", "K = 1", "def quad(n): return K * double(double(n))"),
    "shared data": ("kept", "BOX = [3, 1, 2]", "def put(item): BOX.append(item)", "def kept(): return len(BOX)"),
    "a base class": ("Jar", BASE, "class Jar(Base): pass"),
    "a wrong base class": ("Jar", BASE.replace("3", "4"), "class Jar(Base): pass"),
    **{
        f"{name}, which the other calls": (name, "def is_even(n): return n == 0 or is_odd(n - 1)", "def is_odd(n): return n != 0 and is_even(n - 1)")
        for name in ("is_even", "is_odd")
    },
    # Bans.
    "a global of their own": ("total", "def total(xs):\n    global sum\n    sum = 0\n    for x in xs: sum += x\n    return sum"),
    "a ban in scratch work": ("total", "T = [0]", "print(sum(T))\nT.sort()", "def total(xs): return xs[0] + total(xs[1:]) if xs else T[0]"),
    "an object that is hard to look at": ("double", "class F:\n    def __getattr__(self, name): return self.other\n    def __call__(self, n): return 2 * n", "double = F()"),
}  # fmt: skip


@pytest.mark.parametrize("way", RIGHT)
def test_a_right_answer_passes(result, way):
    assert result(*RIGHT[way]).status == "pass"


@pytest.mark.parametrize(
    ("status", "name", "cells"),
    [
        ("wrong", "quad", [WRONG_DOUBLE, "def quad(n): return double(n)"]),
        ("wrong", "total", ["from statistics import *", "def total(xs): return int(fmean(xs or [0]) * len(xs))"]),
        ("wrong", "total", ["from statistics import fmean as m", "def total(xs): return int(m(xs or [0]) * len(xs))"]),
        ("wrong", "total", ["TOOLS = {}", "TOOLS['add'] = sum", "def total(xs): return TOOLS['add'](xs)"]),
        ("wrong", "total", ["def total(xs): return sum(xs)", "old = total", "def total(xs): return old(xs)"]),
        ("wrong", "best", ["def double(n): return 4 * n", "best = double(1) + 1"]),
        ("wrong", "quad", [WRONG_DOUBLE, "old = double", "double = old", "def quad(n): return double(n)"]),
        ("wrong", "total", ["def total(xs): return sum(xs)", "for n in [1]:\n    sum = sum + n"]),
        ("wrong", "total", ["sum = 0", "del sum", "def total(xs): return sum(xs)"]),
        ("wrong", "total", ["sum = numbers[0]", "def total(xs): return sum(xs)"]),
        ("wrong", "mean", ["def mean(xs): return 0", "from statistics import *"]),
        ("wrong", "mean", ["def mean(xs): return 0", "from statistics import mean"]),
        ("wrong", "total", ["from statistics import fmean as total\ncheck('total')"]),
        ("not started", "mean", ["def mean(xs): ____", "from statistics import mean, median"]),
        ("not started", "mean", ["def mean(xs): ____", "from statistics import *"]),
        ("error", "shape", ["shape = c"]),
        ("error", "week", ["week = 604 800"]),
        ("error", "week", ["week = ____ * 7"]),
        ("error", "double", ['def double(n):\n    """Return twice n."""\nreturn 2 * n']),
        ("error", "double", ["Def double(n):\n    return 2 * n"]),
        ("not started", "double", ["from math import *", "def double(n): ____", "print(double(1))"]),
        ("not started", "double", [f"%%golf mine\n{DOUBLE}", f"%%timeit\n{DOUBLE}"]),
        ("not started", "Jar", [BASE, 'class Jar(Base):\n    """A jar."""\n    ____']),
        ("not started", "week", ["week = ____"]),
    ],
)  # fmt: skip
def test_any_other_answer_gets_its_true_status(result, status, name, cells):
    assert result(name, *cells).status == status


@pytest.mark.parametrize(
    ("cells", "text"),
    [
        (["secret = 'a'\nprogress()", "secret = 'c'\nprogress()", "secret = 'b'\nprogress()"], "secret = 'b'"),
        (["secret = 'a'; progress(); secret = 'b'; progress()"], "secret = 'b'"),
        (["secret = 'a'\ncheck('secret')", "secret = 'b'"], "secret = 'a'"),
        (["secret = 'a'", "secret = 'b'"], "secret = 'b'"),
        (["secret = 'a'\ncheck('secret')", "secret = 'b'", "progress()"], "secret = 'b'"),
        (["secret = 'a'\ncheck('secret')", "for secret in 'xy': pass", "progress()"], "secret = 'a'"),
        (["secret = 'a'\ncheck('secret')", "secret = 7\nweek = secret\ncheck('week')", "progress()"], "secret = 'a'"),
        (["secret = 0\ncheck('secret')", "for n in [1]: secret += n", "progress()"], "secret = 0\nfor n in [1]: secret += n"),
        (["secret = 'a'", "secret = b", "progress()"], "secret = 'a'"),
        (["x = 1", "secret = [x]", "print(secret)", "y = 2", "secret.append(2)"], "x = 1\nsecret = [x]\nsecret.append(2)"),
    ],
)  # fmt: skip
def test_a_secret_value_is_tried_on_one_version(lesson, cells, text):
    secret = lesson.exercises[lesson.names.index("secret")]
    assert Answers(cells, lesson).chosen(secret).answer.attempt.text == text


def test_a_line_that_failed_is_named_if_the_answer_fails(result):
    helper = "def two()\n    return 2"
    missing = result("double", helper, "def double(n): return two() * n")
    assert ([each.line for each in missing.locations], missing.status) == (["def two()"], "error")
    assert "`T[3] = 6`" in str(result("double", "T = [0, 2, 4]", "T[3] = 6", BY_TABLE).tips[0])


def test_an_answer_reaches_nothing_beside_the_notebook(result, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend("")
    Path("beside.py").write_text(DOUBLE, "utf-8")
    module = __import__("beside")
    assert result("double", "from beside import double").problem.kind == "ModuleNotFoundError"
    assert result("double", "open('new.txt', 'w').close()\ndef double(n): return len(open('new.txt').read()) + 2 * n").status == "pass"  # fmt: skip
    assert (sys.modules.pop("beside"), Path("new.txt").exists()) == (module, False)


def test_the_lessons_data_is_as_given_whatever_the_notebook_did_to_it(result, lesson):
    lesson.rules["SCORES"].append(99)
    assert result("best", "from lessons.mine.rules import SCORES", "best = max(SCORES)").status == "pass"  # fmt: skip
    assert lesson.rules["SCORES"].pop() == 99
