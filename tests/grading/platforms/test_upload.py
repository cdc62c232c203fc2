"""An assignment, from the platform's download and back to the platform."""

import csv
import io
import re
import zipfile
from types import SimpleNamespace

import nbformat
import pytest

from lessons import cli
from tests.grading.downloads import fill, notebook, read_gradebook, solved, zipped
from tests.grading.platforms import importers
from tests.support import NOTEBOOKS, answers, run_module

WRONG = solved(after=["def can_spy(k, a, p): return k and a and p  # <b>mine"])
ITALIAN = (NOTEBOOKS / "it/01_annalyn.ipynb").read_bytes()
MOODLE = {
    "Nicolò Ré_4101_assignsubmission_file_/a.ipynb": WRONG,
    "Nicolò Ré_4102_assignsubmission_file_/a.ipynb": ITALIAN,
    "Ann_Lee_4103_assignsubmission_file_/a.ipynb": WRONG,
    "Ann_Lee_4103_assignsubmission_file_/b.ipynb": solved(),
    "Pia Df_4104_assignsubmission_file_/a.pdf": b"%PDF",
    "New Comer_4199_assignsubmission_file_/a.ipynb": solved(),
    "Other Lesson_4106_assignsubmission_file_/a.ipynb": notebook(*answers("sorry")),
}
WORKSHEETS = {
    "en": "Identifier|Full name|ID number|Status|Grade|Maximum Grade|Grade can be changed|Last modified (submission)|Last modified (grade)|Feedback comments",
    "it": "Identificativo|Nome|Matricola|Stato|Valutazione|Valutazione massima|La valutazione può essere cambiata|Ultima modifica (consegna)|Ultima modifica (valutazione)|Commenti",
}
CANVAS = [
    [
        "Student",
        "ID",
        "SIS User ID",
        "SIS Login ID",
        "Section",
        "Quiz (7)",
        "Camp (1) (88)",
        "Current Score",
    ],
    ["", "", "", "", "", "", "Manual Posting", ""],
    ["    Points Possible", "", "", "", "", "5,00", "7,00", "(read only)"],
    ["Rossi, Maria", "11", "007", "mr", "A", "3,50", "6,00", "70"],
    ["Rossi, Maria", "12", "008", "mr2", "A", "", "", ""],
    ["Verdi, Ugo", "13", "=1", "uv", "A", "1", "EX", ""],
]


def worksheet(site, maximum):
    word, late = (
        importers.MOODLE[site][0],
        {"en": "Sent - 2 days late", "it": "2 giorni in ritardo"},
    )
    names = {
        4102: "Nicolò Ré",
        4101: "Nicolò Ré",
        4103: "Ann Lee",
        4104: "Pia Df",
        4105: "Abe, Sent",
        4106: "O L",
    }
    rows = [
        [f"{word}{id}", name, "007", "", "", maximum, "Yes", "lunedì, 1:00", "-", ""]
        for id, name in names.items()
    ]
    rows[1][3], rows[2][-1] = late[site], 'My own "words";\ntwo lines'
    return [WORKSHEETS[site].split("|"), *rows]


def saved(rows, delimiter=",", encoding="utf-8-sig", above=""):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return (above + text.getvalue()).encode(encoding)


