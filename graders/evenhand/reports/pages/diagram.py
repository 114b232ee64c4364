"""The declared classes, arranged as inheritance trees."""

import re

from evenhand.result import DiagramClass


class Node:
    """A class and those drawn beneath it."""

    def __init__(self, declared: DiagramClass) -> None:
        self.declared = declared
        self.children: list[Node] = []

    @property
    def width(self) -> int:
        """How many boxes stand side by side."""
        return sum(child.width for child in self.children) or 1


def arrange(classes: list[DiagramClass]) -> list[Node]:
    """Hang each class under its superclass or, if that is not declared, under an interface that is."""
    nodes = [Node(declared) for declared in classes]
    by_name = {_bare(node.declared.name): node for node in nodes}
    roots = []
    for node in nodes:
        names = map(_bare, [node.declared.extends or "", *node.declared.implements])
        parent = next((by_name[name] for name in names if name in by_name), None)
        if parent and not _holds(node, parent):
            parent.children.append(node)
        else:
            roots.append(node)
    return sorted(roots, key=lambda root: not root.children)


def only_implements(child: Node, parent: Node) -> bool:
    """Whether the line between the two is drawn dashed."""
    return _bare(child.declared.extends or "") != _bare(parent.declared.name)


def _bare(name: str) -> str:
    return re.split(r"[<\[]", name)[0]


def _holds(tree: Node, node: Node) -> bool:
    return tree is node or any(_holds(child, node) for child in tree.children)


def subject(classes: list[DiagramClass]) -> str:
    """What the diagram is of. A student who was asked only for functions may not know what a class is."""
    return "functions" if all(declared.kind == "functions" for declared in classes) else "classes"
