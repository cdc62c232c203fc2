import ast

import pytest

from lessons.checking.running.source import without_annotations, without_comments


@pytest.mark.parametrize(
    ("code", "bare"),
    [
        ("a = 1  # or 2", "a = 1  "),
        ('"""One or\ntwo."""\na', "\na"),
        ("'''One or two.'''\na", "\na"),
        ("a = '#' or b", "a = '#' or b"),
        ("if a or  # it's broken", "if a or  "),
    ],
)
def test_comments_and_docstrings_go_and_other_strings_stay(code, bare):
    assert without_comments(code) == bare


def test_annotations_are_taken_from_a_copy_of_the_tree():
    code = "def f(a: Secret, *, b: int=1) -> Secret:\n    return a"
    [tree] = ast.parse(code).body
    assert ast.unparse(without_annotations(tree)) == "def f(a, *, b=1):\n    return a"
    assert ast.unparse(tree) == code
