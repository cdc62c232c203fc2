"""The gradebook: a CSV file that Excel opens properly, and in which nothing is a formula."""

import csv
import io
import os
import re
from collections.abc import Sequence
from pathlib import Path

from lessons.catalogue import LESSONS
from lessons.grading.marks import Row

# Also after a semicolon or a line break, which start a new cell in some countries' Excel.
FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")  # noqa: RUF001


def write_gradebook(rows: Sequence[Row], path: Path) -> Path:
    """Returns where it was written: beside `path`, if Excel has that file open and locked."""
    present = {row.lesson for row in rows}
    exercises = [e.name for name in LESSONS if name in present for e in LESSONS[name].exercises]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["student", "file", "lesson", "score", "out_of", *exercises, "notes"])
    for row in rows:
        marks = {} if row.cause else row.marks
        statuses = [marks[name].status if name in marks else "" for name in exercises]
        who = [_as_text(row.handin.student), _as_text(row.handin.file), row.lesson]
        writer.writerow([*who, row.score, row.out_of, *statuses, _as_text(" | ".join(row.notes))])

    draft = path.with_name(f"{path.stem}.{os.getpid()}{path.suffix}")
    try:
        draft.write_bytes(text.getvalue().encode("utf-8-sig"))  # Excel needs the BOM for accents.
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    try:
        return draft.replace(path)
    except PermissionError:
        return draft


def _as_text(value: str) -> str:
    return FORMULA_START.sub(r"\1'", value.replace("\0", ""))
