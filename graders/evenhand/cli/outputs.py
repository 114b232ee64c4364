"""What `grade` and `batch` write for other programs: JUnit XML, Markdown, JSON, and what GitHub Actions reads.

with open_outputs(junit, markdown, as_json) as outputs:  # refuses an unusable file before anything is graded
    ...  # grade, and print for people as usual
    outputs.write_class(name, title, rows)  # or write_result
"""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from evenhand.cli.terminal import say
from evenhand.errors import InputError

if TYPE_CHECKING:
    from evenhand.reports.actions import Annotation
    from evenhand.reports.plain import Row
    from evenhand.result import Result

JUnitOption = Annotated[Path | None, typer.Option("--junit", metavar="FILE", help="Also write JUnit XML.")]
MarkdownOption = Annotated[Path | None, typer.Option("--markdown", metavar="FILE", help="Also write Markdown.")]
JsonOption = Annotated[
    bool, typer.Option("--json", help="Print JSON on standard output, and everything else on standard error.")
]

_SUMMARY_BYTES = 1024 * 1024


@contextmanager
def open_outputs(junit: Path | None, markdown: Path | None, as_json: bool) -> Iterator["Outputs"]:
    """With `as_json`, whatever is printed inside the block goes to standard error."""
    guard_log()
    outputs = Outputs(junit, markdown, _unguarded(sys.stdout) if as_json else None)
    outputs.check_files()
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        yield outputs


@dataclass
class Outputs:
    junit: Path | None
    markdown: Path | None
    json_stream: TextIO | None
    _annotated: Counter[str] = field(default_factory=Counter)

    def write_result(self, result: "Result", path: Path | None = None) -> None:
        """One submission, which lies at `path`."""
        if self.junit:
            from evenhand.reports.junit import JUnit
            from evenhand.reports.plain import Row
            from evenhand.reports.summary import StudentId

            suites = JUnit()
            suites.add(Row(StudentId("", result.submission), result))
            self._write(self.junit, suites.render())
        if self.markdown or _in_actions():
            from evenhand.reports.actions import annotate_result
            from evenhand.reports.markdown import result_blocks

            self._annotate(annotate_result(result, path))
            self._write_markdown(list(result_blocks(result)))
        if self.json_stream:
            self._print_json(json.dumps(json.loads(result.to_json()), indent=1) + "\n")

    def write_class(self, assignment: str, title: str, rows: Iterable["Row"]) -> None:
        """A class. `rows` (of `reports.plain.Row`) is read once, or not at all, so it can load each result in turn."""
        if not (self.junit or self.markdown or self.json_stream or _in_actions()):
            return
        from evenhand.reports.actions import annotate_row
        from evenhand.reports.junit import JUnit
        from evenhand.reports.markdown import class_heading, class_row

        suites, table, scores = JUnit(), [], []
        self._print_json(f'{{"schema": 1, "assignment": {json.dumps(assignment)}, "students": [')
        for index, row in enumerate(rows):
            if self.junit:
                suites.add(row, prefix=f"{row.name}.")
            if self.json_stream:
                self._print_json(f"{',' * bool(index)}\n{json.dumps(_as_data(row))}")
            if row.result and row.result.score is not None:
                scores.append(row.result.score)
            table.append(class_row(row))
            self._annotate(annotate_row(row))
        self._print_json("\n]}\n")
        if self.junit:
            self._write(self.junit, suites.render())
        self._write_markdown([class_heading(title, len(table), scores), *table])

    def check_files(self) -> None:
        if self.junit and self.markdown and self.junit.resolve() == self.markdown.resolve():
            raise InputError(f"--junit and --markdown both name {self.junit}. Give each a file of its own.")
        for path in filter(None, (self.junit, self.markdown)):
            _require_ours(path)

    def _write(self, path: Path, text: str) -> None:
        from evenhand.storage import write_atomically

        _require_ours(path)  # again, since it may be one of the files that --out has just got
        write_atomically(path.resolve(), text)

    def _write_markdown(self, blocks: list[str]) -> None:
        from evenhand.reports.markdown import join_blocks

        summary = Path(name) if _in_actions() and (name := os.environ.get("GITHUB_STEP_SUMMARY")) else None
        if self.markdown and self.markdown != summary:
            self._write(self.markdown, join_blocks(blocks))
        if summary:
            try:
                with summary.open("ab") as stream:
                    text = f"{join_blocks(blocks, _SUMMARY_BYTES - stream.tell() - 1)}\n".encode()
                    if stream.tell() + len(text) <= _SUMMARY_BYTES:  # past that, GitHub drops all of it
                        stream.write(text)
            except OSError as error:
                say(f"The step summary could not be written to {summary}: {error.strerror}.", sys.stderr)

    def _annotate(self, annotations: Iterable["Annotation"]) -> None:
        from evenhand.reports.actions import SHOWN_OF_A_LEVEL

        for each in annotations if _in_actions() else ():
            self._annotated[each.level] += 1
            if self._annotated[each.level] <= SHOWN_OF_A_LEVEL:
                say(str(each), _unguarded(sys.stdout))

    def _print_json(self, text: str) -> None:
        if self.json_stream:
            # The same data, spelt so that a log cannot take it for a workflow command.
            print(text.replace("##[", "#\\u0023["), end="", file=self.json_stream, flush=True)


def _as_data(row: "Row") -> dict[str, Any]:
    """Named as the columns of grades.csv are."""
    from evenhand.reports.summary import status_of

    result = json.loads(row.result.to_json()) if row.result else None
    return {
        "student": row.who.name,
        "id": row.who.id or None,
        "key": row.who.key,
        "status": status_of(row.result, is_our_fault=row.is_our_fault),
        "score": result and result["score"],
        "reason": row.reason or None,
        "result": result,
    }


def require_writable(path: Path) -> None:
    """Raise InputError if `path` could not be written. Nothing is made."""
    folder = next(each for each in path.absolute().parents if os.path.lexists(each))
    if not os.path.isdir(folder):  # noqa: PTH112 (never raises)
        raise InputError(f"Cannot write {path}: {folder} is not a folder. Choose another place.")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(f"Cannot write {path}: {folder} is read-only. Choose a place that you can write to.")


def _require_ours(path: Path) -> None:
    """A slip such as `--junit *.java` must not cost anyone a file."""
    from evenhand.reports import junit, markdown

    require_writable(path)
    try:
        if not path.exists():
            return
        if not path.is_file():
            raise InputError(f"{path} is not an ordinary file. Give the name of a file to write.")
        with path.open(encoding="utf-8", errors="replace") as stream:
            head = stream.read(200)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another file.") from error
    if head and junit.SIGNATURE not in head and markdown.SIGNATURE not in head:
        raise InputError(f"{path} is not a report that Evenhand wrote in this format. Move it, or choose another file.")


def guard_log() -> None:
    """Under GitHub Actions, let nothing that this process prints from now on be read as a workflow command."""
    if _in_actions() and not isinstance(sys.stderr, _Guarded):
        sys.stdout, sys.stderr = _Guarded(sys.stdout), _Guarded(sys.stderr)


class _Guarded:
    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self._line = ""

    def write(self, text: str) -> int:
        from evenhand.reports.actions import defuse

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
