"""Checks where the results are to go, and recognises those of earlier runs."""

import os
import re
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import permutations
from pathlib import Path

from lessons.language import UserError
from lessons_teacher.grading.intake.archives import files_under
from lessons_teacher.grading.platforms.roster import read_tables
from lessons_teacher.grading.workbooks import is_workbook
from lessons_teacher.saving import EARLIER, is_device, real_path

# The options that name a folder, each with the files that it always writes there.
FOLDER_OPTIONS = {"--reports": ["index.html"], "--upload": ["grades.csv", "feedback.zip"]}
FEEDBACK_ZIP_COMMENT = b"Feedback from lessons grade"
START_OF_A_RESULT = re.compile(  # How each file that we write begins, even once Excel has saved it.
    rb'\W*student\W+(file\W+lesson|exercise\W+points)|\[\s*\{\s*"student"|<\?xml[^>]*>\s*<testsuites'
    rb"|<!doctype html>\s*<html lang=(?s:.*)default-src 'none'; style-src"
)
START_OF_A_DOCUMENT = re.compile(  # A notebook, a zip, a PDF or a web page.
    rb'\W*\{.*"(cells|worksheets|nbformat)"|PK\x03\x04|%PDF|\W*(?i:!doctype |html)', re.DOTALL
)


def check_destinations(paths: Mapping[str, Path], roots: Sequence[Path]) -> None:
    """Raise UserError if a result could not be written, or would overwrite something of value.

    That means a hand-in, a folder, a notebook, a zip, a PDF, a web page or another option's file,
    but not an earlier result. `paths` has each option's path, and `roots` hold the hand-ins.
    """
    handed_in = {_comparable(path) for root in roots for path in files_under(root, set())}
    files = [(option, path) for option, path in paths.items() if option not in FOLDER_OPTIONS]
    for option, names in FOLDER_OPTIONS.items():
        if folder := paths.get(option):
            files += [(option, folder / name) for name in names]
            others = {_comparable(f) for f in files_under(folder, set()) if not _is_a_result(f)}
            if others & handed_in or any(_is_within(root, folder) for root in roots):
                raise UserError(f"{option} needs a folder of its own, but {folder} has hand-ins.")
    for (option, file), (other_option, other_file) in permutations(files, 2):
        if _is_within(other_file, file) and not is_device(file):
            raise UserError(f"{option} and {other_option} cannot both be {file}.")
    for option, file in files:
        if option.startswith(("--roster", "--marks")):  # They are only read.
            continue
        if option == "--gradebook" and file.suffix.lower() in (".xls", ".xlsm", ".ods"):
            raise UserError(f"{option} writes .xlsx or .csv, and not {file.suffix}.")
        is_work = _comparable(file) in handed_in or START_OF_A_DOCUMENT.match(_first_bytes(file))
        if file.is_dir() or (is_work and not _is_a_result(file)):
            raise UserError(f"{option} would overwrite {file}. Give it another name.")
        nearest = next(folder for folder in real_path(file).parents if folder.exists())
        if not is_device(file) and not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise UserError(f"{option} cannot write in {nearest}.")


def earlier_results(roots: Sequence[Path]) -> list[Path]:
    """List the files and folders that an earlier run wrote among the hand-ins.

    A web page is covered only through its folder, and only if that holds nothing but results.
    """
    results = {path for root in roots for path in files_under(root, set()) if _is_a_result(path)}
    folders = [path.parent for path in results if path.name in ("index.html", "feedback.zip")]
    folders += [path.parent for path in results if path.parent.name == EARLIER]
    only_ours = [folder for folder in folders if results.issuperset(files_under(folder, set()))]
    # A sheet in any other folder was handed in by a student, and so must be accounted for.
    return only_ours + [path for path in results if path.suffix != ".html"]


def is_a_gradebook(path: Path) -> bool:
    return bool(re.match(rb"\W*student\W+file\W+lesson", _first_bytes(path)))


def _comparable(path: Path) -> Path:
    """Return a path with its links followed and in lower case, since some disks ignore case."""
    return Path(str(real_path(path)).casefold())


def _is_within(inner: Path, outer: Path) -> bool:
    """Whether `inner` is `outer`, or lies somewhere below it."""
    return _comparable(inner).is_relative_to(_comparable(outer))


def _is_a_result(path: Path) -> bool:
    """Whether a file was written by an earlier run of the grader.

    It goes by how the file begins or, for an upload's two files, by the comment in feedback.zip.
    A table that was moved to `earlier/` counts too.
    """
    if path.parent.name == EARLIER and path.suffix in (".csv", ".xlsx", ".json", ".xml"):
        return True
    feedback = path.parent / "feedback.zip"
    if path.name in FOLDER_OPTIONS["--upload"] and zipfile.is_zipfile(feedback):
        with zipfile.ZipFile(feedback) as archive:
            if archive.comment == FEEDBACK_ZIP_COMMENT:
                return True
    return bool(START_OF_A_RESULT.match(_first_bytes(path)))


def _first_bytes(path: Path) -> bytes:
    if not path.is_file() or not os.access(path, os.R_OK):
        return b""
    with suppress(UserError):
        if is_workbook(path):  # It is known by its first row, as a CSV file is.
            return ",".join(read_tables(path)[0][0]).encode(errors="replace")
    with path.open("rb") as file:
        return file.read(1_000)
