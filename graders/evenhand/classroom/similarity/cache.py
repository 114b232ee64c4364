"""The fingerprints that one comparison keeps for the next, so that a late student costs little."""

import sys
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from evenhand import __version__
from evenhand.classroom.similarity.fingerprints import Fingerprint
from evenhand.storage import write_atomically

_FILE = ".cache.json"
_MAKER = f"{__version__} {sys.version}"  # features are hashes, which another Python may compute otherwise


class _Cache(BaseModel):
    model_config = ConfigDict(serialize_by_alias=True)

    schema_version: Literal[1] = Field(default=1, alias="schema")
    maker: str = _MAKER
    fingerprints: dict[str, Fingerprint] = {}  # by the version of the work


def save_fingerprints(folder: Path, fingerprints: dict[str, Fingerprint]) -> None:
    write_atomically(folder / _FILE, _Cache(fingerprints=fingerprints).model_dump_json())


def load_fingerprints(folder: Path) -> dict[str, Fingerprint]:
    """There are none if the file is missing, damaged or from another version."""
    try:
        cache = _Cache.model_validate_json((folder / _FILE).read_bytes())
    except (OSError, ValueError):
        return {}
    return cache.fingerprints if cache.maker == _MAKER else {}
