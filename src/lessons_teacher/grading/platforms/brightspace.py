"""Reads Brightspace's download: `ID-ID - NAME - DATE`, as a folder or before a file's name."""

import re
from collections.abc import Sequence

from lessons_teacher.grading.intake.students import Owners, Student, match_paths

FILE_NAME = re.compile(r"(?P<id>\d+-\d+) - (?P<name>.+?) - (?:(?! - ).)*\b20\d\d\b")


def find_owners(paths: Sequence[str]) -> Owners:
    """Yield each path that Brightspace named, with its student. Its `index.html` is nobody's."""
    for path, match in match_paths(FILE_NAME, paths).items():
        key = f"Brightspace {match['id']} {match['name']}"
        yield path, Student(match["name"], key, "Brightspace", match["id"])
        yield f"{path.partition(match[0])[0]}index.html", Student("", "")
