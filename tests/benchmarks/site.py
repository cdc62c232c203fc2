"""The browser site against a bare JupyterLite: the first visit, and a key's way to the screen.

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

from lessons.publishing import downloads, site
from tests.benchmarks.keys import ECHO, FULL_PET, PACES, ROUNDS, press_keys
from tests.browser.jupyter import QUIET_CHROMIUM, SETUP, Notebook, find_chromium, hosting
from tests.support import notebook_of

WIDGETS = "import pyodide_js\nawait pyodide_js.loadPackage(['ipywidgets', 'ipyevents'])"
sent = []


def counting(_handler, source, destination):
    sent.append(len(content := source.read()))
    destination.write(content)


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


def first_visit(browser, address, cells, result):
    """Seconds and megabytes, from an empty cache until these cells show their result."""
    page = browser.new_context().new_page()
    page.set_default_timeout(60_000)
    sent.clear()
    began = time.perf_counter()
    notebook = Notebook(page, address)
    for cell in cells:
        output = notebook.run(notebook.find(cell))
    expect(output).to_contain_text(result)
    return notebook, time.perf_counter() - began, sum(sent) / 1e6


def main(folder, browser, host):
    site.build(folder / "ours")
    build_bare(folder / "bare")
    visits = {
        "bare": (f"{host}bare/_output/lab/index.html?path=a.ipynb", ["6 * 7"], "42"),
        "ours": (
            f"{host}ours/lab/index.html?path=02_virtual_pet.ipynb",
            ["set_language", "pet.play()"],
            "Health: 100",
        ),
    }
    seconds, notebooks = defaultdict(list), {}
    for _ in range(3):
        for name, visit in visits.items():
            notebook, took, megabytes = first_visit(browser, *visit)
            notebook.page.context.close()
            seconds[name].append(took)
            print(f"{name}: {took:.1f} s, {megabytes:.1f} MB")
    print(f"First pet / first bare cell: {median(seconds['ours']) / median(seconds['bare']):.2f}")

    notebooks["bare"] = first_visit(browser, *visits["bare"])[0]
    notebooks["bare"].run(0, WIDGETS)
    (folder / "ours/files/00_start_here.ipynb").write_text(
        json.dumps(notebook_of(SETUP, "")), "utf-8"
    )
    notebooks["ours"] = Notebook(
        browser.new_page(), f"{host}ours/lab/index.html?path=00_start_here.ipynb"
    )
    notebooks["ours"].run(0)
    for label, pace in PACES.items():
        times = defaultdict(list)
        for _ in range(ROUNDS):
            for name, code in {"bare": ECHO, "ours": FULL_PET}.items():
                times[name] += press_keys(notebooks[name], code, pace)[0]
        echo, pet = median(times["bare"]), median(times["ours"])
        print(f"As {label}: echo {echo:.1f} ms, pet {pet:.1f} ms, ratio {pet / echo:.2f}")


if __name__ == "__main__":
    site.PreviewHandler.copyfile = counting
    with (
        tempfile.TemporaryDirectory() as scratch,
        sync_playwright() as playwright,
        hosting(scratch) as host,
    ):
        chromium = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_CHROMIUM)
        main(Path(scratch), chromium, host)
