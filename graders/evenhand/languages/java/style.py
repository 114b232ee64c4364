"""Reviews doc comments, names, indentation and imports, asking only what every Java style guide agrees on."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from fractions import Fraction

from tree_sitter import Node

from evenhand.languages.base import Style
from evenhand.languages.java.analysis import syntax
from evenhand.languages.java.analysis.model import Hierarchy, JavaClass, JavaMember, JavaProgram
from evenhand.languages.java.analysis.tokens import tokenize
from evenhand.result import Finding
from evenhand.rubric.signature import Type

Credit = tuple[Fraction, Finding | None]

_OF_THE_LIBRARY = {"Comparable": "compareTo", "Comparator": "compare", "Iterable": "iterator", "Runnable": "run"}
_BLOCKS = ("block", "constructor_body", "class_body", "interface_body", "enum_body_declarations")
_TAB_WIDTHS = (4, 8, 2)


def review(program: JavaProgram, allowed: Collection[str]) -> Style:
    hierarchy = Hierarchy(program)
    breaches: dict[str, list[Finding]] = {"naming": [], "indentation": [], "imports": []}
    for source in program.sources:
        nodes = list(syntax.descendants(source.root))
        first_uses = {name: (line, why) for name, line, why in reversed([*_misnamed(nodes)]) if name not in allowed}
        tabs = _TAB_WIDTHS if "\t" in source.text else _TAB_WIDTHS[:1]
        found = {
            "naming": first_uses.values(),
            "indentation": min((list(_misindented(source, nodes, tab)) for tab in tabs), key=len),
            "imports": _unused_imports(source),
        }
        for rule, places in found.items():
            breaches[rule] += [Finding(message=why, file=source.file.path, line=line) for line, why in sorted(places)]
    return Style([credit for owner in hierarchy.classes for credit in _documented(owner, hierarchy)], breaches)


def _documented(owner: JavaClass, hierarchy: Hierarchy) -> Iterator[Credit]:
    if owner.node is None or (owner.outer and not owner.public):
        return
    if owner.node.type in syntax.TYPES and not (owner.outer and owner.kind == "enum"):
        yield _credit(owner.name, owner.file, owner.node, [])
    for member, node in owner.written:
        is_exempt = member.visibility != "public" or member.kind in ("constant", "value")
        if not is_exempt and not _overrides(member, owner, hierarchy):
            label = f"The {owner.name} constructor" if member.kind == "constructor" else f"{owner.name}.{member.name}"
            declaration = node.parent if member.kind == "field" and node.parent else node
            yield _credit(label, owner.file, declaration, _tags(member, node))


def _tags(member: JavaMember, node: Node) -> list[str]:
    """The tags that a member's doc comment needs."""
    if member.kind == "field" or member.name == "main" or node.type == "compact_constructor_declaration":
        return []
    tags = [f"@param {parameter.name}" for parameter in member.parameters]
    return tags if member.type in (None, Type("void")) else [*tags, "@return"]


def _overrides(member: JavaMember, owner: JavaClass, hierarchy: Hierarchy) -> bool:
    if member.kind != "method" or member.static:
        return False
    inherited = [other for other in hierarchy.members(owner.name) if other not in owner.members]
    return (
        member.customary
        or member.name == "equals"
        or member.overrides
        or member.name in map(_OF_THE_LIBRARY.get, hierarchy.foreign_parents(owner.name))
        or any((other.name, len(other.parameters)) == (member.name, len(member.parameters)) for other in inherited)
    )


def _credit(label: str, file: str, node: Node, tags: list[str]) -> Credit:
    """The credit for one doc comment: half for being there, and half for its tags."""
    comments = _comments_on(node)
    doc = " ".join(comment for comment in comments if comment.startswith(("/**", "///")))
    if not re.search(r"\w", doc):
        advice = " One begins with /**." if comments and not doc else ""
        return Fraction(0), Finding(
            message=f"{label} has no doc comment.{advice}", file=file, line=syntax.line_of(node)
        )
    lacking = [tag for tag in tags if not re.search(re.escape(tag).replace(r"\ ", r"\s+") + r"s?\b", doc)]
    if doc.count("@param") >= sum(tag != "@return" for tag in tags):  # a renamed parameter is still described
        lacking = [tag for tag in lacking if tag == "@return"]
    if not lacking or "{@inheritDoc}" in doc:
        return Fraction(1), None
    message = f"{label} has a doc comment that lacks {', '.join(lacking)}."
    return 1 - Fraction(len(lacking), 2 * len(tags)), Finding(message=message, file=file, line=syntax.line_of(node))


