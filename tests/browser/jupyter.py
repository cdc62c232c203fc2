"""A real Jupyter server on loopback, and a notebook on it in a real browser."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from contextlib import contextmanager, suppress
from itertools import count

import psutil
from playwright.sync_api import expect

from lessons_teacher.site.build import server_for
from tests.support import NOTEBOOKS, write_notebook

TOKEN = "for-tests-only"
SETUP = "from lessons import *\nfrom lessons import annalyn, race, sorry, virtual_pet"
QUIET_CHROMIUM = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
SETTINGS = {
    "@jupyterlab/apputils-extension/themes": {"adaptive-theme": True},
}
NO_NEWS = {"@jupyterlab/apputils-extension/notification": {"fetchNews": "false"}}
_numbers = count()

expect.set_options(timeout=40_000)


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return os.environ.get("LESSONS_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


class Server:
    def __init__(self, folder, url):
        self.folder, self.url = folder, url

    def api(self, path, method="GET"):
        request = urllib.request.Request(f"{self.url}api/{path}?token={TOKEN}", method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return json.loads(reply.read() or "null")

    def is_up(self):
        with suppress(OSError):
            return self.api("status")

    def address_of(self, name, app="lab"):
        page = f"lab/workspaces/w{next(_numbers)}/tree" if app == "lab" else "notebooks"
        return f"{self.url}{page}/{name}?token={TOKEN}"

    def write(self, *cells):
        return write_notebook(self.folder / f"test-{next(_numbers)}.ipynb", *cells).name

    def copy(self, handout):
        return shutil.copy(NOTEBOOKS / handout, self.folder / f"test-{next(_numbers)}.ipynb").name

    def stop_kernels(self):
        for session in self.api("sessions"):
            self.api(f"sessions/{session['id']}", "DELETE")


@contextmanager
def serve(home, stock=False, prefix="/", python=sys.executable, opens_a_browser=False):
    """`lessons start`, or with `stock` the plain `jupyter lab` that Binder and hubs run."""
    folder, port = home / "course", free_port()
    folder.mkdir(exist_ok=True)
    for plugin, settings in (SETTINGS | NO_NEWS if stock else SETTINGS).items():
        path = home / "config/lab/user-settings" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings), encoding="utf-8")
    folders = {"JUPYTER_CONFIG_DIR": "config", "JUPYTER_DATA_DIR": "data", "IPYTHONDIR": "ipython"}
    environment = os.environ | {name: str(home / place) for name, place in folders.items()}
    stock_server = ["jupyterlab", "--allow-root", "--ip=127.0.0.1", "--LabApp.news_url=None"]
    command = [
        python,
        "-m",
        *(stock_server if stock else ["lessons_teacher", "start"]),
        str(folder),
    ]
    command += [] if opens_a_browser else ["--no-browser"]
    command += ["--port", str(port), f"--ServerApp.base_url={prefix}"]
    command += [f"--{app}.expose_app_in_browser=True" for app in ("LabApp", "JupyterNotebookApp")]
    with (home / "server.log").open("wb") as log:
        process = psutil.Popen(
            command,
            cwd=home,
            env=environment | {"JUPYTER_TOKEN": TOKEN},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    server = Server(folder, f"http://127.0.0.1:{port}{prefix}")
    server.process = process
    try:
        wait_until(lambda: server.is_up() or process.poll() is not None)
        assert process.poll() is None, (home / "server.log").read_text(encoding="utf-8")
        yield server
    finally:
        with suppress(psutil.Error):
            for each in [*process.children(recursive=True), process]:
                with suppress(psutil.Error):
                    each.kill()
        process.wait()


@contextmanager
def hosting(folder):
    """The address of a plain static host for this folder."""
    with server_for(folder, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


class Notebook:
    """Cells are numbered from 0, and `append` gives the next number."""

    def __init__(self, page, address, needs_kernel=True):
        self.page = page
        # JupyterLab's versions hide a tab in one of two ways.
        self.panel = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden, [style*='opacity: 0'])")
        self.cells = self.panel.locator(".jp-Cell")
        self.game = self.panel.locator("> .lessons-game")  # The one beside the notebook.
        page.goto(address)
        if needs_kernel:
            self.wait_for_kernel()

    def js(self, body, argument=None):
        app = "const app = window.jupyterapp, panel = app.shell.currentWidget;"
        return self.page.evaluate(f"async (argument) => {{ {app} {body} }}", argument)

    def open(self, path, **more):
        self.js("await app.commands.execute('docmanager:open', argument);", {"path": path, **more})
        shown = "path => window.jupyterapp.shell.currentWidget?.context?.path == path"
        self.page.wait_for_function(shown, arg=path)
        self.wait_for_kernel()

    def wait_for_kernel(self):
        session = "window.jupyterapp?.shell.currentWidget?.sessionContext"
        self.page.wait_for_function(f"{session}?.session?.kernel?.connectionStatus == 'connected'")
        self.js("await app.restored; await panel.sessionContext.session.kernel.info;")

    def command(self, name):
        self.js("await app.commands.execute(argument);", name)

    @contextmanager
    def without_the_list_of_files(self):
        """Close it for the length of a block, as `lessons start` does."""
        self.js("app.shell.collapseLeft();")
        try:
            yield
        finally:
            self.js("app.shell.expandLeft();")

    def run_all(self):
        self.command("notebook:run-all-cells")  # It returns at the first red cell.
        kernel = "panel.sessionContext.session.kernel"
        self.js(f"await {kernel}.requestExecute({{code: '', silent: true}}).done;")

    def select(self, number):
        self.js("panel.content.activeCellIndex = argument; panel.content.deselectAll();", number)

    def scroll_to(self, number):
        """JupyterLab 4.4 puts a cell on the page only when it is in view."""
        self.js("await panel.content.scrollToItem(argument, 'center');", number)

    def find(self, text):
        return next(number for number, source in enumerate(self.sources()) if text in source)

    def write(self, number, code):
        setting = "panel.model.cells.get(argument[0]).sharedModel.setSource(argument[1]);"
        self.js(setting, [number, code])

    def run(self, number, code=None):
        if code is not None:
            self.write(number, code)
        self.select(number)
        self.command("notebook:run-cell")
        return self.output(number)

    def play(self, number, code):
        """Run a cell that opens a game, and return the panel once it holds that game."""
        self.run(number, code).locator(".lessons-away").wait_for()
        return self.game

    def append(self, code):
        adding = "panel.model.sharedModel.addCell({cell_type: 'code'});"
        return self.run(self.js(f"{adding} return panel.model.cells.length - 1;"), code)

    def sources(self):
        return self.js("return [...panel.model.cells].map((cell) => cell.sharedModel.source);")

    def output(self, number):
        return self.panel.locator(f"[data-windowed-list-index='{number}'] .jp-Cell-outputArea")

    def score(self):
        """As text: Jupyter draws far cells only when it is idle, and a busy machine never is."""
        outputs = "return panel.model.cells.get(argument).toJSON().outputs;"
        return "".join(
            self.js(outputs, self.sources().index("progress()"))[0]["data"]["text/plain"]
        )

    def evaluate(self, expression):
        """The value of a Python expression in the kernel, without touching any cell."""
        reply = self.js(
            """const request = {code: '', silent: true, user_expressions: {it: argument}};
            const kernel = panel.sessionContext.session.kernel;
            return (await kernel.requestExecute(request).done).content.user_expressions.it;""",
            expression,
        )
        assert reply["status"] == "ok", reply
        return eval(reply["data"]["text/plain"])

    def clocks(self):
        threads = "__import__('threading').enumerate()"
        return self.evaluate(f"sum(thread.name == 'lessons-pet-clock' for thread in {threads})")

    def wait_for(self, condition):
        wait_until(lambda: self.evaluate(condition))
