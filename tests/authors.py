"""Lessons as their authors would write them, and as students would hand them in."""

import json
from pathlib import Path

from tests.grading.downloads import fill

HEADING = "from lessons.checking.exercise import *\nfrom . import rules\n"


def write_lesson(name, rules, exercises, source=None, before=""):
    names = [line[4:].partition("(")[0] for line in rules.split("\n") if line.startswith("def ")]
    source = source or "\n\n".join(
        ["@setup", *(f"@exercise {n}" for n in names), "@include hand_in"]
    )
    declaration = f"{HEADING}{before}LESSON = Lesson({Path(name).name!r}, 'Mine', [{exercises}])\n"
    files = {"rules.py": rules, "__init__.py": declaration, "lesson.md": source}
    return fill(Path(name), {file: text.encode() for file, text in files.items()})


def hand_in(handout, path, *answers):
    notebook = json.loads(Path(handout).read_bytes())
    for answer in answers:
        start = answer.partition("(")[0]
        [cell] = [cell for cell in notebook["cells"] if "".join(cell["source"]).startswith(start)]
        cell["source"] = answer
    fill(Path(), {path: json.dumps(notebook).encode()})


def notebook_after(handout, *code):
    """A handout's bytes, with these code cells added at its end."""
    notebook = json.loads(Path(handout).read_bytes())
    notebook["cells"] += [{"cell_type": "code", "source": each} for each in code]
    return json.dumps(notebook).encode()
