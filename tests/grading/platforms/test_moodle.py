"""Marks and feedback, from Moodle's download and back to Moodle."""

import pytest

from tests.grading.downloads import read_gradebook, solved
from tests.grading.platforms import importers
from tests.grading.platforms.samples import (
    MOODLE,
    UPLOAD,
    as_csv,
    worksheet,
)


@pytest.mark.parametrize(
    ("site", "maximum", "saving"),
    [
        ("en", "7.00", {}),
        ("en", "7,00", {"delimiter": "\t", "encoding": "utf-16", "above": "4B\n\n"}),
        ("it", "7,00", {"delimiter": ";", "encoding": "cp1252"}),
        ("it", "7", {"delimiter": ";", "above": "sep=;\r\n"}),
    ],
)
def test_moodle_imports_each_mark_and_sheet_for_the_right_student(
    grade_zip, tmp_path, site, maximum, saving
):
    before = worksheet(site, maximum)
    run = grade_zip(MOODLE, "--roster r.csv --upload up", as_csv(before, **saving))
    content = (tmp_path / "up/grades.csv").read_bytes()
    taken = importers.moodle_grades(content, site, 7)
    assert taken == {
        4101: (5.6, "<p>4 out of 5. The details are in feedback.html.</p>"),
        4102: (0, "<p>0 su 5. I dettagli sono in feedback.html.</p>"),
        4103: (7, before[3][-1]),
    }
    after = importers.rows_of(content)
    # Only the marked rows go back, changed in nothing but the grade and the comment.
    assert sorted(r[:4] + r[5:-1] for r in after) == sorted(r[:4] + r[5:-1] for r in before[:4])
    sheets = importers.moodle_feedback(tmp_path / "up/feedback.zip", range(4101, 4107))
    assert sorted(sheets) == [(id, "feedback.html") for id in (4101, 4102, 4103, 4104, 4106)]
    assert "4 out of 5" in sheets[4101, "feedback.html"]
    for words in [
        "Layout: Moodle",
        "Absent: Abe, Sent (4105)",
        "Not on the roster: New Comer",
        "No mark for Pia Df (4104): The file is a PDF",
        "No mark for Other Lesson (4106): they did not hand in annalyn",
        "for Ann Lee (4103) the best hand-in counts",
        "Upload grading worksheet",
    ]:
        assert words in run.said
    rows = read_gradebook(tmp_path / "grades.csv")
    assert list(rows[0])[-5:] == ["notes", "platform_id", "late", "e-mail", "note-kinds"]
    assert [row["platform_id"] for row in rows if row["late"]] == ["4101"]


GERMAN = "ID|Vollständiger Name|Status|Gruppe|Bewertung|Bestwertung|Bewertung kann geändert werden|Zuletzt geändert (Bewertung)"


def german_worksheet(people, without=(), word="Teilnehmer/in"):
    """A worksheet with a row for each `id: (name, group)`, less the columns in `without`."""
    header = GERMAN.split("|")
    rows = [
        [f"{word}{id}", name, "Abgegeben", group, "", "10,00", "Ja", "-"]
        for id, (name, group) in people.items()
    ]
    kept = [index for index, title in enumerate(header) if title not in without]
    return as_csv([[row[index] for index in kept] for row in [header, *rows]])


def download_of(*labels):
    return {f"{label}_assignsubmission_file/a.ipynb": solved() for label in labels}


def uploaded_marks(folder):
    header, *rows = importers.rows_of((folder / "up/grades.csv").read_bytes())
    return {row[0]: row[header.index("Bewertung")] for row in rows}


IN_GERMAN = f"{UPLOAD} --column Bewertung"
GROUPS = {
    1: ("Jan Roth", "Blau"),
    2: ("Eva Lang", "Rot"),
    3: ("Rot Berg", "Standard-Gruppe"),
    4: ("Ida Kurz", "TeilnehmerB"),
}


@pytest.mark.parametrize("without", [(), ["Vollständiger Name"]], ids=["named", "blind"])
@pytest.mark.parametrize(
    "labels",
    [["Rot_1", "Blau_2"], ["Rot_2"], ["Rot_3"], ["Rot_77"], ["Standard-Gruppe"], ["TeilnehmerB_1"]],
)
def test_a_group_assignment_is_refused_in_any_language(grade_zip, tmp_path, labels, without):
    run = grade_zip(download_of(*labels), IN_GERMAN, german_worksheet(GROUPS, without))
    assert (run.status, "group assignment" in run.said) == (2, True)
    assert not (tmp_path / "up").exists()


