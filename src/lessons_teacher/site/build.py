"""`lessons site` and `lessons preview`: build the course as a JupyterLite website, and serve it."""

import ast
import hashlib
import io
import json
import os
import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import metadata
from itertools import chain
from pathlib import Path
from typing import Any

import nbformat
from jupyter_core.paths import jupyter_path

from lessons import folders, language
from lessons.checking.answers.cells import read_cell
from lessons.checking.answers.names import imports_of
from lessons.checking.exercise import Lesson
from lessons.checking.running.source import nodes_in
from lessons.jupyter.rendering import PACKAGE
from lessons.language import UserError
from lessons_teacher.authoring.built import built_notebooks, kind_in
from lessons_teacher.authoring.notebooks import course
from lessons_teacher.authoring.validate import load_and_validate
from lessons_teacher.saving import save_all
from lessons_teacher.site import downloads, pages

NOT_FOR_A_BROWSER = {"lesson.md", "__pycache__"}
LIBRARIES = ["anywidget", "comm", "ipyevents", "ipywidgets", "jinja2", "markupsafe", "psygnal"]
LIBRARIES += ["typing_extensions"]
NOT_IN_PYODIDE = {"curses", "dbm", "idlelib", "tkinter", "turtle", "venv", "winsound"}
KERNEL = "@jupyterlite/pyodide-kernel-extension"
EXTENSIONS = [KERNEL, "@jupyter-widgets/jupyterlab-manager", "anywidget", "ipyevents"]

Files = Mapping[str, bytes]  # The contents of each file, by its path.


def build(folder: Path, own_lessons: Sequence[Path] = (), solutions: bool = False) -> list[str]:
    """Write the website into `folder`, and return lines for the teacher.

    The folder must be new, empty or an earlier site. Only an open lesson's solution is published.
    """
    front_page = folder / "index.html"
    html = front_page.read_text("utf-8", "replace") if front_page.is_file() else ""
    is_ours = pages.GENERATOR_TAG in html
    if folder.exists() and not is_ours and any(p.name[0] != "." for p in folder.iterdir()):
        raise UserError(f"{folder} holds other files. Name a new folder, or an earlier site's.")
    notebooks: dict[Path, bytes] = {}
    listed, remarks = [], []
    for lesson, name, handout, solution in _notebooks(own_lessons):
        path = _edition_folder(language.chosen_in(handout.decode())) / name
        solved = path.parent / "solutions" / name
        kind = kind_in(handout) if lesson.is_a_teachers else "open"
        is_shown = solutions and kind == "open"
        if solutions and not is_shown:
            remarks.append(f"The solution of {lesson.name} is left out: it is not an open lesson.")
        notebooks |= {path: handout, solved: solution} if is_shown else {path: handout}
        listed.append(_describe(lesson, kind, path, handout, solved.as_posix() if is_shown else ""))
    with tempfile.TemporaryDirectory() as scratch:
        site = assemble(Path(scratch), notebooks, python_packages())
        pages.add_pages(site, listed)
        pages.add_cache(site)
        (site / ".nojekyll").touch()  # Or GitHub Pages would drop names that begin with _.
        new = {folder / p.relative_to(site): p for p in site.rglob("*") if p.is_file()}
        # What the teacher added at the top, such as CNAME or .git, stays.
        old = [path for top in site.iterdir() for path in (folder / top.name).rglob("*")]
        stale = [(path, None) for path in old if path.is_file() and path not in new]
        contents = ((path, built.read_bytes()) for path, built in new.items())
        return remarks + save_all(chain(contents, stale), top=folder)


def _edition_folder(language_code: str) -> Path:
    """Return the site's folder for one language's notebooks. The English ones are at the top."""
    return Path("" if language_code == language.ENGLISH else language_code)


def _notebooks(own_lessons: Sequence[Path]) -> Iterator[tuple[Lesson, str, bytes, bytes]]:
    """Yield each lesson with its file name, handout and solution: ours, and then the teacher's."""
    for code in language.available():
        for name, source in course().items():
            handout = nbformat.writes(source.notebook(code, solved=False))
            solution = nbformat.writes(source.notebook(code, solved=True))
            yield source.lesson, f"{name}.ipynb", handout.encode(), solution.encode()
    for folder in own_lessons:  # As they were built, so that a private one stays private.
        lesson = load_and_validate(folder)
        built = built_notebooks(folder, lesson.name)
        if not all(path.is_file() for path in built):
            raise UserError(f"{folder} has no handout yet. First: lessons build {folder}")
        if missing := _missing_libraries(built[1].read_bytes()):
            raise UserError(f"{folder} imports {', '.join(missing)}, which the site does not have.")
        yield lesson, built[0].name, built[0].read_bytes(), built[1].read_bytes()


