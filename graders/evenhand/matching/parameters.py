"""Compares types, and learns the order in which a student takes the declared arguments."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from evenhand.languages.outline import Member, Parameter
from evenhand.rubric.names import is_near_miss, words
from evenhand.rubric.signature import Type

_WIDER = {"List": ("Collection", "Iterable"), "Set": ("Collection", "Iterable")}
_NARROWER = {"List": ("ArrayList", "LinkedList"), "Set": ("HashSet", "TreeSet"), "Map": ("HashMap", "TreeMap")}
_MOST_TO_REORDER = 5


class Types(NamedTuple):
    """The student's names for the rubric's types."""

    names: Mapping[str, frozenset[str]]
    declared_variables: frozenset[str] = frozenset()  # a single letter is a type variable too
    found_variables: frozenset[str] = frozenset()

    def same(self, declared: Type, found: Type) -> bool:
        """Whether the student's type is the declared one. Any type variable is as good as another."""
        wants_variable = len(declared.name) == 1 or declared.name in self.declared_variables
        is_variable = len(found.name) == 1 or found.name in self.found_variables
        has_name = found.unboxed in self.names.get(declared.name, {declared.unboxed})
        return (has_name or (wants_variable and is_variable)) and self._same_arguments(declared, found)

    def accepts(self, declared: Type, parameter: Type) -> bool:
        """Whether `parameter` takes everything of the declared type."""
        wider = parameter.name in _WIDER.get(declared.name, ())
        return self.same(declared, parameter) or (wider and self._same_arguments(declared, parameter))

    def gives(self, declared: Type, result: Type) -> bool:
        """Whether `result` is always of the declared type."""
        narrower = result.name in _NARROWER.get(declared.name, ())
        return self.same(declared, result) or (narrower and self._same_arguments(declared, result))

    def _same_arguments(self, declared: Type, found: Type) -> bool:
        if not declared.arguments or found.arguments is None:
            return True
        return len(declared.arguments) == len(found.arguments) and all(
            map(self.same, declared.arguments, found.arguments)
        )


def takes(member: Member, count: int) -> bool:
    """Whether `member` can be called with `count` arguments."""
    return sum(not parameter.optional for parameter in member.parameters) <= count <= len(member.parameters)


def best_order(declared: Sequence[tuple[Type, str]], member: Member, types: Types) -> tuple[int, tuple[int, ...]]:
    """How well `member` fits, and for each of its parameters the index of the declared one. A tie keeps the order."""
    straight = tuple(range(len(declared)))
    parameters = member.parameters[: len(declared)]
    # Abbreviations count only if every name is recognised. In `count(lst, n)`, `n` is not short for `numbers`.
    abbreviated = all(
        any(_speaks_of(parameter.name, name) or _abbreviates(parameter.name, name) for _, name in declared)
        for parameter in parameters
    )
    fits = [[_fit(kind, name, parameter, types, abbreviated) for kind, name in declared] for parameter in parameters]

    def total(order: tuple[int, ...]) -> int:
        return sum(fit[index] for fit, index in zip(fits, order, strict=False))

    order = max(permutations(straight), key=total) if len(declared) <= _MOST_TO_REORDER else straight
    return total(order), order


def _fit(kind: Type, name: str, parameter: Parameter, types: Types, abbreviated: bool) -> int:
    """How well a parameter fits a declared one.

    Its type counts most, then its name. What the body does with it counts least, since that may be the bug.
    """
    by_type = 100 if parameter.type and types.accepts(kind, parameter.type) else 0
    if _speaks_of(parameter.name, name):
        return by_type + 10
    if abbreviated and _abbreviates(parameter.name, name):
        return by_type + 5
    return by_type + (2 if any(_speaks_of(role, name) for role in parameter.roles) else 0)


def _speaks_of(found: str, name: str) -> bool:
    """Whether `found` holds the word `name`, or a near miss. An `item` is not the `items`, though."""
    return any(
        is_near_miss(name, word) and f"{word}s" != name and f"{name}s" != word for word in (found, *words(found))
    )


def _abbreviates(short: str, name: str) -> bool:
    letters = iter(name.lower())
    return short[:1].lower() == name[:1].lower() and all(letter in letters for letter in short.lower())
