"""Fills in one column of the gradebook that an instructor exported."""

from evenhand.classroom.gradebook.exports import read_export
from evenhand.classroom.gradebook.matches import add_times
from evenhand.classroom.gradebook.rows import fill
from evenhand.classroom.gradebook.sheets import Export

__all__ = ["Export", "add_times", "fill", "read_export"]
