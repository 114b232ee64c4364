"""Tells a module's set-up, which its classes need, from code that only tries them out."""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from evenhand.languages.python.source import Source
from evenhand.languages.python.syntax import (
    Definition,
    Function,
    Import,
    bound_by,
    dotted,
    flattened,
    globals_read,
    inner_statements,
    is_main_guard,
    is_standard,
    last_name,
    locals_of,
    may_change,
    nodes_in,
    parameters_of,
    root_name,
    type_maker,
    walk_scope,
)

_DRIVER = re.compile(r"(?i)_*(?:main|test|demo|run|play)")
_PREPARES = re.compile(r"(?i)_*(?:init|set_?up|register|setrecursionlimit|total_ordering)")
_LIBRARY_WORK = {"main", "run", "start", "pprint", "pp", "info"}  # as in `unittest.main()`
_STOPS = {"input", "exit", "quit", "sys.exit", "os._exit", "time.sleep", "sleep", "breakpoint"}
_ALWAYS = "*"  # stands among the names that a statement writes when it must run whoever needs them


@dataclass
class _Effects:
    """What running some code does, through the module's own functions too."""

    prints: bool = False
    stops: bool = False  # it waits for input, ends the program or never ends
    tries: bool = False  # it makes objects of the student's classes, or calls their other modules
    calls_own: bool = False
    writes: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class _Statement:
    node: ast.stmt
    reads: set[str]  # with those of the conditions round it
    effects: _Effects
    is_guarded: bool


