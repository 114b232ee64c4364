"""How near the name and the kind of a student's member are to a declared one's. docs/fairness.md gives the rules."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Literal

from evenhand.languages.base import Language
from evenhand.languages.outline import Member
from evenhand.rubric.interface import DeclaredMember
from evenhand.rubric.names import extends_name, is_near_miss, subject, words
from evenhand.rubric.signature import Type

# The special methods that serve for these, in a language that has them, unless the rubric lists `names`.
_STAND_INS = {"compareTo": "__lt__", "next": "__next__"}


class Nearness(IntEnum):
    """How near a student's name is to the declared one. Lower is nearer."""

    EXACT = 0
    ACCEPTED = 1  # another name that the rubric or the language allows
    MISSPELT = 2
    REWORDED = 3


class Wanted:
    """One declared member, with the names that it may go by. `siblings` are all those of its class."""

    def __init__(self, declared: DeclaredMember, siblings: Sequence[DeclaredMember], language: Language) -> None:
        self.declared = declared
        self.kind = declared.kind
        self.role = role_of(declared)
        self.stand_in = _STAND_INS.get(declared.name)
        self._name = declared.name
        self._names = (declared.name, *declared.names)
        self._spelt = language.spell(declared.signature)[0]
        self._accepted = set(self._names)
        if language.features.snake_case:  # `top_card` is as good as `topCard`
            self._accepted |= {
                "_".join(words(name)) for name in self._names if not (name.isupper() or is_special(name))
            }
        self._has_properties = language.features.properties
        self._has_setter = has_setter(siblings, declared.name)
        self._rivals = {_key(other.name) for other in siblings if other.kind == self.kind}

    def nearness(self, member: Member) -> Nearness | None:
        """How near `member` is, or None if it cannot stand for this one."""
        if "constructor" in (self.kind, member.kind):
            return Nearness.EXACT if self.kind == member.kind else None
        if self.kind == "method" and member.kind != "method":
            return self._nearness_of_attribute(member)
        if self.kind != "method" and not self._is_same_sort(member):
            return None
        if self._name == member.plain_name == "toString" and not member.customary:
            return Nearness.MISSPELT  # the language will not call it
        if member.plain_name == self._name or member.name == self._spelt:
            return Nearness.EXACT
        if member.name != self.stand_in and self._belongs_to_rival(member):
            return None
        specials = self._names if self.declared.names else (self._name, self.stand_in)
        if member.plain_name in self._accepted or (member.name in specials and is_special(member.name)):
            return Nearness.ACCEPTED
        # `__setitem__` is no slip for `__getitem__`.
        names = (name for name in self._names if not (is_special(name) and is_special(member.name)))
        if any(is_near_miss(name, member.plain_name) for name in names):
            return Nearness.MISSPELT
        return Nearness.REWORDED if self._is_reworded(member) else None

    def _nearness_of_attribute(self, member: Member) -> Nearness | None:
        """A property stands for a getter. So does a public field that is read-only, or whose setter is declared too."""
        if not self.role:  # a question such as `total()` is a getter in all but name
            is_question = self.declared.is_query and not self.declared.parameters and not self.stand_in
            is_namesake = member.kind == "property" and member.name in self._accepted
            return Nearness.ACCEPTED if is_question and is_namesake else None
        is_open_field = self._has_properties and member.kind == "field" and member.visibility == "public"
        is_open_field = is_open_field and (member.final or self._has_setter)
        if not (member.kind == "property" or is_open_field) or (self.role == "set" and member.final):
            return None
        found = subject(member.plain_name)
        subjects = [subject(name) for name in self._names]
        if found in subjects or words(member.plain_name) in subjects:  # `is_open` for `getIsOpen`
            return Nearness.ACCEPTED
        if any(is_near_miss("_".join(name), "_".join(found)) for name in subjects):
            return Nearness.MISSPELT
        return Nearness.REWORDED if extends_name(subjects[0], found) else None

    def _is_same_sort(self, member: Member) -> bool:
        """Whether both are constants, or both an object's fields. One that is wrongly static needs a near name."""
        if member.kind in ("method", "property"):
            return False
        if self.kind == "constant":
            return member.static or member.name.isupper()
        if "static" in self.declared.signature.modifiers or member.plain_name in self._names:
            return True
        if member.kind in ("constant", "value") or (member.name.isupper() and member.static):
            return False
        return not member.static or is_near_miss(self._name, member.plain_name)

    def _belongs_to_rival(self, member: Member) -> bool:
        """Whether `member` has exactly the name of another declared member of this kind."""
        return _key(member.plain_name) in self._rivals and words(member.plain_name) != words(self._name)

    def _is_reworded(self, member: Member) -> bool:
        """Whether it is like `colour()` for `getColour()`, `dealCard` for `deal`, or `cardValue` for `value`."""
        if member.customary or (self.kind == "method" and member.visibility == "private"):
            return False
        if self.role == "get":
            ours, theirs = subject(self._name), subject(member.plain_name)
            return ours == theirs or extends_name(ours, theirs)
        return extends_name(words(self._name), words(member.plain_name))


def is_special(name: str) -> bool:
    """Whether the language itself calls a method of this name, as for an operator."""
    return name.startswith("__") and name.endswith("__")


def has_setter(declared: Sequence[DeclaredMember], name: str) -> bool:
    """Whether one of `declared` is the setter for a field or a getter of this name."""
    return any(subject(member.name) == subject(name) and role_of(member) == "set" for member in declared)


def role_of(declared: DeclaredMember) -> Literal["get", "set"] | None:
    """Whether a member is a getter, a setter, or neither."""
    if declared.kind != "method" or subject(declared.name) == words(declared.name):
        return None
    if words(declared.name)[0] == "set":
        return "set" if len(declared.parameters) == 1 else None
    return "get" if not declared.parameters and declared.signature.type != Type("void") else None


def _key(name: str) -> tuple[tuple[str, ...], bool]:
    return words(name), is_special(name)
