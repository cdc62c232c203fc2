"""What the class page says about the class as a whole: likeness, and what to teach again."""

from pathlib import Path

from lessons.checking.feedback.repair.messages import MESSAGES
from tests.grading.downloads import fill, notebook, read_gradebook
from tests.support import answers, edited

COMMENT = "# my dog is hungry again"
TICK = edited("tick", 'if pet["sleep"]', 'elif pet["sleep"]')


def graded(lessons, work):
    download = {
        f"{name}_{id}_assignsubmission_file_/a.ipynb": notebook(
            "# Run this cell first, please.",
            *answers("virtual_pet", "def caretaker(pet): ...", *(c for c in cells if "def " in c)),
            *(cell for cell in cells if "def " not in cell),
        )
        for id, (name, cells) in enumerate(work.items(), 1)
    }
    fill(Path("in"), download)
    assert lessons("grade in --reports out")[0] == 0
    return {row["student"]: row for row in read_gradebook(Path("grades.csv"))}


def test_likeness_is_noted_for_the_teacher_alone(lessons):
    short_slip = edited("feed", "> 8", ">= 8")
    rows = graded(
        lessons,
        {
            "Al One": [TICK, short_slip, 'student_name = "Al"'],
            "Bo Two": [TICK.replace("    return", "\n    return") + "  # done", 'student_name = "one, al"'],
            "Cy Three": [edited("rest", "return pet", f"return pet  {COMMENT}"), short_slip],
            "Di Four": [f"{COMMENT}\n" + edited("rest", "= 0", "= 0  # sleep is 0")],
            "Ed Five": [short_slip, 'student_name = "Eddie F."', edited("rest", "= 0", "= 0  # sleep is 0")],
        },
    )  # fmt: skip
    notes = {name: row["notes"] for name, row in rows.items()}
    assert notes == {
        "Al One": "Its wrong answer to tick is also in the work of Bo Two.",
        "Bo Two": "The name typed in this notebook, one, al, is another student's. | Its wrong answer to tick is also in the work of Al One.",
        "Cy Three": 'Its comment "my dog is hungry again" is also in the work of Di Four.',
        "Di Four": 'Its comment "my dog is hungry again" is also in the work of Cy Three.',
        "Ed Five": "",
    }
    assert [row["score"] for row in rows.values()] == ["8", "9", "9", "10", "9"]
    sheets = "".join(path.read_text("utf-8") for path in Path("out").glob("*_*.html"))
    assert (
        "Feedback for Bo Two" in sheets,
        "also in" in sheets or "another student" in sheets,
    ) == (True, False)


def test_the_class_page_opens_with_the_three_commonest_mistakes(lessons):
    def inside(name):
        return edited(name, "    return pet", "        return pet  # by Al One")

    at_threshold = edited("feed", "> 8", ">= 8")
    graded(
        lessons,
        {
            "Al One": [inside("feed"), inside("give_potion"), edited("rest", "= 0", "= 1")],
            "Bo Two": [inside("buy_food"), at_threshold, edited("rest", "= 0", "= 2")],
            "Cy Three": [inside("buy_potion"), at_threshold, "def is_alive(pet): return pett"],
        },
    )
    page = Path("out/index.html").read_text("utf-8")
    opening = page.partition("</h1>")[2].partition("<ul>")[0]
    _heading, first, *others = opening.split("<section")
    assert ("3 students" in first, "<mark>        return pet" in first) == (True, True)
    assert MESSAGES["return-inside-a-block"].__html__() in first
    assert [("2 students" in each, "<pre>def " in each) for each in others] == [(True, True)] * 2
    assert "Al One" not in opening
