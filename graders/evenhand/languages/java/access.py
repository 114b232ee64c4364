"""Where a reproduction is to be pasted, and which of the student's classes and members can be named from there."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from evenhand.languages.base import Step
from evenhand.languages.java.analysis.model import Hierarchy, JavaClass
from evenhand.languages.java.analysis.syntax import modifiers_of
from evenhand.languages.outline import Member, Program
from evenhand.proxy.protocol import Get, Invoke, New, Set, Static, leaves


class Access:
    """Chooses the place for some steps: a new class or, where they use something private, the class that has it."""

    def __init__(self, program: Program, steps: Sequence[Step]) -> None:
        self.hierarchy = Hierarchy(program)
        classes = self.hierarchy.classes
        self.by_id = {found.id: found for found in (*program.supplied, *classes) if isinstance(found, JavaClass)}
        self._owners = {member: found for found in classes for member in found.members}
        members = [member for step in steps for member in self._members_in(step) if member in self._owners]
        self.touched = [self.by_id[step.request.class_id] for step in steps if step.request.class_id in self.by_id]
        # A private class counts most, since reflection can reach a member but gives a class no name.
        private = [self._owners[member] for member in members if member.visibility == "private"]
        private += filter(_is_private, [*self.touched, *(self._owners[member] for member in members)])
        self._home = _outermost(private[-1]) if private else None
        self._beside = next((found for found in (*self.touched, *classes) if found in classes), None)
        self._package = next((found.package for found in (self._home, *self.touched, *classes) if found), "")
        self.out_of_reach = [member for member in dict.fromkeys(members) if not self._reaches(member)]

    def heading(self) -> str:
        if self._home:
            return f"// Paste this into a main method inside {self._home.name}, since it uses private members."
        package = f" in package {self._package}" if self._package else ""
        beside = f", beside {PurePosixPath(self._beside.file).name}" if self._beside else ""
        return f"// Paste this into the main method of a new class{package}{beside}."

    def owner_of(self, member: Member | None) -> JavaClass | None:
        """The student's class that declares `member`."""
        return self._owners.get(member) if member else None

    def member_of(self, constant: Static) -> Member | None:
        owner = self.by_id.get(constant.class_id)
        return next((member for member in owner.members if member.name == constant.name), None) if owner else None

    def visible_class(self, name: str) -> JavaClass | None:
        """The student's class of this simple name, unless it is private to another place."""
        found = self.hierarchy.named.get(name)
        return found if found and (not _is_private(found) or _outermost(found) is self._home) else None

    def name_of(self, class_id: str) -> str:
        found = self.by_id.get(class_id)
        if found is None:
            return class_id.replace("$", ".")
        return found.path if found.package in ("", self._package) else f"{found.package}.{found.path}"

    def _members_in(self, step: Step) -> Iterator[Member | None]:
        yield from (self.member_of(leaf) for leaf in leaves(step.request) if isinstance(leaf, Static))
        if isinstance(step.request, New | Invoke | Get | Set):
            yield step.member

    def _reaches(self, member: Member) -> bool:
        owner = self._owners[member]
        if member.visibility == "private":
            return _outermost(owner) is self._home
        return member.visibility == "public" or owner.package == self._package


def _is_private(found: JavaClass) -> bool:
    is_declared_so = found.node is not None and "private" in modifiers_of(found.node)
    return is_declared_so or (found.outer is not None and _is_private(found.outer))


def _outermost(found: JavaClass) -> JavaClass:
    return _outermost(found.outer) if found.outer else found
