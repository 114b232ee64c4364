"""The names that a file really calls. A method that is named without its brackets is not called."""

import ast

from evenhand.languages.python.analysis.notation import plain_name
from evenhand.languages.python.analysis.syntax import last_name, targets_of

_NEVER_CALL_THEIR_ARGUMENTS = {"print", "write", "str", "repr", "format", "bool"}


def names_called(tree: ast.AST) -> frozenset[str]:
    """The plain names of what is called: directly, through a variable, or by a function that it is handed to."""
    nodes = list(ast.walk(tree))
    callees: list[ast.expr] = []
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        callees.append(call.func)
        if last_name(call.func) not in _NEVER_CALL_THEIR_ARGUMENTS:
            callees += [*call.args, *(keyword.value for keyword in call.keywords)]
    names = set(map(last_name, callees))
    assignments = (pair for node in nodes for pair in targets_of(node))
    names |= {last_name(value) for target, value in assignments if value and last_name(target) in names}
    return frozenset(map(plain_name, names - {""}))
