"""Students' text, made safe to show."""

import re
from itertools import chain

_UNUSUAL = re.compile(r"[^\n\t -~]")
_SPACE = re.compile(r"[\s·↵→]")  # and the symbols that stand for it
_WORD = re.compile(r"\w+")
_LONGEST_WORD = 40
_LINE_END = re.compile(r"\r\n?|\n")
# Python counts these as printable, yet they leave no mark of their own.
_BLANK = re.compile("[\u034f\u115f\u1160\u2800\u3164\ufe00-\ufe0f\uffa0]")


def code_point(character: str) -> str:
    return f"U+{ord(character):04X}"


def is_invisible(character: str) -> bool:
    return not character.isprintable() or bool(_BLANK.match(character))


def printable(text: str) -> str:
    """Spell out what a page or a terminal would obey, drop or choke on: escape codes, NUL, lone surrogates."""
    if text.isprintable():
        return text
    return _UNUSUAL.sub(
        lambda found: found[0] if found[0].isprintable() else f"<{code_point(found[0])}>", text.replace("\r\n", "\n")
    )


def split_lines(text: str) -> list[str]:
    """Lines as a compiler counts them. `str.splitlines` would also break at a form feed."""
    lines = _LINE_END.split(text)
    return lines if lines[-1] else lines[:-1]


def clip(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    end = cut_before(text, length)
    return f"{text[:end]}… ({len(text) - end:,} more characters)"


def cut_before(text: str, position: int) -> int:
    """The last place up to `position` that is not inside a word. Only a run too long to be a word is cut."""
    return _first_break(text, range(position, max(0, position - _LONGEST_WORD), -1), position)


def cut_after(text: str, position: int) -> int:
    """The same, from `position` on."""
    return _first_break(text, range(position, position + _LONGEST_WORD), position)


def _first_break(text: str, places: range, default: int) -> int:
    """Beside a space if possible, so that `deck.size` and `can't` stay whole; else beside any other sign."""
    pairs = {place: text[place - 1 : place + 1] if place else "" for place in places}
    spaces = (place for place, pair in pairs.items() if len(pair) < 2 or _SPACE.search(pair))
    signs = (place for place, pair in pairs.items() if not _WORD.fullmatch(pair))
    return next(chain(spaces, signs), default)
