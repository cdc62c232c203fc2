"""The package's shape: imports run one way, and every lesson has the same files."""

import ast
import graphlib
import tomllib

import pytest
import yaml

from lessons.catalogue import CHECKABLE, NAMES
from tests.support import LESSONS, ROOT, answers, model, run_module

PACKAGE = ROOT / "src" / "lessons"
# A part may import only from the layers above its own.
LAYERS = [
    ["language"],
    ["checking"],
    ["catalogue"],
    ["jupyter"],
    [*CHECKABLE, "folders", "lessons"],
    ["saving", "launch"],
    ["authoring"],
    ["grading"],
    ["build", "site"],
    ["cli", "lessons_teacher", "__main__"],
]
DEPTH = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}
WITHIN_A_LAYER = {("race", "sorry"), ("__main__", "cli")}
LESSON_FILES = ["__init__", "drills", "exercises", "feedback", "game", "rules", "view"]
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted(PACKAGE.parent.rglob("*.py"))
}


def imports(path):
    """The modules that a file imports anywhere, inside its functions too."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                yield name if name in MODULES else node.module


def part_of(module):
    return module.split(".")[:2][-1]


@pytest.mark.parametrize("module", MODULES)
def test_a_module_imports_only_from_the_layers_above_its_own(module):
    for imported in filter(MODULES.__contains__, imports(MODULES[module])):
        user, used = part_of(module), part_of(imported)
        assert user == used or DEPTH[used] < DEPTH[user] or (user, used) in WITHIN_A_LAYER, imported


def test_the_learners_package_never_imports_the_teachers():
    for path in PACKAGE.rglob("*.py"):
        assert not [name for name in imports(path) if name.startswith("lessons_teacher")], path


def test_a_passing_check_loads_no_feedback(tmp_path):
    probe = f"""import sys, lessons
{model("can_spy")}
lessons.check("can_spy")
print([name for name in sys.modules if "checking.feedback" in name])
"""
    (tmp_path / "probe.py").write_text(probe, encoding="utf-8")
    said = run_module("probe", cwd=tmp_path).stdout.splitlines()
    assert (said[0], said[-1]) == ("✓ can_spy: Right", "[]")


def test_there_is_no_import_cycle_even_through_a_deferred_import():
    graph = {name: {*imports(path)} & MODULES.keys() - {name} for name, path in MODULES.items()}
    assert set(graphlib.TopologicalSorter(graph).static_order()) == set(MODULES)


@pytest.mark.parametrize(
    ("libraries", "users"),
    [
        ({"pytest", "xdist"}, "*/pytest_plugin/*"),
        ({"nbval"}, "pytest_plugin/collecting.py"),
        ({"ipyevents"}, "widgets/panel.py"),
        ({"ipywidgets"}, "widgets/panel.py */view.py"),
        ({"anywidget"}, "widgets/page.py"),
    ],
)
def test_a_framework_is_used_in_one_place(libraries, users):
    for path in MODULES.values():
        if libraries & {name.split(".")[0] for name in imports(path)}:
            assert any(map(path.match, users.split())), path


def test_the_top_of_the_package_has_no_name_that_a_teachers_lesson_may_have_taken():
    names = {path.stem for path in PACKAGE.iterdir() if path.stem[0] != "_" and path.stem != "py"}
    released = "catalogue checking folders jupyter language locale"
    assert names == {*CHECKABLE, *released.split()}


@pytest.mark.parametrize("lesson", NAMES)
def test_every_lesson_has_the_same_files(lesson):
    without = {"feedback", "game", "view"} if lesson == "your_game" else set()
    assert {path.stem for path in (PACKAGE / lesson).glob("*.py")} == {*LESSON_FILES} - without
    assert set(imports(PACKAGE / lesson / "rules.py")) <= {"random", "collections.abc"}


@pytest.mark.parametrize("lesson", NAMES)
def test_a_notebook_loads_only_its_own_lesson(tmp_path, lesson):
    probe = f"""
import sys, lessons
exec({answers(lesson)[1]!r})
lessons.check({LESSONS[lesson].exercises[1].name!r}), lessons.progress(), lessons.{lesson}
print(*{{name.split(".")[1] for name in sys.modules if name.startswith("lessons.")}})
"""
    (tmp_path / "probe.py").write_text(probe, encoding="utf-8")
    loaded = run_module("probe", cwd=tmp_path).stdout.splitlines()[-1].split()
    assert {*CHECKABLE} & set(loaded) == {lesson}


def test_conda_and_pip_install_the_same():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"]
    # conda-forge lacks py-landlock, so pip brings it.
    both = [each for each in project["dependencies"] if not each.startswith("py-landlock")]
    expected = ["python=3.14", *both, "pip"]
    assert conda == expected
    assert pip == {"pip": ["-e ."]}
