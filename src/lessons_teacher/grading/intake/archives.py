"""Reads every file of a download, which may be a folder, a zip or a single file.

Zips are read in memory and never unpacked, so no member's name is ever used as a path.
"""

import io
import os
import re
import shutil
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bs4 import UnicodeDammit

from lessons.checking.running.values import escape_surrogates
from lessons.language import Message, UserError, _
from lessons_teacher.saving import real_path

MEGABYTE = 1_000_000
MAX_FILE_SIZE = 200 * MEGABYTE
MAX_ZIP_DEPTH = 3
CLUTTER = {"__macosx", "__pycache__", ".ipynb_checkpoints", ".venv", ".pytest_cache"}
CLUTTER |= {".virtual_documents", ".ds_store", "thumbs.db", "desktop.ini", ".gitignore", ".gitkeep"}

ZIP_SIGNATURE = b"PK\x03\x04"
ZIP_UTF8_FLAG = 0x800
ZIP_UNICODE_PATH_FIELD = 0x7075
# Windows writes a zip's names in the machine's code page, and does not say which.
WESTERN_CODE_PAGE = "cp850"


@dataclass
class Quota:
    """A limit on how many files a download or a zip may hold, and on their total size."""

    max_files: int
    max_size: int
    files: int = 0
    size: int = 0

    def charge(self, sizes: Sequence[int]) -> None:
        """Count files of these sizes, and raise UserError if a limit is passed."""
        self.files += len(sizes)
        self.size += sum(sizes)
        if self.files > self.max_files:
            raise UserError(_("It holds more than {most} files, the limit.", most=self.max_files))
        if self.size > self.max_size:
            limit = self.max_size // MEGABYTE
            raise UserError(_("It unpacks to more than {most} MB, the limit.", most=limit))


class_quota = partial(Quota, max_files=20_000, max_size=20_000 * MEGABYTE)
student_quota = partial(Quota, max_files=5_000, max_size=1_000 * MEGABYTE)


@dataclass(frozen=True)
class DownloadedFile:
    """One file of a download, with its content or the reason why it could not be read."""

    path: str  # From the top of the download. An empty folder's path ends with a slash.
    guessed_encoding: str  # The code page of its name, if that had to be guessed.
    content: bytes = b""
    cause: Message | None = None


@dataclass(frozen=True)
class _Entry:
    """A file or an empty folder that has been listed, but not yet read."""

    path: str
    size: int = 0
    read: Callable[[], bytes] = bytes
    guessed_encoding: str = ""


def read_download(
    root: Path, encoding: str | None, leave_out: Collection[Path]
) -> Iterator[DownloadedFile]:
    """Yield each file and empty folder of a download, looking inside zips, but not at clutter.

    `encoding` is the code page of names in Windows zips, and paths in `leave_out` are not read.
    An unreadable file comes with a cause. Raises UserError if the whole is damaged or too big.
    """
    if root.is_dir():
        yield from _read_all(_list_folder(root, leave_out), encoding)
    elif root.suffix.lower() == ".zip":
        with _open_zip(root) as archive:
            yield from _read_all(_list_zip(archive, "", encoding, class_quota()), encoding)
    else:
        yield from _read_all([_file_entry(root, root.name)], encoding)


def is_clutter(path: str) -> bool:
    """Whether a path is in or is something that a tool left behind, such as `__MACOSX`."""
    return any(part.lower() in CLUTTER or part.startswith("._") for part in path.split("/"))


def files_under(path: Path, skip: set[Path]) -> list[Path]:
    """List the files and empty folders at or below a path, apart from clutter and `skip`.

    A `.git` folder counts as one file. Each folder that is visited is added to `skip`, because
    a link may lead back to it.
    """
    if not path.is_dir() or path.name == ".git" or not os.access(path, os.R_OK):
        return [path]
    skip.add(real_path(path))
    files = []
    for child in sorted(path.iterdir()):
        if not is_clutter(child.name) and real_path(child) not in skip:
            files += files_under(child, skip)
    return files or [path]


def _read_all(entries: Sequence[_Entry], encoding: str | None) -> Iterator[DownloadedFile]:
    """Yield the files of a download's top-level entries, with a quota for each zip among them."""
    # One zip alone in a folder is the class's, not a student's.
    new_quota = class_quota if len(entries) == 1 else student_quota
    for entry in entries:
        yield from _read(entry, encoding, new_quota(), depth=1)


def _read(
    entry: _Entry, encoding: str | None, quota: Quota, depth: int
) -> Iterator[DownloadedFile]:
    """Yield the entry as a file or, if it is a zip, yield the files in it.

    What cannot be read, passes the quota or is nested too deep is yielded with a cause instead.
    A zip that has been renamed `.ipynb` counts as a zip.
    """
    name = entry.path.lower()
    try:
        content = _content_of(entry)
        is_renamed_zip = name.endswith(".ipynb") and content.startswith(ZIP_SIGNATURE)
        if not name.endswith(".zip") and not is_renamed_zip:
            yield DownloadedFile(entry.path, entry.guessed_encoding, content)
            return
        if depth > MAX_ZIP_DEPTH:
            raise UserError(
                _("Its zips are nested more than {most} deep, the limit.", most=MAX_ZIP_DEPTH)
            )
        with _open_zip(io.BytesIO(content)) as archive:
            members = _list_zip(archive, f"{entry.path}/", encoding, quota)
            if not members:
                raise UserError(_("The zip is empty."))
            for member in members:
                yield from _read(member, encoding, quota, depth + 1)
    except UserError as problem:
        yield DownloadedFile(entry.path, entry.guessed_encoding, cause=problem.message)


