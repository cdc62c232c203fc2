"""`lessons grade --watch` follows a room of notebooks, and leaves their folder alone."""

import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from lessons_teacher.grading.grade import Graders
from lessons_teacher.grading.own_lessons import known_lessons
from lessons_teacher.grading.platforms.roster import Entry, Roster
from lessons_teacher.grading.watch import Room
from tests.authors import notebook_after, write_lesson
from tests.browser.jupyter import wait_until
from tests.grading.downloads import fill, notebook, solved
from tests.grading.platforms.samples import WRONG
from tests.support import LESSONS, NOTEBOOKS

HOMES = {
    "Ada Rossi/01_annalyn.ipynb": WRONG,
    "Ada Rossi/03_sorry.ipynb": (NOTEBOOKS / "03_sorry.ipynb").read_bytes(),
    "Ada Rossi/.local/share/Trash/01_annalyn.ipynb": solved(),
    "Ugo Verdi/01_annalyn.ipynb": solved(),
    "Ugo Verdi/Untitled.ipynb": notebook("1 + 1"),
    "Ugo Verdi/film.mp4": b"",
}


def test_only_what_has_changed_is_graded_and_half_a_file_changes_nothing(tmp_path, monkeypatch):
    fill(tmp_path, HOMES)
    with Graders(LESSONS, 1) as graders:
        graded, submit = [], graders.submit
        monkeypatch.setattr(
            graders, "submit", lambda handin: graded.append(handin.file) or submit(handin)
        )
        room = Room(tmp_path, LESSONS, LESSONS, graders)

        def pages_after(files):
            graded.clear()
            fill(tmp_path, files)
            room.update()
            wait_until(
                lambda: (
                    not room.update() and not any(each.grading for each in room._notebooks.values())
                )
            )
            return {name: page.decode() for name, page in room.pages()}

        first = pages_after({})
        assert sorted(first) == ["Ada_Rossi.html", "Ugo_Verdi.html", "index.html", "projector.html"]
        assert '<td class="stuck"><code>can_spy</code>' in first["index.html"]
        assert "1 of 2 right" in first["projector.html"]
        assert not any(word in first["projector.html"] for word in ("Ada", "Rossi", "Ugo", "Sorry"))
        half = pages_after({"Ada Rossi/01_annalyn.ipynb": solved()[:300]})
        assert (graded, half["Ada_Rossi.html"]) == ([], first["Ada_Rossi.html"])
        whole = pages_after(
            {"Ada Rossi/01_annalyn.ipynb": solved(), "Ugo Verdi/01_annalyn.ipynb": solved() + b" "}
        )
        assert (graded, "5 out of 5" in whole["Ada_Rossi.html"]) == (
            ["Ada Rossi/01_annalyn.ipynb"],
            True,
        )
        spy, attack = "def can_spy(k, a, p): return k", "def can_fast_attack(k): return k"
        for cells in ([spy], [spy, attack]):
            work = notebook_after(NOTEBOOKS / "01_annalyn.ipynb", *cells)
            page = pages_after({"Ada Rossi/01_annalyn-Copy1.ipynb": work})["index.html"]
        assert re.findall(r'<td class="stuck">(?:<code>(\w+))?', page) == ["can_fast_attack", ""]
        assert "5/5" not in page.partition("Hand-ins")[2].partition("Ugo")[0]
        fill(tmp_path, {"Ada Rossi/01_annalyn-Copy1.ipynb": work + b" "})
        assert room.update()  # No code has changed, but the time of the save has.
        (tmp_path / "Ugo Verdi/01_annalyn.ipynb").unlink()
        assert "Ugo_Verdi.html" not in pages_after({})


def test_a_roster_shows_who_has_not_started(tmp_path):
    blank = (NOTEBOOKS / "01_annalyn.ipynb").read_bytes()
    fill(tmp_path, HOMES | {"Bo Two/01_annalyn.ipynb": blank})
    roster = Roster([Entry(name, "", []) for name in ("Rossi, Ada", "Bo Two", "Cy <Three>")])
    with Graders(LESSONS, 1) as graders:
        room = Room(tmp_path, LESSONS, LESSONS, graders, roster)
        wait_until(lambda: room.update() and b"Students: 3" in dict(room.pages())["index.html"])
    pages = {name: page.decode() for name, page in room.pages()}
    assert "Not started: Bo Two, Cy &lt;Three&gt;. Not on the roster: Ugo" in pages["index.html"]
    assert "Bo Two" not in pages["projector.html"]


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to one process")
def test_a_save_reaches_the_page_and_ctrl_c_ends_it(tmp_path):
    homes, page = fill(tmp_path / "homes", HOMES), tmp_path / "live/index.html"
    before = sorted(homes.rglob("*"))

    def live_until():
        return int(re.search(r'data-until="(\d+)', page.read_text("utf-8"))[1])

    with subprocess.Popen(
        [sys.executable, "-m", "lessons_teacher", "grade", "homes", "--watch"],
        cwd=tmp_path,
        # Tests that are started in the background inherit an ignored Ctrl+C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            wait_until(lambda: page.exists() and "4/5" in page.read_text("utf-8"))
            fill(homes, {"Ada Rossi/01_annalyn.ipynb": solved()})
            wait_until(lambda: "4/5" not in page.read_text("utf-8"))
            assert live_until() > time.time()
        finally:
            process.send_signal(signal.SIGINT)
    assert live_until() == 0
    assert (process.returncode, sorted(homes.rglob("*"))) == (0, before)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["homes", "live"]


@pytest.mark.parametrize(
    ("line", "words"),
    [(". --watch", "must be outside"), ("a.zip --watch", "one folder"), ("in --watch --json j", "For --json"),
     ("in --watch --roster r.csv", "no file r.csv")],
)  # fmt: skip
def test_what_cannot_be_watched_is_refused(lessons, line, words):
    fill(Path("in"), HOMES)
    status, said = lessons(f"grade {line}")
    assert (status, words in said) == (2, True)


@pytest.mark.parametrize(
    ("kind", "counts"),
    [("open", ["0 right", "0 right"]), ("private", ["0 right", "1 answered"]), ("exam", ["1 answered"] * 2)],
)  # fmt: skip
def test_the_projector_has_counts_and_nothing_that_a_student_wrote(lessons, kind, counts):
    rules = 'def double(n):\n    """Twice n."""\n    return 2 * n\n'
    exercises = "Exercise(rules.double, [(1,), (5,)]), Value('pick', 'b')"
    write_lesson("mine", rules, exercises, "@setup\n@exercise double\n@exercise pick")
    lessons(f"build mine --{kind}")
    answers = "def double(n):\n    raise KeyError('by Ada')", "pick = 'c'"
    fill(Path(), {"in/a.ipynb": notebook_after("mine/mine.ipynb", *answers)})
    known = known_lessons(["mine"], Path.cwd())
    with Graders(known, 1) as graders:
        room = Room(Path("in").absolute(), known, known, graders)
        wait_until(lambda: room.update() and b"of 1" in dict(room.pages())["projector.html"])
    page = dict(room.pages())["projector.html"].decode()
    assert [" ".join(each) for each in re.findall(r"(\d) of 1 (\w+)", page)] == counts
    assert not re.search("Ada|KeyError|index.html", page)
