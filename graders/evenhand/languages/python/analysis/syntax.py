"""Small questions about syntax trees. They walk without recursion, since a tree may be very deep."""

import ast
import keyword
import re
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar
from weakref import WeakKeyDictionary

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Import = ast.Import | ast.ImportFrom
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Assignment = ast.Assign | ast.AnnAssign | ast.AugAssign
Node = TypeVar("Node", bound=ast.AST)

NAME = r"[^\W\d]\w*"
ENUMS = frozenset({"Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"})
NAMED_TUPLES = frozenset({"namedtuple", "NamedTuple"})
LISTS = frozenset({"list", "List", "UserList"})

_DESCENDANTS: WeakKeyDictionary[ast.AST, list[ast.AST]] = WeakKeyDictionary()


def nodes_in(node: ast.AST) -> list[ast.AST]:
    """Like `ast.walk`, but quicker, and remembered. So a node must not change once it has been asked about."""
    known: list[ast.AST] | None = _DESCENDANTS.get(node)
    if known is None:
        known = _DESCENDANTS[node] = children(node)
        for inner in known:  # which grows as we go
            known += children(inner)
    return [node, *known]


def children(node: ast.AST) -> list[ast.AST]:
    """Like `ast.iter_child_nodes`, but quicker, and without the nodes that mark a load or a store."""
    found: list[ast.AST] = []
    if type(node) is ast.Name or type(node) is ast.Constant:
        return found
    for name in node._fields:
        value = getattr(node, name, None)
        if type(value) is list:
            found += [item for item in value if isinstance(item, ast.AST)]
        elif isinstance(value, ast.AST) and name != "ctx":
            found.append(value)
    return found


def only(kind: type[Node], nodes: Iterable[ast.AST]) -> list[Node]:
    """The nodes of one kind."""
    return [node for node in nodes if type(node) is kind]


def variables(nodes: Iterable[ast.AST]) -> set[str]:
    """The bare names among `nodes`, whether read or written."""
    return {node.id for node in nodes if type(node) is ast.Name}


def identifiers(nodes: Iterable[ast.AST]) -> set[str]:
    """Every name among `nodes`. `a.b` gives "a", "b" and "a.b"."""
    found: set[str] = set()
    for node in nodes:
        if type(node) is ast.Name:
            found.add(node.id)
        elif type(node) is ast.Attribute:
            found.add(node.attr)
            if isinstance(node.value, (ast.Name, ast.Attribute)):
                found.add(f"{last_name(node.value)}.{node.attr}")
    return found


def words_in(text: str) -> list[str]:
    """The names in text that may not parse."""
    return [word for word in re.findall(NAME, text) if word.isidentifier() and not keyword.iskeyword(word)]


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def dotted(node: ast.AST | None) -> str:
    """`a.b.c`, or "" where `node` is anything but names and dots."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else ""


def last_name(node: ast.AST | None) -> str:
    """The `c` of `a.b.c`, `a.b().c`, `c(...)` and `c[...]`."""
    while isinstance(node, (ast.Call, ast.Subscript)):
        node = node.func if isinstance(node, ast.Call) else node.value
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def root_name(node: ast.AST) -> str:
    """The `a` of `a.b[1].c()`."""
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def imported_name(alias: ast.alias) -> str:
    """The name that an import binds: the `a` of `import a.b`, or the `c` of `import a.b as c`."""
    return alias.asname or alias.name.partition(".")[0]


def is_dunder(name: str) -> bool:
    return len(name) > 4 and name.startswith("__") and name.endswith("__")


def is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names


def is_future(node: ast.AST) -> bool:
    return isinstance(node, ast.ImportFrom) and node.module == "__future__"


def is_main_guard(node: ast.AST) -> bool:
    """Whether it is `if __name__ == "__main__"`, in any of its forms."""
    if not isinstance(node, ast.If):
        return False
    test = node.test.values[0] if isinstance(node.test, ast.BoolOp) else node.test
    if not isinstance(test, ast.Compare) or not isinstance(test.ops[0], ast.Eq | ast.Is | ast.In):
        return False
    return "__name__" in map(dotted, (test.left, *test.comparators))


def is_text(node: ast.AST) -> bool:
    """Whether it is a docstring, or a string that serves as a comment."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)


