"""Recognises and lists the archives in an upload. Nothing is extracted to disk.

`zipfile` and `tarfile` do the parsing. They have no limits of their own, so every read is charged to the budget.
"""

import bz2
import gzip
import io
import lzma
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from typing import IO, Any, cast

from evenhand.intake.entries import LINK, SPECIAL, Entry, UnreadableError, checked_path
from evenhand.intake.limits import MAX_UNPACKED_BYTES, MB, LimitError, UploadBudget
from evenhand.intake.names import base_name, plain_suffix, split_copy
from evenhand.intake.text import decode_name
from evenhand.intake.zip_members import is_encrypted, is_folder, member_path, zip_entry

HEAD_BYTES = 512
DAMAGED = "cut off or damaged"
ZIP_SUFFIXES = frozenset({".zip", ".jar", ".war", ".pyz"})
ARCHIVE_SUFFIXES = ZIP_SUFFIXES | {".tar", ".tgz", ".gz", ".bz2", ".xz", ".rar", ".7z"}
# What the standard library raises on bad bytes. RuntimeError covers unsupported features and endless headers.
DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error),
    *(OSError, EOFError, ValueError, IndexError, OverflowError, RuntimeError),
)

_SIGNATURES = {
    b"PK\x03\x04": "zip",
    b"PK\x05\x06": "zip",
    b"PK\x07\x08": "zip",
    b"\x1f\x8b\x08": "gzip",
    b"\xfd7zXZ\x00": "xz",
    b"Rar!\x1a\x07": "RAR",
    b"7z\xbc\xaf\x27\x1c": "7-Zip",
}
# The opener and the cost of a byte. Slow formats cost more, so that their bombs are refused as quickly as gzip's.
_COMPRESSIONS: dict[str, tuple[Callable[[Any], Any], int]] = {
    "gzip": (gzip.open, 1),
    "bzip2": (bz2.open, 10),
    "xz": (lzma.open, 5),
}
_OFFICE_MEMBERS = {"[Content_Types].xml", "mimetype", "Index/Document.iwa"}
_MAX_ZIP_INDEX_BYTES = 16 * MB
_MAX_TAR_HEADER_BYTES = 32_768
_TAR_HEADER_COST = 2  # in entries: a tar header is slower to parse than an entry of a zip
_BOMB_RATIO = 100


def archive_kind(path: str, head: bytes) -> str | None:
    """The kind of archive that begins with `head`, if any."""
    if head[257:263] in (b"ustar\x00", b"ustar "):
        return "tar"
    if head.startswith(b"BZh") and head[4:10] == b"1AY&SY":
        return "bzip2"
    for signature, kind in _SIGNATURES.items():
        if head.startswith(signature):
            return kind
    # A runnable zip begins with a script, and an old or empty tar has no signature.
    suffix = plain_suffix(path)
    if suffix in ZIP_SUFFIXES or (head.startswith(b"#!") and b"\nPK\x03\x04" in head):
        return "zip"
    return "tar" if suffix == ".tar" else None


def list_archive(path: str, kind: str, stream: IO[bytes], budget: UploadBudget) -> list[Entry]:
    """The files of an archive, in the order in which to read them. They can be opened while `stream` is open."""
    metered = _Metered(stream, budget)
    if kind == "zip":
        return _list_zip(metered, budget)
    if kind == "tar":
        return _list_tar(metered, budget)
    if kind not in _COMPRESSIONS:
        raise UnreadableError(f"a {kind} archive, which cannot be opened")
    decompress, cost = _COMPRESSIONS[kind]
    content = _Metered(decompress(metered), budget, cost)
    inner_name = split_copy(base_name(path))[0].rpartition(".")[0] or base_name(path)
    is_tar = archive_kind(inner_name, content.read(HEAD_BYTES)) == "tar"
    content.seek(0)
    if is_tar:
        return _list_tar(content, budget)
    return [Entry(checked_path(inner_name), lambda: cast("IO[bytes]", content))]


class _Metered(io.BufferedIOBase):
    """A stream that charges what is read to a budget. While an index is parsed, `read_index` does the reading."""

    def __init__(self, stream: IO[bytes], budget: UploadBudget, cost: int = 0) -> None:
        self.stream = stream
        self.budget = budget
        self.cost = cost  # of a decompressed byte; 0 for a plain stream, where seeking is free
        self.furthest = 0
        self.read_index: Callable[[int], bytes] | None = None

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self.stream.tell()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._charge_up_to(offset)  # beforehand, since skipping compressed data means decompressing it
        return self.stream.seek(offset, whence)

    def read(self, size: int | None = -1) -> bytes:
        data = (self.read_index or self.stream.read)(-1 if size is None else size)
        self._charge_up_to(self.tell())
        return data

    def _charge_up_to(self, position: int) -> None:
        self.budget.unpack(self.cost * max(0, position - self.furthest))
        self.furthest = max(self.furthest, position)


def _list_zip(source: _Metered, budget: UploadBudget) -> list[Entry]:
    def read_index(size: int) -> bytes:
        if size > _MAX_ZIP_INDEX_BYTES:
            raise LimitError("holds too many files and folders to list")
        data = source.stream.read(size)
        budget.list_entries(data.count(b"PK\x01\x02") if size > 0 else 0)
        return data

    size = source.seek(0, io.SEEK_END)
    source.read_index = read_index
    archive = zipfile.ZipFile(source)
    source.read_index = None
    members = [member for member in archive.infolist() if not is_folder(member)]
    if sum(member.file_size for member in members) > max(MAX_UNPACKED_BYTES, _BOMB_RATIO * size):
        raise LimitError("is too large once unpacked")
    if any(member.filename in _OFFICE_MEMBERS for member in members):
        raise UnreadableError("an office document, not source code")
    if is_encrypted(archive):
        raise UnreadableError("an encrypted archive, which cannot be opened")
    return [zip_entry(archive, member, checked_path(member_path(member))) for member in members]


def _list_tar(source: _Metered, budget: UploadBudget) -> list[Entry]:
    last_block = b""

    def read_header(size: int) -> bytes:
        nonlocal last_block
        if not 0 <= size <= _MAX_TAR_HEADER_BYTES:
            raise LimitError("holds an archive with an oversized header")
        budget.list_entries(_TAR_HEADER_COST * (size // tarfile.BLOCKSIZE))
        last_block = source.stream.read(size)
        return last_block

    entries = []
    source.read_index = read_header
    archive = tarfile.TarFile(fileobj=source, encoding="latin-1")
    for member in archive:
        if not member.isdir():
            entries.append(_tar_entry(archive, member))
        member.pax_headers = {}  # or each member would keep a copy of the archive's global headers
    source.read_index = None
    # `tarfile` stops quietly at a bad header, and half of somebody's work must not pass for all of it.
    if last_block != bytes(tarfile.BLOCKSIZE):
        raise EOFError
    while source.cost and source.read(MB):  # the checksum comes last
        pass
    return entries


def _tar_entry(archive: tarfile.TarFile, member: tarfile.TarInfo) -> Entry:
    name = member.name if "path" in member.pax_headers else decode_name(member.name.encode("latin-1"))
    entry = Entry(checked_path(name), lambda: cast("IO[bytes]", archive.extractfile(member)), member.size)
    if member.issym() or member.islnk():
        entry.obstacle = LINK
    elif not member.isreg() or member.issparse():
        entry.obstacle = SPECIAL
    return entry
