"""Reads Blackboard's download: `TITLE_USER_attempt_DATE_FILE`, and a `.txt` receipt for each."""

import re
from collections import defaultdict
from collections.abc import Sequence

from lessons_teacher.grading.intake.students import (
    Owners,
    Student,
    match_paths,
    without_shared_prefix,
)

FILE_NAME = re.compile(r"(?P<start>.+_.+?)_(attempt|tentativo)_\d{4}(-\d\d){5}(?P<receipt>\.txt$)?")


def find_owners(paths: Sequence[str]) -> Owners:
    """Yield each path that Blackboard named, with its student.

    The student is named by their user name. A receipt is marked as an extra, and not as work.
    """
    by_folder: defaultdict[str, dict[str, re.Match[str]]] = defaultdict(dict)
    for path, match in match_paths(FILE_NAME, paths).items():
        by_folder[path.partition(match[0])[0]][path] = match
    for matches in by_folder.values():
        # TITLE and USER may both hold underscores, so the title is whatever everybody shares.
        users = without_shared_prefix({match["start"] for match in matches.values()}, "_")
        for path, match in matches.items():
            user, key = users[match["start"]], f"Blackboard {match['start']}"
            yield path, Student(user, key, "Blackboard", user, is_extra=bool(match["receipt"]))
