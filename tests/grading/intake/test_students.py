"""Working out whose each file is, and which of a student's files are their work."""

import random
import re
from collections import defaultdict
from pathlib import Path

import pytest

from lessons_teacher.grading.intake.handins import gather
from tests.grading.downloads import fill, notebook, read_gradebook, read_zip, solved, zipped
from tests.support import LESSONS, NOTEBOOKS, answers

HANDOUT = "01_annalyn.ipynb"
ATTEMPT = "attempt_2026-09-14-10-22-31"


def work(typed="", lesson="annalyn"):
    return notebook(f"student_name = {typed!r}", *answers(lesson))


A, S = work(), work(lesson="sorry")


def kinds(handin):
    return [note.kind for note in handin.notes]


def student_names(handins):
    """Each person's name, once, in the order of their files."""
    return list({handin.student.key: handin.student.name for handin in handins}.values())


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (
            {f"ROSSI_3_{HANDOUT}": work("Maria Rossi"), f"VERDI_3_{HANDOUT}": work("Ugo Verdi")},
            ["ROSSI_3", "VERDI_3"],
        ),
        ({"rossi_3_1_a.ipynb": A, "verdi_3_1_a.ipynb": S}, ["rossi_3_1_a", "verdi_3_1_a"]),
        ({"hw_1_2_ann.ipynb": A, "hw_1_2_bob.ipynb": S}, ["hw_1_2_ann", "hw_1_2_bob"]),
        ({"eve_2026_12_25_final.ipynb": A}, ["eve_2026_12_25_final"]),
        ({"ann.ipynb": A, "bob.ipynb": A, "cy_1_2_x.ipynb": A}, ["ann", "bob", "cy_1_2_x"]),
        ({f"Ann/homework/{HANDOUT}": A, f"Bob/homework/{HANDOUT}": A}, ["Ann", "Bob"]),
        ({f"Ann/homework/{HANDOUT}": A}, ["Ann"]),
        ({f"Ann/informatica/{HANDOUT}": A, f"Bob/informatica/{HANDOUT}": A}, ["Ann", "Bob"]),
        (
            {f"Block Ann/{HANDOUT}": A, "Period 1/Bob.ipynb": A, "Period 1/Cy/a.ipynb": A},
            ["Block Ann", "Bob", "Cy"],
        ),
        (
            {f"Blue/Ann/{HANDOUT}": A, "Blue/Bob/a.ipynb": A, "Cy Lo/Red/a.ipynb": A},
            ["Ann", "Bob", "Cy Lo"],
        ),
        ({"hw/ann.ipynb": work("Ann"), "hw/bob.ipynb": work("Bob", "sorry")}, ["ann", "bob"]),
        ({f"hw/{who}/{HANDOUT}": work("Ann Lee") for who in ("Ann Lee", "Bo")}, ["Ann Lee", "Bo"]),
        (
            {f"4B/{who}.ipynb": work(f"{who} 4B") for who in ("Ann", "Bo")} | {"Cy.ipynb": A},
            ["Ann", "Bo", "Cy"],
        ),
        (
            {f"4B/Ann {who}/a.ipynb": work("Ann") for who in "XY"} | {"Cy.ipynb": A},
            ["Ann X", "Ann Y", "Cy"],
        ),
        (
            {f"Ann/{HANDOUT}": work("Ann"), "Ann/01_annalyn (1).ipynb": A, "Bo.ipynb": A},
            ["Ann", "Bo"],
        ),
        (
            {
                HANDOUT: work("Ann Lee"),
                "03_sorry.ipynb": work("ann lee", "sorry"),
                "01_annalyn (1).ipynb": work("Bo"),
            },
            ["Ann Lee", "Bo"],
        ),
        (
            {
                f"{who}/lessons-{end}/{file}": A if file == HANDOUT else b"Hi"
                for who, end in [("Ann", "main"), ("Bo", "main"), ("Cy", "old")]
                for file in ("README.md", HANDOUT)
            },
            ["Ann", "Bo", "Cy"],
        ),
        (
            {
                f"Anna-{who}/{file}": A if file == HANDOUT else b"Hi"
                for who in ("Li Po", "Mo Yu")
                for file in ("README.md", HANDOUT)
            },
            ["Anna-Li Po", "Anna-Mo Yu"],
        ),
        (
            {"Posta/a.ipynb": work("Ann Lee"), "Posta/a (1).ipynb": A, "Cy/a.ipynb": A},
            ["a", "a", "Cy"],
        ),
        (
            {"Monday/hw.ipynb": A, "Monday/hw (1).ipynb": A, "Cy/a.ipynb": A},
            ["hw", "hw", "Cy"],
        ),
        (
            {"Ann Lee/a.ipynb": work("Ann Lee"), "Bo Yu/a.ipynb": work("Ann Lee")},
            ["Ann Lee", "Bo Yu"],
        ),
        (
            {"Dan Blu/a.ipynb": work("Dan Blu"), "Dan Blu/b.ipynb": work("Daniel Blu", "sorry")},
            ["Dan Blu"],
        ),
        (
            {
                f"{who}/{file}": data
                for who in ("3B Ann Lee", "Sam Block", "1024")
                for file, data in [("a.ipynb", A), ("b.ipynb", S)]
            },
            ["3B Ann Lee", "Sam Block", "1024"],
        ),
        ({"4B/ann/a.ipynb": A, "4B/bob.ipynb": A}, ["ann", "bob"]),
        (
            {"Period 1/Ann/": b"", f"Period 1/Bob/{HANDOUT}": A, "Period 1/Cy/a.ipynb": A},
            ["Ann", "Bob", "Cy"],
        ),
        (
            {"ann/a.ipynb": A, "ann/images/": b"", "ann/data/": b"", "bob/a.ipynb": A},
            ["ann", "bob"],
        ),
        (
            {f"Maria Rossi/{HANDOUT}": work("Maria"), "Maria Rossi/03_sorry.ipynb": S},
            ["Maria Rossi"],
        ),
        (
            {"mr7/a.ipynb": work("Maria"), "mr7/b.ipynb": work("Maria"), "ugo/a.ipynb": A},
            ["mr7", "ugo"],
        ),
        (
            {"x/a.ipynb": work("Ann"), "x/b.ipynb": work("Bob", "sorry"), "y/a.ipynb": A},
            ["x", "y"],
        ),
        (
            {"rossi/a.ipynb": work("Maria"), "verdi/a.ipynb": work("Maria", "sorry")},
            ["rossi", "verdi"],
        ),
        (
            {"Ann/camp.ipynb": A, "Ann/board.ipynb": S, "Bob/camp.ipynb": A, "Bob/board.ipynb": S},
            ["Ann", "Bob"],
        ),
        (
            {"Ann Lee.7z": b"7z\xbc\xaf", "Bo.tar.gz": b"\x1f", "dee[2].ipynb.txt": A},
            ["Ann Lee", "Bo", "dee[2]"],
        ),
        ({"own.zip": zipped({HANDOUT: A, "03_sorry.ipynb": S}), "x.ipynb": A}, ["own", "x"]),
        ({f"ann_{HANDOUT}": A, "ann_03_sorry.ipynb": S, "ann.pdf": b"%PDF"}, ["ann"]),
        ({"Ann Lee - Lavoro.ipynb": A, "Lavoro - Bo Chen.ipynb": A}, ["Ann Lee", "Bo Chen"]),
        (
            {f"Biology/{HANDOUT}": A, "Biology/01_annalyn (1).ipynb": A},
            ["01_annalyn (1)", "01_annalyn"],
        ),
        (
            {
                "lab_7_8_all.zip": zipped(
                    {"ann_1_2_a.ipynb": A, "4ever_3_4_a.zip": zipped({"a_5_6_b.ipynb": A})}
                )
            },
            ["4ever", "ann"],
        ),
        ({"rossi_12_34_my_1_2_file.ipynb": work("Somebody Else")}, ["rossi"]),
        ({f"Default group_assignsubmission_file/{HANDOUT}": A}, ["Default group"]),
        (
            {f"Deltagare_{n}_assignsubmission_file/a.ipynb": A for n in (1, 2)},
            ["Deltagare_1", "Deltagare_2"],
        ),
        ({f"HW_1_{user}_{ATTEMPT}_a.ipynb": A for user in ("jo_li", "mo_li")}, ["jo_li", "mo_li"]),
    ],
    ids=lambda value: ", ".join(value) if isinstance(value, list) else "",
)
def test_students_are_told_apart_and_named(read, files, names):
    assert sorted(student_names(read(files))) == sorted(names)


