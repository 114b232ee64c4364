"""A result in the terminal. Everything is built as `Text`, so nothing in it is ever read as markup."""

from collections.abc import Iterator
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

from evenhand.reports import wording
from evenhand.reports.difference import Piece, Side, compare, line_up, reveal
from evenhand.reports.folding import fold
from evenhand.reports.plain import evidence, tell_findings
from evenhand.reports.text import clip, printable, split_lines
from evenhand.result import Check, Fix, Problem, Result, Section

_COLOURS = {"full": "green", "partial": "yellow", "none": "red", "waiting": "blue", "fault": "magenta"}
_ASCII = {"█": "#", "░": "-", "·": "_", "↵": "\\n", "→": "\\t", "…": "...", "–": "-"}
_GUTTER, _BAR, _WIDEST = 12, 10, 110
_OTHER_FIXES = 5
_PIPED_HEIGHT, _LINES_FOR_THE_CALLER = 42, 2
_DEPTHS, _UNCUT = (14, 10, 8, 6, 5, 4, 3), 200


def print_summary(result: Result, console: Console, *, everything: bool = False) -> None:
    """Print the score and what to fix first, on one screen; or, with `everything`, each failed check in full."""
    if everything:
        print_lines(list(Layout(result, console).everything(result.fixes())), console)
    else:
        print_lines(summary(result, console, result.fixes(), screen_height(console) - _LINES_FOR_THE_CALLER), console)


def screen_height(console: Console) -> int:
    return max(console.height, 24) if console.is_terminal else _PIPED_HEIGHT


def summary(result: Result, console: Console, fixes: list[Fix], height: int, headline: str = "") -> list[Text]:
    """As much about the first of `fixes` as `height` lines can hold."""
    layouts = (Layout(result, console, depth, headline) for depth in _DEPTHS)
    return next(filter(None, (layout.one_screen(fixes, height) for layout in layouts)))


def print_lines(lines: list[Text], console: Console) -> None:
    for line in lines:
        line.rstrip()
    page = Text("\n").join(lines)
    console.print(Text(page.plain) if console.no_color else page, soft_wrap=True)


