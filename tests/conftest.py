import sys
import types

import pytest
from hypothesis import settings

from lessons.session import session
from lessons.sorry import EMPTY_BOARD
from lessons.widgets import screen as the_screen

collect_ignore = ["releases"]
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def fresh_session():
    session.__init__()


@pytest.fixture
def variables(monkeypatch):
    """The variables of an empty notebook."""
    module = types.ModuleType("__main__")
    module.EMPTY_BOARD = EMPTY_BOARD
    monkeypatch.setitem(sys.modules, "__main__", module)
    return vars(module)


@pytest.fixture
def screen(monkeypatch):
    """What the learner is shown, each item with its `html` and `text`."""
    shown = []

    def show(html, text, *_ids, **_options):
        shown.append(types.SimpleNamespace(html=html, text=text))

    monkeypatch.setattr(the_screen, "show", show)
    return shown
