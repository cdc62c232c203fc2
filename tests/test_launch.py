import os
import platform
import sys
import urllib.error
import urllib.request
from pathlib import Path

import pytest

from lessons_teacher import cli, launch
from tests.browser.jupyter import TOKEN, serve, wait_until
from tests.support import NOTEBOOKS

HANDOUTS = [
    "00_start_here.ipynb",
    "01_annalyn.ipynb",
    "02_virtual_pet.ipynb",
    "03_sorry.ipynb",
    "04_race.ipynb",
    "05_your_game.ipynb",
]


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Run `lessons start` without Jupyter. Return Jupyter's options, or the exit code on failure."""
    launched = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("PYTHONSTARTUP", "")
    monkeypatch.setattr(launch.LabApp, "launch_instance", launched.append)
    return lambda *arguments: cli.main(["start", *arguments]) or launched[-1]


def test_work_is_never_overwritten_and_a_deleted_handout_comes_back(start, tmp_path):
    start()
    folder = tmp_path / "my-course"
    (folder / HANDOUTS[1]).write_bytes(b"mine")
    (folder / HANDOUTS[2]).unlink()
    start()
    assert sorted(path.name for path in folder.iterdir()) == HANDOUTS
    assert (folder / HANDOUTS[1]).read_bytes() == b"mine"


@pytest.mark.parametrize(("typed", "opened"), [("", "."), ("N", "other"), (None, "other")])
def test_starting_in_another_folder_offers_the_earlier_course(
    start, tmp_path, monkeypatch, capsys, typed, opened
):
    start()
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path / "other")
    monkeypatch.setattr("sys.stdin.isatty", lambda: typed is not None)
    monkeypatch.setattr("builtins.input", lambda _question: typed)
    assert f"--ServerApp.root_dir={tmp_path / opened / 'my-course'}" in start()
    assert f"already have notebooks in {tmp_path / 'my-course'}" in capsys.readouterr().out


def test_starting_inside_the_course_opens_it(start, tmp_path, monkeypatch):
    start()
    monkeypatch.chdir(tmp_path / "my-course")
    assert f"--ServerApp.root_dir={tmp_path / 'my-course'}" in start()


def test_the_notebook_that_was_last_saved_is_reopened(start, tmp_path):
    assert "--LabApp.default_url=/lab/tree/00_start_here.ipynb" in start()
    for seconds, name in enumerate(["03_sorry.ipynb", "my pet #2.ipynb"]):
        (path := tmp_path / "my-course" / name).write_bytes(b"{}")
        os.utime(path, (seconds, seconds))  # The untouched handouts are newer.
    assert "--LabApp.default_url=/lab/tree/my%20pet%20%232.ipynb" in start()


def test_a_second_language_gets_a_folder_of_its_own(start, tmp_path):
    italian = (NOTEBOOKS / "it" / HANDOUTS[1]).read_bytes()
    start("a", "--language", "it")
    start("b")
    assert f"--ServerApp.root_dir={tmp_path / 'b' / 'it'}" in start("--language=it", "b")
    assert (tmp_path / "a" / HANDOUTS[1]).read_bytes() == italian
    assert (tmp_path / "b" / "it" / HANDOUTS[1]).read_bytes() == italian


def test_other_options_go_to_jupyter_and_win_over_ours(start, tmp_path):
    options = start("--port", "8899", "--no-browser", "here", "--ip=localhost")
    assert options[-4:] == ["--port", "8899", "--no-browser", "--ip=localhost"]
    assert f"--ServerApp.root_dir={tmp_path / 'here'}" in options
    assert "--ServerApp.ip=127.0.0.1" not in options


def test_a_folder_that_cannot_be_made_is_named_without_a_traceback(start, tmp_path, capsys):
    (tmp_path / "taken").touch()
    assert start("taken") == 2
    assert "Cannot put the course in taken" in capsys.readouterr().err


def test_jupyter_serves_on_loopback_and_asks_for_the_token(tmp_path):
    with serve(tmp_path) as server:
        assert [each["name"] for each in server.api("contents")["content"]].count(HANDOUTS[0]) == 1
        # It was called `connections` before psutil 6.
        sockets = getattr(server.process, "net_connections", None) or server.process.connections
        assert {each.laddr.ip for each in sockets() if each.status == "LISTEN"} == {"127.0.0.1"}
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with pytest.raises(urllib.error.HTTPError, match="403"):
            direct.open(f"{server.url}api/contents")


@pytest.mark.skipif(sys.platform != "linux", reason="its stand-in for a browser is for Linux")
@pytest.mark.parametrize("place", ["bin", "snap/bin"])
def test_the_token_stays_off_the_command_line_unless_the_browser_needs_it(
    tmp_path, monkeypatch, place
):
    browser, opened = tmp_path / place / "browser", tmp_path / "opened"
    browser.parent.mkdir(parents=True)
    browser.write_text(f'#!/bin/sh\nprintf %s "$1" > "{opened}"', "utf-8")
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    with serve(tmp_path, opens_a_browser=True) as server:
        lesson = f"{server.url}lab/tree/{HANDOUTS[0]}"
        address = wait_until(lambda: opened.exists() and opened.read_text("utf-8"))
        if "snap" not in place and "microsoft" not in platform.release().lower():
            assert TOKEN not in address
            address = Path(address.removeprefix("file:")).read_text("utf-8")
        assert f"{lesson}?token={TOKEN}" in address
        assert lesson in (tmp_path / "server.log").read_text("utf-8")
