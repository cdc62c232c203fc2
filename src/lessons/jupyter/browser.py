"""What differs in JupyterLite, where Python runs in the browser and has no threads."""

import threading
import time
from pathlib import Path
from typing import Any

from lessons.checking.running import patience
from lessons.jupyter.session import session
from lessons.jupyter.widgets import display
from lessons.language import _, available, set_default


def adapt(shell: Any) -> None:
    shell.events.register("pre_run_cell", _speak_as_the_folder_does)
    shell.Completer.use_jedi = False
    shell._showtraceback = _show_traceback
    threading.Thread.start = _run_at_once  # type: ignore[method-assign, assignment]
    time.sleep = patience.sleep  # type: ignore[assignment]


def _speak_as_the_folder_does(_info: object) -> None:
    """Until the set-up cell has run. Each edition has a folder of its own."""
    session.shell.events.unregister("pre_run_cell", _speak_as_the_folder_does)
    if (folder := Path.cwd().name) in available():
        set_default(folder)


def _show_traceback(_kind: type, _error: BaseException, lines: list[str]) -> None:
    """As an ordinary output: JupyterLite ends Run All at an error, whatever the cell's tags."""
    from IPython import display as ipython

    text = "\n".join(lines)
    ipython.display({"application/vnd.jupyter.stderr": text, "text/plain": text}, raw=True)


def _run_at_once(thread: threading.Thread) -> None:
    display.say(
        _(
            "In a browser, Python has no threads. So here the function runs to its end first, and "
            "only then does the next line run."
        )
    )
    thread.run()
