"""A students' bundle: one zip that holds what they may have of a course."""

import hashlib
import io
import json
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from evenhand.errors import InputError
from evenhand.storage import cache_folder, write_atomically

BUNDLE_MANIFEST = "evenhand-bundle.json"
BUNDLE_SCHEMA = 1

_MAX_BUNDLE_BYTES = 250_000_000


def is_bundle(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return BUNDLE_MANIFEST in archive.namelist()
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return False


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


def read_bundle(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.read(_MAX_BUNDLE_BYTES)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error


def _unzip(bundle: bytes, label: str) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(bundle)) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        if sum(member.file_size for member in members) > _MAX_BUNDLE_BYTES:
            raise InputError(f"{label} holds more than {_MAX_BUNDLE_BYTES // 1_000_000} MB, too much for a bundle.")
        if json.loads(archive.read(BUNDLE_MANIFEST))["schema"] > BUNDLE_SCHEMA:
            raise InputError(f"{label} was made by a newer Evenhand. Ask your instructor for that version.")
        for name in (member.filename for member in members):
            if name.startswith("/") or ".." in PurePosixPath(name).parts or "\\" in name or ":" in name[:2]:
                raise ValueError(name)
        return {member.filename: archive.read(member) for member in members}
