import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.jupyter import QUIET_CHROMIUM, SETUP, Notebook, find_chromium, serve


def needs(name, path):
    if not path:
        missing = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        missing(f"{name} is not on PATH, so its browser tests cannot run")
    return path


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def chromium(playwright):
    path = needs("Chromium", find_chromium())
    return playwright.chromium.launch(executable_path=path, args=QUIET_CHROMIUM)


@pytest.fixture(scope="module")
def firefox(playwright):
    path = needs("firefox-esr", shutil.which("firefox-esr"))
    browser = playwright.firefox.launch(channel="moz-firefox", executable_path=path)
    yield browser
    browser.close()


@pytest.fixture(scope="session")
def server(chromium, tmp_path_factory):
    """Under a URL prefix, as a hub would serve it."""
    with serve(tmp_path_factory.mktemp("jupyter"), prefix="/user/ada/") as server:
        yield server


@pytest.fixture(scope="module")
def open_notebook(server, chromium):
    """A page takes seconds to load, so the tests of one module share theirs where they can."""
    pages, outside = [], []

    def note_outside(request):
        if request.url.startswith(("http", "ws")) and not request.url.startswith(server.url):
            outside.append(request.url)

    def open_notebook(name=None, app="lab", browser=chromium):
        while pages:
            pages.pop().context.close()
        server.stop_kernels()
        still = {"reduced_motion": "reduce"} if browser is chromium else {}  # Drawing is slow here.
        page = browser.new_context(viewport={"width": 1200, "height": 1000}, **still).new_page()
        page.set_default_timeout(90_000)
        page.on("request", note_outside)
        pages.append(page)
        notebook = Notebook(page, server.address_of(name or server.write(SETUP, "", ""), app))
        if not name:
            notebook.run(0)
        return notebook

    yield open_notebook
    while pages:
        pages.pop().context.close()
    server.stop_kernels()
    assert outside == []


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
