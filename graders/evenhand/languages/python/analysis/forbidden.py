"""Finds the uses of forbidden names, by following each name to what binds it."""

import ast
import builtins
import sys
from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator, Sequence

from evenhand.languages.outline import Use
from evenhand.languages.python.analysis import syntax
from evenhand.languages.python.analysis.source import PythonSource

# What each name of a scope stands for: the dotted name of something imported, or None for the student's own.
Bindings = dict[str, str | None]
Names = ChainMap[str, str | None]  # of a scope, then of those around it

_CONTAINERS = {kind.__name__: kind for kind in (list, str, dict, set, tuple)}
_DISPLAYS = {ast.List: "list", ast.ListComp: "list", ast.Dict: "dict", ast.DictComp: "dict", ast.JoinedStr: "str"}
_IMPORTERS = ("__import__", "import_module")
_UNKNOWN = "?"  # in place of an object whose class the code does not show


def forbidden_uses(sources: Sequence[PythonSource], names: Sequence[str], supplied: Collection[str]) -> Iterator[Use]:
    modules = [_Module(source) for source in sources]
    own = {name: module for module in modules for name in (module.source.import_name, *module.source.folders)}
    classes = [node for source in sources for node in syntax.only(ast.ClassDef, source.nodes)]
    methods = {member.name for node in classes for member in node.body if isinstance(member, syntax.Function)}
    for module in modules:
        for dotted, line in module.references(own):
            head, _, method = dotted.partition(".")
            if head not in supplied and not (head == _UNKNOWN and method in methods):
                yield from (Use(name, module.source.path, line) for name in names if _is_use(dotted, name))


def _is_use(dotted: str, forbidden: str) -> bool:
    """Whether a dotted name in the code is the forbidden one, or a part of it."""
    forbidden = forbidden.removesuffix(".*").removeprefix("builtins.")
    if f"{dotted}.".startswith(f"{forbidden}."):
        return True
    head, *rest = dotted.split(".")
    if "." not in forbidden:  # a built-in or a module is only that; any other name may be anywhere
        return forbidden in rest and forbidden not in (*vars(builtins), *sys.stdlib_module_names)
    # `items.sort()` is `list.sort`, since no other container has that method. `items.count()` could be several.
    owners = [name for name, kind in _CONTAINERS.items() if head == _UNKNOWN and hasattr(kind, rest[0])]
    return len(owners) == 1 and forbidden == f"{owners[0]}.{rest[0]}"


