"""Turns a lesson's `lesson.md` into a notebook. docs/writing.md has the format."""

import mimetypes
import re
from base64 import b64encode
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from babel.messages import pofile

from lessons import catalogue, language
from lessons.checking.drills import kind_of_drill
from lessons.checking.exercise import Lesson
from lessons.checking.result import COMMANDS
from lessons.checking.running.source import BLANK
from lessons.checking.running.values import closest_name
from lessons.jupyter.rendering import render
from lessons.language import UserError

PARTS, CATALOGUES = Path(__file__).with_name("parts"), Path(__file__).with_name("locale")
# One block of lesson.md: a Python cell, an @directive, a paragraph, or a fence that never closes.
BLOCK = re.compile(
    r"^```py(?:thon)?(?P<tag> +ignore-output)? *\n(?P<code>(?s:.*?))\n?^``` *$"
    r"|^@(?P<directive>(?!why\b|answer\b)\w+)(?P<words>.*)"
    r"|(?P<prose>^```(?s:.*?)^``` *$|^(?!```) *\S.*(?:\n(?!```|@\w) *\S.*)*)"
    r"|(?P<unclosed>^```)",
    re.MULTILINE,
)
# What is translated inside a code cell: strings in `_("...")`, and comments.
TRANSLATED_IN_CODE = re.compile(
    r'\b_\((?P<f>f?)"(?P<string>.*?)"\)|(?:^|(?<=  ))# (?P<comment>.+)', re.MULTILINE
)
GUESS = re.compile(r"(?m)^(predict\(.*, *guess *=).*\)(?= *(#.*)?$)")  # The handout leaves it out.
# A picture's file, in Markdown or in HTML. The first part passes over what is marked as code.
PICTURE = re.compile(
    r"(`+)(?s:.*?)\1"
    r"""|(?P<start>!\[[^\]]*\]\(|<img\b[^>]*?\bsrc=["'])(?P<name>[^"')]+?)(?= *["')])"""
)
# A comment that keeps its line out of the other notebook.
ONLY_IN = re.compile(r" *# *(?P<notebook>handout|solution) *(:.*)?$", re.IGNORECASE)
# Paragraphs that start with these words are folded away, behind these summaries.
FOLDED = {"@why": "Why? Open this after you have run it.", "@answer": "Stuck? Here is one way."}
INSTRUCTIONS = {
    "mend": "**Optional practice: fix it.** One line is wrong. Change it, and run the cell.",
    "gap": "**Optional practice: fill the gap.** Replace the blank, `____`, and run the cell.",
    "order": "**Optional practice: put it in order.** The lines are shuffled. Move them, and run "
    "the cell.",
    "predict": "**Optional practice: predict.** Replace the blank, `____`, with the value "
    "that you expect, and run the cell.",
}
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}

Translate = Callable[[str], str]


@dataclass
class Cell:
    kind: str  # "code" or "markdown".
    source: str
    metadata: dict[str, Any] = field(default_factory=dict)


def course() -> dict[str, "LessonSource"]:
    """Return the course's own lessons in order, by the names of their notebooks."""
    return {
        f"{number:02}_{name if number else 'start_here'}": LessonSource(
            catalogue.folder_of(name), catalogue.load(name)
        )
        for number, name in enumerate(catalogue.CHECKABLE)
    }


@cache
def translator(language_code: str) -> Translate:
    """Return a function that translates the course's text. Text that it does not know is kept."""
    if language_code == language.ENGLISH:
        return str
    with (CATALOGUES / f"{language_code}.po").open("rb") as file:
        known = {each.id: each.string for each in pofile.read_po(file) if not each.fuzzy}
    return lambda text: str(known.get(text) or text)