def test_files_that_name_nobody_are_kept_apart_and_noted(read):
    handins = read({HANDOUT: A, "03_sorry.ipynb": S})
    assert student_names(handins) == ["01_annalyn", "03_sorry"]
    assert [kinds(handin) for handin in handins] == [["unnamed"]] * 2


def test_one_name_twice_is_kept_apart_and_noted(read):
    handins = read({"Ann Lee.ipynb": A, "Ann Lee (1).ipynb": A})
    assert student_names(handins) == ["Ann Lee"] * 2
    assert [kinds(handin) for handin in handins] == [["repeat-or-namesake"]] * 2


def test_ids_tell_a_repeat_from_a_namesake(read):
    names = ["ann_1_10_a.ipynb", "ann_1_11_a-1.ipynb", "bob_2_12_a.ipynb", "bob_3_13_a.ipynb"]
    notes = list(map(kinds, read(dict.fromkeys(names, A))))
    assert notes == [["repeat"], ["repeat"], ["namesake"], ["namesake"]]


def test_anonymous_canvas_hides_the_typed_name(read):
    named = solved("student_name = Zelda")
    files = ["LATE_anon_Zz9Yx_13_a.ipynb", "anon_Ab3dE_11_a.ipynb", "anon_Ab3dE_12_b.ipynb"]
    handins = read(dict.fromkeys(files, named))
    assert student_names(handins) == ["anon_Zz9Yx", "anon_Ab3dE"]
    assert (kinds(handins[0]), handins[1].student.late) == (["late"], False)
    assert "Zelda" not in repr(handins)


