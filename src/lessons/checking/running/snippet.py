"""A test case that is a few lines of code. A tuple of arguments is short for one line: a call."""

import ast
import builtins
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from textwrap import dedent
from types import CodeType
from typing import Any

from lessons.checking.running.isolation import provide_input
from lessons.checking.running.values import escape_surrogates, shorten

FILENAME = "<snippet>"


@dataclass(frozen=True)
class Snippet:
    """Lines that use an answer. They are judged on the last one's value, and on what they print.

    `typed` holds the lines that `input()` gives while they run. With `is_program` the code
    only starts a whole program, which may end itself with `exit()`.
    """

    code: str
    typed: Sequence[str] = ()
    is_program: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "code", dedent(self.code).strip())
        self._compiled  # noqa: B018  # A syntax error then points at the author's own line.

    @cached_property
    def names(self) -> set[str]:
        """Every variable that the lines mention."""
        return {node.id for node in ast.walk(ast.parse(self.code)) if isinstance(node, ast.Name)}

    @cached_property
    def _compiled(self) -> tuple[CodeType, CodeType]:
        """The lines before the last expression, and that expression: None if there is none."""
        tree, last = ast.parse(self.code, FILENAME), ast.parse("None", mode="eval")
        if tree.body and isinstance(line := tree.body[-1], ast.Expr):
            tree.body, last.body = tree.body[:-1], line.value
        return compile(tree, FILENAME, "exec"), compile(last, FILENAME, "eval")

    def run(self, variables: Mapping[str, Any]) -> Any:
        """Run the lines with a copy of these variables, and return the last line's value.

        The value is None if that line is no expression. Meanwhile, `input()` gives the `typed`
        lines.
        """
        scope, (statements, last) = {**variables, "__name__": "snippet"}, self._compiled
        endings = [SystemExit] if self.is_program else []
        with typed_input(self.typed, always=self.is_program), suppress(*endings):
            exec(statements, scope)
            return eval(last, scope)


@contextmanager
def typed_input(lines: Sequence[str], always: bool = False) -> Iterator[None]:
    """Within the block, have `input()` give these lines. Its prompts are noted, and not printed.

    After the last line, `input()` raises EOFError. With no lines it is left as it is, unless
    `always` is set.
    """
    real_input = builtins.input

    def input(prompt: object = "") -> str:  # A card may show this name.
        line = sys.stdin.readline()
        if hasattr(sys.stdout, "note_input"):
            sys.stdout.note_input(escape_surrogates(shorten(str(prompt))), line.removesuffix("\n"))
        if not line:
            raise EOFError("there is no more input")
        return line.removesuffix("\n")

    if lines or always:
        provide_input("".join(f"{line}\n" for line in lines))
        builtins.input = input
    try:
        yield
    finally:
        builtins.input = real_input
