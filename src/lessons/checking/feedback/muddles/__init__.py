"""Reads a function for the muddles that no small edit mends. Each analyser offers findings."""

import ast
from collections.abc import Iterator, Sequence

from lessons.checking.attempt import Step
from lessons.checking.exercise import Exercise, Outcome
from lessons.checking.feedback.exceptions import COMMANDS
from lessons.checking.feedback.muddles import loops, omissions, returns, values, variables
from lessons.checking.feedback.muddles.reading import Reading
from lessons.checking.feedback.trees import name_called, stored, within
from lessons.checking.result import Finding
from lessons.checking.running.source import Source
from lessons.language import diagnosis

ANALYSERS = [  # The most telling first.
    variables.parameter_overwritten,
    values.function_as_a_value,
    values.none_kept,
    values.always_true,
    values.quoted_boolean,
    values.kinds_compared,
    returns.unreachable,
    returns.in_the_first_round,
    returns.before_a_step,
    values.thrown_away,
    variables.copies,
    variables.key_as_variable,
    variables.result_overwritten,
    loops.list_changed,
    loops.item_replaced,
    loops.reset_in_every_round,
    loops.condition_never_changes,
    omissions.left_out,
]


def muddles_in(
    source: Source, exercise: Exercise, failure: Outcome, replay: Sequence[Step]
) -> Iterator[Finding]:
    yield from commands_in(source)
    steps = [step for step in replay if step.function == source.name]
    if replay and not steps:  # The failing case never came here.
        return
    reading = Reading(source.tree(), exercise, failure, steps)
    for analyser in ANALYSERS:
        for message, nodes in analyser(reading):
            yield Finding(message, [source.place(node) for node in nodes])


def commands_in(source: Source) -> Iterator[Finding]:
    for call in within(tree := source.tree(), ast.Call):
        if (name := name_called(call)) in COMMANDS - stored(tree):
            said = diagnosis(
                "command-indented",
                "The `{name}` line is indented too far, so it has become a part of your function. "
                "Take away the spaces in front of it.",
                name=name,
            )
            yield Finding(said, [source.place(call)])
