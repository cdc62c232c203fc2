"""The school platforms whose downloads and rosters are understood, with one module for each.

To add one, write its module and give it a line in PLATFORMS. roster.py has the classes that a
module may extend, and upload.py uses them to take marks back.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lessons_teacher.grading.intake.students import Owners
from lessons_teacher.grading.platforms import blackboard, brightspace, canvas, github, moodle, teams
from lessons_teacher.grading.platforms.roster import Roster, Table


@dataclass(frozen=True)
class Platform:
    """The functions with which one platform recognises its own files."""

    # It is given the paths that no earlier platform claimed, and yields those that it knows.
    find_owners: Callable[[Sequence[str]], Owners]
    # It is given the --roster file and --column, and returns None for another platform's file.
    read_roster: Callable[[Table, str | None], Roster | None] | None = None


PLATFORMS = [  # Those whose file names cannot be mistaken come first.
    Platform(moodle.find_owners, moodle.read_roster),
    Platform(blackboard.find_owners),
    Platform(brightspace.find_owners),
    Platform(teams.find_owners),
    Platform(canvas.find_owners, canvas.read_roster),
    Platform(github.find_owners, github.read_roster),
]
