"""What a suite imports. docs/vocabulary.md describes each name."""

from evenhand.checks.calls import REPEATS, after, answers, eventually, printed, raises, repeat, run, runs, texts_of
from evenhand.checks.folder import files
from evenhand.checks.inspection import constants, fields, linked, literals, names_in, outline, reaches
from evenhand.checks.patterns import expect_in_order, like
from evenhand.checks.verdicts import criterion, depends_on, either, fail, hint, note, works
from evenhand.grading.work import Work
from evenhand.proxy.codec.snapshots import Snapshot
from evenhand.proxy.codec.values import Option
from evenhand.proxy.fault import Fault
from evenhand.proxy.objects.programs import Run, without_addresses
from evenhand.result import Status

__all__ = [
    "REPEATS",
    "Fault",
    "Option",
    "Run",
    "Snapshot",
    "Status",
    "Work",
    "after",
    "answers",
    "constants",
    "criterion",
    "depends_on",
    "either",
    "eventually",
    "expect_in_order",
    "fail",
    "fields",
    "files",
    "hint",
    "like",
    "linked",
    "literals",
    "names_in",
    "note",
    "outline",
    "printed",
    "raises",
    "reaches",
    "repeat",
    "run",
    "runs",
    "texts_of",
    "without_addresses",
    "works",
]
