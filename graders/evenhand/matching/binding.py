"""The declared interface, bound to a student's program."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from evenhand.languages.base import Language
from evenhand.languages.outline import Class, Member, Program
from evenhand.languages.shared.graph import reachable
from evenhand.matching.members import BoundMember, MemberMatcher
from evenhand.matching.parameters import Types
from evenhand.matching.selection import Selection
from evenhand.rubric.interface import DeclaredClass
from evenhand.rubric.model import Rubric
from evenhand.rubric.names import words

_CAMEL_CASE = re.compile(r"\b[a-z]+[A-Z]\w*")


@dataclass(eq=False)
class BoundClass:
    """A declared class, paired with the student's if there is one; or a function, with the class or module it is in."""

    name: str
    declared: DeclaredClass
    found: Class | None
    lineage: list[Class] = field(default_factory=list)  # `found`, then the student's types that it inherits from
    members: list[BoundMember] = field(default_factory=list)  # the declared ones, inherited too
    is_supplied: bool = False  # the course's own class, for which no student answers

    @property
    def own_members(self) -> list[BoundMember]:
        return self.members[: len(self.declared.members)]

    @property
    def is_misnamed(self) -> bool:
        if self.declared.is_function:
            return False
        names = (self.name, *self.declared.names)
        if self.found and self.found.kind == "module":  # whose name is its file's, where letter case is free
            return "".join(words(self.found.name)) not in {"".join(words(name)) for name in names}
        return self.found is not None and self.found.name not in names

    def named(self, name: str) -> list[BoundMember]:
        """The members declared under this name or, failing that, under another spelling of it."""
        exact = [member for member in self.members if member.declared.name == name]
        respelt = [member for member in self.members if words(member.declared.name) == words(name)]
        same_case = [member for member in respelt if member.declared.name.isupper() == name.isupper()]
        return exact or same_case or respelt

    def special(self, name: str) -> list[BoundMember]:
        """The members behind a special method such as `__add__`, whatever they are declared as."""
        exact = [bound for bound in self.members if bound.declared.name == name]
        return exact or [
            bound
            for bound in self.members
            if name in bound.declared.names or (bound.member and bound.member.name == name)
        ]


