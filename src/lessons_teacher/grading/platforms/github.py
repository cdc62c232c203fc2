"""Reads GitHub Classroom's roster, and its clones: one for each student, `ASSIGNMENT-USER`."""

import re
from collections.abc import Sequence

from lessons.checking.running.values import shared_prefix_length
from lessons_teacher.grading.intake import students
from lessons_teacher.grading.platforms.roster import Entry, Roster, Table, simplify

TOP_OF_A_CLONE = re.compile(r"([A-Za-z0-9_.]+-[\w.-]+)/(\.git|README\.md|pyproject\.toml)")


def find_owners(paths: Sequence[str]) -> students.Owners:
    """Yield each path that is in one of several clones side by side, with its student.

    The student's name and id are the clone's name, without the start that all the clones share.
    """
    notebook_folders = [path.split("/")[:-1] for path in paths if path.endswith(".ipynb")]
    depth = shared_prefix_length(notebook_folders)
    inner_paths = {path: "/".join(path.split("/")[depth:]) for path in paths}
    tops = filter(None, map(TOP_OF_A_CLONE.fullmatch, inner_paths.values()))
    clones = {students.stem(top[1]) for top in tops}
    users = students.without_shared_prefix(clones, "-") if len(clones) > 1 else {}
    for path, inner_path in inner_paths.items():
        clone = students.stem(inner_path.partition("/")[0])
        user = users.get(clone, clone)
        if user != clone:
            yield path, students.Student(user, f"GitHub {clone}", "GitHub Classroom", user)


def read_roster(table: Table, _column: str | None) -> Roster | None:
    """Read a table as GitHub Classroom's roster, or return None if it is not one.

    A student's name is the `identifier`, which the teacher chose. The `name` is their profile's.
    """
    for index, header in enumerate(table):
        titles = list(map(simplify, header))
        if "identifier" in titles and "github username" in titles:
            entries = []
            for row in table[index + 1 :]:
                cells = dict(zip(titles, map(str.strip, row), strict=False))
                user = cells.get("github username", "")
                entries.append(Entry(cells.get("identifier") or user, user, row))
            return Roster(entries)
    return None
