"""What an analyser is given: one function, and how it ran on the failing case."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from lessons.checking.attempt import Step
from lessons.checking.exercise import Exercise, Outcome
from lessons.checking.feedback.trees import within
from lessons.language import Message

Found = Iterator[tuple[Message, Sequence[Any]]]  # What to say, and the nodes to point at.


@dataclass(frozen=True)
class Reading:
    tree: ast.FunctionDef
    exercise: Exercise
    failure: Outcome
    steps: Sequence[Step]  # Empty if there is no replay. Then any line may have run.

    def all(self, *kinds: type) -> list[Any]:
        return sorted(within(self.tree, *kinds), key=lambda node: node.lineno)

    def ran(self, line: Any) -> bool:
        return any(step.number == line.lineno for step in self.steps) or not self.steps

    def that_ran(self, *kinds: type) -> list[Any]:
        return list(filter(self.ran, self.all(*kinds)))
