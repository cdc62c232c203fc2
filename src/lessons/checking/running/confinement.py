"""Keeps a learner's code away from other files, other programs and the network.

This is an audit hook (PEP 578), so it stops accidents, and not code that is written to get past
it. The grader adds Landlock to it where Linux has that.
"""

import errno
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from traceback import walk_stack
from typing import Any

from lessons.checking.running.isolation import is_inside_a_run
from lessons.checking.running.problem import OUR_FOLDERS, is_learners_code
from lessons.checking.running.values import escape_surrogates, shorten

# What Python and its libraries load from the system: shared libraries, time zones and fonts.
SYSTEM_FILES = "/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share /nix/store /dev/urandom "
SYSTEM_FILES += "/etc/ld.so.cache /etc/localtime /var/db/timezone /System/Library /Library/Fonts"
WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Python's audit events. The arguments of the first two groups are paths.
READS = {"open", "os.listdir", "os.scandir"}
CHANGES = {f"os.{name}" for name in ("remove", "rename", "mkdir", "rmdir", "link", "symlink")}
CHANGES |= {"os.chdir", "os.chmod", "os.chown", "os.truncate", "os.utime", "shutil.rmtree"}
CHANGES |= {"sqlite3.connect", "_winapi.CopyFile2"}
PROGRAMS = {f"os.{name}" for name in ("system", "exec", "spawn", "posix_spawn", "startfile")}
PROGRAMS |= {"os.fork", "os.forkpty", "os.kill", "os.killpg", "subprocess.Popen"}
PROGRAMS |= {"webbrowser.open", "_winapi.CreateProcess", "_posixsubprocess.fork_exec"}
NETWORK = {f"socket.{name}" for name in ("bind", "connect", "sendto", "sendmsg", "getaddrinfo")}
NETWORK |= {"socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo"}
WATCHED = READS | CHANGES | PROGRAMS | NETWORK


@dataclass(eq=False)
class Confinement:
    """The folders that confined code may use, besides Python's own, and what it was refused."""

    writable: Path
    readable: Sequence[Path] = ()
    all_threads: bool = False  # Otherwise only a thread that is running an answer is confined.
    blocked: list[str] = field(default_factory=list)  # Each is a path, or an event's name.


_active: list[Confinement] = []


@contextmanager
def confined(confinement: Confinement) -> Iterator[Confinement]:
    """Make whatever a confinement does not allow raise PermissionError, within a block."""
    _install_hook()
    _active.append(confinement)
    try:
        yield confinement
    finally:
        _active.remove(confinement)


@cache
def pythons_own_files() -> list[Path]:
    """List the folders and files that Python, its libraries and this package are loaded from."""
    # Not the whole prefix: `python -m venv .` makes that the teacher's own folder.
    libraries = [f"{prefix}/lib" for prefix in (sys.prefix, sys.base_prefix)]
    linked = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    places = [*sys.path, *libraries, *linked, *OUR_FOLDERS, *SYSTEM_FILES.split()]
    return list({Path(each).resolve() for each in places if each and Path(each).exists()})


@cache
def _install_hook() -> None:
    pythons_own_files()  # Before any answer has added to `sys.path`.
    sys.addaudithook(_audit)


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if event not in WATCHED or not _active or not (_active[0].all_threads or is_inside_a_run()):
        return
    if not (target := _forbidden_target(event, args)):
        return
    is_import = False
    for frame, _line in walk_stack(sys._getframe(1)):
        if is_learners_code(frame):
            break
        code = frame.f_code
        is_import |= "importlib" in code.co_filename
        # A library may set itself up as it is imported. On Windows, asyncio makes a socket pair.
        is_library_loading = code.co_name == "<module>" and not code.co_filename.startswith("<")
        if is_library_loading or code.co_name.endswith("socketpair"):
            return
    if not is_import:  # Python looks for a module in every folder of `sys.path`.
        _active[-1].blocked.append(escape_surrogates(shorten(target)))
    raise PermissionError(errno.EACCES, "Not allowed during a check", target)


def _forbidden_target(event: str, args: tuple[Any, ...]) -> str:
    """Return the path that an event may not use, or the event if it is never allowed, or ""."""
    if event in PROGRAMS or event in NETWORK:
        return event
    only_reads = event in READS and not (event == "open" and args[2] & WRITING_FLAGS)
    allowed = [each.writable for each in _active]
    if only_reads:
        allowed += [*pythons_own_files(), *(path for each in _active for path in each.readable)]
    for given in args[:1] if event in READS else args:
        if isinstance(given, str | bytes | os.PathLike) and given != os.devnull:
            path = Path(os.path.realpath(os.fsdecode(given)))
            # An exercise may be about FileNotFoundError.
            is_missing = only_reads and not os.path.lexists(path)
            if not is_missing and not any(map(path.is_relative_to, allowed)):
                return os.fsdecode(given)
    return ""
