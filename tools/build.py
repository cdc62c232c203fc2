"""Makes notebooks/ and the catalogues from their sources: python -m tools.build [NEW_LANGUAGE]"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from lessons import catalogue, language
from lessons_teacher.authoring.notebooks import course
from lessons_teacher.grading.pytest_plugin.collecting import KERNEL_TOKEN, STYLESHEET
from tools import catalogues

ROOT = Path(__file__).parents[1]
NOTEBOOKS = ROOT / "notebooks"


def notebooks(code: str) -> Iterator[tuple[Path, nbformat.NotebookNode]]:
    """Every notebook of one edition, not yet executed, with the place where it belongs."""
    folder = NOTEBOOKS if code == language.ENGLISH else NOTEBOOKS / code
    for name, source in course().items():
        yield folder / f"{name}.ipynb", source.notebook(code, solved=False)
        if source.lesson.name in catalogue.NAMES:
            yield folder / "solutions" / f"{name}.ipynb", source.notebook(code, solved=True)


def execute(notebook: nbformat.NotebookNode) -> None:
    metadata = dict(notebook.metadata)
    NotebookClient(
        notebook, record_timing=False, store_widget_state=False, coalesce_streams=True
    ).execute()
    notebook.metadata = metadata
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # What changes from one run to the next is not stored.
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
            if cell.metadata.get("tags"):
                output.get("data", {}).pop("text/html", None)
    store_styles_once(notebook)


def store_styles_once(notebook: nbformat.NotebookNode) -> None:
    """Remove each stylesheet that an earlier output already has. It styles the whole page."""
    seen = set()

    def unless_seen(style: re.Match[str]) -> str:
        is_new = style[0] not in seen
        seen.add(style[0])
        return style[0] if is_new else ""

    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if "text/html" in output.get("data", {}):
                html = re.sub(KERNEL_TOKEN, "0" * 8, output.data["text/html"])
                output.data["text/html"] = re.sub(STYLESHEET, unless_seen, html)


def main(new_languages: list[str]) -> None:
    for code in dict.fromkeys([*language.available(), *new_languages]):
        if code != language.ENGLISH:
            catalogues.update(code)
        for path, notebook in notebooks(code):
            if path.parent.name == "solutions":
                execute(notebook)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
            print(path.relative_to(ROOT))
        for path in catalogues.catalogues(code) if code != language.ENGLISH else ():
            for entry in catalogues.read(path):
                if entry.id and (entry.fuzzy or not all([*entry.string] or [""])):
                    print(f"To translate in {path.relative_to(ROOT)}: {str(entry.id)[:60]}")


if __name__ == "__main__":
    main(sys.argv[1:])
