import ast
import re
import sys
import time

import nbformat
import pytest

from lessons import language
from lessons.checking.answers.versions import Memory
from lessons.checking.compare import answer_key
from lessons.checking.running import isolation
from lessons.jupyter.session import session
from lessons.jupyter.widgets.game_panel import GamePanel
from lessons.jupyter.widgets.panel import open_panels
from lessons.race import game
from tests.support import (
    DRILLS,
    EXERCISES,
    NOTEBOOKS,
    as_python,
    code_of,
    empty_notebook,
    model,
    run_cell,
)
from tools import build

EVERY_NOTEBOOK = sorted(NOTEBOOKS.glob("**/0*.ipynb"))
EVERY_NOTEBOOK = [path for path in EVERY_NOTEBOOK if ".ipynb_checkpoints" not in path.parts]


def written(notebook):
    return [(cell.id, cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]


def test_the_notebooks_match_their_source():
    built = {path: each for code in language.available() for path, each in build.notebooks(code)}
    assert sorted(built) == EVERY_NOTEBOOK
    for path, notebook in built.items():
        stored = nbformat.read(path, 4)
        assert written(stored) == written(notebook), "Run: python -m tools.build"
        ran = {cell.execution_count is not None for cell in stored.cells if "outputs" in cell}
        assert ran == {path.parent.name == "solutions"}


@pytest.mark.parametrize(
    "path", EVERY_NOTEBOOK, ids=lambda path: path.relative_to(NOTEBOOKS).as_posix()
)
def test_only_its_own_cell_binds_an_exercises_name(path):
    for cell in code_of(path):
        nodes = list(ast.walk(ast.parse(as_python(cell))))
        bound = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.alias)}
        bound |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        assert bound & (EXERCISES | DRILLS).keys() <= set(re.findall(r'\ncheck\("(\w+)"\)$', cell))


def test_every_exercise_is_in_a_handout_once():
    code = "\n".join(cell for path in NOTEBOOKS.glob("*.ipynb") for cell in code_of(path))
    assert sorted(re.findall(r'(?m)^(?:check\("|%%program )(\w+)', code)) == sorted(
        EXERCISES | DRILLS
    )


def test_a_kernel_without_the_package_is_told_what_to_do(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "lessons", None)
    for path in NOTEBOOKS.glob("*.ipynb"):
        exec(next(cell for cell in code_of(path) if "from lessons" in cell), {})
        assert "python run.py start" in capsys.readouterr().out


def careless_versions(names):
    """None of the exercises solved, some, all, and then all of them but one."""
    for count in {*range(0, len(names), 3), len(names)}:
        yield {name: model(name) for name in names[:count]}
    for wrong in names:
        slip = f"{model(wrong).splitlines()[0]}\n    return 'oops'"
        yield {name: slip if name == wrong else model(name) for name in names}


@pytest.mark.parametrize("handout", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.name)
def test_no_given_cell_raises_on_a_partly_solved_handout(screen, monkeypatch, handout):
    """The handouts' `raises-exception` tags would hide an error from nbval."""
    monkeypatch.setattr(time, "sleep", lambda _seconds: None)
    monkeypatch.setitem(isolation.ORIGINALS[time], "sleep", time.sleep)
    assert answer_key(EXERCISES["my_strategy"])  # It is kept. From here on, a game is one choice.
    monkeypatch.setattr(
        game, "play_against_chance", lambda strategy, *_, **__: bool(strategy([5], 1, [0] * 4))
    )
    cells = [cell for cell in code_of(handout) if not cell.startswith("%%")]
    names = ["".join(re.findall(r'\ncheck\("(\w+)"\)$', cell)) for cell in cells]
    # Every version runs every cell. But most cells are as in an earlier version, so only a new
    # one is checked, and only after a new one or the last do the open games load their rules again.
    memory, seen, is_new, refresh = Memory(), set(), True, GamePanel.refresh
    monkeypatch.setattr(GamePanel, "refresh", lambda panel: is_new and refresh(panel))
    for written in careless_versions([name for name in names if name in EXERCISES]):
        with empty_notebook() as variables:
            variables["display"] = lambda *_widgets: None
            session.memory = memory
            for name, cell in zip(names, cells, strict=True):
                code = written.get(name) or cell.removesuffix(f'\ncheck("{name}")')
                is_new = code not in seen or cell is cells[-1]
                seen.add(code)
                code += f"\ncheck({name!r})" if name and is_new else ""
                assert run_cell(code, object()).error_in_exec is None, code
            for panel in open_panels():
                panel.close()
