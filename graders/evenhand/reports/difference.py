"""The difference between an expected and an actual value, as data for any output to draw."""

import re
import unicodedata
from difflib import SequenceMatcher
from itertools import groupby, zip_longest
from typing import Literal, NamedTuple

from evenhand.reports.text import code_point, cut_after, cut_before, is_invisible
from evenhand.reports.wording import count
from evenhand.result import Check

_WORD = re.compile(r"\w{1,30}|.", re.DOTALL)
_SYMBOLS = {" ": "·", "\n": "↵", "\t": "→"}
_NAMES = {" ": "a space", "\n": "a line break", "\t": "a tab", "\r": "a carriage return", "": "nothing more"}
_CHARACTERS_BEFORE, _CHARACTERS_AFTER = 300, 600
_ITEMS_AROUND, _ITEMS_COMPARED = 2, 300
MOST_ROWS = 40


class Piece(NamedTuple):
    """Text to draw. A symbol stands for something that cannot be seen."""

    text: str
    symbol: bool = False


class Side(NamedTuple):
    """One value, cut around its first difference. `marked` is empty where the other value has something extra."""

    before: list[Piece]
    marked: list[Piece]
    after: list[Piece]


class Comparison(NamedTuple):
    """Two values, each cut around the first difference, with a remark on it and a legend of symbols."""

    expected: Side
    actual: Side
    differs: bool
    remark: str
    legend: dict[str, str]

    @property
    def legend_text(self) -> str:
        return "".join(f"  {symbol} is {meaning}" for symbol, meaning in self.legend.items())


class ItemPair(NamedTuple):
    """One line of two sequences side by side. An item comes with its position, counted from 0."""

    kind: Literal["same", "different", "missing", "extra", "gap"]
    expected: tuple[int, str] | None = None
    actual: tuple[int, str] | None = None
    note: str = ""


_REST = ItemPair("gap", note="the rest is not shown")


def compare(expected: str, actual: str) -> Comparison:
    """Mark the first words that differ, and keep only the text around them."""
    differs = expected != actual
    shorter = min(len(expected), len(actual))
    at = next((i for i in range(shorter) if expected[i] != actual[i]), shorter) if differs else 0
    start, end = cut_after(expected, max(0, at - _CHARACTERS_BEFORE)), at + _CHARACTERS_AFTER
    ours, theirs = (_WORD.findall(text[start : cut_before(text, end)]) for text in (expected, actual))
    first = next((i for i, (one, other) in enumerate(zip_longest(ours, theirs)) if one != other), len(ours))
    opcodes = SequenceMatcher(None, ours[first : first + 60], theirs[first : first + 60]).get_opcodes()
    _, _, our_words, _, their_words = opcodes[0] if opcodes else ("", 0, 0, 0, 0)
    nature = _nature(expected, actual) if differs else ""
    # An expectation may be a sentence, such as "a number below 13". Its spaces and its letters explain nothing.
    alike = differs and bool(nature or SequenceMatcher(None, expected[start:end], actual[start:end]).ratio() > 0.6)
    # In two short sentences that have little in common, the first difference tells nothing.
    differs &= alike or " " not in expected or "\n" in expected or len(expected) > _CHARACTERS_BEFORE
    legend: dict[str, str] = {}

    def side(text: str, words: list[str], length: int) -> Side:
        before, marked, after = map("".join, (words[:first], words[first : first + length], words[first + length :]))
        before, after = f"…{before}" if start else before, f"{after}…" if len(text) > end else after
        pieces = _reveal(before + marked + after, alike, legend)
        cut, resume = len(before), len(before) + len(marked)
        return Side(_joined(pieces[:cut]), _joined(pieces[cut:resume]), _joined(pieces[resume:]))

    remark = f"{nature}{_first_difference(expected, actual, at)}" if alike and (nature or shorter > 6) else ""
    return Comparison(side(expected, ours, our_words), side(actual, theirs, their_words), differs, remark, legend)


def reveal(text: str) -> list[Piece]:
    """One value with its invisible characters shown."""
    if len(text) > _CHARACTERS_AFTER:
        text = f"{text[: cut_before(text, _CHARACTERS_AFTER)]}…"
    return _joined(_reveal(text, False, {}))


def lengths(check: Check) -> tuple[int, int]:
    """How many items were expected, and how many came. The check may hold only the first of them."""
    return check.expected_count or len(check.expected_items or ()), check.actual_count or len(check.actual_items or ())


