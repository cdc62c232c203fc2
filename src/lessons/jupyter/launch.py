"""`lessons start`: gives the learner their own copy of the course, and opens JupyterLab on it."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from jupyter_core.paths import jupyter_data_dir
from jupyter_server.serverapp import ServerApp
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from jupyterlab.labapp import LabApp

from lessons.language import ENGLISH, _, chosen_in

FIRST_NOTEBOOK = "00_start_here.ipynb"
SETTINGS = Path(__file__).parent


class NoDelayConnection(ZMQChannelsWebsocketConnection):
    """Nagle's algorithm, which Jupyter leaves on, holds each widget reply back by about 40 ms."""

    def connect(self):  # type: ignore[no-untyped-def]
        self.websocket_handler.set_nodelay(True)
        return super().connect()


def handouts(language: str) -> list[Path]:
    package = Path(__file__).parents[1]
    in_wheel, in_checkout = package / "notebooks", package.parents[1] / "notebooks"
    folder = in_wheel if in_wheel.is_dir() else in_checkout
    return sorted((folder if language == ENGLISH else folder / language).glob("*.ipynb"))


def usual_folder() -> Path:
    """`my-course`, here. A learner who has one elsewhere is told, and asked if they are there."""
    folder, memo = Path("my-course").resolve(), Path(jupyter_data_dir(), "lessons-folder.txt")
    if not folder.exists() and Path.cwd().name == folder.name:
        folder = Path.cwd()
    with suppress(OSError, ValueError, EOFError):
        earlier = Path(memo.read_text("utf-8"))
        if not folder.exists() and _language_of(earlier):
            print(_("You already have notebooks in {folder}", folder=str(earlier)))
            question = str(_("Press Enter to go on with those, or type n for a new, blank course:"))
            if sys.stdin.isatty() and input(f"{question} ").strip().lower()[:1] != "n":
                return earlier
            print(_("This is a new, blank course. For the other, put its folder after start."))
    with suppress(OSError):
        memo.parent.mkdir(parents=True, exist_ok=True)
        memo.write_text(str(folder), "utf-8")
    return folder


def copy_course(folder: Path, language: str) -> Path:
    """Copies the handouts that are missing, and returns the folder that holds this edition."""
    if _language_of(folder) not in (None, language):
        folder /= language  # The editions share their file names.
    folder.mkdir(parents=True, exist_ok=True)
    for handout in handouts(language):
        if not os.path.lexists(copy := folder / handout.name):
            copy.write_bytes(handout.read_bytes())
    return folder


def _language_of(folder: Path) -> str | None:
    for handout in handouts(ENGLISH):
        if (copy := folder / handout.name).is_file():
            return chosen_in(copy.read_text("utf-8", "replace")) or ENGLISH
    return None


def takes_a_value(option: str) -> bool:
    return option.startswith("-") and "=" not in option and option.lstrip("-") not in LabApp.flags


def jupyter_options(folder: Path, given: Sequence[str]) -> list[str]:
    """Ours, except where the learner gave the same option. Jupyter makes the token itself."""
    ours = {
        "ServerApp.root_dir": folder.resolve(),
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.allow_root": True,
        "ServerApp.kernel_websocket_connection_class": f"{__name__}.NoDelayConnection",
        # A browser on WSL or from snap cannot open the file that Jupyter would send it to.
        "ServerApp.use_redirect_file": False,
        "ServerApp.default_url": f"/lab/tree/{FIRST_NOTEBOOK}",
        "LabApp.default_url": f"/lab/tree/{FIRST_NOTEBOOK}",
        "LabApp.app_settings_dir": SETTINGS,
        # These three would go to the network.
        "LabApp.news_url": None,
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
    }
    named = {option.lstrip("-").partition("=")[0] for option in given if option.startswith("-")}
    named |= {str(LabApp.aliases.get(name)) for name in named}
    return [*(f"--{name}={value}" for name, value in ours.items() if name not in named), *given]


def open_jupyterlab(folder: Path, given: Sequence[str]) -> None:
    os.environ.setdefault("PYTHONSTARTUP", str(SETTINGS / "startup.py"))
    # This is no option. It keeps the file's address out of what Jupyter prints.
    ServerApp.no_browser_open_file = property(lambda app: not app.use_redirect_file)  # type: ignore[assignment]
    LabApp.launch_instance(jupyter_options(folder, given))  # type: ignore[no-untyped-call]
