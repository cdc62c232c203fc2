"""Which of a student's notebooks counts."""

from types import SimpleNamespace

import pytest

from lessons.checking.result import Status
from lessons_teacher.grading.results import Grade, Mark, Row, StudentResults


def row(points, written):
    marks = {"n": Mark("pass", points=points), "why": Mark(written, out_of=3)}
    handin = SimpleNamespace(student=SimpleNamespace(late=False))
    return Row(handin, Grade("mine", marks))


@pytest.mark.parametrize("points", [0, 1])
def test_a_notebook_with_an_answer_to_mark_is_not_passed_over(points):
    blank, answered = row(1, Status.WRONG), row(points, Status.TO_MARK)
    assert StudentResults([blank, answered]).best_row("mine") is answered
    assert StudentResults([answered, blank]).best_row("mine") is answered
