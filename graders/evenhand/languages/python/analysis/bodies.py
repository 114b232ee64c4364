"""What a function takes, and what its body does."""

import ast
from collections.abc import Iterator, Set
from functools import cached_property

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
        decorators = syntax.decorators_of(node)
        self.static = not owner or bool(decorators & {"staticmethod", "classmethod"})
        names = [argument.arg for argument in (*node.args.posonlyargs, *node.args.args)]
        is_bound = bool(owner) and "staticmethod" not in decorators
        uses_self = "self" in syntax.variables(self.nodes)
        is_alone = not names and not node.args.vararg
        self.lacks_self = is_bound and not self.static and "self" not in names and (uses_self or is_alone)
        self._skipped = int(is_bound and not self.lacks_self)
        self.receiver = "self" if self.lacks_self else "".join(names[: self._skipped])
        self.takes = set(names[self._skipped :])

    @cached_property
    def assignments(self) -> list[tuple[ast.expr, ast.expr | None]]:
        found = [pair for node in self.nodes for pair in syntax.targets_of(node)]
        for call in self._calls:  # as a frozen dataclass must
            if syntax.last_name(call) in ("setattr", "__setattr__") and len(call.args) == 3:
                on, name, value = call.args
                if isinstance(name, ast.Constant) and isinstance(name.value, str):
                    found.append((ast.copy_location(ast.Attribute(on, name.value, ast.Store()), call), value))
        return sorted(found, key=lambda pair: pair[0].lineno)

    @cached_property
    def writes(self) -> list[tuple[ast.Attribute, ast.expr | None]]:
        """Its assignments to attributes of its own object or class."""
        return [
            (target, value)
            for target, value in self.assignments
            if isinstance(target, ast.Attribute) and (self.is_own(target) or self.is_shared(target))
        ]

    def is_own(self, attribute: ast.Attribute) -> bool:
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
            Parameter(given.arg, type_of(given.annotation), index >= required, self._roles(given.arg))
            for index, given in enumerate(listed)
        ]
        return (*found[self._skipped :], *(ANY_ARGUMENTS if arguments.vararg else ()))

    def calls(self, routines: Set[str]) -> frozenset[str]:
        """`routines` are the program's functions and properties, which also count where they are only named."""
        found = {
            syntax.last_name(call.func) for call in self._calls if not isinstance(call.func, ast.Call | ast.Subscript)
        }
        implied = {name for cause in (*found, *map(type, self.nodes)) for name in _BEHIND.get(cause, ())}
        implied |= {node.attr for node in self.nodes if isinstance(node, ast.Attribute)}
        found |= implied & routines
        return frozenset(map(plain_name, (found | {"__str__"} if "__repr__" in found else found) - {""}))

    def super_calls(self, ancestors: Set[str]) -> frozenset[str]:
        """What it calls or reads through `super()`, or through the name of one of its `ancestors`."""
        arguments = {call.func: len(call.args) + len(call.keywords) for call in self._calls}
        found = set()
        for node in self.nodes:
            if isinstance(node, ast.Attribute) and syntax.last_name(node.value) in {"super", *ancestors}:
                is_named = syntax.last_name(node.value) != "super"
                if is_named and (isinstance(node.value, ast.Call) or node not in arguments):
                    continue
                if (name := plain_name(node.attr)) != CONSTRUCTOR or arguments.get(node, 0) > is_named:
                    found.add(name)
        return frozenset(found)

    @cached_property
    def _calls(self) -> list[ast.Call]:
        return [node for node in self.nodes if isinstance(node, ast.Call)]

    def _roles(self, name: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._uses(name)))

    def _uses(self, name: str) -> Iterator[str]:
        def holds(node: ast.AST | None) -> bool:
            return node is not None and name in syntax.variables(syntax.nodes_in(node))

        yield from (plain_name(target.attr) for target, value in self.writes if holds(value))
        for node in self.nodes:
            if isinstance(node, ast.keyword) and node.arg and syntax.dotted(node.value) == name:
                yield node.arg
            elif isinstance(node, ast.Compare) and name in map(syntax.dotted, sides := [node.left, *node.comparators]):
                others = (syntax.last_name(side) for side in sides if not holds(side))
                yield from (plain_name(other) for other in others if other and not syntax.is_dunder(other))

    def passes(self) -> Iterator[tuple[str, ast.expr, int]]:
        """Each parameter that it hands on by position: its name, the callee, and the position after any `self`."""
        for call in self._calls:
            names = [syntax.dotted(argument) for argument in call.args]
            is_unbound = isinstance(call.func, ast.Attribute) and syntax.last_name(call.func.value)[:1].isupper()
            names = names[1:] if is_unbound and names[:1] == [self.receiver] else names
            yield from ((name, call.func, index) for index, name in enumerate(names) if name in self.takes)


def names_called(tree: ast.Module) -> frozenset[str]:
    """The plain names of what is called: directly, through a variable, or by a function that it is handed to."""
    nodes = [node for statement in _live_statements(tree) for node in ast.walk(statement)]
    callees: list[ast.expr] = []
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        callees.append(call.func)
        if syntax.last_name(call.func) not in _NEVER_CALL_THEIR_ARGUMENTS:
            callees += [*call.args, *(keyword.value for keyword in call.keywords)]
    names = set(map(syntax.last_name, callees))
    assignments = (pair for node in nodes for pair in syntax.targets_of(node))
    names |= {syntax.last_name(value) for target, value in assignments if value and syntax.last_name(target) in names}
    return frozenset(map(plain_name, names - {""}))


def _live_statements(tree: ast.Module) -> list[ast.stmt]:
    """All but the functions that nothing names. A decorator or a test runner may call one without its name."""
    named = {syntax.last_name(node) for node in ast.walk(tree) if isinstance(node, ast.Name | ast.Attribute)}
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef) and not node.decorator_list]
    unused = [node for node in functions if node.name not in named and not node.name.startswith("test")]
    return [node for node in tree.body if node not in unused]
