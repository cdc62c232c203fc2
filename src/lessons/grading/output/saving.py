"""Checks where the results are to go, and then writes all of them or none."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations
from pathlib import Path

from lessons.grading.intake.downloads import files_under
from lessons.grading.results import CannotGrade

OUR_OWN = re.compile(  # How each file that we write begins, also after a trip through Excel.
    rb'\W*student\W+file\W+lesson|\[\s*\{\s*"student"|<\?xml[^>]*>\s*<testsuites'
    rb"|<!doctype html>\s*<html lang=(?s:.*)default-src 'none'; style-src"
)
NO_RESULT = re.compile(rb'\W*\{.*"(cells|worksheets|nbformat)"|PK\x03\x04|%PDF', re.DOTALL)


def check_places(places: Mapping[str, Path], roots: Sequence[Path]) -> None:
    """Before any work. `places` has the path that each option names."""
    handed_in = {_key(path) for root in roots for path in files_under(root, set())}
    files = dict(places)
    if reports := files.pop("--reports", None):
        files["--reports"] = reports / "index.html"
        inside = {_key(path) for path in files_under(reports, set()) if not _begins(path, OUR_OWN)}
        if inside & handed_in or any(_holds(reports, root) for root in roots):
            raise CannotGrade(f"--reports needs a folder of its own, but {reports} has hand-ins.")
    for (option, file), (other, its_file) in permutations(files.items(), 2):
        if _holds(file, its_file) and not _is_device(file):
            raise CannotGrade(f"{option} and {other} would both write {file}.")
    for option, file in files.items():
        is_work = _key(file) in handed_in and not _begins(file, OUR_OWN)
        if is_work or file.is_dir() or _begins(file, NO_RESULT):
            raise CannotGrade(f"{option} would overwrite {file}. Give it another name.")
        nearest = next(folder for folder in _real(file).parents if folder.exists())
        if not _is_device(file) and not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise CannotGrade(f"{option} cannot write in {nearest}.")


def save(files: Iterable[tuple[Path, bytes]]) -> list[str]:
    """No file is replaced until all are written. Returns what the teacher must be told."""
    drafts: dict[Path, Path] = {}
    told = []
    try:
        for path, content in files:
            if _is_device(path):
                path.write_bytes(content)
                continue
            path = _real(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = path.with_name(f"{path.stem}.{os.getpid()}{path.suffix}")
            drafts[path].write_bytes(content)
        for path in list(drafts):
            try:
                drafts[path].replace(path)
            except PermissionError:
                told.append(f"{path} is locked, perhaps by Excel. See {drafts.pop(path)} instead.")
    except OSError as error:
        raise CannotGrade(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        for draft in filter(os.path.exists, drafts.values()):
            draft.unlink()
    return told


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _key(path: Path) -> str:
    """Some disks ignore the case of letters, so names that differ only in that count as one."""
    return str(_real(path)).casefold()


def _holds(outer: Path, inner: Path) -> bool:
    return Path(_key(inner)).is_relative_to(_key(outer))


def _is_device(path: Path) -> bool:
    return path.exists() and not path.is_file() and not path.is_dir()


def _begins(path: Path, pattern: re.Pattern[bytes]) -> bool:
    if not path.is_file() or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        return bool(pattern.match(file.read(1_000)))
