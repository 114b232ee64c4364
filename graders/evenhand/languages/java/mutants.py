"""Makes mutants of Java code that compiles."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from tree_sitter import Node

from evenhand.intake import File
from evenhand.languages import mutation
from evenhand.languages.java.analysis import syntax
from evenhand.languages.mutation import BAD_NAME, BOUNDS, NEW_NAME, NEW_PACKAGE, Edit, Kind, Mutant

_OPERATORS = mutation.OPERATORS | {"&&": "||", "||": "&&", "++": "--", "--": "++"}
_JUMPS = ("return_statement", "break_statement", "continue_statement", "throw_statement")
_BODIES = ("block", "constructor_body", "switch_block_statement_group")
_MEMBERS = ("method_declaration", "field_declaration", "constant_declaration", "enum_constant", *syntax.CONSTRUCTORS)
_EMPTY_VALUES = {
    "boolean": ("false", "true"),
    **dict.fromkeys(("byte", "short", "int", "long", "float", "double", "char"), ("0",)),
}

Change = tuple[Kind, Node, str]  # a node, and what replaces it


def mutants(files: Sequence[File]) -> Iterator[Mutant]:
    packages = set()
    for file in files:
        root = syntax.parse(file.text)
        mutator = _Mutator(file, files)
        for node in syntax.descendants(root):
            if not _enclosing(node, ("annotation",)):
                yield from mutator.in_code(node)
            if node.type in syntax.TYPES:
                yield from mutator.in_type(node)
        yield from mutator.in_style(root)
        if package := syntax.child(root, "package_declaration"):
            packages.add(syntax.text_of(syntax.parts(package)[-1]))
    for name in sorted(packages):
        yield Mutant(Kind.PACKAGE, name, mutation.renaming(files, name, NEW_PACKAGE))


class _Mutator:
    """Makes the mutants of one file."""

    def __init__(self, file: File, files: Sequence[File]) -> None:
        self._file, self._files = file, files
        self._stem = PurePosixPath(file.path).stem

    def in_code(self, node: Node) -> Iterator[Mutant]:
        for kind, target, new in (*_operators(node), *_conditions(node), *_literals(node), *_statements(node)):
            finals = _finals_assigned_by(node) if kind is Kind.STATEMENT else ()
            yield Mutant(kind, _place(node), (self._edit(target, new), *map(self._without, finals)))

    def in_type(self, node: Node) -> Iterator[Mutant]:
        name = syntax.name_of(node)
        moves = (mutation.moving(self._file, name, NEW_NAME),) if name == self._stem else ()
        yield Mutant(Kind.CLASS_NAME, name, mutation.renaming(self._files, name, NEW_NAME), moves)
        for keyword in _modifiers(node, "public"):
            yield Mutant(Kind.CLASS_ACCESS, name, (self._without(keyword),))
        overrides = [
            self._without(annotation)
            for member in syntax.declarations_in(node)
            for annotation in _modifiers(member, "@Override")
        ]
        for parent in filter(None, (syntax.part(node, "superclass"), syntax.part(node, "interfaces"))):
            yield Mutant(Kind.SUPERCLASS, name, (self._without(parent), *overrides))
        if doc := _doc_comment(node):
            yield Mutant(Kind.DOC_COMMENT, name, (self._edit(doc, ""),))
        for member in (inner for inner in syntax.declarations_in(node) if inner.type in _MEMBERS):
            yield from self._in_member(member)

    def in_style(self, root: Node) -> Iterator[Mutant]:
        package = syntax.child(root, "package_declaration")
        top = package.end_byte if package else 0
        yield Mutant(Kind.IMPORTS, self._stem, (Edit(self._file, top, top, "\nimport java.util.BitSet;\n"),))
        blocks = [node for node in syntax.descendants(root) if node.type == "block"]
        for block in blocks[:1]:
            yield Mutant(Kind.NAMING, self._stem, (self._edit(block.children[0], f"{{ int {BAD_NAME} = 0;"),))
        bodies = (syntax.parts(node) for node in syntax.descendants(root) if node.type in ("block", "class_body"))
        lasts = [body[-1] for body in bodies if len(body) > 1]
        shifts = (self._edit(last, f" {syntax.text_of(last)}") for last in lasts)
        for shift in [edit for edit in shifts if not edit.surroundings[0].strip()][:1]:
            yield Mutant(Kind.INDENTATION, self._stem, (shift,))

    def _in_member(self, member: Node) -> Iterator[Mutant]:
        modifiers = syntax.modifiers_of(member)
        if "private" not in modifiers:  # Without a private member, its class would just not compile.
            after = member.next_sibling
            last = after if after and after.type == "," else member
            removal = Edit(self._file, (_doc_comment(member) or member).start_byte, last.end_byte, "")
            yield Mutant(Kind.MEMBER, _place(member), (removal,))
        if member.type == "field_declaration" and "public" not in modifiers and not modifiers >= {"static", "final"}:
            opened = " ".join(["public", *sorted(modifiers - {"private", "protected", "final"}), ""])
            declared_type = syntax.part(member, "type") or member
            edit = Edit(self._file, member.start_byte, declared_type.start_byte, opened)
            yield Mutant(Kind.FIELD, _place(member), (edit,))

    def _edit(self, node: Node, new: str) -> Edit:
        return Edit(self._file, node.start_byte, node.end_byte, new)

    def _without(self, node: Node) -> Edit:
        """The edit that removes a node, and a space after it."""
        has_space = self._file.text.encode()[node.end_byte :].startswith(b" ")
        return Edit(self._file, node.start_byte, node.end_byte + has_space, "")


def _operators(node: Node) -> Iterator[Change]:
    if node.type in ("binary_expression", "assignment_expression", "update_expression") and not _joins_text(node):
        for sign in node.children:
            if sign.type in BOUNDS:
                yield Kind.BOUND, sign, BOUNDS[sign.type]
            if sign.type in _OPERATORS:
                yield Kind.OPERATOR, sign, _OPERATORS[sign.type]
    elif node.type == "unary_expression" and node.children[0].type in ("!", "-"):
        yield Kind.OPERATOR, node, syntax.text_of(syntax.part(node, "operand"))
    elif node.type == "method_invocation" and (target := syntax.part(node, "object")) and target.type == "super":
        yield Kind.SUPER_CALL, target, "this"


def _joins_text(node: Node) -> bool:
    is_sum = node.type != "update_expression" and syntax.text_of(syntax.part(node, "operator")) in ("+", "+=")
    return is_sum and any(operand.type == "string_literal" or _joins_text(operand) for operand in syntax.parts(node))


def _conditions(node: Node) -> Iterator[Change]:
    if node.type == "binary_expression" and (sign := syntax.text_of(syntax.part(node, "operator"))) in ("&&", "||"):
        for operand in (
            inner for inner in syntax.parts(node) if syntax.text_of(syntax.part(inner, "operator")) != sign
        ):
            yield Kind.CONDITION, operand, "true" if sign == "&&" else "false"
    condition = syntax.unwrapped(syntax.part(node, "condition"))
    is_plain = condition is not None and condition.type in ("method_invocation", "identifier", "field_access")
    if condition and is_plain and node.type != "switch_expression":
        yield Kind.OPERATOR, condition, f"!{syntax.text_of(condition)}"


def _literals(node: Node) -> Iterator[Change]:
    text = syntax.text_of(node)
    if node.type in ("decimal_integer_literal", "decimal_floating_point_literal"):
        digits = text.rstrip("lLfFdD")
        for number in mutation.neighbours(int(digits) if "integer" in node.type else float(digits)):
            yield Kind.CONSTANT, node, number + text.removeprefix(digits)
    elif node.type in ("true", "false"):
        yield Kind.CONSTANT, node, "false" if node.type == "true" else "true"
    elif node.type in ("string_literal", "character_literal"):
        opening = len(text) - len(text[3:].lstrip()) if text.startswith('"""') else 1
        closing = 3 if text.startswith('"""') else 1
        yield Kind.STRING, node, text[:opening] + mutation.misspelt(text[opening:-closing]) + text[-closing:]


