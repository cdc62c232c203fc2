"""Downloads JupyterLite and Pyodide for the website, and keeps them in the user's cache."""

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

LOCK_FILE = "pyodide-lock.json"  # Pyodide's index of the packages that it can load.
CORE_FILES = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", LOCK_FILE]


@cache
def jupyterlite() -> Path:
    """Make JupyterLite importable, and return the cache folder for our own copy of it.

    If the `site` extra is installed, nothing is downloaded and the folder stays empty.
    """
    folder = user_cache_path("lessons") / f"tools-{sys.implementation.cache_tag}"
    if not find_spec("jupyterlite_pyodide_kernel"):
        requirements = metadata.requires("lessons") or []
        site_extra = [each.split(";")[0] for each in requirements if "'site'" in each]
        folder /= "".join(filter(str.isalnum, site_extra[-1]))  # A new pin gets a new folder.
        if not folder.is_dir():
            with _atomic_folder(folder) as new:
                _pip("JupyterLite", "install", "--target", new, *site_extra)
        sys.path.append(str(folder))
        invalidate_caches()
    return folder


def pyodide(*packages: str) -> tuple[Path, dict[str, Any]]:
    """Download Pyodide with these packages and their dependencies, unless they are cached.

    Return their folder, and the contents of a lock file that lists only those packages.
    """
    kernel = import_module("jupyterlite_pyodide_kernel.constants")
    folder = user_cache_path("lessons") / "-".join(["pyodide", kernel.PYODIDE_VERSION, *packages])
    if not folder.is_dir():
        with _atomic_folder(folder) as new:
            _download_core(new, kernel.PYODIDE_VERSION, kernel.PYODIDE_CDN_URL)
            entries = _lock_for(new, packages)["packages"]
            pins = [f"{name}=={entry['version']}" for name, entry in entries.items()]
            python = f"--python-version={kernel.PYODIDE_PYTHON_VERSION}"
            options = ["--no-deps", "--only-binary=:all:", "--platform=any", python]
            _pip("IPython for the browser", "download", *options, "-d", new, *pins)
    return folder, _lock_for(folder, packages)


def _lock_for(folder: Path, packages: tuple[str, ...]) -> dict[str, Any]:
    """Read Pyodide's lock file in `folder`, keeping only these packages and their dependencies."""
    lock: dict[str, Any] = json.loads((folder / LOCK_FILE).read_bytes())
    needed = list(packages)
    for name in needed:  # The list grows as dependencies are found.
        needed += {each.replace("_", "-") for each in lock["packages"][name]["depends"]} - {*needed}
    return lock | {"packages": {name: lock["packages"][name] for name in sorted(needed)}}


def _download_core(folder: Path, version: str, cdn_url: str) -> None:
    """Download Pyodide's own files into `folder`: with npm if there is one, or from the CDN."""
    print("Fetching Pyodide, the browser's Python.", flush=True)
    if npm := shutil.which("npm"):
        with tempfile.TemporaryDirectory() as scratch:
            run("Could not fetch Pyodide with npm", npm, "pack", f"pyodide@{version}", cwd=scratch)
            with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
                for name in CORE_FILES:
                    member = archive.extractfile(f"package/{name}")
                    assert member
                    (folder / name).write_bytes(member.read())
        return
    try:
        for name in CORE_FILES:
            urlretrieve(f"{cdn_url}/{name}", folder / name)
    except OSError as error:
        raise UserError(
            f"Could not fetch Pyodide from {cdn_url}: {error}\n"
            "Check your network, or install Node.js, so that npm can fetch it."
        ) from None


def _pip(what: str, *arguments: object) -> None:
    """Run pip with these arguments. `what` names the download in messages to the user."""
    print(f"Fetching {what}.", flush=True)
    run(f"Could not fetch {what} with pip", sys.executable, "-m", "pip", *arguments, "-q")


def run(failure: str, *command: object, **options: Any) -> None:
    """Run a command quietly. If it fails, raise a UserError with `failure` and its last lines."""
    words = list(map(str, command))
    done = subprocess.run(words, capture_output=True, text=True, errors="replace", **options)
    if done.returncode:
        last_lines = (done.stderr or done.stdout).strip().splitlines()[-8:]
        raise UserError("\n".join([f"{failure}. It said:", *last_lines]))


@contextmanager
def _atomic_folder(folder: Path) -> Iterator[Path]:
    """Yield an empty folder to fill, which becomes `folder` if the block succeeds.

    If `folder` exists by then, it is kept, and the new one is thrown away.
    """
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        new = Path(scratch, "new")
        new.mkdir()
        yield new
        if not folder.is_dir():  # Another build may have been quicker.
            new.rename(folder)
