"""GitHub Actions' annotations, and keeping everything else in its log from being read as a command."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from evenhand.reports import wording
from evenhand.reports.plain import name_fix, one_line, tell_check, tell_fix
from evenhand.reports.summary import ClassEntry, Concern
from evenhand.reports.text import clip, printable
from evenhand.result import Check, Finding, Fix, Result, Status

MOST_PER_LEVEL = 10  # GitHub shows no more
# The runner trims a line before it looks for `::`, and finds the old form, `##[`, anywhere.
_COMMAND = re.compile(r"(?:^|(?<=\r))[^!-~\r\n]*:(?=:)|##(?=\[)", re.MULTILINE)
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def defuse(text: str, line_so_far: str = "") -> str:
    """Put a space into whatever would be a workflow command, once `text` is written after `line_so_far`."""
    cuts = [found.end() - len(line_so_far) for found in _COMMAND.finditer(line_so_far + text)]
    cuts = [cut for cut in cuts if cut >= 0]
    return " ".join(text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True))


class Annotation(NamedTuple):
    """A remark that GitHub shows on a run, or beside a line. As text, it is the workflow command."""

    level: str
    title: str
    message: str
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        line = str(self.line) if self.file and self.line else None
        properties = {"title": defuse(one_line(self.title)), "file": self.file and printable(self.file), "line": line}
        listed = ",".join(f"{name}={value.translate(_IN_PROPERTY)}" for name, value in properties.items() if value)
        message = defuse(printable(clip(self.message or self.title, 4_000))).translate(_IN_MESSAGE)
        return f"::{self.level} {listed.replace('##[', '## [')}::{message}"


def annotate_result(result: Result, path: Path | None) -> Iterator[Annotation]:
    """The annotations for one submission, the most urgent first. `path` is where the submission lies."""
    yield from _grader_errors(result, "")
    for caveat in result.caveats:
        yield Annotation("warning", wording.CAVEATS, caveat.message, *_locate(caveat, path))
    for edit in result.repairs:
        yield Annotation("notice", "Repair", f"{edit.message}\n{wording.repair(result)}", *_locate(edit, path))
    for fix in result.fixes():
        check = wording.lead(fix)
        if check and check.findings and not check.hidden:
            for finding in check.findings:
                yield Annotation("warning", check.title, finding.message, *_locate(finding, path))
        else:
            level = "warning" if check and check.status is Status.UNMET and not check.hidden else "error"
            yield Annotation(level, name_fix(fix), tell_fix(fix), *_locate(_place(fix), path))
    for note in result.notes:
        yield Annotation("notice", "Note", note.message, *_locate(note, path))


def annotate_entry(entry: ClassEntry) -> Iterator[Annotation]:
    """One annotation for a student of a class, since few are shown. Only a grader error has the level `error`."""
    if entry.result is None:
        title = f"{entry.student.label}: {'Grader error' if entry.has_grader_error else 'not graded'}"
        yield Annotation("error" if entry.has_grader_error else "warning", title, entry.reason)
    elif error := next(_grader_errors(entry.result, f"{entry.student.label}: "), None):
        yield error
    elif fixes := entry.result.fixes():
        title = f"{entry.student.label} ({wording.score_of(entry.result)}): {name_fix(fixes[0])}"
        place = _locate(_place(fixes[0]), entry.path)
        caveats = f"{Concern.CAVEAT.value}: {wording.in_a_row(entry.result.caveats)}" if entry.result.caveats else ""
        parts = (tell_fix(fixes[0]), wording.repair_in_brief(entry.result), caveats)
        yield Annotation("warning", title, "\n".join(filter(None, parts)), *place)


def _grader_errors(result: Result, prefix: str) -> Iterator[Annotation]:
    for check in wording.grader_errors(result):
        yield Annotation("error", f"{prefix}{wording.label(check)}: {check.title}", tell_check(check))


def _place(fix: Fix) -> Check | Finding | None:
    check = wording.lead(fix)
    if check is None:
        return fix.problem
    places: list[Check | Finding] = [] if check.hidden else [*check.trace, *check.findings, check]
    return next((place for place in places if place.file), None)


def _locate(where: Check | Finding | None, submission: Path | None) -> tuple[str | None, int | None]:
    """A file's path from the top of the repository. One in an archive, or elsewhere, keeps the path that it has."""
    if where is None or not where.file or submission is None:
        return None, None
    folder = (submission if submission.is_dir() else submission.parent).resolve()
    top = Path(os.environ.get("GITHUB_WORKSPACE") or ".").resolve()
    if not folder.is_relative_to(top) or not os.path.isfile(folder / where.file):  # noqa: PTH113 (never raises)
        return where.file, where.line
    # A workflow may check its repository out below the workspace.
    downwards = [parent for parent in (*reversed(folder.parents), folder) if parent.is_relative_to(top)]
    top = next((parent for parent in downwards if (parent / ".git").exists()), top)
    return (folder / where.file).relative_to(top).as_posix(), where.line
