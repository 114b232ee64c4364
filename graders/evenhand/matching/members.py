"""Pairing declared members with the student's. docs/fairness.md gives the rules."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import product

from evenhand.languages.base import Language
from evenhand.languages.outline import Class, Member
from evenhand.matching.parameters import Types, best_order, takes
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


@dataclass(eq=False)
class BoundMember:
    """A declared member, paired with the student's member if there is one."""

    declared: DeclaredMember
    member: Member | None = None
    owner: Class | None = None
    nearness: Nearness = Nearness.EXACT
    order: tuple[int, ...] = ()  # for each of the student's parameters, the index of the declared one

    @property
    def is_attribute(self) -> bool:
        """Whether it is read and written, rather than called."""
        return self.member is not None and self.member.kind not in ("method", "constructor")

    @property
    def is_misnamed(self) -> bool:
        return self.nearness >= Nearness.MISSPELT and "name" not in self.declared.free

    @property
    def compares_by_less_than(self) -> bool:
        """Whether `<` stands in for a method that gives a negative number, zero or a positive number."""
        return self.member is not None and (self.declared.name, self.member.name) == ("compareTo", "__lt__")

    @property
    def spreads(self) -> bool:
        """Whether the items of the declared `...` parameter are passed one by one."""
        parameters = self.member.parameters if self.member else ()
        return self.declared.signature.varargs and any(parameter.variadic for parameter in parameters)

    @property
    def can_take_arguments(self) -> bool:
        return self.member is not None and (self.is_attribute or takes(self.member, len(self.declared.parameters)))


# How well a pairing ranks, how far off the member's class is, the pairing, and the slot that it would fill.
_Offer = tuple[tuple[int, ...], int, BoundMember, BoundMember]


