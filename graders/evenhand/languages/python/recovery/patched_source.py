"""The forms in which a module runs: imported without its demo code, imported whole, and as a script.

They call functions that the agent provides: `__broken__`, `__failed__` and `__limited__`.
"""

import ast
from collections.abc import Callable, Iterable, Iterator, Set
from copy import copy
from typing import Literal

from evenhand.languages.python.analysis import declarations, syntax
from evenhand.languages.python.analysis.demo import demo_finder, is_runnable
from evenhand.languages.python.analysis.effects import Effects
from evenhand.languages.python.analysis.imports import Imports
from evenhand.languages.python.analysis.source import PythonSource

Form = Literal["imported", "whole", "script"]


_BINDING_DECORATORS = ("property", "cached_property", "staticmethod", "classmethod", "setter", "deleter")


class PatchedModule:
    """One module, rewritten so that a statement that fails does not take the others with it.

    `wanted` are the names that other files take from it, and `is_circular` tells an import that leads back to it.
    """

    def __init__(
        self, source: PythonSource, wanted: Set[str], is_circular: Callable[[syntax.Import], bool], imports: Imports
    ) -> None:
        self._source = source
        self._demo = demo_finder(source)
        self._kept = self._demo.set_up(wanted)
        self._wanted = wanted
        self._is_circular = is_circular
        self._needless = imports.needless(source)
        self._mistaken = imports.mistaken(source)

    def trees(self) -> dict[str, ast.Module]:
        """The form "late" holds the imports that can wait until the modules in their circle have run."""
        body = self._single_imports(self._pruned(self._source.tree.body))
        late = [node for node in body if isinstance(node, syntax.Import) and self._can_wait(node, body)]
        forms = {
            "imported": [self._guarded(node, "imported") for node in body if node not in late],
            "whole": self._whole(late) if self._leaves_lines_out() else [],
            "late": [self._guarded(node, "imported") for node in late],
            "script": self._script() if is_runnable(self._source) else [],
        }
        return {name: ast.Module(statements, []) for name, statements in forms.items() if statements}

    def _leaves_lines_out(self) -> bool:
        """Whether an import under plain Python would run more than the set-up."""
        classes = (node for node in self._source.types.values() if isinstance(node, ast.ClassDef))
        return any(map(self._has_demo, self._unguarded())) or any(map(self._demo.class_demo, classes))

    def _has_demo(self, node: ast.stmt) -> bool:
        if inner := syntax.inner_statements(node):
            return any(map(self._has_demo, inner))
        is_idle = syntax.is_text(node) or isinstance(node, ast.Pass | ast.Global) or node in self._source.breaks
        return node not in self._kept and not is_idle

    def _unguarded(self) -> Iterator[ast.stmt]:
        for node in self._source.tree.body:
            if isinstance(node, ast.If) and syntax.is_main_guard(node):
                yield from [*self._pruned(node.body), *node.orelse]
            elif not isinstance(node, ast.Global):
                yield node

    def _whole(self, late: list[syntax.Import]) -> list[ast.stmt]:
        """Every line. A late import comes in its own place too where demo code needs it."""
        waiting = [node.names for node in late]
        found = []
        for node in self._single_imports(self._unguarded()):
            if not isinstance(node, syntax.Import) or node.names not in waiting or self._is_used_by_demo(node):
                is_demo = self._has_demo(node) and not isinstance(node, syntax.Import)
                found.append(self._guarded(node, "whole", is_demo=is_demo))
        return found

    def _is_used_by_demo(self, node: syntax.Import) -> bool:
        demo = (
            inner for statement in filter(self._has_demo, self._unguarded()) for inner in syntax.walk_scope(statement)
        )
        return not syntax.bound_by(node).isdisjoint(syntax.variables(demo))

    def _script(self) -> list[ast.stmt]:
        found = []
        for node in self._single_imports(self._source.tree.body):
            if isinstance(node, syntax.Definition | syntax.Import) or self._is_data(node):
                found.append(self._guarded(node, "script"))
            elif not isinstance(node, ast.Global):
                found.append(self._mended(node, "script"))
        return found

    def _is_data(self, node: ast.stmt) -> bool:
        """Whether it is an assignment that is no step of the program, so that a script can go on without it."""
        if node not in self._kept or not syntax.targets_of(node):
            return False
        if broken := self._source.breaks.get(node):
            return broken.kind != "statement"
        does = self._demo.effects(node)
        return not does.stops and not does.prints and (not does.runs_own or any(map(str.isupper, does.binds)))

    def _single_imports(self, body: Iterable[ast.stmt]) -> list[ast.stmt]:
        """An import for each name, so that one that is missing does not take the others with it."""
        found: list[ast.stmt] = []
        for node in body:
            if not isinstance(node, syntax.Import):
                found.append(node)
            elif not syntax.is_future(node):
                for alias in (alias for alias in node.names if alias not in self._needless):
                    found.append(part := copy(node))
                    part.names = [alias]
        return found

    def _pruned(self, body: Iterable[ast.stmt]) -> list[ast.stmt]:
        found: list[ast.stmt] = []
        for node in body:
            if isinstance(node, ast.If) and self._demo.is_guard(node):
                found += self._pruned([*node.body, *node.orelse])
            elif not syntax.inner_statements(node):
                found += [node] if node in self._kept else []
            elif any(inner in self._kept for inner in syntax.nodes_in(node)):
                found.append(_with_blocks(node, self._pruned))
        return found

    def _can_wait(self, node: syntax.Import, body: list[ast.stmt]) -> bool:
        if self._source.stem == "__init__" or not self._is_circular(node):
            return False
        used = syntax.variables(inner for statement in body for inner in syntax.walk_scope(statement))
        if "*" not in syntax.bound_by(node):
            return not syntax.bound_by(node) & (used | self._wanted)
        own = {
            name
            for inner in syntax.nodes_in(self._source.tree)
            if isinstance(inner, ast.stmt)
            for name in syntax.bound_by(inner)
        }
        return not any(name[0].isupper() for name in used - own)

    def _guarded(self, node: ast.stmt, form: Form, *, is_demo: bool = False, in_class: bool = False) -> ast.stmt:
        """A statement whose failure loses only the names that it would have set. Demo code fails in silence."""
        if _cannot_fail(node):
            return self._mended(node, form)
        broken = self._source.breaks.get(node)
        names = {"*"} if broken and broken.kind == "import" else syntax.bound_by(node)
        is_plain = not isinstance(node, syntax.Definition | syntax.Import)
        if is_plain:
            stores = [inner for inner in syntax.walk_scope(node) if isinstance(getattr(inner, "ctx", None), ast.Store)]
            names |= {f".{store.attr}" for store in stores if isinstance(store, ast.Attribute)}
            names |= {syntax.root_name(store) for store in stores if isinstance(store, ast.Subscript)} - set(
                self._source.types
            )
        if in_class:
            names |= {f".{name}" for name in names}
        does = self._demo.effects(node) if is_plain else Effects()
        is_quiet = is_demo or does.stops
        unbind = is_plain and not is_quiet and not in_class and not syntax.inner_statements(node)
        handler = f"__failed__(*{sorted(names | does.binds)}, unbind={unbind}, quiet={is_quiet})"
        if isinstance(node, syntax.Function):
            handler = f"{node.name} = {handler}"
        loops = is_plain and any(isinstance(inner, ast.While | ast.For) for inner in syntax.nodes_in(node))
        may_not_end = is_quiet or does.runs_own or loops
        action = f"with __limited__({node.lineno}, quiet={is_quiet}): pass" if may_not_end else "pass"
        guard = declarations.statement(f"try:\n {action}\nexcept:\n {handler}", node.lineno)
        assert isinstance(guard, ast.Try)
        holder = guard.body[0] if isinstance(guard.body[0], ast.With) else guard
        holder.body = [self._mended(node, form)]
        return guard

    def _mended(self, node: ast.stmt, form: Form) -> ast.stmt:
        """A statement with its broken functions replaced, and the statements of its classes guarded."""
        broken = self._source.breaks.get(node)
        if broken and isinstance(node, syntax.Function):
            text = f"def {node.name}(*_, **__): __broken__({broken.problem.cause!r})"
            stub = declarations.statement(text, broken.problem.line or node.lineno)
            assert isinstance(stub, syntax.Function)
            stub.decorator_list = [
                decorator for decorator in node.decorator_list if syntax.last_name(decorator) in _BINDING_DECORATORS
            ]
            return stub
        if isinstance(node, syntax.Import):
            return self._mended_import(node)
        if not isinstance(node, ast.ClassDef):
            return _with_blocks(node, lambda body: [self._mended(inner, form) for inner in body])
        demo = self._demo.class_demo(node)
        mended = copy(node)
        mended.body = [
            inner
            if inner in demo and form == "script"
            else self._guarded(inner, form, is_demo=inner in demo, in_class=True)
            for inner in node.body
            if form != "imported" or inner not in demo
        ] or [_nothing(node)]
        return mended

    def _mended_import(self, node: syntax.Import) -> ast.stmt:
        if problem := self._mistaken.get(node.names[0]):
            return declarations.made_up(f"__broken__({problem.cause!r})", node.lineno)
        eager = copy(node)
        vars(eager).update(is_lazy=0)  # Python 3.15 allows no lazy import inside `try`, and so inside a guard
        return eager


def _cannot_fail(node: ast.stmt) -> bool:
    """Whether a statement needs no guard. Most need none, and guarding them all would double the time to build."""
    if isinstance(node, syntax.Function):
        inputs = [*node.decorator_list, *node.args.defaults, *filter(None, node.args.kw_defaults)]
        return all(
            isinstance(value, ast.Constant) or syntax.dotted(value) in ("property", "staticmethod") for value in inputs
        )
    return syntax.is_text(node) or isinstance(node, ast.Pass)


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
    return declarations.placed(ast.Pass(), place.lineno)
