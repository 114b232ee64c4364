"""Small questions about syntax trees. They walk without recursion, since a tree may be very deep."""

import ast
import sys
from collections.abc import Iterable, Iterator
from weakref import WeakKeyDictionary

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Import = ast.Import | ast.ImportFrom

ENUMS = frozenset({"Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"})
NAMED_TUPLES = frozenset({"namedtuple", "NamedTuple"})
LISTS = frozenset({"list", "List", "UserList"})

_NODES: WeakKeyDictionary[ast.AST, list[ast.AST]] = WeakKeyDictionary()


def nodes_in(node: ast.AST) -> list[ast.AST]:
    """Like `ast.walk`, but quicker, and remembered. So a node must not change once it has been asked about."""
    known: list[ast.AST] | None = _NODES.get(node)
    if known is None:
        known = _NODES[node] = children(node)
        for inner in known:  # which grows as we go
            known += children(inner)
    return [node, *known]


def children(node: ast.AST) -> list[ast.AST]:
    found = []
    for name in node._fields:
        value = getattr(node, name, None)
        if type(value) is list:
            found += [item for item in value if isinstance(item, ast.AST)]
        elif isinstance(value, ast.AST) and name != "ctx":
            found.append(value)
    return found


def variables(nodes: Iterable[ast.AST]) -> set[str]:
    """The bare names among `nodes`, whether read or written."""
    return {node.id for node in nodes if isinstance(node, ast.Name)}


def dotted(node: ast.AST | None) -> str:
    """`a.b.c`, or "" where `node` is anything but names and dots."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else ""


def last_name(node: ast.AST | None) -> str:
    """The `c` of `a.b.c`, `a.b().c`, `c(...)` and `c[...]`."""
    while isinstance(node, ast.Call | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def root_name(node: ast.AST) -> str:
    """The `a` of `a.b[1].c()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def is_dunder(name: str) -> bool:
    return len(name) > 4 and name.startswith("__") and name.endswith("__")


def is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names


def is_future(node: ast.AST) -> bool:
    return isinstance(node, ast.ImportFrom) and node.module == "__future__"


def is_main_guard(node: ast.AST) -> bool:
    if not isinstance(node, ast.If):
        return False
    test = node.test.values[0] if isinstance(node.test, ast.BoolOp) else node.test
    if not isinstance(test, ast.Compare) or not isinstance(test.ops[0], ast.Eq | ast.Is | ast.In):
        return False
    return "__name__" in map(dotted, (test.left, *test.comparators))


def is_text(node: ast.AST) -> bool:
    """A docstring, or a string that serves as a comment."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)


def inner_statements(node: ast.AST) -> list[ast.stmt]:
    """The statements one level inside an `if`, `try` or `with`, with fallbacks first."""
    if isinstance(node, ast.Try):
        handled = (statement for handler in node.handlers for statement in handler.body)
        return [*handled, *node.body, *node.orelse, *node.finalbody]
    return [*node.orelse, *node.body] if isinstance(node, ast.If) else node.body if isinstance(node, ast.With) else []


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
        if isinstance(node, Function | ast.Lambda):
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
    if isinstance(node, ast.AnnAssign | ast.AugAssign):
        return [(node.target, node.value)]
    waiting: list[tuple[ast.expr, ast.expr | None]] = []
    if isinstance(node, ast.Assign):
        waiting = [(target, node.value) for target in node.targets]
    found = []
    for target, value in waiting:  # which grows as we go
        if not isinstance(target, ast.Tuple | ast.List):
            found.append((target, value))
        elif isinstance(value, ast.Tuple | ast.List) and len(value.elts) == len(target.elts):
            waiting += zip(target.elts, value.elts, strict=True)
        else:
            waiting += [(item, value) for item in target.elts]
    return found


def bound_by(node: ast.stmt) -> set[str]:
    """The names that a statement gives a value in its own scope."""
    found: set[str] = set()
    waiting: list[ast.AST] = [node]
    while waiting:
        inner = waiting.pop()
        if isinstance(inner, Definition):
            found.add(inner.name)
        elif isinstance(inner, ast.alias):
            found.add(inner.asname or inner.name.partition(".")[0])
        elif isinstance(inner, ast.Name) and not isinstance(inner.ctx, ast.Load):
            found.add(inner.id)
        elif not isinstance(inner, ast.Lambda | ast.comprehension):
            waiting += children(inner)
    return found


def globals_read(node: ast.AST) -> set[str]:
    """The module's names that `node` reads, now or when its functions are called."""
    found: set[str] = set()
    waiting = [node]
    while waiting:
        inner = waiting.pop()
        if isinstance(inner, Function | ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            found |= variables(nodes_in(inner)) - locals_of(inner)
            found |= variables(walk_scope(inner)) if isinstance(inner, Function) else set()
        elif isinstance(inner, ast.Name) and not isinstance(inner.ctx, ast.Store):
            found.add(inner.id)
        else:
            waiting += children(inner)
            if isinstance(inner, ast.AugAssign):
                found.add(root_name(inner.target))
    return found


def locals_of(function: ast.AST) -> set[str]:
    own: set[str] = set()
    shared: set[str] = set()
    for node in nodes_in(function):
        if isinstance(node, ast.arg):
            own.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            own.add(node.id)
        elif isinstance(node, ast.Global):
            shared.update(node.names)
    return own - shared


def identifiers(node: ast.AST) -> set[str]:
    """Every name in `node`. `a.b` gives "a", "b" and "a.b"."""
    found: set[str] = set()
    for inner in nodes_in(node):
        if isinstance(inner, ast.Name):
            found.add(inner.id)
        elif isinstance(inner, ast.Attribute):
            owner = "" if isinstance(inner.value, ast.Call | ast.Subscript) else last_name(inner.value)
            found |= {inner.attr, f"{owner}.{inner.attr}".lstrip(".")}
    return found


def type_maker(value: ast.AST | None) -> str:
    """The "Enum" of `Enum("Suit", ...)` or the "namedtuple" of `namedtuple("Card", ...)`, else ""."""
    name = last_name(value) if isinstance(value, ast.Call) else ""
    return name if name in ENUMS or name in NAMED_TUPLES else ""


def may_change(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return last_name(node) in ("append", "add", "extend", "update", "insert", "setdefault", "sort")
    return isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store)
