"""Beginners' slips. They cost nothing: one is shown, as a hint, only when a check on its code has failed."""

import ast
import re
from collections.abc import Iterator, Sequence

from evenhand.languages.python.analysis.bodies import Body
from evenhand.languages.python.analysis.members import Scope
from evenhand.languages.python.analysis.syntax import (
    dotted,
    identifiers,
    last_name,
    may_change,
    nodes_in,
    parameters_of,
)
from evenhand.result import Finding
from evenhand.rubric.names import words

Slips = Iterator[tuple[ast.expr | ast.stmt, str]]

_NO_EQUALITY = (
    "{} compares with ==, and {} does not say when two of its objects are equal. "
    "Python then asks whether they are the very same object."
)
_IDENTITY = (
    "`is` asks whether two values are the very same object. Two strings can read alike without being one object."
)
_SHARED_COLLECTION = "{} is made once, in the body of the class, so all objects of the class share it."
_SHARED_ATTRIBUTE = "{} is stored on the class rather than on the object, so each new object overwrites it for all."
_DEFAULT = "A default value is made once, when the function is defined. Every call that leaves it out shares it."
_LOCAL = "{} here is a local variable, which is gone when the method ends. The object's attribute stays as it was."
_SIGN = "={0} is not {0}=. It stores a number with a sign in front, and forgets what was there before."
_UNCALLED = "{} is a method. Without brackets it is not called, so this is the method itself and not its result."
_NO_SELF = "Python hands a method the object that it was called on as its first argument. {} has no parameter for it."


def add_hints(scopes: Sequence[Scope]) -> None:
    """Give each member the hints about its code."""
    finder = _HintFinder(scopes)
    for scope in scopes:
        for name, node, message in finder.about(scope):
            if name in scope.members:
                scope.members[name].suspicions += (Finding(message=message, file=scope.source.path, line=node.lineno),)


class _HintFinder:
    def __init__(self, scopes: Sequence[Scope]) -> None:
        classes = [each for each in scopes if each.path and not each.is_enum]
        self._has_enums = any(each.is_enum for each in scopes)
        self._unequal = [each.name for each in classes if not _has_equality(each)]
        self._any_equality = any("__eq__" in each.members for each in classes)
        members = [member for each in scopes for member in each.members.values()]
        self._methods = {each.name for each in members if each.kind == "method"}
        self._methods -= {"name", "value", *(each.name for each in members if each.kind != "method")}

    def about(self, scope: Scope) -> Iterator[tuple[str, ast.expr | ast.stmt, str]]:
        """Each hint, after the name of its member and the node that it is about."""
        yield from ((name, node, _SHARED_COLLECTION.format(name)) for name, node in _shared_collections(scope))
        attributes = {node.attr.strip("_") for body in scope.bodies for node in _own_attributes(body)}
        lines = scope.source.lines
        for body in scope.bodies:
            for node, message in (
                *_in_header(body),
                *_in_assignments(body, attributes, lines),
                *self._in_expressions(body),
            ):
                yield body.node.name, node, message

    def _in_expressions(self, body: Body) -> Slips:
        for node in body.nodes:
            if isinstance(node, ast.Compare):
                yield from self._in_comparison(node, body)
            elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and len(node.args) == 1:
                is_search = node.func.attr in ("index", "remove", "count") and node.func.attr not in self._methods
                if is_search and (kind := self._searched(node.args[0], node.func.value, body)):
                    yield node, _NO_EQUALITY.format(f"`{node.func.attr}`", kind)
            elif isinstance(node, ast.FormattedValue | ast.Return | ast.Expr):
                yield from self._uncalled(node.value)

    def _in_comparison(self, node: ast.Compare, body: Body) -> Slips:
        left, operator, right = node.left, node.ops[0], node.comparators[0]
        yield from self._uncalled(left, right)
        if isinstance(operator, ast.In | ast.NotIn) and (kind := self._searched(left, right, body)):
            yield node, _NO_EQUALITY.format("`in`", kind)
        elif isinstance(operator, ast.Eq | ast.NotEq) and isinstance(left, ast.Name) and isinstance(right, ast.Name):
            if kind := self._unequal_kind([left, right], body):
                yield node, _NO_EQUALITY.format("This line", kind)
        elif isinstance(operator, ast.Is | ast.IsNot):
            # Without an enum, two readings of one attribute are most likely text.
            is_pair = not self._has_enums and last_name(left) == last_name(right) not in ("", "type", "__class__")
            if _is_string(left) or _is_string(right) or is_pair:
                yield node, _IDENTITY

    def _uncalled(self, *values: ast.expr | None) -> Slips:
        for value in values:
            if isinstance(value, ast.Attribute) and value.attr in self._methods:
                yield value, _UNCALLED.format(value.attr)

    def _searched(self, item: ast.expr, collection: ast.expr, body: Body) -> str | None:
        """The class without equality that `item` seems to be of."""
        if not isinstance(item, ast.Name) or not dotted(collection) or last_name(collection).isupper():
            return None
        others = [name for name in self._unequal if name != body.owner]
        vague = "its class" if others and not self._any_equality and not _annotation(item.id, body) else None
        return self._unequal_kind([item, collection], body) or vague

    def _unequal_kind(self, values: Sequence[ast.expr], body: Body) -> str | None:
        names = [_annotation(last_name(each), body) or last_name(each) for each in values]
        spoken = {word.removesuffix("s") for name in names for word in words(name)}
        spoken |= set(words(body.owner)) if body.receiver in names else set()
        return next((name for name in self._unequal if words(name)[-1] in spoken), None)


