"""Where commands print."""

import sys
from typing import TYPE_CHECKING, TextIO

from evenhand.reports.text import printable

if TYPE_CHECKING:
    from rich.console import Console


def open_console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def say(text: str = "", stream: TextIO | None = None) -> None:
    """Print text that may hold a student's file names."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    print(printable(text).encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


def complain(text: str) -> None:
    say(f"Error: {text}", sys.stderr)
