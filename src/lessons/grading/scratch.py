"""A scratch folder that takes every process started in it along when it goes."""

import os
import site
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

MARK = "LESSONS_SCRATCH"
# What Python needs in order to start. Anything else could be one of the teacher's secrets.
PASSED_ON = (
    *("PATH", "PYTHONPATH", "PYTHONHOME", "LANG", "LC_ALL", "TZ", "LD_LIBRARY_PATH"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT"),
)
POINTED_AT_SCRATCH = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")


@contextmanager
def scratch_folder(parent: str | None = None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(
        prefix="lessons-", dir=parent, ignore_cleanup_errors=True
    ) as name:
        try:
            yield Path(name)
        finally:
            while marked := _marked_processes(name):
                kill(marked)


def environment_for(folder: Path) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in PASSED_ON if name in os.environ},
        **dict.fromkeys((*POINTED_AT_SCRATCH, MARK), str(folder)),
        "PYTHONUSERBASE": site.getuserbase(),  # For what `pip install --user` installed.
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",  # An answer that loops over a set gets the same grade every time.
        "PIP_NO_INDEX": "1",
        "MPLBACKEND": "agg",
    }


def kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def _marked_processes(folder: str) -> list[psutil.Process]:
    """Found by their environment, which follows them even when they detach from the kernel."""
    marked = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if Path(process.environ().get(MARK, "")).is_relative_to(folder):
                marked.append(process)
    return marked
