"""Reads Teams' download: `Submitted files/NAME/...`, perhaps beside `Working files/NAME/...`."""

import re
from collections.abc import Sequence

from lessons_teacher.grading.intake.students import Owners, Student

PATH = re.compile(r"(?i)(?P<team>|.*?/)(Submitted|(?P<draft>Working)) files/(?P<name>[^/]+)/")


def find_owners(paths: Sequence[str]) -> Owners:
    """Yield each path that is in a student's Teams folder, with that student."""
    for match in filter(None, map(PATH.match, paths)):
        name, is_draft = match["name"], bool(match["draft"])
        note = "working-files" if is_draft else ""
        key = f"Teams {match['team']}{name}"
        yield match.string, Student(name, key, "Teams", is_extra=is_draft, note=note)
