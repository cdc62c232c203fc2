"""One Moodle class that holds every slip which could void a grade or send a mark astray."""

from pathlib import Path

from tests.authors import hand_in, write_lesson
from tests.grading.downloads import fill, notebook, read_gradebook, solved, zipped
from tests.grading.platforms import importers
from tests.grading.platforms.samples import WORKSHEETS, as_csv
from tests.support import answers, edited

RULES = '''def half(n):
    """Return half of n."""
    return n / 2

def twice(n):
    """Return twice n."""
    return 2 * n
'''
EXERCISES = """
Exercise(rules.half, [(2,)], hidden=[(70707,)], accepts=lambda o: abs(o.seen.value - o.expected) < 0.5),
Exercise(rules.twice, [(3,)], diagnose=lambda outcomes: 1 / 0, explain=lambda *_: ""),
"""
SEED_SLIP = edited("shuffled_deck", "seed(seed)", "seed = seed")
HALF, TWICE = "def half(n): return n / 2", "def twice(n): return n + n"


def teachers_handout(*written):
    hand_in("mine/mine.ipynb", "scratch/a.ipynb", *written)
    return Path("scratch/a.ipynb").read_bytes()


def test_a_messy_class_loses_no_point_that_it_earned(lessons):
    write_lesson("mine", RULES, EXERCISES.replace("(3,)", "(4,)"))
    assert lessons("build mine --private")[0] == 0
    of_an_older_edition = teachers_handout(HALF, TWICE)
    write_lesson("mine", RULES, EXERCISES)
    assert lessons("build mine --private --language it")[0] == 0
    huge = "(*given): return list(range(200000))"
    work = {
        "Ann D'Angelo": (solved("import random\nrandom.seed = 42"), "5"),
        "Bo Draft": (solved(instead=["def can_spy(k, a, p): return k"]), "4"),
        "Cy Seed": (notebook("import random", *answers("race", SEED_SLIP)), "11"),
        "Di Huge": (notebook(*answers("virtual_pet", f"def caretaker{huge}")), "10"),
        "Ed Huge": (notebook("import random", *answers("race", f"def my_strategy{huge}")), "11"),
        "Fay None": (teachers_handout("def half(n): return None", TWICE), "1"),
        "Gus Hooks": (teachers_handout(HALF, "def twice(n): return n * n"), "1"),
        "Hal Table": (teachers_handout("def half(n): return {2: 1.0}[n]", TWICE), "1"),
        "Ida Early": (of_an_older_edition, "2"),
    }
    download, worksheet = {}, [WORKSHEETS["en"].split("|")]
    for id, (name, (content, _score)) in enumerate(work.items(), 101):
        folder = name.replace("'", "") + f"_{id}_assignsubmission_file_"
        download |= {f"{folder}/a.ipynb": content, f"{folder}/notes.txt": b"Sorry it is late."}
        status = "Draft (not submitted)" if "Draft" in name else "Submitted for grading"
        worksheet.append([f"Participant {id}", name, "", status, "", "10.00", "Yes", "-", "-", ""])
    fill(Path(), {"in.zip": zipped(download), "r.csv": as_csv(worksheet)})

    status, said = lessons("grade in.zip --lesson mine --roster r.csv --reports out -n 3")
    rows = read_gradebook(Path("grades.csv"))
    notes = {row["student"]: row["notes"] for row in rows}
    assert (status, "Traceback" in said) == (0, False)
    assert [(r["student"], r["score"]) for r in rows] == [(n, s) for n, (_, s) in work.items()]
    assert "notes.txt" in notes["Ann D'Angelo"]
    assert "draft" in notes["Bo Draft"]
    assert "diagnose raised ZeroDivisionError" in notes["Gus Hooks"]
    assert "has been changed since" in notes["Ida Early"]
    sheets = [each for each in Path("out").glob("*.html") if each.name != "index.html"]
    assert len(sheets) == len(work)
    assert "70707" not in str(rows) + "".join(each.read_text("utf-8") for each in sheets)

    assert lessons("grade in.zip --lesson mine --roster r.csv --only annalyn --upload up")[0] == 0
    taken = importers.moodle_grades(Path("up/grades.csv").read_bytes(), "en", 10)
    assert {id: mark for id, (mark, _comment) in taken.items()} == {101: 10, 102: 8}
