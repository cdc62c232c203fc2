"""The widgets, without a browser."""

import gc
import threading

import pytest
from ipywidgets import Widget

from lessons import annalyn, sorry, virtual_pet
from lessons.jupyter.widgets.panel import Panel, open_panels


@pytest.fixture(autouse=True)
def no_panel_is_left_open(variables):
    yield
    for panel in open_panels():
        panel.close()


def census():
    for thread in threading.enumerate():
        if thread.name == "lessons-pet-clock" and thread._stop_asked.is_set():
            thread.join(60)
    gc.collect()
    panels = sum(isinstance(each, Panel) for each in gc.get_objects())
    widgets = sum(isinstance(each, Widget) for each in gc.get_objects())
    return widgets, threading.active_count(), panels


@pytest.mark.parametrize(
    "cell", [annalyn.explore, virtual_pet.play, sorry.explore, lambda: virtual_pet.key_field(print)]
)
def test_running_a_cell_again_leaves_nothing_behind(cell):
    cell()
    once = census()
    for _ in range(10):
        cell()
    assert census() == once


def test_a_refusal_outlasts_a_refresh():
    sorry.explore([0, 57])
    [board] = open_panels()
    board.refresh()
    assert "would meet on square 0" in board._news.value
