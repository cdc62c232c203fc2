"""Imports run one way: each part may use only the parts that come before it."""

import ast
import tomllib

import pytest
import yaml

from lessons.catalogue import CHECKABLE, NAMES
from tests.support import LESSONS, ROOT, answers, run_module

PACKAGE = ROOT / "src" / "lessons"
# The parts of one line may not import each other. A part takes the layer of its longest prefix.
LAYERS = [
    "language jupyter.session",
    "jupyter.rendering",
    "checking.running.values checking.running.isolation checking.running.namespace",
    "checking.running.problem",
    "checking.running.limits",
    "checking.running.runner",
    "checking.running.source checking.running.patience",
    "checking.exercise",
    "checking.attempt",
    "checking.result",
    "checking.feedback",
    "checking",
    "jupyter.widgets",
    " ".join(CHECKABLE[:-1]),
    "race",  # It is played on the Sorry! board.
    "catalogue",
    "folders",
    "jupyter grading.intake grading.options publishing",
    "grading.results",
    "grading.runner grading.reports",
    "grading",
    "grading.command grading.pytest_plugin publishing.building",
    "cli __init__",
    "__main__",
]
HEIGHT = {part: height for height, parts in enumerate(LAYERS) for part in parts.split()}
MAY_DRAW = {"view.py", "keypad.py", "panel.py", "server.py"}  # The last only loads ipywidgets.


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def part_of(names):
    prefixes = (".".join(names[:length]) for length in range(len(names), 0, -1))
    return next(prefix for prefix in prefixes if prefix in HEIGHT)


@pytest.mark.parametrize(
    "path", sorted(PACKAGE.rglob("*.py")), ids=lambda p: p.relative_to(PACKAGE).as_posix()
)
def test_import_direction(path):
    part = part_of(path.relative_to(PACKAGE).with_suffix("").parts)
    for top, *rest in imports(path):
        assert path.name != "rules.py" or top in ("random", "collections")
        if top == "lessons" and part_of(rest) != part:
            assert HEIGHT[part_of(rest)] < HEIGHT[part]
        if top == "lessons" and rest[1:2] == ["view"]:
            assert path.name == "__init__.py"
        assert top not in ("pytest", "xdist") or part == "grading.pytest_plugin"
        assert top != "nbval" or path.name == "collecting.py"
        assert top not in ("ipywidgets", "ipyevents") or path.name in MAY_DRAW


@pytest.mark.parametrize("lesson", NAMES)
def test_a_notebook_loads_only_its_own_lesson(tmp_path, lesson):
    probe = f"""
import sys, lessons
exec({answers(lesson)[0]!r})
lessons.check({LESSONS[lesson].exercises[0].name!r}), lessons.progress(), lessons.{lesson}
print(*{{name.split(".")[1] for name in sys.modules if name.startswith("lessons.")}})
"""
    (tmp_path / "probe.py").write_text(probe, encoding="utf-8")
    loaded = run_module("probe", cwd=tmp_path).stdout.splitlines()[-1].split()
    assert {*CHECKABLE, "grading", "publishing"} & set(loaded) == {lesson}


def test_conda_and_pip_install_the_same():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"]
    expected = ["python=3.14", *project["dependencies"], "pip"]
    assert conda == expected
    assert pip == {"pip": ["-e ."]}
