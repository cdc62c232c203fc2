"""Sentences that keep their words and their values apart until they are shown."""

import gettext
import html
import io
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

CATALOGUES = Path(__file__).parent / "locale"
ENGLISH = "en"

_default = ENGLISH
_speaking: ContextVar[str] = ContextVar("language")


def available() -> list[str]:
    return [ENGLISH, *sorted(path.stem for path in CATALOGUES.glob("*.[pm]o"))]


def current() -> str:
    return _speaking.get(_default)


def set_default(language: str) -> None:
    """Choose the language of every message that is shown outside a `speaking` block."""
    global _default
    _default = language


def chosen_in(notebook: str) -> str:
    """By the set-up cell in a notebook file's text. It is empty if none is."""
    chosen = re.findall(r"set_language\(\W+([\w-]+)", notebook)
    return next((code for code in chosen if code in available()), "")


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """For this thread only: the grader writes to several students at once."""
    before = _speaking.set(language)
    try:
        yield
    finally:
        _speaking.reset(before)


@cache
def translations(language: str) -> gettext.NullTranslations:
    """Compiled on first use, so that no binary catalogue can go stale."""
    if language == ENGLISH:
        return gettext.NullTranslations()
    path = next(CATALOGUES.glob(f"{language}.[pm]o"))  # The browser site has them compiled.
    content = compiled(path) if path.suffix == ".po" else path.read_bytes()
    return gettext.GNUTranslations(io.BytesIO(content))


def compiled(catalogue: Path) -> bytes:
    from babel.messages import mofile, pofile

    with catalogue.open("rb") as source:
        mofile.write_mo(written := io.BytesIO(), pofile.read_po(source))
    return written.getvalue()


@dataclass(frozen=True)
class Message:
    """`Backticks` in the text mark code. The values are only ever shown as text."""

    text: str
    values: Mapping[str, object]
    plural: str = ""
    count: int = 1
    id: str = ""  # A diagnosis has one, so that nobody counts sentences.

    def about(self, **values: object) -> "Message":
        """For a sentence that was written before its values were known."""
        return replace(self, values=values)

    def __str__(self) -> str:
        return self._fill(self._wording(), str)

    def __html__(self) -> str:
        markup = re.sub(r"`(.+?)`", r"<code>\1</code>", html.escape(self._wording()))
        return self._fill(markup, _as_html)

    def _wording(self) -> str:
        catalogue = translations(current())
        if self.plural:
            return catalogue.ngettext(self.text, self.plural, self.count)
        return catalogue.gettext(self.text)

    def _fill(self, wording: str, show: Callable[[object], str]) -> str:
        def shown(value: object) -> str:
            return ", ".join(map(show, value)) if isinstance(value, list) else show(value)

        return wording.format_map({name: shown(value) for name, value in self.values.items()})


class UserError(Exception):
    """A problem that the user is told about in a sentence, and never with a traceback.

    A notebook shows the sentence on a card. The command line prints it, and exits with code 2.
    """

    def __init__(self, message: Message | str) -> None:
        super().__init__(message)
        self.message = as_message(message)


def _as_html(value: object) -> str:
    return value.__html__() if isinstance(value, Message) else html.escape(str(value))


def _(text: str, /, **values: object) -> Message:
    return Message(text, values)


def as_message(text: "str | Message") -> Message:
    """Plain text has no placeholders, whatever brackets are in it."""
    if isinstance(text, Message):
        return text
    return Message(text.replace("{", "{{").replace("}", "}}"), {})


def diagnosis(id: str, text: str, /, **values: object) -> Message:
    return Message(text, values, id=id)


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> Message:
    return Message(singular, {"count": count, **values}, plural, count)
