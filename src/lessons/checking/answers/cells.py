"""Reads the text of a cell as IPython would, and splits it into top-level statements."""

import ast
import linecache
import re
import warnings
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import PurePath
from types import CodeType

from lessons.checking.answers.names import ASSIGNS, Names, names_in, nodes_of_scope
from lessons.checking.running import programs
from lessons.checking.running.problem import Problem
from lessons.checking.running.source import (
    BLANK,
    Definition,
    Source,
    function_called,
    is_empty,
    method_called,
    nodes_in,
)

UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)  # What the parser may raise.
# These magics only time or hide what ordinary Python does.
WRAPPER_MAGIC = re.compile(r"\A\s*%%(?:time|capture|prun)\b.*|(?<![\w%)\]] )%(?:time|prun) +(?=\w)")
# The lines under any other cell magic are not the notebook's code. Golf may follow a comment.
OTHER_MAGIC = re.compile(r"(?ms)(?:\A\s*%%\w|^ *%+ ?golf\b).*")
WRITEFILE = re.compile(
    r"""\s*%%(?:write)?file +(-a\w* +|--append +)?['"]?(.*?)['"]? *\n((?s:.*))"""
)
RUN_FILE = re.compile(r"""get_ipython\(\)\.run_line_magic\('run', .(?:-\w+ +)*"?([^"']+)""")
# IPython lets a cell of one line leave out the `%` of a magic.
BARE_MAGIC = re.compile(r"\A(?=(?:pip|conda|cd|ls|mkdir|run|reset|matplotlib) +[^\s=(].*\s*\Z)")
# A line that cannot be the first of a top-level statement.
CONTINUATION = re.compile(r"[\s#)\]}]|$|(else|elif|except|finally)\b")
MAX_STATEMENT_LINES = 60  # Only unindented lines count.
# What a statement that Python cannot read was meant to bind. A method has a `self`.
MEANT_TO_BIND = re.compile(r"(?im)^\s*(?:def|class)[ \t]+(\w+)\b(?! *\( *self\b)|\A(\w+) *=")
EVERY_EXERCISE = "*"


@dataclass(frozen=True)
class Statement:
    """One top-level statement. Two are equal if they have the same text at the same place."""

    code: str
    line: int  # The number of its first line in its cell.
    cell: str = field(compare=False, repr=False)  # That cell's whole text, as plain Python.
    node: ast.stmt | None = field(compare=False, repr=False)  # None if Python cannot read it.
    stray_from: "Statement | None" = field(default=None, compare=False, repr=False)

    @cached_property
    def names(self) -> Names:
        if self.stray_from:
            return Names(binds=self.stray_from.names.binds)
        if self.node:
            return names_in(self.node)
        if self.program_name:
            return Names(binds={self.program_name})
        return Names(binds={"".join(found) for found in MEANT_TO_BIND.findall(self.code)})

    @property
    def program_name(self) -> str:
        """The name after its `%%program`, or "" if it is no program."""
        return found["name"] if (found := programs.MAGIC.match(self.code)) else ""

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """The nodes of its syntax tree, except those inside its functions and classes."""
        return list(nodes_of_scope(self.node)) if self.node else []

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        """The functions and classes that it defines, by name."""
        return {node.name: node for node in self.nodes if isinstance(node, Definition)}

    @property
    def functions_bound(self) -> set[str]:
        """The names that it binds with a `def`, `class` or `lambda`, even if it has an error."""
        has_lambda = isinstance(getattr(self.node, "value", None), ast.Lambda)
        return self.names.binds if has_lambda or not self.node else set(self.definitions)

    @cached_property
    def calls(self) -> set[str]:
        """The name of each function and method that it calls as it runs."""
        calls = [node for node in self.nodes if isinstance(node, ast.Call)]
        return {function_called(call) or method_called(call) for call in calls}

    @cached_property
    def checks(self) -> set[str]:
        """The exercises for which it calls `check`. A `progress()` gives EVERY_EXERCISE."""
        checked = re.findall(r"\bcheck\(\W*(\w+)", self.code) if "check" in self.calls else []
        checked += filter(None, [self.program_name])  # Running a program's cell checks it.
        return {*checked, EVERY_EXERCISE} if "progress" in self.calls else {*checked}

    @cached_property
    def is_blank(self) -> bool:
        """Whether it is a function, a class or a value that the learner has not written yet."""
        match self.node:
            case ast.FunctionDef() as function:
                return is_empty(function)
            case ast.ClassDef(bases=[_, *_], body=[*_, ast.Pass() | ast.Expr(ast.Constant(str()))]):
                return False  # A starter never ends so, and a base class may be a whole answer.
            case ast.ClassDef() as cls:
                return is_empty(cls)
            case ast.Assign(value=ast.Constant(str(text))):
                return text.strip() in ("", BLANK)
            case ast.Assign(value=ast.Name(word)):
                return word == BLANK
            case ast.Assign(value=ast.Constant(value)):
                return value is ...
        return False

    @property
    def is_conditional(self) -> bool:
        """Whether it is an `if`, a loop or the like, which need not bind the names that it may."""
        return hasattr(self.node, "body") and not hasattr(self.node, "name")

    @cached_property
    def is_plain_function(self) -> bool:
        """Whether it is a `def` that keeps nothing between calls, and imports nothing."""
        if not isinstance(self.node, ast.FunctionDef) or self.node.decorator_list:
            return False
        assigns = any(name.startswith(ASSIGNS) for name in self.names.later)
        imports = nodes_in(self.node, ast.Import, ast.ImportFrom)
        return not (assigns or imports or self.node.args.defaults)

    def source_of(self, name: str) -> Source:
        """Return the text of a function or class that it defines, with any decorators."""
        node = self.definitions[name]
        lines = self.cell.split("\n")[_first_line(node) - 1 : node.end_lineno]
        return Source(name, _first_line(node), "\n".join(lines))

    @cached_property
    def problem(self) -> Problem | None:
        """Why Python cannot compile it, or None if it can."""
        try:
            self.compile()
        except UNREADABLE as error:
            return Problem.from_exception(error, self._padded_code)
        return None

    def compile(self, flags: int = 0) -> CodeType:
        """Return its code, ready to run. An error in that code can then quote the cell's lines."""
        file = f"<cell {zlib.crc32(self.cell.encode(errors='replace')):x}>"
        linecache.cache[file] = (0, None, [f"{line}\n" for line in self.cell.split("\n")], file)
        flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        with warnings.catch_warnings(action="ignore"):
            source = ast.Module([self.node], []) if self.node else self._padded_code
            code: CodeType = compile(source, file if self.node else "?", "exec", flags, True)
        return code

    @property
    def _padded_code(self) -> str:
        return "\n" * (self.line - 1) + programs.as_python(self.code) + "\n"


