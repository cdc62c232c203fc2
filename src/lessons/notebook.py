"""The notebook that we are running in: its variables, its cells and its screen."""

import inspect
import re
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec

from lessons.language import Message, _
from lessons.rendering import render

Arguments = ParamSpec("Arguments")

being_graded = False
_listeners: list[Callable[[], None]] = []
_known_variables: dict[str, object] = {}
# Functions whose last cell had a syntax error. Python still has their older versions.
unreadable: dict[str, SyntaxError] = {}


class BadInput(Exception):
    """Something that the learner typed or passed cannot be used."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def variables() -> dict[str, Any]:
    return vars(sys.modules["__main__"])


def shell() -> Any:
    """IPython's shell, or None in plain Python."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def running_cell() -> tuple[str | None, str | None]:
    """The ids of the cell and of this run of it, as far as the front end tells us."""
    request = getattr(shell(), "parent_header", None) or {}
    return request.get("metadata", {}).get("cellId"), request.get("msg_id")


def show(html: str, text: str, display_id: str | None = None, update: bool = False) -> None:
    if shell() is None:
        print(text)
        return
    from IPython.display import display

    bundle = {"text/html": html, "text/plain": text}
    display(bundle, raw=True, display_id=display_id, update=update)


def say(*messages: Message, code: str = "", tone: str = "note") -> None:
    text = "\n".join(str(part) for part in (*messages, code) if part)
    show(render("checking/note.html", messages=messages, code=code, tone=tone), text)


def command(function: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """Marks what a learner calls to see something. Bad input gets a sentence, not a traceback."""

    @wraps(function)
    def politely(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        if being_graded:  # Nobody is looking, and no grade depends on what is shown.
            return
        try:
            _check_arguments(function, args, kwargs)
            function(*args, **kwargs)
        except BadInput as bad:
            say(bad.message, tone="wrong")

    return politely


def _check_arguments(function: Callable[..., None], args: Any, kwargs: Any) -> None:
    signature = inspect.signature(function)
    try:
        signature.bind(*args, **kwargs)
    except TypeError:
        parameters = [str(p.replace(annotation=p.empty)) for p in signature.parameters.values()]
        usage = f"{function.__name__}({', '.join(parameters)})"
        raise BadInput(
            _("Look again at what is in the brackets. It goes like this: `{call}`", call=usage)
        ) from None


def when_code_changes(listener: Callable[[], None]) -> None:
    """Call the listener after each cell that defines or redefines something."""
    if listener not in _listeners:
        _listeners.append(listener)


def after_cell(result: Any) -> None:
    """IPython calls this, with how the cell went."""
    global _known_variables
    before = _known_variables
    now = _known_variables = {n: v for n, v in variables().items() if not n.startswith("_")}
    for name in [name for name in unreadable if before.get(name) is not now.get(name)]:
        del unreadable[name]
    if result is not None and isinstance(result.error_before_exec, SyntaxError):
        names = re.findall(r"(?m)^\s*def +(\w+)", result.info.raw_cell)
        unreadable.update(dict.fromkeys(names, result.error_before_exec))
    if before.keys() != now.keys() or any(before[name] is not now[name] for name in now):
        for listener in _listeners:
            listener()
