"""Reviews docstrings, names, indentation and imports, leniently. Code that does not compile is skipped."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction

from evenhand.languages.base import Style
from evenhand.languages.python.analysis import syntax
from evenhand.languages.python.analysis.scope import Scope, scopes_of
from evenhand.languages.python.analysis.source import PythonSource
from evenhand.result import Finding

_TYPE_TEXT = re.compile(r"[\w.\[\], |]+")  # a string that may be an annotation, or an entry of __all__


def review(sources: Sequence[PythonSource], allowed: Collection[str]) -> Style:
    scopes = scopes_of(sources)
    return Style(
        documented=[entry for scope in scopes for entry in _documented(scope)],
        breaches={
            "naming": [breach for source in sources for breach in _naming(source, allowed, scopes)],
            "indentation": [breach for source in sources for breach in _indentation(source)],
            "imports": [breach for source in sources for breach in _unused_imports(source, sources)],
        },
    )


def _documented(scope: Scope) -> Iterator[tuple[Fraction, Finding | None]]:
    """The credit for each of a scope's definitions that needs a docstring."""
    if scope.name.startswith("_"):
        return
    inherited = {body.node.name for ancestor in scope.ancestors for body in ancestor.bodies}
    inherited |= set(dir(list)) if scope.family & syntax.LISTS else set()
    functions = {body.node.name: body.node for body in scope.bodies if not body.decorators & {"setter", "deleter"}}
    nodes: list[syntax.Definition] = [scope.node] if isinstance(scope.node, ast.ClassDef) else []
    nodes += [node for name, node in functions.items() if syntax.is_dunder(name) or not name.startswith("_")]
    for node in nodes:
        is_excused = syntax.is_dunder(node.name) or node.name in inherited or "override" in syntax.decorators_of(node)
        if _has_docstring(node) or (node.name == "main" and _has_docstring(scope.source.tree)):
            yield Fraction(1), None
        elif not is_excused and not (node in scope.source.breaks or node.body[0] in scope.source.breaks):
            name = f"{scope.name}.{node.name}" if scope.is_class and node is not scope.node else node.name
            message = f"{name} has no docstring: a string, on its first inner line, that says what it is for."
            yield Fraction(0), _at(scope.source, node.lineno, message)


def _has_docstring(node: syntax.Definition | ast.Module) -> bool:
    return bool((ast.get_docstring(node, clean=False) or "").strip())


def _naming(source: PythonSource, allowed: Collection[str], scopes: Sequence[Scope]) -> Iterator[Finding]:
    # At the top of a module, a capital may begin the name of a type. An enum's values are written as they print.
    free = {name for scope in scopes if scope.source is source and scope.is_enum for name, _, _ in scope.assignments}
    free |= {name.rpartition(".")[2] for name in source.types if isinstance(source.types[name], ast.Call)}
    top = next(scope for scope in scopes if scope.node is source.tree)
    free |= {name for name, value, _ in top.assignments if _may_be_type(value)}
    seen = {*allowed, *free}
    for node in sorted(_sound_nodes(source), key=lambda node: getattr(node, "lineno", 0)):
        match node:
            case ast.ClassDef(name=name):
                rule = None if _is_class_name(name) else "A class's name is written in CapWords."
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                rule = None if _is_snake_or_camel(name) else "A function's name is written in snake_case."
            case ast.arg(arg=name) | ast.Name(id=name, ctx=ast.Store()) | ast.Attribute(attr=name, ctx=ast.Store()):
                rule = (
                    None
                    if _is_snake_or_camel(name) or name.isupper()
                    else "A variable's name is written in snake_case."
                )
            case _:
                continue
        if rule and name not in seen and name.lstrip("_") not in seen:
            seen.add(name)
            yield _at(source, node.lineno, f"{name} departs from the naming conventions. {rule}")


def _may_be_type(value: ast.expr | None) -> bool:
    is_made = isinstance(value, ast.Call) and syntax.last_name(value) in ("TypeVar", "NewType")
    return is_made or isinstance(value, ast.Name | ast.Attribute | ast.Subscript | ast.BinOp)


def _is_class_name(name: str) -> bool:
    return name.lstrip("_")[:1].isupper() and "_" not in name.strip("_")


def _is_snake_or_camel(name: str) -> bool:
    core = name.strip("_")
    return core == core.lower() or (not core[0].isupper() and "_" not in core)


def _indentation(source: PythonSource) -> Iterator[Finding]:
    """The blocks that are indented by another amount than most in their file."""
    steps: dict[int, str] = {}
    for node in (node for node in _sound_nodes(source) if isinstance(node, ast.stmt | ast.ExceptHandler)):
        for part in ("body", "orelse", "finalbody"):
            if first := next((inner for inner in getattr(node, part, ()) if inner not in source.breaks), None):
                outer, inner = (
                    syntax.indent_of(source.lines[node.lineno - 1]),
                    syntax.indent_of(source.lines[first.lineno - 1]),
                )
                if inner != outer and first.col_offset == len(inner):  # not an elif, nor on its header's line
                    steps[first.lineno] = inner.removeprefix(outer)
    for usual, _ in Counter(steps.values()).most_common(1):
        for line, step in sorted(steps.items()):
            if step != usual:
                message = f"This block is indented by {_in_words(step)}, and most of the file by {_in_words(usual)}."
                yield _at(source, line, message)


def _in_words(step: str) -> str:
    count, unit = (step.count("\t"), "tab") if "\t" in step else (len(step), "space")
    return f"1 {unit}" if count == 1 else f"{count} {unit}s"


def _unused_imports(source: PythonSource, sources: Sequence[PythonSource]) -> Iterator[Finding]:
    if source.stem == "__init__":  # whose imports are there for others
        return
    used = syntax.variables(source.nodes)
    texts = (value for value in source.constants if isinstance(value, str))
    used.update(*(syntax.words_in(text) for text in texts if _TYPE_TEXT.fullmatch(text)))
    used.update(*(syntax.words_in(span.text) for span in source.breaks.values()))
    for node in (node for other in sources for node in syntax.only(ast.ImportFrom, other.imports)):
        if (node.module or "").rpartition(".")[2] == source.stem:
            used.update(alias.name for alias in node.names)
    for statement in source.imports:
        for alias in statement.names if not syntax.is_future(statement) else ():
            if (name := syntax.imported_name(alias)) not in used and name != "*":
                yield _at(source, alias.lineno, f"{name} is imported, but never used.")


def _sound_nodes(source: PythonSource) -> list[ast.AST]:
    """Its nodes, without the stubs for code that does not compile."""
    made_up = {
        inner
        for node in source.breaks
        for inner in (syntax.nodes_in(node) if isinstance(node, syntax.Function) else [node])
    }
    return [node for node in source.nodes if node not in made_up]


def _at(source: PythonSource, line: int, message: str) -> Finding:
    return Finding(message=message, file=source.path, line=line)
