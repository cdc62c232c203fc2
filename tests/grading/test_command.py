"""A whole class, from the download to the gradebook and the reports."""

import json
import os
import signal
import subprocess
import sys
import xml.etree.ElementTree as ET

import psutil
import pytest

from lessons.annalyn import exercises
from lessons_teacher import cli
from tests.browser.jupyter import free_port, wait_until
from tests.grading.downloads import fill, notebook, read_gradebook, solved, zipped
from tests.support import NOTEBOOKS, run_module

AND_FOR_OR = "def can_spy(k, a, p): return k and a and p"
NASTY = '=1+1;@x <script>alert("hi")</script> [/bold]'


def test_a_mixed_class_gets_every_kind_of_result(tmp_path):
    download = zipped(
        {
            "rossi.ipynb": solved(instead=[AND_FOR_OR]),
            "Zoë Ñ_3_assignsubmission_file_/a.ipynb": solved(instead=[AND_FOR_OR]),
            "_01_annalyn.ipynb": solved(
                f"student_name = {NASTY!r}", f"raise ValueError({NASTY!r})"
            ),
            "luca.ipynb": (NOTEBOOKS / "it/03_sorry.ipynb").read_bytes(),
            "pe::tra.ipynb": (NOTEBOOKS / "solutions/02_virtual_pet.ipynb").read_bytes(),
            "index.pdf": b"%PDF",
            "conftest.py": b"1 / 0",
        }
    )
    # Neither these nor the teacher's own pytest settings may be loaded.
    fill(tmp_path, {"class.zip": download, "pytest.ini": b"[oops", "tmp/.keep": b""})
    environment = os.environ | {
        "PYTEST_ADDOPTS": "-x",
        "TMPDIR": str(tmp_path / "tmp"),
        "LC_ALL": "C",
    }
    options = ["--gradebook", "g.csv", "--reports", "out", "--junitxml", "j.xml", "--json=r.json"]
    run = run_module(
        "lessons_teacher", "grade", "class.zip", *options, cwd=tmp_path, env=environment
    )

    assert (run.returncode, run.stderr) == (0, "")
    assert "5 graded, 2 without a score." in run.stdout
    rows = read_gradebook(tmp_path / "g.csv")
    assert [(row["student"], row["lesson"], row["score"], row["out_of"]) for row in rows] == [
        ("Zoë Ñ", "annalyn", "4", "5"),
        ("'=1+1;'@x " + NASTY[8:], "annalyn", "5", "5"),
        ("conftest", "", "", ""),
        ("index", "", "", ""),
        ("luca", "sorry", "0", "4"),
        ("pe::tra", "virtual_pet", "11", "11"),
        ("rossi", "annalyn", "4", "5"),
    ]
    assert list(rows[0])[:7] == [
        "student",
        "file",
        "lesson",
        "score",
        "out_of",
        "can_fast_attack",
        "can_spy",
    ]
    assert (rows[0]["can_spy"], rows[0]["locate"], rows[4]["locate"]) == (
        "wrong",
        "",
        "not started",
    )
    assert (rows[4]["notes"], rows[5]["notes"]) == (
        "The handout looks untouched. Perhaps it was handed in before it was saved.",
        "Every answer is the published solution, unchanged.",
    )
    assert (tmp_path / "g.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")

    sheets = {path.name: path.read_text(encoding="utf-8") for path in (tmp_path / "out").iterdir()}
    assert len(sheets) == 8
    assert not any(
        "<script" in page or "http" in page.replace("http-equiv", "") for page in sheets.values()
    )
    told = exercises.AND_FOR_OR
    assert told.__html__() in sheets["Zoë_Ñ.html"]
    assert "Da iniziare" in sheets["luca.html"]
    assert "33%" in sheets["index.html"]
    assert f'<b>2 ×</b> <span class="topic">{told.__html__()}' in sheets["index.html"]
    assert len(list(ET.parse(tmp_path / "j.xml").iter("failure"))) == 8
    objects = json.loads((tmp_path / "r.json").read_bytes())
    assert [each["score"] for each in objects] == [4, 5, None, None, 0, 11, 4]
    assert list(objects[0]) == [*rows[0], "exercises"]
    spying = objects[0]["exercises"]["can_spy"]
    assert (spying["status"], spying["diagnosis"]) == ("wrong", "and-for-or")
    assert str(told) in spying["message"]
    assert (tmp_path / "class.zip").read_bytes() == download
    assert [path.name for path in (tmp_path / "tmp").iterdir()] == [".keep"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("a.ipynb --gradebook=a.ipynb", "would overwrite"),
        (". --reports=.", "folder of its own"),
        ("bad.zip --gradebook=g.csv", "truncated or damaged"),
    ],
)
def test_bad_options_are_refused_before_grading(lessons, tmp_path, arguments, words):
    fill(tmp_path, {"a.ipynb": solved(), "bad.zip": b"PK"})
    status, said = lessons(f"grade {arguments}")
    assert (status, words in said) == (2, True)
    assert (tmp_path / "a.ipynb").read_bytes() == solved()


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
@pytest.mark.parametrize(
    ("name", "command", "status"),
    [
        ("SIGINT", "lessons_teacher grade", 130),
        ("SIGHUP", "lessons_teacher grade", 130),
        ("SIGINT", "pytest --nbval --gradebook=grades.csv", 2),
    ],
)
def test_ctrl_c_or_a_closed_terminal_leaves_nothing_behind(tmp_path, name, command, status):
    number = getattr(signal, name)
    hanging = solved(after=["def can_spy(*x): open('began', 'w'), __import__('time').sleep(99)"])
    fill(
        tmp_path,
        {"in/a.ipynb": hanging, "in/b.ipynb": hanging, "grades.csv": b"old", "tmp/.keep": b""},
    )
    run = psutil.Popen(
        [sys.executable, "-m", *command.split(), "in", "-n2", "--junitxml=j.xml"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path / "tmp")},
        stdout=subprocess.DEVNULL,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    )
    wait_until(lambda: any("began" in files for *_, files in os.walk(tmp_path)))
    family = run.children(recursive=True)
    os.killpg(run.pid, number)
    assert run.wait(90) == status
    assert not (tmp_path / "j.xml").exists()
    assert [each for each in family if each.is_running() and each.status() != "zombie"] == []
    assert list((tmp_path / "tmp").glob("lessons*")) == []
    assert (tmp_path / "grades.csv").read_bytes() == b"old"


def test_a_remote_worker_needs_none_of_the_files(tmp_path):
    fill(
        tmp_path,
        {
            "teacher/in/a.ipynb": solved(),
            "teacher/in/b.ipynb": solved(instead=[AND_FOR_OR]),
            "teacher/in/c.ipynb": notebook("def is_double(first, second): return first == second"),
            "far/.keep": b"",
        },
    )
    assert cli.main(["new", str(tmp_path / "teacher/dice")]) == 0
    address = f"127.0.0.1:{free_port()}"
    command = [sys.executable, "-u", "-m", "execnet.script.socketserver", address]
    with subprocess.Popen(
        command, cwd=tmp_path / "far", stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as far:
        try:
            assert any(b"Entering Accept loop" in line for line in far.stdout)
            options = ["--gradebook", "g.csv", "--dist", "load", "--tx", f"socket={address}"]
            options += ["--lesson", "dice"]
            run = run_module("pytest", "--nbval", "in", *options, cwd=tmp_path / "teacher")
        finally:
            far.kill()
    assert run.returncode == 1, run.stdout
    assert [row["score"] for row in read_gradebook(tmp_path / "teacher/g.csv")] == ["5", "4", "1"]