def misspelt_specials(scopes: Sequence[Scope]) -> Iterator[Finding]:
    """Notes on names such as `_init_`, which leave a class without the member that it seems to have."""
    for scope in scopes:
        written = {body.node.name: body.node for body in scope.bodies if scope.path}
        for node in written.values():
            meant = f"__{node.name.strip('_')}__".replace("__int__", "__init__" if len(node.args.args) > 1 else "")
            if meant in ("__init__", "__str__", "__eq__") and meant not in written and node.name.endswith("_"):
                message = f"Python never calls {node.name} by itself. It looks for {meant}, spelt exactly so."
                yield Finding(message=message, file=scope.source.path, line=node.lineno)


def _in_header(body: Body) -> Slips:
    if body.lacks_self:
        yield body.node, _NO_SELF.format(body.node.name)
    for default in (*body.node.args.defaults, *body.node.args.kw_defaults):
        if default and _is_collection(default):
            yield default, _DEFAULT


def _in_assignments(body: Body, attributes: set[str], lines: Sequence[str]) -> Slips:
    for target, value in body.assignments:
        if isinstance(value, ast.UnaryOp) and (sign := re.search(r"[\w ]=(\+|-(?= ))", lines[target.lineno - 1])):
            yield target, _SIGN.format(sign[1])
        elif isinstance(target, ast.Name) and target.id.strip("_") in attributes and value:
            reads = (each for each in body.nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load))
            later = {each for each in reads if each.id == target.id and each.lineno >= target.lineno}
            if later <= set(nodes_in(value)) and not _is_in_loop_that_reads(target, body):
                yield target, _LOCAL.format(target.id)
        elif isinstance(target, ast.Attribute) and body.node.name == "__init__" and value:
            is_each_objects_own = identifiers(value) & body.takes or _is_collection(value)
            if is_each_objects_own and body.is_shared(target):
                yield target, _SHARED_ATTRIBUTE.format(target.attr)


def _is_in_loop_that_reads(target: ast.Name, body: Body) -> bool:
    loops = (nodes_in(each) for each in body.nodes if isinstance(each, ast.While | ast.For))
    return any(
        isinstance(each, ast.Name) and each.id == target.id and isinstance(each.ctx, ast.Load)
        for loop in loops
        if target in loop
        for each in loop
    )


def _shared_collections(scope: Scope) -> Iterator[tuple[str, ast.stmt]]:
    for name, value, statement in scope.assignments if scope.path else ():
        if value and _is_collection(value) and name in scope.members:
            writes = [(body.node.name, new) for body in scope.bodies for each, new in body.writes if each.attr == name]
            is_renewed = any(where == "__init__" and new and not _is_augmented(new, scope) for where, new in writes)
            changes = (each for body in scope.bodies for each in body.nodes if may_change(each))
            if not is_renewed and any(name in identifiers(each) for each in changes):
                yield name, statement


def _is_augmented(value: ast.expr, scope: Scope) -> bool:
    return any(isinstance(each, ast.AugAssign) and each.value is value for each in nodes_in(scope.node))


def _own_attributes(body: Body) -> Iterator[ast.Attribute]:
    return (each for each in body.nodes if isinstance(each, ast.Attribute) and body.is_own(each))


def _has_equality(scope: Scope) -> bool:
    inherits_it = scope.family - {"object", "ABC", *(each.name for each in scope.ancestors)}
    return bool(inherits_it) or any("__eq__" in each.members for each in (scope, *scope.ancestors))


def _annotation(name: str, body: Body) -> str:
    return next((last_name(each.annotation) for each in parameters_of(body.node) if each.arg == name), "")


def _is_collection(value: ast.expr) -> bool:
    is_made = isinstance(value, ast.Call) and last_name(value) in ("list", "set", "dict")
    return is_made or isinstance(value, ast.List | ast.Set | ast.Dict)


def _is_string(value: ast.expr) -> bool:
    if isinstance(value, ast.Call):
        return last_name(value) in ("str", "repr", "__str__", "lower", "upper", "format")
    return isinstance(value, ast.JoinedStr) or (isinstance(value, ast.Constant) and isinstance(value.value, str))
