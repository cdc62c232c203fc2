"""One run over a class, from the teacher's options to the saved results."""

import codecs
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from lessons import catalogue
from lessons.grading.intake.handins import gather
from lessons.grading.intake.notebooks import Unreadable
from lessons.grading.output import gradebook, sheets
from lessons.grading.output.saving import check_places, save
from lessons.grading.results import CannotGrade, Result, Row
from lessons.grading.runner.scratch import stopping_tidily

TABLES = {
    "--gradebook": gradebook.as_csv,
    "--json": gradebook.as_json,
    "--junitxml": gradebook.as_junit,
}


class Assignment:
    """Making one reads the hand-ins, and refuses options that would lose anything."""

    def __init__(self, paths: Sequence[str], options: Any, here: Path) -> None:
        self.lessons = catalogue.graded()
        self._places = {
            option: here / given
            for option in (*TABLES, "--reports")
            if (given := getattr(options, option.removeprefix("--")))
        }
        roots = list(dict.fromkeys(Path(os.path.normpath(here / path)) for path in paths))
        try:
            for missing in (root for root in roots if not root.exists()):
                raise CannotGrade(f"There is no file or folder {missing}.")
            check_places(self._places, roots)
            encoding = options.zip_encoding and codecs.lookup(options.zip_encoding).name
            self.handins = gather(roots, encoding, list(self._places.values()))
        except (Unreadable, LookupError, OSError) as problem:
            raise CannotGrade(str(problem)) from problem
        if not self.handins:
            raise CannotGrade(f"There is nothing to grade in {', '.join(paths)}.")

    def rows(self, results: Sequence[Result]) -> list[Row]:
        pairs = zip(self.handins, results, strict=True)
        return [Row(handin, grade) for handin, result in pairs for grade in result.grades]

    def save(self, rows: Sequence[Row]) -> list[str]:
        """Returns where the results are."""
        with stopping_tidily(may_stop=False):
            told = save(self._files(rows))
        if path := self._places.get("--gradebook"):
            told.append(f"Gradebook: {path}")
        if path := self._places.get("--reports"):
            told.append(f"Class page: {path / 'index.html'}")
        return told

    def _files(self, rows: Sequence[Row]) -> Iterator[tuple[Path, bytes]]:
        tables = {option: self._places[option] for option in TABLES if option in self._places}
        for option, path in tables.items():
            yield path, TABLES[option](rows, self.lessons)
        if folder := self._places.get("--reports"):
            names = [path.resolve().name for path in tables.values()]
            for name, page in sheets.pages(rows, self.lessons, names):
                yield folder / name, page.encode()
