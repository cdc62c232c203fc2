"""Shuts a worker's process into its scratch folder, before it runs anything of a student's."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lessons.checking.running.confinement import Confinement, confined, pythons_own_files
from lessons_teacher.grading.runner.limits import MAX_FILE_SIZE
from lessons_teacher.grading.runner.scratch import FOLDER_VARIABLES

if sys.platform == "linux":
    from py_landlock import AccessFs, Landlock, LandlockError, get_abi_version
if sys.platform != "win32":
    import resource


def prepare_sandbox() -> None:
    """Do the slow first steps of `sandbox` once, before any worker is forked."""
    pythons_own_files()
    if sys.platform == "linux":
        with suppress(LandlockError):
            get_abi_version()  # It starts a program to find the C library.


@contextmanager
def sandbox(folder: Path) -> Iterator[None]:
    """Confine this process to a folder, and give it a kernel's settings. It cannot be undone.

    Except on Windows, each file that the process writes is limited to MAX_FILE_SIZE.
    """
    os.environ.update(dict.fromkeys(FOLDER_VARIABLES, str(folder)))
    tempfile.tempdir, sys.dont_write_bytecode = None, True
    os.chdir(folder)
    sys.setrecursionlimit(3_000)  # Jedi sets this in a kernel, at the first Tab completion.
    if sys.platform != "win32":
        resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE_SIZE, MAX_FILE_SIZE))
    if sys.platform == "linux":
        with suppress(LandlockError):  # An old kernel lacks it, and a container may forbid it.
            rules = Landlock(strict=False).allow_read_write(folder)
            rules.add_path_rule(folder, access=AccessFs.REFER)  # To move between subfolders.
            rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
            for path in pythons_own_files():
                listing = AccessFs.READ_DIR if path.is_dir() else AccessFs(0)
                rules.add_path_rule(path, access=AccessFs.READ_FILE | listing)
            rules.apply()
    with confined(Confinement(folder.resolve(), all_threads=True)):
        yield