class MemberMatcher:
    """Pairs the declared members of one class with the student's."""

    def __init__(self, declared: Sequence[DeclaredMember], language: Language, types: Types) -> None:
        self._declared = declared
        self._language = language
        self._types = types
        self._spelt = {id(member): language.spell(member.signature)[0] for member in declared}

    def match(self, lineage: Sequence[Class], elsewhere: Sequence[Class]) -> list[BoundMember]:
        """Pair each declared member with one of `lineage`'s, best pairs first. Constants may be `elsewhere`."""
        bound = [BoundMember(other) for other in self._declared]
        offers = [
            (rank, depth, BoundMember(slot.declared, member, owner, Nearness(rank[1]), order), slot)
            for slot in bound
            for depth, owner in enumerate([*lineage, *elsewhere] if slot.declared.kind == "constant" else lineage)
            for member in owner.members
            if depth == 0 or member.kind != "constructor"
            if (ranked := self._rank(slot.declared, member))
            for rank, order in [ranked]
        ]
        self._take_best(sorted(offers, key=lambda offer: (offer[0][:2], offer[1], offer[0])))
        # Finding one member can leave a single candidate for another, so this goes round twice.
        for slot in 2 * bound if lineage else ():
            if slot.member is None and "name" in slot.declared.free:
                self._take_by_shape(slot, lineage[0], bound)
        for wanted in bound:
            if wanted.member is None:
                self._take_inherited(wanted, lineage)
        return bound

    def match_functions(self, homes: Sequence[Class], claimed: Collection[Member | None]) -> list[BoundMember]:
        """Pair each declared function with a method in any of `homes` that is not `claimed`. The best home is first."""
        bound = [BoundMember(declared) for declared in self._declared]
        offers: list[_Offer] = []
        for slot, (depth, home) in product(bound, enumerate(homes)):
            for member in home.members:
                is_free = member.kind == "method" and not member.implicit and member not in claimed
                if not (is_free and (ranked := self._rank(slot.declared, member))):
                    continue
                rank, order = ranked
                offer = BoundMember(slot.declared, member, home, Nearness(rank[1]), order)
                if member.static:
                    offers.append((rank, depth, offer, slot))
                elif offer.nearness <= Nearness.ACCEPTED:  # it was meant as the function, but needs an object
                    offers.append(((rank[0], Nearness.REWORDED, *rank[2:]), len(homes) + depth, offer, slot))
        # Overloads may be in different classes, so the types count for more than the home does.
        self._take_best(sorted(offers, key=lambda offer: (offer[0][:4], offer[1], offer[0])))
        for slot in bound:
            for home in homes if "name" in slot.declared.free else ():
                if slot.member is None:
                    self._take_by_shape(slot, home, bound)
        return bound

    def _take_best(self, offers: Sequence[_Offer]) -> None:
        """Fill each slot with the first of its offers whose member is still free."""
        taken: dict[tuple[Member | None, str], str] = {}
        for _, _, offer, slot in offers:
            # One attribute can be the field, the getter and the setter at once.
            use = offer.member, _role(slot.declared) if offer.is_attribute else ""
            # Where a language has no overloads, one method stands for all of a name.
            is_shared = not self._language.features.overloads and taken.get(use) == slot.declared.name
            # One special method can be declared itself, and stand in for another member too.
            is_shared |= offer.member is not None and _is_special(offer.member.name)
            if slot.member is None and (use not in taken or is_shared):
                taken[use] = slot.declared.name
                slot.member, slot.owner = offer.member, offer.owner
                slot.nearness, slot.order = offer.nearness, offer.order

    def _rank(self, declared: DeclaredMember, member: Member) -> tuple[tuple[int, ...], tuple[int, ...]] | None:
        nearness = self._nearness(declared, member)
        if nearness is None:
            return None
        fit, order = best_order(declared.parameters, member, self._types)
        wrong_count = member.kind in ("method", "constructor") and not takes(member, len(declared.parameters))
        is_stand_in = _STAND_INS.get(declared.name) == member.name
        if nearness > Nearness.EXACT and (wrong_count or (self._is_owned(member, declared) and not is_stand_in)):
            return None
        return (wrong_count, nearness, is_stand_in, -fit, not member.customary, member.visibility != "public"), order

    def _nearness(self, declared: DeclaredMember, member: Member) -> Nearness | None:
        if "constructor" in (declared.kind, member.kind):
            return Nearness.EXACT if declared.kind == member.kind else None
        if declared.kind == "method" and member.kind != "method":
            return self._nearness_of_attribute(declared, member)
        if declared.kind != "method" and (member.kind in ("method", "property") or not _is_same_sort(declared, member)):
            return None
        if declared.name == "toString" and member.plain_name == "toString" and not member.customary:
            return Nearness.MISSPELT  # the language will not call it
        if member.plain_name == declared.name or member.name == self._spelt[id(declared)]:
            return Nearness.EXACT
        names = (declared.name, *declared.names)
        stand_ins = [_STAND_INS.get(declared.name)]
        if _is_special(member.name) and member.name in (declared.name, *(declared.names or stand_ins)):
            return Nearness.ACCEPTED
        if any(member.plain_name == name or self._is_respelt(name, member) for name in names):
            return Nearness.ACCEPTED
        if _is_special(member.name):  # `__setitem__` is no slip for `__getitem__`
            names = tuple(name for name in names if not _is_special(name))
        if any(is_near_miss(name, member.plain_name) for name in names):
            return Nearness.MISSPELT
        return Nearness.REWORDED if _is_reworded(declared, member) else None

    def _is_respelt(self, name: str, member: Member) -> bool:
        """Where snake case is the custom, students may write `top_card` or `topCard`."""
        snake = "_".join(words(name))
        return (
            self._language.features.snake_case
            and not (name.isupper() or _is_special(name))
            and member.plain_name == snake
        )

    def _nearness_of_attribute(self, declared: DeclaredMember, member: Member) -> Nearness | None:
        """A property stands for a getter. So does a plain attribute, where a setter is declared too."""
        role = _role(declared)
        writable = has_setter(self._declared, declared.name)
        is_plain = (
            member.kind == "field" and member.visibility == "public" and writable and self._language.features.properties
        )
        if not role or not (member.kind == "property" or is_plain) or (role == "set" and member.final):
            return None
        found = subject(member.plain_name)
        wanted = [subject(name) for name in (declared.name, *declared.names)]
        if found in wanted:
            return Nearness.ACCEPTED
        if any(is_near_miss("_".join(name), "_".join(found)) for name in wanted):
            return Nearness.MISSPELT
        return Nearness.REWORDED if extends_name(wanted[0], found) else None

    def _is_owned(self, member: Member, but: DeclaredMember) -> bool:
        """Whether `member` has exactly the name of another declared member of its kind."""
        return any(
            words(member.plain_name) == words(other.name) != words(but.name)
            and _is_special(member.plain_name) == _is_special(other.name)
            for other in self._declared
            if other.kind == but.kind and (other.kind == "method") == (member.kind == "method")
        )

    def _take_inherited(self, wanted: BoundMember, lineage: Sequence[Class]) -> None:
        """A member of a class that is not the student's counts only under its very name, and where it fits."""
        offers = [
            (ranked, member, owner)
            for owner in lineage
            for member in owner.inherited
            if member.name == wanted.declared.name
            if member.kind != "method" or takes(member, len(wanted.declared.parameters))
            if (ranked := self._rank(wanted.declared, member))
        ]
        if offers:
            (_, wanted.order), wanted.member, wanted.owner = min(offers, key=lambda offer: offer[0])

    def _take_by_shape(self, wanted: BoundMember, owner: Class, bound: list[BoundMember]) -> None:
        """Where the handout gives no name, take the one unclaimed member that has the right shape, or the right use."""
        claimed = {slot.member for slot in bound}
        unclaimed = (member for member in owner.members if member not in claimed)
        left = [member for member in unclaimed if self._has_shape(wanted.declared, member)]
        if len(left) > 1:
            left = [member for member in left if _is_used_as(wanted.declared, member, owner, bound)]
        if len(left) == 1:
            wanted.member, wanted.owner, wanted.nearness = left[0], owner, Nearness.REWORDED
            wanted.order = best_order(wanted.declared.parameters, left[0], self._types)[1]

    def _has_shape(self, declared: DeclaredMember, member: Member) -> bool:
        kind = declared.signature.type
        if member.customary or (
            self._language.features.static_types and kind and member.type and not self._types.gives(kind, member.type)
        ):
            return False
        if declared.kind != "method":
            return member.kind == declared.kind and not member.static
        role = _role(declared)
        if member.visibility == "private" or member.kind not in ("method", "property"):
            return False
        if role and (member.calls or bool(member.assigns) != (role == "set")):
            return False
        return takes(member, len(declared.parameters))


