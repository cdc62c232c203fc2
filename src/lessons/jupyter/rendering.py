"""Turns a template and some data into HTML, with everything escaped."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from lessons import language

if TYPE_CHECKING:
    import jinja2

PACKAGE = Path(__file__).parents[1]
_folders = {"widgets": PACKAGE / "jupyter/widgets/templates"}


def add_templates(lesson: str, folder: Path) -> None:
    """Make the files in a folder available as the templates "LESSON/NAME"."""
    _folders[lesson] = folder


def _read(template: str) -> str:
    owner, _slash, name = template.partition("/")
    folder = _folders.get(owner) or PACKAGE / owner / "templates"
    return (folder / name).read_text("utf-8")


def render(template: str, /, **data: object) -> str:
    """Fill in a template. The name "sorry/board.svg" means the file sorry/templates/board.svg."""
    return _environment().get_template(template).render(data)


@cache
def _environment() -> "jinja2.Environment":
    import jinja2  # It is slow to load, and `import lessons` should be quick.

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_read),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals.update(_=language._, ngettext=language.ngettext, language=language.current)
    return environment
