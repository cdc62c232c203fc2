"""A reader for each school platform. It gets a whole download's paths, and claims its own."""

from lessons.grading.intake.platforms import blackboard, brightspace, canvas, github, moodle, teams

# Those whose names cannot be mistaken come first. Google's has no ids, so `folders` reads it.
READERS = [moodle.read, blackboard.read, brightspace.read, teams.read, canvas.read, github.read]
