"""The browser site against a bare JupyterLite: a first and a return visit, and a key's way to the screen.

python -m tests.benchmarks.site
"""

import json
import tempfile
import time
import zipfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from playwright.sync_api import expect, sync_playwright

from lessons_teacher.site import build as site
from lessons_teacher.site import downloads
from tests.benchmarks.keys import ECHO, FULL_PET, PACES, ROUNDS, press_keys
from tests.browser.jupyter import QUIET_CHROMIUM, SETUP, Notebook, find_chromium
from tests.browser.school import Host, LessonPage, new_device, open_home
from tests.support import notebook_of

WIDGETS = "import pyodide_js\nawait pyodide_js.loadPackage(['ipywidgets', 'ipyevents'])"
VISITS = 5


def build_bare(folder):
    """The same JupyterLite and Pyodide, without our package and with the kernel's own start."""
    libraries = {n: f for n, f in site.python_packages().items() if n.startswith(("comm", "ipy"))}
    fetched = downloads.pyodide("jedi")[0]
    for wheel in map(zipfile.ZipFile, fetched.glob("*.whl")):
        libraries.setdefault("jedi", {}).update({n: wheel.read(n) for n in wheel.namelist()})
    notebook = json.dumps(notebook_of("6 * 7", "")).encode()
    folder.mkdir()
    settings = site.assemble(folder, {Path("a.ipynb"): notebook}, libraries) / "jupyter-lite.json"
    page = json.loads(settings.read_bytes())
    kernel = page["jupyter-config-data"]["litePluginSettings"][f"{site.KERNEL}:kernel"]
    kernel["loadPyodideOptions"] = {"packages": ["comm", "jedi"]}
    settings.write_text(json.dumps(page), "utf-8")


def bare_visit(device, host):
    notebook = Notebook(device.new_page(), f"{host.root}bare/_output/lab/index.html?path=a.ipynb")
    expect(notebook.run(0)).to_contain_text("42")
    return notebook


def our_visit(device, host):
    """From the home page until a pet is on the screen."""
    notebook = LessonPage.from_card(open_home(device, host.url, "Ada"), "The virtual pet")
    is_back = "bring back" in notebook.status.inner_text()  # The pet then returns by itself.
    notebook.wait_for_python()
    if not is_back:
        notebook.run(notebook.find("set_language"))
        notebook.run(notebook.find("pet.play("))
    notebook.page.get_by_label("Pet keys").first.wait_for()
    return notebook


def measure(visit, device, host):
    """Seconds until the visit's result, and megabytes until the site has all that it caches."""
    host.sent.clear()
    began = time.perf_counter()
    notebook = visit(device, host)
    seconds = time.perf_counter() - began
    if visit is our_visit:
        notebook.go_home().locator("#offline").wait_for()
    notebook.page.close()
    return seconds, sum(host.sent) / 1e6


def compare_visits(browser, host):
    figures = defaultdict(list)
    for _ in range(VISITS):
        with new_device(browser, host) as device:
            figures["bare"].append(measure(bare_visit, device, host))
        with new_device(browser, host) as device:
            figures["first"].append(measure(our_visit, device, host))
            figures["return"].append(measure(our_visit, device, host))
    bare = median(seconds for seconds, _megabytes in figures["bare"])
    for name, visits in figures.items():
        seconds, megabytes = map(median, zip(*visits, strict=True))
        each = ", ".join(f"{took:.1f}" for took, _megabytes in visits)
        print(f"{name}: {seconds:.1f} s ({each}), {seconds / bare:.2f} of bare, {megabytes:.3f} MB")


def compare_keys(bare, ours):
    bare.run(0, WIDGETS)
    ours.js("panel.model.sharedModel.deleteCellRange(0, panel.model.cells.length);")
    ours.append(SETUP)
    ours.append("")
    for label, pace in PACES.items():
        echoes, pets = [], []
        for _ in range(ROUNDS):
            echoes += press_keys(bare, ECHO, pace)[0]
            pets += press_keys(ours, FULL_PET, pace)[0]
        echo, pet = median(echoes), median(pets)
        print(f"As {label}: echo {echo:.1f} ms, pet {pet:.1f} ms, ratio {pet / echo:.2f}")


def main(folder, browser):
    site.build(folder / "ours")
    build_bare(folder / "bare")
    with Host(folder, "ours/") as host:
        compare_visits(browser, host)
        with new_device(browser, host) as one, new_device(browser, host) as other:
            ours = LessonPage.open(other, host, "00_start_here.ipynb", "Ada")
            compare_keys(bare_visit(one, host), ours)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_CHROMIUM)
        main(Path(scratch), chromium)
