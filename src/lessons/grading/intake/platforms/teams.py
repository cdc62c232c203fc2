"""`Submitted files/NAME/TITLE/Version N/FILE`, perhaps beside `Working files`."""

import re
from collections.abc import Iterator, Sequence

from lessons.grading.intake.students import Student

PATH = re.compile(r"(?i)(?P<team>|.*?/)(Submitted|(?P<draft>Working)) files/(?P<name>[^/]+)/")


def read(paths: Sequence[str]) -> Iterator[tuple[str, Student]]:
    for found in filter(None, map(PATH.match, paths)):
        name, draft = found["name"], bool(found["draft"])
        note = "They have a draft in Working files, which was not turned in." if draft else ""
        key = f"Teams {found['team']}{name}"
        yield found.string, Student(name, key, "Teams", is_aside=draft, note=note)
