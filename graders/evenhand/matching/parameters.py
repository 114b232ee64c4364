"""Compares types, and learns the order in which a student takes the declared arguments."""

from collections.abc import Mapping
from itertools import permutations
from typing import NamedTuple

from evenhand.languages.outline import Member, Parameter
from evenhand.rubric.interface import DeclaredMember
from evenhand.rubric.names import is_near_miss, words
from evenhand.rubric.signature import Type

# The JDK's common types, each with those directly below it. `Exception` is left out: it asks for a checked one.
_SUBTYPES = {
    "Iterable": ("Collection",),
    "Collection": ("List", "Set", "Queue"),
    "List": ("ArrayList", "LinkedList", "Vector", "Stack"),
    "Set": ("HashSet", "LinkedHashSet", "SortedSet", "NavigableSet", "TreeSet", "EnumSet"),
    "Queue": ("Deque", "PriorityQueue"),
    "Deque": ("ArrayDeque", "LinkedList"),
    "Map": ("HashMap", "LinkedHashMap", "SortedMap", "NavigableMap", "TreeMap", "EnumMap", "Hashtable"),
    "RuntimeException": ("IllegalArgumentException", "IllegalStateException", "NoSuchElementException"),
}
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
        wider = _is_below(declared.name, parameter.name)
        return self.same(declared, parameter) or (wider and self._same_arguments(declared, parameter))

    def gives(self, declared: Type, result: Type) -> bool:
        """Whether `result` is always of the declared type."""
        narrower = _is_below(result.name, declared.name)
        return self.same(declared, result) or (narrower and self._same_arguments(declared, result))

    def _same_arguments(self, declared: Type, found: Type) -> bool:
        if not declared.arguments or found.arguments is None:
            return True
        return len(declared.arguments) == len(found.arguments) and all(
            map(self.same, declared.arguments, found.arguments)
        )


def _is_below(name: str, above: str) -> bool:
    return any(name == subtype or _is_below(name, subtype) for subtype in _SUBTYPES.get(above, ()))


def takes(member: Member, count: int) -> bool:
    """Whether `member` can be called with `count` arguments."""
    return sum(not parameter.optional for parameter in member.parameters) <= count <= len(member.parameters)


def best_order(wanted: DeclaredMember, member: Member, types: Types) -> tuple[int, tuple[int, ...]]:
    """How well `member` fits, and for each of its parameters the index of the declared one. A tie keeps the order."""
    declared, has_order = wanted.parameters, "order" not in wanted.free
    straight = tuple(range(len(declared)))
    parameters = member.parameters[: len(declared)]
    fits = [[_fit(kind, name, parameter, types, has_order) for kind, name in declared] for parameter in parameters]

    def total(order: tuple[int, ...]) -> int:
        placed = [(fit[index], fit[own]) for own, (fit, index) in enumerate(zip(fits, order, strict=False))]
        # A likeness may be chance, so it counts only if each parameter that moves has a reason to be where it goes.
        is_explained = all(
            new is old or new.likeness or new.by_name or new.by_type > old.by_type for new, old in placed
        )
        return sum(new.by_type + max(new.by_name, new.likeness * is_explained) for new, _ in placed)

    order = max(permutations(straight), key=total) if len(declared) <= _MOST_TO_REORDER else straight
    return total(order), order


class _Fit(NamedTuple):
    """How well a parameter fits a declared one."""

    by_type: int
    by_name: int  # its own, or that of what the body does with it
    likeness: int  # such as `n` has to `numbers`, or `oldText` to `text`


def _fit(kind: Type, name: str, parameter: Parameter, types: Types, has_order: bool) -> _Fit:
    """The type counts most, then the name. What the body does with it counts least, since that may be the bug."""
    by_type = 100 if parameter.type and types.accepts(kind, parameter.type) else 0
    by_role = 2 if any(_speaks_of(role, name) for role in parameter.roles) else 0
    if not _speaks_of(parameter.name, name):
        return _Fit(by_type, by_role, 5 if _abbreviates(parameter.name, name) else 0)
    # It takes a whole name to outweigh the task's order. A single letter may mean anything.
    is_sure = not has_order or (len(name) > 1 and is_near_miss(name, parameter.name))
    return _Fit(by_type, 10 if is_sure else by_role, 10)


def _speaks_of(found: str, name: str) -> bool:
    """Whether `found` holds the word `name`, or a near miss. An `item` is not the `items`, though."""
    return any(
        is_near_miss(name, word) and f"{word}s" != name and f"{name}s" != word for word in (found, *words(found))
    )


def _abbreviates(short: str, name: str) -> bool:
    letters = iter(name.lower())
    return short[:1].lower() == name[:1].lower() and all(letter in letters for letter in short.lower())
