"""Library values that travel as a kind and a text: dates, bytes, exact numbers, paths and readers."""

import io
import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import PurePath
from typing import Any

from evenhand.proxy.client.loans import Loans
from evenhand.proxy.codec.library_types import PATHS, READERS, VALUES
from evenhand.proxy.codec.values import Bytes, ExactDecimal
from evenhand.proxy.protocol import Tagged
from evenhand.rubric.signature import Type

_LARGEST_EXPONENT = 100_000  # beyond this, a sum of two decimals could fill the grader's memory


def tagged(value: Any, declared: Type | None, loans: Loans) -> Tagged | None:
    """A check's value, if it is of one of these kinds or is declared as one."""
    name = declared.name if declared else ""
    match value:
        case str() if name in READERS:
            return Tagged("reader", value)
        case str() if name in PATHS:
            return _path(PurePath(value), name)
        case PurePath():
            return _path(value, name)
        case io.StringIO():
            return Tagged("reader", value.getvalue()[value.tell() :], loans.number_of(value))
        case io.BytesIO():
            return Tagged("stream", value.getvalue()[value.tell() :].hex(), loans.number_of(value))
        case bytes() | bytearray():
            return Tagged("stream" if name in READERS else "bytes", value.hex())
        case Decimal():
            return Tagged("decimal", str(value))
        case int() | float() | str() if VALUES.get(name) is Decimal:
            return Tagged("decimal", str(Decimal(str(value))))
        case Fraction():
            return Tagged("fraction", str(value))
        case datetime():
            return Tagged("datetime", value.isoformat())
        case date() | time():
            return Tagged("date" if isinstance(value, date) else "time", value.isoformat())
        case timedelta():
            return Tagged("duration", str(value // timedelta.resolution))
    return None


def _path(path: PurePath, declared: str) -> Tagged:
    if path.is_absolute() or ".." in path.parts:
        raise ValueError(
            f"A submission cannot open {path}, which is outside its working folder. "
            f'Put the file there with files(work)["{path.name}"] = ..., and pass that name.'
        )
    return Tagged("file" if declared in READERS else "path", path.as_posix())


def untagged(wire: Tagged) -> Any:
    """What an agent sent, as a check holds it. Raises ValueError or LookupError if it has the wrong form."""
    try:
        return _READERS[wire.kind](wire.text)
    except ArithmeticError as error:
        raise ValueError(f"This is no {wire.kind}.") from error


def _decimal(text: str) -> Decimal | float:
    number = ExactDecimal(text)
    if not number.is_finite():
        return float(number)
    if abs(number.adjusted()) > _LARGEST_EXPONENT:
        raise OverflowError(text)
    return number


def _fraction(text: str) -> Fraction:
    if not re.fullmatch(r"-?\d+(/\d+)?", text):  # an exponent would be worked out in full
        raise ValueError(text)
    return Fraction(text)


_READERS: dict[str, Callable[[str], Any]] = {
    "bytes": Bytes.fromhex,
    "decimal": _decimal,
    "fraction": _fraction,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "datetime": datetime.fromisoformat,
    "duration": lambda text: timedelta(microseconds=int(text)),
}
