"""Works out how late each student was, and what that costs."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

import tzlocal

from evenhand.classroom.adjustments.decisions import Decisions, own_due, share
from evenhand.classroom.lms import Student
from evenhand.classroom.lms.layouts import CANVAS
from evenhand.errors import InputError
from evenhand.reports.summary import Notice, StudentId
from evenhand.reports.wording import count, number
from evenhand.result import Adjustment

NO_DUE = "none"
_DUE = re.compile(
    r"(?P<day>\d{4}-\d\d-\d\d)(?:[ T](?P<time>\d\d?:\d\d(?::\d\d)?) ?(?P<offset>Z|[-+]\d\d(?::?\d\d)?)?)?"
    r"(?: (?P<zone>UTC|[A-Za-z_]+/[\w+/-]+))?"
)
_ONE_DAY, _UNREADABLE, _NO_TIME, _NO_DUE_GIVEN, _EXCUSED = (
    "Counted as one day late, since the LMS gives only a late flag",
    "No late penalty, since the time cannot be read",
    "No late penalty, since the download gives no time (Moodle's are in its worksheet: give --gradebook)",
    "No late penalty, since there is no --due to compare their time with",
    "No late penalty, since they have a due date of their own and the LMS gives only a late flag",
)


def read_due(text: str, zone: tzinfo | None = None) -> datetime:
    """A due date, in the zone that it names or else in `zone`. Raises ValueError if it cannot be read."""
    found = _DUE.fullmatch(text.strip())
    if not found or (found["offset"] and found["zone"]):
        raise ValueError(text)
    clock = re.sub(r"^\d:", r"0\g<0>", found["time"] or "23:59")
    due = datetime.fromisoformat(f"{found['day']}T{clock}{found['offset'] or ''}")
    try:
        return due.replace(tzinfo=ZoneInfo(found["zone"]) if found["zone"] else due.tzinfo or zone)
    except (LookupError, OSError):
        raise ValueError(text) from None


def write_due(due: datetime) -> str:
    """The text that `read_due` reads back. Its T keeps a spreadsheet from turning it into a date of its own style."""
    precision = "seconds" if due.second else "minutes"
    if isinstance(due.tzinfo, ZoneInfo):
        named = f"{due.replace(tzinfo=None).isoformat(timespec=precision)} {due.tzinfo.key}"
        if _DUE.fullmatch(named):
            return named
    return due.isoformat(timespec=precision)


@dataclass(frozen=True)
class Lateness:
    """What is known of when one student handed in."""

    is_late: bool
    penalty: Adjustment | None = None
    doubt: str = ""  # the heading under which the instructor is told


@dataclass(frozen=True)
class LateRule:
    """The class's due date, and the percentage of the full points that each day begun costs."""

    due: str = ""  # with its time zone
    percent: float = 0.0

    def changed(self, due: str | None, percent: float | None) -> "LateRule":
        """The rule with the flags that were given."""
        if percent is not None and not 0 <= percent <= 100:
            raise InputError("--late-penalty needs a percentage from 0 to 100.")
        rule = self if percent is None else replace(self, percent=float(percent))
        if due is None:
            return rule
        try:
            return replace(rule, due="" if due.lower() == NO_DUE else write_due(_in_zone(due, None)))
        except ValueError:
            raise InputError(
                f"--due cannot read '{due}'. Write it as \"2026-10-31 23:59\" for this machine's time zone, "
                'or as "2026-10-31 23:59 Europe/Berlin" or "2026-10-31 23:59+01:00".'
            ) from None

    def describe(self) -> str:
        due = (
            f"Due {_shown(read_due(self.due))}. The LMS's times are read in that zone, unless they name one."
            if self.due
            else ""
        )
        cost = f"Each day begun costs {number(self.percent)}% of the full points." if self.percent else ""
        return " ".join(filter(None, [due, cost]))

    def judge(self, student: Student, decisions: Decisions, most: float) -> Lateness:
        usual = read_due(self.due) if self.due else None
        own = own_due(decisions, student.key)
        due = _in_zone(own, usual.tzinfo if usual else None) if own else usual
        if due and student.submitted:
            at = student.submitted
            at = at.astimezone(due.tzinfo) if at.tzinfo else at.replace(tzinfo=due.tzinfo)
            # All of the minute that a due date names is on time.
            days = math.ceil(((at if due.second else at.replace(second=0, microsecond=0)) - due) / timedelta(days=1))
            said = f"Handed in {at:%Y-%m-%d %H:%M}, and due {_shown(due)}."
            return Lateness(days > 0, self._penalty(days, most, said))
        if not due and not self.percent:
            return Lateness(student.late)
        if student.submitted_text and not student.submitted:
            return Lateness(student.late, doubt=_UNREADABLE)
        if student.submitted:
            return Lateness(student.late, doubt=_NO_DUE_GIVEN)
        if not student.late:
            return Lateness(False, doubt="" if student.system == CANVAS else _NO_TIME)
        if own and due and (not usual or due > usual):
            return Lateness(False, doubt=_EXCUSED)
        said = "Marked as late, with no time given, which counts as one day."
        return Lateness(True, self._penalty(1, most, said), _ONE_DAY if self.percent else "")

    def notices(self, students: Sequence[Student], decisions: Decisions) -> Iterator[Notice]:
        listed = defaultdict(list)
        for student in students:
            if doubt := self.judge(student, decisions, 0).doubt:
                label = StudentId(student.key, student.name, student.id).label
                listed[doubt].append(": ".join(filter(None, [label, student.submitted_text])))
        return (Notice(heading, names) for heading, names in listed.items())

    def _penalty(self, days: int, most: float, said: str) -> Adjustment | None:
        if days <= 0 or not self.percent:
            return None
        percent = min(100, round(days * self.percent, 6))
        points = share(percent, most)
        worked = f"{count(days, 'day')} late × {number(self.percent)}% of {count(most, 'point')}"
        outcome = "comes to all of them" if days * self.percent > 100 else f"= {count(points, 'point')}"
        return Adjustment(change=-points, percent=-percent, days_late=days, comment=f"{said} {worked} {outcome}.")


def _in_zone(text: str, zone: tzinfo | None) -> datetime:
    """A due date that has a zone: its own, else `zone`, else this machine's."""
    due = read_due(text, zone)
    try:
        return due if due.tzinfo else due.replace(tzinfo=tzlocal.get_localzone())
    except (LookupError, ValueError):  # the machine's zone has no name
        return due.astimezone()


def _shown(due: datetime) -> str:
    zone = due.tzinfo.key if isinstance(due.tzinfo, ZoneInfo) else due.tzname()
    return f"{due:%Y-%m-%d %H:%M} ({zone})"
