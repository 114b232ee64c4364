"""A result in the terminal. Everything is built as `Text`, so nothing in it is ever read as markup."""

from collections.abc import Iterator
from itertools import zip_longest
from math import ceil

from rich.console import Console
from rich.text import Text

from evenhand.reports import wording
from evenhand.reports.plain import evidence, tell_findings
from evenhand.reports.terminal.lines import Lines
from evenhand.reports.text import split_lines
from evenhand.result import Check, Finding, Fix, Problem, Result, Section, Status

_COLOURS = {"full": "green", "partial": "yellow", "none": "red", "waiting": "blue", "error": "magenta"}
_BAR = 10
_OTHER_FIXES, _MOST_NOTICED = 5, 3
_PIPED_HEIGHT, _LINES_FOR_THE_CALLER = 42, 2
_DEPTHS = (14, 10, 8, 6, 5, 4, 3)  # the most lines for one part of a check: each is tried until the screen fits
_UNCUT = 200


def print_summary(result: Result, console: Console, *, everything: bool = False) -> None:
    """Print the score and what to fix first, on one screen; or, with `everything`, each failed check in full."""
    if everything:
        print_lines(list(Layout(result, console).everything(result.fixes())), console)
    else:
        height = screen_height(console) - _LINES_FOR_THE_CALLER
        print_lines(summary_lines(result, console, result.fixes(), height), console)


def screen_height(console: Console) -> int:
    return max(console.height, 24) if console.is_terminal else _PIPED_HEIGHT


def summary_lines(result: Result, console: Console, fixes: list[Fix], height: int, headline: str = "") -> list[Text]:
    """As much about the first of `fixes` as `height` lines can hold."""
    layouts = (Layout(result, console, depth, headline) for depth in _DEPTHS)
    return next(filter(None, (layout.one_screen(fixes, height) for layout in layouts)))


def print_lines(lines: list[Text], console: Console) -> None:
    for line in lines:
        line.rstrip()
    page = Text("\n").join(lines)
    console.print(Text(page.plain) if console.no_color else page, soft_wrap=True)


def _tells_the_same(check: Check, lead: Check) -> bool:
    """Whether a check adds nothing to the account of the first check with its cause."""
    is_repeat = (check.trace[:1], check.reproduction, check.hint) == (lead.trace[:1], lead.reproduction, lead.hint)
    is_stopped = check.status is Status.BLOCKED or check.unwritten or (is_repeat and bool(check.trace))
    return bool(check.cause) and is_stopped


