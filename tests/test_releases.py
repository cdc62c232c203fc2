"""What was written or stored with a release keeps working. tests/releases/N holds its files."""

import json
import re
from pathlib import Path

import pytest

from lessons import folders
from lessons.checking.result import Status
from lessons_teacher import cli
from tests.grading.downloads import fill, read_gradebook
from tests.support import EXERCISES, Said, checked, code_of, listen, model, run_cell, run_module

RELEASE_1 = Path(__file__).parent / "releases" / "1"
RELEASE_2 = RELEASE_1.with_name("2")
HANDOUTS = sorted(RELEASE_1.rglob("*.ipynb"))
SLIPS = {" or ": " and ", "> 8": ">= 8", "15 - row": "15 - rwo", "return 12": "return 12 +"}


def filled_in(handout, answer):
    notebook = json.loads(handout.read_bytes())
    for cell in notebook["cells"]:
        if (name := "".join(cell["source"])[4:].partition("(")[0]) in EXERCISES:
            cell["source"] = answer(name)
    return json.dumps(notebook).encode()


def with_slips(name):
    return re.sub("|".join(SLIPS), lambda found: SLIPS[found[0]], model(name))


def the_class():
    """The hand-ins from which release 1 made its grades.csv."""
    return {
        f"{student}_{handout.parent.name}/{handout.name}": content
        for handout in HANDOUTS
        for student, content in {
            "blank": handout.read_bytes(),
            "right": filled_in(handout, lambda name: f"{model(name)}  # mine"),
            "slips": filled_in(handout, with_slips),
        }.items()
        if "start_here" not in handout.name
    }


def test_its_class_gets_the_same_gradebook_but_for_the_points_of_right_callers(tmp_path):
    fill(tmp_path / "in", the_class())
    assert cli.main(["grade", f"{tmp_path / 'in'}", f"--gradebook={tmp_path / 'g.csv'}"]) == 0
    then, now = read_gradebook(RELEASE_1 / "grades.csv"), read_gradebook(tmp_path / "g.csv")
    assert list(now[0])[: len(then[0])] == list(then[0])
    # Release 1 also took the point of a right answer that called a wrong one.
    for row in (row for row in then if row["student"].startswith("slips")):
        callers = {"virtual_pet": ["press"], "sorry": ["locate", "draw_board"]}.get(
            row["lesson"], []
        )
        row.update(dict.fromkeys(callers, "pass"), score=str(int(row["score"]) + len(callers)))
    kept = [column for column in then[0] if column != "notes"]
    assert [[row[c] for c in kept] for row in now] == [[row[c] for c in kept] for row in then]


@pytest.fixture(scope="module")
def executed(tmp_path_factory):
    """A folder with each English handout, solved and then run in a kernel of its own, as Markdown."""
    solved = {handout.name: filled_in(handout, model) for handout in HANDOUTS[:4]}
    folder = fill(tmp_path_factory.mktemp("executed"), solved)
    # Without the last option, the pet's kernel is given time to finish its timer.
    options = ["--execute", "--to=markdown", "--ExecutePreprocessor.shutdown_kernel=immediate"]
    run = run_module("nbconvert", *options, *solved, cwd=folder)
    assert run.returncode == 0, run.stderr
    return folder


@pytest.mark.parametrize("handout", HANDOUTS[:4], ids=lambda path: path.name)
def test_its_handouts_run_in_a_real_kernel(executed, handout):
    page = (executed / f"{handout.stem}.md").read_text("utf-8")
    checks = len(re.findall(r'check\(\\"\w+\\"\)"', handout.read_text(encoding="utf-8")))
    assert len(re.findall(rf"</span> \w+: {Status.PASS.label}</p>", page)) == checks > 0


def test_its_documented_way_to_declare_a_lesson():
    lesson = folders.load_folder(RELEASE_1 / "dice")
    answer = "def is_double(first, second): return first != second"
    [said] = checked(lesson.exercises[0], lesson, answer).diagnoses
    assert (str(said), said.id) == ("`!=` asks whether they differ.", "asks-whether-they-differ")


@pytest.mark.parametrize("kind", ["open", "private"])
def test_a_teachers_handout_that_carries_its_lesson(screen, variables, monkeypatch, kind):
    messages_in = listen(monkeypatch)
    for cell in code_of(RELEASE_2 / f"{kind}.ipynb"):
        answered = cell.replace("    ...", "    return first == second")
        assert run_cell(answered).error_in_exec is None
    assert Said(lesson="Dice", score=1, total=1) in messages_in(screen[-1].text)
