"""Installs the course as users do, outside the checkout, and tries it there.

python -m tests.installs wheel|git|conda|binder|nbgitpuller|lowest
"""

import os
import re
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.jupyter import QUIET_CHROMIUM, TOKEN, Notebook, find_chromium, serve
from tests.support import NOTEBOOKS, ROOT


def run(*command, check=True, **options):
    return subprocess.run(list(map(str, command)), check=check, **options)


def new_environment(folder, *requirements):
    """Make a virtual environment in `folder`, install the requirements, and return its Python."""
    venv.create(folder / "venv", with_pip=True)
    python = folder / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    run(python, "-m", "pip", "install", "-q", *requirements, cwd=folder)
    return python


def try_as_a_learner(python, folder):
    """Open the course, draw a game, and grade a blank and a solved notebook with this Python."""
    with serve(folder, python=str(python)) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_CHROMIUM)
        notebook = Notebook(browser.new_page(), f"{server.url}?token={TOKEN}")
        expect(notebook.page.get_by_role("heading", name="Start here")).to_be_visible()
        notebook.append(
            "from lessons import *\nfrom lessons import sorry\nset_language('it')\nsorry.explore()"
        )
        expect(notebook.game.locator(".board-square")).to_have_count(80)
        installed_at = notebook.evaluate("__import__('lessons').__file__")
        assert Path(installed_at).resolve().is_relative_to(folder.resolve())
    copy = server.folder / "01_annalyn.ipynb"
    for score in ("0/5", "5/5"):
        graded = run(
            python,
            "-m",
            "pytest",
            "--nbval",
            copy,
            cwd=folder,
            check=False,
            capture_output=True,
            text=True,
        )
        assert f"Score: {score}" in graded.stdout
        assert (graded.returncode == 0) == (score == "5/5")
        copy.write_bytes((NOTEBOOKS / "solutions" / copy.name).read_bytes())


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT)
    try_as_a_learner(new_environment(folder, next(folder.glob("*.whl"))), folder)


def git(folder):
    try_as_a_learner(new_environment(folder, f"git+{ROOT.as_uri()}"), folder)


def conda(folder, *tests):
    """Build environment.yml and run tests in it: by default, the notebooks and the pet's in a browser."""
    clone, prefix = folder / "clone", folder / "env"
    run("git", "clone", "-q", ROOT, clone)
    run("micromamba", "create", "-qy", "-p", prefix, "-f", "environment.yml", cwd=clone)
    inside = ["micromamba", "run", "-p", prefix, "python"]
    run(*inside, "-m", "pip", "install", "-q", "-e", ".[test]", cwd=clone)
    tests = tests or ["notebooks", "tests/browser/test_pet.py"]
    run(
        *inside,
        "-m",
        "pytest",
        "--nbval",
        "-n2",
        *tests,
        cwd=clone,
        env=os.environ | {"CI": "true"},
    )


def binder(folder):
    """Check that repo2docker accepts the repository, and reads its Python version."""
    run("git", "clone", "-q", ROOT, folder / "clone")
    python = new_environment(folder, "jupyter-repo2docker")
    options = ["--no-build", "--user-id=1000", "--user-name=jovyan"]
    recipe = run(
        python, "-m", "repo2docker", *options, folder / "clone", capture_output=True, text=True
    )
    assert all(file in recipe.stdout + recipe.stderr for file in ("environment.yml", "postBuild"))
    pinned = re.search(r"python=([\d.]+)", (ROOT / "environment.yml").read_text("utf-8"))[1]
    assert f"environment for python={pinned}" in recipe.stderr, recipe.stderr


def nbgitpuller(folder):
    """Follow the link in docs/installing.md, as a hub would pass it to a learner's server."""
    run("git", "clone", "-q", ROOT, teachers := folder / "our-course")
    run("git", "checkout", "-qB", "main", cwd=teachers)
    python = new_environment(folder, teachers, "nbgitpuller")
    page = (ROOT / "docs/installing.md").read_text("utf-8")
    link = re.search(r"HUB/hub/user-redirect/(\S+)", page)[1].replace("FOLDER", teachers.name)
    link = link.replace("REPOSITORY", teachers.as_uri())
    hub = serve(folder, stock=True, prefix="/user/ada/", python=str(python))
    with hub as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_CHROMIUM)
        notebook = Notebook(browser.new_page(), f"{server.url}{link}&token={TOKEN}")
        expect(notebook.page.get_by_role("heading", name="Start here")).to_be_visible()
        notebook.run(notebook.find("2 + 3"), "'my own work'")
        notebook.js("await panel.context.save();")
        again = Notebook(browser.new_page(), f"{server.url}{link}&token={TOKEN}")
        assert "'my own work'" in again.sources()


def lowest(folder, *pytest_options):
    """Install every dependency at its lower bound, and test checks, games and grading with those.

    The kernel's are Colab's versions. JupyterLab's is Binder's, which draws only newer widgets.
    """
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    pins = []
    for requirement in project["dependencies"]:
        assert ">=" in requirement, f"{requirement} has no lower bound"
        pins.append(re.sub(r">=([\w.]+)[^;]*", r"==\1", requirement))
    # Not the whole `test` extra, which would need newer versions of some of the pins.
    test_tools = [
        requirement
        for requirement in project["optional-dependencies"]["test"]
        if requirement.startswith(("hypothesis", "playwright"))
    ]
    python = new_environment(folder, *pins, *test_tools, "-e", ROOT)
    tests = ["tests/grading", "tests/jupyter", "tests/test_launch.py", "notebooks/solutions"]
    os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # Or the old ipykernel warns as it loads.
    no_site = "-knot test_a_site"  # Building one needs ipywidgets 8.
    run(python, "-m", "pytest", "--nbval", no_site, *tests, *pytest_options, cwd=ROOT)
    run(python, "-m", "pip", "install", "-q", "ipywidgets>=8,<8.2", "jupyterlab_widgets>=3")
    run(python, "-m", "pytest", "tests/browser/test_side_panel.py", *pytest_options, cwd=ROOT)


if __name__ == "__main__":
    routes = {route.__name__: route for route in (wheel, git, conda, binder, nbgitpuller, lowest)}
    if not sys.argv[1:] or sys.argv[1] not in routes:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        routes[sys.argv[1]](Path(scratch), *sys.argv[2:])
    print(f"The {sys.argv[1]} route works.")
