"""Downloads made to order, and gradebooks read back."""

import csv
import io
import json
import zipfile

from lessons_teacher.grading.intake.handins import gather
from tests.support import LESSONS, answers, notebook_of

SETUP = "from lessons import annalyn, check"
RIGHT = [f"{answer}  # mine" for answer in answers("annalyn")]


def notebook(*cells):
    return json.dumps(notebook_of(*cells), ensure_ascii=False, indent=1).encode()


def right_except(*instead):
    """Annalyn's answers, with each of these cells in place of the right one."""
    return [cell if cell in instead else f"{cell}  # mine" for cell in answers("annalyn", *instead)]


def solved(*before, after=(), instead=()):
    return notebook(SETUP, *before, *right_except(*instead), *after)


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).mkdir() if name.endswith("/") else (folder / name).write_bytes(content)
    return folder


def read_zip(folder, content, encoding=None):
    return gather([fill(folder, {"class.zip": content}) / "class.zip"], LESSONS, encoding)


def read_gradebook(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
