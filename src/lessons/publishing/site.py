"""`lessons site`: the course as static files, which run it in the browser with JupyterLite."""

import hashlib
import io
import json
import os
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from importlib import metadata
from itertools import product
from pathlib import Path
from typing import Any

import nbformat
from jupyter_core.paths import jupyter_path

from lessons import language
from lessons.folders.validate import load_and_validate
from lessons.jupyter.rendering import render
from lessons.language import UserError
from lessons.publishing import fetching
from lessons.publishing.notebooks import course

PACKAGE = Path(__file__).parents[1]
NOT_FOR_A_BROWSER = {"grading", "publishing", "notebooks", "lesson.md", "__pycache__"}
LIBRARIES = ["comm", "ipyevents", "ipywidgets", "jinja2", "markupsafe"]
KERNEL = "@jupyterlite/pyodide-kernel-extension"
FRONT_ENDS = [KERNEL, "@jupyter-widgets/jupyterlab-manager", "ipyevents"]
OUR_MARK = '<meta name="generator" content="lessons site">'
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 2},
    "@jupyterlab/notebook-extension:tracker": {"codeCellConfig": {"lineWrap": True}},
}

Files = Mapping[str, bytes]


def build(folder: Path, own_lessons: Sequence[Path] = (), solutions: bool = False) -> None:
    front_page = folder / "index.html"
    is_ours = front_page.is_file() and OUR_MARK in front_page.read_text("utf-8", "replace")
    if folder.exists() and not is_ours and any(p.name[0] != "." for p in folder.iterdir()):
        raise UserError(f"{folder} holds other files. Name a new folder, or an earlier site's.")
    notebooks, solved = {}, {}
    for name, handout, solution in _notebooks(own_lessons):
        code = language.chosen_in(handout.decode())
        edition = Path("" if code == language.ENGLISH else code)
        notebooks[edition / name] = handout
        if solutions:
            solved[edition / "solutions" / name] = solution
    with tempfile.TemporaryDirectory() as scratch:
        site = assemble(Path(scratch), notebooks | solved, python_packages())
        (site / "index.html").write_text(_front_page(notebooks), "utf-8")
        folder.mkdir(parents=True, exist_ok=True)
        for new in site.iterdir():  # What the teacher added, such as CNAME or .git, stays.
            shutil.rmtree(folder / new.name, ignore_errors=True)
            shutil.move(new, folder / new.name)
    (folder / ".nojekyll").touch()  # Or GitHub Pages would drop names that begin with _.


def built_notebooks(folder: Path, lesson: str) -> tuple[Path, Path]:
    """Where `lessons build` puts a lesson's handout and its solution."""
    return folder / f"{lesson}.ipynb", folder / "solutions" / f"{lesson}.ipynb"


def _notebooks(own_lessons: Sequence[Path]) -> Iterator[tuple[str, bytes, bytes]]:
    for code, (name, source) in product(language.available(), course().items()):
        handout, solution = (nbformat.writes(source.notebook(code, each)) for each in (False, True))
        yield f"{name}.ipynb", handout.encode(), solution.encode()
    for folder in own_lessons:  # As they were built, so that a private one stays private.
        built = built_notebooks(folder, load_and_validate(folder).name)
        if not all(path.is_file() for path in built):
            raise UserError(f"{folder} has no handout yet. First: lessons build {folder}")
        yield built[0].name, built[0].read_bytes(), built[1].read_bytes()


def assemble(scratch: Path, notebooks: Mapping[Path, bytes], python: Mapping[str, Files]) -> Path:
    tools = fetching.tools()
    homes = [tools / "share/jupyter/labextensions", *map(Path, jupyter_path("labextensions"))]
    extensions = [next((h / n for h in homes if (h / n).is_dir()), None) for n in FRONT_ENDS]
    if not (kernel := extensions[0]) or not all(extensions):
        raise UserError(f"Jupyter's extension {FRONT_ENDS[extensions.index(None)]} is missing.")
    for name, content in notebooks.items():
        (path := scratch / "files" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    options = _lay_out_python(scratch / "static/pyodide", kernel / "static/pypi", python)
    page = {
        "appName": "Lessons",
        "exposeAppInBrowser": True,
        "litePluginSettings": {
            f"{KERNEL}:kernel": {"disablePyPIFallback": True, "loadPyodideOptions": options}
        },
    }
    building = {"apps": ["lab"], "no_sourcemaps": True, "no_unused_shared_packages": True}
    building |= {"federated_extensions": list(map(str, extensions)), "ignore_sys_prefix": True}
    for file, settings in {
        "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": page},
        "jupyter_lite_config.json": {"LiteBuildConfig": building},
        "overrides.json": SETTINGS,
    }.items():
        (scratch / file).write_text(json.dumps(settings), "utf-8")
    search = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(tools)]))
    command = [sys.executable, "-m", "jupyterlite_core", "build"]
    fetching.run(
        "JupyterLite failed", *command, cwd=scratch, env=os.environ | {"PYTHONPATH": search}
    )
    lab, script = scratch / "_output/lab/index.html", render("publishing/saving.js")
    page_text = lab.read_text("utf-8").replace("</body>", f"<script>{script}</script></body>")
    lab.write_text(page_text, "utf-8")
    return scratch / "_output"


