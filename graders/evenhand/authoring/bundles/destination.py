"""Writes a bundle's zip, without overwriting any file but an earlier bundle of the same kind."""

import io
from pathlib import Path

from evenhand.errors import InputError
from evenhand.rubric.bundle import BUNDLE_MANIFEST, zip_listing
from evenhand.storage import claim_output, write_atomically


def write_zip(content: bytes, out: Path | None, default: Path) -> Path:
    """Write the file `out`. Where that is None, write `default`; where it is a folder, use the name of `default`."""
    if out is None or out.is_dir():
        folder = out or default.parent
        claim_output(folder, [default.name])
        out = folder / default.name
    elif out.exists() and (not out.is_file() or (out.stat().st_size and _kind(out) != _kind(io.BytesIO(content)))):
        raise InputError(f"{out} is not a bundle of this kind that Evenhand wrote. Move it, or choose another --out.")
    write_atomically(out, content)
    return out


def _kind(archive: Path | io.BytesIO) -> tuple[bytes, bool]:
    """A students' bundle is known by its manifest, and the other kinds by their comments."""
    comment, checksums = zip_listing(archive)
    return comment, BUNDLE_MANIFEST in checksums
