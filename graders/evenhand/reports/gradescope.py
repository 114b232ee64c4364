"""Moved to `formats`."""

from evenhand.reports.formats.gradescope import grader_error as our_fault
from evenhand.reports.formats.gradescope import refusal, results

__all__ = ["our_fault", "refusal", "results"]
