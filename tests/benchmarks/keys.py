"""Keydown to DOM change in real JupyterLab, and what is measured against it.

python -m tests.benchmarks.keys
"""

import compileall
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import expect, sync_playwright

from tests.browser.jupyter import QUIET_CHROMIUM, SETUP, Notebook, find_chromium, serve
from tests.support import ROOT, answers

LAPTOP = {"width": 1366, "height": 768}
ROUNDS, PRESSES = 4, 50
# Every rule is the learner's, which is the slow way, and the pet is rich enough for every press.
FULL_PET = "\n".join([*answers("virtual_pet"), "virtual_pet.play()"]).replace(
    '"money": 100}', '"money": 10**6}'
)
# A key changes the potions, and with two keys in turn it changes the line of news as well.
KEYS = "bp"
LISTENING = """
import ipyevents, ipywidgets
from IPython.display import clear_output
target, potions = ipywidgets.HTML("Hover here"), [0]
listener = ipyevents.Event(source=target, watched_events=["keydown"])
"""
ECHO = f"""{LISTENING}
def on_key(event):
    potions[0] = 1 - potions[0]
    target.value = f"Hover here. Potions: {{potions[0]}}"
listener.on_dom_event(on_key)
target
"""
PRINTING_PET = f"""{LISTENING}
screen = ipywidgets.Output()
def on_key(event):
    potions[0] = 1 - potions[0]
    with screen:
        clear_output(wait=True)
        print(f"Health: 100, Hunger: 0, Sleep: 0, Food: 10, Potions: {{potions[0]}}, Money: 100")
listener.on_dom_event(on_key)
display(target, screen)
"""
STOPWATCH = """(output) => {
    const watch = window.watch = { times: [], blanks: 0 };
    window.addEventListener("keydown", (event) => { if (event.isTrusted) watch.pressed = performance.now(); }, true);
    const shown = output.querySelector(".pet-stats") ?? output;
    new MutationObserver(() => {
        if (shown.textContent.includes(`Potions: ${1 - watch.times.length % 2}`)) {
            watch.times.push(performance.now() - watch.pressed);
            watch.changed?.();
        }
    }).observe(shown, { childList: true, subtree: true, characterData: true });
    const frame = () => {
        watch.blanks += watch.times.length && !shown.textContent.includes("Potions");
        if (window.watch === watch) requestAnimationFrame(frame);
    };
    frame();
}"""
NEXT_CHANGE = """([count, pause]) => new Promise((done) => {
    watch.changed = () => setTimeout(done, pause);
    if (watch.times.length >= count) watch.changed();
})"""
# Milliseconds from one change to the next key. Nagle's delay depends on the pace. The pauses vary,
# as a player's do: a fixed one would put every key at the same moment of the browser's frame.
PACES = {"a quick player": (60, 160), "a flurry": (0, 17)}


def press_keys(notebook, code, pace):
    output = notebook.play(1, code) if code is FULL_PET else notebook.run(1, code)
    if code is FULL_PET:
        output.get_by_label("Pet keys").click()
    else:
        output.get_by_text("Hover here").hover()
        expect(output.locator(".ipyevents-watched")).to_be_visible()
    output.evaluate(STOPWATCH)
    dice = random.Random(0)
    for count in range(1, PRESSES + 1):
        notebook.page.keyboard.press(KEYS[(count - 1) % 2])
        notebook.page.evaluate(NEXT_CHANGE, [count, dice.uniform(*pace)])
    watch = notebook.page.evaluate("({times: watch.times, blanks: watch.blanks})")
    notebook.page.mouse.move(0, 0)
    notebook.run(1, "")
    return watch["times"], watch["blanks"]


def import_time(module, before):
    code = f"import time, {before}; t = time.perf_counter(); import {module}; print(time.perf_counter() - t)"
    return 1000 * median(
        float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(9)
    )


def compare(notebooks, pace):
    pets = {"echo": ECHO, "printing pet": PRINTING_PET, "full pet": FULL_PET}
    times, blanks = defaultdict(list), defaultdict(int)
    # In turns, so that a slow minute is slow for all of them.
    for _, server, name in product(range(ROUNDS), notebooks, pets):
        measured, blank = press_keys(notebooks[server], pets[name], pace)
        times[server, name] += measured
        blanks[server, name] += blank
    typical = {case: median(each) for case, each in times.items()}
    for case, each in times.items():
        figures = f"median {typical[case]:5.1f} ms, p95 {quantiles(each, n=20)[-1]:5.1f} ms"
        print(f"  {', '.join(case):28} {figures}, {len(each)} presses, {blanks[case]} blank frames")
    for server in notebooks:
        pet = typical[server, "full pet"]
        printing, echo = pet / typical["stock", "printing pet"], pet / typical[server, "echo"]
        print(f"  {server}: full pet / stock printing pet {printing:.2f}, / echo {echo:.2f}")


def main(folder, stack):
    browser = stack.enter_context(sync_playwright()).chromium.launch(
        executable_path=find_chromium(), args=QUIET_CHROMIUM
    )
    notebooks = {}
    for name in ("stock", "lessons start"):
        (folder / name).mkdir()
        server = stack.enter_context(serve(folder / name, stock=name == "stock"))
        notebooks[name] = Notebook(
            browser.new_page(viewport=LAPTOP), server.address_of(server.write(SETUP, ""))
        )
        notebooks[name].run(0)
    for name, pace in PACES.items():
        print(
            f"At the pace of {name}, {pace[0]} to {pace[1]} ms between a change and the next key:"
        )
        compare(notebooks, pace)
    compileall.compile_dir(ROOT / "src", quiet=1)  # As pip has done for ipywidgets.
    for where, before in {"plain Python": "sys", "a kernel": "ipykernel.ipkernel"}.items():
        ours, theirs = import_time("lessons", before), import_time("ipywidgets", before)
        print(
            f"import in {where}: lessons {ours:.0f} ms, ipywidgets {theirs:.0f} ms, ratio {ours / theirs:.2f}"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as cleanup:
        main(Path(scratch), cleanup)
