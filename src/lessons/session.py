"""What a running notebook remembers."""

import re
import sys
from collections import Counter
from collections.abc import Callable
from typing import Any, Protocol


class Shown(Protocol):
    """A card or a game on the page."""

    def refresh(self) -> None:
        """The learner's code may have changed."""


class Session:
    def __init__(self) -> None:
        self.language = "en"
        self.hints_asked: Counter[object] = Counter()
        self.shown: list[Shown] = []
        # Functions whose last cell had a syntax error. Python still has their older versions.
        self.unreadable: dict[str, SyntaxError] = {}
        # The grader sets this. Then `progress()` calls it, and the other commands do nothing.
        self.take_snapshot: Callable[[], None] | None = None
        self._known: dict[str, object] = {}

    @property
    def variables(self) -> dict[str, Any]:
        return vars(sys.modules["__main__"])

    @property
    def shell(self) -> Any:
        """IPython's shell, or None in plain Python."""
        return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None

    @property
    def running_cell(self) -> tuple[str | None, str | None]:
        """The ids of the cell and of this run of it, as far as the front end tells us."""
        request = getattr(self.shell, "parent_header", None) or {}
        return request.get("metadata", {}).get("cellId"), request.get("msg_id")

    def after_cell(self, result: Any) -> None:
        """IPython calls this, with how the cell went."""
        before = self._known
        now = self._known = {n: v for n, v in self.variables.items() if not n.startswith("_")}
        for name in [name for name in self.unreadable if before.get(name) is not now.get(name)]:
            del self.unreadable[name]
        if result is not None and isinstance(result.error_before_exec, SyntaxError):
            names = re.findall(r"(?m)^\s*def +(\w+)", result.info.raw_cell)
            self.unreadable.update(dict.fromkeys(names, result.error_before_exec))
        if before.keys() != now.keys() or any(before[name] is not now[name] for name in now):
            for shown in list(self.shown):
                shown.refresh()


session = Session()
