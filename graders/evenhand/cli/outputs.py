"""The flags that ask for other formats, and keeping a GitHub Actions log free of commands that are not ours."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from evenhand.cli.terminal import say

if TYPE_CHECKING:
    from evenhand.reports.formats.writer import FormatWriter

JUnitOption = Annotated[Path | None, typer.Option("--junit", metavar="FILE", help="Also write JUnit XML.")]
MarkdownOption = Annotated[Path | None, typer.Option("--markdown", metavar="FILE", help="Also write Markdown.")]
JsonOption = Annotated[
    bool, typer.Option("--json", help="Print JSON on standard output, and everything else on standard error.")
]


@contextmanager
def open_outputs(junit: Path | None, markdown: Path | None, as_json: bool) -> Iterator["FormatWriter | _NoFormats"]:
    """The writer for these flags. With `as_json`, whatever is printed inside the block goes to standard error."""
    if not (junit or markdown or as_json or _in_actions()):
        yield _NoFormats()
        return

    from evenhand.reports.formats.writer import FormatWriter

    guard_log()
    json_stream = _unguarded(sys.stdout) if as_json else None
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        log = partial(say, stream=_unguarded(sys.stdout)) if _in_actions() else None
        yield FormatWriter(junit, markdown, json_stream, log, warn=partial(say, stream=sys.stderr))


class _NoFormats:
    """Stands in for the writer in most runs, which then need not import it."""

    def write_result(self, *result: object) -> None: ...

    def write_class(self, *students: object) -> None: ...


def guard_log() -> None:
    """Under GitHub Actions, let nothing that this process prints from now on be read as a workflow command."""
    if _in_actions() and not isinstance(sys.stderr, _Guarded):
        sys.stdout, sys.stderr = _Guarded(sys.stdout), _Guarded(sys.stderr)


class _Guarded:
    """A stream that breaks up whatever would be read as a workflow command."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self._line = ""

    def write(self, text: str) -> int:
        from evenhand.reports.formats.github_actions import defuse

        safe = defuse(text, self._line)
        self._line = (self._line + safe).rpartition("\n")[2][-1000:]
        self.stream.write(safe)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


def _unguarded(stream: TextIO) -> TextIO:
    return stream.stream if isinstance(stream, _Guarded) else stream


def _in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"
