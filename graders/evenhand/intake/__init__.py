"""Unpacks and decodes an upload, in memory. Which of its files count is for a language to say.

`tree` browses a whole class's download in the same careful way.
"""

from evenhand.intake.archives import ARCHIVE_SUFFIXES
from evenhand.intake.entries import Entry, UnreadableError
from evenhand.intake.names import plain_suffix, split_archive_copy, split_copy
from evenhand.intake.reader import gather_upload, read_upload
from evenhand.intake.resubmissions import without_earlier_uploads
from evenhand.intake.text import decode_text, encoding_of
from evenhand.intake.upload import File, Upload

__all__ = [
    "ARCHIVE_SUFFIXES",
    "Entry",
    "File",
    "UnreadableError",
    "Upload",
    "decode_text",
    "encoding_of",
    "gather_upload",
    "plain_suffix",
    "read_upload",
    "split_archive_copy",
    "split_copy",
    "without_earlier_uploads",
]