def _lay_out_python(
    folder: Path, kernels_wheels: Path, python: Mapping[str, Files]
) -> dict[str, Any]:
    """Pyodide, with a lock that names only files beside it. Returns its options."""
    fetched, lock = fetching.pyodide("ipython", "micropip")
    shutil.copytree(fetched, folder)
    for pattern in ("ipykernel-*", "piplite-*", "pyodide_kernel-*"):
        shutil.copy(next(kernels_wheels.glob(pattern)), folder)
    for name, files in python.items():
        packed = _zipped(files)  # Named by its content, so that no browser keeps an old one.
        (folder / f"{name}-{_digest(packed)[:12]}.zip").write_bytes(packed)
    for file in [*folder.glob("*.whl"), *folder.glob("*-*.zip")]:
        name, version = file.stem.lower().split("-")[:2]
        entry: dict[str, Any] = {"name": name, "version": version, "depends": [], "imports": []}
        entry |= {"install_dir": "site", "package_type": "package"}
        entry = lock["packages"].setdefault(name.replace("_", "-"), entry)
        entry |= {"file_name": file.name, "sha256": _digest(file.read_bytes())}
    (folder / fetching.LOCK).write_text(json.dumps(lock), "utf-8")
    home = f"/lib/python{lock['info']['python'].rpartition('.')[0]}/site-packages"
    # All at once, which is much quicker than the kernel's way, one after the other.
    return {
        "packages": sorted(lock["packages"]),
        "env": {"PYTHONSTARTUP": f"{home}/lessons/jupyter/startup.py"},
    }


def _zipped(files: Files) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def python_packages() -> dict[str, Files]:
    """Ours, and the very libraries whose front ends go with it."""
    libraries = {name: dict(_files_of(name)) for name in LIBRARIES}
    # The kernel insists on a jedi. It is big and slow to load, and Tab completes names without it.
    return {"lessons": dict(_our_files()), "jedi": {}, **libraries}


def _our_files() -> Iterator[tuple[str, bytes]]:
    for path in PACKAGE.rglob("*"):
        name = path.relative_to(PACKAGE.parent)
        if path.suffix == ".po" and path.parent == language.CATALOGUES:  # Babel is too big to ship.
            yield name.with_suffix(".mo").as_posix(), language.compile_catalogue(path)
        elif path.is_file() and not NOT_FOR_A_BROWSER & {*name.parts}:
            yield name.as_posix(), path.read_bytes()


def _files_of(library: str) -> Iterator[tuple[str, bytes]]:
    """Without compiled parts, which MarkupSafe can do without."""
    for file in metadata.files(library) or ():
        is_code = file.suffix == ".py" and "tests" not in file.parts
        if file.parts[0] != ".." and (is_code or file.stem in ("METADATA", "LICENSE")):
            yield file.as_posix(), file.read_binary()


def _front_page(notebooks: Mapping[Path, bytes]) -> str:
    editions = []
    for code in language.available():
        here = Path("" if code == language.ENGLISH else code)
        titles = {
            p.as_posix(): _title(notebooks[p]) or p.stem for p in notebooks if p.parent == here
        }
        with language.speaking(code):
            editions.append(render("publishing/edition.html", titles=titles))
    return render("publishing/front.html", editions=editions, mark=OUR_MARK)


def _title(notebook: bytes) -> str:
    cell = json.loads(notebook)["cells"][0]
    first_line = "".join(cell["source"]).split("\n")[0]
    return first_line.lstrip("# ") if cell["cell_type"] == "markdown" else ""
