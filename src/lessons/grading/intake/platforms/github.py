"""A clone for each student, side by side, each called `ASSIGNMENT-USER`."""

import re
from collections.abc import Iterator, Sequence

from lessons.grading.intake.students import Student, after_shared_start, shared_start, stem

TOP = re.compile(r"([A-Za-z0-9_.]+-[\w.-]+)/(\.git|README\.md|pyproject\.toml)")


def read(paths: Sequence[str]) -> Iterator[tuple[str, Student]]:
    in_folders = [path.split("/") for path in paths if path.endswith(".ipynb")]
    level = shared_start([parts[:-1] for parts in in_folders])
    below = {path: "/".join(path.split("/")[level:]) for path in paths}
    clones = {stem(found[1]) for found in map(TOP.fullmatch, below.values()) if found}
    users = after_shared_start(clones, "-") if len(clones) > 1 else {}
    for path, rest in below.items():
        clone = stem(rest.partition("/")[0])
        if (user := users.get(clone, clone)) != clone:
            yield path, Student(user, f"GitHub {clone}", "GitHub Classroom", user)