@dataclass(frozen=True)
class LessonSource:
    """A lesson and the folder that holds its lesson.md: all that its notebooks are made from."""

    folder: Path
    lesson: Lesson
    # For a teacher's own lesson: takes the names after `@setup`, and packs the code to ship.
    pack: Callable[[list[str]], str] | None = None

    def notebook(self, code: str, solved: bool, translate: Translate | None = None) -> Any:
        """Return the same as `cells`, as nbformat's notebook."""
        from nbformat import v4  # It takes a second to load, and the grader needs only `cells`.

        cells = []
        for number, cell in enumerate(self.cells(code, solved, translate)):
            if cell.kind == "code" and not solved:  # So Run All goes on, should it turn red.
                cell.metadata.setdefault("tags", []).append("raises-exception")
            new_cell: Any = v4.new_code_cell if cell.kind == "code" else v4.new_markdown_cell
            cells.append(new_cell(cell.source, id=f"cell-{number}", metadata=cell.metadata))
        metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
        return v4.new_notebook(cells=cells, metadata=metadata)

    def cells(self, code: str, solved: bool, translate: Translate | None = None) -> list[Cell]:
        """Build the handout, or with `solved` the solution, in the language with this code.

        Raises UserError for a mistake in lesson.md.
        """
        path = self.folder / "lesson.md"
        writer = _CellWriter(self, code, solved, translate or translator(code))
        with language.speaking(code):
            cells = _join_paragraphs(writer.cells(path))
        for line in ["@setup", *(f"@exercise {each.name}" for each in self.lesson.exercises)]:
            if line not in writer.directives_seen:
                raise UserError(f"{path}: it has no line `{line}`.")
        return cells


