"""`ID-ID - NAME - DATE - FILE`, or that as a folder, and an `index.html`."""

import re
from collections.abc import Iterator, Sequence

from lessons.grading.intake.students import Student, matches

PART = re.compile(r"(?P<id>\d+-\d+) - (?P<name>.+?) - (?:(?! - ).)*\b20\d\d\b")


def read(paths: Sequence[str]) -> Iterator[tuple[str, Student]]:
    for path, part in matches(PART, paths):
        key = f"Brightspace {part['id']} {part['name']}"
        yield path, Student(part["name"], key, "Brightspace", part["id"])
        yield f"{path.partition(part[0])[0]}index.html", Student("", "", is_aside=True)