@pytest.mark.parametrize(
    ("beside", "alone"),
    [
        (
            "Ann_1_assignsubmission_onlinetext_/onlinetext.html",
            "Ann_1_assignsubmission_file_/a.ipynb",
        ),
        ("ann_1_text.html", "ann_1_2_a.ipynb"),
    ],
)
def test_a_text_is_a_note_beside_a_notebook_and_a_row_without_one(read, beside, alone):
    files = {beside: b"<html>", alone: A, beside.replace("1", "9").replace("nn", "l"): b"<html>"}
    without, with_one = read(files)
    assert (with_one.file, kinds(with_one)) == (alone, ["online-text"])
    assert str(without.cause) == "No notebook was handed in."


@pytest.mark.parametrize("start", ["Ann Lee/", "Ann Lee_1_assignsubmission_file/", "ann_1_{}_"])
def test_another_file_beside_a_good_notebook_is_a_note_and_not_a_row(read, start):
    files = {"a.ipynb": A, "a.pdf": b"%PDF", "notes.txt": b"Sorry it is late"}
    [handin] = read({start.format(n) + name: files[name] for n, name in enumerate(files, 1)})
    assert handin.lessons == ["annalyn"]
    assert kinds(handin) == ["attachments"]
    assert re.fullmatch(r"\S*a.pdf, \S*notes.txt", handin.notes[0].values[0])


@pytest.mark.parametrize(
    "files",
    [
        {"a.ipynb": A, "b.ipynb": S[:-50]},
        {"a.ipynb": A, "b.zip": b"PK"},
        {"a.ipynb": A, "b.7z": b"7z\xbc\xaf"},
        {"a.ipynb": A, "b.txt": S},
        {"a.ipynb": A[:-50], "notes.txt": b"Hello"},
    ],
)
def test_a_file_keeps_its_row_if_it_may_hold_work_or_no_notebook_is_good(read, files):
    files = {f"Ann_1_assignsubmission_file/{name}": files[name] for name in files}
    assert [handin.file for handin in read(files)] == list(files)


def test_an_empty_folder_has_a_row(read):
    checkpoint = ".ipynb_checkpoints/a.ipynb"
    files = dict.fromkeys(["ann/a.ipynb", f"ann/old/{checkpoint}", f"bob/{checkpoint}"], A)
    found = [(each.student.name, str(each.cause)) for each in read(files)]
    assert found == [("ann", "None"), ("bob", "There is no notebook in this folder.")]


