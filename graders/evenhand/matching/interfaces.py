"""The methods that a class's declared interfaces ask for, which are never extra members."""

from collections.abc import Iterator

from evenhand.languages.outline import Member
from evenhand.matching.binding import Binding
from evenhand.rubric.interface import DeclaredClass
from evenhand.rubric.names import words

_ITERABLE = "iterator forEach spliterator"
_ITERATOR = "hasNext next remove forEachRemaining"
_COLLECTION = (
    f"{_ITERABLE} add addAll clear contains containsAll isEmpty parallelStream remove removeAll removeIf retainAll "
    "size stream toArray"
)
_ENDS = "addFirst addLast getFirst getLast removeFirst removeLast reversed"
_QUEUE = f"{_COLLECTION} element offer peek poll"
_MAP = (
    "clear compute computeIfAbsent computeIfPresent containsKey containsValue entrySet forEach get getOrDefault "
    "isEmpty keySet merge put putAll putIfAbsent remove replace replaceAll size values"
)
# A table, since the rubric names these interfaces for every language, and for code that does not compile too.
_OF_THE_JDK = {
    "Comparable": "compareTo",
    "Comparator": "compare reversed thenComparing",
    "Iterable": _ITERABLE,
    "Iterator": _ITERATOR,
    "ListIterator": f"{_ITERATOR} add hasPrevious nextIndex previous previousIndex set",
    "Collection": _COLLECTION,
    "Set": _COLLECTION,
    "SortedSet": f"{_COLLECTION} {_ENDS} comparator first headSet last subSet tailSet",
    "List": f"{_COLLECTION} {_ENDS} get indexOf lastIndexOf listIterator replaceAll set sort subList",
    "Queue": _QUEUE,
    "Deque": f"{_QUEUE} {_ENDS} descendingIterator offerFirst offerLast peekFirst peekLast pollFirst pollLast pop push "
    "removeFirstOccurrence removeLastOccurrence",
    "Map": _MAP,
    "SortedMap": f"{_MAP} comparator firstKey headMap lastKey subMap tailMap",
    "Entry": "getKey getValue setValue",
    "CharSequence": "charAt chars isEmpty length subSequence",
    **dict.fromkeys(("Cloneable", "Serializable", "RandomAccess"), ""),
    "Runnable": "run",
    "Callable": "call",
    "Supplier": "get",
    "ActionListener": "actionPerformed",
    **dict.fromkeys(("AutoCloseable", "Closeable"), "close"),
    **dict.fromkeys(("Function", "BiFunction", "UnaryOperator", "BinaryOperator"), "apply andThen compose"),
    **dict.fromkeys(("Predicate", "BiPredicate", "IntPredicate"), "test and or negate"),
    **dict.fromkeys(("Consumer", "BiConsumer"), "accept andThen"),
}


def is_interface_method(member: Member, declared: DeclaredClass, binding: Binding) -> bool:
    """Whether one of the interfaces of `declared` has this method. Of a library's, only its mark can tell."""
    for interface in _interfaces(declared, binding):
        names = _methods_of(interface, binding)
        if member.overrides if names is None else words(member.plain_name) in map(words, names):
            return True
    return False


def _methods_of(interface: str, binding: Binding) -> list[str] | None:
    if interface in binding.rubric.classes:
        return [member.name for member in binding.rubric.classes[interface].members]
    if supplied := next((found for found in binding.program.supplied if found.name == interface), None):
        lineage = binding.lineage(supplied)
        parents = (kind.name for found in lineage for kind in found.implements or ())
        inherited = [name for parent in parents for name in _OF_THE_JDK.get(parent, "").split()]
        return [*inherited, *(member.plain_name for found in lineage for member in found.members)]
    return _OF_THE_JDK[interface].split() if interface in _OF_THE_JDK else None


def _interfaces(declared: DeclaredClass, binding: Binding) -> Iterator[str]:
    """The interfaces that the rubric gives a class, also by way of its parents."""
    for parent in filter(None, (declared.extends, *declared.implements)):
        if parent in declared.implements or declared.kind == "interface":
            yield parent.name
        if parent.name in binding.rubric.classes:
            yield from _interfaces(binding.rubric.classes[parent.name], binding)
