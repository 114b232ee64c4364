"""Where commands print."""

import os
import shutil
import sys
from typing import Any, TextIO

import typer

from evenhand.reports.terminal.console import Console
from evenhand.reports.text import printable


def open_console() -> Console:
    """Standard output. It has colours if it is a terminal, unless NO_COLOR or FORCE_COLOR says otherwise."""
    is_terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    has_colour = (is_terminal or bool(os.environ.get("FORCE_COLOR"))) and not os.environ.get("NO_COLOR")
    width, height = shutil.get_terminal_size()
    return Console(sys.stdout, width, height, is_terminal, has_colour)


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
