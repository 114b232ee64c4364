"""The two files that a graded submission leaves."""

from pathlib import Path

from evenhand.reports.html import render_report
from evenhand.result import Result
from evenhand.storage import REPORT, RESULT, write_atomically


def write_result(result: Result, folder: Path) -> None:
    """The result comes last, so that wherever it is found, its report is there too."""
    write_atomically(folder / REPORT, render_report(result))
    write_atomically(folder / RESULT, result.to_json())
