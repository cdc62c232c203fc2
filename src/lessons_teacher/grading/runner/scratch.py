"""Scratch folders and environments for students' code, and a clean end after Ctrl+C."""

import os
import signal
import site
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

# What Python needs in order to start. Anything else could be one of the teacher's secrets.
INHERITED_VARIABLES = (
    *("PATH", "PYTHONPATH", "PYTHONHOME", "LANG", "LC_ALL", "TZ", "LD_LIBRARY_PATH"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT"),
)
FOLDER_VARIABLES = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")


def scratch_folder(parent: Path | str | None = None) -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="lessons-", dir=parent, ignore_cleanup_errors=True)


def environment_for(folder: Path) -> dict[str, str]:
    """Return the environment variables for a process that runs students' code in `folder`.

    Only INHERITED_VARIABLES are passed on from ours. The home and temporary folders are `folder`.
    """
    return {
        **{name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ},
        **dict.fromkeys(FOLDER_VARIABLES, str(folder)),
        "PYTHONUSERBASE": site.getuserbase(),  # For what `pip install --user` installed.
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",  # An answer that loops over a set gets the same grade every time.
        "MPLBACKEND": "agg",
    }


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
