"""The practice cells, and that nothing is used before it is taught."""

import ast
import builtins
import json
import re

import pytest

from lessons import catalogue, check, predict, progress
from lessons.checking.result import COMMANDS
from lessons.checking.running.programs import as_python
from lessons.checking.running.source import model_code
from lessons_teacher.authoring.notebooks import course
from tests.support import DRILLS, EXERCISES, NOTEBOOKS, listen, run_cell

# Each piece of Python, with words that the course must have said by the time it is used.
TAUGHT = {
    "Add": "Click the cell below", "Sub": "`-` to subtract", "Mult": "`*` to multiply",
    "Assign": "`=` gives a value a name", "print": "`print(...)` shows", "str": "**string**",
    "FunctionDef": "**function** is a rule", "Return": "**function** is a rule",
    "None": "word for nothing is `None`", "bool": "**booleans**",
    "Not": "`not` turns", "Or": "`a or b`", "And": "`a and b`", "If": "lines under `if`",
    "Dict": "**dictionary**", "Subscript": "Square brackets look up", "AugAssign": "`+= 2` means",
    "JoinedStr": "Put an `f`", "elif": "`elif` is short", "While": "`while` is like",
    "Gt": "`a > 8`", "GtE": "`a >= 8`", "Lt": "`a < 8`", "LtE": "`a <= 8`", "Eq": "`a == 8`",
    "Import": "`import` fetches", "display": "`display` puts", ".Label": "A `Label`",
    ".value": "`.value`", ".sleep": "`time.sleep(1)`", ".Thread": "**thread**",
    ".start": "**thread**", "keyword": "**thread**",
    "FloorDiv": "`//` gives", "Mod": "`%` gives", "List": "**list** holds", "Tuple": "**tuple**",
    "For": "A `for` loop", "range": "`range(3)`", "list": "`list(...)` gives",
    ".join": '`"".join(...)`', ".splitlines": "`.splitlines()`", ".append": "`.append(...)`",
    "range from": "With two numbers, `range`", "loop in a loop": "inside another",
    ".shuffle": "`shuffle`", ".seed": "**seed**", "NotEq": "`!=` is the opposite",
    "NotIn": "`not in` asks", ".index": "`.index(...)`", ".pop": "`.pop()`",
    "len": "`len(...)`",
    "input": "It asks with `input`", "int of": "`int(...)` turns", "Try": "under `try`",
    "ExceptHandler": "under `except", ".lower": "`.lower()`", ".split": "`.split()`",
    ".items": "`.items()`", "Break": "`break` is", ".Text": "A `Text` field", "Is": "`a is b`",
    ".observe": "`.observe`", ".HTML": "`HTML` widget", ".Event": "Its `Event`",
    ".on_dom_event": "`.on_dom_event`", ".Button": "A `Button`", ".on_click": "`.on_click`",
    ".Timer": "A `Timer`", ".platform": "This function chooses", ".call_later": "`asyncio`",
    ".get_event_loop": "`asyncio`",
}  # fmt: skip
GLUE = "Module Expr Name Load Store Call BinOp BoolOp UnaryOp Compare arguments arg alias "
GLUE += "FormattedValue int"


def features(node):
    match node:
        case ast.Expr(ast.Constant(str())):  # A docstring is the task, and no code of theirs.
            return
        case ast.Call(ast.Name("predict"), [value], [ast.keyword(value=guess)]):
            yield from (each for part in (value, guess) for each in features(part))
            return
        case ast.Call(ast.Name(name)) if name in COMMANDS:
            return
        case ast.Call(ast.Attribute(ast.Name(name))) if name in catalogue.NAMES:
            return  # Like a button: it is given whole, and only shows a game.
        case ast.Attribute(ast.Attribute(ast.Name(name))) if name in catalogue.NAMES:
            return
        case ast.Call(ast.Name(name), arguments) if hasattr(builtins, name) or name == "display":
            yield (
                "range from"
                if name == "range" and arguments[1:]
                else {"int": "int of"}.get(name, name)
            )
        case ast.Attribute(attr=name):
            yield f".{name}"
        case ast.Constant(value):
            yield "None" if value is None else type(value).__name__
        case ast.If(orelse=[ast.If()]):
            yield "elif"
        case ast.For(body=lines) if any(isinstance(line, ast.For) for line in lines):
            yield "loop in a loop"
        case _:
            yield type(node).__name__
    for child in ast.iter_child_nodes(node):
        yield from features(child)


def test_nothing_is_used_before_it_is_taught():
    said, used = "", set()
    for name, source in course().items():
        for cell in source.notebook("en", solved=True).cells:
            if cell.cell_type == "markdown":
                said += cell.source
            elif not re.match("%%golf|# Run this cell first", cell.source):
                used |= (new := {*features(ast.parse(as_python(cell.source)))} - {*GLUE.split()})
                untaught = [each for each in new if TAUGHT.get(each, "\0") not in said]
                assert untaught == [], f"{name}:\n{cell.source}"
    assert used == TAUGHT.keys()


def test_several_small_loops_come_before_a_graded_one():
    order = re.findall(
        r'check\(\\"(\w+)', "".join(p.read_text("utf-8") for p in sorted(NOTEBOOKS.glob("*.ipynb")))
    )
    loops = [
        name
        for name in order
        if re.search(r"\n    (for|while) ", model_code((EXERCISES | DRILLS)[name].model))
    ]
    assert [name in DRILLS for name in loops].index(False) >= 6


@pytest.mark.parametrize("name", DRILLS)
def test_a_drill_waits_and_then_tells_wrong_from_right(screen, variables, name):
    drill = DRILLS[name]
    run_cell("import random")
    more = "\npass" if drill.is_program else "\n    pass"
    for code in (drill.starter, drill.starter + more, drill.solution):
        assert run_cell(code).error_in_exec is None
        check(name)
    waiting, wrong, right = (card.text for card in screen)
    assert (name in waiting, name in wrong) == (False, True)  # Only a result has a headline.
    assert (wrong.startswith("✓"), right.startswith("✓")) == (False, True)
    progress()
    assert not re.search(r"\d", screen[-1].text)  # It gives no score.


@pytest.mark.parametrize(
    ("value", "guess", "sign", "values"),
    [
        (1, 1, "✓", {"got": "1"}),
        (1, "1", "✗", {"got": "1"}),
        (1, True, "✗", {"got": "1", "said": "True"}),
        (range(3), range(3), "✓", {"got": "range(0, 3)"}),
        (range(3), range(4), "✗", {"got": "range(0, 3)", "said": "range(0, 4)"}),
    ],
)
def test_predict(screen, variables, monkeypatch, value, guess, sign, values):
    messages_in = listen(monkeypatch)
    predict(value, guess=guess)
    assert (screen[0].text[0], messages_in(screen[0].text)[0].values) == (sign, values)


@pytest.mark.parametrize(
    "solution", sorted(NOTEBOOKS.glob("solutions/*.ipynb")), ids=lambda path: path.name
)
def test_the_solutions_guess_right(solution):
    cells = [
        c
        for c in json.loads(solution.read_bytes())["cells"]
        if "\npredict(" in "\n" + "".join(c["source"])
    ]
    assert cells
    assert all("✓" in str(cell["outputs"]) for cell in cells)
