"""Makes the archive to hand in."""

import hashlib
import zlib
from pathlib import Path

from evenhand.errors import InputError
from evenhand.grading.archive import archive_name, zipped
from evenhand.grading.identify import Submission
from evenhand.rubric.bundle import zip_listing
from evenhand.storage import write_atomically
from evenhand.student.workspace import shown

_MANIFEST = {"META-INF/MANIFEST.MF": b"Manifest-Version: 1.0\r\nCreated-By: Evenhand\r\n\r\n"}
_SUFFIXES = (".zip", ".jar")


def archive_path(submission: Submission, root: Path, out: Path | None = None) -> Path:
    """Where to write the archive. `out` names the archive or its folder, which by default is `root`."""
    if out and out.suffix.lower() in _SUFFIXES and not out.is_dir():
        return out
    if out and not out.is_dir() and (out.suffix or out.exists()):
        raise InputError(f"--out must be a folder, or a file that ends in {' or '.join(_SUFFIXES)}, not {out}.")
    return (out or root) / archive_name(submission.assignment, submission.language.name)


def contents(submission: Submission, root: Path) -> dict[str, bytes]:
    """The sources and their data files, and a README if there is one."""
    # Where the work's folder is the package itself, the archive has to hold that folder.
    prefix = f"{root.name}/" if root.name == submission.assignment.rubric.package else ""
    sources = submission.upload.sources(submission.language.suffix)
    readmes = [path for path in sorted(root.iterdir()) if path.stem.lower() == "readme" and not path.is_symlink()]
    files = {path.name: path.read_bytes() for path in readmes if path.is_file()}
    not_data = {*files, "TASK.md"}  # the task, as `start` wrote it
    data = [file for file in submission.upload.data_files if file.path not in not_data and not file.in_build_folder]
    return ({prefix + file.path: file.data for file in (*sources, *data)} | files) if sources else {}


def write_archive(path: Path, files: dict[str, bytes]) -> None:
    if (path.exists() or path.is_symlink()) and _seal_on(path) is None:
        raise InputError(
            f"{shown(path)} was not made by `evenhand pack`, or has been changed since, so it is left alone. "
            "Move it away, or name another file with --out."
        )
    members = _members(path, files)
    write_atomically(path, zipped(members, _seal_for(members)))


def is_current(path: Path, files: dict[str, bytes]) -> bool:
    """Whether `pack` wrote `path` from these very files."""
    return _seal_on(path) == _seal_for(_members(path, files))


def _members(path: Path, files: dict[str, bytes]) -> dict[str, bytes]:
    return _MANIFEST | files if path.suffix.lower() == ".jar" else files


def _seal(checksums: dict[str, int]) -> bytes:
    """The zip comment that shows that `pack` made an archive, and that nobody has changed it."""
    return b"evenhand pack " + hashlib.sha256(ascii(list(checksums.items())).encode()).hexdigest()[:16].encode()


def _seal_for(members: dict[str, bytes]) -> bytes:
    return _seal({name: zlib.crc32(data) for name, data in members.items()})


def _seal_on(path: Path) -> bytes | None:
    """The archive's seal, if it has one that still fits its members."""
    comment, checksums = zip_listing(path)
    return comment if comment == _seal(checksums) else None
