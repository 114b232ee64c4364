"""Writes the formats that `grade` or `batch` was asked for, to their files and streams."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

from evenhand.errors import InputError
from evenhand.reports.formats import github_actions, junit, markdown
from evenhand.reports.summary import ClassEntry, StudentId, status_of
from evenhand.result import Result
from evenhand.storage import require_writable, write_atomically

_STEP_SUMMARY_BYTES = 1024 * 1024


@dataclass
class FormatWriter:
    """Where each format goes. Making one refuses an unusable file, so make it before grading."""

    junit_file: Path | None
    markdown_file: Path | None
    json_stream: TextIO | None
    actions_log: Callable[[str], None] | None  # None outside GitHub Actions
    warn: Callable[[str], None]
    _annotated: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        if self.junit_file and self.markdown_file and self.junit_file.resolve() == self.markdown_file.resolve():
            raise InputError(f"--junit and --markdown both name {self.junit_file}. Give each a file of its own.")
        for path in filter(None, (self.junit_file, self.markdown_file)):
            _require_ours(path)

    def write_result(self, result: Result, path: Path | None = None) -> None:
        """Write one submission, which lies at `path`."""
        if self.junit_file:
            suites = junit.JUnit()
            suites.add(ClassEntry(StudentId("", result.submission), result))
            _write(self.junit_file, suites.render())
        if self.markdown_file or self.actions_log:
            self._annotate(github_actions.annotate_result(result, path))
            self._write_markdown(list(markdown.result_blocks(result)))
        if self.json_stream:
            self._print_json(json.dumps(json.loads(result.to_json()), indent=1) + "\n")

    def write_class(self, assignment: str, title: str, entries: Iterable[ClassEntry]) -> None:
        """Write a class. `entries` is read at most once, so it can load each result in turn."""
        suites, table, scores = junit.JUnit(), [], []
        self._print_json(f'{{"schema": 1, "assignment": {json.dumps(assignment)}, "students": [')
        for index, entry in enumerate(entries):
            if self.junit_file:
                suites.add(entry, prefix=f"{entry.student.label}.")
            if self.json_stream:
                self._print_json((",\n" if index else "\n") + json.dumps(_as_data(entry)))
            if entry.result and entry.result.score is not None:
                scores.append(entry.result.score)
            table.append(markdown.class_row(entry))
            self._annotate(github_actions.annotate_entry(entry))
        self._print_json("\n]}\n")
        if self.junit_file:
            _write(self.junit_file, suites.render())
        self._write_markdown([markdown.class_heading(title, len(table), scores), *table])

    def _write_markdown(self, blocks: list[str]) -> None:
        summary = Path(name) if self.actions_log and (name := os.environ.get("GITHUB_STEP_SUMMARY")) else None
        if self.markdown_file and self.markdown_file != summary:
            _write(self.markdown_file, markdown.join_blocks(blocks))
        if summary:
            try:
                with summary.open("ab") as stream:
                    room = _STEP_SUMMARY_BYTES - stream.tell()  # past that, GitHub drops all of it
                    text = f"{markdown.join_blocks(blocks, room - 1)}\n".encode()
                    if len(text) <= room:
                        stream.write(text)
            except OSError as error:
                self.warn(f"The step summary could not be written to {summary}: {error.strerror}.")

    def _annotate(self, annotations: Iterable[github_actions.Annotation]) -> None:
        if self.actions_log:
            for annotation in annotations:
                self._annotated[annotation.level] += 1
                if self._annotated[annotation.level] <= github_actions.MOST_PER_LEVEL:
                    self.actions_log(str(annotation))

    def _print_json(self, text: str) -> None:
        if self.json_stream:
            # The same data, spelt so that a log cannot take it for a workflow command.
            print(text.replace("##[", "#\\u0023["), end="", file=self.json_stream, flush=True)


def _as_data(entry: ClassEntry) -> dict[str, Any]:
    """One student in the JSON of a class. The keys are columns of grades.csv."""
    result = json.loads(entry.result.to_json()) if entry.result else None
    return {
        "student": entry.student.name,
        "id": entry.student.id or None,
        "key": entry.student.key,
        "status": status_of(entry.result, has_grader_error=entry.has_grader_error),
        "score": result and result["score"],
        "reason": entry.reason or None,
        "result": result,
    }


def _require_ours(path: Path) -> None:
    """Refuse to overwrite a file that is not our report, as `--junit *.java` would."""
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
        raise InputError(f"{path} is not a report that Evenhand wrote. Move it, or choose another file.")


def _write(path: Path, text: str) -> None:
    _require_ours(path)  # again, since it may be one of the files that were just written in --out
    write_atomically(path.resolve(), text)
