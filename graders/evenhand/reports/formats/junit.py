"""JUnit XML: a suite for each submission, and a case for each check."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from evenhand.reports import wording
from evenhand.reports.plain import one_line, tell_check, tell_list
from evenhand.reports.summary import ClassEntry
from evenhand.result import Result, Status

SIGNATURE = '<testsuites name="evenhand"'
_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


class JUnit:
    """Builds the XML. It keeps only the text of each suite, so that a large class fits in memory."""

    def __init__(self) -> None:
        self._suites: list[str] = []
        self._totals: Counter[str] = Counter()

    def add(self, entry: ClassEntry, *, prefix: str = "") -> None:
        """`prefix` keeps students' cases apart, since most readers tell cases by class name and name alone."""
        suite = _element(None, "testsuite", name=entry.student.label)
        if entry.result:
            _describe(suite, entry.result, prefix)
        else:
            case = _element(suite, "testcase", classname=f"{prefix}submission", name="The submission can be graded.")
            _element(case, "error" if entry.has_grader_error else "failure", message=entry.reason)
        counts = {name: len(suite.findall(f".//{tag}")) for name, tag in _COUNTS.items()}
        suite.attrib |= {name: str(count) for name, count in counts.items()}
        self._totals.update(counts)
        indent(suite)
        self._suites.append(tostring(suite, encoding="unicode"))

    def render(self) -> str:
        totals = "".join(f' {name}="{self._totals[name]}"' for name in _COUNTS)
        return "\n".join(
            ['<?xml version="1.0" encoding="UTF-8"?>', f"{SIGNATURE}{totals}>", *self._suites, "</testsuites>", ""]
        )


def _describe(suite: Element, result: Result, prefix: str) -> None:
    properties = _element(suite, "properties")
    score = "" if result.score is None else wording.number(result.score)
    about = {"assignment": result.assignment, "language": result.language, "score": score}
    about["max_score"] = wording.number(result.max_score)
    if result.repaired_score is not None:
        about["repaired_score"] = wording.number(result.repaired_score)
    for name, value in about.items():
        _element(properties, "property", name=name, value=value)
    if result.repair_penalty is not None:  # or code that does not compile could pass every case
        case = _element(suite, "testcase", classname=f"{prefix}submission", name="The code compiles as handed in.")
        _element(case, "failure", message=wording.repair(result)).text = tell_list(result.repairs)
    for criterion in result.criteria:
        classname = f"{prefix}{result.assignment}.{criterion.id}"
        for check in criterion.checks:
            case = _element(suite, "testcase", classname=classname, name=check.title)
            if not check.passed:
                kind = wording.label(check)
                tag = "error" if check.status is Status.GRADER_FAULT else "failure"
                outcome = _element(case, tag, message=kind if check.hidden else check.message or kind, type=kind)
                points = f"{wording.number(check.score)} of {wording.count(check.max_score, 'point')}"
                outcome.text = f"{tell_check(check, result.problems)}\n{points}".lstrip("\n")
        is_pending = criterion.manual and criterion.score is None
        if is_pending or criterion.unchecked:
            case = _element(suite, "testcase", classname=classname, name=criterion.title)
            unchecked = f"{wording.count(criterion.unchecked, 'point')} not checked here."
            _element(case, "skipped", message="A person has yet to score this." if is_pending else unchecked)


def _element(parent: Element | None, tag: str, **attributes: str) -> Element:
    """ElementTree escapes markup, but would pass on the control characters that XML forbids."""
    safe = {name: one_line(value) for name, value in attributes.items()}
    return Element(tag, safe) if parent is None else SubElement(parent, tag, safe)
