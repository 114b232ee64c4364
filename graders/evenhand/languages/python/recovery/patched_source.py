"""Rewrites a module into the forms in which the agent runs it.

| Form | What it holds |
|---|---|
| `imported` | The module without its demo code, or with some of it for a second try |
| `late` | The imports that can wait until the other modules in their circle have run |
| `script` | Every line |

The forms call functions that the agent provides: `__broken__`, `__failed__` and `__limited__`.
"""

import ast
from collections.abc import Callable, Iterable, Set
from copy import copy
from typing import Literal

from evenhand.languages.python.analysis import syntax
from evenhand.languages.python.analysis.demo import demo_finder, is_runnable
from evenhand.languages.python.analysis.effects import Effects
from evenhand.languages.python.analysis.imports import Imports
from evenhand.languages.python.analysis.snippets import statement_at
from evenhand.languages.python.analysis.source import PythonSource

_ClassDemo = Literal["left out", "guarded", "as written"]  # what becomes of demo code in the body of a class
_BINDING_DECORATORS = ("property", "cached_property", "staticmethod", "classmethod", "setter", "deleter")


class PatchedModule:
    """One module, rewritten so that a statement that fails does not take the others with it."""

    def __init__(self, source: PythonSource, imports: Imports) -> None:
        self.source = source
        self._imports = imports
        self._demo = demo_finder(source)
        self._wanted = imports.wanted_from(source)
        self._needless = imports.needless(source)
        self._mistaken = imports.mistaken(source)
        self._body = self._with_single_imports(source.tree.body)
        self._set_up = self._demo.set_up(self._wanted)
        self._likeliest = self._with_single_imports(self._pruned(source.tree.body, self._set_up))

    def forms(self) -> dict[str, list[ast.stmt]]:
        """The statements of each form that has any."""
        late = [node for node in self._likeliest if self._can_wait(node, self._likeliest)]
        forms = {
            "imported": self._imported(self._likeliest, "left out"),
            "late": [self._guarded(node, "left out") for node in late],
            "script": list(map(self._in_script, self._body)) if is_runnable(self.source) else [],
        }
        return {name: statements for name, statements in forms.items() if statements}

    def imported_whole(self) -> list[ast.stmt]:
        """The `imported` form with every line that plain Python would run."""
        body: list[ast.stmt] = []
        for node in self.source.tree.body:
            if isinstance(node, ast.If) and syntax.is_main_guard(node):
                body += [*self._pruned(node.body, self._set_up), *node.orelse]
            else:
                body.append(node)
        return self._imported(body, "guarded")

    def imported_with(self, lines: Set[int]) -> list[ast.stmt]:
        """The `imported` form with one of the `alternatives`."""
        kept = self._demo.set_up_with(self._wanted, lines)
        return self._imported(self._pruned(self.source.tree.body, kept), "left out")

    def alternatives(self) -> list[frozenset[int]]:
        return self._demo.alternatives(self._wanted)

    def leaves_lines_out(self) -> bool:
        """Whether an import under plain Python would run more than the `imported` form does."""
        blocks = (
            node.orelse if isinstance(node, ast.If) and syntax.is_main_guard(node) else [node] for node in self._body
        )
        return any(self._has_demo(node) for block in blocks for node in block) or self._demo.has_class_demo

    def _imported(self, statements: list[ast.stmt], class_demo: _ClassDemo) -> list[ast.stmt]:
        body = self._with_single_imports(statements)
        in_place = [node for node in body if not self._can_wait(node, [*body, *self._likeliest])]
        return [self._guarded(node, class_demo, is_demo=self._has_demo(node)) for node in in_place]

    def _has_demo(self, node: ast.stmt) -> bool:
        if inner := syntax.inner_statements(node):
            return any(map(self._has_demo, inner))
        is_idle = syntax.is_text(node) or isinstance(node, ast.Pass | ast.Global) or node in self.source.breaks
        return node not in self._set_up and not is_idle and not isinstance(node, syntax.Import)

    def _in_script(self, node: ast.stmt) -> ast.stmt:
        """A script stops where one of its steps fails, but goes on without a definition or an import."""
        if isinstance(node, syntax.Definition | syntax.Import) or self._is_data(node):
            return self._guarded(node, "as written")
        return self._patched(node, "as written")

    def _is_data(self, node: ast.stmt) -> bool:
        """Whether it is an assignment that is no step of the program."""
        if node not in self._set_up or not syntax.targets_of(node):
            return False
        if broken := self.source.breaks.get(node):
            return broken.kind != "statement"
        effects = self._demo.effects(node)
        is_constant = any(map(str.isupper, effects.binds))
        return not effects.stops and not effects.prints and (is_constant or not effects.runs_own)

    def _with_single_imports(self, body: Iterable[ast.stmt]) -> list[ast.stmt]:
        """`body` with an import for each name, so that one that is missing does not take the others with it."""
        found: list[ast.stmt] = []
        for node in body:
            if not isinstance(node, syntax.Import | ast.Global):
                found.append(node)
            elif isinstance(node, syntax.Import) and not syntax.is_future(node):
                for alias in (alias for alias in node.names if alias not in self._needless):
                    found.append(single := copy(node))
                    single.names = [alias]
        return found

    def _pruned(self, body: Iterable[ast.stmt], kept: Set[ast.stmt]) -> list[ast.stmt]:
        """The statements of `body` that are `kept`, inside their `if`, `try` and `with` statements."""
        found: list[ast.stmt] = []
        for node in body:
            if isinstance(node, ast.If) and self._demo.is_guard(node):
                found += self._pruned([*node.body, *node.orelse], kept)
            elif node in kept:
                found.append(node)
            elif syntax.inner_statements(node) and not kept.isdisjoint(syntax.nodes_in(node)):
                found.append(_with_blocks(node, lambda block: self._pruned(block, kept)))
        return found

    def _can_wait(self, node: ast.stmt, body: list[ast.stmt]) -> bool:
        """Whether it is an import that leads back to this module, and that nothing needs while `body` runs."""
        if not isinstance(node, syntax.Import) or not self._imports.is_circular(node, self.source):
            return False
        used = syntax.variables(inner for statement in body for inner in syntax.walk_scope(statement))
        if "*" not in syntax.bound_by(node):
            return syntax.bound_by(node).isdisjoint(used | self._wanted)
        own = syntax.bound_by(*(inner for inner in self.source.nodes if isinstance(inner, ast.stmt)))
        return not any(name[0].isupper() for name in used - own)

    def _guarded(
        self, node: ast.stmt, class_demo: _ClassDemo, *, is_demo: bool = False, owner: ast.ClassDef | None = None
    ) -> ast.stmt:
        """A statement whose failure loses only the names that it would have set. Demo code fails in silence."""
        patched = self._patched(node, class_demo)
        if _cannot_fail(node, owner):
            return patched
        is_plain = not isinstance(node, syntax.Definition | syntax.Import)
        effects = self._demo.effects(node) if is_plain else Effects()
        is_quiet = is_demo or effects.stops
        unbind = is_plain and not is_quiet and not owner and not syntax.inner_statements(node)
        names = self._names_set_by(node)
        names |= {f".{name}" for name in names if owner} | effects.binds
        handler = f"__failed__(*{sorted(names)}, unbind={unbind}, quiet={is_quiet})"
        if isinstance(node, syntax.Function):
            handler = f"{node.name} = {handler}"
        loops = is_plain and any(isinstance(inner, ast.While | ast.For) for inner in syntax.nodes_in(node))
        may_not_end = is_quiet or effects.runs_own or loops
        action = f"with __limited__({node.lineno}, quiet={is_quiet}): pass" if may_not_end else "pass"
        guard = statement_at(node.lineno, f"try:\n {action}\nexcept:\n {handler}")
        assert isinstance(guard, ast.Try)
        holder = guard.body[0] if isinstance(guard.body[0], ast.With) else guard
        holder.body = [patched]
        return guard

    def _names_set_by(self, node: ast.stmt) -> set[str]:
        """As the agent knows them: ".size" is an attribute, and "*" any name of this file."""
        broken = self.source.breaks.get(node)
        names = {"*"} if broken and broken.kind == "import" else syntax.bound_by(node)
        for inner in () if isinstance(node, syntax.Definition) else syntax.walk_scope(node):
            if isinstance(inner, ast.Attribute) and isinstance(inner.ctx, ast.Store):
                names.add(f".{inner.attr}")
            elif isinstance(inner, ast.Subscript) and isinstance(inner.ctx, ast.Store):
                names |= {syntax.root_name(inner)} - self.source.types.keys()
        return names

    def _patched(self, node: ast.stmt, class_demo: _ClassDemo) -> ast.stmt:
        """A statement with its broken functions replaced, and the statements of its classes guarded."""
        broken = self.source.breaks.get(node)
        if broken and isinstance(node, syntax.Function):
            text = f"def {node.name}(*_, **__): __broken__({broken.problem.cause!r})"
            stub = statement_at(broken.problem.line or node.lineno, text)
            assert isinstance(stub, syntax.Function)
            stub.decorator_list = [
                decorator for decorator in node.decorator_list if syntax.last_name(decorator) in _BINDING_DECORATORS
            ]
            return stub
        if isinstance(node, syntax.Import):
            return self._patched_import(node)
        if isinstance(node, ast.ClassDef):
            return self._patched_class(node, class_demo)
        return _with_blocks(node, lambda block: [self._patched(inner, class_demo) for inner in block])

    def _patched_class(self, node: ast.ClassDef, class_demo: _ClassDemo) -> ast.stmt:
        demo = self._demo.class_demo(node)
        body = []
        for inner in node.body:
            if inner not in demo or class_demo == "guarded":
                body.append(self._guarded(inner, class_demo, is_demo=inner in demo, owner=node))
            elif class_demo == "as written":
                body.append(inner)
        patched = copy(node)
        patched.body = body or _pass_at(node)
        return patched

    def _patched_import(self, node: syntax.Import) -> ast.stmt:
        if problem := self._mistaken.get(node.names[0]):
            return statement_at(node.lineno, f"__broken__({problem.cause!r})")
        eager = copy(node)
        vars(eager).update(is_lazy=0)  # Python 3.15 allows no lazy import inside `try`, and so inside a guard
        return eager


