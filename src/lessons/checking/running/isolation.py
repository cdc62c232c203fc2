"""Keeps a learner's code from changing the libraries and standard streams that we share."""

import builtins
import io
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib import import_module
from threading import Lock, local
from typing import Any

STREAMS = ("stdin", "stdout", "stderr")
# Beginners import these, and some write `random.seed = 42` for `random.seed(42)`.
LIBRARIES = ("collections", "copy", "itertools", "math", "random", "string", "time")
ORIGINALS = {
    module: {name: value for name, value in vars(module).items() if not name.startswith("_")}
    for module in map(import_module, LIBRARIES)
}
ORIGINALS[builtins] = {
    name: value
    for name, value in vars(builtins).items()
    if getattr(value, "__module__", "") == "builtins" and not name.startswith("_")
    if name != "input"  # A kernel replaces it for each cell.
}
_shared_random: random.Random = vars(random)["_inst"]  # What `random.seed` and the rest act on.
_this_thread = local()
_lock = Lock()
_redirections = 0


def restore_libraries() -> None:
    """Put back every name of the common libraries that has been rebound or deleted."""
    for module, originals in ORIGINALS.items():
        module.__dict__.update(originals)


@contextmanager
def seeded(seed: int | None = 0) -> Iterator[None]:
    """Run a block with `random` seeded, unless the seed is None, and then restore its state.

    Before and after the block, any rebound name of the common libraries is put back.
    """
    restore_libraries()
    if seed is not None:
        state = _shared_random.getstate()
        _shared_random.seed(seed)
    try:
        yield
    finally:
        restore_libraries()
        if seed is not None:
            _shared_random.setstate(state)


class _PerThreadStream:
    """A standard stream that leads to this thread's console if it has one, or else as before."""

    def __init__(self, stream_name: str, original: object) -> None:
        vars(self).update(stream_name=stream_name, original=original)

    def __getattr__(self, name: str) -> Any:
        return getattr(getattr(_this_thread, self.stream_name, self.original), name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self.original, name, value)  # IPython replaces `write` while a cell runs.


# Cached, because print() in another thread can crash Python if its stream is freed under it.
_per_thread_stream = lru_cache(maxsize=32)(_PerThreadStream)


@contextmanager
def per_thread_streams() -> Iterator[None]:
    """Within the block, a thread may redirect its own input and output with `use_console`."""
    global _redirections
    outer_consoles = dict(vars(_this_thread))
    with _lock:
        _redirections += 1
        for name in STREAMS:
            if not isinstance(stream := getattr(sys, name), _PerThreadStream):
                setattr(sys, name, _per_thread_stream(name, stream))
    try:
        yield
    finally:
        vars(_this_thread).clear()
        vars(_this_thread).update(outer_consoles)
        with _lock:
            _redirections -= 1
            for name in STREAMS:
                if not _redirections and isinstance(stream := getattr(sys, name), _PerThreadStream):
                    setattr(sys, name, stream.original)


def use_console(console: io.TextIOBase) -> None:
    """Make this thread read from and write to the console. It needs `per_thread_streams`."""
    _this_thread.stdin = _this_thread.stdout = _this_thread.stderr = console


def provide_input(text: str) -> None:
    """Give this thread some text to read from standard input, in place of its console."""
    _this_thread.stdin = io.StringIO(text)


def is_inside_a_run() -> bool:
    """Whether this thread is running a learner's function for a check or a game."""
    return hasattr(_this_thread, "stdout")
