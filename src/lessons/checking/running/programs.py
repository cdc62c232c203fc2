"""Reads a `%%program` cell as a function, so that it can be checked and replayed like any other."""

import ast
import builtins
import re
import warnings

# IPython allows blank lines above a magic, and we allow comments too.
MAGIC = re.compile(r"\A(?P<above>(?:[ \t]*(?:#.*)?\n)*)[ \t]*%%program +(?P<name>\w+).*")


def as_python(cell: str) -> str:
    """Return a cell without its `%%program` line, if it has one. The others keep their numbers."""
    return MAGIC.sub(r"\g<above>", cell)


def read_program(cell: str) -> list[ast.stmt]:
    """Return a program's star imports, which no function may hold, and then the rest as a function.

    The function behaves as the top level of a file would. Raises SyntaxError as that file would.
    """
    with warnings.catch_warnings(action="ignore"):
        magic, tree = MAGIC.match(cell), ast.parse(as_python(cell))
        compile(tree, "?", "exec", dont_inherit=True)
    assert magic
    stars = [s for s in tree.body if isinstance(s, ast.ImportFrom) and s.names[0].name == "*"]
    shared = {name for node in ast.walk(tree) if type(node) is ast.Global for name in node.names}
    # At the top level, `max = max(a, b)` reads Python's own `max`. So it is passed in.
    first_set: dict[str, int] = {}
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    for node in sorted(names, key=lambda each: -each.lineno):
        first_set |= {node.id: node.lineno} if isinstance(node.ctx, ast.Store) else {}
    read = {n.id for n in names if type(n.ctx) is ast.Load and n.lineno <= first_set.get(n.id, 0)}
    parameters = ", ".join(f"{name}={name}" for name in sorted(read & {*vars(builtins)} - shared))
    first = f"global {', '.join(sorted(shared))}" if shared else "pass"
    heading = "\n" * magic["above"].count("\n") + f"def {magic['name']}({parameters}): {first}"
    [function] = ast.parse(heading).body
    assert isinstance(function, ast.FunctionDef)
    body = [line for line in tree.body if line not in stars]
    function.body = function.body + body if shared or not body else body
    function.end_lineno = max(function.lineno, cell.rstrip().count("\n") + 1)
    return [*stars, function]
