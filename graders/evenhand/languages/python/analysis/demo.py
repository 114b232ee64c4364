"""Tells a module's set-up, which its definitions need, from demo code, which only tries them out.

This is a guess, and it may be wrong either way. So a check that fails is tried again with the module whole, and with
each of the choices that `DemoFinder.alternatives` gives.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from evenhand.languages.python.analysis import syntax
from evenhand.languages.python.analysis.effects import EVERYTHING, EffectFinder, Effects, is_print
from evenhand.languages.python.analysis.source import PythonSource

_MOST_SERIES = 8


class _Statement(NamedTuple):
    """A top-level statement, which may stand inside an `if`, `try` or `with`."""

    node: ast.stmt
    effects: Effects
    conditions: tuple[ast.AST, ...]  # what the `if` and `with` statements round it evaluate
    is_guarded: bool  # it is meant only for a run as a script

    @property
    def reads(self) -> set[str]:
        return syntax.globals_read(self.node, *self.conditions)

    @property
    def writes(self) -> Set[str]:
        return self.effects.binds | self.effects.changes

    @property
    def is_noisy(self) -> bool:
        return self.effects.prints or self.effects.stops or isinstance(self.node, ast.Assert)


class DemoFinder:
    """Sorts the top-level statements of one module. `wanted` are always the names that other files take from it."""

    def __init__(self, source: PythonSource) -> None:
        self._source = source
        self.effects = EffectFinder(source).of
        self._statements = list(self._leaves(source.tree.body, (), is_guarded=False))
        self._unguarded = [statement for statement in self._statements if not statement.is_guarded]
        self._first_binders = {name: first for first in reversed(self._unguarded) for name in first.effects.binds}
        self._declarations = list(filter(self._is_declaration, self._statements))
        definitions = (statement.node for statement in self._unguarded if isinstance(statement.node, syntax.Definition))
        self._last_definition = max(_lines(definitions), default=0)

    def set_up(self, wanted: Set[str] = frozenset()) -> set[ast.stmt]:
        """The likeliest set-up: the declarations, and each quiet statement that gives them data."""
        return self._with_writers(self._declarations, wanted, self._quiet_writes)

    def set_up_with(self, wanted: Set[str], lines: Set[int] = frozenset()) -> set[ast.stmt]:
        """The least set-up, which is the declarations and the first values that they need, and some more `lines`."""
        certain = [statement for statement in self._declarations if not self._may_be_sample(statement)]
        chosen = {statement.node for statement in self._unguarded if statement.node.lineno in lines}
        return chosen | self._with_writers(certain, wanted, self._first_writes)

    def alternatives(self, wanted: Set[str]) -> list[frozenset[int]]:
        """Other choices of lines for `set_up_with`, where it is in doubt what the module's shared data should hold.

        Demo code may begin at any series of like statements, or one series may be demo code amid the set-up.
        A series is never cut: to stop between `add("Al")` and `add("Bo")` could only make a wrong count come out right.
        """
        likeliest, least = self.set_up(wanted), self.set_up_with(wanted)
        doubtful = [statement for statement in self._unguarded if statement.node not in least]
        doubtful.sort(key=lambda statement: statement.node.lineno)
        needed = {*wanted, *syntax.globals_read(*least)} if any(statement.writes for statement in doubtful) else set()
        writers = {statement.node for statement in doubtful if statement.node in likeliest or statement.writes & needed}
        if not writers:
            return []
        steps = [statement for statement in doubtful if statement.node in writers or statement.effects.runs_own]
        all_series = [[step.node for step in series] for _, series in groupby(steps, _likeness)][:_MOST_SERIES]
        chosen = _lines(step.node for step in steps if step.node in likeliest)
        choices = []
        for series in all_series:
            choices.append(_lines(other.node for other in doubtful if other.node.lineno < series[0].lineno))
            if isinstance(series[0], ast.Assert) or any(map(is_print, syntax.nodes_in(series[0]))):
                break  # demo code has surely begun
        choices += [chosen - _lines(series) for series in all_series]
        # Two choices that run the same steps are one.
        distinct = {choice & _lines(step.node for step in steps): choice for choice in choices}
        return [choice for lines, choice in distinct.items() if lines != chosen]

    def class_demo(self, node: ast.ClassDef) -> set[ast.stmt]:
        """The statements in a class's body that do a program's work there."""
        methods = {inner.name for inner in node.body if isinstance(inner, syntax.Definition)}
        others = [inner for inner in node.body if not isinstance(inner, syntax.Definition)]
        found = set()
        for inner in others:
            calls_method = isinstance(inner, ast.Expr) and syntax.root_name(inner.value) in methods
            if calls_method or syntax.is_main_guard(inner) or self.effects(inner).prints or self.effects(inner).stops:
                found.add(inner)
        lost = {node.name, *syntax.bound_by(*found)}  # the class does not exist yet
        for inner in others if found else ():
            if syntax.globals_read(inner) & lost:
                found.add(inner)
                lost |= syntax.bound_by(inner)
        return found

    @cached_property
    def has_class_demo(self) -> bool:
        return any(map(self.class_demo, syntax.only(ast.ClassDef, self._source.types.values())))

    @cached_property
    def has_work(self) -> bool:
        """Whether the module does anything as a script, beyond its set-up."""
        kept = self.set_up()
        others = (statement for statement in self._statements if statement.node not in kept or statement.effects.stops)
        return any(map(self._is_work, others)) or self.has_class_demo

    def is_guard(self, node: ast.If) -> bool:
        """Whether its body is meant only for a run as a script."""
        return syntax.is_main_guard(node) or self.effects(node.test).stops

    def _with_writers(
        self, kept: Sequence[_Statement], wanted: Set[str], writes: Callable[[_Statement], Set[str]]
    ) -> set[ast.stmt]:
        """`kept`, the first values that are written out, and each statement that `writes` a name that is needed."""
        harmless = [statement for statement in self._statements if not self._hides_function(statement)]
        literals = (
            statement for statement in harmless if not statement.is_guarded and self._is_first_literal(statement)
        )
        found = {statement.node for statement in (*kept, *literals)}
        writers = defaultdict(list)
        for statement in harmless:
            for name in writes(statement) if statement.node not in found else ():
                writers[name].append(statement)
        if not writers:  # as in most modules, which saves a walk over all of their code
            return found
        needed = {EVERYTHING, *wanted}.union(*(statement.reads | statement.effects.binds for statement in kept))
        while needed:
            for writer in writers.pop(needed.pop(), ()):
                found.add(writer.node)
                needed |= writer.reads
        return found

    def _hides_function(self, statement: _Statement) -> bool:
        """Whether it sets a name such as `sum`, which the module calls and has from Python or from an `import *`."""
        if isinstance(statement.node, syntax.Definition | syntax.Import):
            return False
        has_star = "*" in self._first_binders
        return any((has_star or name in vars(builtins)) and name in self._called for name in statement.effects.binds)

    @cached_property
    def _called(self) -> set[str]:
        return {syntax.dotted(call.func) for call in syntax.only(ast.Call, syntax.nodes_in(self._source.tree))}

    def _first_writes(self, statement: _Statement) -> Set[str]:
        """The names to which a statement gives their first values."""
        if statement.is_guarded:
            return statement.effects.binds if not statement.is_noisy and self._is_only_source(statement) else set()
        return {name for name in statement.effects.binds if self._first_binders[name] is statement}

    def _quiet_writes(self, statement: _Statement) -> Set[str]:
        """All that a statement writes. Of what is plainly demo code, only first values count."""
        return self._first_writes(statement) if statement.is_guarded or statement.is_noisy else statement.writes

    def _is_declaration(self, statement: _Statement) -> bool:
        """Whether a check may ask for what it binds: a function, a class, an import or a constant."""
        node, effects = statement.node, statement.effects
        is_upper_case = any(map(str.isupper, effects.binds))
        if statement.is_guarded:
            return isinstance(node, syntax.Definition) and self._is_only_source(statement)
        if broken := self._source.breaks.get(node):
            return broken.kind in ("function", "class", "import") or is_upper_case
        if isinstance(node, syntax.Definition | syntax.Import):
            return True
        if not syntax.targets_of(node) or effects.stops:
            return False
        return self._makes_routine(statement) or (is_upper_case and self._is_first(statement) and not effects.prints)

    def _may_be_sample(self, declaration: _Statement) -> bool:
        """Whether a constant comes from the student's code, as in `FIRST = Ticket()`, and so may leave traces."""
        return declaration.effects.runs_own and not self._makes_routine(declaration)

    def _makes_routine(self, statement: _Statement) -> bool:
        """Whether it is an assignment that makes a function or a class."""
        made = (name for name, node in self._source.types.items() if isinstance(node, ast.Call))
        return not statement.effects.binds.isdisjoint([*made, *self._source.assigned_functions])

    def _is_first_literal(self, statement: _Statement) -> bool:
        """Whether it always gives a name a first value that is written out, such as `0` or `{}`."""
        parts = [part for _, value in syntax.targets_of(statement.node) if value for part in syntax.nodes_in(value)]
        return bool(parts) and not syntax.variables(parts) and not statement.conditions and self._is_first(statement)

    def _is_first(self, statement: _Statement) -> bool:
        binds = statement.effects.binds
        return bool(binds) and all(self._first_binders[name] is statement for name in binds)

    def _is_only_source(self, guarded: _Statement) -> bool:
        """Whether nothing outside the main guard sets the same names."""
        return guarded.effects.binds.isdisjoint(self._first_binders)

    def _is_work(self, statement: _Statement) -> bool:
        node, effects = statement.node, statement.effects
        if statement.is_guarded or node in self._source.breaks:
            return not isinstance(node, ast.Pass | syntax.Import)
        if effects.prints or effects.stops or effects.runs_own:
            return True
        # A call of a library at the end, such as `unittest.main()`.
        has_call = bool(syntax.only(ast.Call, syntax.nodes_in(node)))
        return has_call and node.lineno > self._last_definition

    def _leaves(
        self, body: Iterable[ast.stmt], conditions: tuple[ast.AST, ...], *, is_guarded: bool
    ) -> Iterator[_Statement]:
        for node in body:
            if isinstance(node, ast.If) and self.is_guard(node):
                yield from self._leaves(node.body, conditions, is_guarded=True)
                yield from self._leaves(node.orelse, conditions, is_guarded=is_guarded)
            elif inner := syntax.inner_statements(node):
                tests = [node.test] if isinstance(node, ast.If) else getattr(node, "items", [])
                yield from self._leaves(inner, (*conditions, *tests), is_guarded=is_guarded)
            else:
                yield _Statement(node, self.effects(node), conditions, is_guarded)


@lru_cache(maxsize=64)
def demo_finder(source: PythonSource) -> DemoFinder:
    return DemoFinder(source)


def is_runnable(source: PythonSource) -> bool:
    """Whether a file is a program."""
    return demo_finder(source).has_work or (source.stem == "__main__" and bool(source.tree.body))


def _lines(nodes: Iterable[ast.stmt]) -> frozenset[int]:
    return frozenset(node.lineno for node in nodes)


def _likeness(statement: _Statement) -> tuple[object, ...]:
    """What the statements of one series have in common."""
    calls = syntax.only(ast.Call, syntax.nodes_in(statement.node))
    return type(statement.node), statement.effects.changes, {syntax.dotted(call.func) for call in calls}
