"""Walks a folder, zip or file, and reads every hand-in in it.

Zips are read in memory and never unpacked, so no member's name is ever used as a path.
"""

import io
import os
import unicodedata
import zipfile
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lessons.checking.running.values import escape_surrogates
from lessons.grading.intake.notebooks import Notebook, Unreadable, language_of, read_notebook
from lessons.grading.intake.zip_names import member_name
from lessons.language import Message, _

MEGABYTE = 1_000_000
LARGEST_FILE = 200 * MEGABYTE
DEEPEST_NESTING = 3
CLUTTER = {"__macosx", "__pycache__", ".ipynb_checkpoints", ".venv", ".pytest_cache"}
CLUTTER |= {".virtual_documents", ".ds_store", "thumbs.db", "desktop.ini", ".gitignore", ".gitkeep"}


@dataclass
class Allowance:
    files: int
    size: int
    used_files: int = 0
    used_size: int = 0

    def spend(self, sizes: Sequence[int]) -> None:
        self.used_files += len(sizes)
        self.used_size += sum(sizes)
        if self.used_files > self.files:
            raise Unreadable(_("It holds more than {most} files, the limit.", most=self.files))
        if self.used_size > self.size:
            raise Unreadable(
                _("It unpacks to more than {most} MB, the limit.", most=self.size // MEGABYTE)
            )


for_a_class = partial(Allowance, files=20_000, size=20_000 * MEGABYTE)
for_a_student = partial(Allowance, files=5_000, size=1_000 * MEGABYTE)


@dataclass(frozen=True)
class Found:
    path: str  # From the top of the download. An empty folder's ends with /.
    notebook: Notebook
    cause: Message | None  # Why it cannot be graded.
    language: str
    guessed_encoding: str = ""


@dataclass(frozen=True)
class _Entry:
    path: str
    size: int
    read: Callable[[], bytes]
    guessed_encoding: str = ""


def read_download(root: Path, encoding: str | None, leave_out: Collection[Path]) -> list[Found]:
    """Raises Unreadable if the download as a whole is damaged or too big."""
    if root.is_dir():
        return _read_all(_folder_entries(root, leave_out), encoding)
    if root.suffix.lower() == ".zip":
        with _open_zip(root) as archive:
            return _read_all(_zip_entries(archive, "", encoding, for_a_class()), encoding)
    return _read_all([_file_entry(root, root.name)], encoding)


def is_clutter(path: str) -> bool:
    return any(part.lower() in CLUTTER or part.startswith("._") for part in path.split("/"))


def _read_all(entries: Sequence[_Entry], encoding: str | None) -> list[Found]:
    # One zip alone in a folder is the class's, not a student's.
    allowance = for_a_class if len(entries) == 1 else for_a_student
    return [found for entry in entries for found in _read(entry, encoding, allowance(), 1)]


def _read(entry: _Entry, encoding: str | None, allowance: Allowance, depth: int) -> list[Found]:
    content, notebook, cause = b"", Notebook(), None
    try:
        content = _content(entry)
        if entry.path.lower().endswith(".zip") or _is_renamed_zip(entry.path, content):
            return _read_inner_zip(entry.path, content, encoding, allowance, depth)
        notebook = read_notebook(content, entry.path)
    except Unreadable as problem:
        cause = problem.cause
    spoken = language_of(content) if ".ipynb" in entry.path.lower() or not cause else ""
    return [Found(entry.path, notebook, cause, spoken, entry.guessed_encoding)]


def _is_renamed_zip(path: str, content: bytes) -> bool:
    return path.lower().endswith(".ipynb") and content.startswith(b"PK\x03\x04")


def _read_inner_zip(
    path: str, content: bytes, encoding: str | None, allowance: Allowance, depth: int
) -> list[Found]:
    if depth > DEEPEST_NESTING:
        raise Unreadable(
            _("Its zips are nested more than {most} deep, the limit.", most=DEEPEST_NESTING)
        )
    with _open_zip(io.BytesIO(content)) as archive:
        entries = _zip_entries(archive, f"{path}/", encoding, allowance)
        inside = [
            found for entry in entries for found in _read(entry, encoding, allowance, depth + 1)
        ]
    if not inside:
        raise Unreadable(_("The zip is empty."))
    return inside


def _content(entry: _Entry) -> bytes:
    if entry.path.endswith("/"):
        raise Unreadable(_("There is no notebook in this folder."))
    if entry.size > LARGEST_FILE:
        raise Unreadable(
            _("The file is larger than {most} MB, the limit.", most=LARGEST_FILE // MEGABYTE)
        )
    try:
        return entry.read()
    except Exception as error:  # Disks, passwords and each kind of compression fail differently.
        if "password" in str(error):
            raise Unreadable(_("The file needs a password. Hand it in without one.")) from error
        raise Unreadable(_("The file could not be read: `{error}`", error=str(error))) from error


def _open_zip(file: Path | io.BytesIO) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise Unreadable(_("The zip is truncated or damaged.")) from error


def _zip_entries(
    archive: zipfile.ZipFile, prefix: str, encoding: str | None, allowance: Allowance
) -> list[_Entry]:
    def read(member: zipfile.ZipInfo) -> bytes:
        # With a size, so that a header that lies about it gains nothing.
        with archive.open(member) as file:
            return file.read(member.file_size + 1)

    entries, folders = [], set()
    for member in archive.infolist():
        name, guess = member_name(member, encoding)
        path = prefix + _tidy(name)
        folders |= _folders_in(path)
        if "/.git/" in f"/{path}":  # A clone counts for one entry, which says that it is one.
            entries.append(
                _Entry(f"/{path}".partition("/.git/")[0].lstrip("/") + "/.git", 0, bytes)
            )
        elif not name.endswith("/") and not is_clutter(name):
            entries.append(_Entry(path, member.file_size, partial(read, member), guess))
    entries = list({e.path if e.read is bytes else id(e): e for e in entries}.values())
    allowance.spend([entry.size for entry in entries if entry.size <= LARGEST_FILE])
    folders -= {folder for entry in entries for folder in _folders_in(entry.path)}
    empty = [
        _Entry(folder, 0, bytes)
        for folder in folders
        if folder != prefix and not is_clutter(folder) and "/.git/" not in f"/{folder}"
    ]
    return sorted(entries + empty, key=lambda entry: entry.path)


def _folders_in(path: str) -> set[str]:
    return {path[: place + 1] for place, character in enumerate(path) if character == "/"}


def _folder_entries(root: Path, leave_out: Collection[Path]) -> list[_Entry]:
    allowance, entries = for_a_class(), []
    real = {Path(os.path.realpath(path)) for path in leave_out}
    for path in (path for path in files_under(root, real) if path != root):
        name = path.relative_to(root).as_posix()
        entries.append(
            _Entry(_tidy(f"{name}/"), 0, bytes)
            if path.is_dir() and path.name != ".git"
            else _file_entry(path, name)
        )
        allowance.spend([min(entries[-1].size, LARGEST_FILE)])
    return entries


def files_under(path: Path, leave_out: set[Path]) -> Iterator[Path]:
    """Its files, and the folders in which there are none. A file is under itself."""
    is_folder = path.is_dir() and path.name != ".git"
    if is_folder:
        leave_out.add(Path(os.path.realpath(path)))  # A link may lead back to where we have been.
    inside = [
        found
        for each in (sorted(path.iterdir()) if is_folder and os.access(path, os.R_OK) else ())
        if not is_clutter(each.name) and Path(os.path.realpath(each)) not in leave_out
        for found in files_under(each, leave_out)
    ]
    yield from inside or [path]


def _file_entry(path: Path, name: str) -> _Entry:
    def read() -> bytes:
        if not path.is_file():  # A pipe would never end.
            raise OSError("it is not an ordinary file")
        return path.read_bytes()

    return _Entry(_tidy(name), path.stat().st_size if path.is_file() else 0, read)


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", escape_surrogates(name))
