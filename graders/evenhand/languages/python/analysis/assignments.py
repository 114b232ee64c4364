"""Functions that are made by assignment, such as `twice = lambda n: 2 * n`."""

import ast
from collections.abc import Mapping, Sequence

from evenhand.languages.python.analysis.syntax import Function, dotted, last_name, nodes_in, targets_of

# What the standard library offers to make one function of another.
_WRAPPERS = {"staticmethod", "classmethod", "cache", "lru_cache", "wraps", "singledispatch"}
_MAKERS = {"partial", "partialmethod", "itemgetter", "attrgetter", "methodcaller"}

Origin = Function | ast.Lambda | None  # what gives a function its parameters, where that can be told


def assigned_functions(statements: Sequence[ast.stmt]) -> dict[str, Origin]:
    """Those among the statements of one module or class, by name."""
    known: dict[str, Origin] = {}
    assigned: dict[str, Origin] = {}
    for statement in statements:
        if isinstance(statement, Function):
            known[statement.name] = statement
            assigned.pop(statement.name, None)
        for target, value in targets_of(statement):
            if isinstance(target, ast.Name) and value and _is_function(value := _unwrapped(value), known):
                origin = value if isinstance(value, ast.Lambda) else known.get(dotted(value))
                known[target.id] = assigned[target.id] = origin
    return assigned


def _unwrapped(value: ast.expr) -> ast.expr:
    while isinstance(value, ast.Call) and last_name(value) in _WRAPPERS and value.args:
        value = value.args[0]
    return value


def _is_function(value: ast.expr, known: Mapping[str, Origin]) -> bool:
    if isinstance(value, ast.Call):
        return last_name(value) in _MAKERS or _returns_function(known.get(dotted(value.func)))
    return isinstance(value, ast.Lambda) or dotted(value) in known


def _returns_function(origin: Origin) -> bool:
    if not isinstance(origin, Function):
        return origin is not None and isinstance(origin.body, ast.Lambda)
    inner: dict[str, Origin] = {node.name: None for node in nodes_in(origin)[1:] if isinstance(node, Function)}
    results = (node.value for node in origin.body if isinstance(node, ast.Return) and node.value)
    return any(_is_function(result, inner) for result in results)