class Analysis:
    def __init__(self, source: Source) -> None:
        self._source = source
        top = list(flattened(source.tree.body))
        self._functions = {node.name: node for node in top if isinstance(node, Function)}
        for owner, node in source.types.items():
            if isinstance(node, ast.ClassDef):
                self._functions |= {f"{owner}.{each.name}": each for each in node.body if isinstance(each, Function)}
        self._classes = {name.rpartition(".")[2] for name in source.types}
        self._library = {name for node in source.imports for name in _library_names(node)}
        self._imported = {name for node in source.imports for name in bound_by(node)} - self._library
        self._variables = {name for node in top if not isinstance(node, Import) for name in bound_by(node)}
        self._statements = list(self._leaves(source.tree.body, set(), False))

    def set_up(self, wanted: Set[str] = frozenset()) -> set[ast.stmt]:
        """The statements to run on import, given the names that other files want of this one."""
        outside = {name for each in self._statements if not each.is_guarded for name in bound_by(each.node)}
        usable = [
            each
            for each in self._statements
            if not each.effects.stops and not (each.is_guarded and each.effects.writes & (outside | {_ALWAYS}))
        ]
        kept = {each.node for each in usable if isinstance(each.node, Import) and not each.is_guarded}
        needed = {_ALWAYS, "__all__", *wanted, *self._classes, *self._harmless_names(usable)}
        done: set[ast.stmt] = set()
        writers: defaultdict[str, list[_Statement]] = defaultdict(list)
        for each in usable:
            for name in each.effects.writes:
                writers[name].append(each)
        while needed:
            for each in writers.pop(needed.pop(), ()):
                if each.node not in done:
                    done.add(each.node)
                    needed |= each.reads
        return kept | done | {each.node for each in usable if isinstance(each.node, Definition)}

    def class_demo(self, node: ast.ClassDef) -> set[ast.stmt]:
        """The statements in a class's body that do a program's work there."""
        effects = {each: self._effects(each) for each in node.body if not isinstance(each, Definition)}
        found = {each for each, does in effects.items() if does.prints or does.stops or is_main_guard(each)}
        found |= {each for each in effects if isinstance(each, ast.Expr) and _DRIVER.match(last_name(each.value))}
        lost = {name for each in found for name in bound_by(each)}
        for each, does in effects.items():
            is_trial = found and does.tries and not any(map(_is_lasting, does.writes))
            if is_trial or globals_read(each) & lost:
                found.add(each)
                lost |= bound_by(each)
        return found

    def may_not_end(self, node: ast.stmt) -> bool:
        effects = self._effects(node)
        return (
            effects.tries or effects.calls_own or any(isinstance(each, ast.While | ast.For) for each in nodes_in(node))
        )

    def is_guard(self, node: ast.stmt) -> bool:
        """Whether its body is for a run as a script."""
        return is_main_guard(node) or (isinstance(node, ast.If) and self._effects(node.test).stops)

    @cached_property
    def work(self) -> list[ast.stmt]:
        """What it does as a script, beyond its set-up."""
        kept = self.set_up()
        found = [each for each in self._statements if each.node not in kept and self._is_work(each)]
        inside = (self.class_demo(node) for node in self._source.types.values() if isinstance(node, ast.ClassDef))
        return sorted({each.node for each in found}.union(*inside), key=lambda node: node.lineno)

    def _is_work(self, statement: _Statement) -> bool:
        does, broken = statement.effects, self._source.breaks.get(statement.node)
        if statement.is_guarded or broken:
            return not isinstance(statement.node, ast.Pass | Import) and not (broken and broken.kind == "import")
        if isinstance(statement.node, ast.Expr) and last_name(statement.node.value) in _LIBRARY_WORK:
            return True
        is_constant = bool(does.writes) and all(map(_is_lasting, does.writes))
        return does.prints or does.stops or ((does.tries or does.calls_own) and not is_constant)

    def _harmless_names(self, statements: list[_Statement]) -> set[str]:
        """Constants, and what functions read, unless they come of trying the classes out."""
        functions = [each for each in statements if isinstance(each.node, Function)]
        read = {name for each in functions for name in each.reads}
        helpers = [each for each in functions if not any(map(_DRIVER.match, each.effects.writes))]
        lasting = {name for each in helpers for name in each.reads}
        names: set[str] = set()
        tried: set[str] = set()
        for each in statements:
            if isinstance(each.node, Definition):
                continue
            if each.effects.tries or each.effects.prints or each.reads & tried:
                tried |= each.effects.writes - self._classes - self._imported
            elif not each.is_guarded or isinstance(each.node, Import):
                names |= {name for name in each.effects.writes if name in read or name[0].isupper()}
        return (names - tried) | set(filter(_is_lasting, lasting & tried))

    def _leaves(self, body: Iterable[ast.stmt], conditions: set[str], is_guarded: bool) -> Iterable[_Statement]:
        for node in body:
            if isinstance(node, ast.If) and self.is_guard(node):
                yield from self._leaves(node.body, conditions, True)
                yield from self._leaves(node.orelse, conditions, is_guarded)
            elif inner := inner_statements(node):
                tests = [node.test] if isinstance(node, ast.If) else getattr(node, "items", [])
                yield from self._leaves(inner, conditions.union(*map(globals_read, tests)), is_guarded)
            elif isinstance(node, Definition | Import):
                yield _Statement(node, conditions | self._reads(node), _Effects(writes=bound_by(node)), is_guarded)
            else:
                yield _Statement(node, conditions | globals_read(node), self._effects(node), is_guarded)

    def _reads(self, node: ast.stmt) -> set[str]:
        if not isinstance(node, ast.ClassDef):
            return globals_read(node)
        demo = self.class_demo(node)
        parts = [*node.bases, *node.keywords, *node.decorator_list, *(each for each in node.body if each not in demo)]
        is_driver = (each for each in parts if isinstance(each, Function) and each.name == "main")
        return set().union(*map(globals_read, set(parts).difference(is_driver)))

    def _effects(self, start: ast.AST) -> _Effects:
        effects = _Effects(writes=bound_by(start) if isinstance(start, ast.stmt) else set())
        broken = self._source.breaks.get(start) if isinstance(start, ast.stmt) else None
        if broken and broken.kind == "import":
            effects.writes.add(_ALWAYS)
        waiting: list[ast.AST] = [start]
        indirect: set[str] = set()
        for scope in waiting:  # which grows as we go
            written: set[str] = set()
            body = scope.body if isinstance(scope, Function) else [scope]
            for node in (node for statement in body for node in walk_scope(statement)):
                written |= self._changed_by(node)
                effects.stops = effects.stops or _is_endless(node)
                if isinstance(node, ast.Call) and (callee := self._note_call(node, effects)) and callee not in waiting:
                    waiting.append(callee)
            if isinstance(scope, Function):
                shared = {name for node in nodes_in(scope) if isinstance(node, ast.Global) for name in node.names}
                indirect |= (written - locals_of(scope)) | shared | ({_ALWAYS} if "cls" in written else set())
            else:
                effects.writes |= written
        if not any(isinstance(each, Function) and _DRIVER.match(each.name) for each in waiting[1:2]):
            effects.writes |= indirect - (self._classes | {_ALWAYS} if effects.prints else set())
        return effects

    def _note_call(self, call: ast.Call, effects: _Effects) -> Function | None:
        name, root = dotted(call.func), root_name(call)
        effects.prints = effects.prints or name in ("print", "sys.stdout.write")
        effects.stops = effects.stops or name in _STOPS or name.startswith("sys.stdin.")
        if name in self._functions:
            effects.calls_own = True
            return self._functions[name]
        is_known = root in self._variables or root in self._library or hasattr(builtins, root) or root == "__broken__"
        is_foreign = root in self._imported or (name and name == root and not is_known)
        effects.tries = effects.tries or last_name(call) in self._classes or bool(is_foreign and not type_maker(call))
        return None

    def _changed_by(self, node: ast.AST) -> set[str]:
        """The names of the things that a node changes in place."""
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            return self._changed(root_name(node))
        if not isinstance(node, ast.Expr) or not isinstance(call := node.value, ast.Call):
            return set()
        name, root = dotted(call.func), root_name(call)
        if name in self._functions:
            function = self._functions[name]
            filled = {root_name(each) for each in nodes_in(function) if may_change(each)}
            pairs = zip(parameters_of(function), call.args, strict=False)
            return {dotted(argument) for parameter, argument in pairs if parameter.arg in filled} - {""}
        if name == "setattr" and call.args:
            return self._changed(root_name(call.args[0]))
        if root in self._library or (root in self._imported and name.count(".") < 2) or name == root:
            return {_ALWAYS} if _PREPARES.match(last_name(call)) else set()
        is_on_new_object = isinstance(call.func, ast.Attribute) and last_name(call.func.value) in self._classes
        return set() if is_on_new_object else self._changed(root)

    def _changed(self, root: str) -> set[str]:
        if root in ("globals", "locals", "vars") or root in self._imported:
            return {_ALWAYS}
        return set() if root in ("", "sys") else {root}


@lru_cache(maxsize=64)
def analyse(source: Source) -> Analysis:
    return Analysis(source)


def is_runnable(source: Source) -> bool:
    return bool(analyse(source).work) or (source.stem == "__main__" and bool(source.tree.body))


def _library_names(node: Import) -> set[str]:
    if isinstance(node, ast.ImportFrom):
        return bound_by(node) if not node.level and is_standard(node.module or "") else set()
    return {alias.asname or alias.name.partition(".")[0] for alias in node.names if is_standard(alias.name)}


def _is_lasting(name: str) -> bool:
    """Whether a name is written as a constant or as private state, which things made for a trial are not."""
    return name.isupper() or name.startswith("_")


def _is_endless(node: ast.AST) -> bool:
    if not isinstance(node, ast.While) or not isinstance(node.test, ast.Constant) or not node.test.value:
        return False
    return not any(isinstance(each, ast.Break | ast.Return | ast.Yield) for each in nodes_in(node))
