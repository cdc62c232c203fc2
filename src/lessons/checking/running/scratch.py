"""The scratch folder in which a learner's code runs, with fresh copies of a lesson's materials."""

import codecs
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from threading import current_thread, main_thread
from types import ModuleType
from typing import Any

from lessons.checking.running.confinement import Confinement, confined
from lessons.checking.running.isolation import STREAMS, seeded

SETTINGS = (*STREAMS, "path", "dont_write_bytecode")  # Of `sys`. They are put back afterwards.


@dataclass
class Materials:
    """What a lesson gives its answers to work on, as it was when the lesson was loaded."""

    folders: list[Path] = field(default_factory=list)  # A teacher's lesson's own, to read from.
    files: dict[str, Path] = field(default_factory=dict)  # By the name that an answer opens.
    # Each list, dictionary and set of its rules.py: its name, itself, and a copy of its contents.
    data: list[tuple[str, Any, Any]] = field(default_factory=list)

    def write_files(self) -> None:
        """Put a copy of each file in the current folder."""
        for name, original in self.files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(read_data(original))


def read_data(path: Path) -> bytes:
    """Read a lesson's data file without the byte order mark that Excel puts before UTF-8."""
    return path.read_bytes().removeprefix(codecs.BOM_UTF8)


@contextmanager
def fresh_copies_of(materials: Materials, needs_folder: bool = False) -> Iterator[None]:
    """Run a block with a lesson's files and data as the lesson gave them, and then undo that.

    So no answer depends on what the learner, or another answer, has done to them. If there are
    files, or with `needs_folder`, the block runs in a new scratch folder.
    """
    with ExitStack() as undo:
        undo.callback(_restore_figures, _take_figures())
        for _name, container, contents in materials.data:
            undo.callback(_refill, container, container.copy())
            _refill(container, deepcopy(contents))
        if materials.files or needs_folder:
            folder = undo.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            undo.enter_context(chdir(folder))
            materials.write_files()
        yield


def _take_figures() -> dict[int, object]:
    """Take matplotlib's open figures from it, so that nothing draws them, or draws on them."""
    registry = sys.modules.get("matplotlib._pylab_helpers")
    figures = registry.Gcf.figs if registry else {}
    return {number: figures.pop(number) for number in list(figures)}


def _restore_figures(figures: dict[int, object]) -> None:
    _take_figures()
    if figures:
        sys.modules["matplotlib._pylab_helpers"].Gcf.figs.update(figures)


def _refill(container: Any, contents: Any) -> None:
    container.clear()
    (container.extend if type(container) is list else container.update)(contents)


@contextmanager
def scratch_space(materials: Materials) -> Iterator[list[str]]:
    """Confine a learner's code to a new folder, with fresh copies of the lesson's materials.

    It yields a list, which fills with whatever the code was kept from using. The only modules of
    their own that it can import are those that it writes there. Otherwise an answer could pass on
    a file beside the notebook, which the grader will not get.
    """
    if current_thread() is not main_thread() and not materials.files:
        yield []  # A game's clock must not move a running cell to another folder.
        return
    with ExitStack() as undo:
        undo.callback(vars(sys).update, {name: getattr(sys, name) for name in SETTINGS})
        undo.callback(sys.modules.update, _forget_modules_in(Path.cwd()))
        undo.enter_context(fresh_copies_of(materials, needs_folder=True))
        undo.enter_context(seeded())
        folder = Path.cwd().resolve()
        confinement = undo.enter_context(confined(Confinement(folder, materials.folders)))
        undo.callback(sys.path_importer_cache.pop, str(folder), None)
        undo.callback(_forget_modules_in, folder)
        undo.callback(setattr, tempfile, "tempdir", tempfile.tempdir)
        sys.path, sys.dont_write_bytecode = [*sys.path, str(folder)], True
        tempfile.tempdir = str(folder)
        yield confinement.blocked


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
