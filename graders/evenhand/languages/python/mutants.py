"""Makes mutants of Python code that compiles."""

import ast
import builtins
import keyword
import re
import sys
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import PurePosixPath

from evenhand.intake import File
from evenhand.languages import mutation
from evenhand.languages.mutation import BAD_NAME, BOUNDS, NEW_NAME, NEW_PACKAGE, Edit, Kind, Mutant
from evenhand.languages.python.analysis import syntax
from evenhand.languages.shared.graph import reachable

_WORDS = {"and": "or", "or": "and", "is": "is not", "is not": "is", "in": "not in", "not in": "in"}
_OPERATORS = mutation.OPERATORS | _WORDS | {"//": "*", "**": "*", "//=": "*="}
_SIGN = re.compile(rb"#.*|(is +not|not +in|[^\s()#\\]+)")  # between two operands
_QUOTED = re.compile(r"""([a-zA-Z]*)('''|\"""|'|")((?:\\.|[^\\])*?)\2""", re.DOTALL)
_NAMED = ast.Name | ast.Attribute | ast.Call
_DROPPABLE = ast.Expr | ast.Assign | ast.AugAssign | ast.Return | ast.Raise | ast.Break | ast.Continue | ast.Delete

Located = ast.expr | ast.stmt
Change = tuple[Kind, Edit]


def mutants(files: Sequence[File]) -> Iterator[Mutant]:
    modules = [_Module(file) for file in files]
    for module in modules:
        yield from _in_code(module, module.tree, module.stem)
        yield from _in_module(module)
        for owner in module.classes:
            yield from _in_class(module, owner, files)
            yield from _opened_fields(owner, modules)
    for name in dict.fromkeys(PurePosixPath(file.path).parent.name for file in files if "/" in file.path):
        moves = tuple(mutation.moving(file, f"{name}/", f"{NEW_PACKAGE}/") for file in files if f"{name}/" in file.path)
        yield Mutant(Kind.PACKAGE, name, mutation.renaming(files, name, NEW_PACKAGE), moves)


def planted_use(file: File, name: str) -> Edit | None:
    """A function that uses `name` and is never called, unless the name can only be another language's."""
    name = name.removesuffix(".*")
    head = name.partition(".")[0]
    if head in vars(builtins):
        body = f"return {name}"
    elif head in sys.stdlib_module_names:
        body = f"import {head}\n    return {name}"
    elif any(hasattr(kind, name) for kind in (list, str, dict, set, tuple)):
        body = f"return items.{name}()"
    else:
        return None
    end = len(file.text.encode())
    return Edit(file, end, end, f"\n\ndef _shortcut(items):\n    {body}\n")


class _Module:
    """One parsed file, which turns its nodes into edits."""

    def __init__(self, file: File) -> None:
        self.file, self.stem = file, PurePosixPath(file.path).stem
        self.tree = ast.parse(file.text)
        self.classes = syntax.only(ast.ClassDef, ast.walk(self.tree))
        self._data = file.text.encode()
        self._line_starts = [0, 0, *accumulate(map(len, self._data.splitlines(keepends=True)))]

    def span(self, node: Located) -> tuple[int, int]:
        line = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        end = self._line_starts[node.end_lineno or 0] + (node.end_col_offset or 0)
        return self._line_starts[line] + node.col_offset, end

    def text(self, node: Located) -> str:
        return self._data[slice(*self.span(node))].decode(errors="replace")

    def edit(self, node: Located, new: str) -> Edit:
        return Edit(self.file, *self.span(node), new)

    def without(self, node: ast.stmt, block: list[ast.stmt]) -> Edit:
        edit = self.edit(node, "")
        before, after = edit.surroundings
        has_own_line = not before.strip() and not after.strip().startswith(b";")
        return edit if len(block) > 1 and has_own_line else self.edit(node, "pass")

    def appending(self, line: str) -> Edit:
        return Edit(self.file, len(self._data), len(self._data), f"\n{line}\n")

    def signs(self, operands: Sequence[ast.expr]) -> Iterator[tuple[str, int, int]]:
        """Each operator between `operands`, with its start and end, which the tree does not give."""
        for left, right in pairwise(operands):
            found = (match for match in _SIGN.finditer(self._data, self.span(left)[1], self.span(right)[0]) if match[1])
            if sign := next(found, None):
                yield " ".join(sign[1].decode().split()), *sign.span()

    def is_in_place(self, node: ast.expr) -> bool:
        """Whether a node's position is right. Before Python 3.12, inside an f-string, it may not be."""
        try:
            return ast.dump(ast.parse(f"({self.text(node)})", mode="eval").body) == ast.dump(node)
        except SyntaxError:
            return False


