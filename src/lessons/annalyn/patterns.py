"""Reads a misconception off a whole truth table, so that unseen answers get help too."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from lessons.annalyn.story import FACTS, Fact
from lessons.checking.exercise import Outcome
from lessons.checking.running.values import shown
from lessons.language import Message, diagnosis

Row = tuple[bool, ...]
Table = Mapping[Row, object]


def read_table(parameters: Sequence[str], outcomes: Sequence[Outcome]) -> Message | None:
    if any(type(each.seen.value) is not type(each.expected) for each in outcomes):
        return None
    yours = {each.args: each.seen.value for each in outcomes}
    right = {each.args: each.expected for each in outcomes}
    return next(_true_statements(yours, right, [FACTS[name] for name in parameters]), None)


def _true_statements(yours: Table, right: Table, facts: Sequence[Fact]) -> Iterator[Message]:
    """The most telling first."""
    answers = set(yours.values())
    if len(answers) == 1:
        yield diagnosis(
            "constant-answer",
            "Your function returns `{answer}` whatever it is given. The result must depend on "
            "its parameters.",
            answer=shown(answers.pop()),
        )
    if answers == set(right.values()) and all(yours[row] != right[row] for row in right):
        yield diagnosis("opposite", "Your answer is the exact opposite of the rule, in every row.")
    if any(type(answer) is not bool for answer in right.values()):
        return
    for place, fact in enumerate(facts):
        if all(yours[row] == right[_flipped(row, place)] for row in right):
            yield diagnosis(
                "part-inverted",
                "One part is the wrong way round: where {this}, you answer as if {that}. "
                "Look for a `not` that is missing, or one too many.",
                this=fact.when_true,
                that=fact.when_false,
            )
    if sum(map(bool, yours.values())) == 1 and sum(map(bool, right.values())) > 4:
        yield diagnosis(
            "one-example",
            "Your function says `True` in one situation only. A rule has to fit every "
            "situation, not just one example.",
        )
    for (place, fact), value in product(enumerate(facts), (True, False)):
        if all(yours[row] == (right[row] and row[place] == value) for row in right):
            yield diagnosis(
                "condition-too-many",
                "You have a condition too many: you only say `True` when {fact}, and the rule "
                "does not always need that.",
                fact=fact.told(value),
            )
    for place, fact in enumerate(facts):
        if all(yours[row] == yours[_flipped(row, place)] for row in yours):
            yield diagnosis(
                "fact-ignored",
                "It makes no difference to your function whether {fact}. To the rule, it does.",
                fact=fact.when_true,
            )


def _flipped(row: Row, place: int) -> Row:
    return (*row[:place], not row[place], *row[place + 1 :])
