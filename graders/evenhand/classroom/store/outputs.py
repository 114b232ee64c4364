"""Writes the files that are about a whole class: grades.csv, the gradebook, reports.zip and the class page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from evenhand.classroom import gradebook
from evenhand.classroom.store import grades
from evenhand.classroom.store.folder import GRADEBOOK, GRADES, HAND_BACK, PAGE, ClassFolder, LastRun, digest_of
from evenhand.classroom.store.publisher import Publisher
from evenhand.classroom.store.roster import ROSTER, Roster
from evenhand.reports.pages.class_page import render_class_page
from evenhand.reports.summary import ClassEntry, Notice, ScoreChange, StudentSummary
from evenhand.storage import write_atomically, written_by_us


@dataclass
class Finished:
    """What a run produced. Both lists are in the order of the class's students."""

    summaries: list[StudentSummary]
    paths: list[Path | None]  # of each student's own folder or file, if they have one on disk
    notices: list[Notice] = field(default_factory=list)
    changes: list[ScoreChange] = field(default_factory=list)
    late_rule: str = ""
    files: dict[str, str] = field(default_factory=dict)  # the path of each output, by its label

    def entries(self, out: Path) -> Iterator[ClassEntry]:
        """Each student's whole result, loaded from `out` one at a time."""
        for summary, path in zip(self.summaries, self.paths, strict=True):
            has_result = summary.language or summary.score is not None
            result = ClassFolder(out).result(summary.student.key) if has_result else None
            yield ClassEntry(summary.student, result, summary.reason, summary.has_grader_error, path)


@dataclass(frozen=True)
class Outputs:
    """The files that one run writes beside the students' reports."""

    folder: ClassFolder
    export: gradebook.Export | None
    hand_back: bool

    @property
    def gradebook_name(self) -> str:
        return gradebook_name(self.export.table.path) if self.export else ""

    @property
    def names(self) -> list[str]:
        return [PAGE, GRADES, *filter(None, [self.gradebook_name, HAND_BACK if self.hand_back else ""])]

    def write(self, finished: Finished, publisher: Publisher, roster: Roster, run: LastRun, similarity: object) -> None:
        """Write them, add to `finished` what there is to say, and store the roster."""
        out, blank, summaries = self.folder.path, publisher.blank, finished.summaries
        finished.files = {"Class page": str(out / PAGE), "Grades": str(out / GRADES), **finished.files}
        tables = {GRADES: grades.grades_table(summaries, blank).encode("utf-8", "replace")}
        filled = self.export and gradebook.fill(self.export, roster.students, summaries, blank.max_score)
        if filled:
            tables[self.gradebook_name] = filled.content
            finished.files["Gradebook"] = f"{out / self.gradebook_name} ({filled.description})"
        for name, content in tables.items():
            write_atomically(out / name, content)
            run.written[name] = digest_of(content)
        self.folder.remember_run(run)
        if self.hand_back:
            write_atomically(out / HAND_BACK, grades.hand_back(roster.students, summaries, self.folder))
            finished.files["To hand back"] = str(out / HAND_BACK)
        notices = [
            *finished.notices,
            *roster.notices,
            *publisher.late.notices(roster.students, publisher.decisions),
            Notice("From an earlier run, and not brought up to date", self._stale()),
            *(filled.notices if filled else ()),
        ]
        finished.notices = [notice for notice in notices if notice.items]
        finished.changes, finished.late_rule = roster.changes, publisher.late.describe()
        page = render_class_page(
            blank,
            summaries,
            finished.notices,
            self.folder.result,
            changes=finished.changes,
            late_rule=finished.late_rule,
            similarity=similarity,
        )
        write_atomically(out / PAGE, page)
        roster.decisions = {owner: list(own) for owner, own in publisher.decisions.items()}
        self.folder.store(roster, ROSTER)

    def keep_edits(self, run: LastRun, before: Roster) -> Notice:
        """Copy aside each table that is about to be overwritten, and that somebody has edited."""
        kept = []
        for name in (GRADES, self.gradebook_name):
            path = self.folder.path / name
            if path.is_file() and (
                digest_of(path.read_bytes()) != run.written[name]
                if name in run.written
                else name == GRADES and not before.agrees_with(path)
            ):
                kept.append(f"{name} is kept as {self.folder.keep_aside(name)}")
        return Notice("Edited by hand, and written again without the edits. Only adjustments change a score", kept)

    def _stale(self) -> Sequence[str]:
        out = self.folder.path
        earlier = [name for name in written_by_us(out) if name == HAND_BACK or name.startswith(f"{GRADEBOOK}.")]
        return sorted(name for name in earlier if name not in self.names and (out / name).exists())


def gradebook_name(export: Path) -> str:
    return GRADEBOOK + (export.suffix or ".csv")


def stored_export(folder: ClassFolder, run: LastRun) -> gradebook.Export | None:
    """The export that was last given to --gradebook, with the same column and groups."""
    if not run.export or not (folder.hidden / run.export).is_file():
        return None
    return gradebook.read_export(
        folder.hidden / run.export, run.column, [run.assignment], groups=stored_groups(folder, run)
    )


def stored_groups(folder: ClassFolder, run: LastRun) -> Path | None:
    return folder.hidden / run.groups if run.groups else None
