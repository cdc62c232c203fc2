"""Turns a lesson's source in course/ into a notebook. docs/architecture.md has the format."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from nbformat import NotebookNode, v4

from lessons import catalogue, language
from lessons.checking.running.source import model_code, starter_code
from lessons.rendering import render

LESSONS = {name: catalogue.load(name) for name in catalogue.CHECKABLE}
EXERCISES = {each.name: each for lesson in LESSONS.values() for each in lesson.exercises}
ROOT = Path(__file__).parents[1]
COURSE = ROOT / "course"
BLOCK = re.compile(
    r"^```python(?P<tag> ignore-output)?\n(?P<code>(?s:.*?))\n```$|(?P<prose>(?:.+\n?)+)", re.M
)
TRANSLATED_IN_CODE = re.compile(
    r'_\((?P<f>f?)"(?P<string>.*?)"\)|(?:^|(?<=  ))# (?P<comment>.+)', re.M
)
FOLDED = {"@why": "Why? Open this after you have run it.", "@answer": "Stuck? Here is one way."}
TOOLS = ["check", "hint", "progress", "set_language", "solution", "starter", "watch"]
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}

Translate = Callable[[str], str]


def sources() -> list[Path]:
    return sorted(COURSE.glob("*.md"))


def build(source: Path, code: str, solved: bool, translate: Translate) -> NotebookNode:
    with language.speaking(code):
        cells = _merged(_cells(_expanded(source, code), solved, translate))
    for number, cell in enumerate(cells):
        cell.id = f"{source.stem}-{number}"
        if cell.cell_type == "code" and not solved:  # So Run All goes on, should it turn red.
            cell.metadata.setdefault("tags", []).append("raises-exception")
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    return v4.new_notebook(cells=cells, metadata=metadata)


def _expanded(source: Path, code: str) -> str:
    def part(name: str) -> str:
        return (COURSE / "parts" / f"{name}.md").read_text(encoding="utf-8").strip()

    def setup(match: re.Match[str]) -> str:
        lesson, constants = match[1].split()[:1], match[1].split()[1:]
        names = ", ".join(sorted([*TOOLS, *lesson]))
        names += "".join(f"\n    from lessons.{lesson[0]} import {name}" for name in constants)
        return part("setup").replace("NAMES", names).replace("LANGUAGE", code)

    text = re.sub(r"(?m)^@include (\w+)$", lambda m: part(m[1]), source.read_text(encoding="utf-8"))
    return re.sub(r"(?m)^@setup(.*)$", setup, text)


def _cells(text: str, solved: bool, translate: Translate) -> Iterator[NotebookNode]:
    for block in BLOCK.finditer(text):
        prose = (block["prose"] or "").strip()
        if block["code"]:
            metadata = {"tags": ["nbval-ignore-output"]} if block["tag"] else {}
            yield v4.new_code_cell(_code(block["code"], solved, translate), metadata=metadata)
        elif prose.startswith("@exercise "):
            exercise = EXERCISES[prose.split()[1]]
            code = (model_code if solved else starter_code)(exercise.model)
            yield v4.new_code_cell(f'{code}\n\ncheck("{exercise.name}")')
        elif (folded := prose.partition(" "))[0] in FOLDED:
            summary, text = translate(FOLDED[folded[0]]), translate(folded[2])
            yield v4.new_markdown_cell(
                f"<details><summary>{summary}</summary>\n\n{text}\n\n</details>"
            )
        else:
            yield v4.new_markdown_cell(translate(prose))


def _code(code: str, solved: bool, translate: Translate) -> str:
    def translated(match: re.Match[str]) -> str:
        if match["comment"]:
            return f"# {translate(match['comment'])}"
        return f'{match["f"]}"{translate(match["string"])}"'

    def our_golf(match: re.Match[str]) -> str:
        return render(LESSONS[match[1]].golf.our_program)

    keep, drop = ("  #solution", "  #handout") if solved else ("  #handout", "  #solution")
    lines = [line.removesuffix(keep) for line in code.split("\n") if not line.endswith(drop)]
    return re.sub(r"@golf (\w+)", our_golf, TRANSLATED_IN_CODE.sub(translated, "\n".join(lines)))


def _merged(cells: Iterator[NotebookNode]) -> list[NotebookNode]:
    """Paragraphs share a cell, up to the next heading."""
    merged: list[NotebookNode] = []
    for cell in cells:
        both_prose = merged and merged[-1].cell_type == cell.cell_type == "markdown"
        if both_prose and not cell.source.startswith("#"):
            merged[-1].source += f"\n\n{cell.source}"
        else:
            merged.append(cell)
    return merged