def _content_of(entry: _Entry) -> bytes:
    """Return an entry's bytes, or raise UserError for a folder, or a huge or unreadable file."""
    if entry.path.endswith("/"):
        raise UserError(_("There is no notebook in this folder."))
    if entry.size > MAX_FILE_SIZE:
        limit = MAX_FILE_SIZE // MEGABYTE
        raise UserError(_("The file is larger than {most} MB, the limit.", most=limit))
    try:
        return entry.read()
    except Exception as error:  # Disks, passwords and each kind of compression fail differently.
        if "password required" in str(error):
            raise UserError(_("The file needs a password. Hand it in without one.")) from error
        raise UserError(_("The file could not be read: `{error}`", error=str(error))) from error


def _list_folder(root: Path, leave_out: Collection[Path]) -> list[_Entry]:
    """List a folder's files and empty folders, or raise UserError if they pass a class's quota."""
    entries = []
    for path in files_under(root, set(map(real_path, leave_out))):
        name = path.relative_to(root).as_posix()
        if not path.is_dir() or path.name == ".git":
            entries.append(_file_entry(path, name))
        elif path != root:
            entries.append(_Entry(_normalise(f"{name}/")))
    class_quota().charge([min(entry.size, MAX_FILE_SIZE) for entry in entries])
    return entries


def _file_entry(path: Path, name: str) -> _Entry:
    def read() -> bytes:
        if not path.is_file():  # A pipe would never end.
            raise OSError("it is not an ordinary file")
        return path.read_bytes()

    return _Entry(_normalise(name), path.stat().st_size if path.is_file() else 0, read)


def _open_zip(file: Path | io.BytesIO) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise UserError(_("The zip is truncated or damaged.")) from error


def _list_zip(
    archive: zipfile.ZipFile, prefix: str, encoding: str | None, quota: Quota
) -> list[_Entry]:
    """List a zip's files and empty folders, each with `prefix` before its path.

    Clutter is left out, and a `.git` folder counts as one file. The files are charged to the
    quota, which raises UserError if they pass it.
    """

    def read(member: zipfile.ZipInfo) -> bytes:
        with archive.open(member) as file, io.BytesIO() as content:
            shutil.copyfileobj(file, content)  # A single `read` would need twice the memory.
            return content.getvalue()

    entries, git_folders, folders = [], set(), set()
    for member in archive.infolist():
        name = decode(raw := _name_bytes(member), encoding or WESTERN_CODE_PAGE)
        guessed_encoding = "" if encoding or name.encode() == raw else WESTERN_CODE_PAGE
        name = _normalise(name.replace("\\", "/"))
        path = prefix + name
        if inside_git := re.match(r"((?:.*?/)??\.git)/", path):
            git_folders.add(inside_git[1])
            continue
        folders |= _parent_folders(path)
        if not name.endswith("/") and not is_clutter(name):
            entries.append(_Entry(path, member.file_size, partial(read, member), guessed_encoding))
    entries += map(_Entry, git_folders)
    quota.charge([entry.size for entry in entries if entry.size <= MAX_FILE_SIZE])
    for entry in entries:
        folders -= _parent_folders(entry.path)
    entries += [_Entry(folder) for folder in folders - {prefix} if not is_clutter(folder)]
    return sorted(entries, key=lambda entry: entry.path)


def _parent_folders(path: str) -> set[str]:
    """Return the folders on a path: `a/b/c` gives `a/` and `a/b/`."""
    return {path[: slash.end()] for slash in re.finditer("/", path)}


def _name_bytes(member: zipfile.ZipInfo) -> bytes:
    """Return a zip member's name undecoded, from its Unicode Path field if it has a valid one."""
    name = member.orig_filename.encode("utf-8" if member.flag_bits & ZIP_UTF8_FLAG else "cp437")
    # A tool that renames a member may leave the field behind. Then this checksum differs.
    checksum = struct.pack("<L", zlib.crc32(name))
    fields = member.extra
    while len(fields) >= 4:
        kind, size = struct.unpack("<HH", fields[:4])
        if kind == ZIP_UNICODE_PATH_FIELD and fields[5:9] == checksum:
            return fields[9 : 4 + size] or name
        fields = fields[4 + size :]
    return name


def decode(content: bytes, other_encoding: str) -> str:
    """Return bytes as text: by their byte order mark, or as UTF-8, or in the other encoding."""
    if not content:  # The library would warn that it could not decode this.
        return ""
    return UnicodeDammit(content, user_encodings=["utf-8", other_encoding]).unicode_markup or ""


def _normalise(name: str) -> str:
    """Make a file's name valid Unicode, with each accent joined to its letter."""
    return unicodedata.normalize("NFC", escape_surrogates(name))
