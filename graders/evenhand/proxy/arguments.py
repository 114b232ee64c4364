"""A check's keyword arguments, put in the places of a declared member's parameters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from evenhand.matching.members import BoundMember
from evenhand.proxy.overloads import choose
from evenhand.rubric.names import words


@dataclass(frozen=True)
class Arguments:
    """The arguments of one call."""

    positional: Sequence[Any] = ()
    keywords: Mapping[str, Any] = field(default_factory=dict)
    typed: str = ""


def arrange(
    overloads: Sequence[BoundMember], positional: Sequence[Any], keywords: Mapping[str, Any], owner: str
) -> tuple[BoundMember, Arguments]:
    """The overload that a check's arguments are for. `typed` is the input, unless a parameter has that name."""
    if not keywords:
        positional = _packed(overloads, positional)
        return choose(overloads, positional, owner), Arguments(positional)
    keywords = dict(keywords)
    is_parameter = any(place_of(bound, "typed") is not None for bound in overloads)
    typed = "" if is_parameter else keywords.pop("typed", "")
    if not keywords:
        bound, arguments = arrange(overloads, positional, {}, owner)
        return bound, Arguments(arguments.positional, typed=typed)
    roomy = [bound for bound in overloads if len(bound.declared.parameters) >= len(positional)]
    if not roomy:
        raise TypeError(
            f"The rubric declares nothing of that name in {owner} that takes {len(positional)} argument(s)."
        )

    def misfit(bound: BoundMember) -> tuple[int, int]:
        return sum(place_of(bound, name) is None for name in keywords), len(bound.declared.parameters)

    bound = min(roomy, key=misfit)
    for name in keywords:
        if (place := place_of(bound, name)) is not None and place < len(positional):
            raise TypeError(f"The check gives {bound.declared.name} its argument {name} twice.")
    return bound, Arguments(positional, keywords, typed)


def place_of(bound: BoundMember, keyword: str) -> int | None:
    """The index of the declared parameter of this name, in either spelling."""
    names = [words(name) for _, name in bound.declared.parameters]
    return names.index(words(keyword)) if words(keyword) in names else None


def in_order(bound: BoundMember, arguments: Arguments) -> list[Any]:
    """All the arguments by position, for a language without keyword arguments."""
    named = {place_of(bound, name): value for name, value in arguments.keywords.items()}
    rest = range(len(arguments.positional), len(bound.declared.parameters))
    if named.keys() != set(rest):
        wanted = ", ".join(name for _, name in bound.declared.parameters)
        raise TypeError(f"This language has no keyword arguments, so {bound.declared.name} needs exactly: {wanted}.")
    return [*arguments.positional, *(named[index] for index in rest)]


def _packed(overloads: Sequence[BoundMember], positional: Sequence[Any]) -> Sequence[Any]:
    """With the last arguments in a list, where they are for a varying number of parameters."""
    varying = [bound for bound in overloads if bound.declared.signature.varargs]
    if not varying:
        return positional
    ends_in_list = bool(positional) and isinstance(positional[-1], list | tuple)
    counts = [len(bound.declared.parameters) for bound in overloads if ends_in_list or bound not in varying]
    fixed = len(varying[0].declared.parameters) - 1
    if len(positional) in counts or len(positional) < fixed:
        return positional
    return [*positional[:fixed], list(positional[fixed:])]
