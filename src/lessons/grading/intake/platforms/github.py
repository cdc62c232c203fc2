"""A clone for each student, called `ASSIGNMENT-USER`."""

import re
from collections.abc import Iterator, Sequence

from lessons.grading.intake.students import Student, after_shared_start, stem

CLONE = re.compile(r"(.*?[^/]-[^/]+)/(\.git|README\.md|pyproject\.toml)")


def read(paths: Sequence[str]) -> Iterator[tuple[str, Student]]:
    roots = {found[1] for found in map(CLONE.fullmatch, paths) if found}
    # One inside another is the student's own. One round others is the teacher's.
    inner = {root: {other for other in roots if other.startswith(f"{root}/")} for root in roots}
    roots -= {root for root in roots if len({each.rpartition("/")[2] for each in inner[root]}) > 1}
    roots -= {other for root in roots for other in inner[root]}
    names = {root: stem(root.rpartition("/")[2]) for root in roots}
    users = after_shared_start(set(names.values()), "-")
    for root, name in names.items() if len(users) > 1 else ():
        user = users[name]
        for path in paths if user != name else ():
            if path.startswith(f"{root}/"):
                yield path, Student(user, f"GitHub {name}", "GitHub Classroom", user)
