"""Pairs declared members with the student's. docs/fairness.md gives the rules."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evenhand.languages.base import Language
from evenhand.languages.outline import Class, Member
from evenhand.matching.nearness import Nearness, Wanted, is_special, role_of
from evenhand.matching.parameters import Types, best_order, takes
from evenhand.rubric.interface import DeclaredMember
from evenhand.rubric.names import subject, words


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


class _Rank(NamedTuple):
    """How well a student's member fits a declared one. Lower is better, and the earlier fields count for more."""

    has_wrong_count: bool  # of parameters
    nearness: Nearness
    is_stand_in: bool
    misfit: int  # of the parameters' types and names
    is_ordinary: bool  # so that `__str__` wins over `to_string`
    is_hidden: bool


class _Offer(NamedTuple):
    """A member that could fill a slot."""

    slot: BoundMember
    member: Member
    owner: Class
    order: tuple[int, ...]
    rank: _Rank

    def accept(self) -> None:
        slot = self.slot
        slot.member, slot.owner, slot.nearness, slot.order = self.member, self.owner, self.rank.nearness, self.order


class MemberMatcher:
    """Pairs the declared members of one class, or the declared functions, with the student's."""

    def __init__(self, declared: Sequence[DeclaredMember], language: Language, types: Types) -> None:
        self._features = language.features
        self._types = types
        self._slots = {BoundMember(member): Wanted(member, declared, language) for member in declared}

    def match(self, lineage: Sequence[Class], elsewhere: Sequence[Class]) -> list[BoundMember]:
        """Pair each declared member with one of `lineage`'s, best pairs first. Constants may be `elsewhere`."""
        homes = [*lineage, *elsewhere]
        offers = [
            offer
            for slot, wanted in self._slots.items()
            for owner in {"constant": homes, "constructor": lineage[:1]}.get(wanted.kind, lineage)
            for offer in self._offers(slot, owner, owner.members)
        ]
        # The name counts for more than the class that a member is in, and that for more than its parameters.
        self._take_best(sorted(offers, key=lambda offer: (offer.rank[:2], homes.index(offer.owner), offer.rank)))
        # Finding one member can leave a single candidate for another, so this goes round twice.
        for slot in (*self._slots, *self._slots):
            self._take_by_shape(slot, lineage[:1])
        for slot in self._slots:
            if slot.member is None:
                self._take_inherited(slot, lineage)
        return list(self._slots)

    def match_functions(self, homes: Sequence[Class], claimed: Collection[Member | None]) -> list[BoundMember]:
        """Pair each declared function with a method in any of `homes` that is not `claimed`. The best home is first."""
        offers = []
        for slot in self._slots:
            for home in homes:
                free = (own for own in home.members if own.kind == "method" and not own.implicit and own not in claimed)
                offers += self._offers(slot, home, free)

        def preference(offer: _Offer) -> tuple[object, ...]:
            needs_object = not offer.member.static
            rank = offer.rank._replace(nearness=Nearness.REWORDED) if needs_object else offer.rank
            # Overloads may be in different classes, so the types count for more than the home does.
            return rank[:4], needs_object, homes.index(offer.owner), rank

        # A method that needs an object was meant as the function only if it has the very name.
        offers = [offer for offer in offers if offer.member.static or offer.rank.nearness <= Nearness.ACCEPTED]
        self._take_best(sorted(offers, key=preference))
        for slot in self._slots:
            self._take_by_shape(slot, homes)
        return list(self._slots)

    def _offers(self, slot: BoundMember, owner: Class, members: Iterable[Member]) -> list[_Offer]:
        """Those of `members` that could fill a slot. Only one with the exact name may take other arguments."""
        wanted, parameters = self._slots[slot], slot.declared.parameters
        offers = []
        for member in members:
            nearness = wanted.nearness(member)
            if nearness is None:
                continue
            has_wrong_count = member.kind in ("method", "constructor") and not takes(member, len(parameters))
            if nearness is Nearness.EXACT or not has_wrong_count:
                fit, order = best_order(slot.declared, member, self._types)
                is_stand_in, is_hidden = member.name == wanted.stand_in, member.visibility != "public"
                rank = _Rank(has_wrong_count, nearness, is_stand_in, -fit, not member.customary, is_hidden)
                offers.append(_Offer(slot, member, owner, order, rank))
        return offers

    def _take_best(self, offers: Sequence[_Offer]) -> None:
        """Fill each slot with the first of its offers whose member is still free."""
        taken: dict[tuple[Member, str | None], str] = {}
        for offer in offers:
            slot, member = offer.slot, offer.member
            # One attribute can be the field, the getter and the setter at once.
            use = member, None if member.kind in ("method", "constructor") else self._slots[slot].role
            # Where a language has no overloads, one method stands for all of a name.
            is_overload = not self._features.overloads and taken.get(use) == slot.declared.name
            # A special method can be declared itself, and stand in for another member too.
            if slot.member is None and (use not in taken or is_overload or is_special(member.name)):
                taken[use] = slot.declared.name
                offer.accept()

    def _take_inherited(self, slot: BoundMember, lineage: Sequence[Class]) -> None:
        """Take a member of a class that is not the student's. It needs the very name, and has to take the arguments."""
        offers = [
            offer
            for owner in lineage
            for offer in self._offers(slot, owner, (own for own in owner.inherited if own.name == slot.declared.name))
            if not offer.rank.has_wrong_count
        ]
        if offers:
            min(offers, key=lambda offer: offer.rank).accept()

    def _take_by_shape(self, slot: BoundMember, owners: Sequence[Class]) -> None:
        """Where the handout gives no name, take the one unclaimed member that has the right shape, or the right use."""
        if slot.member or "name" not in slot.declared.free:
            return
        claimed = {other.member for other in self._slots}
        for owner in owners:
            left = [own for own in owner.members if own not in claimed and self._has_shape(slot.declared, own)]
            if len(left) > 1:
                left = [own for own in left if _is_used_as(slot.declared, own, owner, self._slots)]
            if len(left) == 1:
                slot.member, slot.owner, slot.nearness = left[0], owner, Nearness.REWORDED
                slot.order = best_order(slot.declared, left[0], self._types)[1]
                return

    def _has_shape(self, declared: DeclaredMember, member: Member) -> bool:
        """Whether a member is of the right kind and type, and takes the right number of arguments."""
        kind = declared.signature.type if self._features.static_types else None
        if member.customary or (kind and member.type and not self._types.gives(kind, member.type)):
            return False
        if declared.kind != "method":
            return member.kind == declared.kind and not member.static
        role = role_of(declared)
        if member.visibility == "private" or member.kind not in ("method", "property"):
            return False
        if role and (member.calls or bool(member.assigns) != (role == "set")):
            return False
        return takes(member, len(declared.parameters))


def _is_used_as(declared: DeclaredMember, member: Member, owner: Class, bound: Iterable[BoundMember]) -> bool:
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
