"""A students' bundle: one zip that holds what they may have of a course."""

import hashlib
import io
import json
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath

from evenhand.errors import InputError
from evenhand.storage import cache_folder, write_atomically

BUNDLE_MANIFEST = "evenhand-bundle.json"
BUNDLE_SCHEMA = 1

MAX_BUNDLE_BYTES = 250_000_000


def is_bundle(path: Path) -> bool:
    return BUNDLE_MANIFEST in zip_listing(path)[1]


def zip_listing(source: Path | io.BytesIO) -> tuple[bytes, dict[str, int]]:
    """A zip's comment, and its members' checksums by name. Both are empty for anything but a zip."""
    with suppress(OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        if isinstance(source, io.BytesIO) or source.is_file():  # opening a pipe would block
            with zipfile.ZipFile(source) as archive:
                return archive.comment, {member.filename: member.CRC for member in archive.infolist()}
    return b"", {}


def bundle_home(bundle: bytes) -> Path:
    """Where a bundle is unpacked, since pytest needs real files."""
    return cache_folder().resolve() / "courses" / hashlib.sha256(bundle).hexdigest()[:24]


def unpack_bundle(bundle: bytes, label: str) -> Path:
    """The folder that now holds the bundle's course. `label` names the bundle in errors."""
    try:
        files = _unzip(bundle, label)
    except (ValueError, LookupError, TypeError, RuntimeError, EOFError, OSError, zipfile.BadZipFile, zlib.error):
        raise InputError(
            f"{label} is not a bundle for students, or it is damaged. Download it again, or ask your instructor for "
            "the file that `evenhand bundle --for students` makes."
        ) from None
    home = bundle_home(bundle)
    for name, content in files.items():
        if not (home / name).is_file() or (home / name).read_bytes() != content:
            write_atomically(home / name, content)
    return home


def _unzip(bundle: bytes, label: str) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(bundle)) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        if sum(member.file_size for member in members) > MAX_BUNDLE_BYTES:
            raise InputError(f"{label} holds more than {MAX_BUNDLE_BYTES // 1_000_000} MB, too much for a bundle.")
        if json.loads(archive.read(BUNDLE_MANIFEST))["schema"] > BUNDLE_SCHEMA:
            raise InputError(f"{label} was made by a newer Evenhand. Ask your instructor for that version.")
        for name in (member.filename for member in members):
            if name.startswith("/") or ".." in PurePosixPath(name).parts or "\\" in name or ":" in name[:2]:
                raise ValueError(name)
        return {member.filename: archive.read(member) for member in members}
