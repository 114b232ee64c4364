"""Text, code and compared values, as lines that fit the terminal."""

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from evenhand.reports import wording
from evenhand.reports.difference import MOST_ROWS, Piece, Side, compare, item_rows, lengths, reveal
from evenhand.reports.terminal.wrap import fold
from evenhand.reports.text import clip, cut_after, cut_before, printable, split_lines
from evenhand.result import Check

_ASCII = {"█": "#", "░": "-", "·": "_", "↵": "\\n", "→": "\\t", "…": "...", "–": "-", "−": "-"}
_GUTTER, _WIDEST = 12, 110


class Lines:
    """Makes lines for one console. No single part takes more than `depth` of them."""

    def __init__(self, console: Console, depth: int, *, roomy: bool) -> None:
        self.console, self.depth, self.roomy = console, depth, roomy
        self.width = max(30, min(console.width, _WIDEST))
        self.room = self.width - _GUTTER

    def values(self, check: Check) -> Iterator[Text]:
        if check.expected_items is not None and check.actual_items is not None:
            yield from self.sequences(check)
        elif check.expected is not None and check.actual is not None:
            yield from self.comparison(check.expected, check.actual)
        else:
            for label, value in (("Expected", check.expected), ("Actual", check.actual)):
                if value is not None:
                    yield from self.labelled(label, self.wrapped(self.pieces(reveal(value))))

    def program(self, code: str) -> list[Text]:
        """A reproduction, in whole statements. If it is too long the first ones go, since the last one fails."""
        lines = split_lines(self.text(code).plain)
        statements = [self.wrapped(self.text("\n".join(fold(line, self.room)), "cyan")) for line in lines]
        is_too_long, left_out = sum(map(len, statements)) > self.depth + 1, 0
        while is_too_long and statements[1:] and (sum(map(len, statements)) > self.depth or not lines[left_out]):
            statements, left_out = statements[1:], left_out + 1
        gap = [self.text(f"… {wording.count(left_out, 'earlier line')}", "dim")] if left_out else []
        return [*gap, *(row for statement in statements for row in statement)]

    def comparison(self, expected: str, actual: str) -> Iterator[Text]:
        comparison = compare(expected, actual)
        before = self.pieces(comparison.actual.before)
        tails = [self.tail(comparison.expected, "green"), self.tail(comparison.actual, "red")]
        if before.cell_len + max(tail.cell_len for tail in tails) > self.room and before.cell_len > self.room // 2:
            while before.cell_len > self.room // 2:
                before = before[cut_after(before.plain, 1) :]
            before = self.text("…", "dim") + before
        for label, tail in zip(("Expected", "Actual"), tails, strict=True):
            line = before + tail or self.text("(nothing)", "dim")
            yield from self.labelled(label, [self.fit(line, self.room)] if comparison.remark else self.wrapped(line))
        if comparison.remark:
            carets = "^" * max(1, min(self.pieces(comparison.actual.marked).cell_len, self.room - before.cell_len))
            pointer = Text.assemble(
                " " * before.cell_len, (carets, "bold red"), self.text(comparison.legend_text, "dim")
            )
            yield from self.labelled("", [self.fit(pointer, self.room)])
            if self.roomy:
                yield from self.field("", comparison.remark, "dim")

    def tail(self, side: Side, colour: str) -> Text:
        return self.pieces(side.marked, f"bold underline {colour}") + self.pieces(side.after)

    def sequences(self, check: Check) -> Iterator[Text]:
        rows, (expected, actual) = item_rows(check, min(max(self.depth, 4), MOST_ROWS)), lengths(check)
        table = [(Text(f"Expected ({expected:,})", "dim"), Text(f"Actual ({actual:,})", "dim"))]
        table += [(self.item(row.expected), self.item(row.actual)) for row in rows]
        column = min(max(left.cell_len for left, _ in table), self.room // 2 - 2)
        for row, (left, right) in zip([None, *rows], table, strict=True):
            left = self.fit(left, column)
            line = self.fit(Text.assemble(left, " " * (column + 3 - left.cell_len), right), self.room)
            if row and row.kind == "gap":
                yield from self.field("", f"… {row.note}", "dim")
            else:
                yield from self.labelled(row.kind if row and row.kind != "same" else "", [line], "bold red")

    def item(self, item: tuple[int, str] | None) -> Text:
        return Text.assemble((f"[{item[0]}] ", "dim"), self.pieces(reveal(item[1]))) if item else Text()

    def field(self, label: str, value: str | None, style: str = "") -> Iterator[Text]:
        if value:
            yield from self.labelled(label, self.wrapped(self.text(value.rstrip("\n"), style)))

    def labelled(self, label: str, rows: list[Text], style: str = "dim") -> Iterator[Text]:
        for index, row in enumerate(rows):
            head = "" if index else f"  {label}"
            yield Text.assemble((head, style), " " * (_GUTTER - len(head)), row)

    def indented(self, text: Text) -> Iterator[Text]:
        return (Text("  ") + line for line in self.wrapped(text, self.width - 2))

    def wrapped(self, text: Text, width: int = 0) -> list[Text]:
        """The text wrapped to `width`, with its middle left out if it takes too many lines."""
        lines = list(text.wrap(self.console, width or self.room, overflow="fold", tab_size=4))
        if len(lines) <= self.depth + 1:
            return lines
        head, left_out = self.depth // 2, len(lines) - self.depth
        # No number is given: these are rows of the screen, and the text may have been trimmed before.
        return [*lines[:head], self.text("… more lines", "dim"), *lines[head + left_out :]]

    def fit(self, text: Text, width: int = 0) -> Text:
        """The text on one line."""
        line, width = Text(" ").join(text.split()), width or self.width
        line.expand_tabs(4)
        if line.cell_len > width:
            ellipsis = self.text("…")
            whole = line.plain
            line.truncate(max(1, width - len(ellipsis)), overflow="crop")
            line = line[: cut_before(whole, len(line))]
            line.rstrip()
            line += ellipsis
        return line

    def pieces(self, pieces: list[Piece], style: str = "") -> Text:
        return Text.assemble(*(self.text(piece.text, style or ("dim" if piece.symbol else "")) for piece in pieces))

    def text(self, words: str, style: str = "") -> Text:
        """Any text, made safe to print: no escape codes, and nothing that the console cannot encode."""
        words, encoding = printable(clip(words, 20_000)), self.console.encoding
        if not encoding.startswith("utf"):
            words = words.translate(str.maketrans(_ASCII)).encode(encoding, "backslashreplace").decode(encoding)
        return Text.assemble((words, style))
