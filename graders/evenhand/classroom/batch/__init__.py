"""`evenhand batch`: one run over a class, from its download to its reports and tables."""

from evenhand.classroom.batch.plan import Request
from evenhand.classroom.batch.run import grade_class

__all__ = ["Request", "grade_class"]