class Layout:
    """Makes lines that fit the console. No single part of a check takes more than `depth` of them."""

    def __init__(self, result: Result, console: Console, depth: int = _UNCUT, headline: str = "") -> None:
        self.result, self.console, self.depth = result, console, depth
        self.headline = headline or wording.headline(result)
        self.width = max(30, min(console.width, _WIDEST))
        self.room = self.width - _GUTTER
        self.roomy = depth >= _DEPTHS[0]

    def one_screen(self, fixes: list[Fix], height: int) -> list[Text] | None:
        """None where a shallower layout has to be tried."""
        top, footer = list(self.score()), list(self.footer(list_notes=False))
        if not fixes:
            return top + footer
        top += [Text(), self.heading("Fix this first", fixes[0])]
        first, others = list(self.fix(fixes[0])), fixes[1:]
        spare = height - len(top) - len(footer) - bool(others)
        for_others = min(len(others), 3 if self.roomy else 1)
        if len(first) + for_others > spare:
            if self.depth != _DEPTHS[-1]:
                return None
            spare += bool(others)  # which give way, since the headline counts them
            if len(first) > spare:
                first = [*first[: max(3, spare - 1)], self.text("  … add --all for the rest", "dim")]
            return [*top, *first, *footer]
        spare = max(1, spare - len(first))
        shown = len(others) if len(others) <= min(spare, _OTHER_FIXES) else min(spare - 1, _OTHER_FIXES)
        rows = [self.one_line(fix) for fix in others[:shown]]
        if rest := len(others) - shown:
            rows.append(self.text(f"{'and ' * bool(shown)}{rest} more to fix", "dim"))
        return [*top, *first, *[Text()] * bool(rows), *self.labelled("Then", rows), *footer]

    def everything(self, fixes: list[Fix]) -> Iterator[Text]:
        yield from self.score()
        for index, fix in enumerate(fixes):
            yield from (Text(), self.heading("Then" if index else "Fix this first", fix), *self.fix(fix))
            for problem in self.result.problems:
                if fix.problem and problem is not fix.problem and problem.cause == fix.problem.cause:
                    yield from self.problem(problem)
            for _, check in fix.checks:
                if check is not wording.lead(fix):
                    yield from (Text(), *self.title(check), *self.check(check))
        for check in wording.grader_faults(self.result):
            yield from (Text(), *self.title(check), *self.check(check))
        yield from self.footer(list_notes=True)

    def score(self) -> Iterator[Text]:
        result = self.result
        yield self.fit(self.text(result.title, "bold") + self.text(f"  {result.submission} ({result.language})", "dim"))
        style = f"bold {_COLOURS[wording.standing(result)]}"
        score = self.text("No score" if result.score is None else f"Score {wording.points_of(result)}", style)
        yield from Text.assemble(score, "  ", self.headline).wrap(self.console, self.width)
        for caveat in wording.caveats(result):
            yield from self.text(caveat).wrap(self.console, self.width)
        yield from self.bars(result.sections)

    def bars(self, sections: list[Section]) -> Iterator[Text]:
        columns = 2 if len(sections) > 4 and self.width >= 76 else 1
        points = [self.text(f"{wording.number(each.score)}/{wording.number(each.max_score)}") for each in sections]
        widest = max((len(each) for each in points), default=0)
        titles = [self.text(each.title) for each in sections]
        room = min(max((each.cell_len for each in titles), default=0), self.width // columns - _BAR - widest - 5)
        cells = []
        for section, title, figure in zip(sections, titles, points, strict=True):
            filled = int(wording.share(section) * _BAR)
            title = self.fit(title, room)
            title.pad_right(room - title.cell_len)
            figure.pad_left(widest - len(figure))
            bar = self.text("█" * filled, _COLOURS[wording.standing(section)]), self.text("░" * (_BAR - filled), "dim")
            cells.append(Text.assemble("  ", title, " ", *bar, " ", figure))
        rows = -(-len(cells) // columns)
        for left, right in zip_longest(cells[:rows], cells[rows:], fillvalue=Text()):
            yield Text.assemble(left, " ", right)

    def footer(self, *, list_notes: bool) -> Iterator[Text]:
        notes = self.result.notes
        if list_notes and notes:
            yield from (Text(), *self.field("Notes", tell_findings(notes)))
        elif notes:
            more = self.text(f" (and {len(notes) - 1} more)" * (len(notes) > 1), "dim")
            yield from self.labelled("Note", [self.fit(self.text(notes[0].message), self.room - len(more)) + more])
        for fault in wording.grader_faults(self.result)[:1]:
            if not list_notes and not fault.hidden:
                yield from self.field("Our fault", fault.message or fault.title)
        if off := wording.protections_off(self.result):
            yield from self.wrapped(self.text(off, "dim"), self.width)

    def heading(self, words: str, fix: Fix) -> Text:
        return self.fit(Text.assemble((words, "bold cyan"), wording.aside(fix)))

    def one_line(self, fix: Fix) -> Text:
        points = self.text(f" (+{wording.number(fix.points)})" * bool(fix.points), "dim")
        check = wording.lead(fix)
        line = self.text(f"{wording.label(check)}: " if check else "", "red") + self.text(wording.fix_in_brief(fix))
        return self.fit(line, self.room - len(points)) + points

    def fix(self, fix: Fix) -> Iterator[Text]:
        if check := wording.lead(fix):
            yield from (*self.title(check), *self.check(check))
        elif fix.problem:
            yield from self.indented(self.text(wording.fix_title(fix), "bold"))
            yield from self.problem(fix.problem)

    def title(self, check: Check) -> Iterator[Text]:
        label = wording.label(check) + " (hidden check)" * check.hidden
        yield from self.indented(Text.assemble((f"{label}: ", "bold red"), self.text(check.title, "bold")))

    def problem(self, problem: Problem) -> Iterator[Text]:
        yield from self.field("Where", wording.place(problem))
        text = next((source.text for source in self.result.sources if source.path == problem.file), "")
        code = dict(enumerate(split_lines(text), 1)).get(problem.line or 0, "").strip()
        if code not in problem.message:
            yield from self.field("Your line", code)
        if problem.message == wording.problem_title(problem):
            yield from self.indented(self.text(problem.explanation)) if problem.explanation else ()
        else:
            yield from self.field("Message", problem.message, "red")
            yield from self.field("Meaning", problem.explanation)

    def check(self, check: Check) -> Iterator[Text]:
        if check.hidden:
            return
        if check.message:
            yield from self.indented(self.text(check.message))
        if check.expected_items is not None and check.actual_items is not None:
            yield from self.sequences(check.expected_items, check.actual_items)
        elif check.expected is not None and check.actual is not None:
            yield from self.comparison(check.expected, check.actual)
        else:
            for label, value in (("Expected", check.expected), ("Actual", check.actual)):
                if value is not None:
                    yield from self.labelled(label, self.wrapped(self.pieces(reveal(value))))
        yield from self.labelled("Try it", self.program(check.reproduction or ""))
        for label, value in evidence(check):
            yield from self.field(label, value)

    def program(self, code: str) -> list[Text]:
        """Whole statements, and of too many the last ones, since the very last is the one that fails."""
        lines = split_lines(self.text(code).plain)
        statements = [self.wrapped(self.text("\n".join(fold(line, self.room)), "cyan")) for line in lines]
        left_out = 0
        if sum(map(len, statements)) > self.depth + 1:
            while len(statements) > 1 and sum(map(len, statements)) > self.depth:
                statements, left_out = statements[1:], left_out + 1
        gap = [self.text(f"… {wording.count(left_out, 'earlier line')}", "dim")] * bool(left_out)
        return [*gap, *(row for statement in statements for row in statement)]

    def comparison(self, expected: str, actual: str) -> Iterator[Text]:
        comparison = compare(expected, actual)
        before = self.pieces(comparison.actual.before)
        tails = [self.tail(comparison.expected, "green"), self.tail(comparison.actual, "red")]
        if before.cell_len + max(tail.cell_len for tail in tails) > self.room and before.cell_len > self.room // 2:
            while before.cell_len > self.room // 2:
                before = before[1:]
            before = self.text("…", "dim") + before
        for label, tail in zip(("Expected", "Actual"), tails, strict=True):
            line = before + tail or self.text("(nothing)", "dim")
            rows = self.wrapped(line) if not comparison.remark else [self.fit(line, self.room)]
            yield from self.labelled(label, rows)
        if comparison.remark:
            carets = "^" * max(1, min(self.pieces(comparison.actual.marked).cell_len, self.room - before.cell_len))
            legend = "".join(f"  {symbol} is {meaning}" for symbol, meaning in comparison.legend.items())
            pointer = Text.assemble(" " * before.cell_len, (carets, "bold red"), self.text(legend, "dim"))
            yield from self.labelled("", [self.fit(pointer, self.room)])
            if self.roomy:
                yield from self.field("", comparison.remark, "dim")

    def tail(self, side: Side, colour: str) -> Text:
        return self.pieces(side.marked, f"bold underline {colour}") + self.pieces(side.after)

    def sequences(self, expected: list[str], actual: list[str]) -> Iterator[Text]:
        rows = line_up(expected, actual, max(self.depth, 4))
        table = [(Text(f"Expected ({len(expected)})", "dim"), Text(f"Actual ({len(actual)})", "dim"))]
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
            yield Text.assemble(
                ("" if index else f"  {label}", style), " " * (_GUTTER - (not index) * (len(label) + 2)), row
            )

    def indented(self, text: Text) -> Iterator[Text]:
        return (Text("  ") + line for line in self.wrapped(text, self.width - 2))

    def wrapped(self, text: Text, width: int = 0) -> list[Text]:
        """The text folded, less its middle where that is too deep."""
        lines = list(text.wrap(self.console, width or self.room, overflow="fold", tab_size=4))
        if len(lines) <= self.depth + 1:
            return lines
        head, left_out = self.depth // 2, len(lines) - self.depth
        return [*lines[:head], self.text(f"… {left_out} more lines", "dim"), *lines[head + left_out :]]

    def fit(self, text: Text, width: int = 0) -> Text:
        """The text on one line."""
        line, width = Text(" ").join(text.split()), width or self.width
        line.expand_tabs(4)
        if line.cell_len > width:
            ellipsis = self.text("…")
            line.truncate(max(1, width - len(ellipsis)), overflow="crop")
            line += ellipsis
        return line

    def pieces(self, pieces: list[Piece], style: str = "") -> Text:
        return Text.assemble(*(self.text(piece.text, style or "dim" * piece.symbol) for piece in pieces))

    def text(self, words: str, style: str = "") -> Text:
        """The one way in for outside text: no escape codes, and nothing that the console cannot encode."""
        words, encoding = printable(clip(words, 20_000)), self.console.encoding
        if not encoding.startswith("utf"):
            words = words.translate(str.maketrans(_ASCII)).encode(encoding, "backslashreplace").decode(encoding)
        return Text.assemble((words, style))
