"""Options and rosters that cannot lead to an upload are refused before any grading."""

import pytest

from tests.grading.downloads import solved
from tests.grading.platforms.samples import (
    CANVAS,
    ENGLISH_WORKSHEET,
    FROM_CANVAS,
    MOODLE,
    UPLOAD,
    as_csv,
    as_csv_with,
)


@pytest.mark.parametrize(
    ("download", "options", "roster", "words"),
    [
        (FROM_CANVAS, UPLOAD, as_csv(CANVAS), "--column:\n  Quiz (7)\n  Camp (1) (88)"),
        (FROM_CANVAS, f"{UPLOAD} --column Qiz", as_csv(CANVAS), "Quiz (7)"),
        (FROM_CANVAS, UPLOAD, as_csv(ENGLISH_WORKSHEET), "not a Moodle download"),
        ({"Ann Lee.ipynb": solved()}, UPLOAD, as_csv(ENGLISH_WORKSHEET), "no ids to match"),
        (MOODLE, UPLOAD, b"Ann Lee", "A list of names has no ids"),
        (MOODLE, UPLOAD, b"PK\x03\x04", "Save it as .xlsx or CSV"),
        (MOODLE, UPLOAD, b"", "is empty"),
        (MOODLE, UPLOAD, as_csv_with(ENGLISH_WORKSHEET, "10.00", "Poor\nGood"), "no maximum"),
        (MOODLE, UPLOAD, as_csv_with(ENGLISH_WORKSHEET, "ID number", "Group"), "group assignment"),
        (MOODLE, UPLOAD, as_csv_with(ENGLISH_WORKSHEET, "4102", "4101"), "2 rows with the id 4101"),
        (
            MOODLE,
            UPLOAD,
            as_csv_with(ENGLISH_WORKSHEET, "Last modified (grade)", "x"),
            "Last modified (grade)",
        ),
        (MOODLE, "--upload up", b"", "needs --roster"),
        (MOODLE, "--roster r.csv --gradebook r.csv", as_csv(ENGLISH_WORKSHEET), "cannot both be"),
        (MOODLE, "--roster none.csv", b"", "no file or folder"),
        (
            dict(list(MOODLE.items())[-2:]),
            UPLOAD,
            as_csv(ENGLISH_WORKSHEET),
            "--only annalyn or --only sorry",
        ),
        (MOODLE, "--only feed,tik", b"", "Did you mean tick?"),
    ],
    ids=range(16),
)
def test_an_upload_that_cannot_work_is_refused_before_grading(
    grade_zip, tmp_path, download, options, roster, words
):
    run = grade_zip(download, options, roster)
    assert (run.status, words in run.said) == (2, True), run.said
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.zip", "r.csv"]
