"""Follows each exercise's name through a notebook, as statements bind it again and again."""

from collections.abc import Mapping, Sequence

from lessons.checking.source import is_started


class History:
    def __init__(self, names: Sequence[str]) -> None:
        self._now: dict[str, object] = dict.fromkeys(names)
        self._last_written: dict[str, object] = {}
        # We run on past errors and Jupyter does not. These answers would have survived there.
        self.in_jupyter: dict[str, object] = {}

    def follow(self, variables: Mapping[str, object], past_an_error: bool) -> None:
        for name, before in self._now.items():
            if (after := variables.get(name)) is before:
                continue
            self._now[name] = after
            if not past_an_error:
                self.in_jupyter.pop(name, None)
            elif before is not None and before is self._last_written.get(name):
                self.in_jupyter.setdefault(name, before)
            if callable(after) and is_started(after):
                self._last_written[name] = after

    @property
    def overwritten(self) -> dict[str, object]:
        """The answers that a stub or a plain value has replaced."""
        return {n: answer for n, answer in self._last_written.items() if self._now[n] is not answer}
