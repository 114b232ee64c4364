"""Finds beginners' slips. They cost nothing: one is shown, as a hint, only when a check on its code has failed."""

import ast
import re
from collections.abc import Iterator, Sequence

from evenhand.languages.python.analysis import syntax
from evenhand.languages.python.analysis.bodies import PythonBody
from evenhand.languages.python.analysis.scope import Scope
from evenhand.result import Finding
from evenhand.rubric.names import words

Hints = Iterator[tuple[ast.expr | ast.stmt, str]]

_NO_EQUALITY = (
    "{} compares with ==, and {} does not say when two of its objects are equal. "
    "Python then asks whether they are the very same object."
)
_IDENTITY = "`is` asks whether two values are the very same object. Two values can be equal without being one object."
_SHARED_COLLECTION = "{} is made once, in the body of the class, so all objects of the class share it."
_SHARED_ATTRIBUTE = "{} is stored on the class rather than on the object, so each new object overwrites it for all."
_DEFAULT = "A default value is made once, when the function is defined. Every call that leaves it out shares it."
_LOCAL = "{} here is a local variable, which is gone when the method ends. The object's attribute stays as it was."
_SIGN = "={0} is not {0}=. It stores a number with a sign in front, and forgets what was there before."
_COMPARES = "This line compares with == and drops the answer, so it changes nothing. A single = stores a value."
_UNCALLED = "{} is a method. Without brackets it is not called, so this is the method itself and not its result."
_NO_SELF = "Python hands a method the object that it was called on as its first argument. {} has no parameter for it."


def add_hints(scopes: Sequence[Scope]) -> None:
    """Give each member the hints about its code."""
    finder = _HintFinder(scopes)
    for scope in scopes:
        for name, node, message in sorted(finder.about(scope), key=lambda hint: hint[1].lineno):
            if name in scope.members:
                scope.members[name].suspicions += (Finding(message=message, file=scope.source.path, line=node.lineno),)


class _HintFinder:
    """Knows the program's classes and methods, which some hints depend on."""

    def __init__(self, scopes: Sequence[Scope]) -> None:
        classes = [scope for scope in scopes if scope.is_class and not scope.is_enum]
        self._has_enums = any(scope.is_enum for scope in scopes)
        self._unequal = [scope.name for scope in classes if not _has_equality(scope)]
        self._any_equality = any("__eq__" in scope.members for scope in classes)
        members = [member for scope in scopes for member in scope.members.values()]
        self._methods = {member.name for member in members if member.kind == "method"}
        self._methods -= {"name", "value", *(member.name for member in members if member.kind != "method")}

    def about(self, scope: Scope) -> Iterator[tuple[str, ast.expr | ast.stmt, str]]:
        """Each hint, after the name of its member and the node that it is about."""
        yield from ((name, node, _SHARED_COLLECTION.format(name)) for name, node in _shared_collections(scope))
        uses = (node for body in scope.bodies for node in body.all(ast.Attribute) if body.is_own(node))
        attributes = {node.attr.strip("_") for node in uses}
        lines = scope.source.lines
        for body in scope.bodies:
            for node, message in (
                *_in_header(body),
                *_in_assignments(body, attributes, lines),
                *self._in_expressions(body),
            ):
                yield body.node.name, node, message

    def _in_expressions(self, body: PythonBody) -> Hints:
        for statement in body.all(ast.Expr):
            if isinstance(statement.value, ast.Compare) and isinstance(statement.value.ops[0], ast.Eq):
                yield statement, _COMPARES
        for comparison in body.all(ast.Compare):
            yield from self._in_comparison(comparison, body)
        for call in body.all(ast.Call):
            if isinstance(call.func, ast.Attribute) and len(call.args) == 1:
                is_search = call.func.attr in ("index", "remove", "count") and call.func.attr not in self._methods
                if is_search and (kind := self._searched(call.args[0], call.func.value, body)):
                    yield call, _NO_EQUALITY.format(f"`{call.func.attr}`", kind)
        yield from self._uncalled(*(field.value for field in body.all(ast.FormattedValue)))
        yield from self._uncalled(*(statement.value for statement in body.all(ast.Return)))
        yield from self._uncalled(*(statement.value for statement in body.all(ast.Expr)))

    def _in_comparison(self, node: ast.Compare, body: PythonBody) -> Hints:
        left, operator, right = node.left, node.ops[0], node.comparators[0]
        yield from self._uncalled(left, right)
        if isinstance(operator, ast.In | ast.NotIn) and (kind := self._searched(left, right, body)):
            yield node, _NO_EQUALITY.format("`in`", kind)
        elif isinstance(operator, ast.Eq | ast.NotEq) and isinstance(left, ast.Name) and isinstance(right, ast.Name):
            if kind := self._unequal_kind([left, right], body):
                yield node, _NO_EQUALITY.format("This line", kind)
        elif isinstance(operator, ast.Is | ast.IsNot):
            # Without an enum, two readings of one attribute are most likely text.
            is_pair = not self._has_enums and syntax.last_name(left) == syntax.last_name(right) not in (
                "",
                "type",
                "__class__",
            )
            if _is_string(left) or _is_string(right) or is_pair:
                yield node, _IDENTITY

    def _uncalled(self, *values: ast.expr | None) -> Hints:
        for value in values:
            if isinstance(value, ast.Attribute) and value.attr in self._methods:
                yield value, _UNCALLED.format(value.attr)

    def _searched(self, item: ast.expr, collection: ast.expr, body: PythonBody) -> str | None:
        """The class without equality that `item` seems to be of."""
        if not isinstance(item, ast.Name) or not syntax.dotted(collection) or syntax.last_name(collection).isupper():
            return None
        others = [name for name in self._unequal if name != body.owner]
        vague = "its class" if others and not self._any_equality and not _annotation(item.id, body) else None
        return self._unequal_kind([item, collection], body) or vague

    def _unequal_kind(self, values: Sequence[ast.expr], body: PythonBody) -> str | None:
        """The class without equality that one of `values` is named after, or annotated with."""
        names = [_annotation(syntax.last_name(value), body) or syntax.last_name(value) for value in values]
        spoken = {word.removesuffix("s") for name in names for word in words(name)}
        spoken |= set(words(body.owner)) if body.receiver in names else set()
        return next((name for name in self._unequal if words(name)[-1] in spoken), None)


