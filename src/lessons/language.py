"""Messages for learners, which are translated into the current language when they are shown."""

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
    """Return the codes of the languages that have a catalogue, with English first."""
    return [ENGLISH, *sorted(path.stem for path in CATALOGUES.glob("*.[pm]o"))]


def current() -> str:
    """Return the code of the language in which this thread shows messages."""
    return _speaking.get(_default)


def set_default(language: str) -> None:
    """Choose the language of every message that is shown outside a `speaking` block."""
    global _default
    _default = language


def chosen_in(notebook: str) -> str:
    """Return the language that `set_language` chooses in a notebook file's text, or else ""."""
    chosen = re.findall(r"set_language\(\W+([\w-]+)", notebook)
    return next((code for code in chosen if code in available()), "")


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Show messages in another language for the length of a block, in this thread only."""
    before = _speaking.set(language)
    try:
        yield
    finally:
        _speaking.reset(before)


@cache
def translations(language: str) -> gettext.NullTranslations:
    """Load a language's catalogue. It is compiled here, so that no .mo file can go stale."""
    if language == ENGLISH:
        return gettext.NullTranslations()
    path = next(CATALOGUES.glob(f"{language}.[pm]o"))  # The browser site has them compiled.
    content = compile_catalogue(path) if path.suffix == ".po" else path.read_bytes()
    return gettext.GNUTranslations(io.BytesIO(content))


def compile_catalogue(catalogue: Path) -> bytes:
    """Return the contents of the .mo file for a .po file."""
    from babel.messages import mofile, pofile  # English needs no Babel, and a browser has none.

    written = io.BytesIO()
    with catalogue.open("rb") as source:
        mofile.write_mo(written, pofile.read_po(source))
    return written.getvalue()


@dataclass(frozen=True)
class Message:
    """An English sentence with `{placeholders}`, and the values for them.

    `str()` translates it, and so does a template. `Backticks` in the sentence mark code, and the
    values are only ever shown as text.
    """

    text: str
    values: Mapping[str, object]
    plural: str = ""
    count: int = 1
    id: str = ""  # A diagnosis has one, by which reports count it in any language.

    def about(self, **values: object) -> "Message":
        """Return the message with values for its placeholders filled in."""
        return replace(self, values={**self.values, **values})

    def __str__(self) -> str:
        return self._fill(self._wording(), str)

    def __html__(self) -> str:
        markup = re.sub(r"`(.+?)`", r"<code>\1</code>", html.escape(self._wording()))
        return self._fill(markup, _as_html)

    def _wording(self) -> str:
        if not self.text:  # gettext would give the catalogue's header.
            return ""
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
    """Make a message, and mark its text for translation."""
    return Message(text, values)


def as_message(text: "str | Message") -> Message:
    """Return a message as it is, or make one from plain text, whose `{}` are not placeholders."""
    if isinstance(text, Message):
        return text
    return Message(text.replace("{", "{{").replace("}", "}}"), {})


def diagnosis(id: str, text: str, /, **values: object) -> Message:
    """Make a message that names the cause of a failure, with an id for reports to count."""
    return Message(text, values, id=id)


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> Message:
    """Make a message whose wording depends on a count, which fills its `{count}`."""
    return Message(singular, {"count": count, **values}, plural, count)
