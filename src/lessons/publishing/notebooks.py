"""Turns a lesson's `lesson.md` into a notebook. docs/writing.md has the format."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from babel.messages import pofile
from nbformat import NotebookNode, v4

from lessons import catalogue, language
from lessons.checking.drills import kind_of_drill
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.result import COMMANDS
from lessons.checking.running.source import model_code
from lessons.checking.running.values import closest_name
from lessons.jupyter.rendering import render
from lessons.language import UserError

PARTS, CATALOGUES = Path(__file__).with_name("parts"), Path(__file__).with_name("locale")
BLOCK = re.compile(
    r"^```py(?:thon)?(?P<tag> +ignore-output)? *\n(?P<code>(?s:.*?))\n?^``` *$"
    r"|^@(?P<directive>(?!why\b|answer\b)\w+)(?P<words>.*)"
    r"|(?P<prose>^```(?s:.*?)^``` *$|^(?!```) *\S.*(?:\n(?!```|@\w) *\S.*)*)"
    r"|(?P<unclosed>^```)",
    re.MULTILINE,
)
TRANSLATED_IN_CODE = re.compile(
    r'\b_\((?P<f>f?)"(?P<string>.*?)"\)|(?:^|(?<=  ))# (?P<comment>.+)', re.MULTILINE
)
GUESS = re.compile(r"(?m)^(predict\(.*, *guess *=).*\)(?= *(#.*)?$)")  # The handout leaves it out.
FOLDED = {"@why": "Why? Open this after you have run it.", "@answer": "Stuck? Here is one way."}
INSTRUCTIONS = {
    "mend": "**Practice: mend it.** One line is wrong. Change it, and run the cell.",
    "gap": "**Practice: fill the gap.** Replace the `...`, and run the cell.",
    "order": "**Practice: put it in order.** The lines are shuffled. Move them, and run the cell.",
    "predict": "**Practice: predict.** Replace the `...` with the value that you expect, and run "
    "the cell.",
}
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}

Translate = Callable[[str], str]


def course() -> dict[str, "Source"]:
    """Our own lessons, by the names of their notebooks."""
    return {
        f"{number:02}_{name if number else 'start_here'}": Source(
            catalogue.folder_of(name), catalogue.load(name)
        )
        for number, name in enumerate(catalogue.CHECKABLE)
    }


@cache
def translator(code: str) -> Translate:
    """A teacher's own words are not in the catalogue, and so stay as they are."""
    if code == language.ENGLISH:
        return str
    with (CATALOGUES / f"{code}.po").open("rb") as file:
        known = {each.id: each.string for each in pofile.read_po(file) if not each.fuzzy}
    return lambda text: str(known.get(text) or text)


@dataclass(frozen=True)
class Source:
    folder: Path
    lesson: Lesson
    packed: Callable[[list[str]], str] | None = None  # A teacher's, given what `@setup` names.

    def notebook(self, code: str, solved: bool, translate: Translate | None = None) -> NotebookNode:
        writer = _Writer(self, code, solved, translate or translator(code))
        with language.speaking(code):
            cells = _merged(writer.cells(path := self.folder / "lesson.md"))
        wanted = ["@setup", *(f"@exercise {each.name}" for each in self.lesson.exercises)]
        for line in (line for line in wanted if line not in writer.written):
            raise UserError(f"{path}: it has no line `{line}`.")
        for number, cell in enumerate(cells):
            cell.id = f"cell-{number}"
            if cell.cell_type == "code" and not solved:  # So Run All goes on, should it turn red.
                cell.metadata.setdefault("tags", []).append("raises-exception")
        metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
        notebook: NotebookNode = v4.new_notebook(cells=cells, metadata=metadata)
        return notebook


