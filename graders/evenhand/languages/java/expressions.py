"""Writes values as Java source that needs no import."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime

from evenhand.languages.java.access import Access
from evenhand.languages.java.analysis.tokens import KEYWORDS, quoted
from evenhand.proxy.protocol import Callback, Hexadecimal, Items, NonFinite, Pairs, Ref, Static, Tagged, Value
from evenhand.rubric.signature import Type

_TAKEN = KEYWORDS | {"args", "i", "java", "error", "item"}
_NON_FINITE = {"nan": "NaN", "inf": "POSITIVE_INFINITY", "-inf": "NEGATIVE_INFINITY"}
_NUMBERS = {"long": "{}L", "float": "{}f", "short": "(short) {}", "byte": "(byte) {}"}
_OF_JAVA_UTIL = ("List", "Set", "Map", "Collection", "Queue", "Deque", "Iterator", "Comparator", "Random", "Scanner")
_USUAL = {"linked": "LinkedList", "set": "LinkedHashSet"}  # by a collection's shape. Any other is an ArrayList
_CONCRETE = {
    **dict.fromkeys(("Queue", "Deque"), "LinkedList"),
    **dict.fromkeys(("Set", "HashSet"), "LinkedHashSet"),
    **dict.fromkeys(("SortedSet", "NavigableSet"), "TreeSet"),
    **dict.fromkeys(("SortedMap", "NavigableMap"), "TreeMap"),
    **{name: name for name in ("ArrayList", "LinkedList", "ArrayDeque", "Vector", "TreeSet", "TreeMap")},
}
_MOMENTS = {
    "Date": "java.util.Date.from({}.toInstant())",
    "Instant": "{}.toInstant()",
    "OffsetDateTime": "{}",
    "ZonedDateTime": "{}.toZonedDateTime()",
}


class Expressions:
    """Writes the values of one reproduction, and remembers the variables that hold its objects."""

    def __init__(self, access: Access) -> None:
        self._access = access
        self._names: Counter[str] = Counter()
        self.objects: dict[int, str] = {}  # each one's expression, by its number
        self.loans: dict[Tagged, str] = {}
        self.reflected = {member: self.variable("member") for member in access.out_of_reach}

    def variable(self, name: str) -> str:
        """A new variable's name: `name`, with a number if that is taken."""
        self._names[name] += 1
        count = self._names[name]
        if count == 1 and name not in _TAKEN and name not in self._access.hierarchy.named:
            return name
        return f"{name}_{count}" if name[-1].isdigit() else f"{name}{count}"

    def remember(self, value: Value, variable: str, kind: Type | None) -> None:
        """Note how to reach each object within `value`, now that `variable` holds it."""
        for ref, expression in _routes(value, variable, kind):
            if expression != variable and (found := self._access.visible_class(ref.class_name)):
                expression = f"(({self._access.name_of(found.id)}) {expression})"
            self.objects.setdefault(ref.number, expression)

    def write(self, value: Value, wanted: Type | None = None) -> str:
        name = wanted.name if wanted else ""
        match value:
            case Ref(number):
                return self.objects.get(number, "...")  # only a function of the check's was given it
            case Callback():
                return f"function{value.loan}"
            case Tagged():
                return self.loans.get(value) or _library_value(value, name)
            case _ if wanted and name == "Optional":
                return f"java.util.Optional.ofNullable({self.write(value, _argument(wanted, 0))})"
            case Hexadecimal(digits):
                return f'new java.math.BigInteger("{digits}", 16)'
            case int() if name == "BigInteger" or not -(2**63) <= value < 2**63:
                return f'new java.math.BigInteger("{value}")'
            case Static():
                return self._constant(value)
            case Items() | Pairs():
                return self._container(value, wanted)
        return _scalar(value, wanted)

    def raw_type(self, kind: Type | None) -> str:
        """A type without its arguments, as a cast or a class literal needs it."""
        if kind and kind.name == "[]":
            return f"{self.raw_type(_argument(kind, 0))}[]"
        if kind is None or len(kind.name) == 1:
            return "Object"
        if found := self._access.hierarchy.named.get(kind.name):
            return self._access.name_of(found.id)
        return f"java.util.{kind.name}" if kind.name.endswith(_OF_JAVA_UTIL) else kind.name

    def full_type(self, kind: Type | None) -> str | None:
        """A type with its arguments, unless it holds a type variable."""
        inner = [self.full_type(argument) for argument in kind.arguments or ()] if kind else []
        if kind is None or len(kind.name) == 1 or None in inner:
            return None
        listed = ", ".join(filter(None, inner))
        if kind.name == "[]":
            return f"{listed}[]"
        return f"{self.raw_type(kind)}<{listed}>" if inner else self.raw_type(kind)

    def _constant(self, constant: Static) -> str:
        member = self._access.member_of(constant)
        if member in self.reflected:
            return f"({self.raw_type(member.type)}) {self.reflected[member]}.get(null)"
        return f"{self._access.name_of(constant.class_id)}.{constant.name}"

    def _container(self, value: Items | Pairs, wanted: Type | None) -> str:
        first, second = _argument(wanted, 0), _argument(wanted, 1)
        usual = "LinkedHashMap" if isinstance(value, Pairs) else _USUAL.get(value.shape, "ArrayList")
        concrete = f"new java.util.{_CONCRETE.get(wanted.name if wanted else '', usual)}<>"
        if isinstance(value, Pairs):
            pairs = (f"{self.write(key, first)}, {self.write(item, second)}" for key, item in value.pairs)
            entries = ", ".join(f"java.util.Map.entry({pair})" for pair in pairs)
            return f"{concrete}(java.util.Map.ofEntries({entries}))" if entries else f"{concrete}()"
        listed = ", ".join(self.write(item, first) for item in value.items)
        if wanted and wanted.name == "[]":
            return f"new {self.raw_type(wanted)} {{{listed}}}"
        if value.items == (None,):
            return f"{concrete}(java.util.Collections.singleton(null))"
        maker = "Arrays.asList" if None in value.items else "List.of"
        return f"{concrete}(java.util.{maker}({listed}))" if listed else f"{concrete}()"


