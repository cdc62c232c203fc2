"""A scratch folder that takes every process started in it along when it goes."""

import os
import signal
import site
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

MARK = "LESSONS_SCRATCH"
# What Python needs in order to start. Anything else could be one of the teacher's secrets.
PASSED_ON = (
    *("PATH", "PYTHONPATH", "PYTHONHOME", "LANG", "LC_ALL", "TZ", "LD_LIBRARY_PATH"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT"),
)
POINTED_AT_SCRATCH = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")
INTERRUPT = getattr(signal, "SIGBREAK", signal.SIGINT)
OUT_OF_REACH = (psutil.Error, OSError, SystemError)  # On macOS, psutil can raise any of these.


@contextmanager
def scratch_folder(parent: Path | str | None = None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(
        prefix="lessons-", dir=parent, ignore_cleanup_errors=True
    ) as name:
        try:
            yield Path(name)
        finally:
            sweep(Path(name), set())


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


def sweep(folder: Path, spared: set[int]) -> None:
    """Kills by environment, which follows a process even when it detaches. Others get spared."""
    with suppress(*OUT_OF_REACH):
        killed = False
        for pid in set(psutil.pids()) - spared:
            spared.add(pid)
            with suppress(*OUT_OF_REACH):
                process = psutil.Process(pid)
                if Path(process.environ().get(MARK, "")).is_relative_to(folder):
                    process.kill()
                    killed = True
        if killed:  # It may have started another in the meantime.
            sweep(folder, spared)


@contextmanager
def stopping_tidily(may_stop: bool = True) -> Iterator[None]:
    """A closed terminal acts like Ctrl+C, and a second Ctrl+C cannot cut the tidying short."""
    numbers = [getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP")]
    before: dict[int, Any] = {number: signal.getsignal(number) for number in numbers if number}

    def stop(_number: int, _frame: object) -> None:
        nonlocal may_stop
        if may_stop:
            may_stop = False
            raise KeyboardInterrupt

    for number, handler in before.items():
        signal.signal(number, handler if handler == signal.SIG_IGN else stop)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