def _missing_libraries(solution: bytes) -> list[str]:
    """Return the libraries that a solved notebook or its lesson imports, and the site lacks."""
    cells = [
        "".join(c["source"]) for c in json.loads(solution)["cells"] if c["cell_type"] == "code"
    ]
    files = [folders.files_in(packed) for packed in folders.packed_in(cells).values()]
    code = cells + [text for each in files for name, text in each.items() if name.endswith(".py")]
    trees = [each.node for text in code for each in read_cell(text) if each.node]
    imports = [node for tree in trees for node in nodes_in(tree, ast.Import, ast.ImportFrom)]
    absolute = [imports_of(node) for node in imports if not getattr(node, "level", 0)]
    imported = {origin.partition(".")[0] for each in absolute for origin in each.values()}
    written = re.findall(r"%%(?:write)?file +(\w+)\.py", " ".join(cells))
    present = {*sys.stdlib_module_names - NOT_IN_PYODIDE, *LIBRARIES, *written}
    return sorted(imported - present - {"lessons", "IPython", "traitlets"})


def assemble(scratch: Path, notebooks: Mapping[Path, bytes], packages: Mapping[str, Files]) -> Path:
    """Have JupyterLite build a site with these notebooks and Python packages. Return its folder."""
    jupyterlite = downloads.jupyterlite()
    extensions = {name: _find_extension(name, jupyterlite) for name in EXTENSIONS}
    for name, content in notebooks.items():
        path = scratch / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    options = _add_pyodide(scratch / "static/pyodide", extensions[KERNEL] / "static/pypi", packages)
    kernel = {f"{KERNEL}:kernel": {"disablePyPIFallback": True, "loadPyodideOptions": options}}
    page = {"appName": "Lessons", "exposeAppInBrowser": True, "litePluginSettings": kernel}
    builder = {"apps": ["lab"], "no_unused_shared_packages": True}
    builder |= {"federated_extensions": [*map(str, extensions.values())], "ignore_sys_prefix": True}
    config_files = {
        "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": page},
        "jupyter_lite_config.json": {"LiteBuildConfig": builder},
        "overrides.json": json.loads((PACKAGE / "jupyter/overrides.json").read_bytes()),
    }
    for file, settings in config_files.items():
        (scratch / file).write_text(json.dumps(settings), "utf-8")
    python_path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(jupyterlite)]))
    environment = os.environ | {"PYTHONPATH": python_path}
    command = [sys.executable, "-m", "jupyterlite_core", "build"]
    downloads.run("JupyterLite failed", *command, cwd=scratch, env=environment)
    return scratch / "_output"


def _find_extension(name: str, jupyterlite: Path) -> Path:
    """Return a JupyterLab extension's folder, from our copy of JupyterLite or Jupyter's paths."""
    for parent in [f"{jupyterlite}/share/jupyter/labextensions", *jupyter_path("labextensions")]:
        if Path(parent, name).is_dir():
            return Path(parent, name)
    raise UserError(f"Jupyter's extension {name} is missing.")


def _add_pyodide(folder: Path, wheels: Path, packages: Mapping[str, Files]) -> dict[str, Any]:
    """Put Pyodide, the kernel's wheels and `packages` in `folder`. Return Pyodide's load options.

    The lock file names only files in that folder, so the site asks no other host for anything.
    """
    downloaded, lock = downloads.pyodide("ipython", "micropip")
    shutil.copytree(downloaded, folder)
    for pattern in ("ipykernel-*", "piplite-*", "pyodide_kernel-*"):
        shutil.copy(next(wheels.glob(pattern)), folder)
    for name, files in packages.items():
        zipped = _zip(files)  # Named by its content, so that no browser keeps an old one.
        (folder / f"{name}-{_sha256(zipped)[:12]}.zip").write_bytes(zipped)
    for file in [*folder.glob("*.whl"), *folder.glob("*-*.zip")]:
        name, version = file.stem.lower().split("-")[:2]
        default: dict[str, Any] = {"name": name, "version": version, "imports": []}
        default |= {"depends": ["ipython"]}  # So it is unpacked later, and can replace a file.
        default |= {"install_dir": "site", "package_type": "package"}
        entry = lock["packages"].setdefault(name.replace("_", "-"), default)
        entry |= {"file_name": file.name, "sha256": _sha256(file.read_bytes())}
    (folder / downloads.LOCK_FILE).write_text(json.dumps(lock), "utf-8")
    python_version = lock["info"]["python"].rpartition(".")[0]
    startup = f"/lib/python{python_version}/site-packages/lessons/jupyter/startup.py"
    # Pyodide loads these all at once, which is much quicker than the kernel's one at a time.
    return {"packages": sorted(lock["packages"]), "env": {"PYTHONSTARTUP": startup}}