@lru_cache(maxsize=1024)
def read_cell(text: str) -> tuple[Statement, ...]:
    """Return a cell's statements. A syntax error spoils only the statement that it is in.

    Magics and `!` lines become calls of `get_ipython()`, as they do in IPython.
    """
    if found := WRITEFILE.match(text):
        call = f"get_ipython().write_file({found[2]!r}, {found[3]!r}, {bool(found[1])})"
        return (Statement(text.strip(), 1, text, ast.parse(call).body[0]),)
    if programs.MAGIC.match(text):
        return _read_program(text)
    cell = text if _parse(text) else _as_python(text)
    statements = list(_statements_in(cell))
    for index, (before, after) in enumerate(pairwise(statements), 1):
        # A body that has lost its indentation is still an attempt at the function above it.
        is_heading = before.is_blank and not isinstance(before.node, ast.Assign)
        if is_heading and after.problem and not after.names.binds:
            statements[index] = Statement(after.code, after.line, cell, after.node, before)
    return tuple(statements)


def _read_program(text: str) -> tuple[Statement, ...]:
    try:
        *imports, function = programs.read_program(text)
    except UNREADABLE:
        return (Statement(text.rstrip(), 1, text, None),)
    statements = [_statement_for(node, text, text.split("\n")) for node in imports]
    return (*statements, Statement(text.rstrip(), 1, text, function))


def read_cells(cells: Iterable[str]) -> Iterator[Sequence[Statement]]:
    """Yield each cell's statements. A `%run` gives those of the file that `%%writefile` wrote."""
    files: dict[str, str] = {}
    for text in cells:
        if found := WRITEFILE.match(text):
            name = PurePath(found[2]).stem
            files[name] = (files.get(name, "") if found[1] else "") + "\n" + found[3]
        statements: list[Statement] = []
        for statement in read_cell(text):
            found = RUN_FILE.match(statement.code)
            statements += (
                read_cell(files.get(PurePath(found[1]).stem, "")) if found else [statement]
            )
        yield statements


def _as_python(text: str) -> str:
    """Return a cell with IPython's own syntax turned into Python. Its lines keep their numbers."""
    text = WRAPPER_MAGIC.sub(lambda magic: "\n" * magic[0].count("\n"), text)
    text = BARE_MAGIC.sub("%", OTHER_MAGIC.sub("", text))
    if _parse(text):
        return text
    from IPython.core.inputtransformer2 import TransformerManager  # It is slow to load.

    blank_lines = text[: len(text) - len(text.lstrip())].count("\n")  # IPython drops these.
    try:
        return "\n" * blank_lines + str(TransformerManager().transform_cell(text))
    except Exception:  # IPython's tokenizer gives up on some damaged cells.
        return text


def _statements_in(cell: str) -> Iterator[Statement]:
    lines = cell.split("\n")
    starts = [n for n, line in enumerate(lines) if n and not CONTINUATION.match(line)]
    edges = [0, len(lines)] if _parse(cell) else [0, *starts, len(lines)]
    end = 0
    for index, (start, next_edge) in enumerate(pairwise(edges), 1):
        if start < end:
            continue
        # A statement can run past the next edge, as a long string does. Take the shortest.
        for end in edges[index : index + MAX_STATEMENT_LINES]:
            if tree := _parse("\n" * start + "\n".join(lines[start:end])):
                yield from (_statement_for(node, cell, lines) for node in tree.body)
                break
        else:
            end = next_edge
            yield Statement("\n".join(lines[start:end]).rstrip(), start + 1, cell, None)


def _statement_for(node: ast.stmt, cell: str, lines: list[str]) -> Statement:
    first = _first_line(node)
    own_lines = [line.encode(errors="replace") for line in lines[first - 1 : node.end_lineno]]
    if not own_lines[-1][node.end_col_offset :].strip().startswith(b"#"):
        own_lines[-1] = own_lines[-1][: node.end_col_offset]  # Another may follow a `;`.
    return Statement(b"\n".join(own_lines)[node.col_offset :].decode(), first, cell, node)


def _first_line(node: ast.stmt) -> int:
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])


@lru_cache(maxsize=4)
def _parse(code: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except UNREADABLE:
        return None
