"""How soon a save reaches the class page, and what an idle watch costs.

python -m tests.benchmarks.watch
"""

import signal
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from subprocess import DEVNULL

import nbformat
import psutil
from playwright.sync_api import sync_playwright

from tests.browser.jupyter import QUIET_CHROMIUM, find_chromium, wait_until
from tests.support import NOTEBOOKS, edited

STUDENTS, SAVES, IDLE_SECONDS = 30, 10, 20


def save(homes, student, is_right):
    notebook = nbformat.read(NOTEBOOKS / "solutions/02_virtual_pet.ipynb", 4)
    if not is_right:
        cell = next(cell for cell in notebook.cells if cell.source.startswith("def feed"))
        cell.source = edited("feed", "> 8", ">= 8")
    folder = homes / f"Student {'abcdefghijklmnopqrstuvwxyz'[student % 26] * (2 + student // 26)}"
    folder.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, folder / "02_virtual_pet.ipynb")


def processor_seconds(process):
    return sum(sum(each.cpu_times()[:2]) for each in [process, *process.children(recursive=True)])


def main(folder, browser):
    for student in range(STUDENTS):
        save(folder / "homes", student, is_right=True)
    command = [sys.executable, "-m", "lessons_teacher", "grade", "homes", "--watch"]
    process, index = (
        psutil.Popen(command, cwd=folder, stdout=DEVNULL),
        folder / "live/index.html",
    )
    try:
        wait_until(lambda: index.exists() and index.read_text("utf-8").count("11/11") == STUDENTS)
        page = browser.new_page()
        page.goto(index.as_uri())
        in_file, on_screen = [], []
        for student in range(SAVES):
            save(folder / "homes", student, is_right=False)
            began = time.perf_counter()
            wait_until(lambda n=student: index.read_text("utf-8").count("10/11") > n)
            in_file.append(time.perf_counter() - began)
            page.get_by_text("10/11").nth(student).wait_for()
            on_screen.append(time.perf_counter() - began)
        before = processor_seconds(process)
        time.sleep(IDLE_SECONDS)
        idle = (processor_seconds(process) - before) / IDLE_SECONDS
    finally:
        process.send_signal(signal.SIGINT)
        process.wait()
    for place, seconds in {"the file": in_file, "Chromium": on_screen}.items():
        print(f"From a save to {place}: median {median(seconds):.1f} s, worst {max(seconds):.1f} s")
    print(f"Idle, with {STUDENTS} notebooks: {idle:.1%} of a core")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        main(
            Path(scratch),
            driver.chromium.launch(executable_path=find_chromium(), args=QUIET_CHROMIUM),
        )