class _Module:
    """One file, with what its lines that do not compile still show."""

    def __init__(self, source: PythonSource) -> None:
        self.source = source
        self._fragments: dict[ast.AST, Sequence[ast.stmt]] = {
            node: span.fragments for node, span in source.breaks.items()
        }
        self.bindings = self._bindings(source.tree.body)
        nodes = [*source.nodes, *(node for fragments in self._fragments.values() for node in fragments)]
        starred = (node for node in nodes if isinstance(node, ast.ImportFrom) and node.names[0].name == "*")
        self._starred = [node.module or "" for node in starred]
        self._classes: dict[str, set[str | None]] = {}  # for each variable, the classes of its values
        for target, value in (pair for node in source.nodes for pair in syntax.targets_of(node)):
            self._classes.setdefault(syntax.dotted(target), set()).add(_class_of(value))

    def references(self, own: "dict[str, _Module]") -> Iterator[tuple[str, int]]:
        """The dotted name and the line of each thing that it uses, and that is not the student's."""
        for dotted, line in self._written(own):
            # A student's module may hand on what it has imported.
            parts = dotted.split(".")
            while parts[1:] and parts[0] in own and parts[1] in own:
                parts = parts[1:]
            if parts[0] in own:
                origin = own[parts[0]].bindings.get(parts[1]) if parts[1:] else None
                parts = [*origin.split("."), *parts[2:]] if origin else []
            if parts and parts[0] not in own:
                yield ".".join(parts[1:] if parts[1:] and parts[0] in ("builtins", "__builtins__") else parts), line

    def _written(self, own: "dict[str, _Module]") -> Iterator[tuple[str, int]]:
        """The same, before the student's own modules are seen through."""
        handed_on = [own[name].bindings for module in self._starred if (name := module.rpartition(".")[2]) in own]
        everywhere = ChainMap(self.bindings, *handed_on)
        so_far: Names = ChainMap({}, *handed_on)
        for top in self.source.tree.body:
            # In `sum = sum(marks)` the name is still Python's.
            is_simple = isinstance(top, ast.Assign | ast.Expr)
            yield from self._within(top, so_far if is_simple else everywhere)
            so_far.update(self._bindings([top], so_far))

    def _within(self, top: ast.stmt, outer: Names) -> Iterator[tuple[str, int]]:
        waiting: list[tuple[ast.AST, Names]] = [(top, outer)]
        for node, scope in waiting:  # which grows as we go
            waiting += [(fragment, scope) for fragment in self._fragments.get(node, ())]
            yield from ((dotted, getattr(node, "lineno", 1)) for dotted in self._meanings(node, scope))
            waiting += self._children(node, scope)

    def _meanings(self, node: ast.AST, scope: Names) -> Iterator[str]:
        """The dotted names that one node uses."""
        match node:
            case ast.Import():
                yield from (alias.name for alias in node.names)
            case ast.ImportFrom(module=str(module), level=0):
                yield from (f"{module}.{alias.name}" for alias in node.names)
            case ast.Call(args=[ast.Constant(value=str(module)), *_]) if syntax.last_name(node.func) in _IMPORTERS:
                yield module
            case ast.Name(ctx=ast.Load()) | ast.Attribute(ctx=ast.Load()) if resolved := self._resolved(node, scope):
                yield from resolved
            case ast.Call(func=ast.Attribute(value=receiver, attr=method)) if not self._resolved(receiver, scope):
                assigned = self._classes.get(syntax.dotted(receiver) or "?", {_class_of(receiver)})
                known = next(iter(assigned)) if len(assigned) == 1 else None
                yield f"{known or _UNKNOWN}.{method}"

    def _resolved(self, node: ast.expr, scope: Names) -> list[str]:
        """What a dotted name may stand for."""
        head, dot, rest = syntax.dotted(node).partition(".")
        if head in scope:
            return [f"{scope[head]}{dot}{rest}"] if scope[head] else []
        if not head:
            return []
        starred = [f"{module}.{head}{dot}{rest}" for module in self._starred if _may_have(module, head)]
        return [*starred, f"{head}{dot}{rest}"] if starred or not dot or _may_be_global(head) else []

    def _children(self, node: ast.AST, scope: Names) -> Iterator[tuple[ast.AST, Names]]:
        """Each child with the names that it sees. Annotations are left out, and a method sees no name of its class."""
        inner = scope
        if isinstance(node, syntax.Function | ast.Lambda):
            body = node.body if isinstance(node.body, list) else [node.body]
            inner = scope.new_child(self._bindings([*_parameters(node), *body], scope))
        elif isinstance(node, syntax.Comprehension):
            scope = scope.new_child(self._bindings(loop.target for loop in node.generators))
        for field, value in ast.iter_fields(node):
            for child in value if isinstance(value, list) else [value]:
                is_accessor = field == "decorator_list" and syntax.last_name(child) in ("setter", "deleter")
                if isinstance(child, ast.AST) and field not in ("annotation", "returns") and not is_accessor:
                    yield child, inner if field == "body" else scope

    def _bindings(self, nodes: Iterable[ast.AST], outer: Names | None = None) -> Bindings:
        """The names that these statements of one scope bind."""
        found: Bindings = {}
        aliases: list[tuple[str, str]] = []
        waiting = list(nodes)
        for node in waiting:  # which grows as we go
            match node:
                case ast.Import():
                    for alias in node.names:
                        found[syntax.imported_name(alias)] = alias.name if alias.asname else syntax.imported_name(alias)
                case ast.ImportFrom():
                    prefix = f"{node.module}." if node.module else ""
                    found |= {alias.asname or alias.name: prefix + alias.name for alias in node.names}
                case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name) | ast.ExceptHandler(name=str(name)):
                    found.setdefault(name, None)
                case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
                    found[name] = None
                case ast.Assign(targets=[ast.Name(id=name)]):
                    aliases.append((name, syntax.dotted(node.value)))
            if not isinstance(node, syntax.Definition | ast.Lambda | syntax.Comprehension):
                waiting += self._fragments.get(node, ())
                waiting += ast.iter_child_nodes(node)
        for name, dotted in aliases:  # as in `m = math`
            head, dot, rest = dotted.partition(".")
            if origin := (found if head in found else outer or {}).get(head):
                found[name] = f"{origin}{dot}{rest}"
        return found


def _parameters(node: ast.AST) -> list[ast.arg]:
    arguments = getattr(node, "args", None)
    return syntax.only(ast.arg, syntax.children(arguments)) if isinstance(arguments, ast.arguments) else []


def _may_have(module: str, name: str) -> bool:
    """Whether `from module import *` may bring `name`. Only a module that is loaded already can say no."""
    return hasattr(sys.modules[module], name) if module in sys.modules else name not in vars(builtins)


def _may_be_global(name: str) -> bool:
    """Whether a name that nothing binds is Python's, or a module whose import was forgotten."""
    return name in vars(builtins) or name in sys.stdlib_module_names or name == "__builtins__"


def _class_of(value: ast.expr | None) -> str | None:
    """The built-in container that an expression plainly makes."""
    match value:
        case ast.Constant(value=str()):
            return "str"
        case ast.Call(func=ast.Name(id=name)) if name in _CONTAINERS:
            return name
    return next((name for kind, name in _DISPLAYS.items() if isinstance(value, kind)), None)
