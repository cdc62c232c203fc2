"""Loads a teacher's lesson from its folder, and packs it as one line of text to travel.

A handout's set-up cell carries that line, and so does each job that the grader runs.
"""

import atexit
import base64
import json
import linecache
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterable, Mapping
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from lessons import catalogue
from lessons.checking.exercise import Lesson
from lessons.checking.running.isolation import is_inside_a_run
from lessons.checking.running.scratch import read_data
from lessons.checking.running.values import is_plain, plain_copy
from lessons.jupyter.rendering import PACKAGE, add_templates
from lessons.jupyter.session import session
from lessons.jupyter.widgets import display
from lessons.language import _

BINARY = "base64:"  # In a packed lesson, this begins the path of a file that is not text.
# Teachers could give a lesson these names before we used them, so theirs must still load.
NEWER_NAMES = {"your_game"}
UNPACK_CALL = re.compile(r'from lessons\.folders import unpack\s+unpack\("(\w+)"(?:, *"([^"]*))?')


def is_free(name: str) -> bool:
    """Whether a teacher's lesson may have this name: an identifier that `lessons` does not use."""
    taken = {path.stem for path in PACKAGE.iterdir()} | {*sys.modules["lessons"].__all__}
    return name.isidentifier() and name not in taken - NEWER_NAMES


def load_folder(folder: Path) -> Lesson:
    """Import a lesson folder afresh, as the module `lessons.NAME`, and return its LESSON.

    If that name is not free, the module is `lessons._own`. This also registers the folder's
    templates, and tells each exercise where the data files are. Any error in the lesson's code is
    passed on.
    """
    name = f"lessons.{folder.name if is_free(folder.name) else '_own'}"
    if folder.name in NEWER_NAMES:
        catalogue.load(folder.name)  # So that ours is kept.
        vars(sys.modules["lessons"]).pop(folder.name, None)
    for loaded in list(sys.modules):
        if loaded == name or loaded.startswith(f"{name}."):
            del sys.modules[loaded]
    linecache.checkcache()
    spec = spec_from_file_location(name, folder / "__init__.py")
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        spec.loader.exec_module(module)
        rules = vars(import_module(f"{name}.rules")) if (folder / "rules.py").is_file() else {}
    finally:
        sys.dont_write_bytecode = before
    lesson: Lesson = module.LESSON
    for value in (each for each in lesson.exercises if each.kind != "code"):
        value.rules.update(rules)  # It has no model from which to find them.
    values = [(name, value) for name, value in lesson.rules.items() if not name.startswith("__")]
    data = [
        (n, v, plain_copy(v)) for n, v in values if type(v) in (list, dict, set) and is_plain(v)
    ]
    for exercise in [*lesson.exercises, *lesson.drills]:
        exercise.materials.files = {name: folder.resolve() / name for name in lesson.files}
        exercise.materials.data, exercise.materials.folders = data, [folder.resolve()]
    add_templates(lesson.name, folder / "templates")
    return lesson


def code_files(folder: Path) -> list[Path]:
    """List a lesson's Python files and templates.

    Nothing else is listed, because the folder may also hold solutions or a class's work.
    """
    return sorted([*folder.glob("[!.]*.py"), *folder.glob("templates/[!.]*.*")])


def code_in(folder: Path) -> dict[str, str]:
    """Read a lesson's Python files and templates, and return their text by path."""
    paths = code_files(folder)
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8-sig") for path in paths}


def all_in(folder: Path, lesson: Lesson) -> dict[str, str]:
    """Read a lesson's code and its data files, and return them in the form that `pack` takes."""
    return code_in(folder) | data_in(folder, lesson)


def data_in(folder: Path, lesson: Lesson) -> dict[str, str]:
    """Read a lesson's data files, and return them in the form in which `pack` takes them."""
    return {
        BINARY + name: base64.b64encode(read_data(folder / name)).decode() for name in lesson.files
    }


def pack(files: Mapping[str, str]) -> str:
    """Encode some files, given as text by path, in one line of text."""
    return base64.b64encode(zlib.compress(json.dumps(files).encode())).decode()


def files_in(packed: str) -> dict[str, str]:
    """Decode the files that `pack` encoded."""
    return dict(json.loads(zlib.decompress(base64.b64decode(packed))))


def packed_in(cells: Iterable[str]) -> dict[str, str]:
    """Return the packed text of each lesson that a handout's set-up cell unpacks, by name."""
    return dict(found for cell in cells for found in UNPACK_CALL.findall(cell))


def kind_of(packed: str) -> str:
    """Return the kind of handout that carries a packed lesson: "open", "private" or "exam"."""
    try:
        declaration = files_in(packed)["__init__.py"]
    except (ValueError, LookupError, TypeError, zlib.error):
        return "private"
    if "is_exam=True" in declaration:
        return "exam"
    return "private" if "is_open=False" in declaration else "open"


def written_out(name: str, packed: str) -> Path:
    """Write a packed lesson to a temporary folder of that name, and return the folder.

    The folder is deleted when Python exits.
    """
    folder = Path(tempfile.mkdtemp(prefix="lesson-"), name)
    atexit.register(shutil.rmtree, folder.parent, ignore_errors=True)
    for file, text in files_in(packed).items():
        path = folder / file.removeprefix(BINARY)
        path.parent.mkdir(exist_ok=True, parents=True)
        path.write_bytes(base64.b64decode(text) if file.startswith(BINARY) else text.encode())
    return folder


def unpack(name: str, packed: str) -> None:
    """Load the lesson that a handout's set-up cell carries, and make it this notebook's.

    Its data files are written to the current folder, but never over an existing file. If the packed
    text is damaged, the learner is told so and nothing is loaded.
    """
    if is_inside_a_run():  # An answer needs the set-up cell, which is being run again for it.
        return
    try:
        folder = written_out(name, packed)
        session.own_lessons[name] = load_folder(folder)
    except (ValueError, zlib.error):
        display.say(_("This cell is damaged. Copy it again from a fresh handout."), tone="wrong")
        return
    for file in session.own_lessons[name].files:
        _put_beside_the_notebook(file, read_data(folder / file))


def _put_beside_the_notebook(file: str, content: bytes) -> None:
    """Write one of a lesson's data files into the current folder, but never over another.

    The learner is told if a different file has that name, or if the file cannot be written.
    """
    path = Path(file)
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        if read_data(path) != content:
            other = _(
                "Your `{file}` differs from the lesson's, which is the one that checks use. To get "
                "that one, rename yours and run this cell again."
            )
            display.say(other.about(file=file))
    except OSError as error:
        failure = _("I could not write `{file}` here: `{error}`", file=file, error=error.strerror)
        display.say(failure)
