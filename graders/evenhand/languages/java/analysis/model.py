"""The outline's classes, extended with the syntax nodes that only Java's own code needs."""

from dataclasses import dataclass, field

from tree_sitter import Node

from evenhand.languages.java.analysis.syntax import JavaSource
from evenhand.languages.outline import Class, Member, Program
from evenhand.languages.shared.graph import reachable


@dataclass(eq=False)
class JavaMember(Member):
    """A member, with its syntax node."""

    node: Node | None = field(default=None, repr=False)  # None where nothing was written, or nothing can be read


@dataclass(eq=False)
class JavaClass(Class):
    """A class, with its syntax node and the class that it is nested in."""

    node: Node | None = field(default=None, repr=False)
    outer: "JavaClass | None" = field(default=None, repr=False)
    inner: bool = False  # its objects belong to one of `outer`'s

    @property
    def path(self) -> str:
        """Its name within its package: `Card.Colour`."""
        return f"{self.outer.path}.{self.name}" if self.outer else self.name

    @property
    def parents(self) -> list[str]:
        return [kind.name for kind in (self.extends, *(self.implements or ())) if kind]

    @property
    def written(self) -> list[tuple[JavaMember, Node]]:
        return [(member, member.node) for member in self.members if isinstance(member, JavaMember) and member.node]


@dataclass(eq=False)
class JavaProgram(Program):
    """A program, with its parsed files."""

    sources: list[JavaSource] = field(default_factory=list, repr=False)


class Hierarchy:
    """The student's types, by simple name."""

    def __init__(self, program: Program) -> None:
        self.classes = [found for found in program.classes if isinstance(found, JavaClass)]
        self.named = {found.name: found for found in reversed(self.classes)}

    def lineage(self, name: str) -> list[JavaClass]:
        """The type itself, then those of its ancestors that the student wrote."""
        start = [self.named[name]] if name in self.named else []
        return reachable(start, lambda heir: filter(None, map(self.named.get, heir.parents)))

    def members(self, name: str) -> list[Member]:
        """The members of the type called `name`, then those of its ancestors."""
        return [member for heir in self.lineage(name) for member in heir.members]

    def members_named(self, name: str) -> list[Member]:
        """In any of the types."""
        return [member for found in self.classes for member in found.members if member.name == name]

    def foreign_parents(self, name: str) -> set[str]:
        """The names of its ancestors that the student did not write."""
        return {parent for heir in self.lineage(name) for parent in heir.parents} - self.named.keys()
