"""`lastfirst[_LATE]_USERID_FILEID_FILE`, or when it is anonymous `[LATE_]anon_CODE_FILEID_FILE`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from lessons.grading.intake.students import Student, matches, stem

DATE = r"\d\d?_20\d\d_|20\d\d_\d\d?_|\d\d?_\d\d?_20\d\d\b"
WHO = rf"(?:(?P<name>(?:(?!_\d+_).)*?)_)??(?P<late>LATE_|late_)?(?!{DATE})(?P<id>[1-9]\d*)"
PART = re.compile(
    rf"(?:(?P<late_anon>LATE_)?anon_(?P<code>[A-Za-z0-9]{{5}})|(?=.*[^\W\d_].*_\d){WHO})"
    r"_(?:(?P<file_id>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)$"
)


def read(paths: Sequence[str]) -> Iterator[tuple[str, Student]]:
    """Anyone can put two numbers in a name, so most files must fit, and their ids must agree."""
    found = dict(matches(PART, paths))
    names, files = defaultdict(set), defaultdict(set)
    for part in found.values():
        names[part["id"]].add(part["name"])
        files[part["id"], part["code"], part["file_id"]].add(stem(part["file"] or ""))
    found = {
        path: part
        for path, part in found.items()
        if len(names[part["id"]]) == len(files[part["id"], part["code"], part["file_id"]]) == 1
        if part["code"] or part["name"] or part["late"]
    }
    for path, part in found.items() if 2 * len(found) >= len(paths) else ():
        number = part["code"] or part["id"]
        student = Student(
            part["name"] or (f"anon_{number}" if part["code"] else number),
            f"Canvas {number}",
            "Canvas",
            number,
            late=bool(part["late"] or part["late_anon"]),
            anonymous=bool(part["code"]),
            label=part[0],
            is_aside=not part["file"],
            note="" if part["file"] else "They also handed in a text or a link.",
        )
        yield path, student