class _CellWriter:
    """Turns the blocks of a lesson.md into the cells of one notebook."""

    def __init__(self, source: LessonSource, code: str, solved: bool, translate: Translate) -> None:
        self._source, self._language = source, code
        self._solved, self._translate = solved, translate
        self.directives_seen: list[str] = []

    def cells(self, path: Path, **placeholders: str) -> Iterator[Cell]:
        """Yield a Markdown file's cells. In its code, each `<placeholder>` gets the given text.

        Raises UserError if the file is not UTF-8, or has a mistake, whose line it names.
        """
        try:
            text = path.read_text("utf-8-sig")
        except UnicodeError:
            raise UserError(f"{path}: save it as UTF-8.") from None
        for block in BLOCK.finditer(text):
            try:
                yield from self._block(block, placeholders)
            except ValueError as mistake:
                line = text.count("\n", 0, block.start()) + 1
                raise UserError(f"{path}, line {line}: {mistake}") from None

    def _block(self, block: re.Match[str], placeholders: dict[str, str]) -> Iterator[Cell]:
        """Yield the cells for one match of `BLOCK`. An author's mistake raises ValueError."""
        if block["unclosed"]:
            raise ValueError("this fence is never closed.")
        if block["directive"]:
            yield from self._directive(block["directive"], block["words"].split())
        elif block["code"] is not None:
            code = self._code(block["code"])
            if re.search(r"(?m)^predict\(", code):
                yield self._prose(INSTRUCTIONS["predict"])
            for placeholder, text in placeholders.items():
                code = code.replace(f"<{placeholder}>", text)
            metadata = {"tags": ["nbval-ignore-output"]} if block["tag"] else {}
            yield Cell("code", code, metadata)
        else:
            cell = self._prose(block["prose"])
            cell.source = PICTURE.sub(self._embedded, cell.source)
            yield cell

    def _embedded(self, picture: re.Match[str]) -> str:
        """Return a match of `PICTURE` with its file's content in place of the file's name.

        Code and web addresses are returned unchanged. Raises ValueError for a missing picture.
        """
        name = picture["name"]
        if not name or re.match(r"\w+:|//", name.strip("<")):  # It is code, or already an address.
            return picture[0]
        path = self._source.folder / unquote(name.strip("<> "))
        kind = mimetypes.guess_type(path)[0] or ""
        if not path.is_file() or not kind.startswith("image/"):
            raise ValueError(f"there is no picture {path}.")
        return f"{picture['start']}data:{kind};base64,{b64encode(path.read_bytes()).decode()}"

    def _directive(self, directive: str, words: list[str]) -> Iterator[Cell]:
        """Yield the cells that a line such as `@setup` or `@exercise feed` stands for.

        The line is added to `directives_seen`. Raises ValueError if it is a repeat, names something
        unknown, or is an exercise or a drill that comes before `@setup`.
        """
        lesson, name = self._source.lesson, " ".join(words)
        directive = _one_of(["setup", "include", "exercise", "drill"], directive, "directive")
        line = "@setup" if directive == "setup" else f"@{directive} {name}"
        if line in self.directives_seen:
            raise ValueError(f"`{line}` is here a second time.")
        self.directives_seen.append(line)
        if directive == "setup":
            imports = self._imports(words)
            [cell] = self.cells(PARTS / "setup.md", code=self._language, imports=imports)
            cell.metadata["jupyter"] = {"source_hidden": True}  # Only its first line shows.
            yield cell
        elif directive == "include":
            yield from self.cells(PARTS / f"{_one_of(['name', 'hand_in'], name, 'part')}.md")
        elif "@setup" not in self.directives_seen:
            raise ValueError("`@setup` must come before this.")
        else:
            choices = lesson.drills if directive == "drill" else lesson.exercises
            by_name = {each.name: each for each in choices}
            exercise = by_name[_one_of(list(by_name), name, directive)]
            if directive == "drill":
                yield self._prose(INSTRUCTIONS[kind_of_drill(exercise)])
            code = exercise.solution if self._solved else exercise.starter
            check = "" if exercise.is_program else f'\n\ncheck("{exercise.name}")'
            yield Cell("code", code + check)

    def _imports(self, words: list[str]) -> str:
        """Return the set-up cell's imports. `words` names the lesson, or things in its rules.py.

        For a teacher's own lesson, they begin with a call that unpacks the lesson's packed code.
        Raises ValueError for a word that names neither.
        """
        lesson, pack = self._source.lesson, self._source.pack
        from_rules = [word for word in [*lesson.given, *words] if word != lesson.name]
        in_rules = [each for each in lesson.rules if not each.startswith("__")]
        for name in from_rules:
            _one_of(in_rules, name, "name in rules.py")
        from_package = {BLANK, *COMMANDS} | ({lesson.name} & {*words})
        lines = [f"from lessons import {', '.join(sorted(from_package))}"]
        if from_rules:
            lines.append(f"from lessons.{lesson.name}.rules import {', '.join(from_rules)}")
        if pack:
            unpacking = f'unpack("{lesson.name}", "{pack(from_rules)}")'
            lines = ["from lessons.folders import unpack", unpacking, *lines]
        return "\n    ".join(lines)

    def _prose(self, text: str) -> Cell:
        """Return a paragraph as a translated Markdown cell, folded if it is `@why` or `@answer`."""
        first_word, _space, rest = text.partition(" ")
        if first_word in FOLDED:
            summary, body = self._translate(FOLDED[first_word]), self._translate(rest)
            markdown = f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"
        else:
            markdown = self._translate(text)
        return Cell("markdown", markdown)

    def _code(self, code: str) -> str:
        """Return a code block as this notebook shows it: translated, and solved or left to do.

        Lines marked for the other notebook are dropped, and `@golf` becomes our golf program.
        In the handout, the guess in each `predict` call becomes a blank.
        """

        def translated(match: re.Match[str]) -> str:
            if match["comment"]:
                return f"# {self._translate(match['comment'])}"
            return f'{match["f"]}"{self._translate(match["string"])}"'

        lines = []
        for line in code.split("\n"):
            mark = ONLY_IN.search(line)
            if not mark or mark["notebook"].lower() == ("solution" if self._solved else "handout"):
                lines.append(ONLY_IN.sub("", line))
        code = TRANSLATED_IN_CODE.sub(translated, "\n".join(lines))
        if golf := self._source.lesson.golf:
            code = code.replace("@golf", render(golf.our_program))
        return code if self._solved else GUESS.sub(rf"\1{BLANK})", code)


def _one_of(known: list[str], name: str, what: str) -> str:
    """Return `name` if it is known. If not, raise a ValueError that suggests what was meant."""
    if name in known:
        return name
    near = closest_name(name, known)
    advice = f"Did you mean `{near}`?" if near else f"Choose from: {', '.join(known) or 'none'}."
    raise ValueError(f"there is no {what} called `{name}`. {advice}")


def _join_paragraphs(cells: Iterator[Cell]) -> list[Cell]:
    """Join neighbouring Markdown cells, except before a heading and after a folded paragraph."""
    merged: list[Cell] = []
    for cell in cells:
        both_prose = merged and merged[-1].kind == cell.kind == "markdown"
        if both_prose and cell.source[:1] != "#" and not merged[-1].source.endswith("</details>"):
            merged[-1].source += f"\n\n{cell.source}"
        else:
            merged.append(cell)
    return merged
