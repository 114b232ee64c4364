"""From a folder, or an LMS's zip, to its students. A student's files are read only when they are asked for."""

from evenhand.classroom.downloads.grouping import Download, open_download
from evenhand.classroom.downloads.student import Student

__all__ = ["Download", "Student", "open_download"]