def any_value(wanted: Type | None) -> str:
    """Some value of a type, where it does not matter which."""
    name = wanted.unboxed if wanted else ""
    is_number = name in ("int", "double", *_NUMBERS)
    return _scalar(0 if is_number else {"boolean": False, "char": " ", "String": ""}.get(name), wanted)


def _argument(kind: Type | None, index: int) -> Type | None:
    """One of a type's arguments, if it has that many."""
    return kind.arguments[index] if kind and kind.arguments and index < len(kind.arguments) else None


def _scalar(value: object, wanted: Type | None) -> str:
    name = wanted.unboxed if wanted else ""
    match value:
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case str():
            return quoted(value, "'" if name == "char" and len(value) == 1 else '"')
        case NonFinite(text):
            return f"{'Float' if name == 'float' else 'Double'}.{_NON_FINITE[text]}"
        case int() | float() if name == "double":
            return repr(float(value))
    is_long = isinstance(value, int) and not -(2**31) <= value < 2**31
    return _NUMBERS.get(name, "{}L" if is_long else "{}").format(value)


def _routes(value: Value, expression: str, kind: Type | None) -> Iterator[tuple[Ref, str]]:
    """Each object within a value, and how to reach it from the `expression` for the whole."""
    match value:
        case Ref():
            yield value, expression
        case Items(_, items):
            name = kind.name if kind else "List"
            pattern = {"[]": "{}[{}]", "List": "{}.get({})", "ArrayList": "{}.get({})"}.get(name, "{}.toArray()[{}]")
            for index, item in enumerate(items):
                yield from _routes(item, pattern.format(expression, index), _argument(kind, 0))
        case Pairs(pairs):
            for index, (key, item) in enumerate(pairs):
                yield from _routes(key, f"{expression}.keySet().toArray()[{index}]", _argument(kind, 0))
                yield from _routes(item, f"{expression}.values().toArray()[{index}]", _argument(kind, 1))


def _library_value(value: Tagged, wanted: str) -> str:
    """As the agent's Tagged.java makes it, for a parameter whose type has the name `wanted`."""
    text = quoted(value.text)
    match value.kind:
        case "bytes":
            return _bytes(value.text)
        case "decimal":
            return repr(float(value.text)) if wanted.lower() == "double" else f"new java.math.BigDecimal({text})"
        case "date" | "datetime" if wanted in _MOMENTS or value.kind == "datetime":
            return _moment(datetime.fromisoformat(value.text), wanted)
        case "date" | "time":
            return f"java.time.Local{value.kind.title()}.parse({text})"
        case "duration":
            return f"java.time.Duration.of({value.text}L, java.time.temporal.ChronoUnit.MICROS)"
        case "path":
            return f"new java.io.File({text})" if wanted == "File" else f"java.nio.file.Path.of({text})"
        case "file" if wanted == "FileReader":
            return f"new java.io.FileReader({text})"
        case "file":
            return _input(f"new java.io.FileInputStream({text})", wanted)
        case "stream":
            return _input(f"new java.io.ByteArrayInputStream({_bytes(value.text)})", wanted)
        case "reader" if wanted == "Scanner":
            return f"new java.util.Scanner({text})"
        case "reader" if wanted.endswith("InputStream"):
            return f"new java.io.ByteArrayInputStream({text}.getBytes())"
        case "reader":
            reader = f"new java.io.StringReader({text})"
            return reader if wanted == "StringReader" else f"new java.io.BufferedReader({reader})"
    return text


def _bytes(digits: str) -> str:
    values = memoryview(bytes.fromhex(digits)).cast("b")
    return f"new byte[] {{{', '.join(map(str, values))}}}"


def _moment(moment: datetime, wanted: str) -> str:
    if wanted not in _MOMENTS and (moment.tzinfo is None or wanted == "LocalDateTime"):
        return f'java.time.LocalDateTime.parse("{moment.replace(tzinfo=None).isoformat()}")'
    zoned = moment.replace(tzinfo=moment.tzinfo or UTC).isoformat()
    return _MOMENTS.get(wanted, _MOMENTS["ZonedDateTime"]).format(f'java.time.OffsetDateTime.parse("{zoned}")')


def _input(stream: str, wanted: str) -> str:
    if wanted.endswith("InputStream"):
        return stream
    if wanted == "Scanner":
        return f"new java.util.Scanner({stream})"
    return f"new java.io.BufferedReader(new java.io.InputStreamReader({stream}))"