class _Writer:
    def __init__(self, source: Source, code: str, solved: bool, translate: Translate) -> None:
        self._source, self._language = source, code
        self._solved, self._translate = solved, translate
        self.written: list[str] = []

    def cells(self, path: Path, **fill_in: str) -> Iterator[NotebookNode]:
        try:
            text = path.read_text("utf-8-sig")
        except UnicodeError:
            raise UserError(f"{path}: save it as UTF-8.") from None
        for block in BLOCK.finditer(text):
            try:
                yield from self._block(block, fill_in)
            except ValueError as mistake:
                line = text.count("\n", 0, block.start()) + 1
                raise UserError(f"{path}, line {line}: {mistake}") from None

    def _block(self, block: re.Match[str], fill_in: dict[str, str]) -> Iterator[NotebookNode]:
        if block["unclosed"]:
            raise ValueError("this fence is never closed.")
        if block["directive"]:
            yield from self._directive(block["directive"], block["words"].split())
        elif block["code"] is not None:
            code = self._code(block["code"])
            if re.search(r"(?m)^predict\(", code):
                yield self._prose(INSTRUCTIONS["predict"])
            for placeholder, text in fill_in.items():
                code = code.replace(f"<{placeholder}>", text)
            metadata = {"tags": ["nbval-ignore-output"]} if block["tag"] else {}
            yield v4.new_code_cell(code, metadata=metadata)
        elif (folded := block["prose"].partition(" "))[0] in FOLDED:
            summary, text = self._translate(FOLDED[folded[0]]), self._translate(folded[2])
            yield v4.new_markdown_cell(
                f"<details><summary>{summary}</summary>\n\n{text}\n\n</details>"
            )
        else:
            yield self._prose(block["prose"])

    def _directive(self, directive: str, words: list[str]) -> Iterator[NotebookNode]:
        lesson, name = self._source.lesson, " ".join(words)
        directive = _one_of(["setup", "include", "exercise", "drill"], directive, "directive")
        line = "@setup" if directive == "setup" else f"@{directive} {name}"
        if line in self.written:
            raise ValueError(f"`{line}` is here a second time.")
        self.written.append(line)
        if directive == "setup":
            [cell] = self.cells(PARTS / "setup.md", code=self._language, **self._imports(words))
            if self._source.packed:  # Folded, as its one long line would fill the screen.
                cell.metadata["jupyter"] = {"source_hidden": True}
            yield cell
        elif directive == "include":
            yield from self.cells(PARTS / f"{_one_of(['name', 'hand_in'], name, 'part')}.md")
        elif "@setup" not in self.written:
            raise ValueError("`@setup` must come before this.")
        else:
            known = {
                e.name: e for e in (lesson.drills if directive == "drill" else lesson.exercises)
            }
            yield from self._exercise(known[_one_of(list(known), name, directive)])

    def _exercise(self, exercise: Exercise) -> Iterator[NotebookNode]:
        if exercise in self._source.lesson.drills:
            yield self._prose(INSTRUCTIONS[kind_of_drill(exercise)])
        code = model_code(exercise.model) if self._solved else exercise.starter
        yield v4.new_code_cell(f'{code}\n\ncheck("{exercise.name}")')

    def _imports(self, words: list[str]) -> dict[str, str]:
        lesson, packed = self._source.lesson, self._source.packed
        module, given = {lesson.name} & {*words}, [word for word in words if word != lesson.name]
        home = lesson.exercises[0].model.__globals__
        for name in given:
            _one_of([each for each in home if each[:2] != "__"], name, "name in rules.py")
        lines = [f"from lessons import {', '.join(sorted([*COMMANDS, *module]))}"]
        lines += [f"from lessons.{lesson.name}.rules import {', '.join(given)}"] * bool(given)
        if packed:
            unpacking = f'unpack("{lesson.name}", "{packed(given)}")'
            lines = ["from lessons.folders import unpack", unpacking, *lines]
        return {"imports": "\n    ".join(lines)}

    def _prose(self, text: str) -> NotebookNode:
        cell: NotebookNode = v4.new_markdown_cell(self._translate(text))
        return cell

    def _code(self, code: str) -> str:
        def translated(match: re.Match[str]) -> str:
            if match["comment"]:
                return f"# {self._translate(match['comment'])}"
            return f'{match["f"]}"{self._translate(match["string"])}"'

        lines = []
        for line in code.split("\n"):
            mark = re.search(r" *# *(handout|solution) *(:.*)?$", line.lower())
            if not mark or (mark[1] == "solution") == self._solved:
                lines.append(line[: mark.start()] if mark else line)
        code = TRANSLATED_IN_CODE.sub(translated, "\n".join(lines))
        if golf := self._source.lesson.golf:
            code = code.replace("@golf", render(golf.our_program))
        return code if self._solved else GUESS.sub(r"\1...)", code)


def _one_of(known: list[str], name: str, what: str) -> str:
    if name in known:
        return name
    near = closest_name(name, known)
    advice = f"Did you mean `{near}`?" if near else f"Choose from: {', '.join(known) or 'none'}."
    raise ValueError(f"there is no {what} called `{name}`. {advice}")


def _merged(cells: Iterator[NotebookNode]) -> list[NotebookNode]:
    """Paragraphs share a cell, up to a heading, or the end of a folded part."""
    merged: list[NotebookNode] = []
    for cell in cells:
        both_prose = merged and merged[-1].cell_type == cell.cell_type == "markdown"
        if both_prose and cell.source[0] != "#" and not merged[-1].source.endswith("</details>"):
            merged[-1].source += f"\n\n{cell.source}"
        else:
            merged.append(cell)
    return merged
