"""Writes our files, all or none, and never destroys a file that holds someone's work."""

import hashlib
import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from platformdirs import user_cache_path

from lessons.checking.running.values import shorten
from lessons.language import UserError

EARLIER = "earlier"


def save_all(
    files: Iterable[tuple[Path, bytes | None]], keep: Collection[Path] = (), top: Path | None = None
) -> list[str]:
    """Write these files, or remove those with None as content. Return lines for the teacher.

    A file that would be lost moves to `earlier/`, unless it is just as we left it and not in
    `keep`. That folder is beside the file, or else beside `top`. If a file is locked, the new one
    gets another name. If any cannot be written, it raises UserError and replaces none.
    """
    staged: dict[Path, Path | None] = {}
    moves: dict[Path, Path] = {}
    remarks = []
    try:
        for given, content in files:
            path = real_path(given)
            if is_device(given):
                given.write_bytes(content or b"")
                continue
            if path.is_dir():
                raise UserError(f"Cannot write {path}: it is a folder. Nothing was replaced.")
            if _would_be_lost(path, content, always=given in keep):
                moves[path] = _place_in_earlier(path, real_path(top or path))
            staged[path] = None
            if content is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
                staged[path] = temporary = unused_name(path.with_stem(f"{path.stem}.{os.getpid()}"))
                temporary.write_bytes(content)
        for path in list(staged):
            try:
                if path in moves:
                    path.rename(moves[path])
                _commit(staged[path], path)
            except PermissionError:
                moves.pop(path, None)
                remarks.append(
                    f"{path} is locked, perhaps by Excel. See {staged.pop(path)} instead."
                )
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        for leftover in filter(None, staged.values()):
            leftover.unlink(missing_ok=True)
    if moves:
        places = shorten(", ".join(map(str, moves.values())), 500)
        remarks.append(f"To keep what was there before, it was moved to: {places}")
    return remarks


def unused_name(path: Path) -> Path:
    """Return this path if it is free, or else one beside it, such as grades-2.csv."""
    names = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    return next(each for each in names if not os.path.lexists(each))


def real_path(path: Path) -> Path:
    """Follow a path's links. Unlike `Path.resolve`, this never raises on a loop of links."""
    return Path(os.path.realpath(path))


def is_device(path: Path) -> bool:
    """Whether a path is something like /dev/stdout, which is written to and never replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def _would_be_lost(path: Path, replacement: bytes | None, always: bool) -> bool:
    if not path.is_file() or (content := path.read_bytes()) == replacement:
        return False
    with suppress(OSError):
        return always or _receipt_of(path).read_bytes() != hashlib.sha256(content).digest()
    return True


def _receipt_of(path: Path) -> Path:
    """Return the file in the user's cache that holds the hash of what we last wrote to a path."""
    return user_cache_path("lessons") / "written" / hashlib.sha256(os.fsencode(path)).hexdigest()


def _place_in_earlier(path: Path, top: Path) -> Path:
    place = top.parent / EARLIER / path.relative_to(top.parent)
    place.parent.mkdir(parents=True, exist_ok=True)
    return unused_name(place)


def _commit(temporary: Path | None, path: Path) -> None:
    if not temporary:
        path.unlink(missing_ok=True)
        with suppress(OSError):  # It fails unless the folder is now empty.
            path.parent.rmdir()
        return
    digest = hashlib.sha256(temporary.read_bytes()).digest()
    temporary.replace(path)
    with suppress(OSError):  # Without its receipt, the file is only moved aside next time.
        _receipt_of(path).parent.mkdir(parents=True, exist_ok=True)
        _receipt_of(path).write_bytes(digest)
