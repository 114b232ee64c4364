"""`evenhand review`"""

import sys
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import options
from evenhand.cli.terminal import say


def review(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The folder that `batch` wrote.")],
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, show_default=False, help="By default, any free port.")
    ] = 0,
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the address.")] = False,
) -> None:
    """Mark a graded class in the browser: scores by hand, line comments and reusable deductions.

    Only this machine can reach the address, and its token is new for each run. Every decision is saved at once, in
    the adjustments file. No student's code is run.

    \b
    Example:
      evenhand review graded
    """
    options.restart_in_utf8()
    from evenhand.classroom.review.server import serve

    def announce(address: str) -> None:
        say(address)
        say("The desk is open at that address. Ctrl-C closes it.", sys.stderr)
        if not no_open:
            # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    if serve(out, port, announce):
        say(
            "Every decision is saved. To put them in the reports, run `batch` again, or press P at the desk.",
            sys.stderr,
        )