def test_in_a_clone_only_the_students_work_counts(read):
    course = {
        path.relative_to(NOTEBOOKS.parent).as_posix(): path.read_bytes()
        for path in NOTEBOOKS.rglob("0*.ipynb")
    }
    course |= {".git/HEAD": b"x", ".git/objects/a": b"x", "README.md": b"x", "run.py": b"x"}
    files = {
        f"hw-1-{user}/{name}": data for user in ("ann", "bo-li") for name, data in course.items()
    }
    files[f"hw-1-ann/notebooks/it/{HANDOUT}"] = A
    assert [(each.student.name, each.file) for each in read(files)] == [
        ("ann", f"hw-1-ann/notebooks/it/{HANDOUT}"),
        ("bo-li", f"hw-1-bo-li/notebooks/{HANDOUT}"),
    ]


def test_only_the_published_solution_is_left_out_of_a_solutions_folder(read):
    blank, published = ((NOTEBOOKS / folder / HANDOUT).read_bytes() for folder in ("", "solutions"))
    own = solved(instead=["def can_spy(*who): return any(who)"]).replace(
        b"return 12", b"return 6 * 2"
    )
    files = {f"Ann/{HANDOUT}": blank, f"Ann/solutions/{HANDOUT}": published}
    files |= {"Bob/README.md": b"Hi", f"Bob/{HANDOUT}": blank, f"Bob/solutions/{HANDOUT}": own}
    assert [each.file for each in read(files)] == [f"Ann/{HANDOUT}", f"Bob/solutions/{HANDOUT}"]


def test_notebooks_given_one_by_one_keep_the_folders_that_tell_them_apart(tmp_path):
    moodle = "Cy_7_assignsubmission_file"
    fill(tmp_path, {f"Ann/{HANDOUT}": A, f"Bob/{HANDOUT}": A, f"{moodle}/a.ipynb": A})
    for pattern, names in {"*/01*": ["Ann", "Bob"], "Cy*/*": ["Cy"]}.items():
        assert student_names(gather(sorted(tmp_path.glob(pattern)), LESSONS)) == names


@pytest.mark.parametrize("folder", ["Ann Lee", "lee_ann", "Period 1/hw Ann Lee", "alee7"])
def test_a_typed_name_never_moves_a_mark_to_an_absent_classmate(grade_zip, folder):
    files = {f"{folder}/{HANDOUT}": work("Bo Yu"), f"Cy Po/{HANDOUT}": A}
    files[f"{folder}/01_annalyn (1).ipynb"] = work("Ann Lee")
    said = grade_zip(files, "--roster r.csv", b"Ann Lee\nBo Yu\nCy Po").said
    names = {row["student"] for row in read_gradebook(Path("grades.csv"))}
    assert ("Absent: Bo Yu" in said, "Bo Yu" in names) == (True, False)
    assert (names == {"Ann Lee", "Cy Po"}) == (folder != "alee7")


def test_a_roster_settles_what_the_folders_cannot(tmp_path):
    files = ["Period 1/Ann Lee/a.ipynb", "Period 1/Ann Lee/old/a.ipynb", "Period 2/Bo Yu.ipynb"]
    fill(tmp_path, dict.fromkeys(files, A) | {"Period 2/Cy Po/": b""})
    handins = gather([tmp_path], LESSONS, roster=["Lee, Ann", "Bo Yu", "Cy Po"])
    assert student_names(handins) == ["Lee, Ann", "Bo Yu", "Cy Po"]


def test_a_longer_name_is_not_taken_for_one_on_the_roster(tmp_path):
    typed = {"Ann Lee final.ipynb": "Ann Lee", "Mary Ann Lee.ipynb": "Mary Ann Lee"}
    fill(tmp_path, {file: work(name) for file, name in typed.items()})
    assert student_names(gather([tmp_path], LESSONS, roster=["Ann Lee"])) == [*typed.values()]


FIRST = ["Maria", "José", "王芳", "Jean-Luc", "Иван", "Anon", "Lateef", "D'Arcy", "Ann Marie"]
LAST = ["Rossi", "O'Neil", "van der Berg", "Müller", "Lee Jr.", "Петров", "& Co [1]"]


