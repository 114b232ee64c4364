"""The `evenhand` command. A command imports what it needs only when it runs, so that `--help` is quick."""

import atexit
import gc
import os
import sys
from typing import Annotated

import typer

from evenhand import __version__
from evenhand.cli import assignments, batch, bundle, check, doctor, grade, new, pack, review, similar, start, verify
from evenhand.cli.outputs import guard_log
from evenhand.cli.terminal import complain
from evenhand.errors import EvenhandError, GraderError

_EPILOG = """\b
Examples:
  evenhand grade submission.zip                    grade one submission
  evenhand batch download.zip -a gofish            grade a class
  evenhand start sleuth --language java            begin an assignment
  evenhand check --watch                           check your own work as you go

\b
Exit status:
  0  graded, whatever the score
  1  below --fail-under, or check or verify found failures
  2  the input or the call is unusable
  3  the grader or its machine is at fault
"""

app = typer.Typer(
    help="Grade object-oriented programming assignments, in Java or Python, against one rubric.",
    epilog=_EPILOG,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
app.command("list")(assignments.list_assignments)
app.command()(grade.grade)
app.command()(batch.batch)
app.command()(review.review)
app.command()(similar.similar)
app.command()(start.start)
app.command()(check.check)
app.command()(pack.pack)
app.command()(bundle.bundle)
app.command()(new.new)
app.command()(verify.verify)
app.command()(doctor.doctor)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"evenhand {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # the search reads every installed package
    atexit.register(gc.freeze)  # or Python would spend a tenth of a run on freeing memory as it exits
    guard_log()
    try:
        app(prog_name="evenhand")
    except EvenhandError as error:
        complain(str(error))
        sys.exit(error.exit_code)
    except Exception as error:
        if os.environ.get("EVENHAND_DEBUG"):
            raise
        complain(
            f"Evenhand went wrong ({type(error).__name__}: {error}). This is no fault of the submission. "
            "Please report it, with what the same command prints when EVENHAND_DEBUG=1 is set."
        )
        sys.exit(GraderError.exit_code)
