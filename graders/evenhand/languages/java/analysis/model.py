"""The outline, with what only Java's own code needs to know."""

from dataclasses import dataclass, field

from tree_sitter import Node

from evenhand.languages.java.analysis.syntax import JavaSource
from evenhand.languages.outline import Class, Member, Program


@dataclass(eq=False)
class JavaMember(Member):
    node: Node | None = field(default=None, repr=False)  # None where nothing was written, or nothing can be read


@dataclass(eq=False)
class JavaClass(Class):
    node: Node | None = field(default=None, repr=False)
    outer: "JavaClass | None" = field(default=None, repr=False)
    inner: bool = False  # its objects belong to one of `outer`'s

    @property
    def path(self) -> str:
        """Its name within its package: `Card.Colour`."""
        return f"{self.outer.path}.{self.name}" if self.outer else self.name

    @property
    def written(self) -> list[tuple[JavaMember, Node]]:
        return [(each, each.node) for each in self.members if isinstance(each, JavaMember) and each.node]


@dataclass(eq=False)
class JavaProgram(Program):
    sources: list[JavaSource] = field(default_factory=list, repr=False)


class Hierarchy:
    """The student's types, by simple name."""

    def __init__(self, program: Program) -> None:
        self.classes = [each for each in program.classes if isinstance(each, JavaClass)]
        self.named = {each.name: each for each in reversed(self.classes)}

    def lineage(self, name: str) -> list[JavaClass]:
        chain = [self.named[name]] if name in self.named else []
        for each in chain:  # which grows as we go
            parents = [self.named.get(kind.name) for kind in (each.extends, *(each.implements or ())) if kind]
            chain += [parent for parent in parents if parent and parent not in chain]
        return chain

    def members(self, name: str) -> list[Member]:
        """Its own, then those of its ancestors."""
        return [member for each in self.lineage(name) for member in each.members]

    def foreign_parents(self, name: str) -> set[str]:
        parents = {
            kind.name for each in self.lineage(name) for kind in (each.extends, *(each.implements or ())) if kind
        }
        return parents - self.named.keys()