@pytest.fixture
def grade(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def grade(download, options, roster=b"Ann"):
        fill(tmp_path, {"in.zip": zipped(download), "r.csv": roster})
        status = cli.main(["grade", "in.zip", *options.split()])
        return SimpleNamespace(status=status, said="".join(capsys.readouterr()))

    return grade


@pytest.mark.parametrize(
    ("site", "maximum", "saving"),
    [
        ("en", "7.00", {}),
        ("en", "7,00", {"delimiter": "\t", "encoding": "utf-16", "above": "4B\n\n"}),
        ("it", "7,00", {"delimiter": ";", "encoding": "cp1252"}),
        ("it", "7", {"delimiter": ";", "above": "sep=;\r\n"}),
    ],
)
def test_back_to_moodle(grade, tmp_path, site, maximum, saving):
    before = worksheet(site, maximum)
    run = grade(MOODLE, "--roster r.csv --upload up", saved(before, **saving))
    content = (tmp_path / "up/grades.csv").read_bytes()
    taken = importers.moodle_grades(content, site, 7)
    assert taken == {
        4101: (5.6, "<p>4 out of 5. The details are in feedback.html.</p>"),
        4102: (0, "<p>0 su 5. I dettagli sono in feedback.html.</p>"),
        4103: (7, before[3][-1]),
    }
    after = importers.rows_of(content)
    assert [row[:4] + row[5:-1] for row in after] == [row[:4] + row[5:-1] for row in before]
    assert after[4:] == before[4:]
    sheets = importers.moodle_feedback(tmp_path / "up/feedback.zip", range(4101, 4107))
    assert sorted(sheets) == [(id, "feedback.html") for id in (4101, 4102, 4103, 4104, 4106)]
    assert "4 out of 5" in sheets[4101, "feedback.html"]
    for words in [
        "Layout: Moodle",
        "Absent: Abe, Sent (4105)",
        "Not on the roster: New Comer",
        "No mark for Pia Df (4104): The file is a PDF",
        "No mark for O L (4106): they did not hand in annalyn",
        "for Ann Lee (4103) the best hand-in counts",
        "Upload grading worksheet",
    ]:
        assert words in run.said
    rows = read_gradebook(tmp_path / "grades.csv")
    assert list(rows[0])[-3:] == ["notes", "platform_id", "late"]
    assert [row["platform_id"] for row in rows if row["late"]] == ["4101"]


def test_back_to_canvas_through_pytest(tmp_path):
    download = {
        "rossimaria_LATE_12_901_link.ipynb": WRONG,
        "rossimaria_11_902_a.zip": zipped({"a.ipynb": solved()}),
        "rossimaria_11_903_a.pdf": b"%PDF",
        "verdiugo_13_904_a.ipynb": WRONG,
    }
    fill(tmp_path, {"in.zip": zipped(download), "r.csv": saved(CANVAS, ";")})
    options = "in.zip --roster=r.csv --upload=up --column=88 --only=can_spy,can_fast_attack -n2"
    run = run_module("pytest", "--nbval", *options.split(), cwd=tmp_path)
    assert "Changed: Rossi, Maria (11) had 6,00, and now has 7.00." in run.stdout
    assert "Re-Upload Submissions" in run.stdout
    content = (tmp_path / "up/grades.csv").read_bytes()
    assert importers.canvas_grades(content) == {
        11: {7: "3.50", 88: "7.00"},
        12: {7: "", 88: "3.50"},
        13: {7: "1", 88: "EX"},
    }
    assert [row[:6] for row in importers.rows_of(content)] == [row[:6] for row in CANVAS]
    feedback = importers.canvas_feedback(tmp_path / "up/feedback.zip")
    assert sorted(feedback) == [("11", "902"), ("12", "901"), ("13", "904")]
    assert zipfile.is_zipfile(io.BytesIO(feedback["11", "902"]))
    sheet = nbformat.reads(feedback["12", "901"].decode(), 4)
    nbformat.validate(sheet)
    assert "1 out of 2" in sheet.cells[0].source
    assert sheet.cells[2].source.endswith("# <b>mine")
    assert "one is enough" in sheet.cells[2].outputs[0].data["text/html"]


def test_anonymous_canvas_gets_feedback_but_no_marks(grade, tmp_path):
    run = grade(
        {"anon_Ab3dE_5_a.ipynb": WRONG}, "--roster r.csv --upload up --column quiz", saved(CANVAS)
    )
    assert "no marks while grading is anonymous" in run.said
    assert importers.rows_of((tmp_path / "up/grades.csv").read_bytes()) == CANVAS
    assert list(importers.canvas_feedback(tmp_path / "up/feedback.zip")) == [("Ab3dE", "5")]
    assert (
        grade(
            {"ann_11_5_a.ipynb": WRONG}, "--roster r.csv --upload up --column 7", saved(CANVAS)
        ).status
        == 0
    )


def changed(table, old, new):
    return saved([[cell.replace(old, new) for cell in row] for row in table])


EN, UP = worksheet("en", "10.00"), "--roster r.csv --upload up"
FROM_CANVAS = {"ann_11_2_a.ipynb": solved()}


@pytest.mark.parametrize(
    ("download", "options", "roster", "words"),
    [
        (FROM_CANVAS, UP, saved(CANVAS), "--column:\n  Quiz (7)\n  Camp (1) (88)"),
        (FROM_CANVAS, f"{UP} --column Qiz", saved(CANVAS), "Quiz (7)"),
        (FROM_CANVAS, UP, saved(EN), "not a Moodle download"),
        ({"Ann Lee.ipynb": solved()}, UP, saved(EN), "no ids to match"),
        (MOODLE, UP, b"Ann Lee", "A list of names has no ids"),
        (MOODLE, UP, b"PK\x03\x04", "Save the roster as CSV"),
        (MOODLE, UP, b"", "is empty"),
        (MOODLE, UP, changed(EN, "10.00", "Poor\nGood"), "no maximum"),
        (MOODLE, UP, changed(EN, "ID number", "Group"), "group assignment"),
        (MOODLE, UP, changed(EN, "4102", "4101"), "2 rows with the id 4101"),
        (MOODLE, UP, changed(EN, "Last modified (grade)", "x"), "Last modified (grade)"),
        (MOODLE, "--upload up", b"", "needs --roster"),
        (MOODLE, "--roster r.csv --gradebook r.csv", saved(EN), "cannot both be"),
        (MOODLE, "--roster none.csv", b"", "no file or folder"),
        (dict(list(MOODLE.items())[-2:]), UP, saved(EN), "--only annalyn or --only sorry"),
        (MOODLE, "--only feed,tik", b"", "Did you mean tick?"),
    ],
    ids=range(16),
)
def test_what_cannot_work_is_refused_before_grading(
    grade, tmp_path, download, options, roster, words
):
    run = grade(download, options, roster)
    assert (run.status, words in run.said) == (2, True), run.said
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.zip", "r.csv"]


@pytest.mark.parametrize(
    "roster",
    [
        "1. Maria Rossi\n2) Nicolò Ré\nUgo Verdi\n".encode("cp1252"),
        "Rossi, Maria\r\nRÉ, Nicolo\r\n\r\nUgo Verdi".encode("utf-8-sig"),
        "N.;Cognome;Nome;Email\n1;Rossi;Maria;m@x\n2;Ré;Nicolò;n@x\n007;Ugo;Verdi;u@x".encode(),
    ],
)
def test_a_list_of_names_shows_who_is_missing(grade, roster):
    download = {
        "rossimaria_1_2_a.pdf": b"%PDF",
        "rénicolò_3_4_a.pdf": b"%PDF",
        "zed_5_6_a.pdf": b"%PDF",
    }
    said = grade(download, "--roster r.csv", roster).said
    assert re.findall(r"(?:Absent|Not on the roster): [\w ]+", said) == [
        "Absent: Ugo Verdi",
        "Not on the roster: zed",
    ]


def test_only_some_exercises(grade, tmp_path):
    first_sitting = notebook(*answers("virtual_pet")[:8])
    download = {"ann.ipynb": first_sitting, "bob.ipynb": solved()}
    assert grade(download, "--only feed,rest,tick --reports rep").status == 0
    ann, bob = read_gradebook(tmp_path / "grades.csv")
    assert list(ann.values())[2:9] == ["virtual_pet", "2", "3", "pass", "pass", "not started", ""]
    assert (bob["score"], "another lesson" in bob["notes"]) == ("", True)
    for page in ("ann.html", "index.html"):
        assert "buy_food" not in (tmp_path / "rep" / page).read_text(encoding="utf-8")


def test_what_people_read(grade, tmp_path):
    borrowing = solved(after=["from lessons.annalyn.rules import can_spy"])
    download = {
        "ann_1_1_a.ipynb": WRONG,
        "ann_1_2_a.ipynb": solved(),
        "bob_2_3_a.ipynb": WRONG,
        "cy_3_4_a.ipynb": borrowing,
        "ida_4_5_a.ipynb": ITALIAN[:700],
        "ugo_5_6_a.ipynb": ITALIAN[:-50],
        "ugo_5_7_a.pdf": b"%PDF",
    }
    grade(download, "--reports rep")
    pages = {path.stem: path.read_text(encoding="utf-8") for path in (tmp_path / "rep").iterdir()}
    spying = pages["index"].partition("<h3><code>can_spy")[2].partition("<h3>")[0]
    assert ("33%" in spying, "model answer" in spying) == (True, False)
    assert re.findall(r'href="(.*?)"', spying) == ["bob.html#annalyn-can_spy"]
    assert 'id="annalyn-can_spy"' in pages["bob"]
    assert "# &lt;b&gt;mine" in pages["bob"]
    for italian in (pages["ida"], pages["ugo"]):
        assert ("Non valutato" in italian, "The file" in italian) == (True, False)
