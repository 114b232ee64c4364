"""Students' text, made safe to show."""

import re

_UNUSUAL = re.compile(r"[^\n\t -~]")
_LINE_END = re.compile(r"\r\n?|\n")
# Python counts these as printable, yet they leave no mark of their own.
_BLANK = re.compile("[\u034f\u115f\u1160\u2800\u3164\ufe00-\ufe0f\uffa0]")


def code_point(character: str) -> str:
    return f"U+{ord(character):04X}"


def is_invisible(character: str) -> bool:
    return not character.isprintable() or bool(_BLANK.match(character))


def printable(text: str) -> str:
    """Spell out what a page or a terminal would obey, drop or choke on: escape codes, NUL, lone surrogates."""
    return _UNUSUAL.sub(
        lambda found: found[0] if found[0].isprintable() else f"<{code_point(found[0])}>", text.replace("\r\n", "\n")
    )


def split_lines(text: str) -> list[str]:
    """Lines as a compiler counts them. `str.splitlines` would also break at a form feed."""
    lines = _LINE_END.split(text)
    return lines if lines[-1] else lines[:-1]


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}… ({len(text) - length:,} more characters)"
