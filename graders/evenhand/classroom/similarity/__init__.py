"""Finds the submissions of a class that are much alike, for a person to judge. It never changes a result."""

from evenhand.classroom.similarity.graded import compare_class, stored_overview
from evenhand.classroom.similarity.overview import Overview

__all__ = ["Overview", "compare_class", "stored_overview"]
