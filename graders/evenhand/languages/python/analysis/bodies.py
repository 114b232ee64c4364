"""What a function takes, and what its body does."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Set
from typing import Any

from evenhand.languages.outline import CONSTRUCTOR, Parameter
from evenhand.languages.python.analysis import syntax
from evenhand.languages.python.analysis.notation import plain_name, type_of

ANY_ARGUMENTS = (Parameter("args", None, optional=True, variadic=True),) * 8  # what `*args` stands for

_NEVER_CALL_THEIR_ARGUMENTS = {"print", "write", "str", "repr", "format", "bool"}
# The special methods that Python calls for these functions and operators.
_BEHIND: dict[object, tuple[str, ...]] = {
    **dict.fromkeys(("str", "print", "format", ast.FormattedValue), ("__str__", "__repr__")),
    **dict.fromkeys((ast.Eq, ast.NotEq, ast.In, ast.NotIn), ("__eq__",)),
    **dict.fromkeys(("sort", "sorted", ast.Lt, ast.Gt), ("__lt__", "__gt__")),
    **dict.fromkeys((ast.For, ast.comprehension), ("__iter__",)),
    "repr": ("__repr__",),
    "len": ("__len__",),
}


class PythonBody:
    """A function's parameters and code. `owner` is the name of its class, or "" for a module's."""

    def __init__(self, node: syntax.Function, owner: str) -> None:
        self.node = node
        self.owner = owner
        self.nodes = [inner for statement in node.body for inner in syntax.nodes_in(statement)]
        self._by_kind: defaultdict[type, list[Any]] = defaultdict(list)
        for inner in self.nodes:
            self._by_kind[type(inner)].append(inner)
        self._kinds = set(self._by_kind)
        self.decorators = syntax.decorators_of(node)
        self.static = not owner or bool(self.decorators & {"staticmethod", "classmethod"})
        names = [argument.arg for argument in (*node.args.posonlyargs, *node.args.args)]
        needs_self = "self" in syntax.variables(self.all(ast.Name)) or not (names or node.args.vararg)
        self.lacks_self = not self.static and "self" not in names and needs_self
        self._skipped = int(bool(owner) and "staticmethod" not in self.decorators and not self.lacks_self)
        self.receiver = "self" if self.lacks_self else "".join(names[: self._skipped])  # `self` or `cls`, by any name
        self.takes = set(names[self._skipped :])
        self.assignments = sorted(self._assignments(), key=lambda pair: pair[0].lineno)
        self.writes = [  # its assignments to attributes of its own object or class
            (target, value)
            for target, value in self.assignments
            if isinstance(target, ast.Attribute) and (self.is_own(target) or self.is_shared(target))
        ]

    def all(self, kind: type[syntax.Node]) -> list[syntax.Node]:
        """Its nodes of one kind."""
        return self._by_kind[kind]

    def is_own(self, attribute: ast.Attribute) -> bool:
        """Whether it is reached through the method's own object."""
        return bool(self.receiver) and syntax.dotted(attribute.value) == self.receiver and not self.static

    def is_shared(self, attribute: ast.Attribute) -> bool:
        """Whether it is reached through the class, rather than an object."""
        if isinstance(attribute.value, ast.Call):
            return syntax.dotted(attribute.value.func) == "type" and bool(self.owner)
        routes = (self.owner, self.receiver if self.static else f"{self.receiver}.__class__")
        return syntax.dotted(attribute.value) in filter(None, routes)

    def parameters(self) -> tuple[Parameter, ...]:
        """Those that can be given by position."""
        arguments = self.node.args
        listed = [*arguments.posonlyargs, *arguments.args]
        required = len(listed) - len(arguments.defaults)
        found = [
            Parameter(own.arg, type_of(own.annotation), index >= required, tuple(dict.fromkeys(self._roles(own.arg))))
            for index, own in enumerate(listed[self._skipped :], self._skipped)
        ]
        return (*found, *(ANY_ARGUMENTS if arguments.vararg else ()))

    def calls(self, routines: Set[str]) -> frozenset[str]:
        """The plain names of what it calls. The program's own `routines` also count where they are only named."""
        callees = (call.func for call in self.all(ast.Call))
        found = {syntax.last_name(callee) for callee in callees if isinstance(callee, (ast.Name, ast.Attribute))}
        implied = {name for cause in _BEHIND.keys() & (found | self._kinds) for name in _BEHIND[cause]}
        implied |= {node.attr for node in self.all(ast.Attribute)}
        found |= implied & routines
        return frozenset(map(plain_name, found | {"__str__"} if "__repr__" in found else found))

    def super_calls(self, ancestors: Set[str]) -> frozenset[str]:
        """What it calls or reads through `super()`, or calls through the name of one of its `ancestors`."""
        counts = {call.func: len(call.args) + len(call.keywords) for call in self.all(ast.Call)}
        found = set()
        for node in self.all(ast.Attribute):
            holder = syntax.last_name(node.value)
            by_name = holder in ancestors and node in counts and not isinstance(node.value, ast.Call)
            if holder == "super" or by_name:
                has_arguments = counts.get(node, 0) > (1 if by_name else 0)  # beside `self`
                if (name := plain_name(node.attr)) != CONSTRUCTOR or has_arguments:
                    found.add(name)
        return frozenset(found)

    def passes(self) -> Iterator[tuple[str, str, int]]:
        """Each parameter that it hands on by position: its name, the callee's, and the position after any `self`."""
        for call in self.all(ast.Call) if self.takes else ():
            names = [syntax.dotted(argument) for argument in call.args]
            is_unbound = isinstance(call.func, ast.Attribute) and syntax.last_name(call.func.value)[:1].isupper()
            names = names[1:] if is_unbound and names[:1] == [self.receiver] else names
            yield from ((name, syntax.last_name(call), index) for index, name in enumerate(names) if name in self.takes)

    def _assignments(self) -> Iterator[tuple[ast.expr, ast.expr | None]]:
        for statement in (*self.all(ast.Assign), *self.all(ast.AnnAssign), *self.all(ast.AugAssign)):
            yield from syntax.targets_of(statement)
        for call in self.all(ast.Call):  # a frozen dataclass has no other way
            match call.args:
                case [on, ast.Constant(str(name)), value] if syntax.last_name(call) in ("setattr", "__setattr__"):
                    yield ast.copy_location(ast.Attribute(on, name, ast.Store()), call), value

    def _roles(self, name: str) -> Iterator[str]:
        """The names of what a parameter is stored in, passed as, or compared with."""

        def holds(node: ast.AST | None) -> bool:
            return node is not None and name in syntax.variables(syntax.nodes_in(node))

        yield from (plain_name(target.attr) for target, value in self.writes if holds(value))
        yield from (node.arg for node in self.all(ast.keyword) if node.arg and syntax.dotted(node.value) == name)
        for node in self.all(ast.Compare):
            if name in map(syntax.dotted, sides := [node.left, *node.comparators]):
                others = (syntax.last_name(side) for side in sides if not holds(side))
                yield from (plain_name(other) for other in others if other and not syntax.is_dunder(other))


def names_called(tree: ast.Module) -> frozenset[str]:
    """The plain names of what a script calls: directly, through a variable, or by a function that it is handed to."""
    nodes = [node for statement in _live_statements(tree) for node in syntax.nodes_in(statement)]
    callees: list[ast.expr] = []
    for call in syntax.only(ast.Call, nodes):
        callees.append(call.func)
        if syntax.last_name(call.func) not in _NEVER_CALL_THEIR_ARGUMENTS:
            callees += [*call.args, *(keyword.value for keyword in call.keywords)]
    names = set(map(syntax.last_name, callees))
    assignments = (pair for node in nodes for pair in syntax.targets_of(node))
    names |= {syntax.last_name(value) for target, value in assignments if value and syntax.last_name(target) in names}
    return frozenset(map(plain_name, names - {""}))


def _live_statements(tree: ast.Module) -> list[ast.stmt]:
    """All but the functions that nothing names. A decorator or a test runner may call one without its name."""
    named = syntax.identifiers(syntax.nodes_in(tree))
    functions = [node for node in syntax.only(ast.FunctionDef, tree.body) if not node.decorator_list]
    unused = [node for node in functions if node.name not in named and not node.name.startswith("test")]
    return [node for node in tree.body if node not in unused]
