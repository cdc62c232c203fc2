import gc
import os
import types

import nbval.kernel
import pytest
from hypothesis import settings
from xdist.scheduler import LoadFileScheduling

from lessons import language
from lessons.jupyter.widgets import display as the_screen
from lessons.jupyter.widgets.panel import open_panels
from lessons_teacher import cli, saving
from lessons_teacher.grading import command
from lessons_teacher.site import build as site
from tests.support import ROOT, empty_notebook, forget_the_notebook

# The tests start many Pythons, and each would spend seconds getting ready.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
search = [str(ROOT / "tests" / "masked"), os.environ.get("PYTHONPATH")]
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, search))
collect_ignore = ["releases"]
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def start_kernel_or_try_again(start=nbval.kernel.start_new_kernel, **options):
    """Jupyter picks a kernel's ports a second before they are bound. Another test may take one."""
    try:
        return start(**options)
    except RuntimeError:
        return start(**options)


nbval.kernel.start_new_kernel = start_kernel_or_try_again


class ByFileOrBrowser(LoadFileScheduling):
    """JupyterLab takes long to start, so the tests that share it go to one worker."""

    def _split_scope(self, nodeid):
        is_in_lab = nodeid.startswith("tests/browser/") and "test_site" not in nodeid
        return "JupyterLab" if is_in_lab else super()._split_scope(nodeid)


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_make_scheduler(config, log):
    return ByFileOrBrowser(config, log)


def pytest_collection_finish():
    gc.freeze()  # Or every full collection would go through all the modules and tests again.


@pytest.fixture(autouse=True)
def own_receipts(monkeypatch, tmp_path_factory):
    """Keep the receipts of written files out of the user's cache."""
    monkeypatch.setattr(saving, "user_cache_path", lambda _name: tmp_path_factory.getbasetemp())


@pytest.fixture(autouse=True)
def fresh_session():
    forget_the_notebook()
    language.set_default(language.ENGLISH)


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    """Give `lessons grade` one worker unless it has `-n`. The tests already fill every core."""
    monkeypatch.setattr(command, "cpu_count", lambda: 1)


@pytest.fixture
def variables():
    with empty_notebook() as variables:
        yield variables


@pytest.fixture
def screen(monkeypatch):
    """What the learner is shown, each item with its `html` and `text` as they now stand."""
    shown = []

    def show(html, text, display_id=None, update=False):
        if update:
            vars(next(each for each in shown if each.id == display_id)).update(html=html, text=text)
        else:
            shown.append(types.SimpleNamespace(html=html, text=text, id=display_id))

    monkeypatch.setattr(the_screen, "show", show)
    return shown


@pytest.fixture
def open_notebook(variables, screen):
    """An empty notebook with a screen, whose games are closed afterwards."""
    yield
    for panel in open_panels():
        panel.close()


@pytest.fixture
def lessons(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder, and gives its exit code and all that it said."""
    monkeypatch.chdir(tmp_path)

    def lessons(line):
        code = cli.main(line.split())
        return code, "".join(capsys.readouterr())

    return lessons


@pytest.fixture
def without_jupyterlite(monkeypatch):
    """A site then has its notebooks and our Python, and nothing round them."""

    def lay_out(scratch, notebooks, python):
        for name, content in (notebooks | python["lessons"]).items():
            (path := scratch / "files" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        (scratch / "lab").mkdir()
        (scratch / "service-worker.js").touch()
        return scratch

    monkeypatch.setattr(site, "assemble", lay_out)
