"""A teacher's lesson is a folder. It travels to a notebook, or to the grader, packed as text."""

import atexit
import base64
import json
import linecache
import shutil
import sys
import tempfile
import zlib
from collections.abc import Mapping
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from lessons.checking.exercise import Lesson
from lessons.jupyter.rendering import add_templates
from lessons.jupyter.session import session
from lessons.jupyter.widgets import display
from lessons.language import _

PACKAGE = Path(__file__).resolve().parents[1]


def is_free(name: str) -> bool:
    """Whether `lessons.NAME` can be a teacher's lesson."""
    taken = {path.stem for path in PACKAGE.iterdir()} | {*sys.modules["lessons"].__all__}
    return name.isidentifier() and name not in taken


def load_folder(folder: Path) -> Lesson:
    """As `lessons.NAME`, and afresh each time."""
    name = f"lessons.{folder.name if is_free(folder.name) else '_own'}"
    for old in [old for old in sys.modules if f"{old}.".startswith(f"{name}.")]:
        del sys.modules[old]
    linecache.checkcache()
    spec = spec_from_file_location(name, folder / "__init__.py")
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        spec.loader.exec_module(module)
    finally:
        sys.dont_write_bytecode = before
    lesson: Lesson = module.LESSON
    add_templates(lesson.name, folder / "templates")
    return lesson


def code_in(folder: Path) -> dict[str, str]:
    """Nothing else: the folder may hold solutions, or a class's work."""
    paths = sorted([*folder.glob("[!.]*.py"), *folder.glob("templates/[!.]*.*")])
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8-sig") for path in paths}


def pack(files: Mapping[str, str]) -> str:
    return base64.b64encode(zlib.compress(json.dumps(files).encode())).decode()


def files_in(packed: str) -> dict[str, str]:
    return dict(json.loads(zlib.decompress(base64.b64decode(packed))))


def written_out(name: str, packed: str) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="lesson-"), name)
    atexit.register(shutil.rmtree, folder.parent, ignore_errors=True)
    for file, text in files_in(packed).items():
        (folder / file).parent.mkdir(exist_ok=True, parents=True)
        (folder / file).write_text(text, "utf-8")
    return folder


def unpack(name: str, packed: str) -> None:
    """A handout's set-up cell calls this, so the notebook is all that a student needs."""
    try:
        session.own_lessons[name] = load_folder(written_out(name, packed))
    except (ValueError, zlib.error):
        damaged = _("This cell is damaged. Copy it again from a fresh handout.")
        display.say(damaged, tone="wrong")
