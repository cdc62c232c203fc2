"""Shows a card in the notebook, and makes a command polite."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec

from lessons.checking.running.isolation import is_in_an_answer
from lessons.jupyter.rendering import render
from lessons.jupyter.session import session
from lessons.language import Message, UserError, _

Arguments = ParamSpec("Arguments")


def needs_a_function(call: str) -> UserError:
    return UserError(_("Give the function itself, with no quotes or brackets: `{call}`", call=call))


def show(html: str, text: str, display_id: str | None = None, update: bool = False) -> None:
    if session.shell is None:
        print(text)
        return
    from IPython.display import display

    bundle = {"text/html": html, "text/plain": text}
    display(bundle, raw=True, display_id=display_id, update=update)


def say(*messages: Message, code: str = "", tone: str = "note") -> None:
    text = "\n".join(str(part) for part in (*messages, code) if part)
    show(render("widgets/note.html", messages=messages, code=code, tone=tone), text)


def command(function: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """Marks what a learner calls to see something. Bad input gets a sentence, not a traceback."""

    @wraps(function)
    def politely(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        if session.take_snapshot:  # Nobody is looking, and no grade depends on what is shown.
            if function.__name__ == "progress":
                session.take_snapshot()
            return
        if is_in_an_answer():  # The line is indented too far, and the card says so.
            return
        try:
            _check_arguments(function, args, kwargs)
            function(*args, **kwargs)
        except UserError as bad:
            say(bad.message, tone="wrong")

    return politely


def _check_arguments(function: Callable[..., None], args: Any, kwargs: Any) -> None:
    signature = inspect.signature(function)
    try:
        signature.bind(*args, **kwargs)
    except TypeError:
        parameters = [str(p.replace(annotation=p.empty)) for p in signature.parameters.values()]
        usage = f"{function.__name__}({', '.join(parameters)})"
        raise UserError(
            _("Look again at what is in the brackets. It goes like this: `{call}`", call=usage)
        ) from None
