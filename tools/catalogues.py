"""Finds everything that needs translating, and keeps the gettext catalogues up to date."""

from pathlib import Path

from babel.messages import Catalog, extract, pofile

from lessons import language
from lessons.checking.running.source import text_of
from lessons_teacher.authoring import notebooks

METHODS = [("**.py", "python"), ("**/templates/*.html", "jinja2"), ("**/templates/*.svg", "jinja2")]


def package_messages() -> Catalog:
    found = Catalog()
    package = language.CATALOGUES.parents[1]  # The grader also writes to students.
    for file, _line, message, *_ in extract.extract_from_dir(
        package, METHODS, keywords={"_": None, "diagnosis": (2,), "ngettext": (1, 2)}
    ):
        found.add(message, locations=[(Path(file).as_posix(), None)])
    lessons = [source.lesson for source in notebooks.course().values()]
    for exercise in (each for lesson in lessons for each in [*lesson.exercises, *lesson.drills]):
        found.add(
            text_of(exercise.model).task.text, auto_comments=[f"The docstring of {exercise.name}."]
        )
    return found


def course_messages() -> Catalog:
    found = Catalog()
    for stem, source in notebooks.course().items():
        for solved in (False, True):

            def collect(text: str, name: str = stem) -> str:
                return str(found.add(text, locations=[(name, None)]).id)

            source.notebook(language.ENGLISH, solved, collect)
    return found


def catalogues(code: str) -> dict[Path, Catalog]:
    """A language's two files, each with the messages that it should hold."""
    return {
        language.CATALOGUES / f"{code}.po": package_messages(),
        notebooks.CATALOGUES / f"{code}.po": course_messages(),
    }


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return pofile.read_po(file)


def update(code: str) -> None:
    """New messages arrive empty, and changed ones are marked fuzzy."""
    for path, messages in catalogues(code).items():
        if path.exists():
            catalogue = read(path)
        else:
            catalogue = Catalog(code, project="lessons", header_comment="#", fuzzy=False)
        catalogue.update(messages, update_creation_date=False)
        for message in catalogue:
            message.flags -= {"python-format", "python-brace-format"}  # `% 15` is no placeholder.
        with path.open("wb") as file:
            pofile.write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
    language.translations.cache_clear()
    notebooks.translator.cache_clear()
