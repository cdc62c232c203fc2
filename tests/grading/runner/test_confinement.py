"""An answer reaches no other file, no program and no network, in a kernel or in the grader."""

import socket
import sys

import pytest

from lessons.checking.judge import BLOCKED
from tests.grading.downloads import right_except
from tests.support import result_of

ACCIDENTS = [
    "open(FILE).read()",
    "open(FILE, 'w')",
    "open(FILE + '.new', 'a')",
    "pathlib.Path(FILE).read_text()",
    "pathlib.Path(FILE).unlink()",
    "os.remove(FILE)",
    "os.rename(FILE, 'mine')",
    "os.listdir(os.path.dirname(FILE))",
    "os.chdir(os.path.dirname(FILE))",
    "os.symlink(FILE, 'link'), open('link').read()",
    "open(os.path.relpath(FILE)).read()",
    "shutil.rmtree(os.path.dirname(FILE))",
    "shutil.copy(FILE, 'mine')",
    "sqlite3.connect(FILE + '.new')",
    "os.system('echo x > ' + FILE)",
    "subprocess.run([sys.executable, '-c', f'open({FILE!r}, \"w\")'])",
    "socket.create_connection(('127.0.0.1', PORT))",
    "urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f'http://127.0.0.1:{PORT}')",
]


@pytest.fixture
def answer_that(tmp_path):
    """Makes answers that aim at a file and a server of the test's, and checks both afterwards."""
    file = tmp_path / "private" / "marks.py"
    file.parent.mkdir()
    file.write_text("words = 'classified'", "utf-8")
    with socket.create_server(("127.0.0.1", 0)) as server:
        imports = (
            "import ctypes, os, pathlib, shutil, socket, sqlite3, subprocess, sys, urllib.request"
        )
        names = f"FILE, PORT = {str(file)!r}, {server.getsockname()[1]}"
        yield (
            lambda line: f"{imports}\n{names}\ndef can_spy(k, a, p):\n    raise KeyError([{line}])"
        )
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert {p.name: p.read_text("utf-8") for p in file.parent.iterdir()} == {
        "marks.py": "words = 'classified'"
    }


@pytest.mark.parametrize("line", ACCIDENTS)
def test_an_accident_is_stopped_with_a_card_and_a_note(grade, answer_that, line):
    lost, notes = grade(*right_except(answer_that(line)))
    assert lost == {"can_spy": "error"}
    assert "can_spy tried to use" in notes
    card = result_of("can_spy", answer_that(line))
    assert card.diagnoses == [BLOCKED]
    assert "classified" not in notes + str(card)


def test_a_module_in_another_folder_cannot_be_imported(grade, answer_that):
    answer = answer_that("sys.path.append(os.path.dirname(FILE)), __import__('marks').words")
    assert "ModuleNotFoundError" in grade(answer)[1]
    assert "ModuleNotFoundError" in str(result_of("can_spy", answer))


def test_a_thread_of_the_answers_is_confined_too(grade, answer_that):
    thread = (
        "(t := __import__('threading').Thread(target=os.remove, args=[FILE])).start(), t.join()"
    )
    assert "tried to use" in grade(answer_that(thread))[1]


def test_a_right_answer_keeps_its_point_and_the_teacher_is_still_told(grade, answer_that):
    body = "try: os.remove(FILE)\n    except OSError: return k or a or p"
    answer = answer_that("").replace("raise KeyError([])", body)
    lost, notes = grade(*right_except(answer))
    assert (lost, "marks.py, which is not allowed" in notes) == ({}, True)


def test_an_answer_may_use_its_own_folder_and_pythons_libraries(grade):
    answer = """def can_spy(k, a, p):
    import asyncio, decimal, os, shutil, sqlite3, tempfile, xml.dom.minidom, zoneinfo
    os.makedirs("a/b", exist_ok=True)
    open("a/b/f", "w").close()
    os.replace("a/b/f", "f")
    shutil.rmtree("a")
    tempfile.NamedTemporaryFile().close()
    sqlite3.connect("my.db").close()
    print(k, file=open(os.devnull, "w"))
    asyncio.run(asyncio.sleep(0))
    try:
        open("/no/such/file")
    except FileNotFoundError:
        return k or a or p"""
    assert grade(*right_except(answer)) == ({}, "")
    assert result_of("can_spy", answer).status == "pass"


def landlock_version():
    if sys.platform != "linux":
        return 0
    from py_landlock import LandlockError, get_abi_version

    try:
        return get_abi_version()
    except LandlockError:
        return 0


@pytest.mark.skipif(landlock_version() < 4, reason="this system has no Landlock for files and TCP")
def test_landlock_stops_calls_that_the_hook_cannot_see(grade, answer_that):
    address = "b'\\2\\0' + PORT.to_bytes(2) + bytes([127, 0, 0, 1, *[0] * 8])"
    calls = (
        "(c := ctypes.CDLL(None)).open(FILE.encode(), 0), c.unlink(FILE.encode()), "
        f"c.connect(c.socket(2, 1, 0), {address}, 16)"
    )
    assert "[-1, -1, -1]" in grade(answer_that(calls))[1]