def _in_code(module: _Module, node: ast.AST, place: str, *, runs: bool = False) -> Iterator[Mutant]:
    """The mutants of a node and all below it. `runs` is true inside a function or a main guard."""
    if isinstance(node, syntax.Definition) and not runs:
        place = node.name if isinstance(node, ast.ClassDef) else f"{place}.{node.name}"
    runs = runs or isinstance(node, syntax.Function) or syntax.is_main_guard(node)
    for kind, edit in (*_operators(module, node), *_conditions(module, node), *_literals(module, node)):
        yield Mutant(kind, place, (edit,))
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(node, ast.JoinedStr):
                is_field = isinstance(child, ast.FormattedValue) and module.is_in_place(child.value)
                child = child.value if is_field else None
            if not isinstance(child, ast.AST) or field in ("annotation", "returns") or syntax.is_text(child):
                continue
            if isinstance(child, ast.stmt) and _is_step(child) and (runs or isinstance(child, ast.Expr)):
                yield Mutant(Kind.STATEMENT, place, (module.without(child, value),))
            yield from _in_code(module, child, place, runs=runs)


def _is_step(node: ast.stmt) -> bool:
    if isinstance(node, ast.AnnAssign | ast.Expr):
        return node.value is not None and not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
    return isinstance(node, _DROPPABLE)


def _operators(module: _Module, node: ast.AST) -> Iterator[Change]:
    operands: list[ast.expr] = []
    match node:
        case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right):
            operands = [left, right]
        case ast.BoolOp(_, values):
            operands = values
        case ast.Compare(left, _, others):
            operands = [left, *others]
        case ast.UnaryOp(ast.Not() | ast.USub()):
            yield Kind.OPERATOR, module.edit(node, re.sub(r"^(not|-)\s*", "", module.text(node)))
        case ast.Attribute(ast.Call(ast.Name("super")) as target):
            yield Kind.SUPER_CALL, module.edit(target, "self")
        case ast.Call(ast.Name("range"), [stop] | [_, stop, *_]) if isinstance(stop, _NAMED):
            yield from ((Kind.BOUND, module.edit(stop, f"{module.text(stop)} {sign} 1")) for sign in "+-")
    for sign, start, end in module.signs(operands):
        for kind, table in (Kind.BOUND, BOUNDS), (Kind.OPERATOR, _OPERATORS):
            if sign in table:
                yield kind, Edit(module.file, start, end, table[sign])


def _conditions(module: _Module, node: ast.AST) -> Iterator[Change]:
    if isinstance(node, ast.BoolOp):
        yield from ((Kind.CONDITION, module.edit(value, str(isinstance(node.op, ast.And)))) for value in node.values)
    tests = node.ifs if isinstance(node, ast.comprehension) else [getattr(node, "test", None)]
    for test in tests:
        if isinstance(test, _NAMED):
            yield Kind.OPERATOR, module.edit(test, f"not {module.text(test)}")


