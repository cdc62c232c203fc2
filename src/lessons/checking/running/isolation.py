"""Gives one thread its own print() and input(), and leaves every other thread's alone."""

import io
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

_this_thread = threading.local()
_lock = threading.Lock()
_users = 0


class _Switch:
    def __init__(self, stream_name: str, original: object) -> None:
        vars(self).update(stream_name=stream_name, original=original)

    def __getattr__(self, name: str) -> Any:
        return getattr(getattr(_this_thread, self.stream_name, self.original), name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self.original, name, value)  # IPython replaces `write` while a cell runs.


# Cached, because print() in another thread can crash Python if its stream is freed under it.
_switch_for = lru_cache(maxsize=32)(_Switch)


def use_console(console: io.TextIOBase) -> None:
    """Inside `switched_streams`, this thread reads from and writes to the console."""
    _this_thread.stdin = _this_thread.stdout = _this_thread.stderr = console


def is_in_an_answer() -> bool:
    return hasattr(_this_thread, "stdout")


def type_in(text: str) -> None:
    """Give this thread something to read, in place of its console."""
    _this_thread.stdin = io.StringIO(text + "\n")


@contextmanager
def switched_streams() -> Iterator[None]:
    global _users
    names = ("stdin", "stdout", "stderr")
    outer = dict(vars(_this_thread))
    with _lock:
        _users += 1
        for name in names:
            if not isinstance(stream := getattr(sys, name), _Switch):
                setattr(sys, name, _switch_for(name, stream))
    try:
        yield
    finally:
        vars(_this_thread).clear()
        vars(_this_thread).update(outer)
        with _lock:
            _users -= 1
            for name in names:
                if not _users and isinstance(stream := getattr(sys, name), _Switch):
                    setattr(sys, name, stream.original)
