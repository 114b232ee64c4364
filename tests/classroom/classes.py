"""A course small enough to grade in a moment, and classes for it."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

import openpyxl

from commands import evenhand, write
from evenhand.classroom.batch import Request, grade_class
from evenhand.rubric.course import Assignment
from intake.packing import zipped as zipped
from rubrics import small_rubric

_DECLARED = '[classes.Counter]\nmembers = ["public Counter()", "public int one()", "public int two()"]'
_CRITERIA = ("one", "Counting to one", 4), ("two", "Counting to two", 6)
RUBRIC = small_rubric("A counter", _DECLARED, *_CRITERIA)
WITH_MANUAL = small_rubric("A counter", _DECLARED, *_CRITERIA, ("design", "Design", 5, "manual = true"))
# It logs whom it grades, and a file named after a student makes it go wrong for them.
SUITE = '''import os
import signal
import time
from pathlib import Path

from evenhand.checks import criterion

HOME = Path({home!r})


@criterion("one")
def test_one(work):
    """One is one."""
    name = repr(work)[6:-1]
    with (HOME / "graded.log").open("a", encoding="utf-8") as log:
        log.write(name + "\\n")
    if (HOME / (name + ".bug")).exists():
        raise KeyError("a bug in the check")
    if (HOME / (name + ".kill")).exists():
        os.kill(os.getpid(), signal.SIGKILL)
    while (HOME / (name + ".wait")).exists():
        time.sleep(0.02)
    assert work.Counter().one() == 1


@criterion("two")
def test_two(work):
    """Two is two."""
    assert work.Counter().two() == 2
'''
RIGHT = "class Counter:\n    def one(self):\n        return 1\n\n    def two(self):\n        return 2\n"
WRONG = RIGHT.replace("return 2", "return 3")
JAVA = "public class Counter { public int one() { return 0; } public int two() { return 2; } }"


def to_xlsx(rows):
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    workbook.save(content)
    return content.getvalue()


@dataclass
class Desk:
    """An instructor's folder: the course, `class/` and `out/`."""

    home: Path

    def __post_init__(self):
        self.out, self.submissions, self.suite = self.home / "out", self.home / "class", self.home / "rubric/counter"
        write(self.suite, {"rubric.toml": RUBRIC, "test_counter.py": SUITE.format(home=str(self.home))})

    def add_manual_criterion(self):
        write(self.suite, {"rubric.toml": WITH_MANUAL})

    def hand_in(self, **sources):
        write(self.submissions, {f"{name}/counter.py": text for name, text in sources.items()})

    def adjust(self, *lines):
        write(self.out, {"adjustments.csv": "\n".join(["student,id,criterion,set,add,comment", *lines])})

    def run(self, **options):
        """Grade in this process, and give each summary by its student's name."""
        usual = {"path": self.submissions, "assignment": Assignment(self.suite), "out": self.out, "jobs": 1}
        request = Request(**(usual | options))
        self.finished = grade_class(request, lambda download: lambda summary: None)
        return {summary.student.name: summary for summary in self.finished.summaries}

    def command(self, *arguments, env=None):
        usual = "class", "-a", "counter", "--out", "out", "--jobs", "1"
        return evenhand("batch", *usual, *arguments, cwd=self.home, env=env)

    def graded(self):
        """Whom the suite has met since this was last asked."""
        log = self.home / "graded.log"
        names = log.read_text("utf-8").splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return sorted(names)

    def grades(self):
        with (self.out / "grades.csv").open(encoding="utf-8-sig", newline="") as table:
            return {row["student"]: row for row in csv.DictReader(table)}

    def report(self, key):
        return (self.out / "students" / key / "report.html").read_text("utf-8")