def _literals(module: _Module, node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.Constant(bool(truth)):
            yield Kind.CONSTANT, module.edit(node, str(not truth))
        case ast.Constant(int(number) | float(number)):
            yield from ((Kind.CONSTANT, module.edit(node, other)) for other in mutation.neighbours(number))
        case ast.Constant(str()) | ast.JoinedStr():
            text = module.text(node)
            for start, end in _literal_parts(text):
                yield Kind.STRING, module.edit(node, text[:start] + mutation.misspelt(text[start:end]) + text[end:])


def _literal_parts(text: str) -> Iterator[tuple[int, int]]:
    """Where the characters of a string stand, between its quotes and outside an f-string's braces."""
    for quoted in _QUOTED.finditer(text):
        if "f" not in quoted[1].lower():
            yield quoted.span(3)
            continue
        depth = 0
        for piece in re.compile(r"[{}]|[^{}]+").finditer(text, *quoted.span(3)):
            depth += {"{": 1, "}": -1}.get(piece[0], 0)
            if not depth and piece[0] != "}":
                yield piece.span()


def _in_module(module: _Module) -> Iterator[Mutant]:
    body, name = module.tree.body, module.stem
    yield from _removed_members(module, name, body, [node for node in body if isinstance(node, syntax.Function)])
    if not module.classes or any(map(syntax.is_main_guard, body)):  # its own name is what the rubric knows it by
        yield Mutant(Kind.CLASS_NAME, name, moves=(mutation.moving(module.file, name, NEW_NAME.lower()),))
    if name == "__init__":
        return
    yield Mutant(Kind.NAMING, name, (module.appending(f"{BAD_NAME} = 0"),))
    yield Mutant(Kind.IMPORTS, name, (module.appending("import colorsys"),))
    functions = [
        node
        for node in ast.walk(module.tree)
        if isinstance(node, syntax.Function) and node.body[0].lineno > node.lineno
    ]
    for function in functions[1:2]:  # the first sets the usual width
        block = Edit(module.file, module.span(function.body[0])[0], module.span(function)[1], "")
        yield Mutant(Kind.INDENTATION, name, (replace(block, new=textwrap.indent(block.old, " ")),))


def _in_class(module: _Module, owner: ast.ClassDef, files: Sequence[File]) -> Iterator[Mutant]:
    name = owner.name
    yield Mutant(Kind.CLASS_NAME, name, mutation.renaming(files, name, NEW_NAME))
    yield Mutant(Kind.CLASS_ACCESS, name, mutation.renaming(files, name, f"_{name}"))
    if owner.bases:
        bases = Edit(module.file, module.span(owner.bases[0])[0], module.span(owner.bases[-1])[1], "object")
        yield Mutant(Kind.SUPERCLASS, name, (bases,))
    if syntax.is_text(owner.body[0]):
        yield Mutant(Kind.DOC_COMMENT, name, (module.without(owner.body[0], owner.body),))
    yield from _removed_members(module, name, owner.body, owner.body)


def _removed_members(
    module: _Module, place: str, block: list[ast.stmt], members: Sequence[ast.stmt]
) -> Iterator[Mutant]:
    for member in members:
        names = (
            [member.name]
            if isinstance(member, syntax.Function)
            else [syntax.dotted(target) for target, _ in syntax.targets_of(member)]
        )
        if names and (syntax.is_dunder(names[0]) or not names[0].startswith("_")):
            yield Mutant(Kind.MEMBER, f"{place}.{names[0]}", (module.without(member, block),))


def _fields_of(owner: ast.ClassDef) -> list[str]:
    stored = (node for node in ast.walk(owner) if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store))
    own = [node.attr for node in stored if syntax.dotted(node.value) == "self"]
    shared = [syntax.dotted(target) for statement in owner.body for target, _ in syntax.targets_of(statement)]
    return [
        name
        for name in dict.fromkeys([*own, *shared])
        if name.startswith("_") and not name.endswith("_") and not name.isupper()
    ]


def _opened_fields(owner: ast.ClassDef, modules: Sequence[_Module]) -> Iterator[Mutant]:
    taken = {node.name for node in owner.body if isinstance(node, syntax.Function)}
    for name in _fields_of(owner):
        opened = name.lstrip("_")
        opened = f"open_{opened}" if opened in taken or keyword.iskeyword(opened) else opened
        # A field of the same name in an unrelated class is another field.
        others = [
            (module.file, range(*module.span(other)))
            for module in modules
            for other in module.classes
            if f"self.{name}" in map(syntax.dotted, ast.walk(other))
            if owner.name not in _lineage(other, modules) and other.name not in _lineage(owner, modules)
        ]
        edits = mutation.renaming([module.file for module in modules], name, opened)
        own = (edit for edit in edits if not any(edit.file == file and edit.start in span for file, span in others))
        yield Mutant(Kind.FIELD, f"{owner.name}.{name}", tuple(own))


def _lineage(heir: ast.ClassDef, modules: Sequence[_Module]) -> list[str]:
    bases = {owner.name: owner.bases for module in modules for owner in module.classes}
    return reachable([heir.name], lambda name: map(syntax.last_name, bases.get(name, ())))
