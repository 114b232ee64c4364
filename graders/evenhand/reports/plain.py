"""A result as plain text, for the formats that other systems read. Nothing here tells how a hidden check failed."""

from collections.abc import Iterable, Iterator

from evenhand.reports import wording
from evenhand.reports.difference import Piece, compare, item_rows, lengths, reveal
from evenhand.reports.text import clip, printable
from evenhand.result import Check, Finding, Fix, Problem, Result

_GUTTER, _LONGEST_FIELD, _ROWS = 10, 2_000, 12


def one_line(text: str, length: int = 300) -> str:
    return " ".join(printable(clip(text, length)).split("\n"))


def tell_fix(fix: Fix) -> str:
    """What goes under the fix's title."""
    if fix.problem and fix.problem.message == wording.fix_title(fix):
        return printable(clip(fix.problem.explanation or "", _LONGEST_FIELD))
    return _tell_problem(fix.problem) if fix.problem else tell_check(wording.clearest(fix))


def name_fix(fix: Fix) -> str:
    check = wording.lead(fix)
    return f"{wording.label(check)}: {check.title}" if check else wording.fix_title(fix)


def _tell_problem(problem: Problem) -> str:
    return _lay_out([("Where", wording.place(problem)), ("Message", problem.message), ("Meaning", problem.explanation)])


def tell_check(check: Check, problems: Iterable[Problem] = ()) -> str:
    """Why a check failed, with the first of `problems` that it waits on."""
    if check.passed or check.hidden:
        return ""
    fields = [*_values(check), ("Try it", check.reproduction), *evidence(check)]
    cause = next((_tell_problem(problem) for problem in problems if problem.cause == check.cause), "")
    return "\n".join(filter(None, [printable(clip(check.message, _LONGEST_FIELD)), cause or _lay_out(fields)]))


def evidence(check: Check) -> Iterator[tuple[str, str | None]]:
    """The labelled fields that follow a check's values and its reproduction. An empty one is not shown."""
    yield "Printed", check.printed
    yield "Trace", tell_findings(check.trace)
    if check.findings or check.trace:
        yield "Where" if any(finding.file for finding in check.findings) else "Details", tell_findings(check.findings)
    else:
        yield "Where", wording.place(check)
    yield "Also", wording.knock_on(check)
    yield "Hint", check.hint


def tell_findings(findings: Iterable[Finding]) -> str:
    return "\n".join(f"{wording.place(finding)}  {finding.message}".strip() for finding in findings)


def tell_list(findings: Iterable[Finding], length: int = 4_000) -> str:
    """Findings, one to a line, made safe to show."""
    return printable(clip(tell_findings(findings), length))


def tell_todo(result: Result) -> str:
    groups = wording.todo_groups(result).items()
    return "\n".join(one_line(f"{name}: {', '.join(item.label for item in items)}") for name, items in groups)


def _values(check: Check) -> Iterator[tuple[str, str | None]]:
    if check.expected_items is not None and check.actual_items is not None:
        yield "Items", "\n".join(_items(check))
    elif check.expected is not None and check.actual is not None:
        comparison = compare(check.expected, check.actual)
        for label, side in (("Expected", comparison.expected), ("Actual", comparison.actual)):
            yield label, _text([*side.before, *side.marked, *side.after]) or "(nothing)"
        yield "", (comparison.remark + comparison.legend_text).strip()
    else:
        for label, value in (("Expected", check.expected), ("Actual", check.actual)):
            yield label, value and _text(reveal(value))


def _items(check: Check) -> Iterator[str]:
    expected, actual = lengths(check)
    yield f"expected {expected:,}, got {actual:,}"
    for row in item_rows(check, _ROWS):
        if row.kind not in ("same", "gap"):
            items = [f"[{index}] {_text(reveal(text))}" for index, text in filter(None, (row.expected, row.actual))]
            yield f"{'expected' if row.kind == 'different' else row.kind} {', got '.join(items)}"


def _text(pieces: list[Piece]) -> str:
    return "".join(piece.text for piece in pieces)


def _lay_out(fields: Iterable[tuple[str, str | None]]) -> str:
    return "\n".join(
        label.ljust(_GUTTER) + printable(clip(value.rstrip("\n"), _LONGEST_FIELD)).replace("\n", "\n" + " " * _GUTTER)
        for label, value in fields
        if value
    )
