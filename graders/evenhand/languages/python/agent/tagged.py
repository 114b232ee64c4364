"""Library values that travel as a kind and a text. Their modules are slow to import, so that waits until one comes."""

from __future__ import annotations

import io

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

KINDS = {
    "bytes": "bytes",
    "bytearray": "bytes",
    "decimal.Decimal": "decimal",
    "fractions.Fraction": "fraction",
    "datetime.date": "date",
    "datetime.time": "time",
    "datetime.datetime": "datetime",
    "datetime.timedelta": "duration",
}


def text_of(value: Any, kind: str) -> str:
    if kind == "bytes":
        return str(value.hex())
    if kind == "duration":
        return str(value // value.resolution)
    return str(value if kind in ("decimal", "fraction") else value.isoformat())


def value_of(kind: str, text: str) -> object:
    match kind:
        case "bytes":
            return bytes.fromhex(text)
        case "reader":
            return io.StringIO(text)
        case "stream":
            return io.BytesIO(bytes.fromhex(text))
        case "file":
            return open(text, encoding="utf-8")  # noqa: PTH123
        case "path":
            return __import__("pathlib").Path(text)
        case "decimal":
            return __import__("decimal").Decimal(text)
        case "fraction":
            return __import__("fractions").Fraction(text)
        case "duration":
            return __import__("datetime").timedelta(microseconds=int(text))
    return getattr(__import__("datetime"), kind).fromisoformat(text)
