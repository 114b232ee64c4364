"""Filling in one column of the gradebook that an instructor exported."""

from evenhand.classroom.gradebook.exports import Export, read_export
from evenhand.classroom.gradebook.rows import fill

__all__ = ["Export", "fill", "read_export"]
