"""Lists the global names that a top-level statement reads, binds and changes."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

# Statements also share some state that has no name: the files, and the random number generator.
# Each is treated as a variable, which a statement reads if it has one of these words.
FILES, CHANCE = "<files>", "<random>"
FILE_WORDS = ["open", "mkdir", "makedirs", "read_text", "write_text", "read_bytes", "write_bytes"]
FILE_WORDS += ["read_csv", "to_csv", "loadtxt", "savetxt"]
SHARED_STATE = {"random": CHANCE} | dict.fromkeys(FILE_WORDS, FILES)
ASSIGNS = "="  # In `Names.later`, "=count" says that a function assigns to the global `count`.
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass
class Names:
    """The global names of one statement, by what it does with them."""

    reads: set[str] = field(default_factory=set)  # While the statement runs.
    later: set[str] = field(default_factory=set)  # When one of its functions is called.
    binds: set[str] = field(default_factory=set)
    stores: set[str] = field(default_factory=set)  # It sets a part of these, as in `T[i] = 0`.
    methods: set[str] = field(default_factory=set)  # It calls a method of these: `T.sort()`.
    imports: dict[str, str] = field(default_factory=dict)  # The dotted name behind each import.


def names_in(statement: ast.AST) -> Names:
    """Return the global names of a statement. Local variables and parameters are left out."""
    names = Names()
    # Each node comes with the names that hide a global there, and with the scope that it is in.
    todo: list[tuple[Any, set[str], str]] = [(statement, set(), "module")]
    while todo:
        node, hidden, scope = todo.pop()
        if isinstance(node, ast.Constant | ast.expr_context):  # They are half of all the nodes.
            continue
        _note(node, names, hidden, scope)
        inner: list[Any] = []
        inner_hidden, inner_scope = hidden, scope
        if isinstance(node, FUNCTIONS):
            inner = node.body if isinstance(node.body, list) else [node.body]
            inner_scope = "function"
            own = list(nodes_of_scope(*inner))
            parameters = {each.arg for each in ast.walk(node.args) if type(each) is ast.arg}
            declared = {name for each in own if type(each) is ast.Global for name in each.names}
            inner_hidden = hidden.union(parameters, *map(_bound_by, own)) - declared
        elif isinstance(node, ast.ClassDef):
            inner, inner_scope = node.body, "class" if scope == "module" else scope
        elif isinstance(node, ast.For):
            inner, inner_hidden = node.body, hidden.union(*map(_bound_by, ast.walk(node.target)))
        elif isinstance(node, COMPREHENSIONS):
            inner = list(ast.iter_child_nodes(node))
            targets = [each for loop in node.generators for each in ast.walk(loop.target)]
            inner_hidden = hidden.union(*map(_bound_by, targets))
            todo.append((node.generators[0].iter, hidden, scope))
        todo += [(each, inner_hidden, inner_scope) for each in inner]
        todo += [(each, hidden, scope) for each in ast.iter_child_nodes(node) if each not in inner]
    if not isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
        names.reads |= names.later  # It may call its lambdas at once, as `sorted` calls a key.
    return names


def _note(node: Any, names: Names, hidden: set[str], scope: str) -> None:
    """Add what one node does to the names of its statement."""
    read, bound, stored = set(), _bound_by(node) - hidden, set()
    match node:
        case ast.Name(name, ast.Load() | ast.Del()) | ast.AugAssign(ast.Name(name)):
            read = {name, SHARED_STATE.get(name, name)} if name not in hidden else set()
        case (
            ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del())
        ):
            stored = _root_of(node) - hidden
        case ast.Attribute(attr=word) if word in SHARED_STATE:
            read = {SHARED_STATE[word]}
        case ast.Call(ast.Attribute() as method) if scope != "function":
            names.methods |= _root_of(method) - hidden
        case ast.FunctionDef(decorator_list=decorators):  # Such as `@area.register`.
            stored = stored.union(*(_root_of(d) for d in decorators if type(d) is ast.Attribute))
        case ast.Import() | ast.ImportFrom() if scope == "module":
            names.imports |= imports_of(node)
    if scope == "function":
        names.later |= read | {ASSIGNS + name for name in bound | stored}
        return
    names.reads |= read
    names.stores |= stored
    if scope == "module":
        names.binds |= bound


def imports_of(node: ast.Import | ast.ImportFrom) -> dict[str, str]:
    """Map each name that an import binds to its dotted name: "m" to "statistics.mean"."""
    prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
    return {each.asname or each.name.partition(".")[0]: prefix + each.name for each in node.names}


def nodes_of_scope(*roots: ast.AST) -> Iterator[ast.AST]:
    """Yield these nodes and all below them, except the insides of functions and classes."""
    todo = list(roots)
    while todo:
        yield (node := todo.pop())
        if isinstance(node, ast.comprehension):  # Its loop variable is its own.
            todo += [node.iter, *node.ifs]
        elif not isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            todo += ast.iter_child_nodes(node)


def _bound_by(node: ast.AST) -> set[str]:
    """Return the names that one node binds or deletes in the scope that it is in."""
    match node:
        case ast.Name(name, ast.Store() | ast.Del()):
            return {name}
        case ast.Import() | ast.ImportFrom():
            return set(imports_of(node))
        case ast.alias():
            return set()
    # A function, a class, an `except ... as`, or a pattern in a `match`.
    word = getattr(node, "name", None) or getattr(node, "rest", None)
    return {word} if isinstance(word, str) else set()


def _root_of(node: ast.expr) -> set[str]:
    """Return the variable with which an expression such as `grid[0].row` begins, if any."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return {node.id} if isinstance(node, ast.Name) else set()