def _cannot_fail(node: ast.stmt, owner: ast.ClassDef | None) -> bool:
    """Whether a statement needs no guard. Most need none, and guarding them all would double the time to build."""
    match node:
        case ast.FunctionDef():
            inputs = [*node.decorator_list, *node.args.defaults, *filter(None, node.args.kw_defaults)]
            harmless = ("property", "staticmethod")
            return all(isinstance(value, ast.Constant) or syntax.dotted(value) in harmless for value in inputs)
        case ast.Assign([ast.Name()], ast.Constant()) | ast.AnnAssign(ast.Name(), value=ast.Constant()):
            return not (owner and owner.bases)  # an enum refuses a name that it has already
    return syntax.is_text(node) or isinstance(node, ast.Pass)


def _with_blocks(node: ast.stmt, change: Callable[[list[ast.stmt]], list[ast.stmt]]) -> ast.stmt:
    """A copy of an `if`, `try` or `with`, each of whose blocks has been through `change`."""
    if not isinstance(node, ast.If | ast.Try | ast.With):
        return node
    changed = copy(node)
    changed.body = change(node.body) or _pass_at(node)
    if not isinstance(changed, ast.With):
        changed.orelse = change(changed.orelse)
    if isinstance(changed, ast.Try):
        changed.finalbody = change(changed.finalbody) or _pass_at(node)
        changed.handlers = [copy(handler) for handler in changed.handlers]
        for handler in changed.handlers:
            handler.body = change(handler.body) or _pass_at(node)
    return changed


def _pass_at(place: ast.stmt) -> list[ast.stmt]:
    return [ast.copy_location(ast.Pass(), place)]
