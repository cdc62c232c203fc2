"""Saving results: all of them or none, and never over something of value."""

import errno
import json
import re
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

from lessons_teacher import cli
from tests.grading.downloads import fill, read_gradebook, solved, zipped
from tests.support import run_module


@pytest.fixture
def grade(tmp_path, monkeypatch, capsys):
    files = {"in/a/work.ipynb": solved(), "in/a.json": solved(), "in/b.txt": b"hi"}
    files["site/index.html"] = b"<!DOCTYPE html>"
    monkeypatch.chdir(fill(tmp_path, files | {"grades.csv": b"old", "mine.ipynb": solved()}))
    (tmp_path / "in/empty").mkdir()
    return lambda options: (cli.main(["grade", "in", *options.split()]), capsys.readouterr().err)


def everything_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ("--gradebook in/a.json", "a.json"),
        ("--json in/a/../b.txt", "b.txt"),
        ("--gradebook mine.ipynb", "mine.ipynb"),
        ("--gradebook in", "in"),
        ("--gradebook out.csv --junitxml out.csv", "out.csv"),
        ("--json grades.csv", "grades.csv"),
        ("--gradebook rep/index.html --reports rep", "index.html"),
        ("--gradebook out --reports out/rep", "out"),
        ("--reports in/a", "a has hand-ins"),
        ("--reports in/empty", "empty has hand-ins"),
        ("--reports site", "index.html"),
        ("--reports .", "has hand-ins"),
        ("--reports mine.ipynb", "mine.ipynb"),
    ],
)
def test_an_option_that_would_overwrite_something_is_refused(grade, tmp_path, options, named):
    before = everything_in(tmp_path)
    status, said = grade(options)
    assert (status, named in said, everything_in(tmp_path)) == (2, True, before)


def test_a_hand_in_is_not_overwritten_through_a_link(grade, tmp_path):
    try:
        (tmp_path / "link").symlink_to(tmp_path / "in")
        (tmp_path / "in/c.csv").symlink_to(tmp_path / "grades.csv")
    except OSError:
        pytest.skip("this account cannot make links")
    assert (grade("--gradebook link/b.txt")[0], grade("")[0]) == (2, 2)


def test_our_own_results_are_replaced_even_among_the_hand_ins(grade, tmp_path):
    options = "--gradebook in/class.zip.csv --reports in/rep --json in/rep/a.html --junitxml in/x"
    assert grade(options) == grade(options) == (0, "")
    assert len(read_gradebook(tmp_path / "in/class.zip.csv")) == 4
    assert len(json.loads((tmp_path / "in/rep/a.html").read_bytes())) == 4
    assert grade("") == (0, "")
    assert len(read_gradebook(tmp_path / "grades.csv")) == 4


@pytest.mark.parametrize(("full", "named"), [("room", "lessons-"), (".xml", "j.xml")])
def test_a_full_disk_is_named_and_replaces_nothing(grade, tmp_path, monkeypatch, full, named):
    write, before = Path.write_bytes, everything_in(tmp_path)

    def write_bytes(path, content):
        write(path, content)
        if path.name.endswith(full):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_bytes)
    status, said = grade("--junitxml j.xml")
    assert (status, named in said, "No space left" in said) == (2, True, True)
    assert everything_in(tmp_path) == before


def test_a_folder_named_like_a_sheet_replaces_nothing(grade, tmp_path):
    assert grade("--reports rep") == (0, "")
    (tmp_path / "rep/b.html").unlink()
    fill(tmp_path, {"rep/b.html/": b"", "rep/a.html": b"old", "grades.csv": b"old"})
    before = everything_in(tmp_path)
    status, said = grade("--reports rep")
    assert (status, everything_in(tmp_path)) == (2, before)
    assert "b.html: it is a folder" in said


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_under_pytest_replaces_nothing(grade, tmp_path):
    run = run_module("pytest", "--nbval", "in", "--gradebook=grades.csv", "--junitxml=/dev/full")
    assert (run.returncode, run.stderr, (tmp_path / "grades.csv").read_bytes()) == (2, "", b"old")
    assert "Cannot write /dev/full" in run.stdout


@pytest.mark.parametrize("command", ["lessons_teacher grade", "pytest --nbval --color=no"])
def test_control_characters_reach_no_file_and_no_terminal(tmp_path, command):
    odd = "A\x1b[31m\x00\u202eB\x9b"
    raising = f"def can_spy(k, a, p):\n    print({odd!r})\n    raise ValueError({odd!r})"
    work = solved(f"student_name = {odd!r}", instead=[raising])
    fill(tmp_path, {"in.zip": zipped({"x\x1b\u202e.ipynb": work, "y\u202e\x07.pdf": b"%PDF"})})
    options = "in.zip --gradebook=o/g.csv --reports=o --junitxml=o/j.xml --json=o/r.json"
    run = run_module(*command.split(), *options.split(), cwd=tmp_path)
    written = [f"{path.name} {path.read_text('utf-8')}" for path in (tmp_path / "o").iterdir()]
    assert len(written) == 6
    assert re.findall("[\x1b\0\u202e\x9b\x07]", "".join([run.stdout, *written])) == []
    assert len(list(ET.parse(tmp_path / "o/j.xml").iter("failure"))) == 2