def _zip(files: Files) -> bytes:
    """Return a zip of these files. It holds no dates, so the same files give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def python_packages() -> dict[str, Files]:
    """Collect the files of each Python package that the site ships: ours, and its libraries.

    The libraries come from this environment, so that each matches its JupyterLab extension.
    """
    try:
        libraries = {name: dict(_library_files(name)) for name in LIBRARIES}
    except metadata.PackageNotFoundError as missing:  # The notebooks also run on ipywidgets 7.
        raise UserError(f"The site needs {missing.name}. Run: pip install -U ipywidgets") from None
    # The kernel insists on a jedi. It is big and slow to load, and Tab completes names without it.
    libraries["jedi"] = {}
    # IPython imports its terminal, which takes a tenth of Python's start. This file replaces that.
    libraries["noterminal"] = {"IPython/terminal/embed.py": b"embed = None\n"}
    # The kernel's installer is as slow to import, and the site has nothing for it to install.
    libraries["piplite"] = {"piplite/__init__.py": b"", "piplite/piplite.py": b""}
    return {"lessons": dict(_our_files()), **libraries}


def _our_files() -> Iterator[tuple[str, bytes]]:
    """Yield the path and contents of each file of `lessons` that a notebook needs."""
    for path in PACKAGE.rglob("*"):
        name = path.relative_to(PACKAGE.parent)
        if path.suffix == ".po" and path.parent == language.CATALOGUES:  # Babel is too big to ship.
            yield name.with_suffix(".mo").as_posix(), language.compile_catalogue(path)
        elif path.is_file() and not NOT_FOR_A_BROWSER & {*name.parts}:
            yield name.as_posix(), path.read_bytes()


def _library_files(library: str) -> Iterator[tuple[str, bytes]]:
    """Yield the path and contents of an installed library's Python files, metadata and licence."""
    for file in metadata.files(library) or ():
        is_code = file.suffix == ".py" and "tests" not in file.parts
        if file.parts[0] != ".." and (is_code or file.stem in ("METADATA", "LICENSE")):
            yield file.as_posix(), file.read_binary()


def _describe(
    lesson: Lesson, kind: str, path: Path, handout: bytes, solution: str
) -> dict[str, object]:
    """Return what the site's scripts need to know about one edition of a lesson."""
    picture = f"{lesson.name}.webp"
    if lesson.is_a_teachers or not (pages.WEB / "pictures" / picture).is_file():
        picture = "notebook.svg"
    # The home page counts those that are right, and a check says that only of these kinds.
    judged = {"open": ["code", "value"], "private": ["code"], "exam": []}[kind]
    checked = [each.name for each in lesson.exercises if each.kind in judged]
    return {
        "name": lesson.name,
        "own": lesson.is_a_teachers,
        "exercises": checked,
        "files": [(path.parent / name).as_posix() for name in lesson.files],
        "title": _title(handout) or path.stem,
        "language": path.parent.name or language.ENGLISH,
        "path": path.as_posix(),
        "solution": solution,
        "picture": f"course/pictures/{picture}",
    }


def _title(notebook: bytes) -> str:
    """Return a notebook's first line without its heading marks, or "" if it starts with code."""
    match json.loads(notebook)["cells"]:
        case [{"cell_type": "markdown", "source": source}, *_]:
            return "".join(source).split("\n")[0].lstrip("# ")
    return ""


def preview(folder: Path, port: int) -> None:
    """Serve a built site on 127.0.0.1, as a static host would, until Ctrl+C."""
    if not (folder / "jupyter-lite.json").is_file():
        raise UserError(f"{folder} holds no site. Build it first, with: lessons site {folder}")
    try:
        server = server_for(folder, port)
    except (OSError, OverflowError) as error:
        raise UserError(f"Cannot use port {port}: {error}. Choose another with --port.") from None
    print(f"The site is at http://127.0.0.1:{server.server_port}/ until Ctrl+C.", flush=True)
    with server:
        server.serve_forever()


def server_for(folder: Path, port: int) -> ThreadingHTTPServer:
    return ThreadingHTTPServer(("127.0.0.1", port), partial(PreviewHandler, directory=str(folder)))


class PreviewHandler(SimpleHTTPRequestHandler):
    """Serves a folder's files with the types that a browser needs, and logs nothing."""

    # On Windows, Python takes these from the registry, where they are often wrong.
    extensions_map = {  # noqa: RUF012
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
    }

    def log_message(self, *_line: object) -> None:
        pass
