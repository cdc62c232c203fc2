import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.jupyter import QUIET_CHROMIUM, SETUP, Notebook, find_chromium, serve

VIEWPORT = {"width": 1400, "height": 1000}


def needs(name, path):
    if not path:
        missing = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        missing(f"{name} is not on PATH, so its browser tests cannot run")
    return path


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="package")
def chromium(playwright):
    path = needs("Chromium", find_chromium())
    with playwright.chromium.launch(executable_path=path, args=QUIET_CHROMIUM) as browser:
        yield browser


@pytest.fixture(scope="module")
def firefox(playwright):
    path = needs("firefox-esr", shutil.which("firefox-esr"))
    browser = playwright.firefox.launch(channel="moz-firefox", executable_path=path)
    yield browser
    browser.close()


@pytest.fixture(scope="package")
def server(chromium, tmp_path_factory):
    """Under a URL prefix, as a hub would serve it."""
    with serve(tmp_path_factory.mktemp("jupyter"), prefix="/user/ada/") as server:
        yield server


@pytest.fixture(scope="package")
def new_page(server, chromium):
    outside = []

    def note_outside(request):
        if request.url.startswith(("http", "ws")) and not request.url.startswith(server.url):
            outside.append(request.url)

    def new_page(browser):
        still = {"reduced_motion": "reduce"} if browser is chromium else {}  # Drawing is slow here.
        page = browser.new_context(viewport=VIEWPORT, **still).new_page()
        page.set_default_timeout(90_000)
        page.on("request", note_outside)
        return page

    yield new_page
    assert outside == []


@pytest.fixture(scope="package")
def lab(server, chromium, new_page):
    """JupyterLab takes seconds to load, so notebook after notebook is opened in one page."""
    return Notebook(new_page(chromium), server.address_of(server.write("")))


@pytest.fixture(scope="module")
def open_notebook(server, chromium, new_page, lab):
    other_pages = []

    def close_all():
        while other_pages:
            other_pages.pop().context.close()
        lab.js("for (const each of [...app.shell.widgets('main')]) each.dispose();")
        server.stop_kernels()

    def open_notebook(name=None, app="lab", browser=chromium):
        close_all()
        notebook, file = lab, name or server.write(SETUP, "", "")
        if app == "lab" and browser is chromium:
            lab.page.set_viewport_size(VIEWPORT)
            lab.page.emulate_media(color_scheme="light")
            lab.open(file)
        else:
            other_pages.append(new_page(browser))
            notebook = Notebook(other_pages[-1], server.address_of(file, app))
        if not name:
            notebook.run(0)
        return notebook

    yield open_notebook
    close_all()


@pytest.fixture(scope="module")
def shared(open_notebook):
    return open_notebook()


@pytest.fixture
def notebook(shared):
    """Cell 0 has run, and cells 1 and 2 are the test's own."""
    shared.run(1, "")
    shared.run(2, "")
    shared.run(0, f"%reset -f\n{SETUP}")
    return shared