def misspelt_specials(scopes: Sequence[Scope]) -> Iterator[Finding]:
    """Notes on names such as `_init_`, which leave a class without the member that it seems to have."""
    for scope in scopes:
        written = {body.node.name: body.node for body in scope.bodies if scope.is_class}
        for node in written.values():
            core = node.name.strip("_")
            is_init = set(core) == set("init") and (core != "int" or len(node.args.args) > 1)  # as in `__innit__`
            meant = "__init__" if is_init else f"__{core}__"
            if meant in ("__init__", "__str__", "__eq__") and meant not in written and node.name.endswith("_"):
                message = f"Python never calls {node.name} by itself. It looks for {meant}, spelt exactly so."
                yield Finding(message=message, file=scope.source.path, line=node.lineno)


def _in_header(body: PythonBody) -> Hints:
    if body.lacks_self:
        yield body.node, _NO_SELF.format(body.node.name)
    for default in (*body.node.args.defaults, *body.node.args.kw_defaults):
        if default and _is_collection(default):
            yield default, _DEFAULT


def _in_assignments(body: PythonBody, attributes: set[str], lines: Sequence[str]) -> Hints:
    for target, value in body.assignments:
        if isinstance(value, ast.UnaryOp) and (sign := re.search(r"[\w ]=(\+|-(?= ))", lines[target.lineno - 1])):
            yield target, _SIGN.format(sign[1])
        elif isinstance(target, ast.Name) and target.id.strip("_") in attributes and value:
            reads = (node for node in body.all(ast.Name) if isinstance(node.ctx, ast.Load))
            later = {read for read in reads if read.id == target.id and read.lineno >= target.lineno}
            if later <= set(syntax.nodes_in(value)) and not _is_in_loop_that_reads(target, body):
                yield target, _LOCAL.format(target.id)
        elif isinstance(target, ast.Attribute) and body.node.name == "__init__" and value:
            is_each_objects_own = syntax.variables(syntax.nodes_in(value)) & body.takes or _is_collection(value)
            if is_each_objects_own and body.is_shared(target):
                yield target, _SHARED_ATTRIBUTE.format(target.attr)


def _is_in_loop_that_reads(target: ast.Name, body: PythonBody) -> bool:
    loops = (syntax.nodes_in(node) for node in body.nodes if isinstance(node, ast.While | ast.For))
    names = (node for loop in loops if target in loop for node in loop if isinstance(node, ast.Name))
    return any(name.id == target.id and isinstance(name.ctx, ast.Load) for name in names)


def _shared_collections(scope: Scope) -> Iterator[tuple[str, ast.stmt]]:
    """Each list, set or dict that is made in the body of a class, is changed by a method, and is not made anew."""
    for name, value, statement in scope.assignments if scope.is_class else ():
        if value and _is_collection(value) and name in scope.members:
            constructors = (body for body in scope.bodies if body.node.name == "__init__")
            values = (new for body in constructors for target, new in body.writes if target.attr == name)
            is_renewed = any(new and not _is_augmented(new, scope) for new in values)
            changes = (node for body in scope.bodies for node in body.nodes if syntax.may_change(node))
            # One that is only reached through the class is meant to be shared.
            if not is_renewed and any(f"self.{name}" in syntax.identifiers(syntax.nodes_in(node)) for node in changes):
                yield name, statement


def _is_augmented(value: ast.expr, scope: Scope) -> bool:
    return any(isinstance(node, ast.AugAssign) and node.value is value for node in syntax.nodes_in(scope.node))


def _has_equality(scope: Scope) -> bool:
    inherits_it = scope.family - {"object", "ABC", *(ancestor.name for ancestor in scope.ancestors)}
    return bool(inherits_it) or scope.has("__eq__")


def _annotation(name: str, body: PythonBody) -> str:
    return next(
        (syntax.last_name(given.annotation) for given in syntax.parameters_of(body.node) if given.arg == name), ""
    )


def _is_collection(value: ast.expr) -> bool:
    is_made = isinstance(value, ast.Call) and syntax.last_name(value) in ("list", "set", "dict")
    return is_made or isinstance(value, ast.List | ast.Set | ast.Dict)


def _is_string(value: ast.expr) -> bool:
    if isinstance(value, ast.Call):
        return syntax.last_name(value) in ("str", "repr", "__str__", "lower", "upper", "format")
    return isinstance(value, ast.JoinedStr) or (isinstance(value, ast.Constant) and isinstance(value.value, str))
