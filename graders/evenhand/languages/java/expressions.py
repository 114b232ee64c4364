"""Library values, as Java source that needs no import. Each matches what the agent's Tagged.java makes."""

from datetime import UTC, datetime

from evenhand.languages.java.signatures import quoted
from evenhand.proxy.protocol import Tagged

# Interfaces behind which a student's own class may hide.
LIBRARY = ("Iterator", "ListIterator", "Iterable", "Comparator", "Function", "Predicate", "Supplier", "Runnable")
_MOMENTS = {
    "Date": "java.util.Date.from({}.toInstant())",
    "Instant": "{}.toInstant()",
    "OffsetDateTime": "{}",
    "ZonedDateTime": "{}.toZonedDateTime()",
}


def constant(wire: Tagged, wanted: str) -> str:
    """A value, for a parameter whose type has the name `wanted`."""
    text = quoted(wire.text)
    match wire.kind:
        case "bytes":
            return _bytes(wire.text)
        case "decimal":
            return repr(float(wire.text)) if wanted.lower() == "double" else f"new java.math.BigDecimal({text})"
        case "date" | "datetime" if wanted in _MOMENTS or wire.kind == "datetime":
            return _moment(datetime.fromisoformat(wire.text), wanted)
        case "date" | "time":
            return f"java.time.Local{wire.kind.title()}.parse({text})"
        case "duration":
            return f"java.time.Duration.of({wire.text}L, java.time.temporal.ChronoUnit.MICROS)"
        case "path":
            return f"new java.io.File({text})" if wanted == "File" else f"java.nio.file.Path.of({text})"
        case "file" if wanted == "FileReader":
            return f"new java.io.FileReader({text})"
        case "file":
            return _input(f"new java.io.FileInputStream({text})", wanted)
        case "stream":
            return _input(f"new java.io.ByteArrayInputStream({_bytes(wire.text)})", wanted)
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