class Layout(Lines):
    """The parts of a result, as lines. No single part of a check takes more than `depth` of them."""

    def __init__(self, result: Result, console: Console, depth: int = _UNCUT, headline: str = "") -> None:
        super().__init__(console, depth, roomy=depth >= _DEPTHS[0])
        self.result = result
        self.headline = headline or wording.headline(result)

    def one_screen(self, fixes: list[Fix], height: int) -> list[Text] | None:
        """The summary in `height` lines, or None if it needs a smaller `depth`."""
        top, footer = list(self.score()), list(self.footer(list_notes=False))
        if not fixes:
            return top + footer
        top += [Text(), self.heading(wording.first_heading(fixes[0]), fixes[0])]
        footer[:0] = self.todo_below()
        first, others = list(self.fix(fixes[0])), fixes[1:]
        spare = height - len(top) - len(footer) - bool(others)
        for_others = min(len(others), 3 if self.roomy else 1)
        if len(first) + for_others > spare:
            if self.depth != _DEPTHS[-1]:
                return None
            spare += bool(others)  # the other fixes are left out, since the headline counts them
            if len(first) > spare:
                first = [*first[: max(3, spare - 1)], self.text("  … add --all for the rest", "dim")]
            return [*top, *first, *footer]
        spare = max(1, spare - len(first))
        shown = len(others) if len(others) <= min(spare, _OTHER_FIXES) else min(spare - 1, _OTHER_FIXES)
        rows = [self.one_line(fix) for fix in others[:shown]]
        if rest := len(others) - shown:
            rows.append(self.text(f"and {rest} more to fix" if shown else f"{rest} more to fix", "dim"))
        then = [Text(), *self.labelled("Then", rows)] if rows else []
        return [*top, *first, *then, *footer]

    def everything(self, fixes: list[Fix]) -> Iterator[Text]:
        yield from self.score()
        for index, fix in enumerate(fixes):
            yield from (Text(), self.heading("Then" if index else wording.first_heading(fix), fix), *self.fix(fix))
            for problem in self.result.problems:
                if fix.problem and problem is not fix.problem and problem.cause == fix.problem.cause:
                    yield from self.problem(problem)
            lead = wording.lead(fix)
            for _, check in fix.checks:
                is_explained = _tells_the_same(check, lead) if lead else check.status is Status.COMPILE_ERROR
                if is_explained and check is not lead:
                    yield from self.title(check)
                elif check is not lead:
                    yield from (Text(), *self.title(check), *self.check(check))
        for check in wording.grader_errors(self.result):
            yield from (Text(), *self.title(check), *self.check(check))
        yield from self.todo_below()
        yield from self.footer(list_notes=True)

    def score(self) -> Iterator[Text]:
        result = self.result
        yield self.fit(self.text(result.title, "bold") + self.text(f"  {result.submission} ({result.language})", "dim"))
        style = f"bold {_COLOURS[wording.standing(result)]}"
        score = self.text("No score" if result.score is None else f"Score {wording.points_of(result)}", style)
        yield from Text.assemble(score, "  ", self.headline).wrap(self.console, self.width)
        for remark in wording.score_remarks(result):
            yield from self.text(remark).wrap(self.console, self.width)
        yield from self.bars(result.sections)
        if repair := wording.repair(result):
            yield from self.notice(repair, result.repairs)
        if result.caveats:
            yield from self.notice(f"{wording.CAVEATS}. {wording.CAVEATS_ADVICE}", result.caveats)

    def notice(self, sentence: str, findings: list[Finding]) -> Iterator[Text]:
        yield from self.text(sentence, "yellow").wrap(self.console, self.width)
        shown = findings if self.depth == _UNCUT else findings[:_MOST_NOTICED]
        for finding in shown:
            text = self.text(tell_findings([finding]))
            yield from self.indented(self.fit(text, self.width - 2) if self.depth == _DEPTHS[-1] else text)
        if rest := len(findings) - len(shown):
            yield self.text(f"  and {rest} more: add --all", "dim")

    def todo_below(self) -> list[Text]:
        """The to-do list under a fix: in one line, where room is short."""
        groups = wording.todo_groups(self.result)
        if not groups:
            return []
        if self.roomy:
            return [Text(), Text("To do", "bold cyan"), *self.todo(self.depth)]
        brief = ", ".join(f"{name} ({len(items)})" for name, items in groups.items())
        return list(self.labelled("To do", [self.fit(self.text(brief), self.room)]))

    def todo(self, height: int) -> list[Text]:
        groups = wording.todo_groups(self.result)
        width = min(max(self.text(name).cell_len for name in groups), self.width * 2 // 5)
        room = self.width - width - len("  [ ]   ")
        folded: list[Text] = []
        brief: list[Text] = []
        for name, items in groups.items():
            title, labels = self.fit(self.text(name), width), self.text(", ".join(item.label for item in items))
            head = Text.assemble("  [ ] ", title, " " * (width + 2 - title.cell_len))
            brief.append(head + self.fit(labels, room))
            rows = self.wrapped(labels, room)
            folded += [head + rows[0], *(Text(" " * head.cell_len) + row for row in rows[1:])]
        if len(folded) <= height:
            return folded
        rest = Text(f"      and {len(brief) - height + 1} more", "dim")
        return brief if len(brief) <= height else [*brief[: height - 1], rest]

    def bars(self, sections: list[Section]) -> Iterator[Text]:
        columns = 2 if len(sections) > 4 and self.width >= 76 else 1
        points = [self.text(f"{wording.number(part.score)}/{wording.number(part.max_score)}") for part in sections]
        widest = max(map(len, points), default=0)
        titles = [self.text(section.title) for section in sections]
        room = min(max((title.cell_len for title in titles), default=0), self.width // columns - _BAR - widest - 5)
        cells = []
        for section, title, figure in zip(sections, titles, points, strict=True):
            filled = int(wording.share(section) * _BAR)
            title = self.fit(title, room)
            title.pad_right(room - title.cell_len)
            figure.pad_left(widest - len(figure))
            bar = self.text("█" * filled, _COLOURS[wording.standing(section)]), self.text("░" * (_BAR - filled), "dim")
            cells.append(Text.assemble("  ", title, " ", *bar, " ", figure))
        rows = ceil(len(cells) / columns)
        for left, right in zip_longest(cells[:rows], cells[rows:], fillvalue=Text()):
            yield Text.assemble(left, " ", right)

    def footer(self, *, list_notes: bool) -> Iterator[Text]:
        notes = self.result.notes
        if list_notes and notes:
            yield from (Text(), *self.field("Notes", tell_findings(notes)))
        elif notes:
            more = f" (and {len(notes) - 1} more)" if len(notes) > 1 else ""
            yield from self.field("Note", notes[0].message + more)
        for check in wording.grader_errors(self.result)[:1]:
            if not list_notes and not check.hidden:
                yield from self.field("Our error", check.message or check.title)
        if off := wording.protections_off(self.result):
            yield from self.wrapped(self.text(off, "dim"), self.width)

    def heading(self, words: str, fix: Fix) -> Text:
        return self.fit(Text.assemble((words, "bold cyan"), wording.aside(fix)))

    def one_line(self, fix: Fix) -> Text:
        points = self.text(f" (+{wording.number(fix.points)})" if fix.points else "", "dim")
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
        label = f"{wording.label(check)} (hidden check)" if check.hidden else wording.label(check)
        yield from self.indented(Text.assemble((f"{label}: ", "bold red"), self.text(check.title, "bold")))

    def problem(self, problem: Problem) -> Iterator[Text]:
        yield from self.field("Where", wording.place(problem))
        if (code := self.code_at(problem)) not in map(str.strip, split_lines(problem.message)):
            yield from self.field("Your line", code)
        if problem.message == wording.problem_title(problem):
            yield from self.indented(self.text(problem.explanation)) if problem.explanation else ()
        else:
            yield from self.field("Message", problem.message, "red")
            yield from self.field("Meaning", problem.explanation)

    def code_at(self, place: Finding) -> str:
        text = next((source.text for source in self.result.sources if source.path == place.file), "")
        return dict(enumerate(split_lines(text), 1)).get(place.line or 0, "").strip()

    def check(self, check: Check) -> Iterator[Text]:
        if check.hidden:
            return
        if check.message:
            yield from self.indented(self.text(check.message))
        if check.trace:
            yield from self.field("Your line", self.code_at(check.trace[0]), "bold")
        # On a small screen an exception's values are left out, since the message has said what was thrown.
        if self.roomy or check.status is not Status.EXCEPTION:
            yield from self.values(check)
        yield from self.labelled("Try it", self.program(check.reproduction or ""))
        for label, value in evidence(check):
            yield from self.field(label, value)
