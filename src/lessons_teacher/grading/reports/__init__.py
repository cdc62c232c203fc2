"""Writes the results: the gradebook, the pages that people read, and the files on disk."""

from pathlib import Path

from lessons.jupyter.rendering import add_templates

add_templates(
    "grade-reports", Path(__file__).with_name("templates")
)  # No lesson can have that name.
