"""Tells a module's set-up, which its definitions need, from demo code, which only tries them out.

This is a guess. A check that fails without the demo code is tried again with it, so a wrong guess costs no point.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache

from evenhand.languages.python.analysis.assignments import assigned_functions
from evenhand.languages.python.analysis.effects import EVERYTHING, EffectFinder, Effects
from evenhand.languages.python.analysis.source import PythonSource
from evenhand.languages.python.analysis.syntax import (
    Definition,
    Import,
    bound_by,
    flattened,
    globals_read,
    inner_statements,
    is_main_guard,
    nodes_in,
    root_name,
    targets_of,
)


@dataclass(frozen=True)
class _Statement:
    node: ast.stmt
    reads: set[str]  # with those of the conditions round it
    effects: Effects
    is_guarded: bool


class DemoFinder:
    """Sorts the top-level statements of one module into set-up and demo code."""

    def __init__(self, source: PythonSource) -> None:
        self._source = source
        self._finder = EffectFinder(source)
        self.effects = self._finder.of
        self._statements = list(self._leaves(source.tree.body, set(), is_guarded=False))
        self._unguarded = [statement for statement in self._statements if not statement.is_guarded]
        definitions = (statement.node.lineno for statement in self._unguarded if isinstance(statement.node, Definition))
        self._last_definition = max(definitions, default=0)
        self._has_demo = any(statement.effects.prints or statement.effects.stops for statement in self._unguarded)

    def set_up(self, wanted: Set[str] = frozenset()) -> set[ast.stmt]:
        """The statements to run on import, given the names that other files want of this one."""
        writers = self._writers()
        kept = [statement for statement in self._statements if self._declares(statement)]
        needed = {EVERYTHING, *wanted}.union(*(statement.reads | statement.effects.binds for statement in kept))
        found = {statement.node for statement in [*kept, *filter(self._is_first_value, self._unguarded)]}
        while needed:
            for writer in writers.pop(needed.pop(), ()):
                found.add(writer.node)
                needed |= writer.reads
        return found

    def class_demo(self, node: ast.ClassDef) -> set[ast.stmt]:
        """The statements in a class's body that do a program's work there."""
        methods = {inner.name for inner in node.body if isinstance(inner, Definition)}
        effects = {inner: self.effects(inner) for inner in node.body if not isinstance(inner, Definition)}
        found = {inner for inner, does in effects.items() if does.prints or does.stops or is_main_guard(inner)}
        found |= {inner for inner in effects if isinstance(inner, ast.Expr) and root_name(inner.value) in methods}
        lost = {node.name}.union(*map(bound_by, found)) if found else set()  # the class does not exist yet
        for statement in effects:
            if globals_read(statement) & lost:
                found.add(statement)
                lost |= bound_by(statement)
        return found

    @cached_property
    def has_work(self) -> bool:
        """Whether it does anything as a script, beyond its set-up."""
        kept = self.set_up()
        classes = (node for node in self._source.types.values() if isinstance(node, ast.ClassDef))
        is_working = (
            self._is_work(statement)
            for statement in self._statements
            if statement.node not in kept or statement.effects.stops
        )
        return any(is_working) or any(map(self.class_demo, classes))

    def _is_work(self, statement: _Statement) -> bool:
        node, does = statement.node, statement.effects
        if statement.is_guarded or node in self._source.breaks:
            return not isinstance(node, ast.Pass | Import)
        is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
        return does.prints or does.stops or does.runs_own or (is_call and node.lineno > self._last_definition)

    def _declares(self, statement: _Statement) -> bool:
        """Whether a check may ask for what it binds: a definition, an import or a constant."""
        node, does = statement.node, statement.effects
        if statement.is_guarded:
            return isinstance(node, Definition) and self._is_only_source(statement)
        if broken := self._source.breaks.get(node):
            return broken.kind in ("function", "class", "import") or any(map(str.isupper, does.binds))
        if isinstance(node, Definition | Import):
            return True
        if not targets_of(node) or not does.binds or does.stops:
            return False
        is_constant = any(map(str.isupper, does.binds)) and self._is_first(statement) and not does.prints
        return bool(does.binds & self._routines) or (is_constant and not (does.runs_own and self._is_amid_demo(node)))

    def _is_first_value(self, statement: _Statement) -> bool:
        return _is_literal(statement.node) and self._is_first(statement)

    def _is_first(self, statement: _Statement) -> bool:
        binds = statement.effects.binds
        return bool(binds) and all(self._first_binders[name] is statement for name in binds)

    def _writers(self) -> dict[str, list[_Statement]]:
        """For each name, the statements to run if it is needed."""
        writers = defaultdict(list)
        for statement in self._statements:
            does = statement.effects
            is_noisy = does.prints or does.stops or isinstance(statement.node, ast.Assert)
            if statement.is_guarded:
                names = does.binds if not is_noisy and self._is_only_source(statement) else set()
            elif is_noisy or self._is_trial(statement):
                names = {name for name in does.binds if self._first_binders[name] is statement}
            else:
                names = does.binds | does.changes
            for name in names:
                writers[name].append(statement)
        return writers

    def _is_trial(self, statement: _Statement) -> bool:
        """Whether it puts sample values in a variable, or hands them to the student's code."""
        node, written = statement.node, statement.effects.binds | statement.effects.changes
        if not self._is_amid_demo(node) or not all(isinstance(target, ast.Name) for target, _ in targets_of(node)):
            return False
        calls = (inner for inner in nodes_in(node) if isinstance(inner, ast.Call) and self._finder.is_own(inner))
        return _is_literal(node) or any(root_name(value) not in written for call in calls for value in call.args)

    def _is_amid_demo(self, node: ast.stmt) -> bool:
        return self._has_demo and node.lineno > self._last_definition

    def _is_only_source(self, guarded: _Statement) -> bool:
        return guarded.effects.binds.isdisjoint(self._first_binders)

    @cached_property
    def _first_binders(self) -> dict[str, _Statement]:
        return {name: statement for statement in reversed(self._unguarded) for name in statement.effects.binds}

    @cached_property
    def _routines(self) -> set[str]:
        """The functions and classes that are made by assignment."""
        made = {name for name, node in self._source.types.items() if isinstance(node, ast.Call)}
        return made.union(assigned_functions(list(flattened(self._source.tree.body))))

    def _leaves(self, body: Iterable[ast.stmt], conditions: set[str], *, is_guarded: bool) -> Iterator[_Statement]:
        for node in body:
            if isinstance(node, ast.If) and self.is_guard(node):
                yield from self._leaves(node.body, conditions, is_guarded=True)
                yield from self._leaves(node.orelse, conditions, is_guarded=is_guarded)
            elif inner := inner_statements(node):
                tests = [node.test] if isinstance(node, ast.If) else getattr(node, "items", [])
                yield from self._leaves(inner, conditions.union(*map(globals_read, tests)), is_guarded=is_guarded)
            else:
                does = Effects(binds=bound_by(node)) if isinstance(node, Definition | Import) else self.effects(node)
                yield _Statement(node, conditions | globals_read(node), does, is_guarded)

    def is_guard(self, node: ast.stmt) -> bool:
        """Whether its body is for a run as a script."""
        return is_main_guard(node) or (isinstance(node, ast.If) and self.effects(node.test).stops)


@lru_cache(maxsize=64)
def demo_finder(source: PythonSource) -> DemoFinder:
    return DemoFinder(source)


def is_runnable(source: PythonSource) -> bool:
    return demo_finder(source).has_work or (source.stem == "__main__" and bool(source.tree.body))


def _is_literal(node: ast.stmt) -> bool:
    """Whether it assigns a value that is written out, such as `0` or `{}`."""
    parts = [part for _, value in targets_of(node) if value for part in nodes_in(value)]
    return bool(parts) and not any(isinstance(part, ast.Name) for part in parts)