@pytest.mark.parametrize("name", ["Blau", "Roth", "Eva Roth", "Группа А"])  # noqa: RUF001
def test_a_hand_in_whose_name_is_not_its_rows_gets_no_mark(grade_zip, tmp_path, name):
    roster = german_worksheet(GROUPS, without=["Gruppe"])
    run = grade_zip(download_of(f"{name}_1", "Eva Lang_2"), IN_GERMAN, roster)
    assert uploaded_marks(tmp_path) == {"Teilnehmer/in2": "10,00"}
    sheets = importers.moodle_feedback(tmp_path / "up/feedback.zip", GROUPS)
    assert list(sheets) == [(2, "feedback.html")]
    assert f"Not on the roster: {name}," in run.said
    assert "may be someone else's" in run.said


def test_honest_names_get_their_marks_and_the_rosters_spelling(grade_zip, tmp_path):
    spellings = {  # In the download, and in the worksheet.
        "Ugo DAngelo": "Ugo D'Angelo",
        "Ann Lee": "Ann_Lee",
        "Bo  Co": 'Bo & "Co"',
        "王芳": "王芳",
        "Иван Петров": "Петров, Иван",
        "محمد علي": "محمد علي",
        "Eva Maria Lang": "Eva Lang",
        "Łukasz 李": "?ukasz ?",
    }
    download = download_of(*(f"{name}_{id}" for id, name in enumerate(spellings, 1)))
    people = {id: (name, "") for id, name in enumerate(spellings.values(), 1)}
    grade_zip(download, IN_GERMAN, german_worksheet(people, without=["Gruppe"]))
    assert uploaded_marks(tmp_path) == {f"Teilnehmer/in{id}": "10,00" for id in people}
    shown = {row["platform_id"]: row["student"] for row in read_gradebook(tmp_path / "grades.csv")}
    assert [shown[str(id)] for id in people] == [*list(spellings.values())[:-1], "Łukasz 李"]


@pytest.mark.parametrize("without", [["Gruppe"], ["Gruppe", "Vollständiger Name"]])
@pytest.mark.parametrize(
    ("word", "labels"),
    [
        ("Teilnehmer/in", ["Teilnehmerin_1", "Teilnehmerin_2"]),
        ("Deltagare ", ["Deltagare_1"]),
        ("Người tham gia ", ["Người tham gia_1", "Người tham gia_2"]),
    ],
)
def test_blind_marking_gets_marks_and_shows_no_name(grade_zip, tmp_path, word, labels, without):
    grade_zip(download_of(*labels), IN_GERMAN, german_worksheet(GROUPS, without, word))
    assert uploaded_marks(tmp_path) == {word + label[-1]: "10,00" for label in labels}
    for row, label in zip(read_gradebook(tmp_path / "grades.csv"), labels, strict=True):
        assert row["student"] in (label, label[:-2])


@pytest.mark.parametrize(
    ("site", "status"),
    [
        ("en", "Draft (not submitted) - Assignment is overdue by: 2 days"),
        ("it", "Bozza (non consegnato) - Consegna in ritardo da: 2 giorni"),
    ],
)
def test_a_draft_is_noted_as_a_draft_and_not_as_late(grade_zip, tmp_path, site, status):
    roster = worksheet(site, "10")
    roster[3][3] = status
    run = grade_zip(download_of("Ann Lee_4103"), UPLOAD, as_csv(roster))
    [row] = read_gradebook(tmp_path / "grades.csv")
    assert (row["notes"], row["late"]) == ("This is a draft, which they have not submitted.", "")
    assert "Draft: Ann Lee (4103) has not submitted" in run.said


def test_a_regrade_says_what_moodle_needs_before_it_changes_a_mark(grade_zip):
    roster = worksheet("en", "10.00")
    roster[3][4] = "4.00"
    said = grade_zip(download_of("Ann Lee_4103"), f"{UPLOAD} --replace-marks", as_csv(roster)).said
    assert "To be changed: Ann Lee (4103) has 4.00, and the upload gives 10.00." in said
    assert "regrade from a fresh worksheet" in said
    assert "Allow updating records that have been modified more recently" in said


@pytest.mark.parametrize("cell", ["", "ten", "0", "1000"])
@pytest.mark.parametrize(("row", "named"), [(1, "Nicolò Ré (4102)"), (3, "Ann Lee (4103)")])
def test_a_bad_maximum_grade_is_refused_with_its_row(grade_zip, cell, row, named):
    roster = worksheet("en", "10.00")
    roster[row][5] = cell
    run = grade_zip(MOODLE, UPLOAD, as_csv(roster))
    assert run.status == 2
    assert f"row for {named} has {cell!r} as its maximum grade, where others have 10." in run.said
