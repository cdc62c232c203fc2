"""`TITLE_USER_attempt_YYYY-MM-DD-HH-MM-SS_FILE`, and a `.txt` receipt for each attempt."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from lessons.grading.intake.students import Student, after_shared_start, matches

PART = re.compile(r"(?P<start>.+_.+?)_(attempt|tentativo)_\d{4}(-\d\d){5}(?P<receipt>\.txt$)?")


def read(paths: Sequence[str]) -> Iterator[tuple[str, Student]]:
    downloads: defaultdict[str, dict[str, re.Match[str]]] = defaultdict(dict)
    for path, part in matches(PART, paths):
        downloads[path.partition(part[0])[0]][path] = part
    for found in downloads.values():
        # Both may hold underscores, so the title is whatever everybody shares.
        users = after_shared_start({part["start"] for part in found.values()}, "_")
        for path, part in found.items():
            user, key = users[part["start"]], f"Blackboard {part['start']}"
            yield path, Student(user, key, "Blackboard", user, is_aside=bool(part["receipt"]))
