"""Unfinished work in the terminal: a list of what to write, rather than the errors that come of its absence."""

from dataclasses import dataclass

from rich.console import Console
from rich.text import Text

from evenhand.reports import wording
from evenhand.reports.terminal import Layout, summary
from evenhand.result import Finding, Fix, Result


@dataclass(frozen=True)
class Chore:
    """One thing that is not written yet."""

    group: str  # "Card"
    label: str  # "getValue"
    deed: str  # "Write Card.getValue"
    file: str | None = None
    line: int | None = None


@dataclass(frozen=True)
class Unfinished:
    chores: list[Chore]
    mistakes: list[Fix]  # in what has been written
    task: str | None  # the file that says what to write


def unfinished_screen(result: Result, left: Unfinished, console: Console, height: int) -> list[Text]:
    """A mistake in what is written comes before writing more."""
    to_write = f"{wording.count(len(left.chores), 'thing')} to write"
    if left.mistakes:
        headline = f"{wording.count(len(left.mistakes), 'thing')} to fix, and {len(left.chores)} to write"
        return summary(result, console, left.mistakes, height, headline)
    layout, first = Layout(result, console, headline=to_write), left.chores[0]
    place = wording.place(Finding(message="", file=first.file, line=first.line))
    lines = [*layout.score(), Text(), Text("Next", "bold cyan")]
    lines += layout.indented(layout.text(first.deed, "bold") + layout.text(f"  {place}" * bool(place)))
    if left.task:
        lines += layout.indented(layout.text(f"{left.task} has the details."))
    footer = list(layout.footer(list_notes=False))
    spare = max(2, height - len(lines) - len(footer) - 2)
    return [*lines, Text(), Text("To do", "bold cyan"), *_rows(layout, left.chores, spare), *footer]


def _rows(layout: Layout, chores: list[Chore], height: int) -> list[Text]:
    groups: dict[str, list[str]] = {}
    for chore in chores:
        groups.setdefault(chore.group, []).append(chore.label)
    width = min(max(layout.text(name).cell_len for name in groups), layout.width * 2 // 5)
    room = layout.width - width - len("  [ ]   ")
    folded: list[Text] = []
    brief: list[Text] = []
    for name, labels in groups.items():
        title, items = layout.fit(layout.text(name), width), layout.text(", ".join(labels))
        head = Text.assemble("  [ ] ", title, " " * (width + 2 - title.cell_len))
        brief.append(head + layout.fit(items, room))
        folded += [
            (Text(" " * head.cell_len) if n else head) + row for n, row in enumerate(layout.wrapped(items, room))
        ]
    if len(folded) <= height:
        return folded
    rest = Text(f"      and {len(brief) - height + 1} more", "dim")
    return brief if len(brief) <= height else [*brief[: height - 1], rest]
