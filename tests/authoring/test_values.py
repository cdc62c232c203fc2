"""Values are Python's own, in the notebook and in the grader."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessons.checking.result import Attempt
from lessons.checking.running.runner import Observation
from lessons.checking.running.values import plain_copy, values_match
from lessons_teacher.grading.runner.protocol import Tried, decode
from tests.authors import write_lesson
from tests.grading.downloads import read_gradebook
from tests.support import write_notebook

SCALARS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(allow_nan=False),
    st.text(),
    st.binary(),
    st.just("$"),
)
KEYS = st.recursive(
    SCALARS, lambda keys: st.lists(keys).map(tuple) | st.frozensets(keys), max_leaves=3
)
VALUES = st.recursive(
    KEYS,
    lambda values: st.one_of(
        st.lists(values), st.lists(values).map(tuple), st.sets(KEYS), st.dictionaries(KEYS, values)
    ),
    max_leaves=8,
)
# Each model's line, its cases and options, a right answer, and wrong ones.
TABLE = {
    "has_six": ("return 6 in a", "[({1},), ({6},)]", "return bool(a & {6})", ["return False"]),
    "week": ("return set(range(1, a))", "[(8,)]", "return {*range(1, a)}", ["return {1, 2, 3, 4, 5, 6, 99}"]),
    "longer": ("return a + (6,)", "[((1,),)]", "return (*a, 6)", ["return [*a, 6]"]),
    "count_of": ("return a[6]", "[({6: 2},)]", "return a.get(6, 0)", ["return 0"]),
    "tenth": ("return a / 10", "[(3,), (7,)]", "return a * 0.1", ["return a / 10 + 0.001"]),
    "greet": ("print('Hi', a)", "[('Ada',)]", "print(f'Hi {a}')", ["print('banana')", "return 'Hi Ada'"]),
    "top": ("return max(a)", "[([2, 1],)], may_change_arguments=False", "return sorted(a)[-1]", ["a.sort(); return a[-1]"]),
    "grow": ("a.append(1)", "[([],)]", "a += [1]", ["a = a + [1]"]),
    "faces": ("return [1, a]", "[(2,)], compare=lambda x, y: sorted(x) == y", "return (a, 1)", ["return None"]),
}  # fmt: skip


@given(VALUES)
def test_they_cross_to_the_grader_unchanged(value):
    record = Tried("f", Attempt(observations=[Observation(plain_copy(value))]))
    arrived = decode(record.encode().strip()).attempt.observations[0].value
    assert values_match(arrived, value)
    assert arrived == value


@pytest.mark.parametrize(
    "line", [b'{"$": "eval", "items": ["1"]}', b"\x80\x04K\x01.", b'{"$": "set", "items": [[]]}']
)
def test_nothing_else_crosses(line):
    assert decode(line) is None


def test_the_grades(lessons):
    def functions(line_of):
        return [
            f'def {name}(a):\n    """Do."""\n    {line_of(row)}\n' for name, row in TABLE.items()
        ]

    exercises = ", ".join(f"Exercise(rules.{name}, {row[1]})" for name, row in TABLE.items())
    write_lesson("mine", "".join(functions(lambda row: row[0])), exercises)
    assert lessons("build mine --private")[0] == 0
    write_notebook(Path("in/Ada.ipynb"), *functions(lambda row: row[2]))
    write_notebook(Path("in/Bo.ipynb"), *functions(lambda row: row[3][0]))
    write_notebook(Path("in/Cy.ipynb"), *functions(lambda row: row[3][-1]))
    assert lessons("grade in --lesson mine")[0] == 0
    marks = [{row[name] for name in TABLE} for row in read_gradebook(Path("grades.csv"))]
    assert marks == [{"pass"}, {"wrong"}, {"wrong"}]
