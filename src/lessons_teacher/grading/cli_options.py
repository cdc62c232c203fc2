"""The command-line options that `lessons grade` and `pytest --nbval` share.

Every run of `lessons` or of pytest loads this module, so it imports nothing of ours.
"""

from collections.abc import Callable

OPTIONS = {  # Each with the name of its value, and its help.
    "--gradebook": ("FILE", "write a row for every hand-in, as .csv or .xlsx"),
    "--reports": ("FOLDER", "write feedback sheets and a class page"),
    "--json": ("FILE", "write the gradebook's rows as JSON, with each exercise's card"),
    "--lesson": ("FOLDER", "a lesson of your own; give the option once for each"),
    "--only": ("NAMES", "grade just these exercises or lessons, e.g. feed,rest,tick"),
    "--roster": (
        "FILE",
        "Moodle's grading worksheet, Canvas's gradebook export, or a list of names",
    ),
    "--marks": ("FILE", "your own marks and comments; give the option once for each file"),
    "--upload": ("FOLDER", "write the roster with its marks, and a zip of feedback, to upload"),
    "--column": ("NAME", "the roster's column for the marks, where it has several assignments"),
    "--zip-encoding": ("NAME", "the code page of names in a Windows zip, e.g. cp852"),
}
REPEATED = ("--lesson", "--marks")


def add_options(add: Callable[..., object]) -> None:
    """Declare every option through `add`: argparse's `add_argument` or pytest's `addoption`."""
    for option, (value, help) in OPTIONS.items():
        add(option, metavar=value, help=help, action="append" if option in REPEATED else "store")
    add(
        "--replace-marks", action="store_true", help="upload over marks that the roster has already"
    )
