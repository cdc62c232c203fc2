"""Building the site. tests/browser/test_site.py plays it."""

import json
import shutil
import urllib.request

import pytest

from lessons.language import UserError
from lessons_teacher import cli
from lessons_teacher.site import build as site
from lessons_teacher.site import downloads
from tests.browser.jupyter import hosting


@pytest.fixture
def build(without_jupyterlite, tmp_path):
    return lambda *options: cli.main(["site", str(tmp_path), *options])


def test_a_folder_of_other_files_is_refused(build, tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine", "utf-8")
    assert build() == 2
    assert "holds other files" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text("utf-8") == "mine"


def test_a_rebuild_drops_the_solutions_and_keeps_what_the_teacher_added(build, tmp_path):
    assert build("--solutions") == 0
    solved = json.loads((tmp_path / "files/it/solutions/01_annalyn.ipynb").read_bytes())
    assert "return not knight_is_awake" in str(solved)
    (tmp_path / "CNAME").touch()
    assert build() == 0
    assert (tmp_path / "CNAME").exists()
    assert not list(tmp_path.rglob("solutions"))


def test_without_npm_pyodide_comes_from_the_cdn(monkeypatch, tmp_path):
    for folder in ("host", "got"):
        (tmp_path / folder).mkdir()
    monkeypatch.setattr(shutil, "which", lambda _program: None)
    monkeypatch.setattr(
        urllib.request, "_opener", urllib.request.build_opener(urllib.request.ProxyHandler({}))
    )
    with hosting(tmp_path / "host") as host:
        with pytest.raises(UserError, match=r"(?s)404.*install Node\.js"):
            downloads._download_core(tmp_path / "got", "1", host)
        for name in downloads.CORE_FILES:
            (tmp_path / "host" / name).write_text(name, "utf-8")
        downloads._download_core(tmp_path / "got", "1", host)
    assert (tmp_path / "got/pyodide.mjs").read_text("utf-8") == "pyodide.mjs"


def test_a_failed_download_is_reported_and_leaves_nothing_in_the_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setattr(downloads, "find_spec", lambda _name: None)
    monkeypatch.setattr(downloads, "user_cache_path", lambda _name: tmp_path)
    with pytest.raises(UserError, match="Could not fetch JupyterLite with pip"):
        downloads.jupyterlite.__wrapped__()
    assert not list(tmp_path.glob("*/*"))


def test_a_preview_needs_a_site(tmp_path, capsys):
    assert cli.main(["preview", str(tmp_path)]) == 2
    assert "Build it first" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("cells", "title"),
    [
        ([{"cell_type": "markdown", "source": ["# Dice\n", "Roll them."]}], "Dice"),
        ([{"cell_type": "code", "source": "# Dice"}], ""),
        ([], ""),
    ],
)
def test_a_lessons_title_is_its_first_line_of_prose(cells, title):
    assert site._title(json.dumps({"cells": cells}).encode()) == title
