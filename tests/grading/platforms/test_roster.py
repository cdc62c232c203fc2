"""Rosters that only show who is missing: a list of names, and GitHub Classroom's."""

import cProfile
import pstats
import re
from itertools import product

import pytest

from lessons_teacher.grading.platforms.upload import Attendance, read_roster
from tests.grading.downloads import fill, read_gradebook, read_zip, solved, zipped
from tests.grading.platforms.samples import (
    as_csv,
)


@pytest.mark.parametrize(
    "roster",
    [
        "1. Maria Rossi\n2) Nicolò Ré\nUgo Verdi\n".encode("cp1252"),
        "Rossi, Maria\r\nRÉ, Nicolo\r\n\r\nUgo Verdi".encode("utf-8-sig"),
        "N.;Cognome;Nome;Email\n1;Rossi;Maria;m@x\n2;Ré;Nicolò;n@x\n007;Ugo;Verdi;u@x".encode(),
    ],
)
def test_a_list_of_names_shows_who_is_missing(grade_zip, roster):
    download = {
        "rossimaria_1_2_a.pdf": b"%PDF",
        "rénicolò_3_4_a.pdf": b"%PDF",
        "zed_5_6_a.pdf": b"%PDF",
    }
    said = grade_zip(download, "--roster r.csv", roster).said
    assert re.findall(r"(?:Absent|Not on the roster): [\w ]+", said) == [
        "Absent: Ugo Verdi",
        "Not on the roster: zed",
    ]


def test_a_list_gives_its_spelling_but_never_another_students_name(grade_zip, tmp_path):
    download = dict.fromkeys(
        ["Ugo DAngelo_2_assignsubmission_file/a.pdf", "Zed_3_assignsubmission_file/a.pdf"], b"%PDF"
    )
    roster = b"N.,Name\n1,Ugo D'Angelo\n2,Ann Lee\n3,Bo Yu"
    said = grade_zip(download, "--roster r.csv", roster).said
    assert [row["student"] for row in read_gradebook(tmp_path / "grades.csv")] == [
        "Ugo D'Angelo",
        "Zed",
    ]
    assert "Absent: Ann Lee" in said


def test_namesakes_on_a_list_each_need_a_hand_in(grade_zip):
    download = {"leeann_1_2_a.pdf": b"%PDF", "leeann_3_4_a.pdf": b"%PDF"}
    said = grade_zip(download, "--roster r.csv", b"Ann Lee\nLee Ann\nAnn Lee").said
    assert re.findall(r"(?:Absent|Not on the roster): .*", said) == ["Absent: Ann Lee"]


@pytest.mark.parametrize("first", ["Ann Lee", "s1234"])
def test_github_classrooms_roster_is_matched_on_user_names(grade_zip, tmp_path, first):
    roster = [
        ["identifier", "github_username", "github_id", "name"],
        [first, "Ann-99", "501", "annie"],
        ["Bo Yu", "", "", ""],
        ["Cy Lo", "cy", "502", "Cy"],
    ]
    download = {}
    for user in ("ann-99", "zed"):
        download |= {f"hw-1-{user}/README.md": b"Hi", f"hw-1-{user}/a.ipynb": solved()}
    said = grade_zip(download, "--roster r.csv", as_csv(roster)).said
    rows = read_gradebook(tmp_path / "grades.csv")
    assert [(row["student"], row["score"]) for row in rows] == [(first, "5"), ("zed", "5")]
    assert re.findall(r"(?:Absent|Not on the roster): [\w ()]+", said) == [
        "Absent: Bo Yu",
        "Absent: Cy Lo (cy)",
        "Not on the roster: zed",
    ]


def test_matching_twice_as_many_names_takes_twice_as_many_calls(tmp_path):
    def calls_to_match(count):
        names = [f"Ann {''.join(letters)}" for letters in product("bcdfgh", repeat=4)][:count]
        handins = read_zip(tmp_path, zipped({f"{name}.ipynb": b"" for name in names}))
        fill(tmp_path, {"r.csv": "\n".join(reversed(names)).encode()})
        with cProfile.Profile() as profile:
            attendance = Attendance(read_roster(tmp_path / "r.csv", None), handins)
        assert len(attendance.matches) == count
        return pstats.Stats(profile).total_calls

    assert calls_to_match(400) < 2.2 * calls_to_match(200)