def inner_statements(node: ast.AST) -> list[ast.stmt]:
    """The statements one level inside an `if`, `try` or `with`, with fallbacks first."""
    if isinstance(node, ast.Try):
        handled = (statement for handler in node.handlers for statement in handler.body)
        return [*handled, *node.body, *node.orelse, *node.finalbody]
    if isinstance(node, ast.If):
        return [*node.orelse, *node.body]
    return node.body if isinstance(node, ast.With) else []


def flattened(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements of a module or class, through `if`, `try` and `with`. Of two definitions, the later counts."""
    waiting = sorted(body, key=lambda node: not is_main_guard(node))[::-1]
    while waiting:
        node = waiting.pop()
        if inner := inner_statements(node):
            waiting += reversed(inner)
        else:
            yield node


def walk_scope(node: ast.AST) -> Iterator[ast.AST]:
    """Every node that runs when `node` does: not the bodies of functions, nor annotations."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
            waiting += [*node.args.defaults, *filter(None, node.args.kw_defaults), *getattr(node, "decorator_list", ())]
        elif isinstance(node, ast.AnnAssign):
            waiting += filter(None, [node.target, node.value])
        else:
            waiting += children(node)


def parameters_of(function: Function) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]


def decorators_of(node: Definition) -> set[str]:
    return set(map(last_name, node.decorator_list))


def targets_of(node: ast.AST) -> list[tuple[ast.expr, ast.expr | None]]:
    """What an assignment writes, each with its value where that can be told."""
    if not isinstance(node, Assignment):
        return []
    if not isinstance(node, ast.Assign):
        return [(node.target, node.value)]
    found: list[tuple[ast.expr, ast.expr | None]] = []
    waiting = [(target, node.value) for target in node.targets]
    for target, value in waiting:  # which grows as we go
        if not isinstance(target, ast.Tuple | ast.List):
            found.append((target, value))
        elif isinstance(value, ast.Tuple | ast.List) and len(value.elts) == len(target.elts):
            waiting += zip(target.elts, value.elts, strict=True)
        else:
            waiting += [(item, value) for item in target.elts]
    return found


def bound_by(*statements: ast.stmt) -> set[str]:
    """The names that statements give a value in their own scope."""
    found: set[str] = set()
    waiting: list[ast.AST] = list(statements)
    while waiting:
        inner = waiting.pop()
        if isinstance(inner, Definition):
            found.add(inner.name)
        elif isinstance(inner, ast.alias):
            found.add(imported_name(inner))
        elif isinstance(inner, ast.Name) and not isinstance(inner.ctx, ast.Load):
            found.add(inner.id)
        elif not isinstance(inner, (ast.Lambda, ast.comprehension)):
            waiting += children(inner)
    return found


def globals_read(*nodes: ast.AST) -> set[str]:
    """The module's names that `nodes` read, now or when their functions are called."""
    found: set[str] = set()
    waiting = list(nodes)
    while waiting:
        inner = waiting.pop()
        if isinstance(inner, Function | ast.Lambda | Comprehension):
            found |= variables(nodes_in(inner)) - locals_of(inner)
            if isinstance(inner, Function):
                found |= variables(walk_scope(inner))  # its defaults and decorators
        elif isinstance(inner, ast.Name) and not isinstance(inner.ctx, ast.Store):
            found.add(inner.id)
        else:
            waiting += children(inner)
            if isinstance(inner, ast.AugAssign):
                found.add(root_name(inner.target))
    return found


def locals_of(function: ast.AST) -> set[str]:
    """The names that are a function's own: its parameters, and what it assigns without `global`."""
    nodes = nodes_in(function)
    own = {node.id for node in only(ast.Name, nodes) if isinstance(node.ctx, ast.Store)}
    own |= {node.arg for node in only(ast.arg, nodes)}
    return own.difference(*(node.names for node in only(ast.Global, nodes)))


def makes_class(value: ast.AST | None) -> bool:
    """Whether it is a call such as `Enum("Suit", ...)` or `namedtuple("Card", ...)`."""
    return isinstance(value, ast.Call) and last_name(value) in ENUMS | NAMED_TUPLES


def may_change(node: ast.AST) -> bool:
    """Whether it may change an object in place."""
    if isinstance(node, ast.Call):
        return last_name(node) in ("append", "add", "extend", "update", "insert", "setdefault", "sort")
    return isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store)
