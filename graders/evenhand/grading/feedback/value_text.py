"""A check's values, as text for a student."""

import re
from datetime import date, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

from evenhand.languages.base import Language
from evenhand.proxy.codec.values import Described, HugeInteger, Maybe, in_words, is_approximate
from evenhand.proxy.fault import UNSET

_LONGEST_VALUE = 4000
_LONGEST_WORD = 200
_LONGEST_INTEGER = 14_000  # bits: Python refuses to print many more


def show(value: Any, language: Language) -> str:
    """A value as the student's language would print it."""

    def text(part: Any) -> str:
        return show(part, language)

    match value:
        case _ if value is UNSET:
            return ""
        case None | bool():
            return language.keywords[value]
        case _ if is_approximate(value):
            return in_words(value, text)
        case Described():
            return value.words
        case str():
            return trimmed(str.__str__(value))
        case date() | time() | timedelta() | Decimal() | Fraction():
            return trimmed(str(value))
        case Maybe():
            return text(value.value)
        case list() | tuple():
            return trimmed(f"[{', '.join(map(text, value))}]")
        case set() | frozenset():
            return trimmed(f"{{{', '.join(sorted(map(text, value)))}}}")
        case dict():
            return trimmed(f"{{{', '.join(f'{text(key)}: {text(item)}' for key, item in value.items())}}}")
        case int() if value.bit_length() > _LONGEST_INTEGER:
            return repr(HugeInteger(value))
    return trimmed(repr(value))


def trimmed(text: str) -> str:
    """A long text without its middle. It is cut between words, unless a word is very long."""
    if len(text) <= _LONGEST_VALUE:
        return text
    half = _LONGEST_VALUE // 2
    head = re.sub(rf"\s\S{{0,{_LONGEST_WORD}}}\Z", "", text[: half + 1])
    tail = re.sub(rf"\A\S{{0,{_LONGEST_WORD}}}\s", "", text[-half - 1 :])
    return f"{head}\n… {len(text) - len(head) - len(tail):,} characters left out …\n{tail}"
