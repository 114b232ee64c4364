"""What a top-level statement does when it runs, as far as its text tells."""

import ast
import builtins
from collections.abc import Set
from typing import NamedTuple

from evenhand.languages.python.analysis import syntax
from evenhand.languages.python.analysis.source import PythonSource

EVERYTHING = "*"  # stands among the names that a statement changes when it bears on the whole program

# What these functions of Python's own do.
_PRINTS = {"print", "sys.stdout.write"}
_STOPS = {"input", "exit", "quit", "sys.exit", "os._exit", "time.sleep", "sleep", "breakpoint"}
_CONFIGURES = {"setrecursionlimit", "set_int_max_str_digits", "total_ordering", "register", "setattr"}


class Effects(NamedTuple):
    """What running one statement does."""

    binds: Set[str] = frozenset()  # the module's names that it gives a value
    changes: Set[str] = frozenset()  # those whose objects it changes in place
    prints: bool = False
    stops: bool = False  # it may wait for input, end the program or never end
    runs_own: bool = False  # it calls the student's code


class EffectFinder:
    """Finds a statement's effects. It follows calls into the module's own functions, but not into other modules."""

    def __init__(self, source: PythonSource) -> None:
        self._functions = {node.name: node for node in source.statements if isinstance(node, syntax.Function)}
        for owner, node in source.types.items():
            if isinstance(node, ast.ClassDef):
                methods = (method for method in node.body if isinstance(method, syntax.Function))
                self._functions |= {f"{owner}.{method.name}": method for method in methods}
        self._classes = source.type_names
        self._library = {name for node in source.imports for name in _library_names(node)}
        self._imported = syntax.bound_by(*source.imports)
        self._known: dict[ast.AST, Effects] = {}

    def of(self, node: ast.AST) -> Effects:
        if node not in self._known:
            self._known[node] = self._find(node)
        return self._known[node]

    def _find(self, start: ast.AST) -> Effects:
        binds = syntax.bound_by(start) if isinstance(start, ast.stmt) else set()
        if isinstance(start, syntax.Definition | syntax.Import):
            return Effects(binds)
        changes: set[str] = set()
        reached: list[ast.AST] = []
        waiting = [start]
        for scope in waiting:  # which grows as we go
            body = scope.body if isinstance(scope, syntax.Function) else [scope]
            nodes = [node for statement in body for node in syntax.walk_scope(statement)]
            changed = set().union(*map(self._changed_by, nodes))
            if isinstance(scope, syntax.Function):
                own = syntax.locals_of(scope)
                binds |= syntax.bound_by(*syntax.only(ast.Assign, nodes)) - own
                changed = changed - own | ({EVERYTHING} if "cls" in changed else set())
            changes |= changed
            reached += nodes
            for call in syntax.only(ast.Call, nodes):
                if (callee := self._functions.get(syntax.dotted(call.func))) and callee not in waiting:
                    waiting.append(callee)
        calls = syntax.only(ast.Call, reached)
        stops = any(map(_may_stop, reached))
        return Effects(binds, changes, any(map(is_print, calls)), stops, any(map(self._is_own, calls)))

    def _is_own(self, call: ast.Call) -> bool:
        """Whether it calls a function, class or module of the student's."""
        root = syntax.root_name(call)
        if syntax.dotted(call.func) in self._functions or syntax.last_name(call) in self._classes:
            return True
        if root in self._library or syntax.makes_class(call) or root == "__broken__":
            return False
        return root in self._imported or (isinstance(call.func, ast.Name) and not hasattr(builtins, root))

    def _changed_by(self, node: ast.AST) -> set[str]:
        """The names whose objects a node changes in place."""
        if isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
            root = syntax.root_name(node)
            return {EVERYTHING} if root in ("globals", "vars") else {root} - {"", "sys"}
        if not isinstance(node, ast.Expr) or not isinstance(call := node.value, ast.Call):
            return set()
        root = syntax.root_name(call)
        if function := self._functions.get(syntax.dotted(call.func)):
            filled = {syntax.root_name(inner) for inner in syntax.nodes_in(function) if syntax.may_change(inner)}
            pairs = zip(syntax.parameters_of(function), call.args, strict=False)
            return {syntax.dotted(argument) for parameter, argument in pairs if parameter.arg in filled} - {""}
        if root == "globals" or (syntax.last_name(call) in _CONFIGURES and not self._is_own(call)):
            return {EVERYTHING}
        if not isinstance(call.func, ast.Attribute) or root in self._library:
            return set()
        is_on_new_object = syntax.last_name(call.func.value) in self._classes
        return set() if is_on_new_object or (root in self._imported and not syntax.may_change(call)) else {root}


def is_print(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and syntax.dotted(node.func) in _PRINTS


def _library_names(node: syntax.Import) -> set[str]:
    """The names that an import takes from the standard library."""
    if isinstance(node, ast.ImportFrom):
        return syntax.bound_by(node) if not node.level and syntax.is_standard(node.module or "") else set()
    return {syntax.imported_name(alias) for alias in node.names if syntax.is_standard(alias.name)}


def _may_stop(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Name(id="open"), args=[ast.Constant(value=0), *_]):
            return True
        case ast.Call(func=callee):
            return syntax.dotted(callee) in _STOPS or syntax.dotted(callee).startswith(("sys.stdin.", "stdin."))
        case ast.For(iter=lines) | ast.comprehension(iter=lines):
            return syntax.last_name(lines) == "stdin"
        case ast.While(test=ast.Constant(value=condition)) if condition:
            return not any(isinstance(inner, ast.Break | ast.Return | ast.Yield) for inner in syntax.nodes_in(node))
    return False
