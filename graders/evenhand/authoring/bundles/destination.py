"""Writes a bundle's zip, without overwriting any file but an earlier bundle."""

import zipfile
from collections.abc import Callable
from pathlib import Path

from evenhand.errors import InputError
from evenhand.storage import claim_output, write_atomically


def write_zip(content: bytes, out: Path | None, default: Path, is_ours: Callable[[Path], bool]) -> Path:
    """Write the file `out`. Where that is None, write `default`; where it is a folder, use the name of `default`."""
    if out is None or out.is_dir():
        folder = out or default.parent
        claim_output(folder, [default.name])
        out = folder / default.name
    elif out.exists() and not (out.is_file() and (is_ours(out) or not out.stat().st_size)):
        raise InputError(f"{out} is not a bundle of this kind that Evenhand wrote. Move it, or choose another --out.")
    write_atomically(out, content)
    return out


def has_comment(comment: bytes, path: Path) -> bool:
    """Whether `path` is a zip with this comment, which is how we know our own."""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == comment
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return False
