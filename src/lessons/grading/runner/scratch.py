"""Scratch folders for notebooks to run in, and the clean-up of the processes started there."""

import os
import signal
import site
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

MARKER_VARIABLE = "LESSONS_SCRATCH"  # Names the scratch folder that a process belongs to.
# What Python needs in order to start. Anything else could be one of the teacher's secrets.
INHERITED_VARIABLES = (
    *("PATH", "PYTHONPATH", "PYTHONHOME", "LANG", "LC_ALL", "TZ", "LD_LIBRARY_PATH"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT"),
)
FOLDER_VARIABLES = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")
PROCESS_ERRORS = (psutil.Error, OSError, SystemError)  # On macOS, psutil can raise any of these.


@contextmanager
def scratch_folder(parent: Path | str | None = None) -> Iterator[Path]:
    """Make a temporary folder. On exit, kill the processes that belong to it, and delete it."""
    with tempfile.TemporaryDirectory(
        prefix="lessons-", dir=parent, ignore_cleanup_errors=True
    ) as name:
        try:
            yield Path(name)
        finally:
            kill_leftovers(Path(name), set())


def environment_for(folder: Path) -> dict[str, str]:
    """Return the environment variables for a process that runs students' code in `folder`.

    Only INHERITED_VARIABLES are passed on from ours. The home and temporary folders are `folder`.
    """
    return {
        **{name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ},
        **dict.fromkeys((*FOLDER_VARIABLES, MARKER_VARIABLE), str(folder)),
        "PYTHONUSERBASE": site.getuserbase(),  # For what `pip install --user` installed.
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",  # An answer that loops over a set gets the same grade every time.
        "PIP_NO_INDEX": "1",
        "MPLBACKEND": "agg",
    }


def kill_leftovers(folder: Path, ignored_pids: set[int]) -> None:
    """Kill every process that belongs to this scratch folder, except those in `ignored_pids`.

    A process is recognised by its environment, which it keeps even when it detaches. Each one
    that is looked at is added to `ignored_pids`, so that the next call is quick.
    """
    with suppress(*PROCESS_ERRORS):
        killed = False
        for pid in set(psutil.pids()) - ignored_pids:
            ignored_pids.add(pid)
            with suppress(*PROCESS_ERRORS):
                process = psutil.Process(pid)
                if Path(process.environ().get(MARKER_VARIABLE, "")).is_relative_to(folder):
                    process.kill()
                    killed = True
        if killed:  # It may have started another in the meantime.
            kill_leftovers(folder, ignored_pids)


@contextmanager
def graceful_shutdown(may_stop: bool = True) -> Iterator[None]:
    """Turn the first Ctrl+C, SIGTERM or SIGHUP into KeyboardInterrupt, and ignore later ones.

    Clean-up code then always runs to its end. With `may_stop=False`, the first is ignored too.
    """
    signals = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]

    def stop(_number: int, _frame: object) -> None:
        nonlocal may_stop
        if may_stop:
            may_stop = False
            raise KeyboardInterrupt

    old_handlers = {}
    # Only the main thread may set a handler, and a remote xdist worker can run in another.
    with suppress(ValueError):
        for number in signals:
            if signal.getsignal(number) != signal.SIG_IGN:  # What `nohup` ignores stays ignored.
                old_handlers[number] = signal.signal(number, stop)
    try:
        yield
    finally:
        for number, handler in old_handlers.items():
            signal.signal(number, handler)
