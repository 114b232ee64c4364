"""What the library types that a rubric may declare stand for, in any language."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from evenhand.rubric.signature import Type

VALUES: dict[str, type] = {
    **dict.fromkeys(("LocalDateTime", "ZonedDateTime", "OffsetDateTime", "Instant", "datetime"), datetime),
    **dict.fromkeys(("LocalDate", "Date", "date"), date),
    **dict.fromkeys(("LocalTime", "time"), time),
    **dict.fromkeys(("Duration", "timedelta"), timedelta),
    **dict.fromkeys(("BigDecimal", "Decimal"), Decimal),
    "bytes": bytes,
}
READERS = ("Scanner", "Reader", "BufferedReader", "StringReader", "FileReader", "Readable", "InputStream")
PATHS = ("File", "Path")
ITERATORS = ("Iterator", "ListIterator", "Stream")
# The methods of Java's usual functional interfaces. In Python, each is a call of the function itself.
CALLS = ("apply", "applyAsInt", "applyAsDouble", "test", "compare", "accept", "get", "run", "call")

# The parameters, then the result. A digit stands for that type argument.
_SHAPES = {
    "Comparator": "0 0 double",
    "Function": "0 1",
    "BiFunction": "0 1 2",
    "UnaryOperator": "0 0",
    "BinaryOperator": "0 0 0",
    "Predicate": "0 boolean",
    "BiPredicate": "0 1 boolean",
    "Consumer": "0 void",
    "BiConsumer": "0 1 void",
    "Supplier": "0",
    "Runnable": "void",
    "IntPredicate": "int boolean",
    "IntUnaryOperator": "int int",
    "IntBinaryOperator": "int int int",
    "DoubleUnaryOperator": "double double",
    "DoubleBinaryOperator": "double double double",
    "ToIntFunction": "0 int",
    "ToDoubleFunction": "0 double",
}


@dataclass(frozen=True)
class Shape:
    """The types that a function takes and gives. None leaves one open."""

    parameters: tuple[Type | None, ...]
    result: Type | None


def shape_of(declared: Type | None) -> Shape | None:
    """The shape of one of Java's usual functional interfaces. None for any other type."""
    if declared is None or declared.name not in _SHAPES:
        return None
    words = _SHAPES[declared.name].split()
    *parameters, result = (argument_of(declared, int(word)) if word.isdigit() else Type(word) for word in words)
    return Shape(tuple(parameters), result)


def argument_of(declared: Type | None, index: int = 0) -> Type | None:
    """One of a type's arguments, if it has that many."""
    arguments = (declared.arguments or ()) if declared else ()
    return arguments[index] if index < len(arguments) else None


def is_open(declared: Type | None) -> bool:
    """Whether any value at all fits."""
    return declared is None or declared.name == "Object" or len(declared.name) == 1


def is_bytes(declared: Type | None) -> bool:
    return declared is not None and str(declared) in ("byte[]", "bytes")