def moodle(name, number, file, _n):
    return [
        f"{name}_{number}_assignsubmission_file_/{file}",
        f"{name}_{number}_assignsubmission_onlinetext_/onlinetext.html",
    ]


def canvas(name, number, file, n):
    squeezed = re.sub(r"\W", "", name).lower()
    return [f"{squeezed}{'_LATE' * (n % 2)}_{number}_{number}{n}_{file}"]


def blackboard(_name, number, file, n):
    start = f"Home_work_1_{number}_{ATTEMPT[:-1]}{n}"
    return [f"{start}_{file}", f"{start}.txt"]


# Each gives the paths of one attempt. Then: whether it tells namesakes apart, and knows a repeat.
LAYOUTS = {
    "Moodle": (moodle, True, True),
    "Moodle, flat": (
        lambda name, id, file, _n: [f"{name}_{id}_assignsubmission_file_{file}"],
        True,
        True,
    ),
    "Moodle, blind": (lambda _name, *rest: moodle("Partecipante", *rest), True, True),
    "Canvas": (canvas, True, True),
    "Canvas, anonymous": (
        lambda _name, id, file, n: [
            f"{'LATE_' * n}anon_x{id}_{id}{n}_{file}".replace("LATE_LATE", "LATE")
        ],
        True,
        True,
    ),
    "Blackboard": (blackboard, True, True),
    "Brightspace": (
        lambda name, id, file, n: [
            f"{id}-77 - {name} - Sep 2{n}, 2026 926 PM/{file}",
            "index.html",
        ],
        True,
        True,
    ),
    "Brightspace, flat": (
        lambda name, id, file, n: [f"{id}-77 - {name} - Sep 2{n}, 2026 926 PM - {file}"],
        True,
        True,
    ),
    "Teams": (
        lambda name, _id, file, n: [
            f"Submitted files/{name}/Giochi/Version {n}/{file}",
            f"Working files/{name}/Giochi/{file}",
        ],
        False,
        True,
    ),
    "GitHub Classroom": (
        lambda _name, id, file, _n: [f"hw-1-u{id}/{file}", f"hw-1-u{id}/README.md"],
        True,
        True,
    ),
    "Google Classroom": (lambda name, _id, file, _n: [f"Giochi/{name} - {file}"], False, False),
    "Google Classroom, name last": (
        lambda name, _id, file, _n: [f"{file[:-6]} - {name}.ipynb"],
        False,
        False,
    ),
    "": (
        lambda name, id, file, _n: [f"Period {id % 10} Biology/{name}/homework/{file}"],
        False,
        False,
    ),
    ", zips": (lambda name, _id, file, _n: [f"Compiti/{name}/{file}"], False, False),
    ", files": (lambda name, _id, file, _n: [f"{name} {file}"], False, False),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_student_comes_out_as_exactly_one_person(tmp_path, layout):
    paths_of, tells_namesakes, knows_repeats = LAYOUTS[layout]
    for seed in range(15):
        dice, files, owners = random.Random(seed), {}, {}
        names = dice.sample(
            [f"{first} {last}" for first in FIRST for last in LAST], dice.randint(2, 8)
        )
        for number, name in enumerate(names + names[:tells_namesakes], 4101):
            typed = dice.choice(["", name, name.split()[0]])
            attempts = [(HANDOUT, "annalyn"), ("03_sorry.ipynb", "sorry")][: dice.randint(1, 2)]
            attempts += [("01_annalyn (1).ipynb", "annalyn")] * dice.randint(0, knows_repeats)
            for n, (file, lesson) in enumerate(attempts):
                for path in paths_of(name, number, file, n):
                    is_work = path.endswith(".ipynb")
                    files[path] = work(dice.choice([typed, ""]), lesson) if is_work else b"text"
                    owners[path] = number
        handins, found = read_zip(tmp_path, zipped(files)), defaultdict(set)
        for handin in handins:
            found[handin.student.key].add(owners[handin.file])
        expected = [[number] for number in range(4101, 4101 + len(names) + tells_namesakes)]
        assert sorted(map(sorted, found.values())) == expected, (seed, list(files))
        assert {handin.student.platform for handin in handins} == {
            layout.partition(",")[0].replace("Google Classroom", "")
        }
        assert not any(handin.cause for handin in handins)
