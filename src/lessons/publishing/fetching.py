"""Gets the site's tools and the browser's Python from the package registries, once."""

import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module, invalidate_caches, metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.request import urlretrieve

from platformdirs import user_cache_path

from lessons.language import UserError

CORE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]
LOCK = "pyodide-lock.json"


@cache
def tools() -> Path:
    """JupyterLite is an extra. Without it, a copy goes in our cache, and not in their Python."""
    wanted = [r.split(";")[0] for r in metadata.requires("lessons") or () if "'site'" in r]
    folder = user_cache_path("lessons") / f"tools-{sys.implementation.cache_tag}"
    if not find_spec("jupyterlite_pyodide_kernel"):
        folder /= "".join(filter(str.isalnum, wanted[-1]))
        if not folder.is_dir():
            with _filling(folder) as new:
                _pip("JupyterLite", "install", "--target", new, *wanted)
        sys.path.append(str(folder))
        invalidate_caches()
    return folder


def pyodide(*packages: str) -> tuple[Path, dict[str, Any]]:
    """A folder with Pyodide and these packages of its own, and a lock that lists only those."""
    kernel = import_module("jupyterlite_pyodide_kernel.constants")
    folder = user_cache_path("lessons") / "-".join(["pyodide", kernel.PYODIDE_VERSION, *packages])
    if not folder.is_dir():
        with _filling(folder) as new:
            _fetch_core(new, kernel.PYODIDE_VERSION, kernel.PYODIDE_CDN_URL)
            pins = [f"{name}=={each['version']}" for name, each in _needed(new, packages).items()]
            python = f"--python-version={kernel.PYODIDE_PYTHON_VERSION}"
            options = ["--no-deps", "--only-binary=:all:", "--platform=any", python]
            _pip("IPython for the browser", "download", *options, "-d", new, *pins)
    lock = json.loads((folder / LOCK).read_bytes())
    return folder, lock | {"packages": _needed(folder, packages)}


def _needed(folder: Path, names: tuple[str, ...]) -> dict[str, Any]:
    known, queue = json.loads((folder / LOCK).read_bytes())["packages"], list(names)
    for name in queue:
        queue += {each.replace("_", "-") for each in known[name]["depends"]} - {*queue}
    return {name: known[name] for name in sorted(queue)}


def _fetch_core(folder: Path, version: str, makers_address: str) -> None:
    """It has no wheel. Its makers publish it on npm, and at JupyterLite's usual address."""
    print("Fetching Pyodide, the browser's Python.", flush=True)
    if npm := shutil.which("npm"):
        with tempfile.TemporaryDirectory() as scratch:
            run("Could not fetch Pyodide with npm", npm, "pack", f"pyodide@{version}", cwd=scratch)
            with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
                for name in [*CORE, LOCK]:
                    packed = archive.extractfile(f"package/{name}")
                    assert packed
                    (folder / name).write_bytes(packed.read())
        return
    try:
        for name in [*CORE, LOCK]:
            urlretrieve(f"{makers_address}/{name}", folder / name)
    except OSError as error:
        raise UserError(
            f"Could not fetch Pyodide from {makers_address}: {error}\n"
            "Check your network, or install Node.js, so that npm can fetch it."
        ) from None


def _pip(what: str, *arguments: object) -> None:
    print(f"Fetching {what}.", flush=True)
    run(f"Could not fetch {what} with pip", sys.executable, "-m", "pip", *arguments, "-q")


def run(failure: str, *command: object, **options: Any) -> None:
    words = list(map(str, command))
    done = subprocess.run(words, capture_output=True, text=True, errors="replace", **options)
    if done.returncode:
        last_words = (done.stderr or done.stdout).strip().splitlines()[-8:]
        raise UserError("\n".join([f"{failure}. It said:", *last_words]))


@contextmanager
def _filling(folder: Path) -> Iterator[Path]:
    """The folder appears whole or not at all."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        (new := Path(scratch, "new")).mkdir()
        yield new
        if not folder.is_dir():  # Another build may have been quicker.
            new.rename(folder)
