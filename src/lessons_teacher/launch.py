"""`lessons start`: gives the learner their own copy of the course, and opens JupyterLab on it."""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from jupyter_core.paths import jupyter_data_dir
from jupyter_server.serverapp import ServerApp
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from jupyterlab.labapp import LabApp
from jupyterlab_server.workspaces_handler import WorkspacesManager

from lessons.jupyter.rendering import PACKAGE
from lessons.language import ENGLISH, UserError, _, chosen_in

FIRST_NOTEBOOK = "00_start_here.ipynb"
# JupyterLab opens its list of files unless it has a layout on record. The game needs that room.
FIRST_LAYOUT = {
    "metadata": {"id": "default"},
    "data": {"layout-restorer:data": {"main": {}, "left": {"collapsed": True, "visible": True}}},
}
HERE = Path(__file__).parent
SETTINGS = PACKAGE / "jupyter"  # It holds overrides.json and startup.py.


def start(language: str, arguments: list[str]) -> None:
    """Copy the course into the folder that `arguments` name, and run JupyterLab with the rest.

    If they name no folder, the default one is used. This returns only when JupyterLab stops.
    Raises UserError if the course cannot be copied.
    """
    folder = _pop_folder(arguments) or _default_folder()
    try:
        folder = _copy_course(folder, language)
    except OSError as error:
        raise UserError(f"Cannot put the course in {folder}: {error.strerror}.") from error
    print(_("Your notebooks are in {folder}", folder=str(folder.resolve())), flush=True)
    print(_("To stop, save your notebook and choose File > Shut Down."), flush=True)
    os.environ.setdefault("PYTHONSTARTUP", str(SETTINGS / "startup.py"))
    # Jupyter has no option for this. It keeps the redirect file's address out of what is printed.
    ServerApp.no_browser_open_file = property(lambda app: not app.use_redirect_file)  # type: ignore[assignment]
    with TemporaryDirectory(prefix="lessons-") as workspaces:
        WorkspacesManager(workspaces).save("default", json.dumps(FIRST_LAYOUT))
        options = _jupyter_options(folder, workspaces, arguments)
        LabApp.launch_instance(options)  # type: ignore[no-untyped-call]


def _pop_folder(arguments: list[str]) -> Path | None:
    """Remove and return the first argument that is neither an option nor an option's value.

    argparse cannot do this: it does not know Jupyter's options, and so would take the 8899 of
    `--port 8899` for the folder.
    """
    is_value = False
    for index, word in enumerate(arguments):
        if not word.startswith("-") and not is_value:
            return Path(arguments.pop(index)).expanduser()
        # An option that is no flag, and has no `=`, takes the next word as its value.
        is_value = word.startswith("-") and "=" not in word and word.lstrip("-") not in LabApp.flags
    return None


def _handouts(language: str) -> list[Path]:
    """Return the course's blank notebooks in this language, from the wheel or the checkout."""
    in_wheel, in_checkout = HERE / "notebooks", HERE.parents[1] / "notebooks"
    folder = in_wheel if in_wheel.is_dir() else in_checkout
    return sorted((folder if language == ENGLISH else folder / language).glob("*.ipynb"))


def _default_folder() -> Path:
    """Choose the course's folder when none was named: `my-course`, if need be a new one here.

    If it would be new, and the learner last used one elsewhere, a terminal asks which they want.
    The choice is saved in Jupyter's data folder for next time. From inside a `my-course`, the
    current directory is chosen.
    """
    folder = Path("my-course").resolve()
    memo = Path(jupyter_data_dir(), "lessons-folder.txt")  # It names the folder last used.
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


def _copy_course(folder: Path, language: str) -> Path:
    """Copy the handouts that are missing, and return the folder that holds this language's.

    That is `folder`, unless it holds another language's. Then it is a subfolder, such as `it`.
    """
    if _language_of(folder) not in (None, language):
        folder /= language  # The editions share their file names.
    folder.mkdir(parents=True, exist_ok=True)
    for handout in _handouts(language):
        copy = folder / handout.name
        if not os.path.lexists(copy):
            copy.write_bytes(handout.read_bytes())
    return folder


def _language_of(folder: Path) -> str | None:
    """Return the language of the handouts in this folder, or None if it has none."""
    for handout in _handouts(ENGLISH):
        if (copy := folder / handout.name).is_file():
            return chosen_in(copy.read_text("utf-8", "replace")) or ENGLISH
    return None


def _last_worked_in(folder: Path) -> str:
    """Return the name of the folder's most recently saved notebook, ignoring untouched handouts.

    If there is none, it returns the name of the course's first notebook.
    """
    blank = {handout.read_bytes() for handout in _handouts(_language_of(folder) or ENGLISH)}
    notebooks = filter(Path.is_file, folder.glob("*.ipynb"))
    saved = [path for path in notebooks if path.read_bytes() not in blank]
    return max(saved, key=lambda path: path.stat().st_mtime).name if saved else FIRST_NOTEBOOK


def _browser_is_walled_off() -> bool:
    """Whether the browser cannot open a file in Jupyter's hidden folder.

    That is so from WSL and from a Chromebook's Linux, and for a browser from Snap or Flatpak.
    """
    if sys.platform != "linux":
        return False
    if "microsoft" in platform.release().lower() or Path("/dev/.cros_milestone").exists():
        return True
    browser = os.environ.get("BROWSER", "").split(os.pathsep)[0]
    if not browser:
        with suppress(OSError, subprocess.SubprocessError):
            ask = ["xdg-settings", "get", "default-web-browser"]
            browser = subprocess.check_output(ask, text=True, timeout=5).strip()
    folders = ["/var/lib/snapd/desktop", "/var/lib/flatpak/exports/share"]
    folders += [f"{Path.home()}/.local/share/flatpak/exports/share"]
    is_packaged = any(Path(each, "applications", Path(browser).name).is_file() for each in folders)
    return is_packaged or bool(re.search("/snap/|flatpak", shutil.which(browser) or browser))


def _jupyter_options(folder: Path, workspaces: str, given: Sequence[str]) -> list[str]:
    """Return JupyterLab's command line: the learner's options, and ours where they gave none."""
    address = f"/lab/tree/{quote(_last_worked_in(folder))}"
    ours = {
        "ServerApp.root_dir": folder.resolve(),
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.allow_root": True,
        "ServerApp.kernel_websocket_connection_class": f"{__name__}.NoDelayConnection",
        # Without the file, the token is on the browser's command line, for other users to read.
        "ServerApp.use_redirect_file": not _browser_is_walled_off(),
        "ServerApp.default_url": address,
        "LabApp.default_url": address,
        "LabApp.app_settings_dir": SETTINGS,
        "LabApp.workspaces_dir": workspaces,
        # These three would go to the network.
        "LabApp.news_url": None,
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
    }
    named = {option.lstrip("-").partition("=")[0] for option in given if option.startswith("-")}
    # An alias such as `--ip` stands for a full name such as `ServerApp.ip`.
    named |= {str(LabApp.aliases.get(name)) for name in named}
    return [*(f"--{name}={value}" for name, value in ours.items() if name not in named), *given]


class NoDelayConnection(ZMQChannelsWebsocketConnection):
    """A kernel's websocket without Nagle's algorithm, which delays each widget reply by 40 ms."""

    def connect(self):  # type: ignore[no-untyped-def]
        self.websocket_handler.set_nodelay(True)
        return super().connect()
