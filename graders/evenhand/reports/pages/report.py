"""A student's report: one page that needs no network."""

from pathlib import Path

from evenhand.reports import wording
from evenhand.reports.pages import diagram
from evenhand.reports.pages.environment import render_page
from evenhand.reports.pages.source_view import Remark, list_sources
from evenhand.reports.text import split_lines
from evenhand.result import Check, Criterion, Fix, Problem, Result, Status
from evenhand.storage import REPORT, RESULT, write_atomically


def render_report(result: Result) -> str:
    """The whole page. It can always be encoded as UTF-8, and the same result gives the same text."""
    return render_page("report.html", result=result, links=_Links(result), diagram=diagram)


def write_result(result: Result, folder: Path, page: str | None = None) -> None:
    """Write report.html and result.json. The result comes last, so that it is never found without its report."""
    write_atomically(folder / REPORT, page or render_report(result))
    write_atomically(folder / RESULT, result.to_json())


class _Links:
    """What on the page refers to what: fixes, checks and lines of source."""

    def __init__(self, result: Result) -> None:
        self.fixes = result.fixes()
        self.listings = list_sources(result)
        # Anchors are numbered, since an id may hold any character and need not be unique.
        self._anchors = {id(check): f"check{index}" for index, check in enumerate(result.checks, 1)}
        self._anchors |= {id(problem): f"problem{index}" for index, problem in enumerate(result.problems, 1)}
        self._fix_of = {id(check): fix for fix in self.fixes for _, check in fix.checks}
        self._annotate(result)

    def anchor(self, subject: Check | Problem) -> str:
        return self._anchors[id(subject)]

    def fix_anchor(self, fix: Fix) -> str:
        """Where a fix is told in full."""
        return "first" if fix is self.fixes[0] else self._anchors[id(fix.problem or wording.lead(fix))]

    def told_elsewhere(self, check: Check) -> Fix | None:
        """The fix that already gives this check's cause in full, if one does."""
        fix = self._fix_of.get(id(check))
        if fix and wording.lead(fix) is check:
            return fix if fix is self.fixes[0] else None
        return fix if check.cause else None

    def has_news(self, criterion: Criterion) -> bool:
        """Whether a criterion has a failure that is explained nowhere else. Only then is it shown unfolded."""
        return any(not check.passed and not self.told_elsewhere(check) for check in criterion.checks)

    def _annotate(self, result: Result) -> None:
        """Put a remark beside each line of source that the result refers to."""
        for index, adjustment in enumerate(result.adjustments, 1):
            effect = wording.effect(adjustment)
            said = ["From your instructor:", adjustment.comment, effect and f"({effect})", adjustment.warning]
            kind = "partial" if adjustment.outdated else "note"
            remark = Remark(kind, " ".join(filter(None, said)), f"adjustment{index}")
            self._remark(adjustment.file, adjustment.line, remark)
        for problem in result.problems:
            summary = next(iter(split_lines(problem.message)), "")
            self._remark(problem.file, problem.line, Remark("none", summary, self.anchor(problem)))
        for _, check in result.failures():
            fix = self.told_elsewhere(check)
            if check.hidden or check.status is Status.GRADER_FAULT:
                continue
            leads = fix is not None and wording.lead(fix) is check
            target = "first" if leads else self.anchor(check)
            for finding in check.findings:
                self._remark(finding.file, finding.line, Remark("partial", finding.message, target))
            if not check.findings and (leads or not fix):
                where = check if check.file or not check.trace else check.trace[0]
                kind = "waiting" if check.unwritten else "none"
                self._remark(where.file, where.line, Remark(kind, check.message or check.title, target))
        for edit in result.repairs:
            self._remark(edit.file, edit.line, Remark("note", edit.message, "repairs"))
        for caveat in result.caveats:
            self._remark(caveat.file, caveat.line, Remark("partial", caveat.message, "caveats"))
        for note in result.notes:
            self._remark(note.file, note.line, Remark("note", note.message, "notes"))

    def _remark(self, file: str | None, line: int | None, remark: Remark) -> None:
        if listing := self.listings.get(file or ""):
            listing.add(line, remark)
