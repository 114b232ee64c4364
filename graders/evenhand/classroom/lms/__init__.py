"""Finds the students in a folder or an LMS's zip. A student's files are read only when they are asked for."""

from evenhand.classroom.lms.download import Download, open_download
from evenhand.classroom.lms.student import Student

__all__ = ["Download", "Student", "open_download"]