def item_rows(check: Check, limit: int = MOST_ROWS) -> list[ItemPair]:
    """The check's two sequences, side by side."""
    expected, actual = check.expected_items or [], check.actual_items or []
    rows = line_up(expected, actual, limit)
    if lengths(check) == (len(expected), len(actual)) or _REST in rows:
        return rows
    # At the cut, an item may lack its partner only because the partner was not kept.
    while len(rows) > 1 and rows[-1].kind in ("missing", "extra") and len(expected) == len(actual):
        rows.pop()
    return [*rows[: limit - 1], _REST]


def line_up(expected: list[str], actual: list[str], limit: int = MOST_ROWS) -> list[ItemPair]:
    """Pair the items of two sequences in at most `limit` rows, folding long runs that agree."""
    agreed = next((i for i, (one, other) in enumerate(zip_longest(expected, actual)) if one != other), len(expected))
    end = agreed + _ITEMS_COMPARED
    ours, theirs = list(enumerate(expected[:end])), list(enumerate(actual[:end]))
    in_place = [_pair(*items) for items in zip_longest(ours, theirs)]
    aligned = in_place[:agreed]
    matcher = SequenceMatcher(None, expected[agreed:end], actual[agreed:end], autojunk=False)
    for _, i, i_end, j, j_end in matcher.get_opcodes():
        pairs = zip_longest(ours[agreed + i : agreed + i_end], theirs[agreed + j : agreed + j_end])
        aligned += [_pair(*items) for items in pairs]
    # A chance match far along would make all that comes before it look missing.
    rows = min(aligned, in_place, key=lambda rows: sum(row.kind != "same" for row in rows))
    if cut_short := max(len(expected), len(actual)) > end:
        # Near the cut, an item may lack its partner only because the partner lies beyond it.
        rows = rows[: agreed + _ITEMS_COMPARED // 2]
    rows = _folded(rows, around=_ITEMS_AROUND if limit > 8 else 1)
    if cut_short or len(rows) > limit:
        return [*rows[: limit - 1], _REST]
    return rows


def _pair(one: tuple[int, str] | None, other: tuple[int, str] | None) -> ItemPair:
    if one and other:
        return ItemPair("same" if one[1] == other[1] else "different", one, other)
    return ItemPair("missing" if one else "extra", one, other)


def _folded(rows: list[ItemPair], around: int) -> list[ItemPair]:
    runs = [list(run) for _, run in groupby(rows, lambda row: row.kind == "same")]
    folded: list[ItemPair] = []
    for run in runs:
        head = around if run is not runs[0] or len(runs) == 1 else 0
        tail = around if run is not runs[-1] else 0
        skipped = len(run) - head - tail
        if run[0].kind == "same" and skipped > 1:
            folded += [*run[:head], ItemPair("gap", note=count(skipped, "matching item")), *run[head + skipped :]]
        else:
            folded += run
    return folded


def _reveal(text: str, every_space: bool, legend: dict[str, str]) -> list[Piece]:
    """A piece for each character. The symbols used are added to `legend`."""
    pieces = []
    for previous, character, following in zip(f" {text}", text, f"{text[1:]} ", strict=False):
        stray_space = character == " " and (every_space or previous.isspace() or following.isspace())
        if stray_space or is_invisible(character):
            symbol = _SYMBOLS.get(character) or f"<{code_point(character)}>"
            legend[symbol] = _name(character)
            pieces.append(Piece(symbol, symbol=True))
        else:
            pieces.append(Piece(character))
    return pieces


def _joined(pieces: list[Piece]) -> list[Piece]:
    joined: list[Piece] = []
    for symbol, run in groupby(pieces, lambda piece: piece.symbol):
        texts = [piece.text for piece in run]
        joined += [Piece(text, symbol) for text in (texts if symbol else ["".join(texts)])]
    return joined


def _name(character: str) -> str:
    if character in _NAMES:
        return _NAMES[character]
    if is_invisible(character):
        return f"an invisible {unicodedata.name(character, 'character').lower()}"
    # The code point tells apart letters that look the same.
    return f'"{character}"' if character.isascii() else f'"{character}" ({code_point(character)})'


def _nature(expected: str, actual: str) -> str:
    if "".join(expected.split()) == "".join(actual.split()):
        return "Only the white space differs. "
    return "Only upper and lower case differ. " if expected.lower() == actual.lower() else ""


def _first_difference(expected: str, actual: str, at: int) -> str:
    line = expected.count("\n", 0, at) + 1
    where = f", in line {line}" if line > 1 else ""
    return f"First difference{where}: expected {_name(expected[at : at + 1])}, got {_name(actual[at : at + 1])}."
