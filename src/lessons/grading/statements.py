"""Splits a cell into top-level statements, so that one that fails costs only itself."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from IPython.core.inputtransformer2 import TransformerManager

# These cell magics run their cell as ordinary Python.
SEE_THROUGH_MAGIC = re.compile(r"\A\s*%%(time|capture)\b.*")
CONTINUATION = re.compile(r"[\s#)\]}]|$|(else|elif|except|finally)\b")
LONGEST_STATEMENT = 60  # In unindented lines, when a damaged cell is searched for whole ones.


@dataclass(frozen=True)
class Broken:
    """A part of a cell that is not Python."""

    code: str
    error: SyntaxError


def as_python(cell: str) -> str:
    """With IPython's `!` and `%` lines turned into calls."""
    cell = SEE_THROUGH_MAGIC.sub("#", cell)
    try:
        return str(TransformerManager().transform_cell(cell))
    except Exception:  # IPython's tokenizer gives up on some damaged cells.
        return cell


def statements(code: str) -> Iterator[ast.stmt | Broken]:
    whole = _parse(code)
    if not isinstance(whole, Broken):
        yield from whole
        return
    lines = code.split("\n")
    starts = [0, *(n for n, line in enumerate(lines) if n and not CONTINUATION.match(line))]
    edges = [*starts, len(lines)]

    def piece(first: int, last: int) -> list[ast.stmt] | Broken:
        return _parse("\n" * edges[first] + "\n".join(lines[edges[first] : edges[last]]))

    first = 0
    while first < len(starts):
        ends = range(first + 1, min(len(edges), first + LONGEST_STATEMENT))
        last = next((end for end in ends if not isinstance(piece(first, end), Broken)), first + 1)
        found = piece(first, last)
        yield from [found] if isinstance(found, Broken) else found
        first = last


def _parse(code: str) -> list[ast.stmt] | Broken:
    try:
        return ast.parse(code).body
    except SyntaxError as error:
        return Broken(code, error)
    except (ValueError, RecursionError, MemoryError) as error:
        return Broken(code, SyntaxError(str(error)))