def _comments_on(node: Node) -> list[str]:
    """The comments just before a declaration, or among its annotations. A class's may stand above the imports."""
    modifiers = syntax.child(node, "modifiers")
    found = [*node.children, *(modifiers.children if modifiers else ())]
    before = node.prev_sibling
    while before and before.type.endswith(("comment", "import_declaration", "package_declaration")):
        found.append(before)
        before = before.prev_sibling
    return [syntax.text_of(inner) for inner in found if inner.type.endswith("comment")]


def _misnamed(nodes: list[Node]) -> Iterator[tuple[str, int, str]]:
    for node in nodes:
        if node.type in syntax.TYPES:
            if not (name := syntax.name_of(node))[:1].isupper() or "_" in name:
                yield name, syntax.line_of(node), f"{name} is a type, so its name should be in UpperCamelCase."
        elif node.type == "method_declaration":
            if not _is_camel(name := syntax.name_of(node)):
                yield name, syntax.line_of(node), f"{name} is a method, so its name should be in lowerCamelCase."
        elif node.type == "enum_constant":
            if (name := syntax.name_of(node))[:1].islower():
                yield name, syntax.line_of(node), f"{name} is an enum's value, so its name should be in UPPER_CASE."
        elif node.type.endswith(("_declaration", "_parameter", "enhanced_for_statement")):
            for variable, _ in syntax.variables_of(node):
                may_be_constant = node.type == "constant_declaration" or syntax.modifiers_of(node) & {"static", "final"}
                if not _is_camel(name := syntax.name_of(variable)) and not (may_be_constant and name.isupper()):
                    custom = "UPPER_CASE or lowerCamelCase" if may_be_constant else "lowerCamelCase"
                    yield name, syntax.line_of(variable), f"{name} is a variable, so its name should be in {custom}."


def _is_camel(name: str) -> bool:
    return name == "_" or not (name[:1].isupper() or "_" in name)


def _misindented(source: syntax.JavaSource, nodes: list[Node], tab: int) -> Iterator[tuple[int, str]]:
    """The lines that are out of line with their block, and the blocks that are not indented. Any width will do."""
    lines = source.text.encode("utf-8", "replace").split(b"\n")
    margins = [len(line) - len(line.lstrip()) for line in lines]

    def indent(node: Node) -> int:
        row = node.start_point[0]
        return len(lines[row][: margins[row]].expandtabs(tab))

    for block in nodes:
        if block.type not in _BLOCKS or block.parent is None:
            continue
        leading = [inner for inner in syntax.parts(block) if inner.start_point[1] == margins[inner.start_point[0]]]
        outer = indent(block.parent.parent or block if block.type == "enum_body_declarations" else block.parent)
        if block.parent.type in _BLOCKS or block.parent.type == "if_statement":
            outer = min(outer, indent(block))
        deeper = Counter(width for width in map(indent, leading) if width > outer)
        if leading and not deeper:
            yield leading[0].start_point[0] + 1, "This block should be indented further than the line that opens it."
        for statement in leading if deeper else ():
            if indent(statement) != deeper.most_common(1)[0][0]:
                yield statement.start_point[0] + 1, "This line does not line up with the others in its block."


def _unused_imports(source: syntax.JavaSource) -> Iterator[tuple[int, str]]:
    text = source.file.text
    uses = Counter(token.text for token in tokenize(text))
    linked = set(re.findall(r"\w+", " ".join(re.findall(r"@(?:link|linkplain|see|throws)\s([^\n}]*)", text))))
    imports = [
        node
        for node in syntax.parts(source.root)
        if node.type == "import_declaration" and not syntax.child(node, "asterisk")
    ]
    imported = Counter(token.text for node in imports for token in tokenize(syntax.text_of(node)))
    for node in imports:
        name = syntax.name_of(syntax.child(node, "scoped_identifier"))
        if name and uses[name] == imported[name] and name not in linked and not node.has_error:
            yield syntax.line_of(node), f"{name} is imported but never used."
