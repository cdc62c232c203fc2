"""What the students' sheets and the class page show."""

import re

from lessons.checking.judge import BORROWED
from tests.grading.downloads import RIGHT, notebook, read_gradebook, solved
from tests.grading.platforms.samples import ITALIAN, WRONG
from tests.support import NOTEBOOKS, answers


def test_exercises_outside_only_are_in_no_result(grade_zip, tmp_path):
    first_sitting = notebook(*answers("virtual_pet")[:8])
    download = {"ann.ipynb": first_sitting, "bob.ipynb": solved()}
    assert grade_zip(download, "--only feed,rest,tick --reports rep").status == 0
    ann, bob = read_gradebook(tmp_path / "grades.csv")
    assert list(ann.values())[2:9] == ["virtual_pet", "2", "3", "pass", "pass", "not started", ""]
    assert (bob["score"], "another lesson" in bob["notes"]) == ("", True)
    for page in ("ann.html", "index.html"):
        assert "buy_food" not in (tmp_path / "rep" / page).read_text(encoding="utf-8")


def test_the_class_page_counts_best_hand_ins_and_sheets_are_in_the_students_language(
    grade_zip, tmp_path
):
    borrowing = notebook(RIGHT[0], "from lessons.annalyn.rules import can_spy", *RIGHT[2:])
    download = {
        "ann_1_1_a.ipynb": WRONG,
        "ann_1_2_a.ipynb": solved(),
        "bob_2_3_a.ipynb": WRONG,
        "cy_3_4_a.ipynb": borrowing,
        "ugo_5_6_a.ipynb": ITALIAN[:-50],
        "ugo_5_7_b.ipynb": (NOTEBOOKS / "it/03_sorry.ipynb").read_bytes(),
    }
    grade_zip(download, "--reports rep")
    pages = {path.stem: path.read_text(encoding="utf-8") for path in (tmp_path / "rep").iterdir()}
    spying = pages["index"].partition("<h3><code>can_spy")[2].partition("<h3>")[0]
    assert ("33%" in spying, BORROWED.__html__() in spying) == (True, False)
    assert re.findall(r'href="(.*?)"', spying) == ["bob.html#annalyn-can_spy"]
    assert 'id="annalyn-can_spy"' in pages["bob"]
    assert "# &lt;b&gt;mine" in pages["bob"]
    assert ("Non valutato" in pages["ugo"], "The file" in pages["ugo"]) == (True, False)
