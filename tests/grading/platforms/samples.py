"""Downloads and rosters as Moodle and Canvas make them."""

import csv
import io

from tests.grading.downloads import notebook, solved
from tests.grading.platforms import importers
from tests.support import NOTEBOOKS, answers

WRONG = solved(instead=["def can_spy(k, a, p): return k and a and p  # <b>mine"])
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
        4106: "Other Lesson",
    }
    rows = [
        [f"{word}{id}", name, "007", "", "", maximum, "Yes", "lunedì, 1:00", "-", ""]
        for id, name in names.items()
    ]
    rows[1][3], rows[2][-1] = late[site], 'My own "words";\ntwo lines'
    return [WORKSHEETS[site].split("|"), *rows]


def as_csv(rows, delimiter=",", encoding="utf-8-sig", above=""):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return (above + text.getvalue()).encode(encoding)


def as_csv_with(table, old, new):
    """The table as a file, with one text replaced by another in every cell."""
    return as_csv([[cell.replace(old, new) for cell in row] for row in table])


ENGLISH_WORKSHEET = worksheet("en", "10.00")
UPLOAD = "--roster r.csv --upload up"
FROM_CANVAS = {"ann_11_2_a.ipynb": solved()}
