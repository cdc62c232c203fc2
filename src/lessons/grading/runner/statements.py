"""Splits a cell into top-level statements, so that one that fails costs only itself."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from IPython.core.inputtransformer2 import TransformerManager

from lessons.grading.intake.notebooks import GOLF_CELL

# These cell magics run their cell as ordinary Python.
SEE_THROUGH_MAGIC = re.compile(r"\A\s*%%(time|capture|prun)\b.*")
CONTINUATION = re.compile(r"[\s#)\]}]|$|(else|elif|except|finally)\b")
LONGEST_STATEMENT = 60  # In unindented lines, when a damaged cell is searched for whole ones.


def as_python(cell: str) -> str:
    """With IPython's `!` and `%` lines turned into calls."""
    cell = SEE_THROUGH_MAGIC.sub("#", cell)
    try:
        return str(TransformerManager().transform_cell(cell))
    except Exception:  # IPython's tokenizer gives up on some damaged cells.
        return cell


def statements(cell: str) -> Iterator[str]:
    """The whole cell if it can be read, and otherwise its pieces, each on its own lines."""
    code = "" if GOLF_CELL.search(cell) else as_python(cell)
    lines = code.split("\n")
    starts = [n for n, line in enumerate(lines) if n and not CONTINUATION.match(line)]
    edges = [0, *([] if _is_python(code) else starts), len(lines)]
    done = 0
    for index, (first, next_edge) in enumerate(pairwise(edges), 1):
        if first >= done:
            ends = edges[index : index + LONGEST_STATEMENT]
            done = next((end for end in ends if _is_python("\n".join(lines[first:end]))), next_edge)
            yield "#\n" * first + "\n".join(lines[first:done])


def _is_python(code: str) -> bool:
    try:
        return bool(ast.parse(code))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
