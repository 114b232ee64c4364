"""Where commands print."""

import sys
from typing import TYPE_CHECKING, Any, TextIO

import typer

from evenhand.reports.text import printable

if TYPE_CHECKING:
    from rich.console import Console


def open_console() -> "Console":
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False, soft_wrap=True)


def progress_bar(total: int, label: str, stream: TextIO) -> Any:
    """A bar for a terminal: a context manager whose value has `update(steps)`. It starts no thread, so we can fork."""
    filled, empty = "█░" if stream.encoding.lower().startswith("utf") else "#-"
    return typer.progressbar(
        length=total,
        label=label,
        show_pos=True,
        show_eta=False,
        fill_char=filled,
        empty_char=empty,
        bar_template="%(bar)s %(info)s %(label)s",
        file=stream,
    )


def say(text: str = "", stream: TextIO | None = None) -> None:
    """Print text that may hold a student's file names."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    print(printable(text).encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


def complain(text: str) -> None:
    say(f"Error: {text}", sys.stderr)
