"""Follows the teacher's page, in a copy of the project."""

import os
import re
import shutil

from tests.support import ROOT, run_module


def test_adding_a_lesson(tmp_path):
    for folder in ("src", "tools", "course/parts"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    page = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    steps = re.findall(
        r"`(\S+/\S+)`:\n\n```\w+\n(.*?)```\n", page[page.index("## Adding a") :], re.S
    )
    assert len(steps) == 4
    for name, text in steps:
        path = tmp_path / name
        if path.exists():
            text = re.sub(r"(?m)^NAMES = .*\n", text, path.read_text(encoding="utf-8"))
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")

    here = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "src")}}
    built = run_module("tools.build", **here)
    assert built.returncode == 0, built.stderr
    run = run_module("pytest", "--nbval", "notebooks/04_dice.ipynb", "notebooks/solutions", **here)
    assert run.returncode == 0, run.stdout
    assert re.findall(r"Score: (\S+) dice", run.stdout) == ["0/1", "1/1"]
