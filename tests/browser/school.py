"""The built site on a static host, and a pupil's way around its two pages."""

import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import ThreadingHTTPServer
from urllib.parse import quote

from playwright.sync_api import expect

from lessons_teacher import cli
from lessons_teacher.site.build import PreviewHandler
from tests.browser.jupyter import Notebook

LAPTOP = {"viewport": {"width": 1366, "height": 768}}


class Handler(PreviewHandler):
    def handle(self):
        if self.server.is_up:
            super().handle()

    def translate_path(self, path):
        """Send another page, as a school's proxy does in place of a file that it blocks."""
        is_blocked = self.server.proxy_blocks and self.server.proxy_blocks in path
        return __file__ if is_blocked else super().translate_path(path)

    def copyfile(self, source, destination):
        content = source.read()
        self.server.sent.append(len(content))
        destination.write(content)


class Host(ThreadingHTTPServer):
    """A static host that counts the bytes of the files that it sends, and that can go down."""

    request_queue_size = 100
    proxy_blocks = None

    def __init__(self, folder, course=""):
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=str(folder)))
        self.folder, self.is_up, self.sent = folder, True, []
        self.root = f"http://127.0.0.1:{self.server_port}/"
        self.url = self.root + quote(course)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_request):
        """Say nothing when a page is left in the middle of a download."""

    def __exit__(self, *_error):
        self.shutdown()
        self.server_close()


def built_site(tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "built site"
    if not folder.exists():
        assert cli.main(["site", str(folder)]) == 0
    return folder


def school_host(tmp_path_factory):
    """A host with the site under a sub-path."""
    folder = tmp_path_factory.mktemp("host")
    (folder / "school").mkdir()
    (folder / "school/class 1").symlink_to(built_site(tmp_path_factory))
    return Host(folder, "school/class 1/")


@contextmanager
def watched(device, host):
    """Close a browser's context in the end, and fail if it asked any other host for anything."""
    asked = []
    device.set_default_timeout(90_000)
    device.on("request", lambda request: asked.append(request.url))
    with device:
        yield device
    assert asked
    assert [u for u in asked if u.startswith(("http", "ws")) and not u.startswith(host.root)] == []


def new_device(browser, host, **options):
    still = {"reduced_motion": "reduce"} if browser.browser_type.name == "chromium" else {}
    return watched(browser.new_context(**LAPTOP | still | options), host)


def choose_name(page, name):
    """Answer the home page's question: with the name's button if it has one, or by typing."""
    page.locator("#who").wait_for()
    if (button := page.locator("#pupils").get_by_role("button", name=name, exact=True)).count():
        button.click()
    else:
        page.locator("#name").fill(name)
        page.locator("#name").press("Enter")


def open_home(device, address, name):
    page = device.new_page()
    page.goto(address)
    choose_name(page, name)
    page.locator("#welcome").wait_for()
    return page


def card(page, title):
    return page.locator("#cards > li").filter(has=page.get_by_text(title, exact=True))


def upload(page, name, content):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    with page.expect_file_chooser() as chooser:
        page.locator("#open-file").click()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


def read_notice(page):
    page.locator("#notice").wait_for()
    text = page.locator("#notice-text").inner_text()
    page.get_by_role("button", name="OK").click()
    return text


def downloaded(page, button):
    """The name and the bytes of the file that this button downloads."""
    with page.expect_download() as download:
        button.click()
    return download.value.suggested_filename, download.value.path().read_bytes()


class LessonPage(Notebook):
    """The lesson that a page has opened, or is opening. Python may not be there yet."""

    def __init__(self, page):
        self.page, self.status = page, page.locator("#status")
        self.panel = page.locator(".jp-NotebookPanel")
        self.cells = self.panel.locator(".jp-Cell")
        self.game = self.panel.locator("> .lessons-game")
        expect(page.locator("#hand-in")).to_be_enabled(timeout=90_000)

    @classmethod
    def open(cls, device, host, path, name):
        """Follow a link to one lesson, in a new tab."""
        page = device.new_page()
        page.goto(f"{host.url}lab/index.html?path={path}")
        choose_name(page, name)
        return cls(page)

    @classmethod
    def from_card(cls, page, title):
        card(page, title).locator(".main").click()
        return cls(page)

    def js(self, body, argument=None):
        find = "[...app.shell.widgets('main')].find((each) => each.context)"
        app = f"const app = window.jupyterapp, panel = {find};"
        return self.page.evaluate(f"async (argument) => {{ {app} {body} }}", argument)

    def command(self, name):
        self.js("app.shell.activateById(panel.id); await app.commands.execute(argument);", name)

    def wait_for_python(self):
        expect(self.status).to_be_empty(timeout=120_000)

    def reload(self):
        self.page.reload()
        LessonPage(self.page)

    def go_home(self):
        self.page.locator("#home").click()
        self.page.locator("#welcome").wait_for()
        return self.page

    def menu(self, menu, item):
        self.page.get_by_role("menuitem", name=menu, exact=True).click()
        return self.page.locator(".lm-Menu").get_by_text(item, exact=True)

    def start(self, code):
        """Run code in a new last cell, and do not wait for it to end."""
        self.js("panel.model.sharedModel.addCell({cell_type: 'code', source: argument});", code)
        self.select(len(self.sources()) - 1)
        self.js("app.commands.execute('notebook:run-cell');")

    def add_comment(self, text):
        """Type a comment at the end of the cell that asks for their name."""
        self.select(self.find("student_name ="))
        self.command("notebook:enter-edit-mode")
        expect(self.panel.locator(".jp-mod-active .cm-content")).to_be_focused()
        self.page.keyboard.press("Control+End")
        self.page.keyboard.insert_text(f"  # {text}")

    def text(self):
        return "\n".join(self.sources())

    def outputs(self, number):
        outputs = self.js("return panel.model.cells.get(argument).toJSON().outputs;", number)
        return json.dumps(outputs, ensure_ascii=False)