class Binding:
    """Each declared class and member, paired with what the student wrote for it."""

    def __init__(self, rubric: Rubric, language: Language, program: Program, selection: Selection) -> None:
        self.rubric = rubric
        self.language = language
        self.program = program
        self._selection = selection
        self.classes: dict[str, BoundClass] = {}  # the declared classes, then the functions
        for name, declared in rubric.classes.items():
            supplied = self._find_supplied(name)
            found = supplied or self._find(name)
            self.classes[name] = BoundClass(name, declared, found, is_supplied=supplied is not None)
        enums = {outline.name for outline in program.classes if outline.kind == "enum"}
        self.types = Types(
            {name: frozenset([bound.found.name]) for name, bound in self.classes.items() if bound.found}
            | {name: frozenset({"String", "char", *enums}) for name in rubric.choices},
            rubric.type_variables,
            frozenset().union(*(outline.type_variables for outline in program.classes)),
        )
        self.match_members()

    @property
    def own(self) -> dict[str, BoundClass]:
        """The entries of `classes` that the student is asked to write."""
        return {name: bound for name, bound in self.classes.items() if not bound.is_supplied}

    def match_members(self) -> None:
        """Pair each declared member with one in the program's outline."""
        rubric, language, program = self.rubric, self.language, self.program
        for name in rubric.classes:
            bound = self.classes[name]
            bound.lineage = self.lineage(bound.found) if bound.found else []
            elsewhere = [outline for outline in program.classes if bound.found and outline not in bound.lineage]
            elsewhere.sort(key=lambda outline: bound.found is not None and outline.file != bound.found.file)
            bound.members = MemberMatcher(rubric.members_of(name), language, self.types).match(bound.lineage, elsewhere)
        if rubric.functions:
            self._match_functions()

    def learn_from(self, other: Program) -> None:
        """Add the members that were discovered in another build of the same files."""
        for ours, theirs in zip(self.program.classes, other.classes, strict=True):
            known = {(member.name, member.kind) for member in ours.members}
            ours.members += [member for member in theirs.members if (member.name, member.kind) not in known]
        self.match_members()

    def _match_functions(self) -> None:
        """Match all the functions at once, so that no two of them claim the same one of the student's."""
        chosen = {name: found for name, found in self._selection.found.items() if name not in self.rubric.classes}
        files = [file.path for file, _ in chosen.values()]
        homes = sorted(self.program.classes, key=lambda home: (-files.count(home.file), home.kind != "module"))
        claimed = {bound.member for name in self.rubric.classes for bound in self.classes[name].members}
        matcher = MemberMatcher(self.rubric.functions, self.language, self.types)
        matched = matcher.match_functions(homes, claimed)
        for name, declared in self.rubric.parts.items():
            if declared.is_function:
                overloads = [bound for bound in matched if bound.declared.name == name]
                # A file that cannot be read at all has no members, though the function may well be in it.
                unread = (
                    home for home in homes if home.broken and name in chosen and home.file == chosen[name][0].path
                )
                owners = [bound.owner for bound in overloads if bound.owner]
                found = owners[0] if owners else next(unread, None)
                self.classes[name] = BoundClass(name, declared, found, owners, overloads)

    def lineage(self, found: Class) -> list[Class]:
        """`found`, and then the types that it inherits from, as far as they are the student's or the course's too."""
        supplied = {outline.name: outline for outline in self.program.supplied if outline.kind != "module"}
        find = supplied.get if found in self.program.supplied else self.class_named

        def parents(child: Class) -> Iterator[Class]:
            return filter(None, (find(kind.name) for kind in (child.extends, *(child.implements or ())) if kind))

        return reachable([found], parents)

    def class_named(self, name: str) -> Class | None:
        """The student's type with this simple name."""
        bound = [owner.found for owner in self.classes.values() if owner.found]
        types = (outline for outline in (*bound, *self.program.classes) if outline.kind != "module")
        return next((outline for outline in types if outline.name == name), None)

    def bound_class_of(self, name: str) -> BoundClass | None:
        """The declared class that the student's class `name` is, or else inherits from."""
        found = self.class_named(name)
        lineage = self.lineage(found) if found else []
        declared = [self.classes[name] for name in self.rubric.classes]
        return next((bound for ancestor in lineage for bound in declared if bound.found is ancestor), None)

    def reached_from(self, member: Member, within: list[Class] | None = None) -> list[Member]:
        """`member`, and whatever it may call, judging by names."""
        everything = [candidate for owner in within or self.program.classes for candidate in owner.members]
        return reachable(
            [member], lambda caller: (callee for callee in everything if callee.plain_name in caller.calls)
        )

    def respell(self, text: str) -> str:
        """An author's sentence, with each name such as `addToEnd` as this student writes it, or should."""
        return _CAMEL_CASE.sub(lambda found: self._spellings.get(found[0], found[0]), text)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        members = [own for bound in self.classes.values() for own in bound.own_members]
        spellings = {own.declared.name: self.language.spell(own.declared.signature)[0] for own in members}
        return spellings | {own.declared.name: own.member.name for own in members if own.member and not own.is_misnamed}

    def _find_supplied(self, name: str) -> Class | None:
        """The course's own class or module for a declared class."""
        declared = self.rubric.classes[name]
        named = [
            found
            for found in self.program.supplied
            if found.name == name or (found.kind == "module" and words(found.name) == words(name))
            if found.kind != "module" or declared.may_be_module
        ]
        if declared.kind == "program":
            return min(named, key=lambda found: not found.runnable, default=None)
        return min(named, key=lambda found: found.kind == "module", default=None)

    def _find(self, name: str) -> Class | None:
        """The student's class or module for a declared class, under the name that the selection found."""
        if name not in self._selection.found:
            return None
        file, found = self._selection.found[name]
        declared, classes = self.rubric.classes[name], self.program.classes
        named = [home for home in classes if home.name == found and (home.kind != "module" or declared.may_be_module)]
        if declared.kind == "program":
            return min(named, key=lambda home: (home.file != file.path, not home.runnable), default=None)
        if not declared.may_be_module:
            return min(named, key=lambda home: home.file != file.path, default=None)
        # Its static members may be in the module, or in a class of any name in it.
        wanted = {words(member.name) for member in declared.members}
        homes = [*named, *(home for home in classes if home.file == file.path)]
        homes.sort(key=lambda home: (home.file != file.path, home not in named, home.kind == "module"))
        return max(homes, key=lambda home: len(wanted & {words(own.plain_name) for own in home.members}), default=None)
