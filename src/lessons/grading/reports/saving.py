"""Checks where the results are to go, and then writes all of them or none."""

import os
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations
from pathlib import Path

from lessons.grading.intake.downloads import files_under
from lessons.language import UserError

FOLDERS = {"--reports": ["index.html"], "--upload": ["grades.csv", "feedback.zip"]}
OUR_ZIP = b"Feedback from lessons grade"
OUR_OWN = re.compile(  # How each file that we write begins, also after a trip through Excel.
    rb'\W*student\W+file\W+lesson|\[\s*\{\s*"student"|<\?xml[^>]*>\s*<testsuites'
    rb"|<!doctype html>\s*<html lang=(?s:.*)default-src 'none'; style-src"
)
NO_RESULT = re.compile(
    rb'\W*\{.*"(cells|worksheets|nbformat)"|PK\x03\x04|%PDF|\W*(?i:!doctype |html)', re.DOTALL
)


def check_places(places: Mapping[str, Path], roots: Sequence[Path]) -> None:
    """Before any work. `places` has the path that each option names."""
    roster = places.get("--roster")
    handed_in = {_key(path) for root in roots for path in files_under(root, set())}
    files = [(option, path) for option, path in places.items() if option not in FOLDERS]
    for option, names in FOLDERS.items():
        if folder := places.get(option):
            files += [(option, folder / name) for name in names]
            inside = {_key(path) for path in files_under(folder, set()) if not _is_ours(path)}
            if inside & handed_in or any(_holds(folder, root) for root in roots):
                raise UserError(f"{option} needs a folder of its own, but {folder} has hand-ins.")
    for (option, file), (other, its_file) in permutations(files, 2):
        if _holds(file, its_file) and not _is_device(file):
            raise UserError(f"{option} and {other} cannot both be {file}.")
    for option, file in files:
        if file is roster:
            continue
        is_work = _key(file) in handed_in or NO_RESULT.match(_start(file))
        if file.is_dir() or (is_work and not _is_ours(file)):
            raise UserError(f"{option} would overwrite {file}. Give it another name.")
        nearest = next(folder for folder in _real(file).parents if folder.exists())
        if not _is_device(file) and not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise UserError(f"{option} cannot write in {nearest}.")


def earlier_results(roots: Sequence[Path]) -> list[Path]:
    """What an earlier run left among the hand-ins: its tables, and its folders."""
    ours = [path for root in roots for path in files_under(root, set()) if _is_ours(path)]
    tops = [path.parent for path in ours if path.name in ("index.html", "feedback.zip")]
    folders = [top for top in tops if set(files_under(top, set())) <= set(ours)]
    return [*folders, *(path for path in ours if path.suffix != ".html")]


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
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error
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


def _is_ours(path: Path) -> bool:
    if path.name in FOLDERS["--upload"] and zipfile.is_zipfile(path.with_name("feedback.zip")):
        with zipfile.ZipFile(path.with_name("feedback.zip")) as archive:
            if archive.comment == OUR_ZIP:
                return True
    return bool(OUR_OWN.match(_start(path)))


def _start(path: Path) -> bytes:
    if not path.is_file() or not os.access(path, os.R_OK):
        return b""
    with path.open("rb") as file:
        return file.read(1_000)
