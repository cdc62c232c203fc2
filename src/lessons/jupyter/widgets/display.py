"""Puts output under a cell, and turns a command's bad input into a sentence."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec

from lessons.checking.running.isolation import is_inside_a_run
from lessons.jupyter.rendering import render
from lessons.jupyter.session import session
from lessons.language import Message, UserError, _

Arguments = ParamSpec("Arguments")


def show(html: str, text: str, display_id: str | None = None, update: bool = False) -> None:
    """Show some HTML under the running cell, or print its text in plain Python."""
    if session.shell is None:
        print(text)
        return
    from IPython.display import display  # Plain Python should not pay for loading IPython.

    bundle = {"text/html": html, "text/plain": text}
    display(bundle, raw=True, display_id=display_id, update=update)


def say(*messages: Message, code: str = "", tone: str = "note") -> None:
    """Show some sentences, and optionally a piece of code, on a simple card."""
    text = "\n".join(str(part) for part in (*messages, code) if part)
    show(render("widgets/note.html", messages=messages, code=code, tone=tone), text)


def command(function: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """Decorate a function that learners call, so that bad input gets a card and no traceback.

    Wrong arguments and any UserError are shown on the card. The function is not called at all from
    inside an answer that is being tested.
    """

    @wraps(function)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        if is_inside_a_run():  # The line is indented into an answer, and its card says so.
            return
        try:
            _check_arguments(function, args, kwargs)
            function(*args, **kwargs)
        except UserError as error:
            say(error.message, tone="wrong")

    return guarded


def require_function(given: object, example: str) -> None:
    """Raise UserError, with an example of the right call, unless `given` can be called."""
    if not callable(given):
        advice = _("Give the function itself, with no quotes or brackets: `{call}`", call=example)
        raise UserError(advice)


def _check_arguments(function: Callable[..., None], args: Any, kwargs: Any) -> None:
    signature = inspect.signature(function)
    try:
        signature.bind(*args, **kwargs)
    except TypeError:
        parameters = [str(p.replace(annotation=p.empty)) for p in signature.parameters.values()]
        usage = f"{function.__name__}({', '.join(parameters)})"
        advice = _("Look again at what is in the brackets. It goes like this: `{call}`", call=usage)
        raise UserError(advice) from None
