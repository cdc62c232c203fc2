"""A `return` that comes too soon."""

import ast
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from lessons.checking.feedback.muddles.reading import Found, Reading
from lessons.checking.feedback.trees import keys_changed, within
from lessons.language import diagnosis

UNREACHABLE = diagnosis(
    "unreachable",
    "The second of these lines can never run: before Python gets there, a `return` has ended the "
    "function.",
)
IN_A_LOOP = diagnosis(
    "return-in-loop",
    "`return` ends the whole function, and every way through this loop meets one. So the loop "
    "never gets to a second round.",
)
TOO_EARLY = diagnosis(
    "return-too-early",
    "`return` ends the whole function. Here it came first, so the steps under it never ran.",
)


def unreachable(reading: Reading) -> Found:
    parents = within(reading.tree, ast.stmt)
    for block in (getattr(each, field, []) for each in parents for field in ("body", "orelse")):
        for line, following in pairwise(block):
            does_something = ast.unparse(following) not in ("...", "pass")
            if _always_returns([line]) and does_something and reading.ran(line):
                yield UNREACHABLE, [_last_return(line), following]


def in_the_first_round(reading: Reading) -> Found:
    for loop in reading.that_ran(ast.For, ast.While):
        if _always_returns(loop.body) and not within(loop, ast.Continue, ast.Break):
            yield IN_A_LOOP, [_last_return(loop)]


def before_a_step(reading: Reading) -> Found:
    ended = [step.number for step in reading.steps[-1:] if step.event == "return"]
    for line in reading.all(ast.Return):
        later = [each for each in reading.tree.body if each.lineno > line.lineno]
        if line.lineno in ended and keys_changed(*later) & {*reading.failure.wrong_keys}:
            yield TOO_EARLY, [line]


def _always_returns(block: Sequence[Any]) -> bool:
    branches = [(line.body, line.orelse) for line in block if isinstance(line, ast.If)]
    has_return = any(isinstance(line, ast.Return) for line in block)
    return has_return or any(all(map(_always_returns, both)) for both in branches)


def _last_return(line: ast.stmt) -> Any:
    return max(within(line, ast.Return), key=lambda each: each.lineno)
