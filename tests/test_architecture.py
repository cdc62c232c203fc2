"""Imports run one way: each part may use only the parts that come before it."""

import ast
import tomllib

import pytest
import yaml

from lessons.catalogue import NAMES
from tests.support import ROOT

PACKAGE = ROOT / "src" / "lessons"
LAYERS = [
    ["language"],
    ["rendering"],
    ["notebook"],
    ["checking"],
    ["widgets"],
    ["warm_up", *NAMES],
    ["catalogue"],
    ["commands", "grading", "launching"],
    ["cli", "__init__"],
    ["__main__"],
]
HEIGHT = {part: height for height, parts in enumerate(LAYERS) for part in parts}
MAY_DRAW = {"view.py", "keypad.py", "panel.py"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize(
    "path", sorted(PACKAGE.rglob("*.py")), ids=lambda p: p.relative_to(PACKAGE).as_posix()
)
def test_import_direction(path):
    part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
    for top, *rest in imports(path):
        assert path.name != "rules.py"
        if top == "lessons" and rest[0] != part:
            assert HEIGHT[rest[0]] < HEIGHT[part]
        if top == "lessons" and rest[1:2] == ["view"]:
            assert path.name == "__init__.py"
        assert top not in ("pytest", "xdist") or part == "grading"
        assert top != "nbval" or path.name == "nbval_bridge.py"
        assert top not in ("ipywidgets", "ipyevents") or path.name in MAY_DRAW


def test_conda_and_pip_install_the_same():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"]
    expected = [f"python{project['requires-python']}", *project["dependencies"], "pip"]
    assert [each.replace("matplotlib-base", "matplotlib") for each in conda] == expected
    assert pip == {"pip": ["-e ."]}
