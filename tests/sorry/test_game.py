import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessons.language import UserError
from lessons.sorry.game import read_pieces


@pytest.mark.parametrize(
    "typed",
    [
        "0 20",
        "0,20",
        "0; 20",
        "[0, 20]",
        "(0,20,)",
        " 0\t20\r\n",
        "\ufeff0\xa020",
        [0, 20],
        (0, 20),
        range(0, 21, 20),
    ],
)
def test_the_same_list_in_any_spelling(typed):
    assert read_pieces(typed) == [0, 20]


@pytest.mark.parametrize("typed", ["", "  ", "[]", "[ ]", [], None])
def test_nothing_at_all(typed):
    assert read_pieces(typed) == []


def test_counting_from_1():
    assert read_pieces("1 80", first=1) == [0, 79]


@pytest.mark.parametrize(
    ("typed", "first", "words"),
    [
        ("80", 0, "There is no square 80. The squares run from 0 to 79."),
        ("-1", 0, "There is no square -1."),
        ("0", 1, "There is no square 0. The squares run from 1 to 80."),
        ("9" * 5000, 0, "There is no square 999"),
        ("2.5", 0, "`2.5` is not a whole number"),
        ("1_0", 0, "`1_0` is not a whole number"),
        ("two", 0, "`two` is not a whole number"),
        ([True], 0, "`True` is not a whole number"),
        ([[1, 2]], 0, "`[1, 2]` is not a whole number"),
        ("3 3", 0, "Two pieces cannot share square 3."),
        ("57 0", 0, "The pieces on 57 and 0 would meet on square 0 after sliding."),
        ("6 10", 1, "The pieces on 6 and 10 would meet on square 10 after sliding."),
    ],
)
def test_refusals_name_the_cause(typed, first, words):
    with pytest.raises(UserError) as refusal:
        read_pieces(typed, first)
    assert words in str(refusal.value.message)


@given(st.text() | st.text("0123456789 ,;[]-"))
def test_any_typing_gives_squares_or_a_sentence(typed):
    try:
        assert set(read_pieces(typed)) <= set(range(80))
    except UserError as refusal:
        assert str(refusal.message)
