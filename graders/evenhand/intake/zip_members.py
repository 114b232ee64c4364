"""Names and opens a member of a zip, for both an upload and a class's download."""

import stat
import struct
import sys
import zipfile
import zlib
from copy import copy
from functools import partial
from typing import IO

from evenhand.intake.entries import LINK, Entry, UnreadableError
from evenhand.intake.names import clean_path
from evenhand.intake.text import decode_name

_ENCRYPTED, _NAME_IN_UTF8 = 0x1, 0x800  # flags
_UNIX = 3


def member_path(member: zipfile.ZipInfo) -> str:
    """A member's harmless, relative path, whichever system and code page made the zip."""
    if member.flag_bits & _NAME_IN_UTF8 or member.orig_filename.isascii():
        return clean_path(member.orig_filename)
    raw = member.orig_filename.encode("cp437")
    # Info-ZIP and WinRAR add the name in UTF-8, in a field that `zipfile` ignores before Python 3.12.
    start = member.extra.find(b"\x01" + struct.pack("<I", zlib.crc32(raw)))
    if start >= 4 and member.extra[start - 4 : start - 2] == b"up":
        raw = member.extra[start + 5 : start + int.from_bytes(member.extra[start - 2 : start], "little")]
    return clean_path(decode_name(raw, "cp850"))  # the code page in which Western Windows writes zips


def is_folder(member: zipfile.ZipInfo) -> bool:
    return member.orig_filename.endswith(("/", "\\"))


def is_encrypted(archive: zipfile.ZipFile) -> bool:
    """Whether it has files, and none can be read without a password."""
    files = [member for member in archive.infolist() if not is_folder(member)]
    return bool(files) and all(member.flag_bits & _ENCRYPTED for member in files)


def zip_entry(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: str) -> Entry:
    is_link = member.create_system == _UNIX and stat.S_ISLNK(member.external_attr >> 16)
    return Entry(path, partial(_open, archive, member), member.file_size, LINK if is_link else "")


def _open(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & _ENCRYPTED:
        raise UnreadableError("encrypted")
    # `zipfile` puts no bound on what one read of the other methods may yield.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableError("compressed by an unusual method, which cannot be opened")
    member = copy(member)
    member.file_size = sys.maxsize  # read what is really there, so that a false size meets the limits
    return archive.open(member)