def _statements(node: Node) -> Iterator[Change]:
    if node.type not in ("expression_statement", "explicit_constructor_invocation", *_JUMPS) or node.parent is None:
        return
    method = _enclosing(node, ("method_declaration", "lambda_expression"))
    result = syntax.parts(node)[0] if node.type == "return_statement" and syntax.parts(node) else None
    if not (result and node.parent == syntax.part(method, "body")):  # the last return has to stay
        yield Kind.STATEMENT, node, "" if node.parent.type in _BODIES else "{}"
    if result and syntax.part(method, "type") and not result.type.endswith(("_literal", "true", "false")):
        for value in _EMPTY_VALUES.get(syntax.text_of(syntax.part(method, "type")), ("null",)):
            yield Kind.CONSTANT, result, value


def _finals_assigned_by(statement: Node) -> Iterator[Node]:
    """The `final` of each field that a statement assigns. Without the statement, it has to go too."""
    assigned = {
        syntax.last_name(syntax.part(inner, "left"))
        for inner in syntax.parts(statement)
        if inner.type == "assignment_expression"
    }
    owner = _enclosing(statement, tuple(syntax.TYPES))
    for field in syntax.declarations_in(owner) if owner else ():
        if assigned & set(map(syntax.name_of, field.children_by_field_name("declarator"))):
            yield from _modifiers(field, "final")


def _modifiers(node: Node, text: str) -> list[Node]:
    modifiers = syntax.child(node, "modifiers")
    return [modifier for modifier in modifiers.children if syntax.text_of(modifier) == text] if modifiers else []


def _doc_comment(node: Node) -> Node | None:
    return node.prev_sibling if syntax.text_of(node.prev_sibling).startswith("/**") else None


def _enclosing(node: Node | None, types: Sequence[str]) -> Node | None:
    while node and node.type not in types:
        node = node.parent
    return node


def _place(node: Node) -> str:
    found = _enclosing(node, (*_MEMBERS, *syntax.TYPES))
    if found is None or found.type in syntax.TYPES:
        return syntax.name_of(found)
    owner = _enclosing(found, tuple(syntax.TYPES))
    return f"{syntax.name_of(owner)}.{syntax.name_of(syntax.part(found, 'declarator') or found)}"
