"""Drift, leaks and the cost of a class, in real kernels: python -m tests.benchmarks.endurance"""

import contextlib
import json
import tempfile
import threading
import time
from pathlib import Path

import websocket
from jupyter_client.session import Session
from playwright.sync_api import expect, sync_playwright

from tests.browser.jupyter import (
    QUIET_CHROMIUM,
    SETUP,
    TOKEN,
    Notebook,
    find_chromium,
    serve,
    wait_until,
)
from tests.support import answers

TOOLS = """
import gc, threading, time, psutil
from ipywidgets.widgets.widget import _instances
from lessons.jupyter.widgets.panel import open_panels
def census():
    time.sleep(0.2)  # Stopped threads need a moment to end.
    gc.collect()
    megabytes = round(psutil.Process().memory_info().rss / 1e6, 1)
    return {"threads": threading.active_count(), "widgets": len(_instances), "objects": len(gc.get_objects()), "MB": megabytes}
"""
IMMORTAL = "\n".join([*answers("virtual_pet"), "def is_alive(pet): return True"])
TIMED = """
times, game = [], open_panels()[0].game
game._tick = lambda tick=game._tick: (times.append(time.monotonic()), tick())
"""
LEARNERS = 30


def drift(notebook):
    pet = notebook.play(1, f"{IMMORTAL}\nvirtual_pet.play(interval=0.5)")
    notebook.append(TIMED)
    pet.locator(".pet-creature").click()
    time.sleep(301)
    notebook.wait_for("len(times) > 600")
    late = notebook.evaluate("[1000 * (t - times[0] - n / 2) for n, t in enumerate(times[:601])]")
    print(
        f"drift over 600 ticks: {late[-1]:.1f} ms; the worst single tick: {max(map(abs, late)):.1f} ms"
    )


def reruns(notebook):
    for code in (
        "annalyn.explore()",
        "sorry.explore([5])",
        "virtual_pet.key_field(print)",
        "virtual_pet.play()",
    ):
        for run in range(1, 111):
            notebook.run(1, code)
            expect(notebook.panel.locator(".lessons-game")).to_be_visible()
            if run in (10, 110):
                print(f"{code}, run {run}: {notebook.evaluate('census()')}")
    notebook.run(1, "")


def many_ticks(server):
    """With no page attached: a browser could not draw ticks at this rate."""
    code = f"""{SETUP}\n{TOOLS}\n{IMMORTAL}\nvirtual_pet.play(paused=True)
for ticks in (1_000, 100_000):
    for _ in range(ticks): open_panels()[0].game.step()
    time.sleep(1)
    print(ticks, "ticks:", census(), file=open({str(server.folder / "ticks.txt")!r}, "a"), flush=True)"""
    report = server.folder / "ticks.txt"
    kernel = start_kernel(server, code)
    wait_until(lambda: report.exists() and "100000" in report.read_text(encoding="utf-8"), 1_200)
    print(report.read_text(encoding="utf-8"), end="")
    server.api(f"kernels/{kernel}", "DELETE")


def start_kernel(server, code, heard=None):
    """Runs the code in a new kernel, and listens to it as a page would."""
    kernel = server.api("kernels", "POST")["id"]
    address = f"{server.url.replace('http', 'ws')}api/kernels/{kernel}/channels?token={TOKEN}"
    socket = websocket.create_connection(address, http_no_proxy=["127.0.0.1"])
    request = Session().msg("execute_request", {"code": code, "silent": False}) | {
        "channel": "shell"
    }
    socket.send(json.dumps(request, default=str))

    def listen():
        with contextlib.suppress(websocket.WebSocketException, OSError):
            while message := socket.recv():
                if heard is not None and "pet-bars" in message:
                    heard.append(kernel)

    threading.Thread(target=listen, daemon=True).start()
    return kernel


def a_class(server):
    heard = []
    playing = f"{SETUP}\n{TOOLS}\n{IMMORTAL}\nvirtual_pet.play()\nopen_panels()[0].game.wake()"
    for _ in range(LEARNERS):
        kernel = start_kernel(server, playing, heard)
        wait_until(lambda kernel=kernel: kernel in heard)
    kernels = server.process.children()

    def seconds(processes):
        return sum(sum(each.cpu_times()[:2]) for each in processes)

    before, frames = (seconds(kernels), seconds([server.process])), len(heard)
    time.sleep(60)
    share = 100 / 60 / LEARNERS
    in_kernel, in_server = (
        (seconds(kernels) - before[0]) * share,
        (seconds([server.process]) - before[1]) * share,
    )
    memory = [each.memory_full_info() for each in kernels]
    print(
        f"{len(kernels)} pets, {(len(heard) - frames) / LEARNERS:.0f} ticks each in a minute. For each learner:"
    )
    print(f"  {in_kernel:.2f}% of a core in the kernel, {in_server:.2f}% in the server")
    print(
        f"  {sum(m.rss for m in memory) / 1e6 / LEARNERS:.0f} MB resident, {sum(m.uss for m in memory) / 1e6 / LEARNERS:.0f} MB unshared"
    )
    print(f"  the one server: {server.process.memory_info().rss / 1e6:.0f} MB resident")


def main(folder):
    with serve(folder, stock=True) as server:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=find_chromium(), args=QUIET_CHROMIUM
            )
            notebook = Notebook(
                browser.new_page(), server.address_of(server.write(SETUP + TOOLS, ""))
            )
            notebook.run(0)
            drift(notebook)
            reruns(notebook)
        server.stop_kernels()
        a_class(server)
        for kernel in server.api("kernels"):
            server.api(f"kernels/{kernel['id']}", "DELETE")
        many_ticks(server)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
