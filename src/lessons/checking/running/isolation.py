"""Keeps the side effects of a learner's code away from the checker and from other exercises."""

import builtins
import io
import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock, current_thread, local, main_thread
from types import ModuleType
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


@dataclass
class Materials:
    """What a lesson gives its answers to work on, as it was when the lesson was loaded."""

    files: dict[str, Path] = field(default_factory=dict)  # By the name that an answer opens.
    # Each list, dictionary and set of its rules.py: its name, itself, and a copy of its contents.
    data: list[tuple[str, Any, Any]] = field(default_factory=list)

    def write_files(self) -> None:
        """Put a copy of each file in the current folder."""
        for name, original in self.files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(original.read_bytes())


@contextmanager
def fresh_copies_of(materials: Materials, needs_folder: bool = False) -> Iterator[None]:
    """Run a block with a lesson's files and data as the lesson gave them, and then undo that.

    So no answer depends on what the learner, or another answer, has done to them. If there are
    files, or with `needs_folder`, the block runs in a new scratch folder.
    """
    with ExitStack() as undo:
        for _name, container, contents in materials.data:
            undo.callback(_refill, container, container.copy())
            _refill(container, deepcopy(contents))
        if materials.files or needs_folder:
            folder = undo.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
            undo.enter_context(chdir(folder))
            materials.write_files()
        yield


def _refill(container: Any, contents: Any) -> None:
    container.clear()
    (container.extend if type(container) is list else container.update)(contents)


@contextmanager
def scratch_space(materials: Materials) -> Iterator[None]:
    """Run a learner's code in a new folder, with fresh copies of the lesson's materials.

    The only modules of their own that it can import are those that it writes there. Otherwise an
    answer could pass on a file beside the notebook, which the grader will not get.
    """
    if current_thread() is not main_thread() and not materials.files:
        yield  # A game's clock must not move a running cell to another folder.
        return
    settings = {name: getattr(sys, name) for name in (*STREAMS, "path")}
    hidden = _forget_modules_in(Path.cwd())
    try:
        with fresh_copies_of(materials, needs_folder=True), seeded():
            folder = Path.cwd()
            sys.path = [*sys.path, str(folder)]
            try:
                yield
            finally:
                _forget_modules_in(folder)
                sys.path_importer_cache.pop(str(folder), None)
    finally:
        vars(sys).update(settings)
        sys.modules.update(hidden)


def _forget_modules_in(folder: Path) -> dict[str, ModuleType]:
    """Take the modules that were imported from a folder out of `sys.modules`, and return them."""
    own = set()
    with suppress(OSError):
        for name in {path.stem for path in folder.iterdir()} - {"lessons"}:
            if spec := getattr(sys.modules.get(name), "__spec__", None):
                places = spec.submodule_search_locations or [spec.origin or ""]
                own |= {name for place in places if Path(place).parent == folder}
    names = [name for name in sys.modules if name.partition(".")[0] in own] if own else []
    return {name: sys.modules.pop(name) for name in names}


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


def provide_input(line: str) -> None:
    """Give this thread some text to read from standard input, in place of its console."""
    _this_thread.stdin = io.StringIO(line + "\n")


def is_inside_a_run() -> bool:
    """Whether this thread is running a learner's function for a check or a game."""
    return hasattr(_this_thread, "stdout")