def _is_special(name: str) -> bool:
    """Whether the language itself calls a method of this name, as for an operator."""
    return name.startswith("__") and name.endswith("__")


def _is_same_sort(declared: DeclaredMember, member: Member) -> bool:
    """Whether both are constants, or both an object's fields. A field that is wrongly static needs the very name."""
    if declared.kind == "constant":
        return member.static or member.name.isupper()
    if "static" in declared.signature.modifiers or member.plain_name in (declared.name, *declared.names):
        return True
    if member.kind in ("constant", "value") or (member.name.isupper() and member.static):
        return False
    return not member.static or is_near_miss(declared.name, member.plain_name)


def _is_used_as(declared: DeclaredMember, member: Member, owner: Class, bound: Sequence[BoundMember]) -> bool:
    """Whether a field is the one that its getter reads, or the constructor fills; or a getter reads its field."""
    partners = [slot.member for slot in bound if slot.member and subject(slot.declared.name) == subject(declared.name)]
    if declared.kind != "field":
        fields = (partner for partner in partners if partner.kind == "field")
        return any({field.name, field.plain_name} & member.mentions for field in fields)
    names = {member.name, member.plain_name}
    parameters = [parameter for made in owner.members if made.kind == "constructor" for parameter in made.parameters]
    namesakes = [parameter for parameter in parameters if words(parameter.name) == words(declared.name)]
    is_read = any(names & partner.mentions for partner in partners)
    return is_read or any(names & set(parameter.roles) for parameter in namesakes)


def has_setter(declared: Sequence[DeclaredMember], name: str) -> bool:
    return any(_role(member) == "set" and subject(member.name) == subject(name) for member in declared)


def _role(declared: DeclaredMember) -> str:
    """Returns "get" for a getter, "set" for a setter, and "" for any other member."""
    if declared.kind != "method" or subject(declared.name) == words(declared.name):
        return ""
    if words(declared.name)[0] == "set":
        return "set" if len(declared.parameters) == 1 else ""
    return "get" if not declared.parameters and declared.signature.type != Type("void") else ""


def _is_reworded(declared: DeclaredMember, member: Member) -> bool:
    """`colour()` for `getColour()`, `dealCard` for `deal`, `cardValue` for `value`."""
    if member.customary or (declared.kind == "method" and member.visibility == "private"):
        return False
    if declared.kind == "constant":
        return extends_name(words(declared.name), words(member.plain_name))
    ours, theirs = words(declared.name), words(member.plain_name)
    if _role(declared) == "get":
        ours, theirs = subject(declared.name), subject(member.plain_name)
        if ours == theirs:
            return True
    return extends_name(ours, theirs)
