"""The forms in which a module runs: imported, without its demo code, and whole, as a script.

Both call three functions that the agent provides: `__broken__`, `__failed__` and `__limited__`.
"""

import ast
from collections.abc import Callable, Iterable, Set
from copy import copy

from evenhand.languages.python import salvage
from evenhand.languages.python.demo import analyse, is_runnable
from evenhand.languages.python.source import Source
from evenhand.languages.python.syntax import (
    Definition,
    Function,
    Import,
    bound_by,
    dotted,
    inner_statements,
    is_text,
    last_name,
    nodes_in,
    root_name,
    targets_of,
    walk_scope,
)

_BINDING_DECORATORS = ("property", "cached_property", "staticmethod", "classmethod", "setter", "deleter")


class Forms:
    """`wanted` are the names that other files take from this one, and `is_circular` tells an import that leads back."""

    def __init__(self, source: Source, wanted: Set[str], is_circular: Callable[[Import], bool]) -> None:
        self._source = source
        self._analysis = analyse(source)
        self._kept = self._analysis.set_up(wanted)
        self._wanted = wanted
        self._is_circular = is_circular

    def trees(self) -> dict[str, ast.Module]:
        """The form "late" holds the imports that can wait until the modules in their circle have run."""
        body = [part for node in self._pruned(self._source.tree.body) for part in _single_imports(node)]
        late = [node for node in body if isinstance(node, Import) and self._can_wait(node, body)]
        forms = {
            "imported": [self._guarded(node) for node in body if node not in late],
            "late": [self._guarded(node) for node in late],
            "script": self._script() if is_runnable(self._source) else [],
        }
        return {name: ast.Module(statements, []) for name, statements in forms.items() if statements}

    def _script(self) -> list[ast.stmt]:
        found = []
        for node in self._source.tree.body:
            broken = self._source.breaks.get(node)
            is_set_up = node in self._kept and (broken.kind != "statement" if broken else bool(targets_of(node)))
            if isinstance(node, Definition | Import) or is_set_up:
                found += [self._guarded(part, whole=True) for part in _single_imports(node)]
            elif not isinstance(node, ast.Global):
                found.append(self._mended(node, whole=True))
        return found

    def _pruned(self, body: Iterable[ast.stmt]) -> list[ast.stmt]:
        found: list[ast.stmt] = []
        for node in body:
            if isinstance(node, ast.If) and self._analysis.is_guard(node):
                found += self._pruned([*node.body, *node.orelse])
            elif not inner_statements(node):
                found += [node] if node in self._kept else []
            elif any(each in self._kept for each in nodes_in(node)):
                found.append(_with_blocks(node, self._pruned))
        return found

    def _can_wait(self, node: Import, body: list[ast.stmt]) -> bool:
        if self._source.stem == "__init__" or not self._is_circular(node):
            return False
        used = {each.id for statement in body for each in walk_scope(statement) if isinstance(each, ast.Name)}
        if "*" not in bound_by(node):
            return not bound_by(node) & (used | self._wanted)
        own = {name for each in nodes_in(self._source.tree) if isinstance(each, ast.stmt) for name in bound_by(each)}
        return not any(name[0].isupper() for name in used - own)

    def _guarded(self, node: ast.stmt, *, whole: bool = False, in_class: bool = False) -> ast.stmt:
        """A statement whose failure loses only the names that it would have set."""
        if _cannot_fail(node):
            return self._mended(node, whole=whole)
        broken = self._source.breaks.get(node)
        names = {"*"} if broken and broken.kind == "import" else bound_by(node)
        is_plain = not isinstance(node, Definition | Import)
        if is_plain:
            stores = [each for each in walk_scope(node) if isinstance(getattr(each, "ctx", None), ast.Store)]
            names |= {f".{each.attr}" for each in stores if isinstance(each, ast.Attribute)}
            names |= {root_name(each) for each in stores if isinstance(each, ast.Subscript)} - set(self._source.types)
        if in_class:
            names |= {f".{name}" for name in names}
        unbind = is_plain and not in_class and not inner_statements(node)
        handler = f"__failed__(*{sorted(names)}, unbind={unbind})"
        if isinstance(node, Function):
            handler = f"{node.name} = {handler}"
        action = f"with __limited__({node.lineno}): pass" if is_plain and self._analysis.may_not_end(node) else "pass"
        guard = salvage.statement(f"try:\n {action}\nexcept:\n {handler}", node.lineno)
        assert isinstance(guard, ast.Try)
        holder = guard.body[0] if isinstance(guard.body[0], ast.With) else guard
        holder.body = [self._mended(node, whole=whole)]
        return guard

    def _mended(self, node: ast.stmt, *, whole: bool) -> ast.stmt:
        """A statement with its broken functions replaced, and the statements of its classes guarded."""
        broken = self._source.breaks.get(node)
        if broken and isinstance(node, Function):
            text = f"def {node.name}(*_, **__): __broken__({broken.problem.cause!r})"
            stub = salvage.statement(text, broken.problem.line or node.lineno)
            assert isinstance(stub, Function)
            stub.decorator_list = [each for each in node.decorator_list if last_name(each) in _BINDING_DECORATORS]
            return stub
        if not isinstance(node, ast.ClassDef):
            return _with_blocks(node, lambda body: [self._mended(each, whole=whole) for each in body])
        demo = self._analysis.class_demo(node)
        mended = copy(node)
        mended.body = [
            each if each in demo else self._guarded(each, whole=whole, in_class=True)
            for each in node.body
            if whole or each not in demo
        ] or [_nothing(node)]
        return mended


def _cannot_fail(node: ast.stmt) -> bool:
    """Most statements are plain functions or docstrings, and guarding those too would double the time to build."""
    if isinstance(node, Function):
        inputs = [*node.decorator_list, *node.args.defaults, *filter(None, node.args.kw_defaults)]
        return all(isinstance(each, ast.Constant) or dotted(each) in ("property", "staticmethod") for each in inputs)
    return is_text(node) or isinstance(node, ast.Pass)


def _with_blocks(node: ast.stmt, change: Callable[[list[ast.stmt]], list[ast.stmt]]) -> ast.stmt:
    """A copy of an `if`, `try` or `with`, each of whose blocks has been through `change`."""
    if not isinstance(node, ast.If | ast.Try | ast.With):
        return node
    changed = copy(node)
    changed.body = change(node.body) or [_nothing(node)]
    if not isinstance(changed, ast.With):
        changed.orelse = change(changed.orelse)
    if isinstance(changed, ast.Try):
        changed.finalbody = change(changed.finalbody) or [_nothing(node)]
        changed.handlers = [copy(handler) for handler in changed.handlers]
        for handler in changed.handlers:
            handler.body = change(handler.body) or [_nothing(node)]
    return changed


def _nothing(place: ast.stmt) -> ast.stmt:
    return salvage.placed(ast.Pass(), place.lineno)


def _single_imports(node: ast.stmt) -> list[ast.stmt]:
    """An import for each name, so that one that is missing does not take the others with it."""
    if not isinstance(node, Import):
        return [node]
    if isinstance(node, ast.ImportFrom) and node.module == "__future__":
        return []
    parts: list[ast.stmt] = []
    for alias in node.names:
        parts.append(part := copy(node))
        part.names = [alias]
    return parts
